"""An agent can hold a row, offer a value and look at a page. It is never taken on trust."""

import base64
import io

import pytest
from PIL import Image

from extraction.operations.session import Options
from tests.conftest import VIEW, bill
from tests.documents.making import pdf
from tests.mcp.serving import Refused, Served


def approved(served):
    return [file["path"] for file in served.admin("list_files", path="approved")["files"]]


def test_a_held_row_leaves_approved_until_a_person_approves_it(served, metaviews):
    file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
    validator = served.agent("validator")
    assert "hold_row" in validator("submit_critique", fileId=file, column="total", message="Too high")["message"]
    assert approved(served)

    assert validator("hold_row", fileId=file, reason="We never ordered this")["status"] == "review"
    served.admin("write_file", path="incoming/a.txt", content=bill(1))
    served.agent("executor")("re_extract_file", fileId=file, column="net")
    assert metaviews("correct", "a.txt", "contact", "Sales").status == 0
    assert not approved(served)
    (critique,) = validator("get_critiques", fileId=file)["files"][0]["critiques"]
    assert critique["message"] == "validator-1 holds this row for a person: We never ordered this"

    assert metaviews("approve", "a.txt").status == 0 and approved(served)
    with pytest.raises(Refused, match="a person has decided"):
        validator("hold_row", fileId=file, reason="Again")
    assert metaviews("undo", "a.txt").status == 0 and not approved(served)


def test_an_offer_is_checked_against_the_page_and_verifies_nothing_by_itself(served, desk):
    text = bill(1, total="999.00") + "Our reference is 129.50-X.\n"
    file = served.admin("write_file", path="incoming/a.txt", content=text)["fileId"]
    executor = served.agent("executor")

    def offer(value, quote):
        return executor("offer_value", fileId=file, column="total", value=value, quotes=[quote], caption="Total")

    invented = offer("77.70", "Total: 77.70")
    assert "cannot stand" in invented["message"] and invented["cell"]["exact"] == "999.00"
    misplaced = offer("110.00", "110.00")
    assert (misplaced["status"], misplaced["cell"]["status"]) == ("review", "review")
    requests = len(desk.endpoint.requests)
    assert offer("19.50", "19.50")["escalated"] and len(desk.endpoint.requests) == requests


def test_an_offer_that_nothing_bears_out_is_shown_to_a_person_and_stays_in_review(desk):
    with Served(desk.folder / ".metaviews", Options("none")) as served:
        served.admin("create_view", view=VIEW)
        file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
        offer = {"value": "Accounts Desk", "quotes": ["Accounts Desk"], "caption": "Please write to"}
        cell = served.agent("executor")("offer_value", fileId=file, column="contact", **offer)["cell"]
    assert (cell["value"], cell["status"], cell["page"]) == ("Accounts Desk", "review", 1)


def test_a_hold_outlasts_a_split_and_each_part_is_then_named_by_its_number(served, metaviews):
    pages = [lambda canvas, text=text: canvas.drawString(20, 200, text) for text in ("Total: 5.00", "Terms apply")]
    file = served.admin("write_file", path="incoming/a.pdf", content=base64.b64encode(pdf(*pages)).decode())["fileId"]
    served.admin("hold_row", fileId=file, reason="Unknown sender")
    assert metaviews("split", "a.pdf", "2").status == 0
    with pytest.raises(Refused, match="Give the part"):
        served.admin("hold_row", fileId=file, reason="Which?")
    served.agent("validator")("hold_row", fileId=file, part=2, reason="No invoice")
    rows = served.admin("get_metadata_view", viewName="Bills")["rows"]
    holds = {row["part"]: [p["message"].split(": ")[1] for p in row["problems"] if p["code"] == "held"] for row in rows}
    assert holds == {1: ["Unknown sender"], 2: ["Unknown sender", "No invoice"]}


def test_an_agent_reads_a_pages_text_and_sees_its_picture(served):
    file = served.admin("write_file", path="incoming/a.txt", content=bill(1))["fileId"]
    validator = served.agent("validator")
    assert any("B-1001" in line for line in validator("get_page_text", fileId=file)["lines"])
    _, picture = validator.content("get_page_picture", fileId=file)
    darkest, lightest = Image.open(io.BytesIO(base64.b64decode(picture.data))).convert("L").getextrema()
    assert darkest < 100 < lightest
    with pytest.raises(Refused, match="has no page 2"):
        validator("get_page_text", fileId=file, page=2)
