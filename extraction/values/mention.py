"""A value found in a line of text."""

from __future__ import annotations

from enum import StrEnum

from extraction.core.light import light


class Kind(StrEnum):
    """What a value looks like in print, which is finer than a column's type."""

    NUMBER = "number"
    DATE = "date"
    MONTH = "month"
    """A date, or one that lacks its day."""
    YEAR = "year"
    """A date, or one that lacks its day, or its month too."""
    CURRENCY = "currency"
    URL = "url"
    EMAIL = "email"
    IBAN = "iban"
    VAT = "vat"
    DURATION = "duration"
    IDENTIFIER = "identifier"
    NAME = "name"
    ADDRESS = "address"
    TEXT = "text"
    JUDGEMENT = "judgement"
    COMPOUND = "compound"


@light
class Mention:
    start: int
    end: int
    value: str
    """In JSON form. Where the print can be read in two ways, the likelier."""
    other: str | None = None
    """The second way to read it, where nothing settles which is meant."""
    unit: str = ""
    """The currency sign or code, or the percent sign, printed with a number."""
    unexplained: str = ""
    """A suffix, scale, sign or era that is printed with it, and that we cannot account for."""
