"""Learning from Discord's messages, new and past."""
