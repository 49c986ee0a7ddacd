"""Nothing typed is lost, and no key acts by accident, however slow or broken the network is."""

import pytest
from playwright.sync_api import expect

from tests.conftest import bill
from tests.server.page.driving import Slow, at_row, burst, cell, choose, edit, open_first_row, press


@pytest.fixture
def queue(desk, serve):
    """a.txt, b.txt and c.txt, in that order in the queue. They add up, and wait for a person's signature."""
    desk.edit_view("rules:", "sign_off: always\nrules:")
    for number, name in enumerate("cba"):
        desk.put(f"inbox/{name}.txt", bill(number))
    desk.run()
    return serve()


def test_a_save_that_lands_while_the_next_cell_is_typed_leaves_that_editor_and_the_note_alone(queue, visit):
    page = visit(queue)
    open_first_row(page)
    saving = Slow(page, "**/corrections")
    edit(page, "number", "B-77\n")
    edit(page, "contact", "Cl")
    saving.arrive()
    expect(cell(page, "number").locator(".value")).to_have_text("B-77")
    page.keyboard.type("ara 1")
    expect(page.get_by_label("contact")).to_have_value("Clara 1")

    saving = Slow(page, "**/corrections")
    page.keyboard.type("\nnRang her")
    saving.arrive()
    expect(cell(page, "contact").locator(".value")).to_have_text("Clara 1")
    page.keyboard.type(" again")
    expect(page.get_by_label("Note")).to_have_value("Rang her again")
    assert queue.row("a.txt")["status"] == "review"


def test_a_draft_outlasts_a_failed_save_a_click_escape_and_a_reload_and_stops_an_approval(queue, visit):
    page = visit(queue)
    open_first_row(page)
    saving = Slow(page, "**/corrections")
    edit(page, "contact", "Mirela\n")
    press(page, "a")
    saving.fail()
    expect(page.locator(".alerts")).to_contain_text("cannot be reached")
    expect(cell(page, "contact")).to_contain_text("You typed Mirela")

    edit(page, "contact", " Ionescu")
    edit(page, "number", "B-5")
    page.keyboard.press("Escape")
    page.reload()
    at_row(page, "a.txt")
    press(page, "a")
    expect(page.locator(".alerts")).to_contain_text("What you typed in number, contact is not saved")
    assert queue.row("a.txt")["version"] == 1

    edit(page, "number", "")
    page.get_by_role("button", name="Discard").click()
    edit(page, "contact", "\n")
    press(page, "a")
    at_row(page, "b.txt")
    row = queue.row("a.txt")
    assert (row["status"], row["values"]["contact"], row["values"]["number"]) == (
        "approved",
        "Mirela Ionescu",
        "B-1002",
    )


def test_words_and_numbers_typed_with_no_editor_open_become_a_draft_and_not_commands(queue, visit):
    page = visit(queue)
    open_first_row(page)
    choose(page, "contact")
    burst(page, "acme")
    expect(page.get_by_label("contact")).to_have_value("acme")
    choose(page, "total")
    expect(page.locator(".candidate").first).to_be_visible()
    burst(page, "-139.50")
    expect(page.get_by_label("total")).to_have_value("-139.50")
    assert queue.row("a.txt")["version"] == 1


def test_a_slow_click_on_the_page_does_not_replace_what_was_typed_since(queue, visit):
    page = visit(queue)
    open_first_row(page)
    picking = Slow(page, "**/text?*")
    page.get_by_title("B-1002").click()
    page.keyboard.type("B-9")
    with page.expect_response("**/text?*"):
        picking.arrive()
    page.keyboard.press("Enter")
    expect(cell(page, "number").locator(".value")).to_have_text("B-9")


def test_a_row_cannot_be_approved_while_its_page_is_blank_nor_twice_by_one_impatient_person(queue, visit):
    page = visit(queue)
    drawing = Slow(page, "**/image")
    page.get_by_text("a.txt").click()
    expect(page.get_by_text("Drawing the page")).to_be_visible()
    press(page, "a")
    expect(page.locator("#toast")).to_contain_text("not drawn yet")
    drawing.arrive()
    at_row(page, "a.txt")

    approving = Slow(page, "**/approve")
    press(page, "a")
    press(page, "a")
    page.get_by_role("button", name="Approve").dblclick()
    approving.arrive()
    at_row(page, "b.txt")
    assert [row["status"] for row in queue.rows()] == ["approved", "review", "review"]


