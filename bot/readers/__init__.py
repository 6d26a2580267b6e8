"""Turns the bytes of a file into cleaned passages, whatever its format."""

from bot.readers.batches import Batch
from bot.readers.kinds import is_packed
from bot.readers.reading import Reading, read

__all__ = ["Batch", "Reading", "is_packed", "read"]
