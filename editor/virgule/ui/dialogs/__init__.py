"""Opening, saving, exporting and restoring a document, with the questions that they ask."""
