import sys
import zlib

import pytest

from bot.readers.documents import parser_process
from tests.readers.helpers import passages_of, reading_of, refusal_of, skipped_in, text_of
from tests.readers.making import docx, epub, pdf, pdf_page, word_paragraph, zipped

TEXT = "The miller woke early & left.\n\nNobody had seen the keys.\x1e"


def test_a_web_page_gives_its_text_in_paragraphs():
    page = """<!-- saved --><!DOCTYPE html><title>Mill</title><style>p { color: red }</style>
    <header>The Mill Times</header><nav>Home</nav><ul><li><a href="/a">About</a></ul>
    <div><p>The <b>mil</b>ler
    woke early &amp; left.<sup><a href="#1">[1]</a></sup><script>let a = "<p>";</script>
    <p hidden>Sign in.<p>Nobody had seen the <a href="keys.html">keys</a>.</div>
    <pre><code>x = 1</code></pre><footer><nav>Cookies</nav></footer>"""
    assert text_of(page, "upload") == TEXT


def test_a_web_page_may_declare_its_encoding():
    page = '<html><meta charset="koi8-r"><main><p>Мельник ушёл.</main><p>Реклама.'
    assert passages_of(page.encode("koi8-r")) == ["Мельник ушёл."]


def test_a_script_in_a_web_page_keeps_its_lines():
    speeches = "<b>   MIRA</b>\n Is it late?\n\n<b>   OTTO</b>\n It is.\n\n" * 2
    assert passages_of(f"<pre>{speeches}</pre>", "a.html") == [
        "Is it late? It is. Is it late? It is."
    ]


def test_a_discord_page_keeps_ids_and_loses_names():
    def group(author, tag, id, content):
        return (
            f"<div class=chatlog__message-group><div data-message-id={id}>"
            f"<span class=chatlog__author data-user-id={author}>Ana</span>{tag}"
            "<span class=chatlog__timestamp>3/5/2024 9:00 AM</span>"
            f'<div class="chatlog__content chatlog__markdown">{content}'
            "<span class=chatlog__edited-timestamp>(edited)</span></div></div></div>"
        )

    said = (
        "hi <span class=chatlog__markdown-mention>@Old Ben</span>"
        "<span class=chatlog__markdown-spoiler>the ending</span>"
    )
    bot = group(8, "<span class=chatlog__author-tag>BOT</span>", 12, "beep")
    page = f"<!DOCTYPE html>{group(7, '', 11, said)}{bot}"
    for content in (page, zipped({"a.txt": "", "b.html": page})):
        reading = reading_of(content)
        assert reading.from_discord
        assert list(reading) == [("hi @someone\x1e", [11], [7])]


@pytest.mark.parametrize("tag", ["div", "section"])
def test_a_messenger_page_gives_only_what_people_said(tag):
    said = [
        "ça va?<ul class=_a6-q><li><span>❤Old Ben</span></li></ul>",
        "Ana sent an attachment.<div><a href=https://example.com>A page</a></div>",
        "soup<br>at noon (edited)",
    ]
    page = "<html><title>Old Ben</title><body><h1>Old Ben</h1>" + "".join(
        f'<{tag} class="pam _a6-g"><div class=_a6-h>Ana</div><div class="_3-95 _a6-p"><div>'
        f"<div></div><div>{text}</div></div></div>"
        f"<div class=_a6-o>Mar 05, 2024 9:00 am</div></{tag}>"
        for text in said
    )
    download = {"messages/inbox/ben_1/message_1.html": page, "profile.html": "<p>My address."}
    assert passages_of(page) == passages_of(zipped(download)) == ["ça va?", "soup at noon"]
    assert skipped_in(page) == {"system messages": 1}


def test_a_telegram_page_gives_only_what_people_said():
    page = """<html><div class="page_body chat_page">
    <div class="message service"><div class="body details">5 March 2024</div></div>
    <div class="message default"><div class="date details">09:00</div>
    <div class=from_name>Ana</div><div class=text>soup at <strong>noon</strong></div></div>"""
    assert passages_of(page) == ["soup at noon"]


