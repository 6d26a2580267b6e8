"""However an export was cut, renamed or saved again, its names and dates are not learned."""

import pytest

from tests.readers.helpers import passages_of, refusal_of, skipped_in

HEADER = "AuthorID,Author,Date,Content,Attachments,Reactions\n"
ROW = '"123456789012345678","Ana del Rio","2024-03-05T09:00:00.0000000+00:00","{}","",""\n'
STAMP = "05/03/2024, 09:01 - "


@pytest.mark.parametrize("name", ["chat.csv", "message.txt", "chat.md"])
@pytest.mark.parametrize("header", [HEADER, ""])
@pytest.mark.parametrize("text", ["lol", "round, and round\n" * 400], ids=len)
def test_a_discord_csv_is_known_by_its_header_or_its_rows(name, header, text):
    content = header + ROW.format("hi") + ROW.format(text)
    assert passages_of(content, name) == ["hi", " ".join(text.split())]


def test_a_discord_csv_that_is_cut_short_is_refused():
    assert "line 3" in refusal_of(HEADER + ROW.format("hi") + ROW[:45], "message.txt")


def test_a_discord_csv_saved_as_one_column_is_refused():
    lines = (HEADER + ROW.format("hi")).replace('"', '""').splitlines()
    assert "columns in one" in refusal_of("".join(f'"{line}"\n' for line in lines), "chat.csv")


@pytest.mark.parametrize(
    "stamp",
    [
        "\u200f٥\u200f/٣\u200f/٢٠٢٤، ٩:٠١ ص - ",
        "2024-03-05, 09 h 01 - ",
        "09:01, 05/03/2024 - ",
        "[09:01:00 5/3/24] ",
        "[05/03, 09:01] ",
        "Mar 5, 2014, 9:01 AM - ",
        "5 Mar 09:01 - ",
    ],
)
def test_whatsapp_with_a_rarer_stamp(stamp):
    assert passages_of(f"{stamp}Ana: Hello.\n{stamp}Ben: Hi!") == ["Hello.", "Hi!"]


@pytest.mark.parametrize(
    "event", ["Ana hat Ben hinzugefügt", "Messages and calls are end-to-end encrypted."]
)
def test_a_new_whatsapp_group_of_mostly_system_lines(event):
    assert passages_of(f"{STAMP}{event}\n" * 3 + f"{STAMP}Ana: hello") == ["hello"]


def test_whatsapp_cut_in_the_middle_of_a_message():
    content = "the rest of it\n" * 6 + f"{STAMP}Ana: hello\n" * 6
    assert passages_of(content) == ["hello"] * 6
    assert skipped_in(content) == {"lines before the first message": 6}


def test_whatsapp_leaves_out_a_document_and_the_names_in_copied_messages():
    content = (
        f"{STAMP}Ana: look\n[04/03, 10:00] Cem: at this\n"
        f"{STAMP}Ben: Ben Ruiz.pdf • \u200e3 pages \u200edocument omitted"
    )
    assert passages_of(content) == ["look", "at this"]
