"""`order: auto`, which makes each sentence from parts of real ones that are built alike."""
