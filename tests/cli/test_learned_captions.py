"""`compile` shows what a view has learned, and writes it out."""

import json

from tests.loop.harness import said

VIEW = (
    "name: Freight\ncolumns:\n  shipped: The date the goods were shipped\n  weight: {type: decimal, labels: [Vikt]}\n"
)


def test_learned_caption_is_shown_and_can_be_kept_as_a_label(desk, metaviews):
    desk.put("view.yaml", VIEW)
    desk.put("inbox/a.txt", "Fraktbrev\nAvsänt: 2031-03-04\nMottaget: 2031-03-09\nVikt: 4.5\n")
    desk.endpoint.handler = lambda request: {"shipped": said("2031-03-04", caption="Avsänt"), "weight": said("4.5")}
    desk.run()
    assert "shipped: Avsänt" in metaviews("compile", "view.yaml", "--model", "none", "--out", "taught.yaml").out

    fresh = ("--model", "none", "--workspace", "fresh")
    written = json.loads(metaviews("compile", "taught.yaml", "--json", *fresh).out)
    labels = {name: column["labels"] for name, column in written["columns"].items()}
    assert (written["name"], labels) == ("Freight", {"shipped": ["Avsänt"], "weight": ["Vikt"]})
    metaviews("run", "taught.yaml", "inbox", "--out", "out.jsonl", *fresh)
    assert desk.exported()["a.txt"]["values"]["shipped"] == "2031-03-04"


def test_view_file_is_never_written_over(desk, metaviews):
    desk.put("view.yaml", VIEW)
    ran = metaviews("compile", "view.yaml", "--model", "none", "--out", "view.yaml")
    assert (ran.status != 0, "Name another file" in ran.err) == (True, True)
    assert (desk.folder / "view.yaml").read_text(encoding="utf-8") == VIEW
