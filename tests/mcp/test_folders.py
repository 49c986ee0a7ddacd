import asyncio
import base64
import json
import random

import pytest

from extraction.operations.files import folders
from extraction.operations.session import Options
from extraction.store.database import Store
from tests.conftest import VIEW, bill
from tests.mcp.serving import Refused, Served, over_http


def paths(agent, folder="/"):
    return [file["path"] for file in agent("list_files", path=folder)["files"]]


def whole(agent, path):
    pieces = [agent("read_file", path=path)]
    while pieces[-1]["nextOffset"]:
        pieces.append(agent("read_file", path=path, offset=pieces[-1]["nextOffset"]))
    return "".join(piece["content"] for piece in pieces)


@pytest.mark.parametrize("path", ["state/turn.txt", "incoming/bill.txt"])
def test_twenty_clients_writing_one_path_at_once_leave_twenty_versions(served, path):
    key, together = served.key("executor"), asyncio.Barrier(20)

    async def write(number):
        async with over_http(served.url, key) as client:
            await together.wait()
            result = await client.call_tool("write_file", {"path": path, "content": bill(number)})
        return result.structured_content["version"], number

    async def all_at_once():
        return dict(await asyncio.gather(*map(write, range(20))))

    written = asyncio.run(all_at_once())
    assert [v["version"] for v in served.admin("list_versions", path=path)["versions"]] == list(range(1, 21))
    for version, number in written.items():
        assert served.admin("read_file", path=path, version=version)["content"] == bill(number)
    rows = served.admin("get_metadata_view", viewName="Bills")["rows"]
    assert [row["number"] for row in rows] == ([f"B-{1000 + written[20]}"] if "incoming" in path else [])


def test_restored_version_becomes_the_newest_and_is_extracted_again(served):
    for number in (1, 2, 2):
        served.admin("write_file", path="incoming/a.txt", content=bill(number))
    assert served.admin("restore_version", path="incoming/a.txt", version=1)["version"] == 4
    assert served.admin("get_metadata_view", viewName="Bills")["rows"][0]["number"] == "B-1001"
    with pytest.raises(Refused, match="no version 9"):
        served.admin("restore_version", path="incoming/a.txt", version=9)


def test_any_bytes_and_any_text_come_back_as_they_were_written(served):
    data = base64.b64encode(random.Random(1).randbytes(500_000)).decode()
    served.admin("write_file", path="state/blob", content=data, encoding="base64")
    assert whole(served.admin, "/state/blob") == data
    for text in ("", '{"turn": 1}', "null", "naïve\r\n日本語 😀\n" * 9000):
        served.admin("write_file", path="state/text", content=text)
        assert whole(served.admin, "state/text") == text
    with pytest.raises(Refused, match="not valid base64"):
        served.admin("write_file", path="state/blob", content="not base64!", encoding="base64")


@pytest.mark.parametrize("start", [b"%PDF-1.4", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", b"\0\0\0\x18ftypheic"])
def test_base64_of_a_document_is_recognised_unless_it_is_said_to_be_text(served, start):
    pdf = base64.b64encode(start + b" and then some more").decode()
    served.admin("write_file", path="state/a", content=pdf)
    served.admin("write_file", path="state/b", content=pdf, encoding="text")
    assert [served.admin("read_file", path=f"state/{name}")["encoding"] for name in "ab"] == ["base64", "text"]


def test_row_moves_from_review_to_approved_when_a_person_signs_it_off(served, metaviews):
    served.admin("write_file", path="incoming/good.txt", content=bill(1))
    served.admin("write_file", path="incoming/copy.txt", content=bill(1))
    served.admin("write_file", path="incoming/bad.txt", content=bill(2, total="1.00"))
    assert paths(served.admin, "approved") == ["approved/views/Bills/incoming/good.txt.json"]
    assert paths(served.admin, "review") == ["review/views/Bills/incoming/bad.txt.json"]
    assert len(paths(served.admin, "critique")) == 3

    assert metaviews("approve", "bad.txt", "--note", "agreed by phone").status == 0
    assert paths(served.admin, "review") == []
    result = json.loads(whole(served.admin, "approved/views/Bills/incoming/bad.txt.json"))
    assert (result["status"], result["values"]["total"]) == ("approved", "1.00")


def test_result_leaves_approved_as_soon_as_its_file_is_written_again(served):
    served.admin("write_file", path="incoming/a.txt", content=bill(1))
    with Store(served.root) as store:
        folders.write(store, "incoming/a.txt", bill(2).encode(), "someone")
    (row,) = served.admin("get_metadata_view", viewName="Bills")["rows"]
    assert (row["status"], row["total"], paths(served.admin, "approved")) == ("pending", None, [])
    assert served.admin("query_sql", query="select * from verified")["rows"] == []


def test_files_written_before_the_server_stopped_are_extracted_when_it_starts(served, desk):
    served.close()
    with Store(served.root) as store:
        folders.write(store, "incoming/a.txt", bill(1).encode(), "someone")
    with Served(served.root, Options("scripted", desk.endpoint.url)) as again:
        assert again.admin("run_view", viewName="Bills", path="incoming")["done"]
    with Store(served.root) as store:
        assert store.query("SELECT actor, action FROM row_versions") == [("server", "extracted")]


def test_only_the_views_that_watch_a_folder_extract_it(served):
    served.admin("write_file", path="incoming/eu/early.txt", content=bill(1))
    served.admin("create_view", view=VIEW.replace("Bills", "EU/2026") + "watch: incoming/eu\n")
    assert served.admin("write_file", path="incoming/eu/a.txt", content=bill(2))["views"] == ["Bills", "EU/2026"]
    assert served.admin("write_file", path="incoming/europe.txt", content=bill(3))["views"] == ["Bills"]
    assert served.admin("write_file", path="notes/b.txt", content=bill(4))["views"] == []
    found = paths(served.admin, "approved/views/EU%2F2026")
    assert [json.loads(whole(served.admin, path))["values"]["number"] for path in found] == ["B-1002", "B-1001"]


def test_rows_of_local_files_have_paths_too_but_the_files_cannot_be_read(served, desk):
    desk.run(str(desk.put("inbox/50% off.txt", bill(1))))
    (path,) = paths(served.admin)[:1]
    assert json.loads(whole(served.admin, path))["values"]["number"] == "B-1001"
    with pytest.raises(Refused, match="no such file"):
        served.admin("read_file", path="inbox/50% off.txt")
