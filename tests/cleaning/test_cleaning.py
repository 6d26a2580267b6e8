import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.cleaning.clean import clean_message, clean_text, to_clean
from tests.markov.text.secret_samples import SECRETS

CLEANERS = [clean_text, clean_message]


@pytest.mark.parametrize("clean", CLEANERS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("see https://example.com/a?b=1#c now", "see now"),
        ("see HTTP://EXAMPLE.COM, then go", "see, then go"),
        ("see <https://example.com/a> now", "see now"),
        ("see (https://example.com/a).", "see."),
        ('he said "see https://example.com/a" twice', 'he said "see" twice'),
        ("(see https://example.com/Lance_(weapon)) now", "(see) now"),
        ("see www.example.com now", "see now"),
        ("join discord.gg/abc or wait...discord.com/invite/abc now", "join or wait... now"),
        ("run steam://run/1 now", "run now"),
        ("write to ana.r+x@mail.example.org.", "write to."),
        ("write to <josé@example.es> now", "write to now"),
        ("请看https://example.com/a。请写信给a@example.com吧", "请看。请写信给吧"),
        ("see ht\u200btps://exam\xadple.com now", "see now"),
        ("hi <@12> <@!12> <@&34> in <#56>", "hi @someone @someone @someone in #channel"),
        ("use </learn on:12> at<t:1700000000:R>", "use /learn on at"),
        ("<:_a_:12><a:b__c__d:34>", "<:_a_:12> <a:b__c__d:34>"),
        ("cafe\u0301", "café"),
        ("a\x00b\ufeffc\ud83d\x1ed\te\r\nf\x1b[31mg", "abc d e\nfg"),
        ("\x1b[1;38:5:9ma\x1b(B\x1b[m \x1b]0;title\x07b\x1b[?25h", "a b"),
        ("\x0304a\x03 \x02b\x02 \x0312,01c\x0f, \x1fd\x1f, \x04FF0000e\x1ff", "a b c, d, e f"),
        ("a\n \t\nb", "a\n\nb"),
    ],
)
def test_any_text(clean, text, expected):
    assert clean(text) == expected


@pytest.mark.parametrize("clean", CLEANERS)
@pytest.mark.parametrize(
    "text",
    [
        "👩‍👩‍👧 🏳️‍🌈 1️⃣ می‌خواهم",
        "and/or 1/2 node.js/react /etc/apt/sources.list pkg@1.2.3 awww. Yes",
        "2 * 3 * 4 and snake_case_name and rm *.txt *.log",
        r"¯\_(ツ)_/¯ >_< -_- @everyone @here a[0](b)",
    ],
)
def test_what_only_looks_like_markup_stays(clean, text):
    assert clean(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a ```py\nx = 1\n``` b ||the\nend|| c", "a b c"),
        ("**a** *b* ***c*** __d__ _e_ ~~f~~ `g` **h *i* j**", "a b c d e f g h i j"),
        ("这是**很**好", "这是很好"),
        ("> a\n# b\n-# c", "a b c"),
        (
            "[the map](https://example.com/a_(b)) or [this](<https://example.com>)",
            "the map or this",
        ),
        ("@Ana, ask @ben.r#1234's cat", "@someone, ask @someone's cat"),
        ("see **https**://example.com", "see"),
        (r"\*sigh\*", "*sigh*"),
        ("https://example.com.", ""),
    ],
)
def test_chat_markup(text, expected):
    assert clean_message(text).split() == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("use `a || b` and ||the ending||", "use a || b and"),
        ("use ``a || b`` and ||the ending|| now", "use a || b and now"),
        ("a ||ending|| b ||ending|| c", "a b c"),
        ("a ```x || y``` b ||the `ending` here|| c", "a b c"),
        ("either a || b", "either a || b"),
        ("a || b and ||the ending|| c", "a c"),
        ("a \\|| b ||the ending|| c", "a \\ c"),
        ("a *b || c* ||the ending|| *d || e* f", "a b e f"),
        ("a *b ` c* ||the ending|| `d", "a b c d"),
        ("a |\u200b| ||the ending|| |\u200b| b", "a b"),
        ("# a || b\n||the ending|| || c", "a c"),
        ("a |||the ending||| b", "a b"),
    ],
)
def test_no_spoiler_is_learned(text, expected):
    cleaned = clean_message(text)
    assert "ending" not in cleaned
    assert cleaned.replace("*", "").replace("|", "").split() == expected.replace("|", "").split()


def test_prose_keeps_its_characters():
    text = "# _So_ **bold**, ||a|| `b` @ana\n"
    assert clean_text(text) == text


def test_what_is_left_out_is_counted():
    skipped = Counter()
    clean_message("http://a.b www.c.de a@b.co ||x|| ```y```", skipped)
    assert skipped == {"links": 2, "e-mail addresses": 1, "spoilers": 1, "code blocks": 1}


PIECES = [*"*_~`|<>[]()@#:/\\. \n\r\x1e\x00\ud800\u0301\u200be1", "https://", "www.", "a.com"]


@pytest.mark.parametrize("clean", CLEANERS)
@given(text=st.lists(st.sampled_from(PIECES) | st.characters(), max_size=40).map("".join))
def test_no_link_control_or_surrogate_gets_through(clean, text):
    cleaned = clean(text)
    assert "https://" not in cleaned
    assert not {unicodedata.category(c) for c in cleaned.replace("\n", "")} & {"Cc", "Cs"}


PIECES = [*" .:-\0*é", "www.", "WWW.", "a", "fe80::", "7", "12", "555", "4111", "0123", "+44 "]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=5))
def test_a_plain_message_is_one_that_cleaning_leaves_alone(texts):
    texts += ["see www.example.com", "at 10.0.0.1", "ring +447700900123", "at 2001:db8::1"]
    suspects = to_clean(texts)
    for index, text in enumerate(texts):
        assert index in suspects or clean_message(text) == text.rstrip()


@pytest.mark.parametrize("secret", SECRETS)
def test_a_message_with_a_secret_is_picked_out(secret):
    assert to_clean([f"it is {secret} ok"]) == [0]


def test_digits_among_letters_are_not_picked_out():
    assert to_clean(["w123456 w123456 w1a2b3       ", "1st 2nd 3rd at 10:30:15"]) == []
