from pathlib import Path

import pytest

import extraction
from extraction.schema.compile import compile_view
from extraction.schema.load import load_view
from tests.scripted import ScriptedEndpoint

PERMIT = """Harbour permit
Permit no: {number}
Vessel: {vessel}
Valid until: 14 March 2027
Fee:    $120.00
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_permits():
    Path("permits").mkdir()
    for number, vessel in (("P-101", "Marigold \x1b[2J"), ("P-102", "Kittiwake")):
        Path(f"permits/{number}.txt").write_text(PERMIT.format(number=number, vessel=vessel))


def types(path):
    return {column.name: column.type.value for column in compile_view(load_view(path)).view.columns}


def test_a_view_proposed_from_samples_extracts_them(metaviews):
    write_permits()
    assert metaviews("new", "--sample", "permits", "--out", "permits.yaml").status == 0
    assert types("permits.yaml") == {"permit_no": "text", "vessel": "text", "valid_until": "datetime", "fee": "decimal"}
    text = Path("permits.yaml").read_text()
    assert "for example: P-101" in text
    assert "\x1b" not in text
    assert extraction.run("permits.yaml", "permits", model="none").frame()["permit_no"].to_list() == [
        "P-101",
        "P-102",
    ]


def test_a_column_that_a_model_proposes_needs_a_printed_example(metaviews):
    write_permits()
    boat = {
        "name": "Boat",
        "description": "The vessel's name",
        "type": "text",
        "caption": "Vessel",
        "example": "Kittiwake",
    }
    answer = {"one_document_is": "one permit", "columns": [boat, boat | {"name": "Owner", "example": "A. Nobody"}]}
    with ScriptedEndpoint(lambda request: answer) as endpoint:
        metaviews("new", "--sample", "permits", "--model", "scripted", "--base-url", endpoint.url, "--out", "v.yaml")
    assert types("v.yaml") == {"boat": "text"}


def test_samples_without_captions_say_what_to_do_instead(metaviews):
    Path("poem.txt").write_text("The tide came in and took the little boats away from us.\n")
    done = metaviews("new", "--sample", "poem.txt")
    assert done.status == 2
    assert "--model" in done.err
