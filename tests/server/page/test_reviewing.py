"""Settling rows, and the lists."""

from decimal import Decimal

from playwright.sync_api import expect

import extraction
from extraction.operations.access import keys
from extraction.store.database import Store
from tests.conftest import bill
from tests.server.conftest import MISADDED, eventually
from tests.server.page.driving import at_row, cell, open_first_row, press

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"


def verified_totals():
    return extraction.Workspace().grid("Bills").verified()["total"].to_list()


def test_a_flagged_invoice_is_settled_from_its_page_in_four_clicks_and_keystrokes(served, visit):
    page = visit(served)
    open_first_row(page)
    expect(page.locator(".problems")).to_contain_text("189.50")
    expect(page.locator(".mark.review")).to_have_count(3)

    cell(page, "total").locator(".summary").click()
    page.get_by_title("189.50", exact=True).click()
    page.keyboard.press("Enter")
    press(page, "a")

    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert served.row("misadded")["status"] == "approved"
    assert Decimal("189.50") in verified_totals()


def test_the_keyboard_alone_takes_a_candidate_approves_moves_on_and_undoes(desk, serve, visit):
    desk.put("inbox/large.txt", MISADDED)
    desk.put("inbox/a-small.txt", bill(1, total="500.00"))
    desk.run()
    served = serve()
    page = visit(served)
    open_first_row(page)
    expect(page.locator("aside h1")).to_have_text("large.txt")
    page.keyboard.type("jjjjk")
    press(page, cell(page, "total").locator(".candidate", has_text="189.50").locator("kbd").inner_text())
    press(page, "a")
    at_row(page, "a-small.txt")
    assert verified_totals() == [Decimal("189.50")]
    press(page, "u")
    expect(page.locator("aside h1")).to_have_text("large.txt")
    assert served.row("large")["status"] != "approved"


def test_rules_are_checked_while_typing_and_overruling_one_asks_for_a_note(served, visit):
    page = visit(served)
    open_first_row(page)
    page.keyboard.type("jjjjke189.50")
    expect(page.get_by_text("No rule fails now")).to_be_visible()
    page.keyboard.type("x")
    expect(page.locator(".problems")).to_contain_text("takes a number")
    page.get_by_role("button", name="Discard").click()
    press(page, "a")
    expect(page.get_by_label("Note")).to_be_focused()
    page.keyboard.type("Pay as printed\n")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert Decimal("999.00") in verified_totals() and served.row("misadded")["notes"][0]["note"] == "Pay as printed"


def test_a_stale_decision_is_refused_and_history_restores(served, visit):
    page, row = visit(served), served.row("misadded")
    open_first_row(page)
    served.post(f"/rows/{row['id']}/corrections", seen=row["version"], column="total", value="189.50")
    expect(page.get_by_role("alert")).to_contain_text("has changed since you opened it")
    press(page, "r")
    expect(page.get_by_role("alert")).to_contain_text("nothing was saved")
    expect(cell(page, "total")).to_contain_text("189.50")
    assert served.row("misadded")["status"] == "verified"
    press(page, "h")
    expect(page.locator("dialog tr", has_text="total")).to_contain_text("999.00")
    page.get_by_role("button", name="Restore").click()
    expect(cell(page, "total").locator(".value")).to_have_text("999.00")


def test_markup_and_formulas_in_documents_stay_text_and_an_uploaded_page_never_runs(desk, serve, visit):
    for number, seller in enumerate([SCRIPT, "=SUM(A1:A9)"]):
        desk.put(f"inbox/{number}.txt", bill(number, total="999.00", contact=seller))
    desk.run()
    served = serve()
    page = visit(served)
    for seller in (SCRIPT, "=SUM(A1:A9)"):
        expect(page.locator("td", has_text=seller)).to_have_text(seller)
    page.get_by_text(SCRIPT).click()
    expect(cell(page, "contact").locator(".value")).to_have_text(SCRIPT)

    press(page, "o")
    document = f"<!doctype html><html><body><p>Total: 5.00</p>{SCRIPT}</body></html>".encode()
    page.locator("input[type=file]").set_input_files({"name": "<b>.html", "mimeType": "text/html", "buffer": document})
    expect(page.locator(".column .badge:not(.pending)")).to_be_visible()
    page.get_by_role("link", name="<b>.html").click()
    expect(page.locator(".paper img")).to_have_js_property("complete", True)
    expect(page.get_by_title("5.00", exact=True)).to_be_attached()
    assert page.evaluate("window.ran") is None and len(page.frames) == 1


