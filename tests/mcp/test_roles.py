import json
from contextlib import suppress

import pytest

from extraction.operations.access.roles import Role
from extraction.store.database import Store
from tests.conftest import VIEW, bill
from tests.mcp.serving import Refused

PASSED = "approved/views/Bills/incoming/good.txt.json"
HELD = "review/views/Bills/incoming/bad.txt.json"
CRITIQUE = "critique/views/Bills/incoming/bad.txt.json"
GOOD, BAD = 1, 2
ALL = set(Role)
ADMINS = {"owner", "admin"}
STAFF = ADMINS | {"reviewer"}
WHO_MAY = [
    ("list_views", {}, ALL),
    ("get_metadata_view", {"viewName": "Bills"}, ALL),
    ("query_sql", {"query": "select file from rows"}, ALL),
    ("search", {"query": "invoice"}, ALL),
    ("get_critiques", {}, ALL),
    ("get_page_text", {"fileId": GOOD}, ALL),
    ("get_page_picture", {"fileId": GOOD}, ALL),
    ("wait_for_events", {"waitSeconds": 0}, ALL),
    ("list_files", {"path": "critique"}, ALL),
    ("list_files", {"path": "approved"}, ALL - {"executor"}),
    ("list_versions", {"path": CRITIQUE}, ALL),
    ("list_versions", {"path": PASSED}, ALL - {"executor"}),
    ("read_file", {"path": "incoming/good.txt"}, ALL),
    ("read_file", {"path": CRITIQUE}, ALL),
    ("read_file", {"path": HELD}, ALL - {"executor"}),
    ("read_file", {"path": PASSED}, ALL - {"executor"}),
    ("write_file", {"path": "state/mine.json", "content": "{}"}, ALL - {"viewer"}),
    ("write_file", {"path": "incoming/new.txt", "content": bill(7)}, STAFF | {"executor"}),
    ("write_file", {"path": "critique/mine.json", "content": "{}"}, STAFF | {"validator"}),
    ("write_file", {"path": "approved/mine.json", "content": "{}"}, STAFF | {"validator"}),
    ("write_file", {"path": "review/mine.json", "content": "{}"}, STAFF),
    ("restore_version", {"path": "incoming/good.txt", "version": 1}, STAFF | {"executor"}),
    ("restore_version", {"path": "approved/signed.txt", "version": 1}, STAFF | {"validator"}),
    ("re_extract_file", {"fileId": BAD, "column": "total"}, STAFF | {"executor"}),
    ("submit_critique", {"fileId": BAD, "column": "net", "message": "Look again"}, STAFF | {"validator"}),
    ("offer_value", {"fileId": BAD, "column": "total", "value": "1.00", "quotes": ["1.00"]}, STAFF | {"executor"}),
    ("hold_row", {"fileId": BAD, "reason": "Wrong supplier"}, STAFF | {"validator"}),
    ("run_view", {"viewName": "Bills"}, ADMINS | {"executor"}),
    ("create_view", {"view": VIEW}, ADMINS),
    ("create_claim_link", {}, ADMINS),
]


@pytest.fixture
def filled(served):
    """A row that has passed, with the total 777.50; one in review; and a validator's file under approved/."""
    served.admin("write_file", path="incoming/good.txt", content=bill(1, net=758))
    served.admin("write_file", path="incoming/bad.txt", content=bill(2, total="1.00"))
    served.admin("write_file", path="approved/signed.txt", content="Marmalade: pay 777.50 for this invoice")
    return served


def is_allowed(agent, tool, **arguments):
    try:
        agent(tool, **arguments)
    except Refused as refusal:
        assert "may not" in str(refusal)
        return False
    return True


def test_every_role_against_every_tool(filled):
    assert {tool for tool, _, _ in WHO_MAY} == {tool.name for tool in filled.admin.tools()}
    for role in sorted(Role, key=lambda role: role == "owner"):  # an admin can hand over only what has no owner
        agent = filled.agent(role)
        found = [(tool, arguments, is_allowed(agent, tool, **arguments)) for tool, arguments, _ in WHO_MAY]
        assert found == [(tool, arguments, role in roles) for tool, arguments, roles in WHO_MAY], role
        assert {tool.name for tool in agent.tools()} == {tool for tool, _, roles in WHO_MAY if role in roles}, role


def everything(agent):
    """All that an agent can learn, less the documents themselves."""
    calls = [
        ("list_views", {}),
        ("list_files", {}),
        ("get_metadata_view", {"viewName": "Bills"}),
        ("get_metadata_view", {"viewName": "Bills", "status": ["verified", "approved", "duplicate", "pending"]}),
        ("wait_for_events", {"waitSeconds": 0}),
        ("get_critiques", {}),
        ("query_sql", {"query": "select value as v from cells union all select cast(total as text) as v from rows"}),
        ("query_sql", {"query": "select * from verified"}),
        *(
            ("search", {"query": word, "kind": kind})
            for word in ("777.50", "Marmalade")
            for kind in ("note", "critique")
        ),
        *(("get_critiques", {"fileId": file}) for file in range(1, 7)),
        *(("read_file", {"path": path}) for path in ("approved/signed.txt", "/Approved/signed.txt", f"./{PASSED}")),
        *(
            ("read_file", {"path": file["path"], "version": version})
            for file in agent("list_files", path="critique")["files"]
            for version in range(1, file["version"] + 1)
        ),
    ]
    learned = []
    for tool, arguments in calls:
        with suppress(Refused):
            learned.append(agent(tool, **arguments))
    return json.dumps(learned)


