"""Making views, finding rows and downloading them, over the API."""

import base64
import csv
import threading
import unicodedata

import pytest

from extraction.server import outages, takeover
from tests.conftest import VIEW, bill, truthful
from tests.scripted import error
from tests.server.conftest import eventually


def names(served, **parameters):
    return [row["file"].removeprefix("inbox/") for row in served.rows(**parameters)]


def test_a_view_made_from_yaml_reads_the_files_that_wait_and_exports_them(serve):
    served = serve()
    served.ask(served.admin, "PUT", "/api/files/incoming/=a.txt", content=bill(1, contact="=SUM(A1)"))
    assert served.post("/views", view=VIEW).status_code == 201
    eventually(lambda: served.rows(status=["verified", "review"]))
    export = served.ask(served.admin, "GET", "/api/views/Bills/export?format=csv")
    (line,) = csv.DictReader(export.text.splitlines())
    assert (line["total"], line["contact"]) == ("129.50", "'=SUM(A1)")
    assert "Bills.csv" in export.headers["content-disposition"]

    assert "already" in served.post("/views", view=VIEW + "locale: en_GB\n").json()["detail"]
    assert served.post("/views", view="receipts").json()["name"] == "Receipts"


def test_a_trial_says_how_many_documents_the_file_holds(serve):
    stack = base64.b64encode(f"{bill(1)}\f{bill(2)}".encode()).decode()
    tried = serve().post("/trials", view=VIEW + "about: an invoice\n", name="a.txt", content=stack).json()
    assert (tried["documents"], tried["values"]["number"]) == (2, "B-1001")


def test_rows_that_a_split_makes_are_read_by_the_model_unasked(desk, serve):
    desk.edit_view("rules:", "split: false\nrules:")
    desk.put("inbox/a.txt", f"{bill(1)}\f{bill(2)}")
    desk.run(model="none")
    served = serve()
    row = served.get(f"/rows/{served.row('a.txt')['id']}")
    assert served.post(f"/rows/{row['id']}/split", page=2, seen=row["version"]).json()["status"] == "review"
    eventually(lambda: names(served, status="verified") == ["a.txt#1", "a.txt#2"])


@pytest.mark.parametrize("route", ["/views", "/drafts", "/trials"])
def test_a_view_that_is_sent_can_name_no_local_file_and_no_url(serve, desk, route):
    served, url = serve(), f"{desk.endpoint.url}/list.csv"
    table, base = desk.put("list.csv", "number\nprivate\n").as_posix(), (desk.folder / "view.yaml").as_posix()
    lookups = [f"{VIEW}lookups: [{{file: '{name}', columns: number}}]\n" for name in ("list.csv", table, url)]
    for view in ("view.yaml", base, url, {"name": "Mine", "extends": base}, *lookups):
        refused = served.post(route, view=view, **({"content": "YQ=="} if route == "/trials" else {}))
        assert refused.status_code == 400 and "private" not in refused.text, view
    assert served.get("/views") == [] and desk.endpoint.requests == []


def test_two_columns_added_at_once_are_both_read_and_a_correction_stays(served):
    row = served.row("000.txt")
    served.post(f"/rows/{row['id']}/corrections", seen=row["version"], column="contact", value="Billing")
    served.post("/views/Bills/columns", name="site", description="Where the goods were shipped from", type="text")
    served.post("/views/Bills/columns", name="fax", description="The fax number", type="text")
    eventually(lambda: served.row("000.txt")["cells"].get("fax", {"status": "pending"})["status"] != "pending")
    values = served.row("000.txt")["values"]
    assert (values["site"], values["contact"]) == ("Leeds", "Billing")
    assert "already" in served.post("/views/Bills/columns", name="Total", description="Again").json()["detail"]


def test_an_upload_that_is_rejected_while_it_waits_stays_rejected(served):
    background, gate = served.app.state.context.background, threading.Event()
    background.call(lambda _: gate.wait(60))
    served.ask(served.admin, "PUT", "/api/files/incoming/wrong.txt?batch=May", content=bill(9))
    row = served.row("wrong.txt")
    assert row["status"] == "pending" and names(served, batch="May") == ["incoming/wrong.txt"]
    assert served.post(f"/rows/{row['id']}/reject", seen=row["version"]).status_code == 200
    gate.set()
    background.call(lambda _: None).result()
    assert served.row("wrong.txt")["status"] == "rejected"


def test_filters_and_sorts_reach_duplicates_and_failed_rows_digits_and_accented_names(desk, serve):
    accented = unicodedata.normalize("NFD", "Été.txt")
    for name, content in {"a.txt": bill(3), "copy.txt": bill(3), accented: bill(1), "broken.pdf": b"%PDF-1.7"}.items():
        desk.put(f"inbox/{name}", content)
    desk.run(model="none")
    served = serve()
    assert names(served, where="total:min:140") == ["a.txt", "copy.txt"]
    assert names(served, sort="total") == [accented, "a.txt", "copy.txt", "broken.pdf"]
    assert names(served, where="total:empty:") == ["broken.pdf"]
    assert names(served, where="total:has:29.50") == names(served, file="éTÉ") == [accented]


@pytest.mark.parametrize(("model", "taken_over"), [("scripted", True), ("another", False)])
def test_rows_that_an_outage_made_a_command_leave_are_retried_only_on_the_same_model(
    desk, serve, metaviews, monkeypatch, model, taken_over
):
    monkeypatch.setattr(outages, "FIRST_WAIT", 0.05)
    desk.bills(1)
    desk.endpoint.handler = lambda request: error(503, headers={"Retry-After": 600})
    metaviews("run", "view.yaml", "inbox", "--model", model, "--base-url", desk.endpoint.url)
    desk.endpoint.handler = truthful
    served = serve()
    if taken_over:
        eventually(lambda: served.rows(status="verified"))
    else:
        takeover.look(served.app.state.context, set())
        assert served.get("/activity")["outages"] == [] and served.rows(status="pending")
