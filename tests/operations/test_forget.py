"""After `forget`, the workspace holds nothing of the document."""

import sqlite3
import zlib
from contextlib import closing, suppress

import pytest

from extraction.core.errors import UsageError
from extraction.operations.files.forget import forget
from extraction.operations.review import decide
from extraction.store.database import DATABASE, Store
from tests.conftest import VIEW, bill

SECRETS = (b"zyxqwort", b"b-987654", b"86753.00", b"vlurbish")


def secret_bill(contact="Zyxqwort Desk"):
    return bill(986654, net=86753, total="1.00", contact=contact)


def traces(root):
    """The secrets found in any file's bytes, or in anything that the database keeps compressed."""
    held = [path.read_bytes() for path in root.rglob("*") if path.is_file() and not path.name.endswith("-shm")]
    with closing(sqlite3.connect(root / DATABASE)) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            for value in (value for row in database.execute(f"SELECT * FROM {table}") for value in row):
                with suppress(TypeError, zlib.error):
                    held.append(zlib.decompress(value))
    return {secret for secret in SECRETS if any(secret in data.lower() for data in held)}


def test_no_byte_of_the_workspace_holds_a_forgotten_documents_text(desk, workspace):
    desk.put("view.yaml", VIEW + "unique: [number]\n")
    desk.bills(12)
    desk.put("inbox/005-secret.txt", secret_bill("Vlurbish Desk"))
    desk.run()
    desk.put("inbox/005-secret.txt", secret_bill())
    desk.put("inbox/copy.txt", secret_bill())
    desk.run()
    decide.approve(*workspace.at("005-secret.txt"), None, "ann", "Zyxqwort agreed")
    desk.edit_view("name: Bills", "name: Other")
    others = desk.rows()
    assert traces(workspace.store.root) == set(SECRETS)

    erasure = forget(workspace.store, "005-secret.txt", "ann")

    assert erasure.paths == ["inbox/005-secret.txt", "inbox/copy.txt"]
    assert traces(workspace.store.root) == set()
    for path in erasure.originals:
        path.unlink()
    asked = len(desk.endpoint.requests)
    assert desk.rows() == {name: row for name, row in others.items() if name[:3].isdigit() and "secret" not in name}
    assert len(desk.endpoint.requests) == asked


def test_file_that_equals_only_an_earlier_version_is_kept_and_named(desk, workspace):
    desk.put("inbox/a.txt", bill(1))
    desk.put("inbox/b.txt", bill(1))
    desk.run()
    desk.put("inbox/a.txt", secret_bill())
    desk.run()
    assert forget(workspace.store, "a.txt", "ann").kept == ["inbox/b.txt"]
    assert decide.approve(*workspace.at("b.txt"), None, "ann").cells["net"].evidence.quote == "110.00"


def test_earlier_version_of_another_file_goes_too_if_it_is_the_same_document(desk, workspace):
    desk.put("inbox/a.txt", secret_bill())
    desk.put("inbox/b.txt", secret_bill())
    desk.run()
    desk.put("inbox/a.txt", bill(1))
    desk.run()
    forget(workspace.store, "b.txt", "ann")
    assert traces(workspace.store.root) == set()
    assert workspace.statuses("a.txt") == ["verified"]


def test_name_that_could_mean_two_files_erases_neither(desk, workspace):
    desk.put("inbox/x/a.txt", bill(1))
    desk.put("inbox/y/a.txt", bill(2))
    desk.run(model="none")
    with pytest.raises(UsageError, match=r"could be inbox/x/a\.txt or inbox/y/a\.txt"):
        forget(workspace.store, "a.txt", "ann")


def test_forget_on_a_full_disk_says_what_is_gone_and_finishes_later(desk, metaviews, monkeypatch):
    desk.bills(2)
    desk.run()
    query, vacuums = Store.query, []

    def fills_once(store, sql, *parameters):
        if sql == "VACUUM":
            vacuums.append(sql)
            if len(vacuums) == 1:
                with store.reporting():
                    raise sqlite3.OperationalError("database or disk is full")
        return query(store, sql, *parameters)

    monkeypatch.setattr(Store, "query", fills_once)
    first = metaviews("forget", "001.txt", "--yes")
    assert (first.status, "is erased" in first.err, "nothing is lost" in first.err) == (1, True, False)
    metaviews("forget", "001.txt", "--yes")
    assert len(vacuums) == 2
