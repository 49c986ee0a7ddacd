import io
import json
import sqlite3
from contextlib import closing

import pytest
from reportlab.pdfgen.canvas import Canvas

from extraction.operations.files import folders
from extraction.operations.search.finding import related, search
from extraction.operations.search.indexing import catch_up
from extraction.store.database import Store
from tests.conftest import bill
from tests.scripted import error


@pytest.fixture
def store(desk):
    with Store(create=True) as opened:
        yield opened


def pdf(*pages):
    canvas = Canvas(file := io.BytesIO())
    for text in pages:
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def found(store, words, **keywords):
    return [(passage.kind, passage.file, passage.page) for passage in search(store, words, **keywords)]


def test_documents_critiques_and_notes_are_indexed_as_they_land(desk, store, metaviews):
    desk.put("inbox/terms.pdf", pdf("General terms", "Late payments bear interest"))
    desk.put("inbox/bad.txt", bill(1, total="1.00"))
    desk.run(model="none")
    folders.write(store, "state/plan.md", b"Chase the late supplier", "agent")
    assert store.one("SELECT count(*) FROM indexed") == 3
    assert sorted(found(store, "late")) == [("document", "inbox/terms.pdf", 2), ("note", "state/plan.md", None)]
    assert [file for _, file, _ in found(store, "129.50", kind="critique")] == ["inbox/bad.txt"]

    assert metaviews("reject", "bad.txt", "--note", "A reissue was promised").status == 0
    assert found(store, "reissue promise") == [("note", "inbox/bad.txt", None)]
    assert "inbox/terms.pdf, page 2\n  Late payments bear interest" in metaviews("search", "interest").out
    assert json.loads(metaviews("search", "nowhere", "--json").out) == []


def test_changed_file_is_found_by_its_new_words_and_an_answered_critique_is_gone(desk, store):
    desk.put("inbox/a.txt", bill(1, total="1.00", contact="Old Desk"))
    desk.run()
    desk.put("inbox/a.txt", bill(1, contact="New Desk"))
    desk.run()
    assert (len(found(store, "new")), found(store, "old"), found(store, "net", kind="critique")) == (1, [], [])


def test_file_that_no_view_reads_is_searchable_and_an_unreadable_one_is_no_obstacle(store):
    folders.write(store, "incoming/terms.pdf", pdf("Governed by the law of Ruritania"), "agent")
    folders.write(store, "state/blob", b"\0\1\2\3" * 50, "agent")
    assert not catch_up(store, seconds=-1) and catch_up(store)
    assert found(store, "ruritania") == [("document", "incoming/terms.pdf", 1)]


def test_words_are_found_however_they_are_typed_and_never_taken_as_syntax(store):
    text = (
        "Müller & Söhne, AT&T: B-1001 is 1,234.50 € (NOT paid)\n東京都の請求書です\n"
        + "filler words " * 400
        + "at long last"
    )
    folders.write(store, "state/note", text.encode(), "agent")
    for words in (
        "muller SOHNE",
        "AT&T",
        "b-1001",
        "1,234.50",
        "NOT (paid",
        "Müll*",
        "請求書",
        '"long last"',
        "is: ^b",
    ):
        assert found(store, words), words
    for words in ("b-100", "paid OR unpaid", '"last long"', "請書", "text:paid", 'paid"x'):
        assert not found(store, words), words
    assert "東京都の請求書です" in search(store, "請求書")[0].text


def test_passage_cannot_drive_the_terminal(store, metaviews):
    folders.write(store, "state/note", b"\x1b[2J[red]harmless\x1b]0;title\x07", "agent")
    shown = metaviews("search", "harmless").out
    assert "[red]harmless" in shown and "\x1b" not in shown


