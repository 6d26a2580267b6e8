"""Turns the bytes of a file into cleaned passages, whatever its format."""

from bot.readers.batches import Batch
from bot.readers.detect import Reading, read
from bot.readers.kinds import is_packed

__all__ = ["Batch", "Reading", "is_packed", "read"]
