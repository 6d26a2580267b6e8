import csv
import io

import pytest

from bot.readers.text_file import LONGEST_RECORD
from tests.readers.helpers import passages_of, reading_of, refusal_of

TEXTS = ["Good morning, all of you", 'He said "no"; we stayed', "The café opens at nine", "Bye"]


def table(header, separator=",", above=""):
    out = io.StringIO()
    rows = [[number, "Ana Ruiz", text] for number, text in enumerate(TEXTS)]
    csv.writer(out, delimiter=separator).writerows([header, [], *rows, ["", "", ""]])
    return above + out.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "message.txt"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [["ID", "Name", " TEXT"], ["n", "who", "remark"]])
@pytest.mark.parametrize("above", ["", "Sayings of the mill\n\n", "Quotes\n"])
def test_the_text_column_is_found(name, separator, header, above):
    assert passages_of(table(header, separator, above), name) == TEXTS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (table([]), TEXTS),
        (table(["n", "who", "remark"], above="Source,,Said\n"), TEXTS),
        (table(["id", "name", "text"], ";", "sep=;\nReport;;\n"), TEXTS),
        (table(["id", "name", "text"]) * 2, TEXTS * 2),
        ("text\nWell, yes\nOh, no\n", ["Well, yes", "Oh, no"]),
        ("hello there\nwell, yes\ngood night\n", ["hello there", "well, yes", "good night"]),
        ("Well, come in then\nOh, not today\n", ["Well, come in then", "Oh, not today"]),
        ("id,text\n1,a, b, c, d, e\n", ["a, b, c, d, e"]),
        ("```csv\ntext\nhello\n```\n", ["hello"]),
        ("id,text\n1,Well, yes\n2\n3,ok\n", ["Well, yes", "ok"]),
        ('id, text\n1, "Well, yes"\n2, "two\nlines"\n', ["Well, yes", "two lines"]),
        ('id\ttext\n1\t"No," he said\n2\tok\n', ['"No," he said', "ok"]),
        ("text,is_bot\nhello,false\nbeep,TRUE\n", ["hello"]),
    ],
)
def test_untidy_tables(content, expected):
    assert passages_of(content, "a.csv") == expected


TWO_TEXTS = (
    "Question,Answer\nWhere are the keys?,Under the mat.\nWho has the map?,The baker does.\n"
)


def test_an_unclear_column_is_asked_for():
    assert "column option: Question, Answer." in refusal_of(TWO_TEXTS, "a.csv")
    assert passages_of(TWO_TEXTS, "a.csv", column="answer") == ["Under the mat.", "The baker does."]
    assert reading_of(TWO_TEXTS, "a.csv", column="answer").format == 'CSV, column "Answer"'


def test_a_late_quotation_mark_in_unquoted_tsv_is_text():
    content = "id\ttext\n" + "1\tplain words\n" * 9000 + '2\t"Never, he said\n3\tok\n'
    assert passages_of(content, "a.tsv")[-2:] == ['"Never, he said', "ok"]


def test_names_are_not_taken_for_the_text():
    assert "not clear" in refusal_of("id,author\n1,Ana Ruiz\n2,Ben\n", "a.csv")


def test_an_unknown_column_lists_the_real_ones():
    message = refusal_of(TWO_TEXTS, "a.csv", column="reply")
    assert '"reply"' in message
    assert "Question, Answer" in message


def test_columns_without_a_header_go_by_number():
    assert passages_of(TWO_TEXTS.partition("\n")[2], "a.csv", column="2")[0] == "Under the mat."


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ('"never closed,2\nmore,3\n', "line 3: a quoted field"),
        ("a,b,2\n", "line 3: a row of 3 fields"),
        ("a " * LONGEST_RECORD + ",2\n", "characters at line 3"),
    ],
    ids=["quote", "fields", "length"],
)
def test_a_broken_table_says_where(row, fault):
    assert fault in refusal_of(f"text,id\nfine,1\n{row}", "a.csv")


def test_a_first_row_whose_name_recurs_is_no_header():
    content = "Ana,good morning all\nBen,how are you today\nAna,fine thank you\n"
    assert passages_of(content, "chat.csv")[0] == "good morning all"


def test_a_japanese_header_names_the_text():
    assert passages_of("名前,メッセージ\n田中,おはよう\n", "chat.csv") == ["おはよう"]
