import pytest

from tests.readers.helpers import passages_of, reading_of, skipped_in

SAID = [
    ("mira", "anyone up for soup?"),
    ("otto_", "mira: only if there is bread"),
    ("mira", "There is always bread. Come at 12:30"),
    ("[ben]", "ok <3"),
]
# How each program writes a message, and the other lines that it writes.
LOGS = {
    "irssi": (
        "10:01 < {}> {}",
        "--- Log opened Tue Mar 05 10:00:00 2024",
        "10:00 -!- Irssi: #soup: Total of 3 nicks [1 ops, 0 halfops, 0 voices, 2 normal]",
        "10:02  * mira waves",
        "--- Day changed Wed Mar 06 2024",
    ),
    "WeeChat": (
        "2024-03-05 10:01:00\t@{}\t{}",
        "2024-03-05 10:00:00\t-->\tmira (~mira@host.example) has joined #soup",
        "2024-03-05 10:00:00\t--\tTopic for #soup is: bring a spoon",
        "2024-03-05 10:03:00\t<--\totto (~otto@host.example) has quit (Quit: bye)",
        "2024-03-05 10:03:00\t *\tmira waves",
    ),
    "HexChat": (
        "Mär 05 10:01:00 <{}>\t{}",
        "**** BEGIN LOGGING AT Tue Mar  5 10:00:00 2024",
        "Mär 05 10:00:00 *\tNow talking on #soup",
        "Mär 05 10:00:00 -NickServ-\tYou are now identified.",
    ),
    "ZNC": (
        "[10:01:00] <{}> {}",
        "[10:00:00] *** Joins: mira (~mira@host.example)",
        "[10:00:00] *** ChanServ sets mode: +o mira",
        "[10:00:00] <***> Buffer Playback...",
    ),
    "mIRC": (
        "\x0301[10:01] <\x0304+{}\x03> {}",
        "Session Start: Tue Mar 05 10:00:00 2024",
        "Session Ident: #soup",
        "\x0303[10:00] * ana (~ana@host.example) has joined #soup",
    ),
    "Textual": (
        "[2024-03-05T10:01:00+0100] <{}> {}",
        "[2024-03-05T10:00:00+0100] ana (~ana@host.example) left IRC (Quit: bye)",
    ),
    "The Lounge": (
        "[2024-03-05T10:01:00.123Z] <{}> {}",
        "[2024-03-05T10:00:00.000Z] *** ana (ana@host.example) joined",
    ),
    "Konversation": (
        "[Tuesday, 5 March 2024] [10:01:00 CET] <{}> {}",
        "[Tuesday, 5 March 2024] [10:00:00 CET] Join\t You have joined the channel #soup.",
    ),
    "Quassel": (
        "[05.03.2024 10:01:00] <{}> {}",
        "[05.03.2024 10:00:00] <-- ana has quit (Quit: x)",
    ),
    "Supybot": ("2024-03-05T10:01:00  <{}> {}", "2024-03-05T10:00:00  *** ana has joined #soup"),
    "without times": ("<{}> {}", "* ana has joined #soup", "=== ana is now known as ana_"),
    "the protocol": (
        "@badges=;color=#FF0000 :{}!u@u.tmi.twitch.tv PRIVMSG #soup :{}",
        ":ana!ana@host.example JOIN #soup",
        "PING :tmi.twitch.tv",
    ),
    "Pidgin": (
        "(10:01:00 AM) {}: {}",
        "Conversation with #soup at Tue 05 Mar 2024 10:00:00 AM on ana (irc)",
        "(10:00:00 AM) ana left the room (quit: Ping timeout).",
    ),
    "Chatterino": (
        "[10:01:00]  {}: {}",
        "# Start logging at 2024-03-05 10:00:00 CET",
        "[10:00:00] ana has been timed out for 10m. ",
        "[10:00:00] ana subscribed at Tier 1. They've subscribed for 3 months!",
        "[10:00:00]  Nightbot: Follow the channel!",
    ),
    "justlog": (
        "[2024-03-05 10:01:00] #soup {}: {}",
        "[2024-03-05 10:00:00] #soup ana has been banned",
    ),
    "Chatty": ("[10:01:00] <%{}> {}", "[10:00:00] BAN: ana (600s)", "# Log closed: 2024-03-05"),
    "OverRustle": ("[2024-03-05 10:01:00 UTC] {}: {}",),
    "a stream's replay": ("[1:02:03] {}: {}",),
    "a copied Twitch chat": ("{}: {}", "ana has been timed out for 600 seconds"),
    "Zoom": ("10:01:00\t From {} Ruiz to Everyone : {}",),
    "Minecraft": (
        "[10:01:00] [Server thread/INFO]: <{}> {}",
        "[10:00:00] [Server thread/INFO]: ana joined the game",
    ),
    "a terminal": ("\x1b[2m10:01\x1b[0m \x1b[1;32m<{}>\x1b[0m {}",),
}


@pytest.mark.parametrize("program", LOGS)
@pytest.mark.parametrize("times", [1, 40])
def test_a_log_gives_only_what_was_said(program, times):
    message, *others = LOGS[program]
    lines = [*others, *(message.format(*said) for said in SAID)] * times
    assert passages_of("\r\n".join(lines), "soup.log") == [text for _, text in SAID] * times


def test_a_log_of_mostly_joins_and_quits():
    content = ("10:00 -!- ana [~ana@host.example] has joined #soup\n" * 12 + "10:01 <ana> hi\n") * 3
    assert passages_of(content) == ["hi"] * 3
    assert skipped_in(content) == {"system messages": 36}


def test_a_message_may_go_on_in_the_next_line():
    content = "[10:01] Ana Ruiz: bring\nthe soup\n[10:02] Old Ben: and bread"
    assert passages_of(content) == ["bring the soup", "and bread"]


@pytest.mark.parametrize(
    "content",
    [
        "Title: The Mill\nAuthor: Nobody\nLanguage: English\n",
        "ana: try again\nit works now\nben: which version\nthe new one\nana: good",
        "time\tname\ttext\n10:01\tana\thello there\n10:02\tben\tgood morning\n",
    ],
)
def test_what_only_resembles_a_log(content):
    assert reading_of(content).format != "chat log"


@pytest.mark.parametrize(
    "line",
    [
        "[10:01] [{name}] {text}",
        "[{name}] [10:01 PM] {text}",
        "<mira> {text}",
        "123456789012345678{n} 2024-03-05 10:01:00 +0000 <{name}> {text}",
        "[2024-03-5 10:01:00] #soup {name}: {text}",
    ],
)
def test_other_ways_to_write_a_name(line):
    texts = ["anyone up for soup?", "only with bread", "there is bread", "ok then"]
    lines = (line.format(n=n, name=("mira", "otto")[n % 2], text=t) for n, t in enumerate(texts))
    content = "\n".join(lines)
    assert (reading_of(content).format, passages_of(content)) == ("chat log", texts)


def test_a_scene_in_brackets_is_not_a_speaker():
    content = "[Scene: The ferry.]\nMira: Soup?\nOtto: Yes.\n[He sits.]\nMira: Bread?\nOtto: No.\n"
    assert passages_of(content + "Mira: Tea?") == ["Soup?", "Yes.", "Bread?", "No.", "Tea?"]


def test_people_who_often_address_each_other_are_not_a_log():
    lines = ["is the ferry late?", "mira: yes", "otto: thanks", "mira: no problem"]
    assert passages_of("\n".join(lines)) == lines