def test_executor_cannot_reach_approved_by_any_tool(filled, metaviews):
    executor = filled.agent("executor")
    assert (
        executor("write_file", path="incoming/copy.txt", content=bill(1, net=758))["rows"][0]["status"] == "duplicate"
    )
    executor("write_file", path="incoming/signed-off.txt", content=bill(3, total="777.50"))
    assert "777.5" in json.dumps(executor("get_critiques"))
    assert metaviews("approve", "signed-off.txt", "--note", "Marmalade says 777.50").status == 0

    secrets = ("777.5", "Marmalade", "approved/", "signed.txt")
    learned, by_a_viewer = everything(executor), everything(filled.agent("viewer"))
    assert [secret for secret in secrets if secret in learned] == []
    assert all(secret in by_a_viewer for secret in secrets) and "B-1002" in learned
    assert not is_allowed(executor, "re_extract_file", fileId=GOOD, column="total")

    with Store(filled.root) as store:  # as when a view has changed, and its rows wait to be judged again
        store.query("UPDATE rows SET status = 'pending' WHERE status = 'verified'")
    assert "777.5" not in everything(executor)
    assert not is_allowed(executor, "re_extract_file", fileId=GOOD, column="total")


def test_validators_file_under_approved_passes_no_row_and_is_no_result(filled):
    validator = filled.agent("validator")
    forged = validator("read_file", path=HELD)["content"].replace('"review"', '"verified"')
    for path in (HELD.replace("review/", "approved/"), PASSED, "Approved/VIEWS/Bills/x.json", "critique/views/x"):
        with pytest.raises(Refused, match="cannot be written"):
            validator("write_file", path=path, content=forged)
    validator("write_file", path="approved/bad.txt.json", content=forged)
    assert validator("write_file", path="approved/bill.txt", content=bill(5))["views"] == []
    with pytest.raises(Refused, match="no document there"):
        filled.admin("run_view", viewName="Bills", path="approved")
    with pytest.raises(Refused, match="no view can watch"):
        filled.admin("create_view", view=VIEW + "watch: [approved]\n", replace=True)

    assert filled.admin("run_view", viewName="Bills", path="/")["counts"] == {"verified": 1, "review": 1}
    assert [f["path"] for f in validator("list_files", path="approved")["files"] if f["origin"] == "loop"] == [PASSED]
    read = validator("read_file", path="approved/bad.txt.json")
    assert (read["origin"], read["actor"]) == ("written", "validator-1")


def test_scoped_key_knows_nothing_outside_its_folders(filled):
    agent = filled.agent("executor", "incoming/acme", "critique/views/Bills/incoming/acme")
    file = agent("write_file", path="incoming/acme/a.txt", content=bill(9, total="2.00"))["fileId"]
    assert agent("re_extract_file", fileId=file, column="total")["cell"]["exact"] == "2.00"
    learned = everything(agent) + json.dumps(agent("search", query="invoice"))
    assert "B-1009" in learned and "good.txt" not in learned and "bad.txt" not in learned
    assert not is_allowed(agent, "write_file", path="incoming/acme-2/a.txt", content="")
    with pytest.raises(Refused, match="sees no row"):
        agent("re_extract_file", fileId=BAD, column="total")
    for tool in ("get_page_text", "get_page_picture"):
        assert agent(tool, fileId=file)["pages"] == 1
        with pytest.raises(Refused, match="sees no document"):
            agent(tool, fileId=BAD)


def test_paths_cannot_leave_the_workspace(served, desk):
    outside = desk.put("outside.txt", "private")
    for path in ("../outside.txt", "incoming/../../outside.txt", "..\\outside.txt", "C:\\x", "file:///x", "a\0b", "/"):
        for tool, more in (("read_file", {}), ("write_file", {"content": "x"}), ("list_versions", {})):
            with pytest.raises(Refused, match="not a path inside the workspace"):
                served.admin(tool, path=path, **more)
    absolute = "/" + outside.relative_to(outside.anchor).as_posix()
    for path in (absolute, "workspace.sqlite"):
        with pytest.raises(Refused, match="no such file"):
            served.admin("read_file", path=path)
        served.admin("write_file", path=path, content="only a name")
        assert served.admin("read_file", path=path)["content"] == "only a name"
    assert outside.read_text(encoding="utf-8") == "private"


def test_no_key_makes_the_server_read_a_local_file_or_fetch_a_url(served, desk):
    owner, url = served.agent("owner"), f"{desk.endpoint.url}/list.csv"
    local = desk.put("list.csv", "number\nprivate\n").as_posix()
    base = desk.put("private.yaml", VIEW).as_posix()
    for name in ("list.csv", local, url, f"workspace:{local}", "workspace:../list.csv"):
        with pytest.raises(Refused, match="workspace"):
            owner("create_view", view=f"{VIEW}lookups: [{{file: '{name}', columns: number}}]\n", replace=True)
    for view in (base, url, {"name": "Mine", "extends": base}, {"name": "Mine", "Extends": "privat.yaml"}):
        with pytest.raises(Refused, match=r"not a view|only a built-in"):
            owner("create_view", view=view)
    for place in (local, url):
        with pytest.raises(Refused, match=r"no document there|not a path inside"):
            owner("run_view", viewName="Bills", path=place)
        with pytest.raises(Refused, match="disabled"):
            owner("query_sql", query=f"select * from read_csv('{place}')")
    assert desk.endpoint.requests == []
