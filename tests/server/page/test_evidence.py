"""What the page shows of why a cell stands as it does."""

from playwright.sync_api import expect

from tests.conftest import bill
from tests.documents.making import pdf
from tests.server.page.driving import at_row, cell, choose, open_first_row, press

LINES = """\
name: Bills
sign_off: always
columns:
  lines:
    description: One entry a line of the table
    items: {description: What was sold, amount: {description: The amount, type: decimal}}
"""
LONG = "Oak planks, planed on both sides and cut to length"


def sheet(*lines):
    """A page of (text, amount) lines."""

    def draw(canvas):
        canvas.setFont("Helvetica", 10)
        for at, (text, amount) in enumerate(lines):
            canvas.drawString(20, 230 - 16 * at, text)
            canvas.drawRightString(380, 230 - 16 * at, amount)

    return draw


def test_an_ambiguous_date_shows_its_print_and_both_readings_and_a_sum_its_operands(desk, serve, visit):
    desk.edit_view("  contact:", "  issued: {description: The invoice date, type: date, labels: [Date]}\n  contact:")
    desk.put(
        "inbox/a.txt", "INVOICE\n\nDate: 03/04/2026\n\nNet: 100.00\nState tax: 6.00\nCity tax: 2.25\nTotal: 108.25\n"
    )
    desk.run(model="none")
    served = serve()
    page = visit(served)
    open_first_row(page)
    choose(page, "tax")
    expect(page.locator(".derivation")).to_contain_text("6.00 + 2.25")
    expect(page.locator(".mark.chosen")).to_have_text(["A", "B"])

    choose(page, "issued")
    expect(cell(page, "issued").locator(".problems").first).to_contain_text("Is that what it means?")
    expect(page.get_by_role("img", name="The print, enlarged")).to_be_visible()
    readings = page.locator(".candidate strong").all_inner_texts()[:2]
    assert sorted(readings) == ["2026-03-04", "2026-04-03"]
    press(page, "2")
    expect(cell(page, "issued").locator(".value")).to_have_text(readings[1])


def test_a_name_that_a_table_spells_otherwise_is_matched_with_one_key_and_stays_as_printed(desk, serve, visit):
    desk.put("desks.csv", "name,code\nAccounting Desk,D-7\nWarehouse,D-9\n")
    desk.edit_view("rules:", "lookups: [{file: desks.csv, columns: {contact: name}, match: name}]\nrules:")
    desk.put("inbox/a.txt", bill(1))
    desk.run()
    served = serve()
    page = visit(served)
    open_first_row(page)
    choose(page, "contact")
    expect(page.locator(".candidate").first).to_contain_text("Accounting Desk")
    press(page, "1")
    expect(page.locator("aside header .badge")).to_have_text("verified")
    assert served.row("a.txt")["values"]["contact"] == "Accounts Desk"
    page.get_by_role("button", name="Take back").click()
    expect(page.locator("aside header .badge")).to_have_text("review")


def test_line_items_are_marked_on_every_page_edited_in_place_and_compared_by_line(desk, serve, visit):
    heading = ("Description", "Amount")
    pages = sheet(heading, (LONG, "120.00"), ("Hinges", "14.00")), sheet(heading, ("Varnish", "31.50"))
    desk.put("view.yaml", LINES)
    desk.put("inbox/a.pdf", pdf(*pages, size=(400, 260)))
    desk.run(model="none")
    page = visit(serve())
    open_first_row(page)
    expect(page.locator(".paper[data-page='1'] .mark.entry")).to_have_text(["1", "2"])
    expect(page.locator(".paper[data-page='2'] .mark.entry")).to_have_text(["3"])

    page.keyboard.press("e")
    first = page.get_by_label("description").first
    expect(first).to_have_value(LONG)
    assert first.evaluate("(e) => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
    page.get_by_role("button", name="Add a line above").nth(1).click()
    page.keyboard.type("Delivery\t14.00")
    expect(page.locator("form.details")).to_contain_text("line 2 not found on the page")
    page.keyboard.press("Enter")
    expect(cell(page, "lines").locator(".value")).to_have_text("4 lines")
    page.keyboard.press("h")
    expect(page.locator(".versions li").first).to_contain_text("lines: line 2 added")
    expect(page.locator("dialog .records tbody tr")).to_have_text(["2, added Delivery 14.00"])


def test_a_file_is_split_between_its_pages_and_joined_again(desk, serve, visit):
    desk.edit_view("rules:", "sign_off: always\nrules:")
    pages = sheet(*((line, "") for line in bill(1).splitlines())), sheet(("Terms of delivery", ""))
    desk.put("inbox/a.pdf", pdf(*pages, size=(400, 260)))
    desk.run(model="none")
    served = serve()
    page = visit(served)
    open_first_row(page)
    page.get_by_role("button", name="Split before page 2").click()
    page.get_by_role("button", name="Split it").click()
    at_row(page, "a.pdf#1")
    page.get_by_role("link", name="The next document: page 2").click()
    at_row(page, "a.pdf#2")
    expect(page.get_by_title("delivery")).to_be_attached()
    page.get_by_role("button", name="Join them").click()
    page.get_by_role("dialog").get_by_role("button", name="Join them").click()
    at_row(page, "a.pdf")
    assert len(served.rows()) == 1
