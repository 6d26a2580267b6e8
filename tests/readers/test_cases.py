"""Model-written files that fail as real ones did. expected.json has the right result of each."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from tests.readers.helpers import passages_of, refusal_of

CASES = Path(__file__).with_name("cases")
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_only_the_words_are_learned(name):
    content, expected, options = (CASES / name).read_bytes(), EXPECTED[name], {}
    if name.startswith("damaged"):
        assert "encoding option" in refusal_of(content, name)
        options = {"encoding": "utf-8"}
    passages = passages_of(content, name, **options)
    words = " ".join(passages).split()
    pairs = [list(pair) for passage in passages for pair in pairwise(passage.split())]

    assert passages == expected.get("passages", passages)
    assert len(passages) == expected.get("passage_count", len(passages))
    assert set(expected.get("known", [])) <= set(words)
    assert not [word for word in words for part in expected.get("absent", []) if part in word]
    assert "follows" not in expected or expected["follows"] in pairs
