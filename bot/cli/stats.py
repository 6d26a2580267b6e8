"""`lorem stats` and `lorem corpora`."""

import json
from argparse import Namespace

from bot.cli import model
from bot.services.models import corpora
from bot.settings import Settings
from bot.wording import count


def stats(settings: Settings, given: Namespace) -> None:
    found = model.chosen(settings, given, report=True)
    if not found.words:
        model.note(f"Channel {given.channel} has no text of its own. Is that the right id?")
    figures = {name: getattr(found, name) for name in ("words", "distinct_words", "passages")}
    if given.json:
        print(json.dumps(figures))
        return
    for name, figure in figures.items():
        print(f"{name.replace('_', ' '):<15} {figure:>10,}")


def list_corpora(settings: Settings, given: Namespace) -> None:
    available = corpora.available(settings)
    width = max(map(len, available))
    for name, corpus in available.items():
        state = corpus.origin
        if corpus.url:
            state = "downloaded" if corpus.path.exists() else "to download"
        default = " (the default)" * (name == settings.default_corpus.lower())
        print(f"{name:<{width}}  {state:<11}  {corpus.title}{default}")


def fetch(settings: Settings, given: Namespace) -> None:
    corpus = corpora.named(corpora.available(settings), given.name)
    words = count(model.of_corpus(settings, corpus).words, "word")
    print(f"{corpus.name} is ready, with {words}. Try: lorem say the 30 --corpus {corpus.name}")
