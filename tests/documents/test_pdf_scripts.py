import io

import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, NameObject
from reportlab.lib.utils import ImageReader

from extraction.documents.parse import parse
from tests.documents.making import pdf, picture


def in_script(draw, letters):
    """A PDF whose font says that these Latin letters are other characters, as an embedded font would."""
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(pdf(draw)))
    pairs = [f"<{ord(drawn):02x}> <{meant.encode('utf-16-be').hex()}>" for drawn, meant in letters.items()]
    mapping = DecodedStreamObject()
    mapping.set_data(f"begincmap {len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap".encode())
    writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(mapping)
    writer.write(file := io.BytesIO())
    return parse(file.getvalue())


HEBREW = dict(zip("abcdefghk", "תאריךסכום", strict=True))


def glyph_by_glyph(canvas, x, y, text, backwards=False):
    places = [(x + canvas.stringWidth(text[:index]), char) for index, char in enumerate(text)]
    for at, char in reversed(places) if backwards else places:
        canvas.drawString(at, y, char)


@pytest.mark.parametrize(
    "write",
    [lambda canvas, *rest: canvas.drawString(*rest), glyph_by_glyph, lambda *all_of: glyph_by_glyph(*all_of, True)],
    ids=["whole", "from the left", "from the right"],
)
def test_hebrew_is_in_reading_order_however_it_was_drawn(write):
    def draw(canvas):
        canvas.rect(0, 0, 320, 260, fill=1)
        canvas.setFillGray(1)
        write(canvas, 40, 220, "2026-09-22")
        write(canvas, 200, 220, ":edcba")
        write(canvas, 100, 190, "-1,250.50 ILS NET ,14 khgf")

    document = in_script(draw, HEBREW)
    assert document.text == "תאריך:\t2026-09-22\nסכום 14, ILS NET -1,250.50"
    line = document.pages[0].lines[0]
    assert 200 < line.box(2, 5).left < line.box(0, 2).left
    assert line.box(0, len(line.text)).left == pytest.approx(40, abs=1)


def test_arabic_keeps_its_ligatures_and_its_figures():
    letters = {"a": "لا", "b": "س", "c": "م", "d": "ا", "1": "١", "2": "٢", "5": "٥", ".": "٫"}
    assert in_script(lambda canvas: canvas.drawString(40, 220, "12.55 cbad"), letters).text == "الاسم ١٢٫٥٥"


def test_a_hebrew_name_on_an_english_page_is_turned_in_its_place():
    document = in_script(lambda canvas: canvas.drawString(40, 220, "SOLD TO THE FIRM khgf edcba TODAY"), HEBREW)
    assert document.text == "SOLD TO THE FIRM תאריך סכום TODAY"


def test_a_thai_syllable_drawn_as_two_glyphs_is_read_once():
    def draw(canvas):
        canvas.addLiteral("/Span<</ActualText <FEFF0E270E31>>> BDC")
        canvas.drawString(40, 220, "o")
        canvas.drawString(41, 226, "-")
        canvas.addLiteral("EMC")
        canvas.drawString(46.7, 220, "n 17/09/69")

    assert in_script(draw, {"n": "น"}).text == "วัน 17/09/69"


def test_a_scanners_layer_stands_where_it_knew_the_script_but_is_not_confirmed():
    def draw(canvas):
        canvas.drawImage(ImageReader(picture()), 0, 0, 320, 260)
        canvas.addLiteral("3 Tr")
        canvas.drawString(40, 172, "abcbd")
        canvas.drawRightString(280, 172, "1,490.98")

    line = in_script(draw, dict(zip("abcd", "Вдшж", strict=True))).pages[0].lines[-1]
    assert (line.text, line.is_confirmed(0, 5), line.is_confirmed(6, 14)) == ("Вдшдж\t1,490.98", False, True)


@pytest.mark.parametrize("flat", "ー一")
def test_a_letter_that_is_one_level_stroke_is_not_taken_for_a_sliver_of_hidden_text(flat):
    def draw(canvas):
        canvas.rect(0, 0, 320, 260, fill=1)
        canvas.setFillGray(1)
        glyph_by_glyph(canvas, 40, 220, "a-b")

    assert in_script(draw, {"a": "セ", "-": flat, "b": "ル"}).text == f"セ{flat}ル"
