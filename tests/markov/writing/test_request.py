import pytest

from bot.errors import LoremError
from bot.markov.writing.request import MAXIMA, Request, offer_units, parse_request, split_typed


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", Request()),
        ("the", Request("the")),
        ("30", Request(words=30)),
        ("the 30", Request("the", 30)),
        ("30 the", Request("the", 30)),
        ("  don   quixote 12 ", Request("don quixote", 12)),
        ("3 men 12", Request("3 men", 12)),
        ("the 1,000", Request("the", 1000)),
        ("猫が　３０", Request("猫が", 30)),
        ("おれ20", Request("おれ", 20)),
        ("the 30 words", Request("the", 30)),
        ("the 30words", Request("the", 30)),
        ("3 sentences", Request(sentences=3)),
        ("1 SENTENCE the", Request("the", sentences=1)),
        ("2 Paragraphs", Request(paragraphs=2)),
        ("it was 140 characters", Request("it was", characters=140)),
        ("140 chars", Request(characters=140)),
        ("5 titles", Request(titles=5)),
        ("1 item", Request(items=1)),
        ("4 wordsmiths", Request("wordsmiths", 4)),
        ("4 ſentences", Request("ſentences", 4)),
    ],
)
def test_a_length_is_read_as_people_type_it(typed, expected):
    assert parse_request(typed) == expected


@pytest.mark.parametrize(
    "typed",
    ["word1", "mp3", "covid-19", "about 3.5", "x ²", "the 1,5", "20,000 leagues", "20歳", "titles"],
)
def test_other_numbers_stay_in_the_start(typed):
    assert parse_request(typed) == Request(typed)


def test_options_go_with_the_typed_line():
    assert parse_request("1605", 12) == Request("1605", 12)
    assert parse_request("the 3 items", 12, order="2") == Request("the 3 items", 12, order=2)
    assert parse_request("the 30", paragraphs=2, order="auto") == Request("the", 30, 2)
    divided = parse_request("6 sentences", paragraphs=2)
    assert (divided.unit, divided.amount, divided.paragraphs) == ("sentences", 6, 2)
    assert (Request().unit, Request().amount) == ("words", None)


@pytest.mark.parametrize(
    ("typed", "options", "cause"),
    [
        ("the 0", {}, "1 to 10,000 words"),
        ("the -3", {}, "1 to 10,000 words"),
        ("9" * 5000, {}, "1 to 10,000 words"),
        *((f"{most + 1} {unit} the", {}, f"1 to {most:,} {unit}") for unit, most in MAXIMA.items()),
        ("the", {"order": 5}, "order"),
        ("the", {"order": "best"}, "order"),
        ("the", {"paragraphs": 0}, "paragraphs"),
        ("the 3", {"paragraphs": 4}, "1 to 3 paragraphs"),
        ("3 titles", {"paragraphs": 2}, "titles or paragraphs"),
        ("3 paragraphs", {"paragraphs": 2}, "twice"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_names_its_cause(typed, options, cause):
    with pytest.raises(LoremError, match=cause):
        parse_request(typed, **options)


def test_autocomplete_offers_the_units_that_fit():
    assert offer_units("the 2") == [f"the 2 {unit}" for unit in MAXIMA]
    assert offer_units("1 P") == ["1 paragraph"]
    assert offer_units("おれ2000 ") == ["おれ 2,000 words", "おれ 2,000 characters"]
    for typed in ("", "the", "mp3", "30 the", "30 the w", "30 mp3 w"):
        assert offer_units(typed) == []


@pytest.mark.parametrize("typed", ["th", "th 12", "2 titles th", "th 2,000 chars"])
@pytest.mark.parametrize("start", ["the", "in 1605", "3 men", "3 items"])
def test_a_suggested_start_is_read_back_whole(typed, start):
    before = split_typed(typed)
    after = split_typed(before.with_start(start))
    assert after.start == start
    assert before.amount is None or after[1:] == before[1:]


@pytest.mark.parametrize(
    "asked",
    [
        Request(),
        Request("a:b w3", 10_000, 1000, 4, anywhere=True),
        *(Request("おれ", **{unit: most}) for unit, most in MAXIMA.items()),
    ],
)
def test_a_packed_request_is_short_and_comes_back(asked):
    assert Request.unpack(asked.pack()) == asked
    assert len(asked.pack()) <= 16 + len(asked.start)


@pytest.mark.parametrize("packed", ["", "x3:the", "w:the", "w0:the", "w3s3:"])
def test_a_damaged_packed_request_is_refused(packed):
    with pytest.raises(LoremError):
        Request.unpack(packed)
