"""Tables, JSON and XML, in which one column holds the text."""
