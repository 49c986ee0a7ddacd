"""The JSON API, as the page and other programs use it."""

import io
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from PIL import Image

import extraction
from extraction.operations.files import folders
from extraction.operations.session import Options
from extraction.store.database import Store
from tests.conftest import bill, truthful
from tests.server.conftest import eventually, serving

FIXTURES = Path(__file__).parents[2] / "fixtures" / "invoices"


def names(rows):
    return [Path(row["file"]).stem for row in rows]


def change(served, row, operation, **body):
    return served.post(f"/rows/{row['id']}/{operation}", seen=row["version"], **body)


def upload(served, name, data, **parameters):
    return served.ask(served.admin, "PUT", f"/api/files/{name}", content=data, params=parameters)


def test_rows_are_sorted_filtered_and_paged(served):
    assert names(served.rows(sort="total", descending=True)) == ["misadded", "002", "001", "000"]
    assert names(served.rows(sort="total", limit=2, offset=1)) == ["001", "002"]
    assert names(served.rows(status="review")) == ["misadded"]
    assert names(served.rows(where=["total:min:129.5", "total:max:500"])) == ["001", "002"]
    assert names(served.rows(where="number:has:b-1001")) == names(served.rows(where="net:eq:110")) == ["001"]
    assert served.get("/views/Bills/rows", file="00", limit=1)["total"] == 3


def test_paging_shows_each_row_once_with_empty_cells_last(desk, serve):
    desk.bills(3)
    desk.put("inbox/blank.txt", "Nothing to pay.")
    desk.put("inbox/copy.txt", bill(0))
    desk.run()
    served = serve()
    paged = [row for offset in (0, 2, 4) for row in served.rows(sort="total", descending=True, limit=2, offset=offset)]
    assert names(paged) == ["002", "001", "copy", "000", "blank"]  # ties are reversed too
    assert names(served.rows(where="total:empty:")) == ["blank"]


def test_rows_that_look_alike_are_grouped(desk, serve):
    desk.bills(2)
    for number in (1, 2):
        desk.put(f"inbox/00{number}b.txt", f"RECEIPT\n\n\tTill: {number}\n\tCashier: 4\n\tCard: 9\n\tPaid: 1.00\n")
    desk.put("inbox/000a.txt", "Dear customer, nothing is owed.")
    desk.run(model="none")
    rows = serve().rows(by_layout=True)
    assert [(Path(row["file"]).stem, row["layout"]["name"]) for row in rows] == [
        ("000", "Like inbox/000.txt"),
        ("001", "Like inbox/000.txt"),
        ("000a", "One of a kind"),
        ("001b", "Like inbox/001b.txt"),
        ("002b", "Like inbox/001b.txt"),
    ]


def test_bad_requests_are_answered_in_one_line(served):
    for path, status, said in [
        ("/views/Bils/rows", 404, 'It has "Bills"'),
        ("/views/Bills/rows?sort=totl", 400, 'Did you mean "total"'),
        ("/views/Bills/rows?where=total:min:lots", 400, "takes a number"),
        ("/views/Bills/rows?where=total", 400, "not a filter"),
        ("/views/Bills/rows?status=good", 422, "query.status"),
        ("/rows/99", 404, "no row 99"),
        ("/rows/99999999999999999999", 422, "path.row"),
        ("/rows/1/pages/2/image", 404, "no page 2"),
        ("/rows/1/pages/1/text?column=total&first=-1&last=0", 400, "no such words"),
    ]:
        response = served.ask(served.admin, "GET", f"/api{path}")
        assert response.status_code == status and said in response.json()["detail"], path
        assert ".metaviews" not in response.text
    row = served.row("000")
    assert change(served, row, "reject", colum="total").status_code == 422
    half = json.dumps({"seen": row["version"], "note": "\ud83d"})
    refused = served.ask(
        served.admin, "POST", "/api/rows/1/notes", content=half, headers={"content-type": "application/json"}
    )
    assert refused.is_client_error and served.row("000") == row


def test_a_preview_checks_the_rules_and_saves_nothing(served):
    row = served.row("misadded")
    wrong, right = (
        served.post(f"/rows/{row['id']}/preview", values={"total": text}).json() for text in ("5", "189.50")
    )
    assert "rule_failed" in [problem["code"] for problem in wrong["cells"]["net"]["problems"]]
    assert right["status"] == "verified" and right["cells"]["total"]["quote"] == "189.50"
    assert served.row("misadded") == row


def test_of_two_reviewers_on_one_version_the_second_is_refused(served):
    row = served.row("000")
    with ThreadPoolExecutor(2) as pool:
        answers = list(pool.map(lambda verb: change(served, row, verb), ["approve", "reject"]))
    won, lost = sorted(answers, key=lambda response: response.status_code)
    assert (won.status_code, lost.status_code) == (200, 409) and "changed by someone else" in lost.text
    assert served.row("000")["status"] == won.json()["status"]


