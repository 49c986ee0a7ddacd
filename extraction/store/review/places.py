"""Where rows stand beside their files: the facts from which the loop's folders are made."""

from __future__ import annotations

from typing import Any

from extraction.store.database import Store
from extraction.store.rows import name_sql

# A row whose file has been written since it was read vouches for nothing until it is read again.
_PLACES = f"""
    SELECT r.id, v.name, f.id, {name_sql()}, r.version, iif(r.hash IS f.hash, r.status, 'pending'),
           iif(r.hash IS f.hash, shown.status, 'pending'), {name_sql("shown", "original")}, r.hash IS NOT f.hash,
           iif(r.pages IS NULL, NULL, r.part)
    FROM rows r JOIN views v ON v.id = r.view_id JOIN files f ON f.id = r.file_id
    JOIN rows shown ON shown.id = coalesce(r.duplicate_of, r.id) JOIN files original ON original.id = shown.file_id"""


def matching(store: Store, view: str | None, file_id: int | None, row_id: int | None) -> list[Any]:
    """Each argument that is given narrows them. In the order of their files."""
    given = {f"{k} = ?": v for k, v in (("v.name", view), ("f.id", file_id), ("r.id", row_id)) if v is not None}
    return store.query(f"{_PLACES} WHERE {' AND '.join(given) or 1} ORDER BY f.path, v.name, r.part", *given.values())


def doubted(store: Store, view: str | None) -> list[Any]:
    """The rows that are held, or whose last change was a re-reading on request. The newest change comes first."""
    return store.query(
        f"""{_PLACES} JOIN row_versions latest ON latest.row_id = r.id AND latest.version = r.version
            WHERE v.name = coalesce(?, v.name) AND r.hash IS f.hash
            AND (r.status IN ('review', 'failed', 'rejected') OR latest.action = 're-extracted')
            ORDER BY latest.at DESC, r.id DESC""",
        view or None,
    )


def called(store: Store, view: str, name: str) -> list[Any]:
    """The row of exactly this name, if there is one."""
    sql = f"{_PLACES} WHERE v.name = ?1 AND f.path IN (?2, ?3) AND {name_sql()} = ?2"
    return store.query(sql, view, name, name.rpartition("#")[0])
