"""From an empty folder to a spreadsheet, through outages, with nothing but the page."""

import csv
import zipfile

from playwright.sync_api import expect

from extraction.server import outages
from tests.conftest import bill, truthful
from tests.scripted import error
from tests.server.page.driving import Slow, at_row, cell, choose, open_first_row, press, upload


def downloaded(page, label):
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path()


def test_a_view_is_described_tried_filled_extended_and_downloaded(serve, visit):
    served = serve()
    page = visit(served)
    page.get_by_label("Its name").fill("Bills")
    page.get_by_label("What to take").fill("the net amount\nthe total")
    page.get_by_role("button", name="Show the columns").click()
    expect(page.get_by_label("Type").first).to_have_value("decimal")
    page.get_by_label("Column's name").first.fill("net")
    page.reload()
    upload(page, "sample.txt", bill(5), "A document to try it on")
    expect(page.locator("tr", has_text="total")).to_contain_text("169.50")
    assert served.get("/views") == []

    page.get_by_role("button", name="Make this view").click()
    page.get_by_label("Batch").fill("March")
    sending = Slow(page, "**/api/files/**")
    upload(page, "Scan 10.02\u202fAM.txt", bill(1))
    sending.fail()
    page.get_by_role("button", name="Try again").click()
    upload(page, "b.txt", bill(2))
    page.get_by_label("Batch").fill("")
    upload(page, "c.txt", bill(3))
    expect(page.locator("tbody .badge:not(.pending)")).to_have_count(3)

    page.get_by_role("link", name="Columns").click()
    page.get_by_label("Name").fill("contact")
    page.get_by_label("What it holds").fill("Whom to ask about it\n")
    page.get_by_role("button", name="Add").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("link", name="Grid").click()
    expect(page.locator("td", has_text="Accounts Desk")).to_have_count(3)
    page.get_by_label("Batch").select_option("March")
    page.get_by_role("button", name="total").click()
    expect(page.locator("td.file")).to_have_text(["b.txt", "Scan 10.02\u202fAM.txt"])
    lines = csv.DictReader(downloaded(page, "CSV").read_text(encoding="utf-8").splitlines())
    assert [(line["total"], line["contact"]) for line in lines] == [
        ("139.50", "Accounts Desk"),
        ("129.50", "Accounts Desk"),
    ]
    assert "xl/workbook.xml" in zipfile.ZipFile(downloaded(page, "Excel")).namelist()


def test_a_built_in_view_is_one_click_and_the_owner_makes_and_revokes_a_colleagues_key(serve, visit):
    served = serve()
    page = visit(served)
    page.get_by_role("button", name="Use Receipts").click()
    expect(page.get_by_text("kept in incoming/Receipts/")).to_be_visible()
    page.get_by_role("link", name="Keys").click()
    page.get_by_label("Whose it is").press_sequentially("Front Desk's Zoë\n")
    key = page.get_by_label("The new key").input_value()
    page.reload()
    expect(page.get_by_label("The new key")).to_have_value(key)

    colleague = visit(served, f"#sign-in={key}")
    expect(colleague.locator("#bar")).to_contain_text("Front Desk's Zoë · reviewer")
    expect(colleague.get_by_role("link", name="Keys")).to_have_count(0)
    page.locator("tr", has_text="Zoë").get_by_role("button", name="Revoke").click()
    page.get_by_role("button", name="Revoke it").click()
    expect(colleague.get_by_role("heading", name="Sign in")).to_be_visible()


def test_an_outage_shows_on_every_screen_and_heals_unasked(served, visit, desk, monkeypatch):
    monkeypatch.setattr(outages, "FIRST_WAIT", 0.2)
    monkeypatch.setattr(outages, "LONGEST_WAIT", 1)
    desk.endpoint.handler = lambda request: error(503, "down for repairs", headers={"Retry-After": 600})
    page = visit(served, person="clerk")
    page.get_by_role("link", name="Upload").click()
    upload(page, "late.txt", bill(8, contact="Night Desk"))
    expect(page.locator("#outage")).to_contain_text("will be tried again")
    page.reload()
    expect(page.locator("tr", has_text="late.txt")).to_contain_text("pending")
    page.get_by_role("link", name="Grid").click()
    expect(page.locator("#outage")).to_contain_text("down for repairs")

    desk.endpoint.handler = truthful
    expect(page.locator("tr", has_text="late.txt")).to_contain_text("verified")
    expect(page.locator("#outage")).to_be_empty()


def test_a_reviewer_has_the_rows_read_that_a_command_left_pending(desk, serve, visit, metaviews):
    desk.bills(1)
    metaviews("run", "view.yaml", "inbox", *desk.flags, "--budget-tokens", "1")
    served = serve()
    page = visit(served, person="clerk")
    expect(page.locator("#outage")).to_contain_text("1 document not read yet")
    page.get_by_role("button", name="Try now").click()
    expect(page.locator("#outage")).to_be_empty()
    page.get_by_role("link", name="Grid").click()
    expect(page.locator("tr.line")).to_contain_text("verified")


def test_read_again_asks_the_model_and_an_approval_typed_ahead_does_not_cover_its_new_value(desk, serve, visit):
    desk.edit_view("rules:", "sign_off: always\nrules:")
    desk.put("inbox/a.txt", bill(1))
    desk.run(model="none")
    served = serve()
    page = visit(served)
    open_first_row(page)
    choose(page, "contact")
    reading = Slow(page, "**/re-extract")
    page.get_by_role("button", name="Read again").click()
    press(page, "a")
    reading.arrive()
    expect(cell(page, "contact").locator(".value")).to_have_text("Accounts Desk")
    expect(page.locator("#toast")).to_contain_text("was not sent")
    at_row(page, "a.txt")
    assert desk.endpoint.requests and served.row("a.txt")["status"] == "review"


def test_a_repeat_leads_to_the_first_bill_and_a_download_says_what_it_left_out(desk, serve, visit):
    layout = "exports: {small: {where: total < 130, columns: {No: number}}}"
    desk.edit_view("rules:", f"unique: [[number]]\n{layout}\nrules:")
    for name, text in {"a": bill(1), "b": bill(1) + "Reminder\n", "c": bill(2)}.items():
        desk.put(f"inbox/{name}.txt", text)
    desk.run()
    page = visit(serve())
    open_first_row(page)
    page.get_by_role("link", name="Compare with a.txt").click()
    at_row(page, "a.txt")
    page.get_by_role("link", name="Grid").click()
    page.get_by_role("button", name="Download").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option("small")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert download.value.path().read_text(encoding="utf-8").split() == ["No", "B-1001"]
    expect(page.get_by_role("dialog")).to_contain_text("Left out: 1 review.")
    expect(page.get_by_role("dialog")).to_contain_text("c.txt is left out")
