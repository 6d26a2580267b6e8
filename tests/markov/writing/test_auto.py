"""What `order: auto` promises on top of the other orders."""

import re

import numpy as np
import pytest

from benchmarks.measures import distinct_share, grams, is_complete, longest_copy
from benchmarks.texts import model_of, passages
from bot.markov.index.model import FIRST_WORD
from bot.markov.text.words import ends_sentence, split
from bot.markov.writing.auto import costs
from bot.markov.writing.auto.parts import Sentences
from tests.markov.making import chatter, learn
from tests.markov.saying import corpus, corpus_text, say


def some_words(model, count):
    ids = np.random.default_rng(0).integers(FIRST_WORD, len(model.vocabulary), count * 2)
    return [word for word in model.vocabulary.spell(ids) if word.strip(".,;!?").isalpha()][:count]


@pytest.mark.parametrize("name", ["knight", "lorem", "office"])
@pytest.mark.parametrize(
    ("words", "anywhere"), [(10, False), (30, False), (30, True), (130, False)]
)
def test_bundled_text_is_complete_and_new(name, words, anywhere):
    model = corpus(name)
    starts = enumerate(some_words(model, 30))
    said = [say(model, seed, start, words, anywhere=anywhere) for seed, start in starts]
    assert {len(text.split()) for text in said} == {words}
    assert [text for text in said if not is_complete(text, set())] == []
    assert longest_copy(said, corpus_text(name)) <= 7


@pytest.mark.parametrize(
    "name", ["alice-in-wonderland", "de-die-verwandlung", "la-cicero-de-finibus-2"]
)
def test_books_give_complete_and_new_text(data, name):
    source = passages(data / "books" / f"{name}.txt")
    model = model_of(source)
    said = [say(model, seed, start, 30) for seed, start in enumerate(some_words(model, 60))]
    assert {len(text.split()) for text in said} == {30}
    assert all(ends_sentence(text.split()[-1]) for text in said)
    assert longest_copy(said, source) <= 7


@pytest.mark.parametrize("name", ["knight", "lorem", "office"])
def test_no_sentence_of_five_words_stands_in_the_source(name):
    source = " ".join(corpus_text(name)[0].split())
    text = " ".join(say(corpus(name), 0, "", 2000).split())
    sentences = re.findall(r"\S.*?[.!?]\"?(?= |$)", text)
    assert len(sentences) > 100
    assert [each for each in sentences if len(each.split()) >= 5 and f" {each}" in source] == []


def test_there_is_speech_and_there_are_short_and_long_sentences():
    text = say(corpus("knight"), words=1000)
    lengths = [len(sentence.split()) for sentence in re.findall(r"\S.*?[.!?]\"?(?=\s|$)", text)]
    assert text.count('"') > 20
    assert min(lengths) < 7 and max(lengths) > 18


def test_a_tiny_file_uses_all_of_itself():
    model = model_of(["The quick brown fox jumps over the lazy dog. A bird sings in the tree."])
    for seed in range(10):
        words = say(model, seed).split()
        assert len(words) == 30
        assert "fox" in words or "jumps" in words
        assert "bird" in words or "sings" in words


def test_two_sentences_are_joined():
    model = model_of(["I like soup. You like bread."])
    assert {say(model, seed, "I", 3) for seed in range(10)} == {"I like bread."}


def test_the_same_start_goes_many_ways():
    assert distinct_share([say(corpus("knight"), seed, "the", 30) for seed in range(30)]) > 0.85


def test_long_text_does_not_loop():
    text = say(corpus("knight"), words=1000)
    assert len(set(grams(text.split(), 6))) > 0.98 * 995


def test_a_repeated_message_is_still_not_copied():
    notice = "please read the rules before you ask a question in this channel thank you"
    messages = [notice] * 50 + ["you ask a lot", "read the manual", *chatter(200)]
    model = learn(messages)
    said = [say(model, seed, "please", 14) for seed in range(20)]
    assert longest_copy(said, messages) <= 7


def test_words_that_occur_once_are_not_copied_either():
    source = [" ".join(f"w{number}" for number in range(500))]
    text = say(model_of(source), start="w7", words=100)
    assert len(text.split()) == 100
    assert longest_copy([text], source) <= 7


def test_a_copy_does_not_grow_out_of_a_long_start():
    start = "There was once a knight who had never"
    said = [say(corpus("knight"), seed, start, 30, anywhere=seed % 2 == 0) for seed in range(10)]
    assert longest_copy(said, corpus_text("knight")) == 8


def test_a_model_that_allows_only_copies_still_answers():
    assert say(model_of(["a " * 100]), words=50).split() == ["a"] * 50


