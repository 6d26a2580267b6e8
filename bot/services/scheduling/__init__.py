"""Whose turn it is, for how long, and in which thread or process."""
