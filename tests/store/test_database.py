import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from extraction.core.errors import DocumentError, UsageError, WorkspaceError
from extraction.core.records import Answer, Box, Cell, Critique, Evidence, Reading, Row, Status
from extraction.store import content, database, log, rows
from extraction.store.database import DATABASE, Store
from extraction.store.migrations import MIGRATIONS


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "ws", create=True) as opened:
        yield opened


def test_new_workspace_is_in_wal_mode_with_a_schema_version(store):
    assert store.one("PRAGMA journal_mode") == "wal"
    assert store.one("PRAGMA user_version") == len(MIGRATIONS)


def test_reading_does_not_make_a_workspace(tmp_path):
    with pytest.raises(UsageError, match="no workspace here"):
        Store(tmp_path / "ws")
    assert not (tmp_path / "ws").exists()


def test_newer_workspace_is_refused_with_the_next_step(store):
    store.query("PRAGMA user_version = 999")
    with pytest.raises(WorkspaceError, match=r"newer metaviews.*Upgrade"):
        Store(store.root)


def test_damaged_workspace_is_one_clear_error(tmp_path):
    (tmp_path / DATABASE).write_bytes(b"not a database, but long enough to have a header" * 20)
    with pytest.raises(WorkspaceError, match="backup"):
        Store(tmp_path)


def test_migration_that_fails_leaves_nothing_behind(store, monkeypatch):
    broken = ("broken", "CREATE TABLE half (x);\nINSERT INTO nowhere VALUES (1);\n")
    monkeypatch.setattr(database, "MIGRATIONS", (*MIGRATIONS, broken))
    with pytest.raises(sqlite3.OperationalError):
        Store(store.root)
    assert store.one("PRAGMA user_version") == len(MIGRATIONS)
    assert not store.one("SELECT 1 FROM sqlite_schema WHERE name = 'half'")


def test_many_can_make_one_workspace_at_once(tmp_path):
    def write(number):
        with Store(tmp_path / "ws", create=True) as store:
            log.audit(store, f"user {number}", "test")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))
    with Store(tmp_path / "ws") as store:
        assert store.one("SELECT count(*) FROM audit") == 8


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE audit SET actor = 'other'",
        "DELETE FROM audit",
        "INSERT OR REPLACE INTO audit VALUES (1, '', 'other', '', NULL, NULL, NULL, '{}')",
    ],
)
def test_audit_log_is_append_only(store, sql):
    log.audit(store, "me", "test")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        store.query(sql)


def test_event_is_lost_with_the_change_that_it_announced(store):
    with pytest.raises(RuntimeError), store.transaction():
        log.emit(store, log.EventKind.RUN_FAILED, None)
        raise RuntimeError
    log.emit(store, log.EventKind.RUN_FINISHED, None)
    (event,) = log.events(store)
    assert event.kind == "run.finished"
    assert log.events(store, after=event.id) == []


def test_damaged_copy_is_never_read_as_the_document(store):
    digest = content.put(store, b"the real bytes")
    next(store.root.rglob(digest)).write_bytes(b"the real")
    with pytest.raises(DocumentError, match="damaged"):
        content.get(store, digest)
    content.put(store, b"the real bytes")
    assert content.get(store, digest) == b"the real bytes"


def test_stored_row_comes_back_whole():
    evidence = Evidence(1, 2, "119,00 €", Box(1.5, 2, 3, 4))
    why = Critique("rule_failed", "It does not add up.", "total", 2, "amount", 1, 2, "warn")
    reading = Reading("model", Answer.FOUND, False, evidence, why, "note", 1, (why,), "m", saw_all=False, said=[0])
    row = Row(
        Status.REVIEW, {"Total (€)": Cell([{"x": None}], Status.REVIEW, 0.5, readings=(reading,), first=0)}, (why,)
    )
    assert rows._decode(rows._encode(row)) == row


def test_old_sqlite_is_refused_with_the_next_step(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(WorkspaceError, match=r"SQLite 3\.31\.1.*3\.35 or later"):
        Store(tmp_path / "ws", create=True)


def test_read_only_workspace_is_read_and_left_untouched(desk, metaviews, monkeypatch):
    desk.bills(2)
    desk.run()
    root = desk.folder / ".metaviews"
    before = {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}
    monkeypatch.setattr(database.os, "access", lambda *_: False)  # a file's mode does not bind the root user
    for command in (["status"], ["explain", "001.txt"], ["search", "Leeds"], ["export", "out.csv"]):
        assert metaviews(*command).status == 0
    assert "writable" in metaviews("reject", "001.txt").err
    assert {path: path.read_bytes() for path in root.rglob("*") if path.is_file()} == before
