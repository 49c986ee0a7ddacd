"""What names and postal addresses look like."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from babel import Locale

from extraction.language import any_of, listed, pattern
from extraction.values.words import fold

_FORM = rf"(?:(?i:{any_of('names.legal_forms')})|{any_of('names.exact_legal_forms')})"
LEGAL_FORM = re.compile(rf"(?<=[\w.,)&][ ,.]){_FORM}(?![\w-]|\.? ?(?i:{any_of('names.after_no_form')})\b)\.?")
_COMPANY_MARK = re.compile(any_of("names.company_marks"))
_HONORIFIC = re.compile(rf" ?{any_of('names.honorifics')}$")
_TRAILING_FORMS = re.compile(rf"(?:,? ?(?:{LEGAL_FORM.pattern}))+$")
_SEPARATOR = re.compile(r" [-–—·•●|] |, (?=\d|\D+\d)")
_REGISTRATION = re.compile(r" ?[(\[][^)\]]*\d{3}[^)\]]*[)\]]?$| \d{5,}-?[A-Z]$")
_STREET = re.compile(rf"\b{any_of('names.streets')}\b|{any_of('names.street_endings')}(?!\w)", re.IGNORECASE)
US_POSTCODE = re.compile(
    r"\b(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]"
    r"|W[AIVY]),? \d{5}\b"
)
UK_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_NOT_AFTER_A_CAPTION = "".join(f"(?<!(?i:{word}) )" for word in listed("names.before_no_postcode"))
_POSTCODE = re.compile(
    rf"(?<![\w/.-]){_NOT_AFTER_A_CAPTION}(?<!: )"
    r"(?:[A-Z]{1,2}-)?(?:\d{5}(?:-\d{4})?|\d{4}(?= ?[A-Z]{2} | [A-ZÄÖÜ][a-zäöü])|\d{3} \d\d(?= [^\W\d])"
    rf"|{UK_POSTCODE.pattern}"
    r"|[A-Z]\d[A-Z] \d[A-Z]\d|(?<=[A-Z]{2} )\d{4}$)(?![\w/-])"
)
CONTACT = re.compile(rf"\b{any_of('names.contacts')}(?![a-z])|@", re.IGNORECASE)
_CAPTIONED_NUMBER = re.compile(rf"(?!no\b)[^:,]{{0,25}}\b{any_of('names.number_captions')}\b\.? ?:", re.IGNORECASE)


@lru_cache(maxsize=5000)
def has_legal_form(text: str) -> bool:
    return bool(LEGAL_FORM.search(text) or _COMPANY_MARK.search(text))


@lru_cache(maxsize=5000)
def name_end(phrase: str) -> int:
    """Where the name that starts a phrase ends: before an address on the same line, or a registration number."""
    separator = _SEPARATOR.search(phrase)
    if separator and (has_legal_form(phrase[: separator.start()]) or is_address_line(phrase[separator.end() :])):
        phrase = phrase[: separator.start()]
    return len(_HONORIFIC.sub("", _REGISTRATION.sub("", phrase)).rstrip(" ,;:"))


def is_addressed(phrase: str) -> bool:
    """Whether a name is followed by the honorific that marks a letter's addressee, as 御中 does."""
    return bool(_HONORIFIC.search(phrase))


@lru_cache(maxsize=5000)
def bare_name(name: str) -> str:
    """A name folded, without its legal form."""
    return fold(_TRAILING_FORMS.sub("", name))


@lru_cache(maxsize=5000)
def has_postcode(text: str) -> bool:
    return bool(_POSTCODE.search(text)) and bool(re.search(r"[^\W\d]{2}", text))


@lru_cache(maxsize=5000)
def is_address_line(text: str) -> bool:
    if _CAPTIONED_NUMBER.match(text):
        return False
    numbered = re.match(r"(?:no\b\.?:? ?\d|\d+[A-Z]?(?:-\w+)*, ?[^\W\d])", text, re.IGNORECASE)
    return bool(numbered or _STREET.search(text) or pattern("names.addresses").search(text) or has_postcode(text))


def is_region(text: str) -> bool:
    """Whether a text is the name of a country, in English or in one of the languages that often address mail."""
    return fold(text) in _countries()


@cache
def _countries() -> frozenset[str]:
    locales = map(Locale, listed("names.country_languages"))
    return frozenset(
        set(listed("names.countries")) | {fold(name) for locale in locales for name in locale.territories.values()}
    )
