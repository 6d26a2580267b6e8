import json
import textwrap
from collections import Counter

import pytest

from bot.readers.prose.labels import without_labels
from bot.readers.text_file import in_blocks
from tests.readers.helpers import passages_of, reading_of, skipped_in, text_of

SPEECHES = [
    ("Mira", "The ferry is late, my lord, and the soup that I made for you is growing cold."),
    ("First Sailor", "Then let it grow. Yes. I have lost my spoon and 2 of my forks as well."),
    ("Mira", "Take mine, and speak no more of it: we sail at 10:30 whatever the weather."),
    ("First Sailor", "I thank you."),
    ("Mira", "Go."),
]
WORDS = " ".join(speech for _, speech in SPEECHES).split()


def wrapped(text, width, indent=""):
    return textwrap.fill(text, width, subsequent_indent=indent)


LAYOUTS = {
    "name above": lambda n, name, text: f"{name}:\n{wrapped(text, 45)}\n\n",
    "capitals above": lambda n, name, text: f"{name.upper()}.\n{wrapped(text, 45)}\n\n",
    "capitals alone": lambda n, name, text: f"{name.upper()}\n\n{text}\n\n",
    "capitals before": lambda n, name, text: (
        wrapped(f"  {name.upper()}. {text}", 50, "    ") + "\n"
    ),
    "capitals and tab": lambda n, name, text: f"{name.upper()}\t{text}\n",
    "with an aside": lambda n, name, text: wrapped(f"{name.upper()} [aside]: {text}", 60) + "\n\n",
    "abbreviated": lambda n, name, text: wrapped(f"  {name[:3]}. {text}", 50, "    ") + "\n",
    "in italics": lambda n, name, text: wrapped(f"_{name}._ {text}", 60) + "\n\n",
    "transcript": lambda n, name, text: f"{name}: {text}\n",
    "wrapped transcript": lambda n, name, text: wrapped(f"{name}: {text}", 40) + "\n\n",
    "timed transcript": lambda n, name, text: f"{name} (00:{n:02}):\n{text}\n\n",
    "interview": lambda n, name, text: wrapped(f"{'QA'[n % 2]}: {text}", 40) + "\n\n",
    "Cyrillic": lambda n, name, text: f"{('Мира', 'Отто')[n % 2]} (тихо). {text}\n",
    "screenplay": lambda n, name, text: (
        f"{n} INT. FERRY - DAY\n\n{' ' * 20}{name.upper()} (CONT'D)\n{' ' * 15}(quietly)\n"
        f"{textwrap.indent(wrapped(text, 30), ' ' * 10)}\n\n{' ' * 40}CUT TO:\n\n"
    ),
    "verses": lambda n, name, text: wrapped(f"3:{n} {text}", 60) + "\n\n",
    "verses that run on": lambda n, name, text: f"3:{n} {text}" + (" " if n % 4 == 1 else "\n\n"),
    "padded verses": lambda n, name, text: wrapped(f"01:003:{n:03} {text}", 50, " " * 11) + "\n",
    "book and verse": lambda n, name, text: f"1 Samuel 3:{n}\t{text}\n",
    "no-break spaces": lambda n, name, text: f"3:{n}\xa0{text}\n",
    "bars": lambda n, name, text: f"Gen|3|{n}| {text}\n",
    "name alone": lambda n, name, text: f"{name}\n{wrapped(text, 45)}\n\n",
    "nicknames": lambda n, name, text: wrapped(f"{name[:4].lower()}_: {text}", 40) + "\n\n",
    "a new name each time": lambda n, name, text: f"GUARD {n}:\n{text}\n\n",
    "short book": lambda n, name, text: f"Ge3:{n} {text}\n",
    "long book": lambda n, name, text: f"Song of Solomon 3:{n} {text}\n",
    "bracketed verses": lambda n, name, text: f"[3:{n}] {text}\n",
    "dotted verses": lambda n, name, text: f"3.{n} {text}\n",
    "numbers": lambda n, name, text: wrapped(f"{n} {text}", 60) + "\n",
    "a numbered list": lambda n, name, text: f"{n}. {text}\n",
    "numbers in a paragraph": lambda n, name, text: f"{n} {text} ",
    "times above": lambda n, name, text: f"{n}:07\n{text}\n",
    "times before": lambda n, name, text: f"[00:{n:02}:07] {text}\n",
    "with directions": lambda n, name, text: f"{name.upper()}. [Rising.] {text}\n\n[_Exit._]\n\n",
    "with entrances": lambda n, name, text: (
        f" Enter {name}.\n\n{name.upper()}.\n{text}\n\nExit.\n\n"
    ),
    "a number twice": lambda n, name, text: f"1 Nephi 3:{n}\n {n} {text}\n\n",
    "raised numbers": lambda n, name, text: (
        "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(n)) + f"{text} "
    ),
    "dates": lambda n, name, text: f"{1950 + n}-03-05 {text}\n",
    "a diary": lambda n, name, text: f"{n} Mar 09:00 - {text}\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("times", [1, 12])
def test_labels_are_left_out_and_nothing_else(layout, times):
    parts = (LAYOUTS[layout](n, *speech) for n, speech in enumerate(SPEECHES * times, 1))
    assert " ".join(passages_of("".join(parts))).split() == WORDS * times


def test_a_long_play_after_a_long_preface():
    preface = "The play was first given at the mill, to a small and patient crowd.\n" * 7000
    play = "".join(LAYOUTS["capitals above"](0, *speech) for speech in SPEECHES) * 1500
    assert skipped_in(preface + "\n" + play)["speakers' names"] == 7500


@pytest.mark.parametrize(
    "text",
    [
        "Mr. Otto came.\n\nMrs. Mira left.\n\nMr. Otto sat.\n\nMrs. Mira stood.",
        "12 men came.\n7 men left.\n40 men sang.\n3 men slept.",
        "CHAPTER I.\n\nHe came.\n\nCHAPTER II.\n\nHe sat.\n\nCHAPTER III.\n\nHe left.",
        "ROUND AND ROUND\nTHE WHEEL GOES\n" * 3,
        "Hallelujah\nSing it once again\nAll day\n\nAmen\nSay it to the rain\nAll night\n\n" * 3,
        "1990 was the year he came.\n1991 was the year he sat.\n1992 was the year he left.",
        "1066: He came.\n1067: He sat.\n1068: He left.",
        "1990: He came.\n\n1990: He sat.\n\n1994: He ate.\n\n1994: He left.",
        "Monday: he came.\n\nTuesday: he sat.\n\nWednesday: he left.",
    ],
)
def test_what_only_resembles_a_label_stays(text):
    assert " ".join(passages_of(text)).split() == text.split()


def test_nothing_is_taken_from_the_real_books(data):
    for path in (data / "books").iterdir():
        text = path.read_text(encoding="utf-8")
        blocks = list(in_blocks([text]))
        is_same = [*without_labels(blocks, Counter())] == blocks
        assert is_same, path.name
        assert reading_of(text).format in ("plain text", "Aozora Bunko text"), path.name


def test_nothing_is_taken_from_the_real_chat(data):
    """Its people address each other as `name:`, which looks like a speaker's label."""
    with (data / "chat" / "ubuntu-irc.jsonl").open(encoding="utf-8") as file:
        lines = [json.loads(line)["content"] + "\n" for line in file]
    blocks = list(in_blocks(lines))
    assert [*without_labels(blocks, Counter())] == blocks
    for start in range(0, len(lines) - 300, 1000):
        stretch = "".join(lines[start : start + 300])
        assert [*without_labels([stretch], Counter())] == [stretch]
        assert reading_of(stretch).format == "plain text, one item a line", start


SAYINGS = [
    "A watched kettle still boils, though it resents the attention and takes its time about it.",
    "The early gull gets the sandwich.",
    "If the ferry is on time, check the date. Then check that it is really the ferry you see.",
]


@pytest.mark.parametrize("separator", ["%", "%%", "---", "* * *", "=" * 40, "<|endoftext|>"])
@pytest.mark.parametrize("author", ["", "\n\t\t-- Old Ben, at the mill"])
@pytest.mark.parametrize("times", [1, 1000])
def test_separators_mark_the_items(separator, author, times):
    text = f"\n{separator}\n".join(wrapped(saying, 60) + author for saying in SAYINGS * times)
    assert passages_of(text) == SAYINGS * times
    assert passages_of(f"{separator}\n{text}\n{separator}") == SAYINGS * times


def test_markers_for_a_language_model_may_stand_inside_lines():
    text = "".join(f"<|startoftext|>{saying}<|endoftext|>\n" for saying in SAYINGS)
    assert passages_of(text) == SAYINGS


@pytest.mark.parametrize("width", [24, 40, 72])
@pytest.mark.parametrize("ending", ["", ".", ".\n  -- Old Ben"])
def test_wrapped_lines_are_not_items_when_blank_lines_are(width, ending):
    sayings = [saying.replace(".", "") for saying in SAYINGS] * 3
    text = "\n\n".join(wrapped(saying, width) + ending for saying in sayings)
    for saying in sayings:
        assert any(saying in passage for passage in passages_of(text))


@pytest.mark.parametrize(
    "sentence",
    [
        "नाव सुबह बंदरगाह से निकलती है और कप्तान चाय पीता है।",
        "Նավը առավոտյան դուրս է գալիս նավահանգստից և գնում հեռու։",
        "ጀልባው ጠዋት ከወደቡ ይወጣል እና ካፒቴኑ ሻይ ይጠጣል።",
        "လှေသည် နံနက်တွင် ဆိပ်ကမ်းမှ ထွက်သည်။",
        "གྲུ་ཞོགས་པ་ གྲུ་ཁ་ནས་ ཐོན་སོང་།",
        "เรือออกจากท่า ในตอนเช้า และกัปตัน ดื่มชา",
    ],
)
def test_wrapped_prose_with_another_full_stop_or_none(sentence):
    assert text_of(wrapped(f"{sentence} " * 30, 70)).count("\x1e") == 1


def test_stanzas_keep_their_lines():
    stanza = ["The wheel goes round", "The river runs on", "And nobody is home"]
    assert passages_of("\n\n".join(["\n".join(stanza)] * 3)) == stanza * 3


def test_chat_of_even_length_is_not_wrapped_prose():
    lines = ["did anyone see the ferry today?", "i think it left before we got up"] * 20
    assert passages_of("\n".join(lines)) == lines
