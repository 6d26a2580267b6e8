"""Tells archives and documents from text, and names the kinds of file that cannot be read."""

import re

from bot.readers.text_file import NoTextError

ZIP, GZIP, PDF = b"PK\3\4", b"\x1f\x8b", b"%PDF-"
USE_TEXT = "Use a text file, such as .txt, .csv or .json."

_PACKED_NAMES = (".zip", ".gz", ".tgz", ".tar", ".docx", ".odt", ".epub", ".pdf")
# Word, OpenDocument and EPUB files are zip files with one of these at the top.
_DOCUMENT_PARTS = [b"[Content_Types].xml", b"mimetype", b"META-INF/container.xml"]
_SAVE_AS = "Save it as .docx or .txt and use that."
# What a file is and what to do instead, by the words of its media type or its extension.
_DAMAGED = [
    ("docx", "an encrypted or damaged Word document", "Save it again without a password."),
    ("pdf|epub", "a damaged document", "Download it again."),
]
_NEVER_READ = [
    ("doc|msword|rtf", "a Word document in an old format", _SAVE_AS),
    ("xlsx?|ods|excel|spreadsheet(ml)?", "a spreadsheet", "Save it as CSV and use that."),
    ("odp|opendocument|pages|pptx?|presentationml", "an office document", _SAVE_AS),
    ("mobi|azw3", "a Kindle book", "Use its EPUB edition."),
    ("image|png|jpe?g|gif|webp|bmp|heic|svg|tiff?|ico", "an image", USE_TEXT),
    (
        "audio|video|mp[34]|m4[av]|mov|mkv|webm|ogg|opus|wav|aac",
        "a recording",
        "Use its transcript or its .srt subtitles.",
    ),
    ("rar|7z|bz2|bzip2|xz|zstd?", "an unusual archive", "Pack its files as .zip instead."),
]
_PROGRAM_OR_CONTACT = "css|js|py|exe|dll|ini|ttf|otf|woff2?|vcf|ics|db|dat"


def is_packed(name: str, first_bytes: bytes = b"") -> bool:
    """Whether a file is compressed, and so is a large job however small it is.

    The name tells before the download. The first bytes also tell of a file that was renamed.
    """
    return (
        name.lower().endswith(_PACKED_NAMES)
        or first_bytes.startswith((ZIP, GZIP, PDF))
        or _is_tar(first_bytes)
    )


def is_archive(name: str, data: bytes) -> bool:
    if data.startswith((ZIP, b"PK\5\6")):  # the second is an empty one
        return not is_never_text(name) and not _has_document_part(data)
    return data.startswith(GZIP) or _is_tar(data)


def is_never_text(name: str) -> bool:
    """Whether a member of an archive need not even be unpacked."""
    kinds = "|".join([_PROGRAM_OR_CONTACT, *(pattern for pattern, _, _ in _NEVER_READ)])
    return "." in name and bool(re.fullmatch(kinds, name.rpartition(".")[2], re.IGNORECASE))


def refuse_kind(name: str, label: str) -> None:
    for pattern, kind, cure in _DAMAGED + _NEVER_READ:
        if re.search(rf"\b(?:{pattern})\b", label, re.IGNORECASE):
            raise NoTextError(f"{name} is {kind}, which cannot be read as text. {cure}")


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]


def _has_document_part(data: bytes) -> bool:
    """Looks in the zip file's directory, whose place the last record gives."""
    end = data.rfind(b"PK\5\6")
    size = int.from_bytes(data[end + 12 : end + 16], "little")
    directory = data[max(0, end - size) : max(0, end)]
    # An entry has its name's length at byte 28, and the name itself at byte 46.
    entries = (rb"PK\x01\x02.{24}\x%02x\0.{16}%s" % (len(p), re.escape(p)) for p in _DOCUMENT_PARTS)
    return any(re.search(entry, directory, re.DOTALL) for entry in entries)