def test_overruling_a_rule_takes_a_note(served):
    row = served.row("misadded")
    assert change(served, row, "approve").status_code == 428
    approved = change(served, row, "approve", note="As printed").json()
    assert (approved["status"], approved["notes"][0]["actor"]) == ("approved", "desk")


def test_a_note_changes_nothing_else(served):
    row = served.row("000")
    noted = change(served, row, "notes", note="Paid by card").json()
    assert [note["note"] for note in noted["notes"]] == ["Paid by card"]
    assert all(noted[part] == row[part] for part in ("status", "values", "cells"))


def test_versions_are_summarised_and_can_be_restored(served):
    first = served.row("misadded")
    corrected = change(served, first, "corrections", column="total", value="189.50").json()
    versions = served.get(f"/rows/{first['id']}/history")
    assert [version["values"]["total"] for version in versions] == ["999.00", "189.50"]
    assert "total: 999.00 -> 189.50" in versions[1]["summary"]
    restored = change(served, corrected, "restore", version=first["version"]).json()
    assert (restored["values"], restored["status"]) == (first["values"], "review")
    assert change(served, restored, "undo").json()["values"]["total"] == "189.50"


def test_a_decimal_from_the_api_keeps_its_meaning_on_a_page_with_decimal_commas(desk, serve):
    desk.put("inbox/a.txt", "Invoice number: 7\nNet: 1.000,00\nTax: 190,00\nTotal: 1.190,00\nWeight: 1,234\n")
    desk.run(model="none")
    served = serve()
    row = change(served, served.row("a.txt"), "corrections", column="tax", value="1.234", exact=True, note="x").json()
    assert row["values"]["tax"] == "1.234"
    assert change(served, row, "corrections", column="tax", value="1.234", note="x").json()["values"]["tax"] == "1.234"


def test_pointing_at_words_gives_whole_values(desk, serve):
    left, right = ["Acme Tool", "and Die Works Ltd"], ["Deliver to", "Dock 4"]
    parties = "".join(f"{a:30}{b}\n" for a, b in zip(left, right, strict=True))
    desk.put("inbox/a.txt", f"{parties}\nNet: 1 000,00 EUR\nTotal: 1 234,50 EUR\n")
    desk.run(model="none")
    served = serve()
    words = [word["text"] for word in served.get("/rows/1/pages/1/words")]

    def text(column, first, last):
        return served.get("/rows/1/pages/1/text", column=column, first=words.index(first), last=words.index(last))[
            "text"
        ]

    assert text("total", "234,50", "234,50").startswith("1 234,50")
    assert text("contact", "Acme", "Tool") == "Acme Tool"
    assert text("contact", "Acme", "Ltd") == "Acme Tool and Die Works Ltd"


def test_pages_of_a_pdf_are_drawn_for_many_callers_at_once_and_after_a_crash(desk, serve):
    desk.run(FIXTURES / "alder-print.pdf", model="none")
    served = serve()

    def picture(_=None):
        return served.ask(served.admin, "GET", "/api/rows/1/pages/1/image")

    with ThreadPoolExecutor(4) as pool:
        (data,) = {response.content for response in pool.map(picture, range(4))}
    (size,), image = served.get("/rows/1")["pages"], Image.open(io.BytesIO(data))
    assert image.width / image.height == pytest.approx(size["width"] / size["height"], 0.01)
    served.app.state.context.painter._child.process.kill()
    assert [picture().status_code, picture().content] == [422, data]


def test_a_cell_is_read_again_on_request(served, desk):
    asked = len(desk.endpoint.requests)
    done = change(served, served.row("000"), "re-extract", column="total").json()
    assert len(desk.endpoint.requests) > asked and "total was read again" in done["message"]


def test_an_upload_is_extracted_in_the_background_under_its_key(served):
    assert upload(served, "incoming/new.txt", bill(5)).json()["views"] == ["Bills"]
    (row,) = eventually(lambda: served.rows(file="new.txt", status="verified"))
    assert row["values"]["total"] == "169.50"
    assert served.get(f"/rows/{row['id']}/history")[-1]["actor"] == "desk"


def test_an_upload_can_keep_another_file_of_the_same_name(served):
    kept = [upload(served, "incoming/a.txt", bill(number), keep_both=True).json() for number in (5, 6, 6)]
    assert [(one["path"], one["new"]) for one in kept] == [
        ("incoming/a.txt", True),
        ("incoming/a (2).txt", True),
        ("incoming/a (2).txt", False),
    ]


