"""A file that holds several documents gives a row for each, and everything else works by row."""

import json
from email.message import EmailMessage

import pytest

import extraction
from extraction.core.errors import UsageError
from tests.conftest import bill, truthful

TERMS = "Terms and conditions\n\n1. Goods remain ours until they are paid for.\n2. Claims must be made in writing.\n"
UNCLEAR = "Invoice number: B-7777\n\nFurther goods, as agreed.\n"


@pytest.fixture
def run(desk):
    desk.edit_view("rules:", "about: an invoice\nunique: [[number]]\nrules:")

    def run(*pages, **keywords):
        """Each row's name, status and number."""
        if pages:
            desk.put("inbox/stack.txt", "\f".join(pages))
        frame = desk.run(out="out.jsonl", **keywords).frame()
        return [(file.removeprefix("inbox/"), *rest) for file, *rest in frame["file", "status", "number"].rows()]

    return run


def lines(desk):
    return [json.loads(line) for line in (desk.folder / "out.jsonl").read_text(encoding="utf-8").splitlines()]


def verified(*numbers, file="stack.txt"):
    return [(f"{file}#{part}", "verified", f"B-{1000 + number}") for part, number in enumerate(numbers, 1)]


def test_stack_from_one_sender_gives_a_row_a_document(desk, run):
    assert run(bill(1), TERMS, bill(2), bill(2), bill(3), batch="march") == verified(1, 2, 3)
    found = [(row["file"], row["part"], row["pages"], row["cells"]["total"]["page"]) for row in lines(desk)]
    assert found == [
        ("inbox/stack.txt", 1, [1, 2], 1),
        ("inbox/stack.txt", 2, [3, 4], 3),
        ("inbox/stack.txt", 3, [5], 5),
    ]
    assert extraction.Workspace().grid("Bills", batch="march").frame().height == 3
    assert sum(row["usage"]["calls"] for row in lines(desk)) == len(desk.endpoint.requests)
    desk.endpoint.requests.clear()
    assert (run(), desk.endpoint.requests) == (verified(1, 2, 3), [])


def test_one_document_looks_as_it_always_did(desk, run):
    assert run(bill(1), TERMS, bill(1)) == [("stack.txt", "verified", "B-1001")]
    assert not {"part", "pages"} & lines(desk)[0].keys()


def test_message_gives_a_row_for_each_attached_invoice(desk, run):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = "sales@example.com", "accounts@example.org", "Two bills"
    message.set_content("Both are attached.")
    for name, text in (("one.txt", bill(1)), ("terms.txt", TERMS), ("two.txt", bill(2))):
        message.add_attachment(text, filename=name)
    desk.put("inbox/mail.eml", bytes(message))
    assert run() == verified(1, 2, file="mail.eml")


def test_commands_take_a_part_and_refuse_the_bare_path(desk, run, metaviews):
    run(bill(1), bill(2), bill(1) + "Sent again.")
    refused = metaviews("approve", "stack.txt")
    assert (refused.status, "inbox/stack.txt#2 (page 2)" in " ".join(refused.err.split())) == (2, True)
    assert "inbox/stack.txt#1 already has" in lines(desk)[2]["problems"][0]["message"]
    assert metaviews("correct", "stack.txt#2", "contact", "Leeds").status == 0
    assert metaviews("reject", "stack.txt#1").status == 0
    assert [status for _, status, _ in run()] == ["rejected", "verified", "verified"]
    assert lines(desk)[1]["cells"]["contact"]["page"] == 2
    history = json.loads(metaviews("history", "stack.txt#2", "--json").out)
    assert [version["action"] for version in history][-3:] == ["corrected", "offered", "extracted"]
    metaviews("export", "out.csv")
    assert "inbox/stack.txt#3" in (desk.folder / "out.csv").read_text(encoding="utf-8")


def test_copy_of_a_stack_is_a_duplicate_part_for_part(desk, run):
    desk.put("inbox/z.txt", bill(1) + "\f" + bill(2))
    assert run(bill(1), bill(2)) == [
        *verified(1, 2),
        ("z.txt#1", "duplicate", "B-1001"),
        ("z.txt#2", "duplicate", "B-1002"),
    ]
    extraction.Workspace().grid("Bills").reject("stack.txt#2")
    assert run(bill(5)) == [
        ("stack.txt", "verified", "B-1005"),
        *verified(1, file="z.txt"),
        ("z.txt#2", "rejected", "B-1002"),
    ]


@pytest.mark.parametrize(("said", "rows"), [(None, 1), (False, 1), (True, 2)])
def test_model_is_asked_about_an_unclear_boundary(desk, run, said, rows):
    desk.endpoint.handler = lambda request: {"begins_new": said} if "begins_new" in request.keys else truthful(request)
    found = run(bill(1), UNCLEAR)
    assert len(found) == rows
    doubts = [problem["page"] for problem in lines(desk)[0]["problems"] if problem["code"] == "doubtful_boundary"]
    assert doubts == ([2] if said is None else [])


def test_person_splits_and_joins_and_no_run_overrules_them(desk, run, metaviews):
    run(bill(1), UNCLEAR, bill(3))
    assert {cell["status"] for cell in lines(desk)[0]["cells"].values()} == {"review"}
    assert metaviews("split", "stack.txt#1", 3).status == 2
    metaviews("reject", "stack.txt#2")
    assert metaviews("split", "stack.txt#1", 2).status == 0
    assert run()[::2] == [*verified(1), ("stack.txt#3", "rejected", "B-1003")]
    assert metaviews("join", "stack.txt#3").status == 0
    desk.edit_view("The tax,", "The sales tax,")
    run()
    assert [row["pages"] for row in lines(desk)] == [[1], [2, 3]]
    assert "pages_changed" in [problem["code"] for problem in lines(desk)[1]["problems"]]
    metaviews("split", "stack.txt#2", 3)
    assert run()[2] == ("stack.txt#3", "rejected", "B-1003")


def test_view_can_turn_splitting_off(desk, run):
    run(bill(1), bill(2))
    desk.edit_view("rules:", "split: false\nrules:")
    assert [row[:2] for row in run()] == [("stack.txt", "review")]


def test_forgetting_a_part_erases_it_alone(desk, run, metaviews):
    run(bill(1), bill(2, contact="Quillfeather Desk"), bill(3))
    metaviews("approve", "stack.txt#3")
    assert metaviews("forget", "stack.txt#2", "--yes").status == 0
    kept = b"".join(path.read_bytes() for path in (desk.folder / ".metaviews").rglob("*") if path.is_file())
    assert b"quillfeath" not in kept.lower()
    grid = extraction.Workspace().grid("Bills")
    assert grid.frame()["file", "status"].rows() == [
        ("inbox/stack.txt#1", "verified"),
        ("inbox/stack.txt#3", "approved"),
    ]
    with pytest.raises(UsageError, match="Name one of"):
        grid.history("stack.txt#2")
    assert run() == [*verified(1, 2), ("stack.txt#3", "approved", "B-1003")]


def test_eval_scores_each_labelled_part(desk, run, metaviews):
    run(bill(1), bill(2))
    desk.put("labels.csv", "file,number\nstack.txt#1,B-1001\nstack.txt#2,B-1002\nstack.txt#3,B-1003\n")
    scored = json.loads(metaviews("eval", "view.yaml", "inbox", "--truth", "labels.csv", "--json", *desk.flags).out)
    assert [mistake["file"] for mistake in scored["mistakes"]] == ["stack.txt#3"]
