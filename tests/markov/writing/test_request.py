import pytest

from bot.errors import LoremError
from bot.markov.writing.request import MAX_LENGTH, Request, split_length


@pytest.mark.parametrize(
    ("typed", "words", "expected"),
    [
        ("the 30", None, ("the", 30)),
        ("the", None, ("the", None)),
        ("30", None, ("", 30)),
        ("  don   quixote 12 ", None, ("don quixote", 12)),
        ("1605", 12, ("1605", 12)),
        ("the 30", 12, ("the 30", 12)),
        ("the -3", None, ("the", -3)),
        ("猫が　３０", None, ("猫が", 30)),
        ("about 3.5", None, ("about 3.5", None)),
        ("x ²", None, ("x ²", None)),
        ("", None, ("", None)),
    ],
)
def test_a_last_number_is_the_length(typed, words, expected):
    assert split_length(typed, words) == expected


def test_an_endless_number_is_refused():
    with pytest.raises(LoremError, match="1 to 10,000"):
        split_length("9" * 5000)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"words": 0}, "length"),
        ({"words": MAX_LENGTH + 1}, "length"),
        ({"order": 0}, "order"),
        ({"order": 5}, "order"),
        ({"paragraphs": 0}, "paragraph"),
        ({"paragraphs": MAX_LENGTH + 1}, "paragraph"),
        ({"words": 3, "paragraphs": 4}, "1 to 3 paragraphs"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(LoremError, match=cause):
        Request(**options)


def test_a_length_may_have_thousands_commas():
    assert split_length("the 1,000") == ("the", 1000)
    assert split_length("the 1,5") == ("the 1,5", None)
