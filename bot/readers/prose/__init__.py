"""Running text, and lists of short items."""