def test_an_upload_that_was_never_extracted_is_at_the_next_start(desk, serve):
    desk.bills(1)
    desk.run()
    with Store() as store:
        folders.write(store, "incoming/left.txt", bill(5).encode(), "someone")
    served = serve()
    assert eventually(lambda: served.rows(file="left.txt", status="verified"))


def test_stopping_the_server_mid_run_loses_no_upload(desk, serve):
    desk.bills(1)
    desk.run()
    asked, release = threading.Event(), threading.Event()
    desk.endpoint.handler = lambda request: asked.set() or (release.wait(60) and truthful(request))
    with serving(Options("scripted", desk.endpoint.url)) as first:
        first.admin = first.key("admin")
        upload(first, "incoming/a.txt", bill(5))
        assert asked.wait(60)
        upload(first, "incoming/b.txt", bill(6))
        assert (first.get("/activity")["view"], first.get("/activity")["waiting"]) == ("Bills", 1)
        threading.Timer(0.5, release.set).start()
    served = serve()
    assert eventually(lambda: len(served.rows(file="incoming/", status="verified")) == 2)


def test_a_key_cannot_make_the_server_read_a_file_or_fetch_a_url(served, desk):
    secret, asked = desk.put("private.csv", "word\nhidden\n"), len(desk.endpoint.requests)
    for text in (f"select * from read_csv('{secret}')", f"select * from read_csv('{desk.endpoint.url}')"):
        refused = served.post("/views/Bills/sql", query=text)
        assert refused.status_code == 400 and "hidden" not in refused.text
    assert served.post("/webhooks", url=desk.endpoint.url).status_code == 405
    assert upload(served, desk.endpoint.url, bill(1)).status_code == 400
    assert upload(served, "%2E%2E/private.csv", "x").status_code == 400
    assert served.ask(None, "GET", "/assets/%2E%2E%2Fapp.py").status_code == 404
    assert (len(desk.endpoint.requests), secret.read_text(encoding="utf-8")) == (asked, "word\nhidden\n")
    assert served.post("/views/Bills/sql", query="select sum(total) as sum from verified").json()["rows"] == [
        {"sum": "388.50"}
    ]


def test_a_view_can_demand_sign_off_of_large_totals(desk, serve):
    desk.edit_view("rules:", "sign_off: total > 125\nrules:")
    desk.bills(2)
    desk.run()
    served = serve()
    (held,) = served.rows(status="review")
    assert "A person must approve" in held["problems"][0]["message"]
    assert change(served, served.row("001"), "approve").json()["status"] == "approved"
    assert extraction.Workspace().grid("Bills").verified().height == 2


def test_usage_counts_every_call(served, desk):
    usage = served.get("/views/Bills/usage")
    assert usage["total"]["calls"] == len(desk.endpoint.requests) == sum(one["calls"] for one in usage["readers"])
    assert usage["total"]["prompt_tokens"] == usage["days"][0]["prompt_tokens"] == usage["runs"][0]["prompt_tokens"] > 0


def test_a_cell_found_wrong_in_an_audit_goes_to_the_queue(served):
    assert served.get("/views/Bills/audit") is None
    item = next(
        one for one in served.post("/views/Bills/audit", size=8).json()["items"] if "misadded" not in one["file"]
    )
    assert served.post(f"/audit/{item['id']}", right=False).status_code == 204
    assert served.get("/views/Bills/audit")["wrong"] == 1
    assert item["file"] in [row["file"] for row in served.rows(status="review")]


def test_the_feed_resumes_from_a_cursor_and_carries_other_processes_events(served, desk):
    past = served.get("/events", after=0)["events"]
    with served.feed(served.admin, f"?after={past[1]['cursor']}") as feed:
        assert [json.loads(feed.recv(30)) for _ in past[2:]] == past[2:]
        desk.put("inbox/later.txt", bill(9))
        desk.run()
        event = json.loads(feed.recv(30))
    assert (event["type"], event["data"]["file"], event["data"]["status"]) == (
        "row.changed",
        "inbox/later.txt",
        "verified",
    )


def test_a_views_name_may_hold_a_slash(desk, serve):
    desk.edit_view("name: Bills", "name: Bills 2026/27")
    desk.bills(1)
    desk.run(model="none")
    assert serve().get("/views/Bills%202026%2F27/rows")["total"] == 1


def test_openapi_describes_the_routes_and_the_key(serve):
    described = serve().get("/openapi.json")
    assert described["security"] == [{"key": []}] and described["paths"]["/api/claim"]["post"]["security"] == []
    assert "seen" in described["components"]["schemas"]["Correction"]["required"]


def test_rows_are_listed_by_batch(desk, served):
    desk.put("late/a.txt", bill(9))
    desk.run("late", batch="2026-12")
    assert served.get("/views")[0]["batches"] == ["2026-12"]
    assert [row["file"] for row in served.rows(batch="2026-12", limit=1)] == ["late/a.txt"]
