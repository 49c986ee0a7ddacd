import json
import sys
from contextlib import ExitStack

import httpx2
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from tests.conftest import VIEW, bill
from tests.docs.examples import ROOT, blocks
from tests.mcp.serving import Agent, Refused, over_http, over_sse


def drive_the_loop(agent):
    """The bill misadds: 110.00 + 19.50 is not 139.50."""
    written = agent("write_file", path="/incoming/b-1001.txt", content=bill(1, total="139.50"))
    (row,) = agent("get_metadata_view", viewName="Bills")["rows"]
    assert (row["fileId"], row["status"], row["number"]) == (written["fileId"], "review", "B-1001")
    assert (row["total"], row["exact"]["total"]) == (139.5, "139.50")

    again = agent("re_extract_file", fileId=row["fileId"], column="total")
    assert (again["cell"]["value"], again["cell"]["quote"], again["status"]) == (139.5, "139.50", "review")

    (listed,) = agent("list_files", path="critique/")["files"]
    critique = json.loads(agent("read_file", path=listed["path"])["content"])
    assert any(c["column"] == "total" and "129.5" in c["message"] for c in critique["critiques"])


@pytest.mark.parametrize(("over", "mode"), [(over_http, "auto"), (over_http, "legacy"), (over_sse, "auto")])
def test_client_writes_an_invoice_reads_its_row_re_extracts_and_reads_the_critique(served, over, mode, caplog):
    drive_the_loop(served.agent("admin", over=over, mode=mode))
    served.close()
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []


def test_client_does_the_same_over_stdio(desk):
    command = ["-m", "extraction", "mcp", "--workspace", str(desk.folder / "new"), *desk.flags]
    with ExitStack() as stack:
        agent = Agent(
            stack, Client(stdio_client(StdioServerParameters(command=sys.executable, args=command), sys.__stderr__))
        )
        agent("create_view", view=VIEW)
        drive_the_loop(agent)
        assert agent("query_sql", query="select total from rows")["rows"] == [{"total": "139.50"}]
        with pytest.raises(Refused, match="no such file"):
            agent("read_file", path=str(desk.folder / "view.yaml").replace(":", ""))


@pytest.mark.parametrize("route", ["mcp", "sse"])
def test_example_in_the_docs_runs_over_http_too(served, route, monkeypatch, capsys):
    example = next(block for block in blocks(ROOT / "docs" / "agents.md") if block.language == "python")
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("METAVIEWS_URL", f"{served.url}/{route}")
    monkeypatch.setenv("METAVIEWS_KEY", served.key("admin"))
    exec(example.text, {})
    assert "net + tax is 444.96, not 454.96" in capsys.readouterr().out


def test_no_transport_answers_without_a_key(served):
    with httpx2.Client(base_url=served.url, trust_env=False) as http:
        assert {http.post("/mcp", json={}).status_code, http.get("/sse").status_code} == {401}
        assert http.post("/messages/?session_id=1", json={}).status_code == 401


def test_role_holds_over_sse_too(served):
    with pytest.raises(Refused, match="may not write approved/x"):
        served.agent("executor", over=over_sse)("write_file", path="approved/x", content="")
