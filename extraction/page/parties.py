"""The lines of a party's block: which of them can be its name, and when one runs on into the next."""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache

from extraction.language import listed
from extraction.values import names
from extraction.values.words import fold, has_digit, words


def _folded(*paths: str) -> frozenset[str]:
    return frozenset(fold(entry) for path in paths for entry in listed(path))


def _opening(path: str) -> re.Pattern[str]:
    """Matches an entry of a list at the start of a text, with what parts it from the rest."""
    entries = "|".join(map(re.escape, sorted(listed(path), key=len, reverse=True)))
    return re.compile(rf"\(?(?:{entries})(?:[.:, ]+|$)", re.IGNORECASE)


CAPTIONS = _folded("parties.sender_captions", "parties.addressee_captions", "parties.other_captions")
SALUTATION = _opening("parties.salutations")
_BEFORE_A_COMPANY = _opening("parties.before_a_company")
TITLE = _opening("parties.titles")
ON_BEHALF = _opening("parties.on_behalf")
_CARE_OF = _opening("parties.care_of")
_NO_NAMES = _folded("parties.no_names")
_FORMS_OF_ADDRESS = _folded("parties.salutations", "parties.titles")
_DEPARTMENT_WORDS = frozenset(word for entry in listed("parties.departments") for word in words(entry))
_CONNECTIVES = frozenset(listed("parties.connectives")) | {"&", "+"}
_CAPTIONED = re.compile(r"[^:]{0,30}:(?: |$)")
_LONG_NUMBER = re.compile(r"(?:\d[ ./-]?){5}|(?:^|#|[A-Z]-?)\d{4}|^\S*\d{3}\S*$")
_HOUSE_NUMBER = re.compile(r"^\d+[A-Za-z]?,? \w+ \w|[^\W\d]\.?,? \d+ ?[A-Za-z]?$")


class Entry(Enum):
    """What one line of a block is."""

    NAME = auto()
    HEADING = auto()
    """A caption, a stamp, a rule, or a template's placeholder."""
    ROUTING = auto()
    """A bare salutation, a department, or the person through whose hands the letter goes."""
    PRINCIPAL = auto()
    """The party on whose behalf the one above writes."""
    NUMBER = auto()
    """A customer's or a company's number, a date, or a way to make contact."""
    ADDRESS = auto()


@lru_cache(maxsize=5000)
def entry_of(text: str) -> Entry:
    said = words(text)
    if _CARE_OF.match(text) and (not names.has_legal_form(text) or not text.split()[0].isalpha()):
        return Entry.ROUTING
    if fold(text) in _FORMS_OF_ADDRESS or (said and _DEPARTMENT_WORDS.issuperset(said) and not has_digit(text)):
        return Entry.ROUTING
    if ON_BEHALF.match(text):
        return Entry.PRINCIPAL
    if _CAPTIONED.match(text):
        return Entry.NUMBER if has_digit(text) else Entry.HEADING
    if not fold(text) or fold(text) in CAPTIONS or fold(text) in _NO_NAMES:
        return Entry.HEADING
    name = text[: names.name_end(text)]
    if names.has_legal_form(f"x {name}") and not names.has_postcode(name):
        return Entry.NAME
    if " " not in name and text.count(",") == 1 and names.has_postcode(text):  # a town, then its state and postcode
        return Entry.ADDRESS
    if names.CONTACT.match(name):
        return Entry.NUMBER
    if names.is_address_line(name) or names.is_region(name):
        return Entry.ADDRESS
    if names.CONTACT.search(name) or _LONG_NUMBER.search(name) or not words(name):
        return Entry.NUMBER
    return Entry.ADDRESS if _HOUSE_NUMBER.search(name) else Entry.NAME


@lru_cache(maxsize=5000)
def name_start(text: str) -> int:
    """Where the name in a line starts, after any salutation. "Monsieur Bricolage SA" is a company's whole name."""
    salutation = (_BEFORE_A_COMPANY if names.has_legal_form(text) else SALUTATION).match(text)
    if salutation:
        return salutation.end()
    kind, _, rest = text.partition(" ")
    caption, _, name = rest.partition(" ")
    is_a_heading = name and fold(kind) in _NO_NAMES and caption.islower() and fold(caption) in CAPTIONS
    return len(text) - len(name) if is_a_heading else 0  # "Receipt from ..."


@lru_cache(maxsize=5000)
def name_end(text: str) -> int:
    """Where it ends: as `names.name_end`, and before what a company's name runs on into, such as "t/a ..."."""
    text = text[: names.name_end(text)]
    forms = list(names.LEGAL_FORM.finditer(text))
    return forms[-1].end() if forms and re.match(r",? [a-z][a-z/]{2}", text[forms[-1].end() :]) else len(text)


@lru_cache(maxsize=5000)
def is_name_tail(text: str) -> bool:
    """Whether a line is the end of a name begun above: a legal form with hardly anything before it."""
    form = names.LEGAL_FORM.search(f"x {text}")
    lead = text[: max(form.start() - 2, 0)].strip() if form else ""
    alone = form is not None and form.end() >= names.name_end(f"x {text}")
    initials = len(fold(lead)) < 3 and not re.search(r"[A-Z\d]{2}", lead)  # "BP plc" is a name of its own
    return bool(form) and (lead.startswith(("(", "&")) or (initials and (alone or not lead))) and not lead.endswith(":")


def ends_in_legal_form(text: str) -> bool:
    return any(not fold(text[form.end() :]) for form in names.LEGAL_FORM.finditer(text))


def runs_on(upper: str, lower: str) -> bool:
    """Whether the words themselves show that a name goes on in the next line."""
    if entry_of(lower) is not Entry.NAME or not upper.strip():
        return False
    if is_name_tail(lower):
        return lower.startswith(("(", "&")) or not ends_in_legal_form(upper) or len(words(lower)) == 1
    dangles = upper.split()[-1].lower() in _CONNECTIVES or upper.endswith("-")
    return dangles or (lower.split()[0] in _CONNECTIVES and not ends_in_legal_form(upper))


def is_connective(word: str) -> bool:
    return word in _CONNECTIVES
