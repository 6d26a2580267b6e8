"""Archives and documents, laid out as the programs that make them do."""

import io
import zipfile
import zlib
from xml.sax.saxutils import escape

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, method)
    return buffer.getvalue()


def word_paragraph(text):
    style = '<w:pPr><w:tabs><w:tab w:pos="720"/></w:tabs></w:pPr>'
    return f'<w:p>{style}<w:r><w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'


def docx(body, prologue=""):
    document = f"<w:document {WORD}><w:body>{body}</w:body></w:document>"
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "docProps/core.xml": "<core><creator>Ana Ruiz</creator></core>",
            "word/footer1.xml": f"<w:ftr {WORD}>{word_paragraph('Draft')}</w:ftr>",
            "word/document.xml": f'<?xml version="1.0" encoding="UTF-8"?>\r\n{prologue}{document}',
        }
    )


def epub(chapters, more=None):
    """The chapters are stored in reverse, so that only the spine gives their order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="text/part%20{n}.xhtml"/>' for n in numbers)
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    page = '<?xml version="1.0"?><html><head><title/></head><body>{}</body></html>'.format
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="OPS/a.opf"/></container>',
            "OPS/a.opf": '<package><manifest><item id="nav" href="nav.xhtml" properties="nav"/>'
            f'{items}</manifest><spine><itemref idref="nav"/>{spine}</spine></package>',
            "OPS/nav.xhtml": page("<p>Contents</p>"),
            **{f"OPS/text/part {n}.xhtml": page(chapters[n]) for n in reversed(numbers)},
            **(more or {}),
        }
    )


def pdf_page(lines):
    """The compressed instructions that draw these lines."""
    shown = (line.encode("cp1252", "ignore").hex() for line in lines)
    drawn = "".join(f"<{line}> Tj T* " for line in shown)
    return zlib.compress(f"BT /F 10 Tf 12 TL 50 780 Td {drawn}ET".encode())


def pdf(pages, trailer=b""):
    kids = b" ".join(b"%d 0 R" % (4 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(pages)),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>"
            b"/Contents %d 0 R>>" % (len(objects) + 2),
            b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(page), page),
        ]
    data, places = bytearray(b"%PDF-1.4\n"), bytearray(b"0000000000 65535 f \n")
    for number, content in enumerate(objects, 1):
        places += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF"
    return bytes(data + ending % (size, places, size, trailer, len(data)))
