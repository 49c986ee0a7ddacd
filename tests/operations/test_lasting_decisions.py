"""A decision belongs to the document's content: it outlasts any move, reuse of a name, or edit of the view."""

import random
import re
from pathlib import Path

import pytest

from extraction.operations.review import decide
from extraction.store import listing, views
from extraction.store.review import versions
from tests.conftest import VIEW, bill

CONTACT = "  contact: {description: Whom to ask about it, type: text}\n"
NUMBER = "The invoice number, type: text"


def run(desk):
    return desk.rows()


def move(desk, old, new):
    (desk.folder / "inbox" / old).rename(desk.folder / "inbox" / new)


@pytest.fixture
def scan(desk):
    desk.edit_view(CONTACT, "")
    desk.put("inbox/scan.txt", bill(1))
    assert run(desk)["scan.txt"]["status"] == "verified"


@pytest.mark.parametrize("archived", ["a.txt", "z.txt"])
def test_rejected_invoice_stays_rejected_when_moved_and_its_name_is_reused(desk, workspace, scan, archived):
    decide.reject(*workspace.at("scan.txt"), None, "ann", "Not ours")
    move(desk, "scan.txt", archived)
    desk.put("inbox/scan.txt", bill(2))
    assert {name: row["status"] for name, row in run(desk).items()} == {archived: "rejected", "scan.txt": "verified"}
    store, head = workspace.at(archived)
    assert [made.note for made in versions.notes(store, head.id)] == ["Not ours"]
    assert decide.undo(store, head, "ann").status == "verified"


def test_correction_goes_to_the_archived_copy_when_the_original_is_overwritten(desk, workspace, scan):
    decide.correct(*workspace.at("scan.txt"), "number", "X-1", "ann")
    desk.put("inbox/z.txt", bill(1))
    assert run(desk)["z.txt"]["status"] == "duplicate"
    desk.put("inbox/scan.txt", bill(2))
    assert {name: row["values"]["number"] for name, row in run(desk).items()} == {"scan.txt": "B-1002", "z.txt": "X-1"}


def test_approved_invoice_that_moves_still_holds_its_repeat(desk, workspace, scan):
    desk.edit_view("rules:", "unique: [[number]]\nrules:")
    run(desk)
    decide.approve(*workspace.at("scan.txt"), None, "ann")
    desk.put("inbox/t.txt", bill(1) + "A reminder.\n")
    assert run(desk)["t.txt"]["status"] == "review"
    move(desk, "scan.txt", "z.txt")
    desk.put("inbox/scan.txt", bill(2))
    assert [row["status"] for row in run(desk).values()] == ["verified", "review", "approved"]


def test_overruled_value_is_held_while_the_persons_does_not_fit_the_type(desk, workspace, scan):
    desk.put("inbox/scan.txt", bill(1).replace("B-1001", "1001"))
    run(desk)
    decide.correct(*workspace.at("scan.txt"), "number", "unreadable", "ann")
    desk.edit_view(NUMBER, "The invoice number, type: integer")
    cell = run(desk)["scan.txt"]["cells"]["number"]
    assert (cell["status"], cell["problems"][-1]["code"]) == ("review", "decision_unfit")
    desk.edit_view("The invoice number, type: integer", NUMBER)
    row = run(desk)["scan.txt"]
    assert (row["status"], row["values"]["number"]) == ("verified", "unreadable")


class Office:
    """Does things at random, and keeps its own account of what people have decided on each document."""

    NAMES = ("a.txt", "b.txt", "c.txt", "d.txt")

    def __init__(self, desk, workspace, seed):
        self.desk, self.workspace, self.random = desk, workspace, random.Random(seed)
        self.decided = {number: [] for number in range(4)}
        self.number_type = "text"

    def files(self):
        return sorted(path.name for path in (self.desk.folder / "inbox").iterdir())

    def document_in(self, name):
        return int(re.search(r"100(\d)", (self.desk.folder / "inbox" / name).read_text())[1])

    def overwrite(self):
        self.desk.put(f"inbox/{self.random.choice(self.NAMES)}", bill(self.random.randrange(4)).replace("B-", ""))

    def move(self):
        inbox = self.desk.folder / "inbox"
        (inbox / self.random.choice(self.files())).replace(inbox / self.random.choice(self.NAMES))

    def edit_view(self):
        self.number_type = self.random.choice(["text", "text", "integer", None])
        view = VIEW.replace(CONTACT, "").replace(NUMBER, f"The invoice number, type: {self.number_type}")
        self.desk.put("view.yaml", view if self.number_type else re.sub("  number: .*\n", "", view))

    def decide(self):
        self.run()
        name = self.random.choice(self.files())
        store, head = self.workspace.at(name)
        if head.duplicate_of:
            return
        decided, action = self.decided[self.document_in(name)], self.random.choice(["correct", "reject", "undo"])
        if action == "correct" and self.number_type == "text":
            decided.append(f"X-{self.random.randrange(1000)}")
            decide.correct(store, head, "number", decided[-1], "ann")
        elif action == "reject":
            decided.append("rejected")
            decide.reject(store, head, None, "ann")
        elif action == "undo" and decided:
            decided.pop()
            decide.undo(store, head, "ann")

    def run(self):
        self.desk.run()
        store = self.workspace.store
        edition = views.current(store, "Bills")
        for name in self.files():
            head = self.workspace.at(name)[1]
            (row,) = listing.records(store, edition, [head.duplicate_of or head.id])
            decided = self.decided[self.document_in(name)]
            corrections = [entry for entry in decided if entry != "rejected"]
            assert (row["status"] == "rejected") == ("rejected" in decided), Path(row["file"]).name
            if self.number_type == "text" and corrections:
                assert (row["values"]["number"], row["cells"]["number"]["status"]) == (corrections[-1], "approved")
            elif self.number_type:
                assert row["cells"]["number"]["status"] not in ("approved", "verified" if corrections else None)


@pytest.mark.filterwarnings("ignore:Vanished")
@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_runs_moves_overwrites_and_edits_loses_a_decision(desk, workspace, seed):
    office = Office(desk, workspace, seed)
    office.overwrite()
    steps = [
        office.overwrite,
        office.overwrite,
        office.move,
        office.edit_view,
        office.decide,
        office.decide,
        office.run,
    ]
    for _ in range(60):
        office.random.choice(steps)()
    office.run()
    assert any(office.decided.values())
