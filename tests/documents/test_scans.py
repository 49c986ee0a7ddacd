import io
import zlib
from pathlib import Path

import pypdf
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from extraction.core.errors import DocumentError
from extraction.documents import codec, limits, pictures
from extraction.documents.logos import with_logos
from extraction.documents.ocr import networks
from extraction.documents.parse import parse
from extraction.documents.render import render_page
from extraction.readers.candidates.logos import survey_with_logos
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from tests.documents.making import ROWS, TEXT, boxes_hold_the_ink, invoice, pdf, picture, saved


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


def layered(*misreadings):
    """A scan of the invoice, under a scanner's invisible text with these mistakes."""

    def draw(canvas):
        scanned(canvas)
        canvas.addLiteral("3 Tr")
        for index, (label, value) in enumerate(ROWS):
            canvas.drawString(40, 220 - 24 * index, label)
            canvas.drawRightString(280, 220 - 24 * index, dict(misreadings).get(value, value))

    return parse(pdf(draw))


def place(document, quote):
    line = next(line for line in document.lines() if quote in line.text)
    return line, line.text.index(quote), line.text.index(quote) + len(quote)


def test_a_clear_picture_is_confirmed_by_the_second_reader():
    lines = list(parse(saved(picture(), "JPEG")).lines())
    assert [(line.is_recognised(0, 5), line.is_confirmed(0, len(line.text))) for line in lines] == [(True, True)] * 3


def test_a_letter_that_could_be_a_digit_of_a_code_is_not_confirmed_by_its_shape():
    drawn = pdf(lambda c: c.drawString(40, 200, "Order number FI20482 of account DK77310"))
    document = parse(saved(render_page(drawn, 1, scale=2.5), "PNG"))
    confirmed = [line.is_confirmed(start, end) for line, start, end in (place(document, q) for q in ("20482", "77310"))]
    assert confirmed == [False, True]


def test_a_scanners_mistake_is_outvoted_by_the_picture():
    document = layered(("1,490.98", "1,490.93"))
    line, start, end = place(document, "1,490.98")
    assert (document.text, line.is_confirmed(start, end), line.other_reading(start, end)) == (TEXT, True, "1,490.93")


@pytest.mark.parametrize(("printed", "layer"), [("1,490.98", "-1,490.98"), ("INV-2041", "INV-2O41")])
def test_a_scanners_minus_or_look_alike_letter_is_not_outvoted(printed, layer):
    line, start, end = place(layered((printed, layer)), printed)
    assert not line.is_confirmed(start, end)


def test_a_misreading_is_not_confirmed(monkeypatch):
    def misread(*arguments):
        return [char._replace(text=char.text.replace("8", "3")) for char in networks.read_first(*arguments)]

    monkeypatch.setattr("extraction.documents.ocr.page.read_first", misread)
    for document in (layered(), parse(saved(picture(), "PNG"))):
        line, start, end = place(document, "1,490.93")
        assert (line.is_confirmed(start, end), line.other_reading(start, end)) == (False, "1,490.98")


def test_a_scan_keeps_its_upright_picture_and_second_readings_in_the_cache():
    document = parse(saved(picture().rotate(90, expand=True), "TIFF", save_all=True, append_images=[picture()]))
    assert codec.load(codec.dump(document)) == document
    line, start, end = place(document, "INV-2041")
    cutting = pictures.crop(document.pages[0], line.box(start, end))
    assert parse(cutting).text == "INV-2041"


def test_a_scan_that_the_first_release_parsed_still_opens_and_is_not_confirmed():
    stored = b'["pdf",[[1,320,260,true,false,[[1,"Total",[[0,5,0.9,40,30,70,42]]]]]],[],[]]'
    (page,) = codec.load(zlib.compress(stored)).pages
    assert (page.lines[0].text, page.picture, page.lines[0].is_confirmed(0, 5)) == ("Total", None, False)


def with_a_logo(canvas):
    logo = render_page(pdf(lambda c: c.drawString(8, 12, "Harwick Tools Ltd"), size=(120, 32)), 1, scale=3)
    canvas.drawImage(ImageReader(logo), 30, 228, 120, 32)
    canvas.drawString(40, 160, "Total 1,490.98")


def test_a_logo_is_read_only_on_request_and_leaves_the_other_lines_their_numbers():
    document = codec.load(codec.dump(parse(pdf(with_a_logo))))
    assert (document.text, document.pages[0].ocr) == ("Total 1,490.98", False)
    logo, *rest = with_logos(document).lines()
    assert (logo.text, logo.is_recognised(0, 17), logo.is_confirmed(0, 17)) == ("Harwick Tools Ltd", True, True)
    assert rest == list(document.lines())
    assert logo.box(0, 17).left == pytest.approx(38, abs=2)


@pytest.mark.parametrize(("column", "read"), [("vendor", True), ("total", False)])
def test_logos_are_read_for_a_view_that_wants_the_senders_name(column, read):
    columns = {
        "vendor": {"type": "text", "description": "The vendor's company name"},
        "total": {"type": "decimal"},
    }
    view = compile_view(load_view({"columns": {column: columns[column]}})).view
    assert ("Harwick" in survey_with_logos(view, parse(pdf(with_a_logo))).sheet.document.text) is read


def test_a_scan_in_a_script_that_is_not_read_is_a_gap(monkeypatch):
    def figures_only(*arguments):
        """As the first reader does with Cyrillic or Hebrew: it passes over the letters, and is sure of the rest."""
        return [char for char in networks.read_first(*arguments) if not char.text.isalpha()]

    monkeypatch.setattr("extraction.documents.ocr.page.read_first", figures_only)
    document = parse(saved(picture(), "PNG"))
    assert "1,490.98" in document.text
    assert document.gaps == ("Much of page 1 is illegible, or in a script that OCR does not read.",)


def test_a_reader_for_another_script_that_cannot_be_loaded_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("METAVIEWS_OCR_READER", str(tmp_path / "cyrillic.onnx"))
    with pytest.raises(DocumentError, match=r"METAVIEWS_OCR_READER.*cyrillic\.onnx"):
        parse(saved(picture(), "PNG"))


def test_a_heic_photo_is_read():
    assert parse((Path(__file__).parent / "invoice.heic").read_bytes()).text == TEXT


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
