"""Constraints said in words. Each finder is cautious: a constraint that was not meant sends good rows to review."""

from __future__ import annotations

import re
from typing import Any, NamedTuple


class Said(NamedTuple):
    value: Any
    words: str


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return re.search(pattern, text, re.IGNORECASE)


_REQUIRED = (
    r"\balways (present|there|printed|given|shown|stated|filled|included|appears)"
    r"|\b(must|has to) (always )?(be (present|given|filled|provided|there|stated)|appear|exist)\b"
    r"|\b(never|must not be|cannot be|can't be|may not be) (left )?(empty|blank|missing|null|absent)"
    r"|(^|[(,;.:–—-] ?|\b(?:this|it|field) is )(required|mandatory|compulsory|pflichtfeld|pflichtangabe|erforderlich"
    r"|obligatoire|obligatori[oa]|obbligatori[oa]|obrigat[oó]ri[oa]|verplicht)( field)?(?= ?($|[),;.:!]|and\b))"
)


def required(text: str) -> Said | None:
    match = _search(_REQUIRED, text)
    if not match or _search(r"\b(not|n't|if|whether|when|unless|almost|nearly)\b[^,;.(]*$", text[: match.start()]):
        return None
    return Said(True, match[0].strip("(,;.:–—- "))


_OR = r"(?:or|oder|ou|o|oppure)"
_OPTION = r"[\w\"'“‘][\w\"'“”‘’+&-]*(?: [\w\"'”’+&-]+){0,2}"
_EXAMPLES = r"\b(such as|e\.?g\b|for (example|instance)|like|etc|usually|typically|often|similar|other than|z\. ?B)"


def choices(text: str) -> Said | None:
    match = _search(
        r"(?:\b(?:one of(?: the following| these)?|either|eine[rs]? von|l'une? de|uno de|una de)\b:?"
        r"|\b(?:choices|options|allowed values)(?: are|:)) *[(\[]?((?:[^.;()\[\]]|\.\d)+)",
        text,
    ) or _search(rf"(?::|\bmust be|\() *((?:{_OPTION}, )*{_OPTION},? {_OR} {_OPTION})(?= ?($|[.;)]))", text)
    if not match or _search(_EXAMPLES, text[: match.end() + 5]):
        return None
    listed = re.split(rf"(?i),? {_OR} |, and |[,|/]", match[1])
    options = [option.strip(" \"'“”‘’") for option in listed if option.strip() and not required(option.strip())]
    vague = r"^(the|an?|our|its|their|his|her|in|as|if|with|from|on|at) |\b(name|number|address|empty|blank|null)$"
    if len(options) < 2 or any(len(option.split()) > 4 or _search(vague, option) for option in options):
        return None
    return None if {option.lower() for option in options} <= {"yes", "no", "true", "false"} else Said(options, match[0])


_FORMATS = {
    "currency": r"\biso.?4217\b|^(?:(?!in |of |and )[\w'’-]+ ){0,4}(currency|w[aä]hrung|devise|moneda|valuta|moeda)"
    r"(s?code\b|(?= ?($|[,.;:(?]|(code|of|in|for|on|that|the|used|is|are|as|de[rsl]?|du|della)\b)))",
    "iban": r"^(?:(?!of |and )[\w'’-]+ ){0,3}iban\b",
    "email": r"^(?:(?!of |and |in )[\w'’-]+ ){0,3}e-?mail([ -]?ad+ress?e?\b|(?= ?($|[,.(]|of |for |to )))",
}


def text_format(text: str) -> Said | None:
    for name, pattern in _FORMATS.items():
        match = _search(pattern, text)
        alternative = match and _search(r"\bor\b|/", text[: match.end() + 4])
        if match and not alternative and not _search(r"^(who|why|how|where)\b|\bas (printed|written)\b", text):
            return Said(name, match[0])
    return None


def written(text: str) -> Said | None:
    match = _search(
        r"^(?:(?!of |in |on |from |the summary )[\w'’-]+,? ){0,4}"
        r"(summary|summari[sz]e|synopsis|gist|overview|tl;?dr|zusammenfassung|résumé d[eu]|resumen|riassunto)\b"
        r"|\bin (your own words|plain (words|english|language)|(one|a|two|a few|a single) (short )?sentences?)"
        r"|\b(one|two|single).(line|sentence) (description|explanation|account)|^(briefly )?(describe|explain)\b",
        text,
    )
    return Said(True, match[0]) if match and not _search(r"\b(as printed|verbatim|copied)\b", text) else None


