import pytest
from PIL import ImageFont

from bot.pictures import fonts
from bot.pictures.labels import label

ON_BOTH_MACHINES = pytest.mark.parametrize("machine", ["as it is", "bare"], indirect=True)
WITH_SYSTEM_FONTS = pytest.mark.parametrize("machine", ["as it is"], indirect=True)


@pytest.fixture(autouse=True)
def machine(request, monkeypatch):
    """A bare machine has only pip's packages: no fonts of its own and no FriBiDi."""
    if getattr(request, "param", "bare") == "bare":
        monkeypatch.setattr(fonts, "FOLDERS", ())
        monkeypatch.setattr(ImageFont.core, "HAVE_RAQM", False)
    forget_fonts()
    yield
    forget_fonts()


def forget_fonts():
    for cached in (fonts.font_for, fonts.plain_font, fonts._installed, fonts._load):
        cached.cache_clear()


def needs(package):
    if package in fonts.missing_fonts():
        pytest.skip(f"needs {package}")


def drawn(token, width=600):
    return label(token, 30, width, "black")


def assert_own_glyphs(pair):
    one, other = map(drawn, pair.split())
    assert one != other  # Two boxes would be alike.
    assert max(one.width, other.width) < 50  # A code point would be wider.


@ON_BOTH_MACHINES
@pytest.mark.parametrize("pair", ["é ő", "ế ß", "ж ї", "λ ξ", "“ …"])
def test_latin_greek_and_cyrillic_need_no_system_font(pair):
    assert_own_glyphs(pair)


@WITH_SYSTEM_FONTS
@pytest.mark.parametrize(
    ("package", "pair"),
    [
        *(("fonts-noto-cjk", pair) for pair in ("猫 犬", "が を", "们 這", "한 국")),
        *(("fonts-noto-core", pair) for pair in ("ก ส", "ש ל", "م ب", "ह द", "ሀ ለ", "★ √")),
        ("fonts-noto-color-emoji", "😀 🎉"),
    ],
)
def test_other_scripts_get_their_glyphs_from_the_system(package, pair):
    needs(package)
    assert_own_glyphs(pair)


@WITH_SYSTEM_FONTS
@pytest.mark.parametrize("sequence", ["👨‍👩‍👧", "🇳🇴", "🏳️‍🌈", "❤️", "#️⃣", "👍🏽", "🏽"])
def test_emoji_sequences_are_drawn(sequence):
    needs("fonts-noto-color-emoji")
    image = drawn(sequence)
    assert image.getbbox()
    assert image.width < 120


def test_a_bare_machine_is_told_what_to_install():
    expected = ["fonts-noto-core", "fonts-noto-cjk", "fonts-noto-color-emoji", "libfribidi0"]
    assert list(fonts.missing_fonts()) == expected


def test_a_damaged_system_font_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "NotoSansThai-Regular.ttf").write_text("not a font")
    monkeypatch.setattr(fonts, "FOLDERS", (str(tmp_path),))
    assert drawn("ก") == drawn("[U+0E01]")


@ON_BOTH_MACHINES
@pytest.mark.parametrize("token", ["i" * 100, "👨\u200d" * 50, "a" + "\u0301" * 99])
def test_a_long_token_is_measured_only_a_few_times(token, monkeypatch):
    measured, measure = [], ImageFont.FreeTypeFont.getbbox
    monkeypatch.setattr(
        ImageFont.FreeTypeFont,
        "getbbox",
        lambda font, text: measured.append(text) or measure(font, text),
    )
    drawn(token, 290)
    assert len(measured) <= 12
    assert sum(text.count("👨") for text in measured) <= 5


@pytest.mark.parametrize(
    ("token", "stand_in"),
    [
        ("<:party:123>!", ":party:!"),
        ("<a:wave:456>", ":wave:"),
        ("𝓗𝓲", "Hi"),
        ("⟨end⟩", "‹end›"),
        ("aཀ", "a[U+0F40]"),
        ("\U0010ffff", "[U+10FFFF]"),
        ("\u3164", "[U+3164]"),
        ("a\u200bb", "ab"),
        ("👍🏽", "[U+1F44D]"),
        ("🇳🇴", "[NO]"),
    ],
)
def test_what_cannot_be_drawn_has_a_stand_in(token, stand_in):
    assert drawn(token) == drawn(stand_in)


@ON_BOTH_MACHINES
def test_an_accent_that_no_font_has_is_left_off():
    assert drawn("a\U0001e944") == drawn("a")


def test_dollars_are_not_mathematics():
    assert drawn("$x$").width > 2.5 * drawn("x").width


@WITH_SYSTEM_FONTS
@pytest.mark.parametrize("shaping", [False, ImageFont.core.HAVE_RAQM])
def test_hebrew_starts_on_the_right(shaping, monkeypatch):
    monkeypatch.setattr(ImageFont.core, "HAVE_RAQM", shaping)
    needs("fonts-noto-core")
    # Of these letters only lamed rises above the line.
    image = drawn("לםםם")
    left, *_ = image.crop((0, 0, image.width, image.getbbox()[1] + 2)).getbbox()
    assert left > image.width / 2


def test_a_long_token_ends_in_an_ellipsis():
    expected = drawn("mmmm…")
    assert drawn("m" * 100, expected.width + 5) == expected


def test_a_mark_behind_too_many_joiners_is_shown_as_code_points():
    assert drawn("\u200d" * 10 + "\u0301", 2000) == drawn("[U+200D]" * 10 + "[U+0301]", 2000)
