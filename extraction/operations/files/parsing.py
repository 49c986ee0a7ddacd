"""Documents by content hash: from the workspace's cache, or else from the parser's processes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from typing import Self, TypeAlias

from extraction.core.errors import DocumentError
from extraction.documents import codec
from extraction.documents.document import Document
from extraction.documents.parse import PARSER_VERSION
from extraction.documents.pool import ParserPool
from extraction.operations.waiting import result_of
from extraction.page.excerpt import excerpt
from extraction.store import content
from extraction.store.database import Store
from extraction.store.rows import Head

Parse: TypeAlias = Callable[[bytes], Future[Document]]
_AHEAD_BYTES = 64 * 2**20


def pages_of(head: Head, document: Document) -> Document:
    """The row's own pages of its file, under the file's page numbers."""
    return excerpt(document, head.span[0], head.span[-1]) if head.pages else document


class Documents:
    """Use it from one thread. No process is started until a document has to be parsed."""

    def __init__(self, store: Store, passwords: Sequence[str] = (), parse: Parse | None = None) -> None:
        self._store, self._passwords = store, passwords
        self._stack = ExitStack()
        self._parse = parse or self._stack.enter_context(ParserPool(passwords)).submit
        self._started: dict[str, tuple[Future[Document], int]] = {}
        self._wanted: dict[str, None] = {}
        self._failures: dict[str, DocumentError] = {}
        self._last: tuple[str, Document] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def expect(self, digests: Iterable[str]) -> None:
        """These will be asked for soon, in this order."""
        self._wanted |= {d: None for d in digests if not content.is_parsed(self._store, d, PARSER_VERSION)}
        self._feed()

    def of_row(self, head: Head) -> Document:
        """Raises DocumentError."""
        return pages_of(head, self.get(head.hash or ""))

    def get(self, digest: str) -> Document:
        """The whole file, which is kept at hand for the next row of a stack. Raises DocumentError."""
        if self._last is None or self._last[0] != digest:
            self._last = digest, self._fetch(digest)
        return self._last[1]

    def _fetch(self, digest: str) -> Document:
        self._wanted.pop(digest, None)
        if digest not in self._started and digest not in self._failures:
            if cached := content.parsed(self._store, digest, PARSER_VERSION):
                document = codec.load(cached)
                if not (document.gaps and self._passwords):  # a password may open what was missed before
                    return document
            self._start(digest)
        if digest in self._failures:
            raise self._failures[digest]
        try:
            document = result_of(self._started[digest][0])
        except DocumentError as error:
            self._failures[digest] = DocumentError(str(error), error.code)
            raise
        finally:
            del self._started[digest]
        self._feed()
        content.keep_parsed(self._store, digest, PARSER_VERSION, codec.dump(document))
        return document

    def _feed(self) -> None:
        """Keep the parsers busy without holding many large files in memory."""
        while self._wanted and sum(size for _, size in self._started.values()) < _AHEAD_BYTES:
            digest = next(iter(self._wanted))
            del self._wanted[digest]
            if digest not in self._started and digest not in self._failures:
                self._start(digest)

    def _start(self, digest: str) -> None:
        try:
            data = content.get(self._store, digest)
        except DocumentError as error:
            self._failures[digest] = error
        else:
            self._started[digest] = (self._parse(data), len(data))
