import json
import random

import pytest

from bot.errors import LoremError
from tests.readers.helpers import passages_of, reading_of, refusal_of, skipped_in, text_of

FRENCH = "Le meunier s’éveilla très tôt. Il déjeuna près de la fenêtre, à côté du poêle."
RUSSIAN = "Мельник проснулся рано и пошёл к реке, где его уже ждали соседи с новостями."
JAPANESE = "粉屋は朝早く起きて、川のそばの店でお茶を飲みました。風車の鍵はありません。"
ENGLISH = "“It’s late,” said the miller—and he was right, as he very often was."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *[(FRENCH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")],
        (" ".join([ENGLISH] * 5), "mac-roman"),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "utf-16"),
        (JAPANESE, "shift_jis"),
        *[
            (text, "cp1252")
            for text in ("café", "Don’t", "He said “no” – twice…", "¿Qué tal, señor?")
        ],
    ],
)
def test_encoding_is_found(text, encoding):
    assert passages_of(text.encode(encoding)) == [text]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FRENCH, "mac-roman"),
        (ENGLISH, "mac-roman"),
        ("Der Müller öffnete früh die Tür und grüßte die Gäste.", "cp437"),
        ("El niño comió más pan que su tía, según él.", "cp850"),
        (RUSSIAN, "cp866"),
        (RUSSIAN, "mac-cyrillic"),
        ("It costs £5", "cp1252"),
    ],
)
def test_a_short_file_is_read_rightly_or_refused(text, encoding):
    try:
        assert passages_of(text.encode(encoding)) == [text]
    except LoremError as error:
        assert "encoding option" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_the_file_decides_the_encoding(encoding):
    assert text_of(("All was plain. " * 40_000 + "Café.").encode(encoding)).endswith("Café.\x1e")


def test_the_encoding_option_wins():
    reading = reading_of("żółw".encode("iso8859-2"), encoding="Latin2")
    assert (reading.encoding, next(iter(reading)).text) == ("iso8859-2", "żółw\x1e")


@pytest.mark.parametrize("encoding", ["klingon", "zip", "punycode", "utf\0-8"])
def test_unknown_encoding(encoding):
    assert "no encoding called" in refusal_of("Hello.", encoding=encoding)


@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, ENGLISH])
@pytest.mark.parametrize("times", [1, 30])
def test_a_damaged_byte_is_refused_until_the_option_and_then_costs_a_word(text, times):
    content = f"{text} ".encode() * times + b"ca\x92fe " + text.encode()
    assert "encoding option" in refusal_of(content)
    reading = reading_of(content, encoding="utf-8")
    assert "".join(batch.text for batch in reading).split() == text.split() * (times + 1)
    assert reading.skipped == {"damaged words": 1}


def test_damage_far_into_a_file_needs_no_option():
    content = f"{ENGLISH} ".encode() * 2000 + b"\xff " + "and cut at é".encode()[:-1]
    assert skipped_in(content) == {"damaged words": 2}


def test_damage_in_a_script_without_spaces_costs_no_more():
    content = JAPANESE.encode()
    assert text_of(content[:4] + content[5:], encoding="utf-8") == f"粉{JAPANESE[2:]}\x1e"


def test_damage_does_not_break_a_record():
    content = b'[{"text":"one\\ntw\xe9 three"},{"text":"four"}]'
    assert passages_of(content, encoding="utf-8") == ["one three", "four"]


@pytest.mark.parametrize(
    ("actual", "named"), [("utf-16", "latin-1"), ("utf-8", "utf-16"), ("cp1252", "utf-8")]
)
def test_a_wrong_encoding_is_refused(actual, named):
    assert "encoding option" in refusal_of((FRENCH * 9).encode(actual), encoding=named)


@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, JAPANESE, ENGLISH, "so good 😂 voilà"])
def test_text_that_was_encoded_twice_is_restored(text):
    garbled = text.encode().decode("latin-1")
    assert passages_of(json.dumps([garbled, "IRMÃ É SÃO"])) == [text, "IRMÃ É SÃO"]
    assert passages_of(garbled) == [text]


@pytest.mark.parametrize("codes", ["\x0304,01{}\x03", "\x02{}\x0f", "\x1b[1;31m{}\x1b[0m"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_colour_codes_are_not_binary_data(codes, encoding):
    assert passages_of(" ".join(map(codes.format, FRENCH.split())).encode(encoding)) == [FRENCH]


def test_a_stray_zero_byte_does_not_make_a_coloured_log_binary():
    log = "<ana> \x0304soup\x03 at noon\n<ben> \x02yes\x02 please\n" * 5
    assert passages_of(log + "\0") == ["soup at noon", "yes please"] * 5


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


@pytest.mark.parametrize(
    "book", ["moby-dick", "fr-madame-bovary", "ru-kapitanskaya-dochka", "zh-xiyouji"]
)
def test_a_stray_byte_never_garbles_a_real_book(data, book):
    text, chance = (data / f"books/{book}.txt").read_text(encoding="utf-8"), random.Random(1)
    for size in (300, 3000, 100_000) * 3:
        excerpt = text[chance.randrange(30_000, 100_000) :][:size] + " “end”"
        content = excerpt.encode()
        at = len(excerpt[: chance.randrange(size)].encode())
        try:
            learned = text_of(content[:at] + b"\x92" + content[at:])
        except LoremError as error:
            assert "encoding option" in str(error)
        else:
            assert set(learned) <= {*excerpt, "\x1e"}
