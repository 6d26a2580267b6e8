"""`order: auto`, which joins runs of the source into new sentences."""
