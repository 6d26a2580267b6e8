"""Errors whose message is written for the person who caused them."""


class LoremError(Exception):
    """Names the cause and the cure in plain text. Shown as it is, never as a stack trace."""


class UnknownStartError(LoremError):
    """The model does not hold these words, together, in any passage."""


class StorageError(LoremError):
    """The database could not be opened, read or written."""


class BusyError(LoremError):
    """A queue is full, or its turn did not come in time."""

    def __str__(self) -> str:
        return "I am busy with earlier requests. Try again in a moment."


class TooSlowError(LoremError):
    """A job used up its budget of time."""

    def __str__(self) -> str:
        return "That took too long, so I stopped, and nothing was changed. Try something smaller."
