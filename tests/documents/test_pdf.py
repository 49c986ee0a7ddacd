import io

import pypdf
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

from extraction.core.errors import DocumentError
from extraction.documents import codec, limits
from extraction.documents.parse import parse
from tests.documents.making import TEXT, boxes_hold_the_ink, invoice, pdf


def false_total(canvas):
    canvas.drawString(40, 100, "Total 999.99")


def covered(canvas):
    false_total(canvas)
    canvas.setFillGray(1)
    canvas.rect(30, 90, 200, 30, stroke=0, fill=1)


def clipped(canvas):
    path = canvas.beginPath()
    path.rect(0, 0, 5, 5)
    canvas.clipPath(path, stroke=0)
    false_total(canvas)


def inkless(canvas):
    text = canvas.beginText(40, 100)
    text.setTextRenderMode(3)
    text.textOut("Total 999.99")
    canvas.drawText(text)


HIDING = {
    "white on white": lambda c: (c.setFillGray(1), false_total(c)),
    "black on black": lambda c: (c.rect(30, 90, 200, 30, fill=1), false_total(c)),
    "transparent": lambda c: (c.setFillAlpha(0), false_total(c)),
    "tiny": lambda c: (c.setFontSize(0.5), false_total(c)),
    "off the page": lambda c: (c.translate(900, 0), false_total(c)),
    "slanted watermark": lambda c: (c.rotate(35), c.drawString(150, 80, "COPY 999")),
    "covered": covered,
    "clipped": clipped,
    "inkless": inkless,
}


@pytest.mark.parametrize("how", HIDING)
def test_text_that_is_not_there_to_be_read_is_left_out(how):
    assert parse(pdf(lambda c: (invoice(c), HIDING[how](c)))).text == TEXT


def test_text_on_a_layer_that_is_switched_off_is_left_out():
    def draw(canvas):
        invoice(canvas)
        canvas.addLiteral("/OC /Old BDC")
        false_total(canvas)
        canvas.addLiteral("EMC")

    objects, name = pypdf.generic, pypdf.generic.NameObject
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(draw)))
    layer = writer._add_object(objects.DictionaryObject({name("/Type"): name("/OCG")}))
    writer.pages[0]["/Resources"][name("/Properties")] = objects.DictionaryObject({name("/Old"): layer})
    layers = objects.ArrayObject([layer])
    writer.root_object[name("/OCProperties")] = objects.DictionaryObject(
        {name("/OCGs"): layers, name("/D"): objects.DictionaryObject({name("/OFF"): layers})}
    )
    writer.write(file := io.BytesIO())
    assert parse(file.getvalue()).text == TEXT


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ((70, 104, 106, 104), "Total\t120.00"),
        ((70, 98.5, 106, 98.5), "Total 999.99 120.00"),
        ((0, 104, 320, 104), "Total 999.99 120.00"),
    ],
    ids=["struck out", "underlined", "crossed by a rule"],
)
def test_a_struck_out_value_is_left_out(line, text):
    assert parse(pdf(lambda c: (c.drawString(40, 100, "Total 999.99 120.00"), c.line(*line)))).text == text


def test_a_page_in_its_own_unit_is_read_at_its_true_size():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(lambda c: (c.scale(0.1, 0.1), invoice(c)), size=(32, 26))))
    writer.pages[0][pypdf.generic.NameObject("/UserUnit")] = pypdf.generic.NumberObject(10)
    writer.write(file := io.BytesIO())
    document = parse(file.getvalue())
    assert (document.text, document.pages[0].width) == (TEXT, 320)
    assert boxes_hold_the_ink(file.getvalue(), document.pages[0])


def test_white_on_dark_is_read():
    data = pdf(lambda c: (c.rect(30, 90, 200, 30, fill=1), c.setFillGray(1), false_total(c)))
    assert parse(data).text == "Total 999.99"


def test_a_patched_amount_reads_as_patched():
    data = pdf(lambda c: (covered(c), c.setFillGray(0), c.drawString(40, 100, "Sum 111.00")))
    assert parse(data).text == "Sum 111.00"


