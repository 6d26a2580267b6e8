"""What is taken out of a text before it is learned, and screened out before one is sent."""
