"""Answering an interaction: its audience, its wording and its buttons."""
