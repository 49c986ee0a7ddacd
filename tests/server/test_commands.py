"""`metaviews serve` and `metaviews review`."""

import re
import socket
import subprocess
import sys

import httpx

from extraction.cli.serving import start

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["fastapi", "starlette", "uvicorn", "websockets", "mcp"]))
from extraction.cli import main
for words in ("keys create --role viewer", "webhooks list", "webhooks send", "log", "serve", "review"):
    try:
        main(words.split())
    except SystemExit as ended:
        print("status", ended.code or 0)
"""


def test_without_the_extra_serve_says_how_to_install_it_and_the_rest_works(desk):
    done = subprocess.run([sys.executable, "-c", WITHOUT_THE_EXTRA], capture_output=True, encoding="utf-8")
    assert re.findall(r"^status (\d)", done.stdout, re.MULTILINE) == list("000011")
    assert done.stderr.count('pip install "metadata-views[server]"') == 2


def test_review_serves_on_loopback_with_a_link_that_signs_in(desk):
    desk.bills(1)
    desk.run(model="none", batch="2026-12")
    command = [sys.executable, "-m", "extraction", "review", "--no-browser", "--port", "0", "--model", "none"]
    command += ["--batch", "2026-12"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            links = (re.search(r"(http://127.0.0.1:\d+)/(\S*)#sign-in=(\w+)", line) for line in server.stdout)
            url, query, secret = next(filter(None, links)).groups()
            assert query == "?view=Bills&batch=2026-12"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
                assert http.get("/api/views").status_code == 401
                session = http.post("/api/session", json={"secret": secret}).json()["session"]
                assert (
                    http.get("/api/views", headers={"authorization": f"Bearer {session}"}).json()[0]["name"] == "Bills"
                )
        finally:
            server.terminate()
    assert server.returncode == 0 or sys.platform == "win32"


def test_review_starts_in_an_empty_folder(desk, metaviews, monkeypatch):
    monkeypatch.setattr(start, "serve", lambda *_, on_ready: on_ready("http://localhost"))
    started = metaviews("review", "--no-browser", "--model", "none")
    assert started.status == 0 and "#sign-in=" in started.out


def test_a_port_in_use_is_reported(desk, metaviews, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(start, "USUAL_PORT", taken.getsockname()[1])
        refused = metaviews("serve", "--model", "none")
    assert refused.status == 2 and "Choose another --port" in refused.err
