"""A column's type from plain cues: the form of a question, a stated unit, the noun that heads the description."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from extraction.schema import phrases
from extraction.schema.lexicon import ANYWHERE, ENDINGS, ENGLISH, HINTS, LIKELY, ROMANCE, SINGULAR
from extraction.schema.spec import TYPE_NAMES, fold


class Cue(NamedTuple):
    type: str
    reason: str
    settled: bool = True
    """False for a guess, which a model may overrule."""


_AUXILIARY = "is|are|was|were|does|do|did|has|have|had|can|could|will|would|should|must|may|ist|wurde|hat|sind|gibt"
_FORMS = [
    (type_name, re.compile(pattern))
    for type_name, pattern in (
        ("boolean", r"\b(yes ?(or|/) ?no|true ?(or|/) ?false|y/n|ja ?(oder|/) ?nein|oui ?(ou|/) ?non|si ?(o|/) ?no)\b"),
        ("text", r"^(whether|is|was) (it|this|the \w+) (is |was )?(an? )?\w+(, (an? )?\w+)+,? or "),
        ("boolean", r"^(\w+ ){0,2}whether\b|^(true|yes|false|set|tick|ticked|check) (if|when|for)\b"),
        ("boolean", r"^(if [^,]*$|(ob|si|se) )"),
        ("boolean", rf"^({_AUXILIARY})\b(?! (not )?(be|date)\b)|^(est-ce|y a-t-il|indi\w+ (if|si|se)|gibt an,? ob)\b"),
        ("boolean", r"\bor not\??$|^(indicat\w+|shows|flags?|states|says|confirms?) (that|if|when)\b"),
        ("json", r"^(everyone|everybody|everything|the people|those)\b"),
        ("boolean", r"^(contains|includes|mentions|requires|allows|applies|marked as|subject to)\b"),
        ("text", r"\b(in words|spelled out|spelt out|as (free )?text|verbatim|in worten|en (toutes )?lettres)\b"),
        ("json", r"^(an? |the )?(\w+ )?(list|array|table) (of|with|the|all|every)\b|^(each|every|all)\b(?!-)"),
        ("json", r"\b(one (entry|row|record|item|line|object) (per|for)|(split|broken|separated) (\w+ )?(into|by))\b"),
        ("json", r"\bas (an? )?(json|list|array|object|record)\b|\bkey.value\b|^(alle|tous|toutes|todos|todas|tutti) "),
        ("json", r"^for (each|every)\b|\band\b.*\b(of|for) (each|every)\b|\beach with\b|s and their\b"),
        ("decimal", r"^(how (much|heavy|far|big|large|tall)|wie ?(viel|hoch)|cuanto|quanto)\b"),
        ("decimal", r"^(how many|(the )?(total )?number of) (hours|kilo\w+|lit(re|er)s|tonnes|tons|miles|kwh)\b"),
        ("integer", r"^(how (many|old)|wie viele|combien d|cuant[oa]s|quant[ie]\b|quantos|hoeveel|anzahl|aantal)"),
        ("integer", r"^(le )?nombre d(e |')\w+s\b|^(el |il |o )?(numero|cantidad) (de \w+s|di \w+i)\b"),
        ("integer", r"^(the )?(number of )?times\b|\b(beats|breaths|words|revolutions) per minute\b"),
        ("integer", r"\b(whole (number|years|days|months|units)|an integer)\b"),
        (
            "datetime",
            r"^(\w+ ){0,3}(date|day) ?(and|&|/|with|\+)? ?time\b|^(\w+ ){0,2}time and date\b|^(at )?what time",
        ),
        ("datetime", r"\b(datum und uhrzeit|date et heure|fecha y hora|data e h?ora)\b"),
        ("date", r"^((by|until|since|from) )?(when|wann|quand|cuando|quando|wanneer)\b"),
        ("datetime", r"^(created|updated|sent|received|\w+ed) at$"),
        ("date", r"^((\w+ )?\w+ed on|(due|valid|pay|use|deliver|effective|paid|expires) (on|until|from)|best before)$"),
        ("date", r"^((due|pay|use|deliver) by|\w+ (am|bis))$|^(tag de[rs]|jour d[eu']|dia de)"),
        ("url", r"^([\w'-]+ ){0,3}(web ?(address|site|page)|home page|internet ?ad+resse?|sit\w+ (web|internet))\b"),
        ("url", r"^(pagina web|adresse web)|^(where|(the )?(address|page))\b.*\b(online|download|the web|portal)"),
        ("url", r"\b(linkedin|github|facebook|instagram) (profile|page)$|\((an? )?(url|link)\)|https?://"),
        ("text", r"^(who|whom|whose|where|why|wer|wo|qui|quien|how(?! long))\b"),
    )
]
_SPANS = "(calendar |business |working )?(days|weeks|months|years|minutes|seconds|tagen|monaten|jours|mois|dias|meses)"
_MEASURES = (
    "percent(age)?|prozent|eur|euros?|usd|gbp|chf|dollars|pounds|kg|g|mg|mmol|kilo[a-z]+|grams|tonnes|tons|lbs"
    "|met(re|er)s|m2|m3|cm|mm|km|miles|feet|lit(re|er)s|ml|gallons|kwh?|mwh|hours|degrees|celsius|acres|hectares"
)
_UNITS = [
    ("integer", re.compile(rf"(\bin|\ben|\(|,) ?{_SPANS}\b")),
    ("decimal", re.compile(rf"(\bin|\ben|\bas an?|\(|,) ?(us |square |cubic |metric )?([%$€£°]|({_MEASURES})\b)")),
]
_SENTENCE = re.compile(r"^(the|this) (?!\w+ (the|an?|we|you|that|which|who|it|to|on|in|at|by|for)\b)(\w+ ){1,2}"
                       r"(includes|contains|has|is|was|were|are|requires|allows|covers|can|may|applies)\b")  # fmt: skip
_LEAD = re.compile(
    r"^((if [^,]+, |please |extract |give |find |enter |on which |in which |what is |what's |what was "
    r"|which |what |required:? |optional:? |the |an? |our |its |their |this |any "
    r"|l[ae]s? |l'|el |il |der |die |das |het )+)"
)
_PHRASE_END = re.compile(
    r"[,;:(?]|\.( |$)| [-–—] | (of|on|in|at|to|for|from|by|with|without|per|as|that|which|who|when|where|if|before"
    r"|after|including|excluding|incl|excl|under|between|during|the|a|an|this|we|you|they|it|is|are|was|were"
    r"|has|does|did|must|plus|less|such|against|over|into|until"
    r"|de|du|des|del|della|di|da|do|der|van|fur|inkl|inklusive|ohne)\b| d'"
)
_TRAILING = re.compile(
    r"\w{2,}[^e]ed|agreed|\w+ly|due|paid|sold|owing|payable|outstanding|given|shown|held|made|sent|spent|built|taken"
    r"|withheld|left|remaining|available|overdue|late|responsible|already|now|still|only|today|\w+[^s]ing"
)


def plain(text: str) -> str:
    """Lower case, with Latin accents removed."""
    decomposed = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", decomposed))


def type_cue(name: str, description: str, nested: bool = False) -> Cue:
    """The description decides; the name helps where it does not. A field is never taken for a list of its own."""
    if stated := TYPE_NAMES.get(fold(description)):
        return Cue(stated, "the description is the name of a type")
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)
    said, named = _cue(description, nested), _name_cue(words, nested)
    if said and said.settled:
        return said
    if said and named and said.type == named.type and plain(words) != plain(description):
        return said._replace(settled=named.settled)
    if named and (named.settled or not said):
        return named._replace(reason=f"{named.reason}, in its name")
    return said or Cue("text", "no cue points to another type", settled=False)


def _name_cue(words: str, nested: bool) -> Cue | None:
    return _cue(re.sub(r"(?i)^(num|n|nb) ", "number of ", words), nested)


def _cue(description: str, nested: bool) -> Cue | None:
    text = " ".join(plain(description).split()).lstrip("¿")
    if options := phrases.choices(description):
        numbers = all(re.fullmatch(r"[\d.]+ ?%?", option) for option in options.value)
        if not numbers and not re.match(r"(each|every|all|list)\b", text):
            return Cue("text", "it lists choices")
    if said := phrases.written(description):
        return Cue("text", f'it says "{said.words}"')
    for type_name, pattern in _FORMS:
        if (match := pattern.search(text)) and not (nested and type_name == "json"):
            return _timed(Cue(type_name, f'it says "{match[0].strip()}"'), text)
    head = _head(re.sub(r"^(no\.?|#|nr\.?) of ", "number of ", _LEAD.sub("", text)), nested)
    if _SENTENCE.match(text) and not (head and head.settled and head.type != "text"):
        return Cue("boolean", "it is a statement that holds or not", settled=False)
    if not nested and (not head or head.type == "json" or not head.settled) and (fields := phrases.fields(description)):
        return Cue("json", f'it names the fields "{fields.words}"', settled=len(fields.value) > 2 or bool(head))
    if not head or not head.settled or head.reason.endswith(('"length"', '"term"')):
        for type_name, pattern in _UNITS:
            if match := pattern.search(text):
                return Cue(type_name, f'it gives the unit "{match[0].strip("(, ")}"')
        if len(span := phrases.limits(description, dated=False)) == 2:
            whole = (
                all(end.value.isdigit() and int(end.value) <= 10 for end in span.values()) and span["max"].value != "1"
            )
            return Cue("integer" if whole else "decimal", f'it says "{span["min"].words}"')
    if text.endswith("?") and not re.match(r"(wh|how|w[aei]|qu|cu|com)", text) and not (head and head.type != "text"):
        return Cue("boolean", "it is a question to answer yes or no", settled=not head)
    return _timed(head, text) if head else None


def _timed(cue: Cue, text: str) -> Cue:
    timed = cue.type == "date" and re.search(r"(?<!without )(?<!no )(?<!not the )\b(time|hour|minute|uhrzeit)\b", text)
    return cue._replace(type="datetime") if timed else cue


def _head(text: str, nested: bool) -> Cue | None:
    """The type of the noun that the description is about: "fee" in "late fee due on the first day"."""
    end = _PHRASE_END.search(text)
    phrase, rest = (text[: end.start()], text[end.start() :]) if end else (text, "")
    words = re.findall(r"[^\W_]+|[#%]", re.sub(r"'s\b", "", phrase.replace("e-mail", "email")))
    while len(words) > 1 and _TRAILING.fullmatch(words[-1]) and words[-1] not in ENGLISH | LIKELY:
        words.pop()
    if not words:
        return None
    last = words[-1]
    if re.search(r"\b(allowed|permitted|included|required|attached|enclosed)$", text) and last not in ENGLISH | LIKELY:
        return Cue("boolean", "it is a statement that holds or not", settled=False)
    if last in ("number", "no", "#", "num"):
        counted = re.match(r" of (?!the |this |an? |our |its )([\w-]+ ){0,3}?(\w+s|people|children|staff)\b", rest)
        return Cue("integer", "it counts things") if counted else Cue("text", "such a number is an identifier")
    if re.fullmatch(_MEASURES, last) and len(last) > 2:
        return Cue("decimal", f'it measures "{last}"')
    if last == "%" or last in ENGLISH:
        return _noun(ENGLISH.get(last, "decimal"), last, rest)
    if words[0] == "total" and last in LIKELY and LIKELY[last] != "integer":
        return Cue("decimal", 'it is about a "total"')
    if last in LIKELY:
        return Cue(LIKELY[last], f'it is probably about "{last}"', settled=False)
    if singular := next((form for form in _singulars(last) if form in ENGLISH), None):
        return _plural(singular, last, rest, nested)
    if re.match(r"( \w+)? (who|whom|whose)\b", rest) and not last.endswith("s"):
        return Cue("text", "it names a person")
    return _foreign(words, text) or _modifier(words, text, rest, nested)


def _noun(type_name: str, word: str, rest: str) -> Cue:
    if word in ("quantity", "qty", "total") and re.match(r" of (\w+ )?(units|items|pieces|boxes|people)\b", rest):
        type_name = "integer"
    if word == "day" and re.match(r" of (the |each )?(week|month)", rest):
        type_name = "text" if "week" in rest else "integer"
    unsure = word == "length" and rest.startswith(" of")
    return Cue(type_name, f'it is about "{word}"', settled=not unsure)


def _singulars(word: str) -> list[str]:
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word.removesuffix(plural) + singular for plural, singular in endings if word.endswith(plural)]


def _plural(singular: str, word: str, rest: str, nested: bool) -> Cue:
    """Several names or dates make a list; "fees" is one amount and "terms" one text."""
    type_name = ENGLISH[singular]
    mass = type_name in ("decimal", "integer") or singular in ("term", "note", "comment", "remark", "instruction")
    if nested or mass or singular in ("condition", "day"):
        return Cue("integer" if singular == "day" else type_name, f'it is about "{word}"')
    return Cue("json", f'"{word}" is plural', settled=bool(rest))


def _foreign(words: list[str], text: str) -> Cue | None:
    first = words[0]
    if first in ROMANCE or (first == "date" and re.search(r" d[eu']", text)):
        return Cue(ROMANCE.get(first, "date"), f'it is about "{first}"')
    for word in reversed(words):
        if ending := max((ending for ending in ENDINGS if word.endswith(ending)), key=len, default=None):
            return Cue(ENDINGS[ending], f'it is about "{ending}"', settled=ending != "name" or word == words[-1])
    return next((Cue(type_name, f'it says "{word}"') for word, type_name in ANYWHERE.items() if word in text), None)


def _modifier(words: list[str], text: str, rest: str, nested: bool) -> Cue | None:
    """A guess, where the last word is unknown: it may be a verb or an adjective after the true head."""
    for word in words[:-1]:
        if ENGLISH.get(word, "text") not in ("text", "json"):
            return Cue(ENGLISH[word], f'it mentions "{word}"', settled=word in ("total", "date", "amount"))
    if hint := next((word for word in words if word in HINTS), None):
        return Cue(HINTS[hint], f'it mentions "{hint}"', settled=False)
    if re.search(r"\b(paid|owed|charged|deducted|withheld|held back|refunded|earned|spent)\b", text):
        return Cue("decimal", "it speaks of money", settled=False)
    if not nested and re.search(r"[^sui]s$", words[-1]) and words[-1] not in SINGULAR:
        return Cue("json", f'"{words[-1]}" is plural', settled=False)
    if len(words) <= 2 and re.fullmatch(r"\w{3,}(ed|able|ible)", words[0]) and not rest:
        return Cue("boolean", f'"{words[0]}" is a state that holds or not', settled=False)
    return None
