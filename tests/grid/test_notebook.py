from decimal import Decimal

import pytest
from PIL import Image, ImageColor

import extraction
from extraction.grid.display import drawing
from extraction.grid.display.palette import PALETTE
from extraction.grid.display.pictures import SCALE
from tests.conftest import bill, truthful


def test_grid_draws_its_doubts_first_with_their_reasons(month, monkeypatch):
    monkeypatch.setattr(drawing, "NOTEBOOK_ROWS", 2)
    html = month._repr_html_()
    assert f'background:{PALETTE["review"].paper}" title="review' in html
    assert all(text in html for text in ("139.50, not 999.00", "The file is empty", "3 more rows", "2 verified"))
    assert "inbox/a.txt" not in html


def test_show_marks_the_value_where_it_is_printed(month):
    month.show("misadds.txt", "total").save("total.png")
    box = month.cells().filter(file="inbox/misadds.txt", column="total")["box"].item()
    ink = ImageColor.getrgb(PALETTE["review"].ink)
    with Image.open("total.png") as page:
        marked = page.getchannel("R").point(lambda red: 255 * (red == ink[0]))
        marked.paste(0, mask=page.getchannel("B").point(lambda blue: 255 * (blue != ink[2])))
    assert marked.getbbox() == pytest.approx([edge * SCALE for edge in box], abs=6)


def test_show_of_a_copy_and_of_a_file_with_no_page(month):
    assert "total = 129.50: verified" in repr(month.show("copy.txt", "total"))
    with pytest.raises(extraction.MetaviewsError, match=r"inbox/nothing\.txt: The file is empty"):
        month.show("nothing.txt")


def test_report_counts_what_a_re_extraction_mended(desk):
    def wrong_at_first(request):
        return truthful(request) | ({"contact": "Nobody Printed"} if len(desk.endpoint.requests) == 1 else {})

    desk.endpoint.handler = wrong_at_first
    desk.put("inbox/a.txt", bill(1))
    desk.put("inbox/copy.txt", bill(1))
    usage = desk.rows()["a.txt"]["usage"]
    report = extraction.Workspace().grid("Bills").report()
    assert "first reading: 4 (80%)" in repr(report)
    assert "5 (100%)" in repr(report)
    assert "contact · not_on_page: 1 cleared" in repr(report)
    assert f"{usage['prompt_tokens']:,} prompt and {usage['completion_tokens']:,} completion" in repr(report)
    assert report._repr_html_().count("<svg") == 3


def test_decisions_are_versioned_and_can_be_undone(month):
    corrected = month.correct("misadds.txt", "total", Decimal("139.50"), note="Confirmed")
    assert corrected.verified()["total"].to_list() == [Decimal("139.50")]
    assert month.history("misadds.txt", "total").select("action", "value", "status", "note").rows() == [
        ("extracted", "999.00", "review", None),
        ("corrected", "139.50", "approved", "Confirmed"),
    ]
    assert month.undo("misadds.txt").frame().select("status", "total").row(0) == ("review", Decimal("999.00"))
    with pytest.raises(extraction.MetaviewsError, match="note"):
        month.approve("misadds.txt")
    month.approve("misadds.txt", note="As printed")
    month.reject("a.txt")
    assert month.verified()["file"].to_list() == ["inbox/b.txt", "inbox/misadds.txt"]


def test_re_extract_asks_the_runs_model_and_warns_when_it_has_none(desk):
    desk.bills(1)
    grid, asked = desk.run(), len(desk.endpoint.requests)
    grid.re_extract("000.txt", "total", note="It may be the net amount")
    assert len(desk.endpoint.requests) > asked
    with pytest.warns(UserWarning, match="in review"):
        assert grid.re_extract("000.txt", "net", model="none").verified().is_empty()
