"""Web pages, PDF, Word and EPUB, whose text a library takes out."""
