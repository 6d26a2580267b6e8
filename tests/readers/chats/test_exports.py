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


@pytest.mark.parametrize(
    "stamp",
    [
        "3/5/2024 9:00 AM",
        "05.03.2024 09:00",
        "05-Mar-24 09:00 AM",
        "2024-01-05 15 h 04",
        "05/01/2024 15h04",
        "2024. 1. 5. 오후 3:04",
        "5.1.2024 klo 15.04",
        "2024年1月5日 15時04分",
    ],
)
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


def test_slack_has_no_bots_or_events():
    def message(text, **more):
        return {"type": "message", "ts": "1.2", "text": text, **more}

    day = [
        message("set the channel topic: soup", subtype="channel_topic"),
        message("build passed", bot_id="B01"),
        message("<@U04EF5GH6> *soup* &lt;3", blocks=[{"text": "soup"}]),
        message("me too", subtype="thread_broadcast"),
    ]
    assert passages_of(json.dumps(day)) == ["@someone soup <3", "me too"]


def test_meta_is_decoded_twice_and_has_no_notices():
    said = ["à", "Å så", "zażółć 😂", "Привет", "I sent a link"]
    notices = ["Ana sent an attachment.", "Reacted 😂 to your message ", "Ana left the group."]
    messages = [
        {"sender_name": "Ana", "timestamp_ms": 1, "content": text.encode().decode("latin-1")}
        for text in said + notices
    ]
    call = {"sender_name": "Ana", "timestamp_ms": 1, "content": "Ana called.", "call_duration": 5}
    assert passages_of(json.dumps({"title": "Soup", "messages": [*messages, call]})) == said


def test_mastodon_has_no_boosts_or_direct_messages():
    def activity(type, to, object):
        return {"type": type, "actor": "a", "published": "2024", "to": [to], "object": object}

    public = "https://www.w3.org/ns/activitystreams#Public"
    outbox = [
        activity("Announce", public, "https://social.example/1"),
        activity("Create", "https://social.example/users/ben", {"content": "<p>a secret</p>"}),
        activity("Create", public, {"summary": "food", "content": "<p>soup</p>"}),
    ]
    assert passages_of(json.dumps({"orderedItems": outbox})) == ["soup"]


def test_reddit_has_no_moderator_or_deleted_comments():
    comments = [("ana", "ask /u/old_ben"), ("AutoModerator", "Read the rules."), ("", "[removed]")]
    lines = (json.dumps({"subreddit": "a", "author": who, "body": text}) for who, text in comments)
    assert passages_of("\n".join(lines)) == ["ask @someone"]


def test_reddit_spoilers_are_left_out():
    body = "so >!he dies!< and &gt;!she lives!&lt; at last"
    comment = json.dumps({"subreddit": "a", "author": "ana", "body": body})
    assert passages_of(f"{comment}\n{comment}") == ["so and at last"] * 2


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
