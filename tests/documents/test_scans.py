import io

import pypdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.core.errors import DocumentError
from extraction.documents import limits
from extraction.documents.parse import parse
from tests.documents.making import TEXT, boxes_hold_the_ink, invoice, pdf, picture, saved


def scanned(canvas):
    canvas.drawImage(ImageReader(picture()), 0, 0, 320, 260)


@pytest.mark.parametrize("degrees", [2, 90, 180])
def test_a_crooked_or_turned_picture_is_read_and_drawn_upright(degrees):
    data = saved(picture().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white"), "PNG")
    document = parse(data)
    assert (document.kind, document.text, document.pages[0].ocr) == ("image", TEXT, True)
    assert boxes_hold_the_ink(data, document.pages[0])


def test_every_page_of_a_tiff_is_read():
    assert parse(saved(picture(), "TIFF", save_all=True, append_images=[picture()])).text == f"{TEXT}\n{TEXT}"


def test_a_scanned_page_among_text_pages_is_read():
    document = parse(pdf(invoice, scanned))
    assert document.text == f"{TEXT}\n{TEXT}"
    assert [page.ocr for page in document.pages] == [False, True]


def test_a_scanners_own_text_layer_is_used():
    document = parse(pdf(lambda c: (scanned(c), c.addLiteral("3 Tr"), invoice(c))))
    assert (document.text, document.pages[0].ocr) == (TEXT, True)
    assert {word.confidence for line in document.lines() for word in line.words} == {0.9}


def test_a_logo_is_not_read():
    document = parse(pdf(lambda c: (invoice(c), c.drawImage(ImageReader(picture()), 0, 225, 100, 35))))
    assert (document.text, document.pages[0].ocr) == (TEXT, False)


def test_a_font_that_maps_to_the_wrong_characters_is_read_by_its_looks():
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(invoice)))
    wrong = pypdf.generic.DecodedStreamObject()
    wrong.set_data(b"begincmap 1 beginbfrange <21> <7a> <0024> endbfrange endcmap")
    writer.pages[0]["/Resources"]["/Font"]["/F1"][pypdf.generic.NameObject("/ToUnicode")] = writer._add_object(wrong)
    writer.write(file := io.BytesIO())
    document = parse(file.getvalue())
    assert (document.text, document.pages[0].ocr) == (TEXT, True)


def test_too_many_pixels_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(DocumentError, match="lower resolution"):
        parse(saved(picture(), "JPEG"))
