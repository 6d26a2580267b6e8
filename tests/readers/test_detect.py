import gzip
import io
import zipfile

import pytest

from tests.readers.helpers import passages_of, reading_of, refusal_of, text_of

FRENCH = "Le meunier s’éveilla très tôt. Il déjeuna près de la fenêtre, à côté du poêle."
RUSSIAN = "Мельник проснулся рано и пошёл к реке, где его уже ждали соседи с новостями."
JAPANESE = "粉屋は朝早く起きて、川のそばの店でお茶を飲みました。風車の鍵はありません。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")],
        (RUSSIAN, "cp1251"),
        (JAPANESE, "shift_jis"),
    ],
)
def test_encoding_is_found(text, encoding):
    assert passages_of(text.encode(encoding)) == [text]


def test_an_accent_far_into_the_file_decides_the_encoding():
    assert text_of("All was plain. " * 40_000 + "Café.").endswith("Café.\x1e")


def test_the_encoding_option_wins():
    reading = reading_of("żółw".encode("iso8859-2"), encoding="Latin2")
    assert (reading.encoding, next(iter(reading)).text) == ("iso8859-2", "żółw\x1e")


@pytest.mark.parametrize("encoding", ["klingon", "zip", "punycode", "utf\0-8"])
def test_unknown_encoding(encoding):
    assert "no encoding called" in refusal_of("Hello.", encoding=encoding)


def test_undecodable_bytes_are_refused_with_their_place():
    data = b"A plain line.\n" * 50_000 + b"caf\xe9 au lait"
    assert "not valid utf-8 at line 50,001 (byte 700,004)" in refusal_of(data, encoding="utf-8")


@pytest.mark.parametrize(("actual", "named"), [("utf-16", "latin-1"), ("utf-8", "utf-16")])
def test_a_wrong_width_of_encoding_is_refused(actual, named):
    assert "encoding option" in refusal_of(FRENCH.encode(actual), encoding=named)


def zipped():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a.txt"), "Hello.")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "a.txt is empty"),
        (b" \n\n", "a.txt", "no text to learn"),
        (b"https://example.com/a", "a.txt", "links: 1"),
        (bytes(range(256)) * 4, "a\nb.txt", "a b.txt is binary"),
        (b"%PDF-1.7\nHello.", "a.txt", "a PDF"),
        (zipped(), "a.docx", "a Word document"),
        (b"{\\rtf1\\ansi Hello.}", "a", "a Word document"),
        (zipped(), "a.xlsx", "Save it as CSV"),
        (zipped(), "a.txt", "Unpack it"),
        (gzip.compress(b"Hello.", mtime=0), "a", "an archive"),
        (b"\x89PNG\r\n\x1a\n" + bytes(30), "a.txt", "an image"),
        (b"<!DOCTYPE html><p>Hello.", "chat.html", "a web page"),
    ],
)
def test_refusals_name_the_cause(content, name, cause):
    assert cause in refusal_of(content, name)


@pytest.mark.parametrize(
    ("legacy", "twin"),
    [
        ("de-die-verwandlung.latin1", "de-die-verwandlung"),
        ("es-don-quijote.latin1", "es-don-quijote"),
        ("fr-madame-bovary.latin1", "fr-madame-bovary"),
        ("ja-botchan.shift_jis", "ja-botchan"),
    ],
)
def test_a_legacy_encoding_reads_like_its_twin(data, legacy, twin):
    same = text_of((data / f"encodings/{legacy}.txt").read_bytes()) == text_of(
        (data / f"books/{twin}.txt").read_bytes()
    )
    assert same
