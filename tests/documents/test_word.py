"""What a Word document shows besides its plain text."""

import io
import zipfile

import pytest

from extraction.documents.parse import parse

NUMBERING = """<numbering><abstractNum abstractNumId="0">
<lvl ilvl="0"><start val="1"/><numFmt val="decimal"/><lvlText val="%1."/></lvl>
<lvl ilvl="1"><start val="1"/><numFmt val="lowerRoman"/><lvlText val="%1(%2)"/></lvl></abstractNum>
<num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="7"/></lvlOverride></num></numbering>"""


def word(body):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f"<document><body>{body}</body></document>")
        archive.writestr("word/numbering.xml", NUMBERING)
    return parse(file.getvalue())


def field(content):
    return f'<fldChar fldCharType="begin"><ffData>{content}</ffData></fldChar>'


@pytest.mark.parametrize(
    ("run", "shown"),
    [
        ('<rPr><vertAlign val="superscript"/></rPr><t>1</t>', "¹"),
        ("<rPr><strike/></rPr><t>500</t>", ""),
        ('<rPr><strike val="0"/></rPr><t>500</t>', "500"),
        ('<sym font="Symbol" char="F02D"/>', "−"),
        ('<sym font="Wingdings" char="F0FE"/>', "☒"),
        ('<sym font="Wingdings 2" char="00A3"/>', "☐"),
        ('<rPr><rFonts ascii="Wingdings"/></rPr><t>o</t>', "☐"),
        (field('<checkBox><default val="0"/><checked/></checkBox>'), "☒"),
        (field('<checkBox><default val="1"/><checked val="0"/></checkBox>'), "☐"),
        (field('<ddList><result val="1"/><listEntry val="No"/><listEntry val="Yes"/></ddList>'), "Yes"),
    ],
)
def test_a_run_is_read_as_it_is_shown(run, shown):
    document = word(f"<p><r><t>Fee:</t></r><r>{run}</r></p>")
    assert (document.text, document.gaps) == (f"Fee:{shown}", ())


def test_an_unknown_symbol_is_a_gap():
    assert "symbol" in word('<p><r><t>Fee</t><sym font="Marks" char="F041"/></r></p>').gaps[0]


def test_lists_are_numbered():
    items = [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0), (0, 0)]
    item = '<p><pPr><numPr><numId val="{}"/><ilvl val="{}"/></numPr></pPr><r><t>x</t></r></p>'
    text = word("".join(item.format(*place) for place in items)).text
    assert text.splitlines() == ["1. x", "1(i) x", "1(ii) x", "2. x", "2(i) x", "7. x", "8. x", "x"]
