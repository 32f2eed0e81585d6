"""One reader for each format of table. Each yields numbered rows of text."""