def test_word_gives_the_text_as_it_now_stands():
    edited = (
        "<w:p><w:r><w:t>Nobody had </w:t></w:r><w:r><w:delText>lost</w:delText></w:r>"
        "<w:ins><w:r><w:t>se</w:t></w:r><w:r><w:t>en</w:t></w:r></w:ins>"
        "<w:r><w:instrText>PAGEREF _Toc1</w:instrText><w:t> the keys.</w:t></w:r></w:p><w:p/>"
    )
    content = docx(word_paragraph("The miller woke early & left.") + edited)
    assert (reading_of(content).format, text_of(content)) == ("Word document", TEXT)


def test_open_document():
    body = (
        "<text:h>The miller woke<text:s/>early &amp; left.</text:h><text:p>Nobody had seen"
        "<text:note><text:p>A note.</text:p></text:note> the keys.</text:p>"
    )
    files = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": f"<a>{body}</a>"}
    assert text_of(zipped(files), "a.odt") == TEXT


CHAPTERS = ["<p>The miller woke early &amp; left.</p>", "<p>Nobody had seen the keys.</p>"]


def encryption(path):
    return {"META-INF/encryption.xml": f'<a><enc:CipherReference URI="{path}"/></a>'}


def test_an_epub_is_read_in_the_order_of_its_spine():
    assert text_of(epub(CHAPTERS, encryption("OPS/font.otf"))) == TEXT


def test_an_epub_loses_the_numbers_of_notes_and_pages():
    marks = '<a epub:type="noteref" href="#n">1</a><span epub:type="pagebreak">12</span>'
    assert text_of(epub([chapter.replace(".", f".{marks}") for chapter in CHAPTERS])) == TEXT


def test_a_pdf_loses_its_margins_and_runs_across_pages():
    bodies = [
        ["The miller woke early, as he always did, and went down to the inn by the"],
        ["bridge. Nobody there had seen the keys, which he did not really under-", "stand."],
        ["By noon the wind had risen, and the whole village came out to look."],
    ]
    content = pdf([pdf_page(["The Mill", *body, f"- {n} -"]) for n, body in enumerate(bodies, 1)])
    assert passages_of(content) == [" ".join(map(" ".join, bodies)).replace("- ", "")]
    assert skipped_in(content) == {"page numbers and running titles": 6}


PASSWORD = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<01><01>]" % (
    (b"ab" * 32,) * 2
)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (pdf([pdf_page([])] * 3), "a.pdf", "such as a scan"),
        (pdf([pdf_page(["Scanned with a phone"])] * 3), "a.pdf", "such as a scan"),
        (pdf([pdf_page(["Hello."])], PASSWORD), "a.pdf", "encrypted PDF"),
        (b"%PDF-1.7\nHello.", "a.txt", "damaged PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "a.docx", "encrypted"),
        (epub(CHAPTERS, encryption("OPS/text/part%201.xhtml")), "a.epub", "DRM"),
        (docx("<w:p>&a;</w:p>", '<!DOCTYPE a [<!ENTITY a "ha">]>'), "a.docx", "entities"),
        (docx("<w:p>" * 300), "a.docx", "256 levels"),
        (docx("<w:p>"), "a.docx", "invalid XML"),
        (docx(""), "a.docx", "no text to learn"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.xml": ""}), "a", "Save it as CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(content, name, cause):
    assert cause in refusal_of(content, name)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_pdf_that_unpacks_past_the_memory_limit_is_refused():
    packer = zlib.compressobj(1)
    bomb = b"".join([*(packer.compress(b" " * 2**20) for _ in range(400)), packer.flush()])
    assert "limits of 512 MB" in refusal_of(pdf([bomb]))


def test_a_parser_that_runs_on_is_stopped(monkeypatch):
    monkeypatch.setattr(parser_process, "_SECONDS", 0.1)
    assert "cannot be read within the limits" in refusal_of("<html>" + "<div>" * 200_000)
