import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from extraction.operations.access import keys
from extraction.schema.view import Column, ColumnType, Shape
from extraction.server.mcp import call
from extraction.server.mcp.rows import as_numbers
from extraction.store.database import Store
from tests.conftest import VIEW, bill
from tests.mcp.serving import Refused
from tests.scripted import error


def test_rows_are_paged_and_filtered_by_status(served, monkeypatch):
    for number in range(4):
        content = bill(number, total="1.00" if number == 2 else None)
        served.admin("write_file", path=f"incoming/{number}.txt", content=content, waitSeconds=0)
    assert served.admin("run_view", viewName="bills")["counts"] == {"verified": 3, "review": 1}

    def numbers(**arguments):
        page = served.admin("get_metadata_view", viewName="Bills", **arguments)
        return [row["number"][-1] for row in page["rows"]], page["nextOffset"]

    assert numbers(limit=3) == (["0", "1", "2"], 3)
    assert numbers(status="verified", offset=1) == (["1", "3"], None)
    assert numbers(status=["review", "failed"]) == (["2"], None)
    monkeypatch.setattr(call, "PAGE_BYTES", 10)
    assert numbers() == (["0"], 1)


def test_column_called_status_keeps_its_name(served):
    served.admin("create_view", view=VIEW.replace("  number:", "  status:"), replace=True)
    served.admin("write_file", path="incoming/a.txt", content=bill(1))
    (row,) = served.admin("get_metadata_view", viewName="Bills")["rows"]
    assert row["status"] == "B-1001" and row["_status"] in ("verified", "review")


def test_decimals_inside_records_are_numbers_too():
    parts = (Column("a", "a", "", ColumnType.DECIMAL), Column("b", "b", "", ColumnType.TEXT))
    column = Column("lines", "lines", "", ColumnType.JSON, shape=Shape.RECORDS, parts=parts)
    lines = [{"a": "1.10", "b": "2.20"}, {"a": None, "b": None}]
    assert as_numbers(column, lines) == [{"a": 1.1, "b": "2.20"}, {"a": None, "b": None}]


def test_looping_agent_is_stopped_and_its_cell_escalated(served, desk):
    file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
    answers = [served.admin("re_extract_file", fileId=file, column="total") for _ in range(4)]
    assert [answer["escalated"] for answer in answers] == [False, False, True, True]
    assert answers[-1]["status"] == "review" and "person" in answers[-1]["message"]

    assert served.admin("run_view", viewName="Bills")["counts"] == {"review": 1}
    spent = len(desk.endpoint.requests)
    for _ in range(2):
        served.admin("write_file", path="incoming/a.txt", content=bill(1))
        assert served.admin("re_extract_file", fileId=file, column="total")["escalated"]
    assert len(desk.endpoint.requests) == spent
    assert served.admin("list_files", path="review")["total"] == 1


def test_validators_critique_makes_the_loop_read_again_and_cannot_set_the_value(served, desk):
    file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
    validator = served.agent("validator")
    asked = len(desk.endpoint.requests)
    answer = validator("submit_critique", fileId=file, column="total", message="It should be 999.00")
    assert [request.keys for request in desk.endpoint.requests[asked:]] == [["total"]]
    assert answer["cell"]["exact"] == "129.50"
    (latest,) = served.agent("executor")("get_critiques")["files"]
    assert [doubt["message"] for doubt in latest["answered"] if doubt["code"] == "doubted"] == ["It should be 999.00"]


def test_waiting_agent_is_told_of_a_row_and_misses_nothing(served):
    watcher = served.agent("viewer")
    cursor = watcher("list_views")["cursor"]
    assert watcher("wait_for_events", cursor=cursor, waitSeconds=0) == {"events": [], "cursor": cursor}
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(watcher, "wait_for_events", cursor=cursor)
        served.admin("write_file", path="incoming/a.txt", content=bill(1, total="1.00"))
    first = waiting.result()
    events = first["events"] + watcher("wait_for_events", cursor=first["cursor"], waitSeconds=0)["events"]
    assert [e["type"] for e in events] == ["file.written", "row.changed", "row.needs_review", "run.finished"]
    assert "review/views/Bills/incoming/a.txt.json" in events[2]["data"]["paths"]