def test_a_quote_that_the_model_never_closes_is_closed():
    assert say(model_of(["“Go on home."]), start="“Go", words=3) == "“Go on home.”"


def test_only_a_stray_mark_that_was_typed_stays():
    model = model_of(["“Go home,” he said."])
    assert say(model, start="home", words=3) == "home, he said."
    assert say(model, start="home,”", words=3) == "home,” he said."


def test_a_blocked_word_is_no_dead_end():
    model = learn({-1: "we like bad weather\n\nthey like bad food"}, blocked=frozenset(["bad"]))
    words = say(model, start="like", words=40).split()
    assert len(words) == 40
    assert set(words) <= {"we", "they", "like", "weather", "food"}


def test_a_jump_cannot_spell_a_blocked_word():
    model = learn(
        {-1: "猫 犬 鳥\n\n馬 魚 牛"}, blocked=frozenset(["犬馬", "猫魚", "魚猫", "馬犬", "猫馬"])
    )
    said = "\n".join(
        say(model, seed, words=2, start=start) for seed in range(20) for start in "猫犬魚馬"
    )
    assert not any(word in said for word in model.blocked)


def test_unspaced_text_has_no_spaces_and_whole_sentences():
    source = "「今日は天気です。」と猫が言った。私は猫が好きです。"
    source += "犬は「今日は寒い。」と言った。私は犬も好きです。"
    for seed in range(10):
        text = say(model_of([source]), seed, words=12)
        assert " " not in text
        assert ends_sentence(split(text)[-1])
        assert text.count("「") == text.count("」")


def test_a_lead_in_opens_no_quote_before_a_start_that_opens_one():
    said = [say(corpus("knight"), seed, '"Hush,', 20, anywhere=True) for seed in range(40)]
    assert [text for text in said if not is_complete(text, set())] == []


def test_a_lower_case_start_goes_on_as_sentences_do_that_open_with_it():
    source = corpus_text("knight")[0]
    after_capital = set(re.findall(r"The (\S+)", source))
    said = [say(corpus("knight"), seed, "the", 30).split() for seed in range(40)]
    assert {words[0] for words in said} == {"the"}
    assert sum(words[1] in after_capital for words in said) > 30


@pytest.mark.parametrize(
    ("ending", "serves"),
    [
        ("; the cook ate the soup at home by the fire.", True),
        (", the cook ate the soup at home by the fire.", False),
        ("; a fine soup.", False),
    ],
)
def test_a_long_clause_after_a_semicolon_serves_as_a_sentence(ending, serves):
    sentences = Sentences(model_of([f"The king went out{ending}"]))
    cut = sentences.ending(sentences.whole(np.array([0])), np.array([ending.count(" ")]))
    assert (cut.costs[0] == 0) == serves


def test_a_start_takes_the_place_of_a_word_like_it():
    model = corpus("knight")
    start, *others = map(model.vocabulary.find, ["The", "His", "He"])
    of_his, of_he = costs.of_misfit(model, np.array(others), start)
    assert of_his < of_he


def test_a_start_goes_before_a_name_but_not_before_other_first_words():
    model = model_of([corpus_text("knight")[0] + " Tom rode on. It rode on. Perhaps he rode on."])
    firsts = map(model.vocabulary.find, ["Tom", "It", "Perhaps"])
    starts = np.array([np.flatnonzero(model.ids == word)[-1] for word in firsts])
    of_name, *of_others = costs.of_extending(model, starts)
    assert of_name < min(of_others)


def test_a_sentence_of_familiar_words_is_preferred():
    plain, odd = "The knight looked at the horse.", "The gnu peered at the zither."
    model = model_of([f"{corpus_text('knight')[0]} {plain} {odd}"])
    starts = model.sentence_starts[-2:].astype(np.int64)
    of_plain, of_odd = costs.of_tails(model, starts, np.array([6, 6]))
    assert of_plain < of_odd


def test_other_capitals_or_quotes_do_not_make_a_sentence_new():
    def bare(text):
        return " ".join(re.sub('[".,!?]', "", text.lower()).split())

    source = bare(corpus_text("knight")[0])
    said = [say(corpus("knight"), seed, "the", sentences=1) for seed in range(100)]
    assert [text for text in said if len(text.split()) > 7 and bare(text) in source] == []


def test_a_text_too_short_for_a_join_keeps_to_real_pairs():
    fox = model_of(["The quick brown fox jumps over the quick black dog."])
    assert say(fox, start="brown", words=2) == "brown fox"
    assert say(fox, start="black", words=2) == "black dog."
