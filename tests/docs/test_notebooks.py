"""Each notebook, in a real kernel. A saved model setting points it at a scripted model."""

import json
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from tests.docs.examples import ROOT

SHOWS = {
    "1-first-view.ipynb": ["net + tax is 444.96, not 454.96", "data:image/", "1463.70", "Cells passing by attempt"],
    "2-query-the-grid.ipynb": ["1 duplicate", "1 rejected", "2026-02", "Virtual server"],
    "3-review-and-correct.ipynb": ["rule_failed", "data:image/", "corrected", "add a note", "1 approved"],
    "4-close-a-month.ipynb": ["More than was ordered", "already has", "Garrow & Finch Couriers,", "-48.00", "776.40"],
}


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb")))
def test_notebook_runs_and_shows_what_it_says(name, checkout, endpoint, monkeypatch):
    (checkout / "model.toml").write_text(f'[extractor]\nmodel = "scripted"\nbase_url = "{endpoint.url}"\n')
    monkeypatch.setenv("METAVIEWS_CONFIG", str(checkout / "model.toml"))
    _use_this_python(checkout, monkeypatch)
    notebook = nbformat.read(checkout / "notebooks" / name, as_version=4)
    NotebookClient(notebook, timeout=600, startup_timeout=300).execute(cwd=checkout / "notebooks")
    outputs = json.dumps([cell.get("outputs") for cell in notebook.cells])
    assert [text for text in SHOWS[name] if text not in outputs] == []
    assert r"\u2501" not in outputs  # a progress bar cannot redraw itself here
    assert "Traceback" not in outputs  # a drawing that fails is printed, and does not fail its cell


def _use_this_python(folder, monkeypatch):
    kernel = folder / "jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": command, "display_name": "Python", "language": "python"}))
    for variable in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(folder / "jupyter"))