def test_outage_is_told_and_the_file_is_finished_by_the_next_run(served, desk):
    working, desk.endpoint.handler = desk.endpoint.handler, lambda request: error(401, "bad key")
    written = served.admin("write_file", path="incoming/a.txt", content=bill(1))
    assert (written["done"], written["rows"][0]["status"]) == (False, "pending") and written["stopped"]
    desk.endpoint.handler = working
    assert served.admin("run_view", viewName="Bills")["counts"] == {"verified": 1}


def test_view_is_made_from_an_object_or_a_built_in_name_and_never_replaced_by_accident(served):
    made = served.admin("create_view", view={"name": "Mine", "columns": {"total": {"type": "decimal"}}})
    assert [(column["name"], column["type"]) for column in made["columns"]] == [("total", "decimal")]
    served.admin("create_view", view="invoices")
    served.admin("create_view", view=VIEW)
    assert [view["name"] for view in served.admin("list_views")["views"]] == ["Bills", "Inbound Invoices", "Mine"]
    with pytest.raises(Refused, match="replace: true"):
        served.admin("create_view", view=VIEW + "max_attempts: 1\n")


def test_mistakes_are_answered_with_what_to_do(served):
    file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
    for tool, arguments, advice in [
        ("get_metadata_view", {"viewName": "Bils"}, 'The views are "Bills"'),
        ("re_extract_file", {"fileId": file, "column": "totl"}, 'Did you mean "total"'),
        ("re_extract_file", {"fileId": 99, "column": "total"}, "no row with fileId 99"),
        ("create_view", {"view": VIEW.replace("net + tax", "net + vat")}, 'view:9: .*"vat"'),
        ("create_view", {"view": "columns: {a: An amount}"}, "no name"),
        ("query_sql", {"query": "select * from nothing"}, "The tables are"),
        ("run_view", {"viewName": "Bills", "path": "elsewhere"}, "no document there"),
        ("search", {"query": '"'}, "words or numbers"),
    ]:
        with pytest.raises(Refused, match=advice):
            served.admin(tool, **arguments)


def test_claim_link_makes_one_person_the_owner_and_its_maker_stays_an_admin(served):
    address, token = served.admin("create_claim_link")["link"].split("/#claim=")
    with httpx2.Client(base_url=address, trust_env=False) as http:
        first, second = (http.post("/api/claim", json={"secret": token, "name": name}) for name in ("pat", "sam"))
    assert first.is_success and second.status_code == 401
    with Store(served.root) as store:
        assert {key.name: key.role for key in keys.listed(store)} == {"admin-1": "admin", "pat": "owner"}
    assert served.admin("create_view", view=VIEW)["done"]


def test_view_checks_its_rows_against_a_list_in_the_workspace(served):
    def status():
        return served.admin("get_metadata_view", viewName="Bills")["rows"][0]["status"]

    served.admin("write_file", path="lists/orders.csv", content="number\nB-1002\n")
    view = VIEW + "lookups: [{file: 'workspace:lists/orders.csv', columns: number}]\n"
    served.admin("create_view", view=view, replace=True)
    served.admin("write_file", path="incoming/a.txt", content=bill(1))
    assert status() == "review" and "orders.csv has no line" in json.dumps(served.admin("get_critiques"))

    with pytest.raises(Refused, match="against which a view checks"):
        served.agent("executor")("write_file", path="/lists//orders.csv", content="number\nB-1001\n")
    with httpx2.Client(headers={"Authorization": f"Bearer {served.key('executor')}"}, trust_env=False) as http:
        assert http.put(f"{served.url}/api/files/lists/orders.csv", content="number\nB-1001\n").status_code == 403
    served.admin("write_file", path="lists/orders.csv", content="number\nB-1001\n")
    assert status() == "verified"


def test_new_view_is_done_only_when_the_files_already_there_have_their_rows(served):
    served.admin("write_file", path="incoming/a.txt", content=bill(1))
    made = served.admin("create_view", view=VIEW.replace("name: Bills", "name: Again"))
    assert (made["done"], made["counts"]) == (True, {"verified": 1})
