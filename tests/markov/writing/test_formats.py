import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from bot.errors import LoremError
from bot.markov.writing.formats import formatted

AWKWARD = r"""a 1. 2) - + # ## > *a* _a_ `a` ``` [a](b) ![a](b) [a]: <b> </p> <script> &amp; & \ a\
    === --- ~~a~~ | :-: "a" 'a' 猫 <http://a.b> <!--""".split()  # noqa: SIM905
lines = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map(" ".join)
paragraphs = st.lists(lines, min_size=1, max_size=3).map("\n".join)
TAGS = {"words": "p", "titles": "h2", "items": "li"}


@pytest.mark.parametrize("unit", TAGS)
@given(data=st.data())
def test_a_parser_of_each_format_reads_back_the_text_and_nothing_more(unit, data):
    parts = data.draw(st.lists(paragraphs if unit == "words" else lines, min_size=1, max_size=3))
    text = ("\n\n" if unit == "words" else "\n").join(parts)
    assert formatted(text, unit, "text") == text
    assert json.loads(formatted(text, unit, "json")) == parts
    markdown = MarkdownIt().enable(["table", "strikethrough"])
    for page in (formatted(text, unit, "html"), markdown.render(formatted(text, unit, "markdown"))):
        tree = LexborHTMLParser(page)
        assert [node.text() for node in tree.css(TAGS[unit])] == parts
        assert {node.tag for node in tree.css("body *")} <= {TAGS[unit], "ul", "br"}


def test_ordinary_prose_is_left_readable():
    text = "It's 1605. Well-known, (so) he said: “no!”\n\n3.5 more."
    assert formatted(text, "paragraphs", "markdown") == text


def test_an_unknown_format_names_the_known_ones():
    with pytest.raises(LoremError, match="text, markdown, html, json"):
        formatted("a", "words", "pdf")
