"""`lorem corpora`."""

from argparse import Namespace

from bot.cli.terminal import progress
from bot.settings import Settings
from bot.wording import count


def list_corpora(settings: Settings, given: Namespace) -> None:
    from bot.services.models import corpora

    available = corpora.available(settings)
    width = max(map(len, available))
    for name, corpus in available.items():
        state = corpus.origin
        if corpus.url:
            state = "downloaded" if corpus.path.exists() else "to download"
        default = " (the default)" * (name == settings.default_corpus.lower())
        print(f"{name:<{width}}  {state:<11}  {corpus.title}{default}")


def fetch(settings: Settings, given: Namespace) -> None:
    from bot.chain import Chain

    with progress("Downloading"):
        chain = Chain.from_corpus(given.name)
    words = count(chain.model.words, "word")
    print(f"{chain.name} is ready, with {words}. Try: lorem say the 30 --corpus {chain.name}")
