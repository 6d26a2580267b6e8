import pytest

from tests.readers.helpers import passages_of, refusal_of

A, B = "Good morning to you all", "The café opens at nine & shuts"
ESCAPED = B.replace("&", "&amp;")


@pytest.mark.parametrize(
    "body",
    [
        f"<chat><m><who>Ana</who><text>{A}</text></m><m><text>{ESCAPED}</text></m></chat>",
        f'<smses><sms address="+1555" body="{A}"/><sms address="+1555" body="{ESCAPED}"/></smses>',
        f"<rss><item><title>On mornings</title><description><![CDATA[<p>{A}</p>]]></description>"
        f"</item><item><title>Hours</title><description>{ESCAPED}</description></item></rss>",
        f'<b><verse n="1">{A}<note>or evening</note></verse><verse n="2">{ESCAPED}</verse></b>',
    ],
)
def test_the_field_with_the_text_is_found(body):
    assert passages_of(f'\n<?xml version="1.0"?>\n{body}') == [A, B]


def test_a_field_can_be_named():
    content = f"<a><q>{A}</q><r>yes</r><q>{A}</q><r>no</r></a>"
    assert passages_of(content, "a.xml", column="r") == ["yes", "no"]


def test_a_document_is_prose():
    content = (
        "<TEI><teiHeader><p>Typed in 2024.</p></teiHeader><text><p>He <hi>woke</hi>&nbsp;early."
        "</p><sp><speaker>Mira</speaker><l>She left.</l></sp></text></TEI>"
    )
    assert passages_of(content, "a.xml") == ["He woke early. She left."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<a>\n<b>Hello.</a>", "line 2: invalid XML"),
        ('<!DOCTYPE a [<!ENTITY b SYSTEM "b.txt">]><a>&b;</a>', "declares entities"),
        ('<a x="1"/>', "XML with no text"),
        ('<a x="' + "word " * 500_000 + '"/>', "over 2,000,000 characters"),
    ],
    ids=len,
)
def test_refusals(content, cause):
    assert cause in refusal_of(content, "a.xml")


def test_xml_is_known_without_its_name_or_declaration():
    content = f"<chat>\n<m><text>{A}</text></m>\n<m><text>{ESCAPED}</text></m>\n</chat>\n"
    assert passages_of(content, "a.txt") == [A, B]


def test_an_emoji_may_be_written_in_halves():
    content = f'<smses><sms body="{A} &#55357;&#56834;"/></smses>'
    assert passages_of(content, "a.xml") == [f"{A} 😂"]


@pytest.mark.parametrize("column", [None, "body"])
def test_a_record_may_be_called_a_note(column):
    notes = (f"<note><to/><body>{text}<note>sic</note></body></note>" for text in (A, ESCAPED))
    assert passages_of(f"<notes>{''.join(notes)}</notes>", "a.xml", column=column) == [A, B]
