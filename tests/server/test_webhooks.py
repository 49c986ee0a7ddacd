"""Webhooks, from plain runs and from the server, checked with the specification's own library."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from extraction.operations.notify import outbox
from extraction.store.database import Store
from tests.scripted import error
from tests.server.conftest import MISADDED, eventually


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status = self.server.refusals.pop(0) if self.server.refusals else 204
        (self.server.accepted if status == 204 else self.server.refused).append((body, self.headers))
        if status is None:
            return
        self.send_response(status)
        self.send_header("location", "/elsewhere")
        self.end_headers()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver(desk, metaviews, monkeypatch):
    """Set `refusals` to the statuses to answer with first; None hangs up."""
    monkeypatch.setattr(outbox, "PAUSES", (0.01, 3600))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.refusals, server.accepted, server.refused = [], [], []
        server.url = f"http://127.0.0.1:{server.server_port}/hook"
        server.secret = metaviews("webhooks", "add", server.url).out.strip()
        server.events = lambda: [Webhook(server.secret).verify(body, dict(given)) for body, given in server.accepted]
        server.types = lambda: sorted(event["type"] for event in server.events())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        desk.put("inbox/misadded.txt", MISADDED)
        yield server
        server.shutdown()


def run(metaviews):
    return metaviews("run", "view.yaml", "inbox", "--model", "none")


def test_a_plain_run_sends_signed_events_without_the_documents_text(receiver, metaviews):
    run(metaviews)
    flagged, finished = receiver.events()
    assert (flagged["type"], flagged["data"]["file"]) == ("row.needs_review", "inbox/misadded.txt")
    assert (finished["type"], finished["data"]["rows"]) == ("run.finished", {"review": 1})
    body, headers = receiver.accepted[0]
    assert b"999.00" not in body
    with pytest.raises(WebhookVerificationError):
        Webhook(receiver.secret).verify(body.replace(b"misadded", b"other"), dict(headers))


def test_a_reached_cap_a_spent_budget_and_a_failed_run_are_sent(receiver, metaviews, desk):
    metaviews("run", "view.yaml", "inbox", *desk.flags, "--budget-tokens", 1)
    assert receiver.types() == ["run.budget_spent"]
    desk.endpoint.handler = lambda _: error(401)
    metaviews("run", "view.yaml", "inbox", *desk.flags)
    assert "run.failed" in receiver.types()
    desk.endpoint.handler = lambda request: dict.fromkeys(request.keys, "not on the page")
    metaviews("run", "view.yaml", "inbox", *desk.flags, "--max-attempts", 1)
    assert "row.cap_reached" in receiver.types()


@pytest.mark.parametrize("refusal", [500, 302, None])
def test_a_refused_message_is_sent_again_with_the_same_id(receiver, metaviews, refusal):
    receiver.refusals = [refusal]
    run(metaviews)
    assert receiver.types() == ["row.needs_review", "run.finished"]
    assert receiver.refused[0][1]["webhook-id"] in {headers["webhook-id"] for _, headers in receiver.accepted}


def test_messages_outlast_an_outage_and_the_next_server_sends_them(receiver, metaviews, serve):
    receiver.refusals = [503] * 100
    finished = run(metaviews)
    assert finished.status == 0 and "has not accepted 2 of its messages (HTTP 503)" in finished.err
    receiver.refusals = []
    with Store() as store:
        store.query("UPDATE outbox SET due = due - 3600")
    served = serve()
    eventually(lambda: served.get("/webhooks")[0]["waiting"] == 0)
    assert receiver.types() == ["row.needs_review", "run.finished"]


def test_messages_that_were_given_up_can_still_be_sent(receiver, metaviews):
    receiver.refusals = [500] * 100
    run(metaviews)
    assert metaviews("webhooks", "send").status == 1
    assert metaviews("webhooks", "list").out.split()[-4:] == ["0", "2", "HTTP", "500"]
    receiver.refusals = []
    assert metaviews("webhooks", "send").status == 0 and len(receiver.accepted) == 2


def test_senders_that_run_at_once_send_each_message_once(receiver):
    def send(_):
        with Store() as store:
            outbox.send_due(store)

    with Store() as store:
        for _ in range(20):
            store.query("INSERT INTO events VALUES (NULL, 'now', 'run.finished', NULL, NULL, '{}')")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(4)))
    assert sorted(json.loads(body)["cursor"] for body, _ in receiver.accepted) == list(range(1, 21))


def test_a_webhook_gets_only_its_chosen_events_and_none_once_removed(receiver, metaviews):
    metaviews("webhooks", "remove", 1)
    receiver.secret = metaviews("webhooks", "add", receiver.url, "--event", "row.changed").out.strip()
    run(metaviews)
    assert receiver.types() == ["row.changed"]


@pytest.mark.parametrize(
    "arguments", [["file:hook"], ["http://a:b@localhost"], ["http://"], ["http://localhost", "--event", "x"]]
)
def test_a_bad_webhook_is_refused(desk, metaviews, arguments):
    assert metaviews("webhooks", "add", *arguments).status == 2
