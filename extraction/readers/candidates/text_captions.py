"""Which phrases are captions of a view's texts, and where such a caption ends. Documents repeat them, so it is kept."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from extraction.page.kinds import kind_of
from extraction.page.parties import Entry, entry_of
from extraction.readers.candidates.candidate import FIRM, GOOD_GUESS
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.titles import title_in
from extraction.readers.candidates.vocabulary import Fit, caption_words, vocabulary
from extraction.readers.candidates.wording import word_set
from extraction.schema.view import About, Column
from extraction.values import names
from extraction.values.mention import Kind
from extraction.values.thesaurus import sense
from extraction.values.words import has_digit

_CAPTION_ENDS = word_set("captions.last_words")
_COLON = re.compile(r"[:：]\s*|\s*\.{3,}[ .]*")
_LONGEST, _MOST_WORDS = 50, 4
"""A phrase without a colon is no caption if it has more characters or words than this."""
_KEPT = 10_000

_NO_COLON, _RUN_IN = 0.8, 0.7
"""The share of its score that a caption keeps without a colon.

A paraphrase may then be no caption at all, and a label before a space may be the start of a name.
"""


class Cut(NamedTuple):
    caption: str
    fit: Fit
    rest: int
    """The offset in the phrase at which the value starts."""


class Captions:
    def __init__(self, columns: tuple[Column, ...], about: About | None) -> None:
        self._about = about
        self._vocabularies = [(vocabulary(column), kind_of(column)) for column in columns]
        self._words = {cue for known, _ in self._vocabularies for cue in known.cues}
        self._cuts: dict[Column, Callable[[str], list[Cut]]] = {}
        self.is_caption = lru_cache(_KEPT)(self._is_caption)

    def cuts_for(self, column: Column) -> Callable[[str], list[Cut]]:
        """The ways to cut a phrase into a caption and a value."""
        if column not in self._cuts:
            self._cuts[column] = lru_cache(_KEPT)(lambda text: list(self._cut(column, text)))
        return self._cuts[column]

    def _cut(self, column: Column, text: str) -> Iterator[Cut]:
        known = vocabulary(column)
        if not caption_words(text):
            return
        if colon := _COLON.search(text):
            if not is_prose(caption := text[: colon.start()]):
                yield Cut(caption, known.fit(caption), colon.end())
            return
        if len(text) < _LONGEST and not has_digit(text) and not names.has_legal_form(text):
            whole = known.fit(text)
            if whole.score < 0 or whole.exact:
                yield Cut(text, whole, len(text))
            elif whole.score >= GOOD_GUESS and caption_words(text)[-1] not in _CAPTION_ENDS:
                yield Cut(text, Fit(whole.score * _NO_COLON), len(text))
        for gap in islice(re.finditer(r" (?=[^\W\d])", text), _MOST_WORDS - 1):
            head = text[: gap.start()]
            if text[gap.end()].isupper() and known.is_label(head) and not self.is_caption(text):
                yield Cut(head, Fit(known.fit(head).score * _RUN_IN), gap.end())

    def _is_caption(self, text: str) -> bool:
        said = caption_words(text)
        if re.search(r"^[^:]{0,30}:(?: |$)|#$", text) or entry_of(text) is Entry.HEADING:
            return True
        if not said or len(said) > _MOST_WORDS or has_digit(text):
            return False
        is_a_company = names.has_legal_form(text)
        title = title_in(self._about, said) if self._about else None
        fits = [(known.fit(text), kind) for known, kind in self._vocabularies]
        if (title and title[2] == len(said)) or (len(said) < 3 and sense(said[-1]) in self._words):
            is_plain = bool(title) or len(said) == 1 or said[-1] in _CAPTION_ENDS or any(fit.exact for fit, _ in fits)
            return is_plain and not is_a_company
        ruled_out = len(said) < _MOST_WORDS and any(fit.score < 0 and kind is Kind.NAME for fit, kind in fits)
        is_known = ruled_out or any(fit.exact or fit.score >= FIRM for fit, _ in fits)
        return (is_known and not is_a_company) or said[-1] in _CAPTION_ENDS


view_captions = lru_cache(maxsize=20)(Captions)