def test_forgotten_file_leaves_no_word_in_the_index_or_on_the_disk(desk, store, metaviews):
    for word in ("Quixotrab", "Zyzzogeton"):
        desk.put("inbox/secret.txt", bill(1, total="1.00", contact=word))
        desk.put("inbox/kept.txt", bill(2))
        desk.run()
    metaviews("reject", "secret.txt", "--note", "Xanthovex asked")
    assert len(found(store, "zyzzogeton", kind="document") + found(store, "xanthovex")) == 2
    store.close()
    assert metaviews("forget", "secret.txt", "--yes").status == 0

    on_disk = b"".join(path.read_bytes() for path in store.root.rglob("*") if path.is_file()).lower()
    assert [word for word in (b"uixotrab", b"yzzogeton", b"anthovex") if word in on_disk] == []
    with closing(sqlite3.connect(store.root / "workspace.sqlite")) as database:
        database.execute("INSERT INTO passage_words (passage_words, rank) VALUES ('integrity-check', 1)")
    assert "kept.txt" in metaviews("search", "B-1002").out


@pytest.fixture
def ask(desk, store, metaviews):
    folders.write(store, "state/a", b"Invoice 17 from Alder Print\nTotal:\t1,112.30\nPayable within 30 days", "agent")

    def asked(answer, *quotes, question="What is the total of invoice 17?", passage=1):
        cited = [{"passage": passage, "quote": quote} for quote in quotes]
        desk.endpoint.handler = lambda request: {"citations": cited, "answer": answer}
        return json.loads(metaviews("ask", question, "--json", *desk.flags).out)

    return asked


def test_answer_cites_the_documents_own_words_and_is_not_stored(ask, store):
    said = ask("Alder Print billed 1,112.30 on invoice 17.", "total: 1,112.30")
    assert said["answer"] == "Alder Print billed 1,112.30 on invoice 17."
    assert [(cited["file"], cited["quote"]) for cited in said["citations"]] == [("state/a", "Total: 1,112.30")]
    assert store.one("SELECT count(*) FROM replies") == 0


def test_answer_that_the_text_does_not_bear_out_is_not_given(ask):
    for answer, *quotes in [
        (None,),
        ("It is 1,112.30.",),
        ("It is 99.00.", "Total: 99.00"),
        ("It is 99.00.", "Total: 1,112.30"),
        ("It is 112.30.", "112.30"),
        ("It is 1,112.", "Total: 1,112"),
        ("It is -1,112.30.", "Total: 1,112.30"),
        ("It is 1,112.30 and is overdue.", "Total: 1,112.30", "overdue"),
        ("It is 1,112.30, owed to Birch Supplies.", "Total: 1,112.30"),
        ("Birch", "Alder Print"),
    ]:
        said = ask(answer, *quotes)
        assert (said["answer"], said["citations"]) == (None, []) and said["reason"], answer
    assert ask("It is 1,112.30.", "1,112.30", passage=2)["answer"] is None
    assert ask("Yes, it is 99.00.", "Total: 1,112.30", question="Is the total 99.00?")["answer"] is None


def test_passage_about_the_questions_subject_is_shown_first_though_others_share_more_words(store):
    for number in range(30):
        text = "Invoice total and due date" if number < 5 else "Something else"
        folders.write(store, f"state/{number}", text.encode(), "agent")
    folders.write(store, "state/german", b"Rechnung von Birkfeld Holz, zahlbar bis zum 19. April", "agent")
    assert related(store, ["Birkfeld", "invoice", "total", "due"], 3)[0].file == "state/german"


def test_no_model_is_asked_where_nothing_is_found_and_an_outage_is_no_answer(ask, desk, metaviews):
    assert ask("Paris", "Paris", question="Where is the capital of France?")["answer"] is None
    assert desk.endpoint.requests == []
    without = metaviews("ask", "What is the total?", "--model", "none")
    assert "cannot be answered" in without.out and "1,112.30" in without.out
    desk.endpoint.handler = lambda request: error(401, "bad key")
    assert metaviews("ask", "What is the total?", *desk.flags).status == 1
