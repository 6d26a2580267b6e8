from bot.services.speaking import request_for, suggest
from tests.markov.making import learn

MODEL = learn(["chapter one", "chapter one", "chapter 12", "change", "1605 was the year"])


def test_suggestions_come_by_frequency_and_keep_a_typed_length():
    assert suggest(MODEL, "cha", None, 5) == ["chapter", "change"]
    assert suggest(MODEL, "cha 20", None, 5)[-2:] == ["chapter 20", "change 20"]


def test_a_typed_number_is_offered_its_units():
    assert suggest(MODEL, "chapter 3", None, 9)[:2] == ["chapter 3 words", "chapter 3 sentences"]


def test_a_suggested_number_is_not_mistaken_for_the_length():
    one, twelve = suggest(MODEL, "chapter ", None, 5)
    assert (one, request_for(twelve).start) == ("chapter one", "chapter 12")


def test_with_words_given_a_typed_number_is_completed_as_text():
    assert suggest(MODEL, "16", 12, 5) == ["1605"]
