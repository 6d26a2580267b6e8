from hypothesis import given
from hypothesis import strategies as st

from bot.markov.index.model import END, FIRST_WORD
from bot.markov.text.words import ends_sentence, fold, split
from tests.markov.making import awkward_texts, ids_of, learn


@given(awkward_texts | st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.just(" ")))
def test_agrees_with_the_functions_on_single_words(text):
    vocabulary = learn([text]).vocabulary
    words = sorted(set(split(text)), key=lambda word: (fold(word), word))
    assert vocabulary.words() == ["", "", *words]
    assert vocabulary.ends.tolist() == [True, False, *map(ends_sentence, words)]
    for number, word in enumerate(words, FIRST_WORD):
        assert vocabulary.find(word) == number
        assert vocabulary.spell(vocabulary.matching(word)) == [
            other for other in words if fold(other) == fold(word)
        ]
        assert vocabulary.spell(vocabulary.starting(word[:2])) == [
            other for other in words if fold(other).startswith(fold(word[:2]))
        ]


def test_unknown_words():
    vocabulary = learn(["b d"]).vocabulary
    assert [vocabulary.find(word) for word in ["", "a", "B", "c", "e"]] == [None] * 5
    assert not vocabulary.matching("c")
    assert not vocabulary.starting("e")


def test_many_spellings_of_one_word():
    spellings = ["no" + "!" * number for number in range(40)]
    vocabulary = learn(["a z", *spellings]).vocabulary
    assert vocabulary.spell(vocabulary.matching("NO")) == spellings


def test_words_that_differ_only_far_from_their_start():
    words = ["x" * 5000 + end for end in "cab"]
    assert learn(words, longest=6000).vocabulary.words()[FIRST_WORD:] == sorted(words)


def test_render():
    model = learn(["a é 今日は天気です。"])
    a, e, today, weather = ids_of(model, "a é 今日は 天気です。")
    assert model.vocabulary.render([[a, e, END, a], [e]]) == ["a é\na", "é"]
    assert model.vocabulary.render([[a, today, weather, END, today]]) == [
        "a 今日は天気です。\n今日は"
    ]
    assert model.vocabulary.render([]) == []
