import json
import subprocess
import sys

import pytest

from extraction.cli.terminal import safe
from tests.conftest import bill, truthful
from tests.scripted import error


def test_run_says_where_documents_go_what_came_of_them_and_what_to_type_next(desk, metaviews):
    desk.bills(2)
    desk.put("inbox/misadds.txt", bill(7, total="999.00"))
    done = metaviews("run", "view.yaml", "inbox", *desk.flags)
    assert done.status == 0
    assert f"Documents go to scripted at {desk.endpoint.url}" in done.err
    assert "3 rows: 2 verified, 1 review" in done.out
    assert f"{len(desk.endpoint.requests)} model calls" in done.out
    assert "999.00?" in done.out
    assert done.out.endswith("Next: metaviews explain inbox/misadds.txt\n")
    assert metaviews("run", "view.yaml", "inbox", "--strict", *desk.flags).status == 3


def test_failed_file_exits_with_1_and_says_why(desk, metaviews):
    desk.bills(1)
    desk.put("inbox/empty.pdf", b"")
    done = metaviews("run", "view.yaml", "inbox", "--model", "none", "--strict")
    assert done.status == 1
    assert "inbox/empty.pdf: The file is empty" in done.out


def test_refused_key_exits_with_1_and_one_line(desk, metaviews):
    desk.bills(3)
    desk.endpoint.handler = lambda request: error(401, "bad key")
    done = metaviews("run", "view.yaml", "inbox", "--out", "out.jsonl", *desk.flags)
    assert (done.status, len(desk.exported())) == (1, 3)
    assert len(done.err.splitlines()) == 2  # where documents go, and why they did not


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nope.yaml", "inbox"], "no such view"),
        (["view.yaml", "inbx"], "no such file or folder"),
        (["view.yaml", "inbox", "--out", "grid.doc"], ".jsonl"),
        (["view.yaml", "inbox", "--out", "nowhere/grid.csv"], "no folder nowhere"),
        (["view.yaml", "inbox", "--concurrency", "0"], "1 or more"),
        (["view.yaml", "inbox", "--model", "mystery"], "--base-url"),
    ],
)
def test_wrong_argument_exits_with_2_before_any_work(desk, metaviews, arguments, cause):
    desk.bills(1)
    done = metaviews("run", *arguments)
    assert done.status == 2
    assert cause in done.err
    assert not (desk.folder / ".metaviews").exists()


def test_cost_is_shown_where_prices_are_given(desk, metaviews):
    desk.bills(1)
    desk.put("models.toml", "[extractor]\nprices = {input = 100, output = 100}\n")
    assert ", cost 0." in metaviews("run", "view.yaml", "inbox", "--config", "models.toml", *desk.flags).out


def test_password_opens_a_file_that_failed_without_it_and_is_not_stored(desk, metaviews):
    from reportlab.pdfgen.canvas import Canvas

    page = Canvas("locked.pdf", encrypt="open-sesame")
    page.drawString(72, 700, "Invoice number: B-77")
    page.save()
    command = ["run", "view.yaml", "locked.pdf", "--model", "none"]
    assert metaviews(*command).status == 1
    assert "B-77" in metaviews(*command, "--password", "wrong", "--password", "open-sesame").out
    assert not any(b"open-sesame" in path.read_bytes() for path in (desk.folder / ".metaviews").glob("*.*"))


def test_explain_tells_a_repair_attempt_by_attempt(desk, metaviews):
    desk.bills(1)

    def wrong_at_first(request):
        desk.endpoint.handler = truthful
        return truthful(request) | {"contact": "Invented Desk"}

    desk.endpoint.handler = wrong_at_first
    assert "1 cell repaired" in metaviews("run", "view.yaml", "inbox", *desk.flags).out
    story = metaviews("explain", "000.txt", "contact").out
    places = [story.index(part) for part in ("First reading", "Invented Desk", "Re-extraction 1", '"Accounts Desk"')]
    assert places == sorted(places)
    assert 'Did you mean "contact"' in metaviews("explain", "000.txt", "contcat").err
    assert metaviews("explain", "other.txt").status == 2


def test_text_from_documents_and_models_stays_text(desk, metaviews, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("COLUMNS", "200")
    desk.put("inbox/[bold]a.txt", bill(1, contact="[/red]:smile:"))
    desk.endpoint.handler = lambda r: truthful(r) | ({"number": "\x1b]0;title\x07"} if "number" in r.keys else {})
    shown = metaviews("run", "view.yaml", "inbox", *desk.flags).out + metaviews("explain", "[bold]a.txt").out
    assert "[/red]:smile:" in shown and "[bold]a.txt" in shown
    assert "\x1b]" not in shown and "\x07" not in shown
    assert safe("a\x1b[2J\x9b\u202e\rb") == r"a\x1b[2J\x9b\u202e\rb"


def test_compile_prints_types_with_reasons_and_pins_the_models_choice(desk, metaviews):
    desk.put("open.yaml", "columns:\n  total: The grand total, always present\n  zorp: The zorp\n")
    desk.endpoint.handler = lambda request: {"kind": "count"}
    first = json.loads(metaviews("compile", "open.yaml", "--json", *desk.flags).out)["columns"]
    assert (first["total"]["type"], first["total"]["required"], first["zorp"]["type"]) == ("decimal", True, "integer")
    assert json.loads(metaviews("compile", "open.yaml", "--json", "--model", "none").out)["columns"] == first
    assert first["zorp"]["reasons"]["type"] in metaviews("compile", "open.yaml", "--model", "none").out


@pytest.mark.parametrize("code", ["import extraction", "from extraction.cli.app import build; build()"])
def test_import_and_help_load_nothing_heavy(code):
    check = f"{code}; import sys; print(sorted(sys.modules.keys() & {{'polars', 'pydantic', 'openai', 'numpy'}}))"
    assert subprocess.run([sys.executable, "-c", check], capture_output=True, text=True, check=True).stdout == "[]\n"
