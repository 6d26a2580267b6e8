"""The parsers that are written in C. This file runs as a process of its own, with limits.

A small file can make them take any amount of time and memory, which nothing but the system can
stop. It imports nothing of the bot, so that it starts quickly.
"""

import os
import pickle
import re
import signal
import sys
from contextlib import suppress
from typing import Any

MEMORY_MB = 512

_NOT_THE_TEXT = (
    "script, style, noscript, template, svg, math, iframe, object, video, audio, button, select,"
    "textarea, label, nav, aside, footer, body > header, dialog, rt, rp, pre > code, [hidden],"
    "[aria-hidden=true], [role=navigation], [role=banner], [role=contentinfo], [role=doc-noteref],"
    r"[epub\:type~=noteref], [epub\:type~=pagebreak], [role=doc-pagebreak],"
    "sup > a, a > sup, .pagenum, .mw-editsection, .headerlink"
)
_BLOCKS = (
    "p, div, h1, h2, h3, h4, h5, h6, li, dt, dd, tr, blockquote, pre, section, article, header,"
    "figcaption, caption, address, hr, center"
)
_PARAGRAPH, _LINE = "\u2029", "\u2028"  # these outlast the collapsing of white space
# XHTML may close any element at once. In HTML, <title/> would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|textarea|iframe|a)\b[^<>]*/>", re.IGNORECASE)


def pdf_pages(data: bytes) -> list[str] | str:
    """The text of each page, or why there is none."""
    import pypdfium2

    pages = []
    try:
        for page in pypdfium2.PdfDocument(data):
            pages.append(page.get_textpage().get_text_range())
            page.close()
    except pypdfium2.PdfiumError as error:
        return "encrypted" if re.search("password|security", str(error)) else "damaged"
    return pages


def page_text(page: str) -> str:
    """What a reader would call the page's text, with a blank line between paragraphs."""
    body = _parsed(page)
    if body is None:
        return ""
    _drop(body, _NOT_THE_TEXT)
    for link in reversed(body.css("li > a:only-child")):  # the items of a menu
        if link.text(strip=True) == link.parent.text(strip=True):
            link.decompose()
    return _text(body.css_first("main, [role=main]") or body)


def chat_messages(page: str, selectors: dict[str, str]) -> list[tuple[str, str, str] | None]:
    """Each message's text, id and author's id, or None for a bot's."""
    messages: list[tuple[str, str, str] | None] = []
    for group in _parsed(page).css(selectors["group"]):
        author = group.css_first("[data-user-id]:is(.chatlog__author, .chatlog__author-name)")
        is_bot = group.css_first(selectors["bot"]) is not None
        _drop(group, selectors["extras"])
        for mention in group.css(selectors["mention"]):
            mention.replace_with("@someone" if mention.text().startswith("@") else mention.text())
        for node in group.css(selectors["text"]):
            author_id = author.attributes["data-user-id"] if author else ""
            messages.append(None if is_bot else (_text(node), _message_id(node), author_id))
    return messages


def _parsed(page: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(_SELF_CLOSED.sub("", page)).body


def _message_id(node: Any) -> str:
    while node and "data-message-id" not in node.attributes:
        node = node.parent if node.tag != "body" else None
    return str(node.attributes["data-message-id"]) if node else ""


def _drop(root: Any, selector: str) -> None:
    for node in root.css(selector):
        node.decompose(recursive=False)


def _text(root: Any) -> str:
    for node in root.css("br"):
        node.replace_with(_LINE)
    for node in root.css("td, th"):
        node.insert_after(" ")
    for node in root.css(_BLOCKS):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    for node in reversed(root.css("pre")):
        node.replace_with(node.text().replace("\n", _LINE))
    paragraphs = (
        "\n".join(" ".join(line.split()) for line in paragraph.split(_LINE)).strip()
        for paragraph in root.text().split(_PARAGRAPH)
    )
    return "\n\n".join(filter(None, paragraphs))


def main() -> None:
    """Answers one request after another, until the other end has gone."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_MB * 2**20,) * 2)
    with os.fdopen(os.dup(1), "wb") as answers, suppress(EOFError):
        while True:
            parser, arguments, seconds = pickle.load(sys.stdin.buffer)
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_PROF, seconds)  # its signal ends the process
            pickle.dump(globals()[parser](*arguments), answers)
            answers.flush()


if __name__ == "__main__":
    main()
