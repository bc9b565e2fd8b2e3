"""Who punctuated the text, and which suggestions are shown."""
