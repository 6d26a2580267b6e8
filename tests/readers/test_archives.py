import gzip
import io
import json
import tarfile
import zipfile

import pytest

from bot.readers import archives, is_packed
from tests.readers.helpers import passages_of, reading_of, refusal_of, skipped_in
from tests.readers.making import docx, pdf, pdf_page, word_paragraph, zipped

PRIVATE = json.dumps([{"text": "my address is the old mill"}])
PHOTO = b"\xff\xd8\xff\xe0" + bytes(200)


def package_messages(id, text):
    return json.dumps([{"ID": id, "Timestamp": "2024", "Contents": text, "Attachments": ""}])


def slack_day(text, **more):
    return json.dumps([{"type": "message", "ts": "1.2", "user": "U01", "text": text, **more}])


def tweets(part, text):
    tweet = {"tweet": {"id_str": "1", "full_text": text}}
    return f"window.YTD.tweets.part{part} = {json.dumps([tweet])}"


def meta(text):
    return json.dumps({"messages": [{"sender_name": "A", "timestamp_ms": 1, "content": text}]})


def toots(*texts):
    posts = [{"type": "Create", "actor": "a", "published": "2024", "object": {"content": text}}
             for text in texts]  # fmt: skip
    return json.dumps({"orderedItems": posts})


DOWNLOADS = {
    "Discord data package": {
        "README.txt": "Thank you for asking for your data.",
        "Konto/user.json": PRIVATE,
        "Nachrichten/index.json": '{"1": "general in The Mill"}',
        "Nachrichten/c1/channel.json": PRIVATE,
        "Nachrichten/c1/messages.json": package_messages(11, "soup"),
        "Nachrichten/c2/messages.json": "[]",
        "Nachrichten/c3/messages.csv": "ID,Timestamp,Contents,Attachments\n12,2024,bread,\n",
    },
    "Twitter archive": {
        "Your archive.html": "<html><p>Your archive</p>",
        "data/direct-messages.js": f"window.YTD.direct_messages.part0 = {PRIVATE}",
        "data/deleted-tweets.js": tweets(0, "regret"),
        "data/tweets-part1.js": tweets(1, "soup"),
        "data/tweets.js": tweets(0, "bread"),
        "data/tweets_media/1.jpg": PHOTO,
    },
    "Slack export": {
        "channels.json": PRIVATE,
        "users.json": PRIVATE,
        "general/2024-03-04.json": slack_day("<@U01> has joined", subtype="channel_join"),
        "general/2024-03-05.json": slack_day("soup"),
        "random/2024-03-05.json": slack_day("bread"),
        "random/2024-03-06.json": slack_day("beep", bot_id="B01"),
    },
    "WhatsApp chat": {
        "Chat de WhatsApp con Ana.txt": "5/3/24, 09:01 - Ana: soup\n5/3/24, 09:02 - Ben: bread\n",
        "Ana Ruiz.vcf": "BEGIN:VCARD\nFN:Ana Ruiz\nEND:VCARD",
        "lease.pdf": pdf([pdf_page(["The rent is due."])]),
        "notes.txt": "My own notes.",
    },
    "Facebook or Instagram download": {
        "personal_information/profile.json": PRIVATE,
        "messages/inbox/ana_1/message_1.json": meta("soup"),
        "messages/inbox/ben_2/message_1.json": meta("bread"),
    },
    "Mastodon archive": {"actor.json": PRIVATE, "outbox.json": toots("<p>soup</p>", "bread")},
    "Telegram export": {
        "css/style.css": "body {}",
        "lists/contacts.html": "<html><p>Ana Ruiz</p>",
        "messages.html": '<html><div class="page_body chat_page">'
        + '<div class="message default"><div class="from_name">Ana</div><div class="text">soup'
        + '</div></div><div class="message default joined"><div class="text">bread</div></div>',
        "export_results.html": "<html><p>Exported data</p>",
    },
    "Reddit data": {
        "ip_logs.csv": "date,text\n2024,signed in from home\n",
        "comments.csv": "id,subreddit,body\n1,food,soup\n",
        "posts.csv": "id,subreddit,title,body\n2,food,bread,\n",
    },
}


@pytest.mark.parametrize("format", DOWNLOADS)
@pytest.mark.parametrize("folder", ["", "my download/"])
def test_a_download_gives_only_its_messages(format, folder):
    content = zipped({folder + path: data for path, data in DOWNLOADS[format].items()})
    assert reading_of(content, "a.zip").format == format
    assert reading_of(content, "a.zip").from_discord == format.startswith("Discord")
    assert passages_of(content, "a.zip") == ["soup", "bread"]
    assert skipped_in(content, "a.zip")["files that are not messages"]


def test_a_download_without_messages_gives_nothing():
    assert "not messages: 1" in refusal_of(zipped({"account/user.json": PRIVATE}), "a.zip")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("why I left whatsapp.txt", "At 10:30 I left it. It was loud."),
        ("config/channels.json", "{}"),
        ("cast/actor.json", '{"born": 1950}'),
        ("scripts/tweet.js", "post(status);"),
    ],
)
def test_a_common_name_does_not_make_a_download(path, content):
    assert passages_of(zipped({"a.txt": "He woke.", path: content}))[0] == "He woke."


@pytest.mark.parametrize(
    "files",
    [
        {"channels.json": '[{"id": "C01", "is_general": true}]'},
        {"channels.json": "[]", "users.json": '[{"id": "U01", "team_id": "T01"}]'},
        {"actor.json": '{"@context": ["https://www.w3.org/ns/activitystreams"]}'},
        {"tweets.js": "window.YTD.tweets.part0 = []"},
        {"WhatsApp Chat with Ana.txt": ""},
    ],
)
def test_a_common_name_is_a_sign_with_what_the_service_writes(files):
    assert refusal_of(zipped({**files, "private.json": PRIVATE}))


