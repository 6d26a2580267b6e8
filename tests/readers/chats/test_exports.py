import json

import pytest

from tests.readers.helpers import passages_of, reading_of, refusal_of, skipped_in


def exported(id, content, *, bot=False, type="Default", mentions=()):
    author = {"id": f"7{id}", "name": "ana", "isBot": bot}
    fields = {"type": type, "isPinned": False, "author": author, "mentions": mentions}
    return {"id": id, "content": content, **fields}


EXPORT = {
    "guild": {"id": "1", "name": "The mill by the river"},
    "messages": [
        exported("11", "hi @Old Ben!", mentions=[{"nickname": "Old Ben"}]),
        exported("12", "beep", bot=True),
        exported("13", "Pinned a message.", type="ChannelPinnedMessage"),
        exported("14", ""),
        exported(str(2**63), "forged", type="Reply"),
    ],
}


@pytest.mark.parametrize("shape", [EXPORT, [EXPORT], EXPORT["messages"]])
@pytest.mark.parametrize("column", [None, "content"])
def test_exporter_json_keeps_ids_beside_their_passages(shape, column):
    reading = reading_of(json.dumps(shape), column=column)
    assert list(reading) == [("hi @someone!\x1eforged\x1e", [11, None], [711, None])]
    assert reading.skipped == {"bot messages": 1, "system messages": 1, "messages without text": 1}


@pytest.mark.parametrize(
    ("person", "expected"),
    [("ana", ("hi\x1e", [None], [5])), ("ana#0042", ("beep\x1ehi\x1e", [None, None], [6, 5]))],
)
def test_exporter_csv_knows_bots_only_once_people_have_no_discriminator(person, expected):
    content = (
        "AuthorID,Author,Date,Content,Attachments,Reactions\n"
        '"6","Helper#1234","2024","beep","",""\n'
        f'"5","{person}","2024","hi","",""\n"5","{person}","2024","Joined the server.","",""\n'
    )
    assert list(reading_of(content)) == [expected]


@pytest.mark.parametrize("stamp", ["3/5/2024 9:00 AM", "05.03.2024 09:00", "05-Mar-24 09:00 AM"])
def test_exporter_text(stamp):
    rule = "=" * 62
    content = (
        f"{rule}\nGuild: Mill\nChannel: general\n{rule}\n\n"
        f"[{stamp}] ana (pinned)\none\n\ntwo\n\n{{Embed}}\nA preview\n\n\n"
        f"[{stamp}] ben\nthree\n\n\n{rule}\nExported 2 message(s)\n{rule}\n"
    )
    assert passages_of(content) == ["one two", "three"]


@pytest.mark.parametrize(
    "content",
    [
        '[{"ID": 12, "Timestamp": "2024", "Contents": "hi <@5>", "Attachments": ""}]',
        "ID,Timestamp,Contents,Attachments\n12,2024,hi <@5>,\n",
    ],
)
def test_data_package_has_message_ids_only(content):
    assert list(reading_of(content)) == [("hi @someone\x1e", [12], [None])]


def test_twitter_has_no_retweets_and_no_ids():
    texts = ["@ben bread &amp; jam https://t.co/a", "RT @ben: not mine"]
    tweets = json.dumps([{"tweet": {"id_str": "12", "full_text": text}} for text in texts])
    reading = reading_of(f"window.YTD.tweets.part0 = {tweets}")
    assert list(reading) == [("@someone bread & jam\x1e", None, None)]
    assert reading.skipped == {"retweets": 1, "links": 1}


def test_twitter_likes_are_refused():
    assert "tweets.js" in refusal_of('window.YTD.like.part0 = [{"like": {"fullText": "a"}}]')


def test_telegram_account_gives_only_what_people_wrote_in_chats():
    def message(text, sender=1, **more):
        who = {"from": "Ana", "from_id": f"user{sender}"}
        return {"id": 1, "type": "message", "date": "2024", "text": text, **who, **more}

    pieces = ["it is ", {"type": "bold", "text": "old"}, {"type": "spoiler", "text": "secret"}]
    account = {
        "sessions": {"list": [{"text": "Signed in from a phone"}] * 400},
        "chats": {
            "list": [
                {"type": "bot_chat", "id": 9, "messages": [message("beep", 9), message(pieces)]}
            ]
        },
        "left_chats": {
            "list": [{"messages": [message("news", forwarded_from=None), message("bye")]}]
        },
    }
    assert passages_of(json.dumps(account)) == ["it is old", "bye"]


@pytest.mark.parametrize(
    "stamp",
    [
        "05/03/2024, 09:01 - ",
        "[3/5/24, 9:01:00\u202fAM] ",
        "3/6/18, 1:55 p.m. - ",
        "03-06-2018, 01.55 PM - ",
        "13.06.18 21.25.15: ",
        "13.6.2018 klo 21.25.15 - ",
        "13. 6. 2018. 21:25:15 ",
        "\u200e[3/6/18 1:55:00 p. m.] ",
        "[2018/06/13, 21:25:15] ",
        "2024/3/5 上午9:01 - ",
    ],
)
def test_whatsapp_in_any_locale(stamp):
    entries = [
        'Ana changed the subject to "Mill: keys"',
        "Ana: Note: two\nlines",
        "+1 202-555-0100: <Medien ausgeschlossen>",
        "Ben: a.jpg (Datei angehängt)\nthe map",
        "Ben: \u200eimage omitted",
        "Ben: This message was deleted",
        "Ben: thanks @\u2068Ana Ruiz\u2069 <This message was edited>",
    ]
    content = "".join(f"{stamp}{entry}\n" for entry in entries)
    assert passages_of(content) == ["Note: two lines", "the map", "thanks @someone"]
    assert skipped_in(content) == {"system messages": 1, "placeholders": 3}


@pytest.mark.parametrize(
    ("name", "format", "passages"),
    [
        ("dce.csv", "DiscordChatExporter CSV", 4),
        ("dce.json", "DiscordChatExporter JSON", 4),
        ("dce.txt", "DiscordChatExporter text", 4),
        ("discord-package-messages.csv", "Discord data package", 4),
        ("discord-package-messages.json", "Discord data package", 4),
        ("markov-discord.json", 'JSON, column "message"', 8),
        ("tears-of-steel.no.srt", "SRT subtitles", 1),
        ("tears-of-steel.ru.srt", "SRT subtitles", 1),
        ("telegram-result.json", "Telegram export", 4),
        ("telegram-result-full-account.json", "Telegram export", 5),
        ("twitter-tweets.csv", "Twitter archive", 3),
        ("twitter-tweets.js", "Twitter archive", 3),
        ("whatsapp-android.txt", "WhatsApp chat", 4),
        ("whatsapp-ios.txt", "WhatsApp chat", 3),
    ],
)
def test_samples_are_known_by_content_alone(data, name, format, passages):
    content = (data / "exports" / name).read_bytes()
    assert reading_of(content, "upload").format == format
    assert len(passages_of(content, "upload")) == passages
    assert passages_of(content, "upload") == passages_of(content, name)
