"""Keys, sessions, the claim link, and the gate's checks."""

import json
import re

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from extraction.operations.access import keys
from extraction.store.database import Store


def expire(kind):
    with Store() as store:
        store.query("UPDATE keys SET expires = '2001-01-01' WHERE kind = ?", kind)


def offer(served, key):
    return served.ask(key, "POST", "/api/claim-links", json={}).json()["link"].partition("#claim=")[2]


def claim(served, secret, name="finance"):
    return served.ask(None, "POST", "/api/claim", json={"secret": secret, "name": name})


def role_of(served, key):
    return served.ask(key, "GET", "/api/me").json().get("role")


def test_a_key_is_printed_once_and_only_its_hash_is_kept(desk, metaviews, serve):
    key = metaviews("keys", "create", "--role", "viewer", "--name", "reports").out.strip()
    assert serve().ask(key, "GET", "/api/me").json()["name"] == "reports"
    listed = metaviews("keys", "list").out
    assert "reports" in listed and key not in listed
    assert not [path for path in desk.folder.rglob("*") if path.is_file() and key[3:].encode() in path.read_bytes()]


def test_revoking_a_key_ends_its_sessions_and_its_feed(metaviews, serve):
    served = serve()
    key = served.key("viewer", "reports")
    session = served.ask(None, "POST", "/api/session", json={"secret": key}).json()["session"]
    with served.feed(session) as feed:
        assert metaviews("keys", "revoke", "reports").status == 0
        with pytest.raises(ConnectionClosed):
            feed.recv(30)
    assert [served.ask(secret, "GET", "/api/views").status_code for secret in (key, session)] == [401, 401]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--role", "viewer", "--name", "Taken"], "Use another name"),
        (["--role", "viewer", "--name", "a\nb"], "cannot name a key"),
        (["--role", "admin", "--scope", "incoming"], "a scope would not hold"),
        (["--role", "executor", "--scope", "approved"], "not a folder that the role executor can reach"),
        (["--role", "viewer", "--scope", "../x"], "not a folder"),
        (["--role", "king"], "king"),
    ],
)
def test_a_key_that_would_mislead_is_refused(desk, metaviews, arguments, said):
    metaviews("keys", "create", "--role", "viewer", "--name", "taken")
    refused = metaviews("keys", "create", *arguments)
    assert (refused.status, refused.out) == (2, "") and said in refused.err


def test_an_admin_can_neither_make_nor_revoke_an_owner(serve):
    served = serve()
    served.key("owner", "boss")
    assert served.post("/keys", role="owner").status_code == 403
    assert served.ask(served.admin, "DELETE", "/api/keys/boss").status_code == 403
    assert role_of(served, served.post("/keys", role="reviewer").json()["key"]) == "reviewer"


def test_a_sign_in_link_works_once_and_a_session_ends(serve):
    served = serve()
    with Store() as store:
        secret = keys.sign_in_link(store, keys.local_principal())
    assert role_of(served, secret) is None
    first, second = (served.ask(None, "POST", "/api/session", json={"secret": secret}) for _ in range(2))
    session = first.json()["session"]
    assert (role_of(served, session), second.status_code) == ("owner", 401)
    assert served.ask(None, "POST", "/api/session", json={"secret": session}).status_code == 401
    expire("session")
    assert role_of(served, session) is None


def test_signing_out_ends_the_session_and_keeps_the_key(serve):
    served = serve()
    session = served.post("/session", secret=served.admin).json()["session"]
    served.ask(session, "DELETE", "/api/session")
    assert (role_of(served, session), role_of(served, served.admin)) == (None, "admin")


def test_a_claim_link_hands_over_the_workspace_once_and_its_maker_stays_an_admin(serve):
    served = serve()
    maker = served.key("owner", "agent")
    secret = offer(served, maker)
    assert role_of(served, secret) is None
    assert claim(served, secret, "agent").status_code == 400  # a name that is taken does not spend the link
    owner = claim(served, secret).json()["key"]
    assert (role_of(served, owner), role_of(served, maker)) == ("owner", "admin")
    assert claim(served, secret, "another").status_code == 401
    assert served.ask(maker, "POST", "/api/claim-links", json={}).status_code == 403


@pytest.mark.parametrize("fate", ["expired", "replaced", "maker revoked", "owner made"])
def test_a_claim_link_lapses(serve, fate):
    served = serve()
    secret = offer(served, served.admin)
    {
        "expired": lambda: expire("claim"),
        "replaced": lambda: offer(served, served.admin),
        "maker revoked": lambda: served.ask(served.admin, "DELETE", "/api/keys/desk"),
        "owner made": lambda: served.key("owner"),
    }[fate]()
    assert claim(served, secret).status_code == 401


def test_other_hosts_and_origins_are_refused_even_with_a_key(serve):
    served = serve(hosts=["review.example"])

    def status(**headers):
        return served.ask(served.admin, "GET", "/api/views", headers=headers).status_code

    assert [status(host=name) for name in ("localhost:1", "[::1]:1", "review.example")] == [200] * 3
    assert [status(host=name) for name in ("other.example", "127.0.0.1.other.example", "[")] == [403] * 3
    assert [status(origin=at) for at in (served.url, "http://other.example", "http://127.0.0.1:1", "null")] == [
        200,
        403,
        403,
        403,
    ]
    with pytest.raises(InvalidStatus), served.feed(served.admin, origin="http://other.example"):
        pass


def test_only_an_upload_may_be_large(serve):
    served = serve()
    assert served.ask(None, "POST", "/api/session", json={"secret": "x" * 5000}).status_code == 403
    assert served.post("/keys", role="viewer", name="x" * 5_000_000).status_code == 413
    assert served.ask(served.admin, "PUT", "/api/files/state/big", content=b"x" * 5_000_000).status_code == 201


def test_the_log_names_the_key_behind_each_action(served, metaviews):
    row, key = served.row("000"), served.key("reviewer", "payables")
    served.ask(key, "POST", f"/api/rows/{row['id']}/approve", json={"seen": row["version"]})
    entries = [json.loads(line) for line in metaviews("log", "--actor", "payables", "--json").out.splitlines()]
    assert [(entry["action"], entry["file"]) for entry in entries] == [("row.approved", "inbox/000.txt")]
    assert served.get("/log", limit=1) == entries
    shown = metaviews("log", "000.txt").out
    assert re.search(r"payables +row.approved +Bills +inbox/000.txt", shown) and "001.txt" not in shown
    assert "row.approved" not in metaviews("log", "--since", "2999-01-01").out