@pytest.mark.parametrize(
    ("stamp", "encoding"),
    [
        ("[5/3/24, 9:01:02\u202fAM]", "utf-8"),
        ("2024. 3. 5. 오전 9:01 -", "utf-8"),
        ("٥/٣/٢٠٢٤، ٩:٠١ ص -", "utf-8"),
        ("5/3/24, 09:01 -", "utf-16"),
    ],
)
def test_a_whatsapp_download_is_known_in_any_locale(stamp, encoding):
    chat = f"{stamp} Ana: soup\n{stamp} Ben: bread\n".encode(encoding)
    content = zipped({"WhatsApp Ana.txt": chat, "notes.txt": "My own notes."})
    assert passages_of(content) == ["soup", "bread"]


def test_a_folder_of_texts():
    content = zipped(
        {
            "b/two.txt": "Il déjeuna près de la fenêtre.".encode("cp1252"),
            "a/one.docx": docx(word_paragraph("He woke.")),
            "b/": "",
            "c.zip": zipped({"three.txt.gz": gzip.compress(b"He left.")}),
            "__MACOSX/b/._two.txt": "Mac OS X attributes",
            "cover.jpg": PHOTO,
            "empty.txt": "",
            "mimetypes.js": "",
            "scan.pdf": pdf([pdf_page([])]),
        }
    )
    assert passages_of(content) == ["He woke.", "Il déjeuna près de la fenêtre.", "He left."]
    reading = reading_of(content)
    list(reading)
    assert (reading.format, reading.encoding) == (
        "archive of Word document, plain text",
        "cp1252, utf-8",
    )
    assert reading.skipped == {
        "files that are not text": 2,
        "files without readable text (empty.txt, scan.pdf)": 2,
    }


def test_a_compressed_file_keeps_its_name_and_options():
    content = gzip.compress(b"q,a\nwho is there now,only the old miller\n")
    assert passages_of(content, "rows.csv.gz", column="a") == ["only the old miller"]
    assert "column option: q, a" in refusal_of(content, "rows.csv.gz")


def test_a_compressed_tar():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in DOWNLOADS["Mastodon archive"].items():
            info = tarfile.TarInfo(f"./{path}")
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    assert passages_of(buffer.getvalue(), "a.tgz") == ["soup", "bread"]


def test_ids_in_one_file_make_rows_of_all():
    book = "The sails turned. " * 30_000
    reading = reading_of(zipped({"a.txt": book, "b.json": package_messages(11, "soup")}))
    batches = list(reading)
    assert reading.from_discord
    assert all(len(batch.message_ids) == batch.text.count("\x1e") > 0 for batch in batches)
    assert all(batch.text.endswith("\x1e") for batch in batches)
    assert [id for batch in batches for id in batch.message_ids if id] == [11]
    assert "".join(batch.text for batch in batches).split() == [*book.split(), "soup"]


def test_an_export_without_ids_is_still_from_discord():
    export = "=" * 62 + "\nGuild: Mill\n\n[2024-01-05 15 h 04] ana\nsoup\n"
    reading = reading_of(zipped({"a.txt": "Hello.", "b.txt": export}))
    assert reading.from_discord
    assert list(reading) == [("Hello.\x1esoup\x1e", None, None)]


def patched(content, field, value):
    """Changes a field of the first entry in the zip file's directory."""
    at = content.index(b"PK\1\2") + field
    return content[:at] + value + content[at + len(value) :]


LARGE = b"soup " * 300_000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.txt": LARGE}), "limit of 1 MB"),
        (zipped({f"{n}.zip": zipped({"a.txt": LARGE[:600_000]}) for n in "ab"}), "limit of 1 MB"),
        (gzip.compress(LARGE), "limit of 1 MB"),
        (docx(word_paragraph(LARGE.decode())), "limit of 1 MB"),
        (patched(zipped({"a.txt": LARGE}), 24, b"\5\0\0\0"), "damaged"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"Hi.")))), "more than 3 deep"),
        (patched(zipped({"a.txt": "Hi."}), 8, b"\1"), "is encrypted"),
        (zipped({"a.txt": "Hi."}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"a.txt": "Hi."})[:-30], "cut short"),
        (gzip.compress(LARGE[:9000])[:-20], "cut short"),
        (zipped({}), "no text to learn"),
        (zipped({"a.txt": "Hi.", "b.json": '["a", oops]'}), "b.json breaks at line 1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, cause):
    assert cause in refusal_of(content, "upload", max_unpacked_mb=1)


def test_media_do_not_count_as_unpacked():
    content = zipped({"a.txt": "Hi.", "film.mp4": LARGE})
    assert passages_of(content, max_unpacked_mb=1) == ["Hi."]


def test_the_number_of_members_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 5)
    assert len(passages_of(zipped({f"{n}.txt": "Hi." for n in range(5)}))) == 5
    assert "limit of 5 files" in refusal_of(zipped({f"{n}.txt": "Hi." for n in range(6)}))


def test_a_packed_file_is_known_by_its_name_or_its_bytes():
    assert is_packed("Chat.ZIP")
    assert all(
        is_packed("a.txt", data) for data in (zipped({"a": ""}), gzip.compress(b""), pdf([]))
    )
    assert not is_packed("a.txt", b"PK is where I live.")


def test_the_encoding_option_spares_the_files_in_unicode():
    content = zipped({"a.txt": "żółw".encode("iso8859-2"), "b.txt": "żuraw".encode()})
    assert passages_of(content, encoding="latin2") == ["żółw", "żuraw"]
