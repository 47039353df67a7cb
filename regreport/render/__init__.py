"""From a document to bytes. Nothing here knows what a regression is."""
