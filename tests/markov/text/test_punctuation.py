import pytest
import regex

from bot.markov.text import punctuation

EVERY_CHARACTER = "".join(map(chr, range(0x20000)))


@pytest.mark.parametrize(
    ("name", "properties"),
    [
        ("SENTENCE_ENDS", r"[\p{Sentence_Terminal}…]"),
        ("PAUSES", r"[\p{Terminal_Punctuation}--\p{Sentence_Terminal}]"),
        ("OPENING_MARKS", r"[[\p{Ps}\p{Quotation_Mark}*_]--\p{Pe}]"),
        ("CLOSING_MARKS", r"[[\p{Pe}\p{Quotation_Mark}*_]--\p{Ps}]"),
    ],
)
def test_each_list_is_what_unicode_says(name, properties):
    expected = regex.findall(properties, EVERY_CHARACTER, regex.VERSION1)
    assert sorted(getattr(punctuation, name)) == expected


def test_every_pair_opens_and_closes():
    pairs = punctuation.BRACKETS | punctuation.QUOTES
    assert set(pairs) <= set(punctuation.OPENING_MARKS)
    assert set(pairs.values()) <= set(punctuation.CLOSING_MARKS)
