"""Opening a workspace, and its transactions. The other modules of this package are functions over a Store."""

from __future__ import annotations

import json
import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from extraction.core.errors import UsageError, WorkspaceError
from extraction.core.records import Json
from extraction.store.migrations import MIGRATIONS, statements

DEFAULT_FOLDER = ".metaviews"
DATABASE = "workspace.sqlite"
LOCAL = "file:"
AMONG = "(SELECT value FROM json_each(?))"
"""Follows IN, and takes a list of any length as one JSON parameter."""
_BUSY_SECONDS = 60
_OLDEST_SQLITE = (3, 35)
"""The first with RETURNING."""


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def to_json(value: Json) -> str:
    """Compact JSON that is valid UTF-8, even where a model has sent half a surrogate pair."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode("utf-8", "replace").decode("utf-8")


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        found, needed = (".".join(map(str, version)) for version in (sqlite3.sqlite_version_info, _OLDEST_SQLITE))
        raise WorkspaceError(
            f"This Python has SQLite {found}, and a workspace needs {needed} or later. "
            "Use a Python that brings its own, such as one from python.org, uv or conda-forge."
        )


def _connect(target: Path | str) -> sqlite3.Connection:
    """To a file by its path, or to anything by a URI."""
    is_uri = isinstance(target, str)
    return sqlite3.connect(target, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=is_uri)


def _read_only_uri(database: Path) -> str:
    """A reader of a write-ahead log must make files beside it. With no log there, nobody is writing, so it need not."""
    has_log = database.with_name(f"{database.name}-wal").exists()
    return f"{database.as_uri()}?{'mode=ro' if has_log else 'immutable=1'}"


class Store:
    """One connection to a workspace, safe to share among threads. Other processes may have it open too."""

    def __init__(self, folder: str | os.PathLike[str] | None = None, *, create: bool = False) -> None:
        self.root = Path(folder or DEFAULT_FOLDER).expanduser().resolve()
        self._guard = threading.RLock()
        if not create and not (self.root / DATABASE).is_file():
            raise UsageError(f"{self.root}: there is no workspace here. Run a view first, or name another workspace.")
        _check_sqlite()
        database = self.root / DATABASE
        self.read_only = database.is_file() and not (os.access(database, os.W_OK) and os.access(self.root, os.W_OK))
        with self.reporting():
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = _connect(_read_only_uri(database) if self.read_only else database)
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._guard:
            self._connection.close()

    def locate(self, folder: Path) -> str:
        """How the locations of the files in a local folder begin.

        Beside the workspace they are relative, so that a project can be moved or copied with its workspace.
        """
        folder = folder.resolve()
        if folder.is_relative_to(self.root.parent):
            return f"{LOCAL}./" + "".join(f"{part}/" for part in folder.relative_to(self.root.parent).parts)
        return f"{LOCAL}{folder.as_posix().rstrip('/')}/"

    def local_path(self, location: str) -> Path | None:
        """Where a location is on this machine; None for a URL or a path inside the workspace."""
        return self.root.parent / location.removeprefix(LOCAL) if location.startswith(LOCAL) else None

    def query(self, sql: str, *parameters: object) -> list[Any]:
        """Run one statement, and return its rows as tuples."""
        with self._guard:
            try:
                return self._connection.execute(sql, parameters).fetchall()
            except sqlite3.DatabaseError:
                with self.reporting():
                    raise

    def one(self, sql: str, *parameters: object) -> Any:
        """The first value of the first row, or None."""
        found = self.query(sql, *parameters)
        return found[0][0] if found else None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. Inside another transaction, it is part of that one."""
        with self._guard, self.reporting():
            if self._connection.in_transaction:
                yield
                return
            try:
                self._connection.execute("BEGIN IMMEDIATE")
                yield
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside see one moment, whatever others commit meanwhile. It blocks no other connection."""
        with self._guard:
            self.query("BEGIN")
            try:
                yield
            finally:
                self._connection.rollback()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn trouble with the disk into one clear line. A mistake in our own SQL stays a traceback."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_ERROR":
                raise
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                advice = f"Restore {DATABASE} from a backup, or name another workspace."
            elif name.startswith("SQLITE_BUSY"):
                advice = "Another program holds it. Close that, then repeat the command."
            else:
                advice = "Check that it is a writable folder with free space, then repeat the command; nothing is lost."
            cause = getattr(error, "strerror", None) or error
            raise WorkspaceError(f"{self.root}: the workspace cannot be used ({cause}). {advice}") from error

    def _prepare(self) -> None:
        # secure_delete overwrites what is deleted, so that an erased document leaves nothing in free pages.
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "secure_delete = ON"):
            self.query(f"PRAGMA {pragma}")
        if self._version() == len(MIGRATIONS):
            return
        if self.read_only:
            self._migrate_a_copy()
        else:
            self._migrate()

    def _version(self) -> int:
        version: int = self.one("PRAGMA user_version")
        if version > len(MIGRATIONS):
            raise WorkspaceError(
                f"{self.root}: this workspace was written by a newer metaviews (format {version}; this one knows "
                f"{len(MIGRATIONS)}). Upgrade metadata-views, or name another workspace."
            )
        return version

    def _migrate(self) -> None:
        from filelock import FileLock

        # SQLite does not wait its turn when it changes the journal mode, so two first runs must take turns here.
        with self.reporting(), FileLock(self.root / "migrate.lock"):
            self.query("PRAGMA journal_mode = WAL")
            self._apply_migrations()

    def _migrate_a_copy(self) -> None:
        """An older workspace that cannot be written is read through a temporary copy, which refuses changes too."""
        copy = _connect("")
        with self.reporting():
            self._connection.backup(copy)
        self._connection.close()
        self._connection = copy
        self._apply_migrations()
        self.query("PRAGMA query_only = ON")

    def _apply_migrations(self) -> None:
        for version in range(self._version(), len(MIGRATIONS)):
            with self.transaction():
                for statement in statements(MIGRATIONS[version][1]):
                    self.query(statement)
                self.query(f"PRAGMA user_version = {version + 1}")
