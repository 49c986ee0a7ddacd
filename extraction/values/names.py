"""What names and postal addresses look like."""

from __future__ import annotations

import re
from functools import cache

from babel import Locale

from extraction.values.words import fold

_LONG_FORMS = (
    r"GmbH(?: ?& ?Co\.? ?KG)?|Ltda?|Limited|L\.?L\.?[CP]|PLC|P?Inc|Incorporated|Corp|Corporation|S\.?A\.?R\.?L"
    r"|SASU?|EURL"
    r"|S\.?R\.?L|S\.p\.A|Sp\. ?z ?o\. ?o|s\.r\.o|(?:Sdn\.? ?)?Bhd|Berhad|S/B|W\.L\.L"
    r"|A/S|ApS|Oyj?|Kft|Lda|e\.[KV]|GbR|OHG|FZE"
)
_SHORT_FORMS = (
    r"AG|AB|ASA?|KG|SE|UG|PLT|S\.?A|S\.?L\.?U?|B\.?V|N\.?V|L\.?P|K\.K|Co|CO|Company|COMPANY|Enterprises?|ENTERPRISES?"
)
LEGAL_FORM = re.compile(rf"(?<=[\w.,)&][ ,.])(?:(?i:{_LONG_FORMS})|{_SHORT_FORMS})(?![\w-]|\.? ?(?i:reg|no)\b)\.?")
_TRAILING_FORMS = re.compile(rf"(?:,? ?(?:{LEGAL_FORM.pattern}))+$")
_SEPARATOR = re.compile(r" [-–—·•●|] |, (?=\d|\D+\d)")
_REGISTRATION = re.compile(r" ?[(\[][^)\]]*\d{3}[^)\]]*[)\]]?$| \d{5,}-?[A-Z]$")
_STREET = re.compile(
    r"\b(?:street|st|road|rd|avenue|ave|lane|drive|dr|way|boulevard|blvd|quay|crescent|square|court|place|parkway"
    r"|parade|terrace|close|highway|plaza|suite"
    r"|floor|level|block|unit|lot|p\.? ?o\.? box|rue|chemin|calle|avenida|via|rua|jalan|jln|lorong|taman|ul)\b"
    r"|(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|straat|laan|vägen|gatan|vej|katu)(?!\w)",
    re.IGNORECASE,
)
US_POSTCODE = re.compile(
    r"\b(?:A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]"
    r"|W[AIVY]),? \d{5}\b"
)
UK_POSTCODE = re.compile(r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b")
_POSTCODE = re.compile(
    r"(?<![\w/.-])(?<!(?i:lot|box|\.t\.) )(?<!(?i:no) )(?<!: )"
    r"(?:[A-Z]{1,2}-)?(?:\d{5}(?:-\d{4})?|\d{4}(?= ?[A-Z]{2} | [A-ZÄÖÜ][a-zäöü])|\d{3} \d\d(?= [^\W\d])"
    rf"|{UK_POSTCODE.pattern}"
    r"|[A-Z]\d[A-Z] \d[A-Z]\d|(?<=[A-Z]{2} )\d{4}$)(?![\w/-])"
)
CONTACT = re.compile(
    r"\b(?:tel|telephone|telefon|phone|fon|fax|mobile|h/?p|e-?mail|www|https?|vat|gst|reg|iban|bic)(?![a-z])|@",
    re.IGNORECASE,
)


def has_legal_form(text: str) -> bool:
    return bool(LEGAL_FORM.search(text))


def name_end(phrase: str) -> int:
    """Where the name that starts a phrase ends: before an address on the same line, or a registration number."""
    separator = _SEPARATOR.search(phrase)
    if separator and (has_legal_form(phrase[: separator.start()]) or is_address_line(phrase[separator.end() :])):
        phrase = phrase[: separator.start()]
    return len(_REGISTRATION.sub("", phrase).rstrip(" ,;:"))


def bare_name(name: str) -> str:
    """A name folded, without its legal form."""
    return fold(_TRAILING_FORMS.sub("", name))


def has_postcode(text: str) -> bool:
    return bool(_POSTCODE.search(text)) and bool(re.search(r"[^\W\d]{2}", text))


def is_address_line(text: str) -> bool:
    if re.match(r"(?!no\b)[^:,]{0,25}\b(?:no|number|id)\b\.? ?:", text, re.IGNORECASE):
        return False
    numbered = re.match(r"(?:no\b\.?:? ?\d|\d+[A-Z]?(?:-\w+)*, ?[^\W\d])", text, re.IGNORECASE)
    return bool(numbered or _STREET.search(text) or has_postcode(text))


def is_region(text: str) -> bool:
    """Whether a text is the name of a country, in English or in one of the languages that often address mail."""
    return fold(text) in _countries()


@cache
def _countries() -> frozenset[str]:
    locales = map(Locale, ("en", "de", "fr", "es", "it", "nl", "sv"))
    return frozenset({"usa", "uk"} | {fold(name) for locale in locales for name in locale.territories.values()})
