"""Transition matrices and ratings."""