def test_undo_reaches_another_row_only_while_the_page_offers_it(queue, visit):
    page = visit(queue)
    page.clock.install()
    open_first_row(page)
    press(page, "a")
    at_row(page, "b.txt")
    press(page, "u")
    at_row(page, "a.txt")
    assert queue.row("a.txt")["status"] == "review"

    press(page, "a")
    at_row(page, "b.txt")
    page.clock.fast_forward("01:00")
    press(page, "u")
    expect(page.get_by_role("dialog")).to_contain_text("Nobody has decided anything on this row")
    assert queue.row("a.txt")["status"] == "approved"


def test_of_two_people_on_one_row_the_later_keeps_the_draft_and_sees_who_changed_what(queue, visit):
    first, second = visit(queue, person="first"), visit(queue, person="second")
    for page in (first, second):
        open_first_row(page)
    edit(second, "contact", "Sales")
    edit(first, "contact", "Billing\n")
    expect(second.locator(".alerts")).to_contain_text("first corrected it")
    second.keyboard.type(" Desk\n")
    expect(second.locator(".alerts")).to_contain_text("nothing was saved")
    expect(second.locator(".alerts")).to_contain_text("contact: Accounts Desk -> Billing")
    expect(second.get_by_label("contact")).to_have_value("Sales Desk")
    assert queue.row("a.txt")["values"]["contact"] == "Billing"
    second.keyboard.press("Enter")
    expect(cell(second, "contact").locator(".value")).to_have_text("Sales Desk")


def test_the_next_row_skips_one_that_a_colleague_rejected_and_approving_that_one_asks_first(queue, visit):
    page = visit(queue)
    open_first_row(page)
    rejected = queue.row("b.txt")
    queue.post(f"/rows/{rejected['id']}/reject", seen=rejected["version"], note="Paid already")
    page.reload()
    at_row(page, "a.txt")
    page.keyboard.press("]")
    at_row(page, "c.txt")
    page.keyboard.press("[")
    at_row(page, "b.txt")
    press(page, "a")
    expect(page.get_by_role("dialog")).to_contain_text("Paid already")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert queue.row("b.txt")["status"] == "rejected"


def test_of_two_people_on_one_audit_a_right_does_not_erase_a_wrong_and_a_new_sample_asks_first(queue, visit):
    queue.post("/views/Bills/audit", size=1)
    first, second = visit(queue, person="first"), visit(queue, person="second")
    for page in (first, second):
        page.get_by_role("link", name="Audit").click()
        page.get_by_role("button", name="Go on checking").click()
        expect(page.locator(".paper img")).to_be_attached()
    press(first, "r")
    expect(first.locator("tbody")).to_contain_text("wrong first")
    press(second, "a")
    expect(second.locator("#toast")).to_contain_text("first found")
    expect(second.locator("tbody")).to_contain_text("wrong first")

    second.get_by_role("button", name="Draw a new sample").click()
    assert len(queue.get("/views/Bills/audit")["samples"]) == 1
    second.get_by_role("button", name="Draw it").click()
    second.get_by_role("button", name="Back").click()
    second.get_by_label("Sample").select_option(index=1)
    expect(second.locator("tbody")).to_contain_text("wrong first")


def test_the_owners_key_outlasts_a_reload_until_it_has_been_saved(serve, visit, metaviews):
    served = serve()
    link = metaviews("keys", "claim", "--url", served.url).out.strip()
    page = visit(served, link.removeprefix(f"{served.url}/"))
    page.get_by_label("Your name").press_sequentially("finance\n")
    key = page.get_by_label("Your key").input_value()
    page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_label("Your key")).to_have_value(key)
    page.get_by_label("I have saved it").check()
    page.get_by_role("button", name="Go on").click()
    expect(page.locator("#bar")).to_contain_text("finance · owner")
    assert served.ask(key, "GET", "/api/me").json()["role"] == "owner"
    assert "mv_" not in page.url and key not in page.evaluate("JSON.stringify(localStorage)")


def test_a_reload_and_going_back_keep_the_filters_the_order_and_the_place(queue, visit):
    page = visit(queue)
    page.get_by_role("link", name="Grid").click()
    page.get_by_label("Status").select_option("review")
    page.get_by_role("button", name="File").click()
    expect(page.locator("td.file")).to_have_text(["c.txt", "b.txt", "a.txt"])
    page.reload()
    expect(page.locator("td.file")).to_have_text(["c.txt", "b.txt", "a.txt"])
    open_first_row(page)
    page.keyboard.press("]")
    at_row(page, "b.txt")
    page.keyboard.press("Escape")
    expect(page.locator("tr.pointed td.file")).to_have_text("b.txt")
    row = queue.row("c.txt")
    queue.post(f"/rows/{row['id']}/approve", seen=row["version"])
    expect(page.get_by_label("Status").locator("option:checked")).to_have_text("review (2)")
