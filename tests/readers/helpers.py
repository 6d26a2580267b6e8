import pytest

from bot.errors import LoremError
from bot.markov.text.words import PASSAGE_END
from bot.readers import read


def reading_of(content, name="file.txt", **options):
    return read(content.encode() if isinstance(content, str) else content, name, **options)


def text_of(content, name="file.txt", **options):
    return "".join(batch.text for batch in reading_of(content, name, **options))


def passages_of(content, name="file.txt", **options):
    """Each passage with its white space made single spaces."""
    *passages, rest = text_of(content, name, **options).split(PASSAGE_END)
    assert rest == ""
    return [" ".join(passage.split()) for passage in passages]


def skipped_in(content, name="file.txt"):
    reading = reading_of(content, name)
    list(reading)
    return dict(reading.skipped)


def refusal_of(content, name="file.txt", **options):
    with pytest.raises(LoremError) as caught:
        text_of(content, name, **options)
    message = str(caught.value)
    assert message.isprintable()
    return message
