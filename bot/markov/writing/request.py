"""What a person asks for when they ask for text."""

import re
from dataclasses import dataclass

from bot.errors import LoremError

DEFAULT_LENGTH = 30
MAX_LENGTH = 10_000
MAX_PARAGRAPHS = 1000
MAX_ORDER = 4
BAD_LENGTH = f"The length must be 1 to {MAX_LENGTH:,} words."


@dataclass(frozen=True)
class Request:
    """The options of one text. An `order` of None is `auto`."""

    start: str = ""
    words: int | None = None
    paragraphs: int | None = None
    order: int | None = None
    anywhere: bool = False

    def __post_init__(self) -> None:
        if self.words is not None and not 1 <= self.words <= MAX_LENGTH:
            raise LoremError(BAD_LENGTH)
        if self.order is not None and not 1 <= self.order <= MAX_ORDER:
            raise LoremError(f"The order must be auto or 1 to {MAX_ORDER}.")
        most = min(self.words or MAX_LENGTH, MAX_PARAGRAPHS)
        if self.paragraphs is not None and not 1 <= self.paragraphs <= most:
            raise LoremError(
                f"This text can have 1 to {most:,} paragraphs. Ask for fewer, or for more words."
            )


def split_length(typed: str, words: int | None = None) -> tuple[str, int | None]:
    """Separate the start from a length typed after it, unless `words` already gives one.

    >>> split_length("don quixote 12"), split_length("1605", 12)
    (('don quixote', 12), ('1605', 12))
    """
    parts = typed.split()
    if words is None and parts and re.fullmatch(r"-?\d+(,\d{3})*", parts[-1]):
        try:
            words = int(parts.pop().replace(",", ""))
        except ValueError:  # more digits than Python will convert
            raise LoremError(BAD_LENGTH) from None
    return " ".join(parts), words
