"""Who may do what. The HTTP routes and the MCP tools both ask here."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum

from extraction.core.errors import MetaviewsError


class DeniedError(MetaviewsError):
    """The key is good, but does not allow this."""


class Role(StrEnum):
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    ADMIN = "admin"
    OWNER = "owner"
    EXECUTOR = "executor"
    VALIDATOR = "validator"


class Action(StrEnum):
    """Each value is also how a refusal words it."""

    LOOK = "list views, follow events or read files"
    """Every key may; which files is up to `may_read`."""
    READ = "read a view's results"
    """All rows, whatever their status: tables, SQL, history, pages, usage."""
    WRITE = "write files"
    """Which files is up to `may_write`."""
    RE_EXTRACT = "have a cell read again"
    CRITIQUE = "submit critiques"
    REVIEW = "correct, approve or reject rows"
    RUN = "run a view"
    DEFINE = "create or change views"
    MANAGE = "manage keys and webhooks, or read the audit log"
    OWN = "manage an owner's keys"


_REVIEWING = {Action.LOOK, Action.READ, Action.WRITE, Action.RE_EXTRACT, Action.CRITIQUE, Action.REVIEW}
_ACTIONS = {
    Role.VIEWER: {Action.LOOK, Action.READ},
    Role.REVIEWER: _REVIEWING,
    Role.ADMIN: set(Action) - {Action.OWN},
    Role.OWNER: set(Action),
    Role.EXECUTOR: {Action.LOOK, Action.WRITE, Action.RE_EXTRACT, Action.RUN},
    Role.VALIDATOR: {Action.LOOK, Action.WRITE, Action.CRITIQUE},
}
# The other actions span every folder, so a key that is held to some folders has none of them.
_WITHIN_FOLDERS = {Action.LOOK, Action.WRITE, Action.RE_EXTRACT, Action.CRITIQUE}
# Python calls these unprintable: the spaces of macOS, French and Japanese, and the joiners of Persian and of emoji.
_ORDINARY_BLANKS = re.compile(r"[\u00a0\u2000-\u200a\u202f\u205f\u3000]|(?<=[^\x00-\x7f])[\u200c\u200d]")
_UNREADABLE = {Role.EXECUTOR: {"review", "approved"}}
_UNWRITABLE = {Role.EXECUTOR: {"critique", "review", "approved"}, Role.VALIDATOR: {"incoming", "review"}}


def is_legible(path: str) -> bool:
    """It holds no character that could hide or reorder the others."""
    return _ORDINARY_BLANKS.sub(" ", path).isprintable()


def parts_of(path: str) -> list[str]:
    return [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]


@dataclass(frozen=True, slots=True)
class Principal:
    """Who is asking. What they do is recorded under `name`."""

    name: str
    role: Role
    scopes: tuple[str, ...] = ()
    """The folders that the key is held to, such as `incoming/acme`; none means all that its role allows."""
    key_id: int | None = None

    def may(self, action: Action) -> bool:
        return action in _ACTIONS[self.role] and (not self.scopes or action in _WITHIN_FOLDERS)

    def may_read(self, path: str) -> bool:
        return self._reaches(path, _UNREADABLE)

    def may_write(self, path: str) -> bool:
        return self.may(Action.WRITE) and self._reaches(path, _UNWRITABLE)

    def require(self, action: Action) -> None:
        if not self.may(action):
            raise self.denied(action)

    def denied(self, what: str) -> DeniedError:
        held = f", held to {', '.join(self.scopes)}" if self.scopes else ""
        return DeniedError(f'The key "{self.name}" ({self.role}{held}) may not {what}. Ask an admin for another key.')

    def _reaches(self, path: str, closed: dict[Role, set[str]]) -> bool:
        parts = parts_of(path)
        if ".." in parts or (parts and parts[0].casefold() in closed.get(self.role, ())):
            return False
        return not self.scopes or any(parts[: len(scope)] == scope for scope in map(parts_of, self.scopes))
