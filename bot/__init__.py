"""Lorem Bot: Markov text for Discord, the command line and Python. Start with `Chain`."""

from typing import TYPE_CHECKING

from bot.errors import LoremError, UnknownStartError

__all__ = ["Chain", "LoremError", "UnknownStartError"]
__version__ = "0.2.0"

if TYPE_CHECKING:
    from bot.chain import Chain
else:

    def __getattr__(name: str) -> object:
        """`Chain` loads numpy, so it is imported on first use and not by every command."""
        if name != "Chain":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from bot.chain import Chain

        return Chain
