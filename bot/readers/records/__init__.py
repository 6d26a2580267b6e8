"""Tables and JSON, in which one column holds the text."""
