"""Keeping the database in step with Discord."""
