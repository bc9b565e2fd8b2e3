"""Who punctuated a text, and how far to trust its marks and capitals against the tagger."""
