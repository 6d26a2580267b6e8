import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.discord_app.replies.escaping import escape, fit, quote, shorten
from tests.discord_app.rendering import plain, render

EMOJI = "<:_a_party_:120000000000000061>"
MARKUP = {
    "# a": "heading",
    "-# a": "heading",
    ">>> a": "quote",
    "  - a": "list",
    "12. a": "list",
    "```a```": "code",
    "[a\nb](c)": "masked link",
    "<@1>": "tag",
    "<#1>": "tag",
    "<t:1:R>": "tag",
    "</lorem:1>": "tag",
    "<a@b.example>": "tag",
    "HTTPS://a.example/_b_": "link",
    "www.a.example": "link",
    "discord.gg/a": "link",
    "discordapp.com/invite/a": "link",
    "discord.gift/a": "link",
    "@everyone": "mention",
    "**a**": "bold",
    "__a__": "underline",
    "<:_é_:120000000000000061>": "italics",
    "~~a~~": "strike",
    "||a||": "spoiler",
}
PIECES = [*MARKUP, *"\\*_~|`<>[]()#-+@:/. \n\n\ra1猫", "  ", "here", "http", "discord", "1.", EMOJI]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@pytest.mark.parametrize(("text", "kind"), MARKUP.items())
def test_markup_is_markup_until_it_is_escaped(text, kind):
    assert render(text)[1] == [kind]
    assert plain(escape(text)) == text


@settings(max_examples=500)
@given(texts)
def test_escaped_text_reads_back_as_itself(text):
    assert plain(escape(text)) == text.replace("\r\n", "\n").replace("\r", "\n")


@settings(max_examples=200)
@given(texts.filter(str.strip), texts.filter(str.strip))
@pytest.mark.parametrize(
    ("template", "seen", "kinds"),
    [
        ("After **{}** and **{}**.", "After {} and {}.", ["bold", "bold"]),
        ("`a` {} (1)\n`b` {} (2)", "a {} (1)\nb {} (2)", ["code", "code"]),
        ("> {} …\n- {} (3)", "{} …\n{} (3)", ["quote", "list"]),
        ("Words: ||{}, {}.||", "Words: {}, {}.", ["spoiler"]),
    ],
)
def test_quoted_text_leaves_our_own_markdown_alone(template, seen, kinds, one, other):
    lines = [" ".join(text.split()) for text in (one, other)]
    assert render(template.format(quote(one, 999), quote(other, 999))) == (
        seen.format(*lines),
        kinds,
    )


@settings(max_examples=300)
@given(texts.filter(lambda text: "\r" not in text), st.integers(4, 60))
def test_a_cut_text_fits_and_is_still_plain(text, length):
    cut = fit(text, length)
    assert len(cut) <= length
    seen = plain(cut)
    assert seen == text or (seen.endswith("…") and text.startswith(seen[:-1]))


def test_custom_emoji_and_ordinary_prose_are_untouched():
    text = f'"Well-known," said #1: 3.14 > 2 + 1 (see discord.) {EMOJI} a@b'
    assert escape(text) == text


def test_shorten_cuts_between_words_unless_there_are_hardly_any():
    assert shorten("one two\nclassic", 12) == "one two…"
    assert shorten("a " + "猫" * 20, 8) == "a 猫猫猫猫猫…"
    assert shorten("just fits", 9) == "just fits"
