"""`lorem next`, `matrix`, `rate` and `stats`."""

import json
from argparse import Namespace

from bot.cli import model
from bot.cli.terminal import note, progress
from bot.settings import Settings
from bot.wording import count

LIKELIEST = 20


def next_words(settings: Settings, given: Namespace) -> None:
    from bot.markov.analysis.matrix import END_COLUMN, HOW_WORDS_ARE_SPLIT

    chain, words = model.chosen(settings, given), " ".join(given.words)
    if given.json:
        cells = [
            {"word": word, "count": times, "probability": probability}
            for word, times, probability in chain.next(words)
        ]
        print(json.dumps(cells, ensure_ascii=False))
        return
    row = chain.row(words, LIKELIEST)
    if not row.total:
        print(f"Only blocked words follow {row.word}")
        return
    print(f"After {row.word} ({count(row.total, 'time')}):")
    width = len(f"{row.total:,}")
    for follower, times in row.followers:
        print(f"{times / row.total:>7.2%}  {times:>{width},}  {follower or END_COLUMN}")
    if rest := row.total - sum(times for _, times in row.followers):
        print(f"Other words make up the remaining {rest / row.total:.2%}. --json lists them all.")
    note(HOW_WORDS_ARE_SPLIT["words"])


def matrix(settings: Settings, given: Namespace) -> None:
    from bot.chain import Chain
    from bot.cleaning.clean import clean_text
    from bot.markov.analysis.matrix import HOW_WORDS_ARE_SPLIT
    from bot.markov.index.build import model_of

    if given.text is None:
        chain = model.chosen(settings, given)
        title = chain.name if given.file or given.channel else f"The corpus {chain.name}"
    else:
        chain, title = Chain(model_of([clean_text(given.text)])), "Your text"
    with progress("Counting"):
        found = chain.matrix(given.tokens, given.around)
        if given.plot:
            from bot.pictures.heat_map import heat_map

            given.plot.write_bytes(heat_map(found, title))
    printed = {"table": found.to_table, "csv": found.to_csv, "json": found.to_json}[given.format]
    print(printed().removesuffix("\n"))
    if given.format == "table":
        note(f'{found.extent}. Rows are "from". {HOW_WORDS_ARE_SPLIT[found.convention]}')


def rate(settings: Settings, given: Namespace) -> None:
    chain = model.chosen(settings, given)
    with progress("Rating"):
        rating = chain.rate(" ".join(given.text))
    if given.json:
        print(json.dumps(rating.as_dict()))
        return
    print(f"Score: {rating.score:.2f} of 1. {rating.verdict}")
    for figure in rating.figures:
        print(f"  {figure.label} ({figure.name}): {figure.shown}")


def stats(settings: Settings, given: Namespace) -> None:
    found = model.chosen(settings, given, report=True).model
    if not found.words:
        note(f"Channel {given.channel} has no text of its own. Is that the right id?")
    figures = {
        "words": found.words,
        "distinct_words": found.distinct_words,
        "passages": found.passages,
    }
    if given.json:
        print(json.dumps(figures))
        return
    for name, figure in figures.items():
        print(f"{name.replace('_', ' '):<15} {figure:>10,}")
