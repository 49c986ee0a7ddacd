"""The heading that says what a document is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from extraction.language import any_of
from extraction.page.sheet import Phrase, Sheet
from extraction.readers.candidates.captions import is_prose
from extraction.readers.candidates.vocabulary import caption_words, keys, runs
from extraction.readers.candidates.wording import word_set
from extraction.schema.view import About
from extraction.values.words import has_digit, words

_AFTER_A_TITLE = word_set("captions.after_a_title")
_STANDING = word_set("captions.standing")
LARGE_TYPE = 1.2
"""Type this many times the usual height stands out as a heading or a letterhead."""
_RIGHT_UNDER = 0.8
"""The most space between a caption and the code under it, in line heights."""
_BETWEEN_CLAUSES = re.compile(r"\s[-/]\s|[()\[\]*|\N{EN DASH}\N{EM DASH}]")


@dataclass(frozen=True, slots=True)
class Title:
    phrase: Phrase
    key: str
    fits: bool
    bare: bool
    """It stands as a heading, and not as the caption of a number."""
    withdrawn: bool = False
    """It does not fit, though it is no other kind of paper: the document is a draft, say, or is cancelled."""

    @property
    def is_of_the_kind(self) -> bool:
        return self.fits or self.withdrawn


def main_title(sheet: Sheet, about: About) -> Title | None:
    """The first page's most prominent heading, or the words that overrule it."""
    # An invoice cites its order or quotation by number, so only a true heading can tell against it.
    found = [title for title in titles(sheet, about, first_page(sheet)) if title.fits or title.bare]
    heading = max(found, key=lambda title: (title.bare, round(title.phrase.box.height / 2)), default=None)
    if heading and not heading.fits and heading.key not in _qualifiers(about).values():
        return heading
    return _overruling(sheet, about, heading) or heading


def _overruling(sheet: Sheet, about: About, heading: Title | None) -> Title | None:
    """A qualifier such as "draft": within the heading, standing apart as a stamp does, or given as its status."""
    qualifiers = _qualifiers(about)
    for phrase in first_page(sheet) if qualifiers else ():
        clauses = _clauses(about, phrase.text)
        is_the_heading = bool(heading and heading.phrase == phrase and (heading.bare or len(clauses) > 1))
        status = _status(sheet, about, phrase)
        for qualifier in status or (clauses if is_the_heading else clauses[:1]):
            if qualifier in qualifiers and (status or is_the_heading or _stands_apart(sheet, phrase)):
                key = qualifiers[qualifier]
                return Title(phrase, key, fits=False, bare=True, withdrawn=qualifier not in _headings(about))
    return None


def _status(sheet: Sheet, about: About, phrase: Phrase) -> tuple[str, ...]:
    """The clauses of the entry, where a phrase is a caption such as "Status" or "Invoice type"."""
    caption, _, entry = phrase.text.partition(":")
    if _STANDING.isdisjoint(_clauses(about, caption)):
        return ()
    right = sheet.right_of(phrase)
    return _clauses(about, entry or (right.text if right else ""))


@lru_cache(maxsize=5000)
def _clauses(about: About, text: str) -> tuple[str, ...]:
    """What each clause of a phrase says, apart from a title."""
    clauses = filter(None, map(caption_words, _BETWEEN_CLAUSES.split(text)))
    return tuple(_without_a_title(about, said) or "".join(said) for said in clauses)


def _stands_apart(sheet: Sheet, phrase: Phrase) -> bool:
    """It is neither a caption nor an entry of a table."""
    if phrase.text.endswith((":", "#")) or has_digit(phrase.text):
        return False
    is_alone = len(sheet.phrases_in(phrase.span.line)) == 1 and not _heads_a_code(sheet, phrase)
    return is_alone or phrase.box.height > LARGE_TYPE * sheet.usual_height


@lru_cache(maxsize=100)
def _qualifiers(about: About) -> dict[str, str]:
    """What `not_titles` add to a title, each with its source: "draft", from "Draft invoice"."""
    return {rest: "".join(said) for said in map(words, about.not_titles) if (rest := _without_a_title(about, said))}


def _without_a_title(about: About, said: tuple[str, ...]) -> str:
    """The words before or after a title; nothing where they neither begin nor end with one."""
    fitting = _headings(about)
    halves = (("".join(said[:cut]), "".join(said[cut:])) for cut in range(1, len(said)))
    return next((b if fitting.get(a) else a for a, b in halves if fitting.get(a) or fitting.get(b)), "")


def first_page(sheet: Sheet) -> Iterator[Phrase]:
    for index, line in enumerate(sheet.lines):
        if line.page != sheet.lines[0].page:
            break
        yield from sheet.phrases_in(index)


def titles(sheet: Sheet, about: About, phrases: Iterable[Phrase] | None = None) -> Iterator[Title]:
    for phrase in sheet.phrases if phrases is None else phrases:
        said = caption_words(phrase.text)
        if not said or not (named := title_in(about, said)) or is_prose(phrase.text):
            continue
        key, start, end = named
        fits = _headings(about)[key]
        if start <= 2 and (end == len(said) or said[end] in _AFTER_A_TITLE or fits):
            captions = phrase.text.endswith((":", "#")) or has_digit(phrase.text) or _heads_a_code(sheet, phrase)
            prominent = phrase.box.height > LARGE_TYPE * sheet.usual_height
            yield Title(phrase, key, fits, prominent or (end == len(said) and not captions))


@lru_cache(maxsize=5000)
def title_in(about: About, said: tuple[str, ...]) -> tuple[str, int, int] | None:
    """The longest heading among a caption's first words, with where it starts and ends."""
    found, known = runs(said[:6], 4), _headings(about)
    key = max(sorted(found.keys() & known.keys()), key=len, default=None)
    return (key, *found[key]) if key else None


@lru_cache(maxsize=100)
def _headings(about: About) -> dict[str, bool]:
    return dict.fromkeys(keys(about.not_titles), False) | dict.fromkeys(keys(about.titles or _nouns(about)), True)


def _heads_a_code(sheet: Sheet, phrase: Phrase) -> bool:
    near = (sheet.right_of(phrase), sheet.below(phrase.span, reach=_RIGHT_UNDER))
    return any(other and has_digit(other.text) and " " not in other.text for other in near)


def _nouns(about: About) -> list[str]:
    """The likely headings in a description such as "one supplier invoice or credit note"."""
    parts = re.split(r",| or ", about.description)
    kinds = [words(re.split(f" {any_of('subjects.after_a_kind')} ", part)[0]) for part in parts]
    return [" ".join(kind[-1:] if len(kind[-1]) > 4 else kind[-2:]) for kind in kinds if kind]
