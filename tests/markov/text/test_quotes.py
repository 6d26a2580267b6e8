import pytest

from bot.markov.text.quotes import balance, follow_all


@pytest.mark.parametrize(
    "text",
    [
        '"Yes," he said--"and no."',
        "“She said ‘don’t’ twice,” (he wrote [sic]).",
        "'Go,' said the boys' mother.",
        "'Tis the '90s, give ’em rock 'n roll",
        "« Bonjour », dit-il. «Привет», — сказал он.",
        "„So“, sagte er. »Ja«, sagte sie.",
        "他 道：「你好， 『朋友』。」 又 道：“好。”",
        "It was _very_ good, _my dear sir_, in snake_case.",
        "nice :) sad :-( thanks:) (: ^_^ -_- o_O <:party_:12>",
        "(see this :) first)",
        "call main() now",
    ],
)
def test_matched_text_is_left_alone(text):
    assert follow_all("", text.split()) == ("", 0)
    assert balance(text.split()) == text.split()


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ('"Yes, (and no.', '"Yes, (and no.)"'),
        ('yes," he said.', "yes, he said."),
        ("‘Go on, don’t stop!", "‘Go on, don’t stop!’"),
        ("stop!’ she said)", "stop! she said"),
        ("(one] two", "(one two)"),
        ("„Nein, danke.", "„Nein, danke.“"),
        ("「猫が 好き。", "「猫が 好き。」"),
        ("_so good", "_so good_"),
    ],
)
def test_unmatched_marks_are_noticed_and_mended(text, mended):
    assert follow_all("", text.split()) != ("", 0)
    assert " ".join(balance(text.split())) == mended


def test_a_quote_inside_the_same_quote_is_a_fault():
    assert follow_all("”", ["“No,”"]) == ("", 1)
    assert follow_all("”", ["‘No,’"]) == ("”", 0)


def test_kept_words_are_not_mended():
    assert balance(["yes,”", "no,”"], keep=1) == ["yes,”", "no,"]
    assert balance(["“Yes"], keep=1) == ["“Yes"]


@pytest.mark.parametrize("word", ["he)ck", "joe@exam)ple.com", "joe@example).com", "he”ck"])
def test_no_mark_is_dropped_from_inside_a_word(word):
    assert balance([word, word + "]"]) == [word, word]


def test_mending_never_loses_a_word():
    assert len(balance(["a", ")", "b"])) == 3