@pytest.mark.parametrize("room", [0, 1.5, 3, 6])
@pytest.mark.parametrize("strikes", [(0,), (0, 0.4)])
def test_letters_placed_singly_or_struck_twice_make_whole_words(room, strikes):
    def draw(canvas):
        x = 20
        for char in "Total €1,100.98":
            for offset in strikes:
                canvas.drawString(x + offset, 100, char)
            x += canvas.stringWidth(char) + room

    assert parse(pdf(draw)).text == "Total €1,100.98"


@pytest.mark.parametrize("degrees", [0, 90, 180, 270, 3])
@pytest.mark.parametrize("setting", [0, 90])
def test_turned_pages_are_read_and_drawn_upright(degrees, setting):
    def draw(canvas):
        canvas.translate(200, 220)
        canvas.rotate(degrees)
        canvas.translate(-160, -160)
        invoice(canvas)

    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(draw, size=(400, 440))))
    writer.pages[0].rotate(setting)
    writer.write(file := io.BytesIO())
    document = parse(file.getvalue())
    assert document.text == TEXT
    assert boxes_hold_the_ink(file.getvalue(), document.pages[0])


def test_a_heading_does_not_tie_two_small_lines_together():
    def draw(canvas):
        canvas.drawString(200, 214, "first line")
        canvas.drawString(200, 200, "second line")
        canvas.setFontSize(32)
        canvas.drawString(20, 200, "INVOICE")

    document = parse(pdf(draw))
    assert document.text == "first line\nINVOICE\tsecond line"
    assert [word.box.height for word in document.pages[0].lines[1].words] == pytest.approx([32, 12, 12])


def test_two_typewriter_spaces_part_phrases_and_one_does_not():
    data = pdf(lambda c: (c.setFont("Courier", 10), c.drawString(20, 100, "Oak plank  3  1 200.00")))
    assert parse(data).text == "Oak plank\t3\t1 200.00"


def test_form_values_stand_beside_their_labels():
    def draw(canvas):
        canvas.drawString(20, 105, "Total")
        canvas.acroForm.textfield(name="a", value="639.77", x=100, y=100, height=18)
        canvas.acroForm.textfield(name="b", value="999.99", x=100, y=50, annotationFlags="hidden")

    assert parse(pdf(draw)).text == "Total\t639.77"


def test_passwords_are_needed_only_where_a_viewer_needs_them():
    assert parse(pdf(invoice, encrypt=StandardEncryption("", "owner"))).text == TEXT
    locked = pdf(invoice, encrypt="sesame")
    assert parse(locked, ["wrong", "sesame"]).text == TEXT
    with pytest.raises(DocumentError, match="--password"):
        parse(locked)


def test_embedded_xml_is_kept_unless_it_declares_entities():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(invoice)))
    writer.add_attachment("a.xml", b"<total>1</total>")
    writer.add_attachment("b.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>')
    writer.write(file := io.BytesIO())
    document = parse(file.getvalue())
    assert (document.xml, len(document.gaps)) == ((b"<total>1</total>",), 1)
    assert codec.load(codec.dump(document)) == document


def test_a_page_whose_content_is_lost_is_a_gap():
    data = pdf(invoice, invoice)
    start = data.rindex(b">>\nstream\n") + 10
    assert parse(data[:start] + b"!" * 40 + data[start + 40 :]).gaps == ("Page 2 is damaged.",)


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"", "empty"), (pdf(invoice)[:-300], "truncated"), (bytes(range(32)) * 9, "unsupported"), (b" \n", "no_text")],
    ids=["empty", "truncated", "binary", "blank"],
)
def test_an_unreadable_file_is_a_clear_error(data, code):
    with pytest.raises(DocumentError) as raised:
        parse(data)
    assert raised.value.code == code


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    with pytest.raises(DocumentError, match="2 pages; the limit is 1"):
        parse(pdf(invoice, invoice))
