"""Whatever the bytes, reading gives well-formed batches or a clear error."""

import json
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import LoremError
from bot.readers import read

SEEDS = [
    'id,text\n1,"Well, yes"\n2,no\n',
    "AuthorID,Author,Date,Content,Attachments,Reactions\n5,ana,2024,hi,,\n",
    '{"messages": [{"id": "1", "isPinned": 0, "author": {"id": "2"}, "content": "hi"}]}',
    '{"text": "one"}\n{"text": "two"}\n',
    'window.YTD.tweets.part0 = [{"tweet": {"id_str": "1", "full_text": "hi"}}]',
    "05/03/2024, 09:01 - Ana: hi\n05/03/2024, 09:02 - Ben: bye\n",
    "=" * 62 + "\nGuild: Mill\n\n[3/5/2024 9:00 AM] ana\nhi\n",
    "1\n00:00:01,000 --> 00:00:02,000\nHi &#30;\n",
    "# Mill\n\n**Hi** [a](b)\n```\nx\n```\n",
    "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n粉屋《こなや》\n",
]
FIELDS = [
    ["id", "type", "isPinned", "author", "content", "mentions"],
    ["ID", "Timestamp", "Contents", "Attachments"],
    ["id", "type", "date", "from", "text"],
    ["id_str", "full_text", "tweet"],
    ["messages", "text", "bot"],
]
names = st.sampled_from(["a", "a.txt", "a.csv", "a.tsv", "a.json", "a.md"])
columns = st.sampled_from([None, None, None, "text", "1", ""])
values = st.recursive(
    st.none() | st.integers() | st.floats() | st.sampled_from(["message", "Default", "@a b\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["id", "type", "text", "nickname", ""]), inner, max_size=3
        )
    ),
    max_leaves=5,
)


def check(content, name, column=None):
    try:
        batches = list(read(content, name, column=column))
    except LoremError as error:
        assert str(error).isprintable()
        return
    assert batches[-1].text.endswith("\x1e")
    for text, message_ids, author_ids in batches:
        assert not re.search("[\x00-\x09\x0b-\x1d\x1f\ud800-\udfff]", text)
        if message_ids is not None:
            assert len(message_ids) == len(author_ids) == text.count("\x1e")


@given(st.binary(), names)
def test_any_bytes(content, name):
    check(content, name)


@settings(max_examples=400)
@given(st.sampled_from(SEEDS), names, columns, st.data())
def test_damaged_files(seed, name, column, choices):
    for _ in range(choices.draw(st.integers(0, 3))):
        start = choices.draw(st.integers(0, len(seed)))
        patch = choices.draw(st.text('",:;\t\n[]{}\\ 1aé\x1e', max_size=4))
        seed = seed[:start] + patch + seed[start + choices.draw(st.integers(0, 30)) :]
    check(seed.encode(), name, column)


@settings(max_examples=150)
@given(st.sampled_from(FIELDS), columns, st.data())
def test_exports_with_values_of_any_type(fields, column, choices):
    record = st.fixed_dictionaries(dict.fromkeys(fields, values))
    records = choices.draw(st.lists(record | values, max_size=3))
    check(json.dumps(records).encode(), "a.json", column)
