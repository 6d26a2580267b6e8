"""What is taken out of any text, from a file or a message, before it is learned."""
