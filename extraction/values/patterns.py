"""Values that are known by their shape: links, e-mail addresses, account and tax numbers, spans of time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from extraction.values.mention import Kind, Mention
from extraction.values.periods import durations

_URL = re.compile(
    r"(?<![\w@.-])(?:https?://|www\.|(?=[a-z0-9-]+(?:\.[a-z0-9-]+)*\.(?:com|org|net|io|example|[a-z]{2}(?=/))\b(?!@)))"
    r"(?:[^\s<>\"()]|\([^\s()]*\))*(?:[^\s<>\".,;:!?()\]'’]|\([^\s()]*\))",
    re.IGNORECASE,
)
_EMAIL = re.compile(r"\w[\w.+'’-]*@[\w-]+(?:\.[\w-]+)+")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z0-9]){11,30}\b")
_VAT = re.compile(r"\b[A-Z]{2,3}[ -]?[A-Z]?\d(?:[ .]?\d){6,12}(?:[A-Z]{1,2}\d{0,2})?\b")
_NAME_OF_A_TAX_NUMBER = re.compile(r"(?:ABN|AFM|BTW|CIF|CUI|CVR|DIC|GST|IVA|MVA|NIF|NIP|OIB|TIN|TRN|TVA|UID|VAT)[ -]?")
"""Short enough to be taken for a country's prefix, as in "P.IVA 00743110157"."""
_CENTS = re.compile(r"\.\d\d$|,\d$")
_IDENTIFIER = re.compile(r"(?<![\w/.,-])(?=[\w/.-]*\d)\w+(?:[-/._]\w+)*")


def _urls(line: str) -> Iterator[Mention]:
    for match in _URL.finditer(line):
        yield Mention(*match.span(), match[0] if "://" in match[0] else f"https://{match[0]}")


def _ibans(line: str) -> Iterator[Mention]:
    from stdnum import iban

    for match in _IBAN.finditer(line):
        # The pattern runs on into any capitals that follow; the check digits say where the number ends.
        ends = [gap.start() for gap in re.finditer(r" |$", match[0])]
        end = next((end for end in ends if iban.is_valid(match[0][:end], check_country=False)), ends[-1])
        yield Mention(match.start(), match.start() + end, match[0][:end].replace(" ", ""))


def _tax_numbers(line: str) -> Iterator[Mention]:
    for match in _VAT.finditer(line):
        start, end = match.span()
        if name := _NAME_OF_A_TAX_NUMBER.match(line, start):
            if _CENTS.search(match[0]) or _CENTS.match(line[end : end + 2]):  # a sum of tax
                continue
            start = name.end()
        yield Mention(start, end, re.sub(r"[ .-]", "", line[start:end]))


def _as_printed(pattern: re.Pattern[str]) -> Callable[[str], Iterator[Mention]]:
    return lambda line: (Mention(*match.span(), match[0]) for match in pattern.finditer(line))


FINDERS: dict[Kind, Callable[[str], Iterator[Mention]]] = {
    Kind.URL: _urls,
    Kind.EMAIL: _as_printed(_EMAIL),
    Kind.IBAN: _ibans,
    Kind.VAT: _tax_numbers,
    Kind.DURATION: durations,
    Kind.IDENTIFIER: _as_printed(_IDENTIFIER),
}