def test_the_grid_filters_and_follows_changes_and_the_other_screens_work(served, visit, desk):
    page = visit(served)
    expect(page.locator("tr.line")).to_have_count(1)
    page.keyboard.press("g")
    expect(page.locator("tr.line")).to_have_count(4)
    page.get_by_label("Column").select_option("total")
    page.get_by_label("Condition").select_option("min")
    page.get_by_label("Value").press_sequentially("135\n")
    expect(page.locator("td.file")).to_have_text(["002.txt", "misadded.txt"])
    desk.put("inbox/later.txt", bill(9))
    desk.run()
    expect(page.locator("td.file")).to_have_text(["002.txt", "later.txt", "misadded.txt"])

    page.keyboard.press("t")
    expect(page.locator(".figure", has_text="model calls")).to_contain_text(str(len(desk.endpoint.requests)))
    page.keyboard.press("l")
    expect(page.locator("tr", has_text="misadded.txt needs review")).to_be_visible()
    page.keyboard.press("s")
    page.get_by_label("Cells to draw").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".paper img")).to_be_attached()
    press(page, "a")
    expect(page.locator(".figure").first).to_contain_text("1 of 1")


def test_a_list_of_records_is_edited_as_a_table(desk, serve, visit):
    lines = "  lines:\n    description: One entry a line\n    items: {what: What was sold, amount: The amount}\nrules:"
    desk.edit_view("rules:", lines)
    desk.put("inbox/a.txt", MISADDED)
    desk.run(model="none")
    served = serve()
    page = visit(served)
    open_first_row(page)
    page.keyboard.type("jjjjjeGoods")
    page.keyboard.press("Tab")
    page.get_by_title("170.00", exact=True).click()
    page.keyboard.press("Enter")
    assert eventually(lambda: served.row("a.txt")["values"]["lines"]) == [{"what": "Goods", "amount": "170.00"}]


def test_a_viewer_signs_in_with_a_key_and_is_offered_no_changes(served, visit):
    page = visit(served, "")
    page.get_by_label("Key").press_sequentially("wrong\n")
    expect(page.get_by_role("alert")).to_contain_text("unknown")
    page.get_by_label("Key").fill(served.key("viewer"))
    page.keyboard.press("Enter")
    page.get_by_text("misadded.txt").click()
    expect(page.locator(".paper img")).to_be_visible()
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Key", exact=True)).to_be_visible()


def test_the_queue_opens_on_one_batch_and_can_show_another_or_all(desk, serve, visit):
    for number, month in enumerate(["2026-11", "2026-12"]):
        desk.run(desk.put(f"inbox/{month}.txt", bill(number, total="999.00")), batch=month)
    with Store() as store:
        token = keys.sign_in_link(store, keys.local_principal())
    page = visit(serve(), keys.link("", "sign-in", token, "view=Bills&batch=2026-12").lstrip("/"))
    expect(page.locator("td.file")).to_have_text(["2026-12.txt"])
    page.get_by_label("Batch").select_option("2026-11")
    expect(page.locator("td.file")).to_have_text(["2026-11.txt"])
    page.get_by_label("Batch").select_option("")
    expect(page.locator("td.file")).to_have_count(2)


def test_the_queue_is_ordered_by_the_total_though_another_amount_follows_it(desk, serve, visit):
    desk.edit_view("  contact:", "  deposit: {description: The deposit, type: decimal}\n  contact:")
    for name, total in {"a": "500.00", "b": "900.00", "c": "700.00"}.items():
        desk.put(f"inbox/{name}.txt", bill(1, total=total))
    desk.run()
    expect(visit(serve()).locator("td.file")).to_have_text(["b.txt", "c.txt", "a.txt"])
