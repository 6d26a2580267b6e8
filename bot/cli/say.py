"""`lorem say`."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterator

from bot.cli import model
from bot.cli.terminal import progress
from bot.settings import Settings


def say(settings: Settings, given: Namespace) -> None:
    from bot.markov.writing.formats import formatted
    from bot.markov.writing.request import LIST_UNITS
    from bot.services.speaking import request_for

    typed = " ".join(given.start)
    request = request_for(typed, given.words, given.paragraphs, given.order, given.anywhere)
    chain = model.chosen(settings, given)
    plain = given.format == "text"
    flat = plain and not request.paragraphs and request.unit not in LIST_UNITS
    # Texts that take several lines need blank ones between them: one more than they hold.
    between = "" if flat or given.format == "json" else "\n\n" if request.paragraphs else "\n"
    texts = chain.write(request, given.seed, given.count)
    for number, text in enumerate(_with_progress(texts, given.count)):
        shown = _one_line(text) if flat else formatted(text, request.unit, given.format)
        print(between * (number > 0) + shown)
        if given.explain:
            how = chain.explain(text, given.order).render(sys.maxsize, [chain.name, "banter"])
            print(f"\n{how}\n", file=sys.stdout if plain else sys.stderr)


def _with_progress(texts: Iterator[str], count: int) -> Iterator[str]:
    if sys.stdout.isatty():  # the line of progress must be gone before each text is printed
        for _ in range(count):
            with progress("Writing"):
                text = next(texts)
            yield text
        return
    with progress("Writing") as show:
        for done, text in enumerate(texts, 1):
            yield text
            show(done / count)


def _one_line(text: str) -> str:
    """A line break becomes a space, except after the marks of scripts that write none."""
    return re.sub("\n+", " ", re.sub("(?<=[。！？」』])\n+", "", text)) if "\n" in text else text