_NUMBER = r"[$€£]?(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d+(?:\.\d+)?|zero)(?![\w]|[.,]\d| ?(?:k|m|million|thousand)\b)"
_DATE = r"(\d{4}-\d\d-\d\d)"
_CLAUSE = (
    r"(?:^|[,;:(.] ?|\b(?:must|should|has to|always|and|but|is) (?:always )?(?:be )?)(?:(?:an?|is|number|value) )*"
)
_NOT = r"(?:no|not|never|cannot|can't|must not|may not)(?: be)?"
_LIMITS = (
    (
        "min",
        "",
        rf"at least|min(?:imum)?\.?(?: of)?|{_NOT} (?:less than|below|under|before)|on or after|>=|≥|mindestens",
    ),
    (
        "max",
        "",
        rf"at most|max(?:imum)?\.?(?: of)?|{_NOT} (?:more than|above|over|exceeds?|after)|up to|<=|≤|höchstens",
    ),
    ("min", ">", r"(?:greater|more|higher) than|above|after|>"),
    ("max", "<", r"(?:less|lower) than|below|under|before|<"),
)
_SIGNS = (
    ("min", "0", rf"non-?negative|{_NOT} negative|(?:zero|0) or (?:more|above|greater|positive)|positive or zero"),
    ("min", ">0", r"(?:strictly )?positive(?= ?($|[,;.)]|and|number|amount|integer|whole|value))"),
    ("max", "<0", r"negative(?= ?($|[,;.)]))"),
)


def limits(text: str, dated: bool) -> dict[str, Said]:
    """Bounds in the form that a view's `min` and `max` take: `5`, or `>5` where 5 itself is out."""
    value = _DATE if dated else _NUMBER
    text = re.sub(r"(?i)greater than or equal to", ">=", re.sub(r"(?i)less than or equal to", "<=", text))
    if _search(r"\b(usually|typically|normally|often|unless|except)\b", text):
        return {}
    span = _search(rf"(?:between|zwischen|entre) {value} ?%? (?:and|und|et|y) {value}", text) or _search(
        rf"(?:{_CLAUSE}|\b(?:from|range|scale of) )(?:from )?{value} ?%? ?(?:to|-|–) ?{value}(?= ?%? ?($|[,;.)]))", text
    )
    if span and _is_about_the_value(span):
        ends = [_plain_number(end) for end in span.group(1, 2)]
        low, high = ends if dated else sorted(ends, key=float)
        return {"min": Said(low, span[0].strip(",;:(. ")), "max": Said(high, span[0].strip(",;:(. "))}
    found: dict[str, Said] = {}
    for key, sign, words in _LIMITS:
        match = _search(rf"{_CLAUSE}((?:{words}) ?{value})(?= ?(%|\w+)? ?($|[,;.)]|and\b|but\b))", text)
        if match and _is_about_the_value(match) and (dated or not _search("after|before", match[1])):
            found.setdefault(key, Said(sign + _plain_number(match[2]), match[1]))
    for key, bound, words in () if dated else _SIGNS:
        if (match := _search(rf"{_CLAUSE}({words})", text)) and _is_about_the_value(match):
            found.setdefault(key, Said(bound, match[1]))
    return found


def _is_about_the_value(match: re.Match[str]) -> bool:
    """False in "the fee if the weight is above 30", where the limit belongs to something else."""
    opens_clause = _search(r"^([,;:(.]|must|should|has to)", match[0])
    condition = r"\b(if|when|where|whose|that|aged?|for|on)\b[^,;:(.]*$"
    return bool(opens_clause) or not _search(condition, match.string[: match.start()])


def _plain_number(text: str) -> str:
    return "0" if text.lower() == "zero" else text.replace(",", "")


_AND = r"(?:and|und|et|y|e|en|&)"


def fields(text: str) -> Said | None:
    """The fields that a description lists, by name: "each line with its quantity and amount"."""
    opener = r"(?::|\(|\{|\b(?:with|into|including|giving|showing|having|containing|as|mit|avec|con|met)\b| [–—-] )"
    for listing in re.finditer(rf"(?i){opener}(?= *([^.;:(){{}}]+))", text):
        listed = re.sub(r"(?i),? (for|of|per|on) (each|every)\b.*| per \w+$", "", listing[1]).strip()
        names = [_field_name(part) for part in re.split(rf"(?i),? {_AND} |,", listed) if not required(part.strip())]
        if (
            len(names) > 1
            and all(0 < len(name.split()) <= 4 for name in names)
            and not _search(_EXAMPLES, listing[0] + listed)
        ):
            return Said({re.sub(r"\W+", "_", name.lower()).strip("_") or name: name for name in names}, listed)
    if match := _search(r"^(?:the )?([\w ,]+ and [\w ]+?) (?:of|for) (?:each|every)\b", text):
        return fields(f": {match[1]}")
    if match := _search(r"\b(?:each|every|of|all(?: the)?) ([\w ]+?),? (?:with|and) (?:its|their) ([\w ]+)$", text):
        return fields(f": name, {match[2]}")
    return None


def _field_name(words: str) -> str:
    return re.sub(r"(?i)^((the|its|their|an?|each|with|his|her|fields|keys) )+", "", words.strip())


def entry(text: str) -> str:
    """What one entry of a plain list is: "List of the parties" gives "parties"."""
    return re.sub(r"(?i)^(an? |the )?(json )?((list|array) of |all (of )?|each |every )+(the )?", "", text.strip())
