import pytest

from bot.readers.text_file import BLOCK
from tests.readers.helpers import passages_of, reading_of, refusal_of, skipped_in, text_of

STORY = """The miller woke early, as he always did, and went down to the inn by the
bridge. Nobody there had seen the keys. He did not believe a word of it,
but he drank his coffee.

By noon the wind had risen. The sails stood still, and the whole village
came out to look at them.
"""
HEADER = """The Project Gutenberg EBook of The Mill, by Nobody

This eBook is for the use of anyone anywhere.

*** START OF THIS PROJECT GUTENBERG EBOOK THE MILL ***

Produced by Some Volunteers and the
Proofreading Team

"""
FOOTER = f"""
End of the Project Gutenberg EBook of The Mill, by
Nobody

*** END OF THIS PROJECT GUTENBERG EBOOK THE MILL ***

{"These are the terms of the licence. " * 400}
Subscribe to hear about new eBooks.

"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_prose_is_one_passage_with_its_paragraphs(line_end):
    assert text_of(STORY.replace("\n", line_end)) == STORY.strip() + "\x1e"


@pytest.mark.parametrize(
    "text",
    [
        "[Enter the miller.] Well, then.",
        '["Never," she said.] And left.',
        '"Go," he said.\n"No," she said.\n"Why," he asked.\n"Because," she said.',
        "{Aside} He lies.",
        "Well, yes.\nOh, no.\nCome, now.\nGo, then.\nStay, please.",
        "\tOne day.\n\tThe next.\n\tThe third.\n\tThe last.",
        "山高月小,水落石出。\n风吹草动,鸟飞云散。\n日出江红,春来水绿。\n人去楼空,花开叶落。",
        "05/03/2024 09:00 Woke late.\n06/03/2024 09:30 Woke later.",
        "# 1 in the charts, he said.",
        "Dear Ana,\n\nThanks for the flour, which came on Monday and was\nall gone.\n\nLove\nBen",
    ],
)
def test_prose_that_resembles_a_format_is_prose(text):
    assert reading_of(text).format == "plain text"
    assert "".join(text_of(text).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "lines",
    [
        ["the wheel goes round", "the river runs on", "and nobody is home"],
        [
            "anyone up?",
            "yeah",
            "where are the keys",
            "no idea. try under the mat by the door",
            "ok",
        ],
        ["mill tonight", "sure thing"],
        ['"Grind slowly." - Ana', '"Mind the sails!" — Ben', "Flour first. ~ A miller"],
        ["did you see the sails last night?", "no I slept", "so good", "who won?", "we did!", "ha"],
        ["are you coming tonight?", "i think so, at 8", "bring the keys pls", "ok, see you!"],
        ["你好", "吃饭了吗？", "还没呢", "一起去吧！", "好啊"],
        ["The Wheel — 3:45", "River Song — 4:10", "Love remains — 1 Cor 13:13"],
    ],
)
def test_short_items_are_a_passage_each(lines):
    assert passages_of("\n".join(lines)) == lines


def test_a_pasted_chat_loses_its_headings_and_code():
    pasted = "Ana — Today at 9:00 AM\nhi <@12>\nBen — 05/03/2024 09:01\n```\nx = 1\n```\ntry that"
    assert passages_of(pasted, "message.txt") == ["hi @someone", "try that"]


def test_a_logged_chat_loses_its_times_and_names():
    assert passages_of("[09:00] <ana> hi\n[9:01 AM] Old Ben: yo\n[09:02] <ana> ok") == [
        "hi",
        "yo",
        "ok",
    ]


@pytest.mark.parametrize(
    "above",
    [
        "Ana — Today at 9:00 AM\n",
        "Ana — 21:00\n",
        "Ana — gestern um 21:00 Uhr\n",
        "Ana\nOP\n — \nYesterday at 9:00 PM\n",
        "Ana Ruiz, [05.03.2024 09:00]\n",
        "Ana Ruiz  9:00 AM\n",
        "[3/5/2024 9:00 AM] ana\n",
        "[09:00] Ana: ",
        "[2024-03-05 09:00:01] <ana> ",
        "09:00 <ana> ",
    ],
)
@pytest.mark.parametrize("count", [1, 30])
def test_a_chat_in_full_sentences_loses_its_names_and_times(above, count):
    said = "I went to the mill. It was shut!"
    assert passages_of(f"{above}{said}\n" * count) == [said] * count


def test_items_lose_their_labels():
    text = "[Verse 1]\n[00:12.00]the wheel turns\n%\n[Chorus]\n- round and round\n[sic] it goes"
    assert passages_of(text) == ["the wheel turns", "round and round", "[sic] it goes"]


def test_unwrapped_lines_are_paragraphs():
    line = "The sails stood still. " * 10 + "Then they turned."
    assert text_of(f"{line}\n{line}") == f"{line}\n\n{line}\x1e"


def test_wrapped_chinese_is_rejoined_and_keeps_its_titles():
    text = "他讀了《易》。然後走到河\n邊，看見磨坊。風很大，門\n關著。\n\n天黑了。"
    assert text_of(text) == "他讀了《易》。然後走到河邊，看見磨坊。風很大，門關著。\n\n天黑了。\x1e"


def test_aozora_readings_and_notes_are_left_out():
    text = "［＃５字下げ］朝｜粉屋《こなや》は起《お》きた。\n\n\n底本：「粉屋」\n入力：某\n"
    assert passages_of(text) == ["朝粉屋は起きた。"]
    assert skipped_in(text) == {"typists' notes": 2, "ruby readings": 2}


@pytest.mark.parametrize("text", [STORY * 5000, "word " * 300_000, "風が吹く。" * 300_000], ids=len)
def test_long_text_streams_in_blocks_that_cut_no_word(text):
    reading = reading_of(text)
    blocks, progress = zip(*((batch.text, reading.progress) for batch in reading), strict=True)
    assert len(blocks) > 2
    assert all(block[-1] in " \n" and len(block.encode()) < 1_100_000 for block in blocks[:-1])
    assert "".join(blocks).replace("。 ", "。").split() == text.split()
    assert progress[0] < 1 == reading.progress


@pytest.mark.parametrize("stories", [1, 150, BLOCK // len(STORY) - 20, BLOCK // len(STORY) + 2])
def test_gutenberg_is_left_out_of_books_joined_together(stories):
    book = HEADER + STORY * stories + FOOTER
    words = text_of(f"Mine first.\n\n{book * 14}Mine last.").split()
    assert words == f"Mine first. {STORY * stories * 14} Mine last.".split()


def test_text_after_an_end_marker_without_a_licence_stays():
    marker = "\n*** END OF THE PROJECT GUTENBERG EBOOK THE MILL ***\n"
    assert text_of(STORY + marker + STORY).split() == STORY.split() * 2


def test_real_books_are_prose_without_gutenberg(data):
    for path in (data / "books").iterdir():
        text = text_of(path.read_bytes(), path.name)
        assert text.count("\x1e") == 1, path.name
        for phrase in ("Gutenberg-tm", "GUTENBERG", "EBook", "Produced by", "［＃"):
            assert text.count(phrase) == 0, path.name
        assert len(text.encode()) > path.stat().st_size * 0.8, path.name


def test_prose_has_no_column():
    assert "has no columns" in refusal_of(STORY, column="text")


@pytest.mark.parametrize("name", ["notes.md", "message.txt"])
def test_markdown_loses_its_markup(name):
    text = (
        "---\ntitle: Mill\n---\n# The mill.\n\n"
        "He woke **early** &amp; saw [the _inn_](inn.md).[^1] ![A map](map.png)\n\n"
        "```py\n# a comment\n\nx = 1\n```\n<!-- to do -->\n***\n"
        "> - He drank <b>tea</b>.\n1. He left `quietly`.\n\n| Yes. | No. |\n|---|---|\n\n"
        "[a]: b.md\n"
    )
    assert passages_of(text, name) == [
        "The mill. He woke early & saw the inn. He drank tea. He left quietly. Yes. No."
    ]


@pytest.mark.parametrize("bullet", ["1. ", "2) ", "- ", "* "])
def test_a_code_block_may_open_on_a_list_item(bullet):
    text = f"He woke.\n\n{bullet}```sh\n   ls\n   ```\n\nHe left.\n"
    assert passages_of(text, "a.md") == ["He woke. He left."]


def test_entities_may_spell_an_empty_line():
    text = "Dear Tom&#13;&#13;thanks for the soup\nsee you soon\nbring the bread\nand the jam\n"
    assert passages_of(text)[-2:] == ["bring the bread", "and the jam"]
