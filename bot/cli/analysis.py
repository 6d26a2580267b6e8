"""`lorem next`, `matrix` and `rate`."""

import json
from argparse import Namespace

from bot.cleaning.clean import clean_text, normalise
from bot.cli import model
from bot.markov.analysis.matrix import END_COLUMN, model_matrix, next_words, text_matrix
from bot.markov.analysis.rating import rate
from bot.services import analysis
from bot.settings import Settings
from bot.wording import count

LIKELIEST = 20


def next_word(settings: Settings, given: Namespace) -> None:
    limit = None if given.json else LIKELIEST
    voice, word = model.speaking(settings, given), normalise(given.word)
    with model.suggesting(voice, word):
        row = next_words(voice, word, limit)
    if given.json:
        cells = [
            {"word": word, "count": times, "probability": times / row.total}
            for word, times in row.followers
        ]
        print(json.dumps(cells, ensure_ascii=False))
        return
    if not row.total:
        print(f"Only blocked words follow {row.word}")
        return
    print(f"After {row.word} ({count(row.total, 'time')}):")
    width = len(f"{row.total:,}")
    for follower, times in row.followers:
        print(f"{times / row.total:>7.2%}  {times:>{width},}  {follower or END_COLUMN}")
    if rest := row.total - sum(times for _, times in row.followers):
        print(f"Other words make up the remaining {rest / row.total:.2%}. --json lists them all.")


def matrix(settings: Settings, given: Namespace) -> None:
    around = given.around and normalise(given.around)
    if given.text is None:
        found = model_matrix(model.speaking(settings, given), given.tokens, around=around)
    else:
        found = text_matrix(clean_text(given.text), given.tokens, around=around)
    if given.plot:
        given.plot.write_bytes(analysis.illustrate(found)[0])
    printed = {"table": found.to_table, "csv": found.to_csv, "json": found.to_json}[given.format]
    print(printed().removesuffix("\n"))
    if given.format == "table":
        model.note(f'{found.extent}. Rows are "from".')


def rating(settings: Settings, given: Namespace) -> None:
    found = rate(model.speaking(settings, given), clean_text(" ".join(given.text)))
    names = "cosine", "cosine_rows", "known_pairs", "longest_copy"
    figures = {name: getattr(found, name) for name in names}
    if given.json:
        print(json.dumps(figures))
        return
    for name, figure in figures.items():
        print(f"{name:<13} {round(figure, 4)}")
    print(analysis.verdict(found))
