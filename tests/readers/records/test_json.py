import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.readers import text_file
from bot.readers.text_file import LONGEST_RECORD
from tests.readers.helpers import passages_of, refusal_of

A, B = "Good morning to you", "The café opens at nine"


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("name", ["a.json", "message.txt"])
@pytest.mark.parametrize(
    "content",
    [
        json.dumps([A, B]),
        json.dumps([{"message": A, "attachments": ["https://a.b/c"]}, {"message": B}], indent=2),
        json.dumps([{"who": "Ana", "said": A}, {"who": "Ben", "said": B}, {"said": None}]),
        json.dumps([{"Text": A, "quoted": {"text": "Not this one"}}, B]),
        json.dumps([["Ana", A], ["Ben", B]]),
        json.dumps({"message": "all is well", "data": {"rows": [{"text": A}, {"text": B}]}}),
        json.dumps({"about": "Things that were said", "sayings": [A, B]}),
        json.dumps({"rows": [{"text": A}, {"text": "beep", "is_bot": True}, {"text": B}]}),
        json.dumps({"11": {"text": A}, "12": {"text": B}}),
        lines({"content": A}, {"content": "beep", "author": {"bot": True}}, {"content": B}),
        lines({"messages": [{"role": "user", "content": A}]}, {"messages": [{"content": B}]}),
        f"// a comment\n{json.dumps([A, B])}",
        f"```json\n{lines({'text': A}, {'text': B})}\n```\n",
    ],
)
def test_shapes(content, name):
    assert passages_of(content, name) == [A, B]


def test_lines_of_strings():
    assert passages_of(lines(A, B), "a.jsonl") == [A, B]


def test_an_unclear_field_is_asked_for():
    content = lines({"q": A, "a": {"long": B}}, {"q": A, "a": {"long": B}})
    assert "column option: q, a.long." in refusal_of(content)
    assert passages_of(content, column="a.long") == [B, B]


def test_escapes_cannot_smuggle_in_a_passage_end_or_a_surrogate():
    assert passages_of(r'["a\u001eb\ud83d c\x07 \\x41 \ud83d\ude42"]') == [r"a b c \x41 🙂"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (
            '[\n{"text": "a"},\n{"text": oops}\n]',
            "line 3: invalid JSON, expecting value at 'oops}'",
        ),
        ('[\n"a"\n"b"]', "line 3: invalid JSON, expecting ',' or ']'"),
        ('[\n"a",\n"b"', "line 3: the JSON stops"),
        ('{"text": "fine"}\n' * 30_000 + '{"text": "cut', "line 30,001: invalid JSON, unterm"),
        ('["a",\n' + "1" * 5000 + "]", "line 2"),
        ('["a",\n"' + "a " * LONGEST_RECORD + '"]', "characters at line 2"),
        ("[]", "no text to learn"),
        ("[1, 2.5]", "no text to learn"),
        ('{"name": "Mill", "messages": []}', "no text to learn"),
    ],
    ids=len,
)
def test_broken_json_says_where(content, fault):
    assert fault in refusal_of(content, "a.json")


@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: '{"text":' * depth + '"hi"' + "}" * depth,
        lambda depth: (
            '[{"text":"hi"},{"a":' + "[" * (depth - 2) + "]" * (depth - 2) + "}" + " " * 20 + "]"
        ),
    ],
)
def test_depth_is_limited(nested):
    assert passages_of(nested(64), "a.json") == ["hi"]
    assert passages_of(nested(65), "a.json", max_depth=65) == ["hi"]
    for depth in (65, 100_000):
        assert "LOREM_MAX_JSON_DEPTH" in refusal_of(nested(depth), "a.json")


def test_brackets_in_a_string_are_not_nesting():
    assert passages_of(json.dumps([{"text": "[" * 200}])) == ["[" * 200]


def test_a_whole_book_in_one_string_is_one_passage():
    book = "The sails turned. " * 50_000
    assert passages_of(json.dumps([A, book, B])) == [A, book.strip(), B]


@given(
    texts=st.lists(st.text('aé"{}],🙂', min_size=1, max_size=150), min_size=2, max_size=20),
    block=st.integers(40, 200),
    indent=st.sampled_from([None, 1]),
)
def test_where_the_blocks_are_cut_makes_no_difference(texts, block, indent):
    records = [{"n": 1234.5e30, "ok": False, "text": f"x{text}"} for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_file, "BLOCK", block)
        for content in (json.dumps({"rows": records}, indent=indent), lines(*records)):
            assert passages_of(content, "a.json") == [f"x{text}" for text in texts]


@pytest.mark.parametrize("inner", [[{"text": "a"}, {"text": "b"}], '}, {"text"'])
def test_what_looks_like_the_next_record_inside_one_is_not_taken_for_it(inner):
    records = [{"text": f"Sail {n} turned.", "more": inner} for n in range(5000)]
    assert passages_of(json.dumps(records), column="text") == [r["text"] for r in records]


@pytest.mark.parametrize(("yes", "no"), [(True, None), (1, 0), ("true", "false"), ("Yes", "")])
def test_a_bot_is_marked_as_in_a_table(yes, no):
    content = lines({"text": A, "is_bot": no}, {"text": B, "is_bot": yes})
    assert passages_of(content) == [A]
