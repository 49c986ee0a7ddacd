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


def _as_printed(pattern: re.Pattern[str], dropped: str = "") -> Callable[[str], Iterator[Mention]]:
    table = str.maketrans("", "", dropped)
    return lambda line: (Mention(*match.span(), match[0].translate(table)) for match in pattern.finditer(line))


FINDERS: dict[Kind, Callable[[str], Iterator[Mention]]] = {
    Kind.URL: _urls,
    Kind.EMAIL: _as_printed(_EMAIL),
    Kind.IBAN: _ibans,
    Kind.VAT: _as_printed(_VAT, " .-"),
    Kind.DURATION: durations,
    Kind.IDENTIFIER: _as_printed(_IDENTIFIER),
}
