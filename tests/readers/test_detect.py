import pytest

from tests.readers.helpers import refusal_of
from tests.readers.making import zipped


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "a.txt is empty"),
        (b" \n\n", "a.txt", "no text to learn"),
        (b"https://example.com/a", "a.txt", "links: 1"),
        (bytes(range(256)) * 4, "a\nb.txt", "a b.txt is binary"),
        (b"{\\rtf1\\ansi Hello.}", "a", "a Word document"),
        (zipped({"a": ""}), "a.xlsx", "Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "a.txt", "an image"),
        (b'<?xml version="1.0"?><svg/>', "a", "an image"),
        (b"7z\xbc\xaf\x27\x1c" + bytes(30), "a.7z", "as .zip"),
    ],
)
def test_refusals_name_the_cause(content, name, cause):
    assert cause in refusal_of(content, name)
