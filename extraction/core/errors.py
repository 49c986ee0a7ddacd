"""Errors, split by who must act. Each message names the place, the cause and the next step."""


class MetaviewsError(Exception):
    """Anything that is reported as one clear line instead of a traceback."""


class UsageError(MetaviewsError):
    """The caller must change an argument."""


class ViewError(UsageError):
    """The view's author must change the view."""


class DocumentError(MetaviewsError):
    """One file cannot be read. Its row fails with `code`, and the rest of the batch goes on."""

    def __init__(self, message: str, code: str = "unreadable") -> None:
        super().__init__(message)
        self.code = code


class ModelError(MetaviewsError):
    """No call to the model can succeed until someone acts: it is down, or refuses the key."""


class WorkspaceError(MetaviewsError):
    """The workspace cannot be opened or written."""
