"""Lorem Bot: a Markov text bot for Discord."""

__version__ = "0.2.0"
