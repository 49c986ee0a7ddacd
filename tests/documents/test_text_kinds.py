import io
import zipfile
from email.message import EmailMessage

import pytest

from extraction.core.errors import DocumentError
from extraction.documents.parse import parse
from tests.documents.making import TEXT, boxes_hold_the_ink, invoice, pdf


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("line", ["Größl & Söhne\t1.595,11 €", "Total\t£12.00", "Reçu à Genève\t5 €", "Señor\t½"])
def test_text_is_read_in_any_usual_encoding(encoding, line):
    assert parse(f"Invoice 17\r\n{line}\r\n".encode(encoding)).text == f"Invoice 17\n{line}"


def test_odd_characters_become_what_a_reader_sees():
    assert parse("O\ufb03ce Ge\xadbühr  −1\u202f200’5\u200b".encode()).text == "Office Gebühr\t−1 200’5"


def test_html_cells_stay_side_by_side_and_in_columns():
    data = b"""<table><tr><td>Seller<br>Acme &amp; Co<td>Buyer<br>Bolt Ltd
        <tr><td>Total<td>&#163;3<b>35</b></table><div style="display:flex"><p>Due</p><p>today</p></div>"""
    document = parse(data)
    assert document.text == "Seller\tBuyer\nAcme & Co\tBolt Ltd\nTotal\t£335\nDue\ttoday"
    lines = document.pages[0].lines
    assert lines[0].words[-1].box.left == lines[2].words[-1].box.left
    assert boxes_hold_the_ink(data, document.pages[0])


@pytest.mark.parametrize(
    "style",
    ["display:none", "visibility:hidden", "opacity:0", "font-size:0", "color:#fff", "height:0;overflow:hidden"],
)
def test_unseen_html_is_left_out(style):
    page = f"""<html><style>p.old {{{style}}}</style><script>9</script><!-- 9 --><p class=old>9</p><p hidden>9</p>
        <div style="{style}"><b>9</b></div><p style="background:#000;color:#fff">Total 5</p>"""
    assert parse(page.encode()).text == "Total 5"


def test_markup_nested_past_the_limit_is_refused():
    with pytest.raises(DocumentError, match="nested"):
        parse(b"<div>" * 500 + b"text")


def test_word_tables_are_read_without_hidden_or_deleted_text():
    body = """<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body><tbl><tr>
        <tc><p><r><t>To</t></r><r><t>tal</t></r><r><rPr><vanish/></rPr><t>9</t></r></p></tc>
        <tc><p><del><r><delText>9</delText></r></del><ins><r><t>5.00</t></r></ins></p></tc>
        </tr></tbl></body></document>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", body)
    assert parse(file.getvalue()).text == "Total\t5.00"


def message(*attachments):
    mail = EmailMessage()
    mail["From"] = "billing@seller.example"
    mail.set_content("Thank you for 412.80")
    for data in attachments:
        mail.add_attachment(data, maintype="application", subtype="pdf", filename="a.pdf")
    return mail


def test_attachments_come_first_and_the_body_is_their_cover():
    data = message(pdf(invoice)).as_bytes()
    document = parse(data)
    assert document.text == f"{TEXT}\nFrom: billing@seller.example\nThank you for 412.80"
    assert [(page.cover, page.lines[0].page) for page in document.pages] == [(False, 1), (True, 2)]
    assert all(boxes_hold_the_ink(data, page) for page in document.pages)


def test_a_forwarded_message_is_opened():
    outer = message()
    outer.add_attachment(message(pdf(invoice)))
    assert parse(outer.as_bytes()).text.startswith(TEXT)


def test_an_unreadable_attachment_is_a_gap():
    document = parse(message(pdf(invoice)[:400]).as_bytes())
    assert "'a.pdf'" in document.gaps[0]
    assert not document.pages[0].cover


def test_tags_that_are_never_closed_do_not_count_as_nesting():
    assert parse(b"<html>" + b"<font size=2>line<br>" * 400).text.count("line") == 400


def test_html_footnote_marks_are_raised_and_struck_text_is_left_out():
    page = '<p>Fee <s>9</s><del>8</del><b style="text-decoration: line-through">7</b> 1500<sup>1</sup></p>'
    assert parse(page.encode()).text == "Fee 1500¹"


def test_json_is_an_outline_that_keeps_its_digits():
    document = parse(b'{"orderNo": "A-1", "paid": true, "note": null, "lines": [{"unit_price": 1.50}]}\n{"n": [2]}')
    assert document.text == "order No:\tA-1\npaid:\ttrue\nlines\nunit price:\t1.50\nn:\t2"


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("Shift_JIS", "shift_jis"), ("UTF-16", "utf-8")],
)
def test_xml_is_read_however_it_was_saved(declared, encoding):
    text = f'\n<?xml version="1.0" encoding="{declared}"?><!-- c --><Order id="7"><Body>東京</Body></Order>'
    assert parse(text.encode(encoding)).text == "Order\nid:\t7\nBody:\t東京"


@pytest.mark.parametrize("data", [b'<?xml version="1.0"?><Order><Total>5', b'{"total": 5, "lines": ['])
def test_data_that_is_cut_off_is_refused(data):
    with pytest.raises(DocumentError, match="malformed"):
        parse(data)


def test_an_endless_word_is_broken_into_lines():
    lines = parse(b"Total 5\n" + b"QUJD1234" * 5000).text.splitlines()
    assert ("".join(lines[1:]), max(map(len, lines))) == ("QUJD1234" * 5000, 110)
