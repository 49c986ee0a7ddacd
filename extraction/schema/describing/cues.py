"""A column's type from plain cues: the form of a question, a stated unit, the noun that heads the description."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from extraction.language import any_of, listed, meanings, pattern
from extraction.schema.describing import phrases
from extraction.schema.spec import TYPE_NAMES, fold


class Cue(NamedTuple):
    type: str
    reason: str
    settled: bool = True
    """False for a guess, which a model may overrule."""


_FORMS = {
    "yes_or_no": "boolean",
    "which_of": "text",
    "condition": "boolean",
    "everyone": "json",
    "several_figures": "text",
    "in_words": "text",
    "several": "json",
    "month_and_year": "date",
    "how_much": "decimal",
    "how_many": "integer",
    "date_and_time": "datetime",
    "when": "date",
    "link": "url",
    "who_or_why": "text",
}
"""The forms of a description that tell its type, in the order in which they are tried."""
_UNITS = {"in_spans": "integer", "in_measures": "decimal"}
_NOUNS, _LIKELY = meanings("descriptions.nouns"), meanings("descriptions.likely_nouns")
_ANYWHERE = ("boolean", "json", "url", "date", "text", "decimal", "integer")
"""Where a description without spaces holds nouns of two types, the earlier type holds."""


def _form(name: str) -> re.Pattern[str]:
    return pattern(f"descriptions.{name}")


def _words(name: str) -> tuple[str, ...]:
    return listed(f"descriptions.{name}")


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
    return _cue(_form("number_of_in_names").sub("number of ", words), nested)


def _cue(description: str, nested: bool) -> Cue | None:
    text = " ".join(plain(description).split()).lstrip("¿")
    if options := phrases.choices(description):
        numbers = all(re.fullmatch(r"[\d.]+ ?%?", option) for option in options.value)
        if not numbers and not _form("each").match(text):
            return Cue("text", "it lists choices")
    if said := phrases.written(description):
        return Cue("text", f'it says "{said.words}"')
    for form, type_name in _FORMS.items():
        if (match := _form(form).search(text)) and not (nested and type_name == "json"):
            return _timed(Cue(type_name, f'it says "{match[0].strip()}"'), text)
    text = _form("head_before_a_clause").sub(r"\g<0> that", text)
    subject = re.sub(f"^{any_of('descriptions.lead')}+", "", text)
    head = _head(_form("number_of").sub("number of ", subject), nested)
    if _form("statement").match(text) and not (head and head.settled and head.type != "text"):
        return Cue("boolean", "it is a statement that holds or not", settled=False)
    if not nested and (not head or head.type == "json" or not head.settled) and (fields := phrases.fields(description)):
        return Cue("json", f'it names the fields "{fields.words}"', settled=len(fields.value) > 2 or bool(head))
    if not head or not head.settled or head.reason.endswith(tuple(f'"{word}"' for word in _words("unit_heads"))):
        for form, type_name in _UNITS.items():
            if match := _form(form).search(text):
                return Cue(type_name, f'it gives the unit "{match[0].strip("(, ")}"')
        if len(span := phrases.limits(description, dated=False)) == 2:
            whole = (
                all(end.value.isdigit() and int(end.value) <= 10 for end in span.values()) and span["max"].value != "1"
            )
            return Cue("integer" if whole else "decimal", f'it says "{span["min"].words}"')
    if text.endswith("?") and not _form("open_questions").match(text) and not (head and head.type != "text"):
        return Cue("boolean", "it is a question to answer yes or no", settled=not head)
    return _timed(head, text) if head else None


def _timed(cue: Cue, text: str) -> Cue:
    timed = cue.type == "date" and _form("timed").search(text)
    return cue._replace(type="datetime") if timed else cue


def _head(text: str, nested: bool) -> Cue | None:
    """The type of the noun that the description is about: "fee" in "late fee due on the first day"."""
    end = _form("phrase_end").search(text)
    phrase, rest = (text[: end.start()], text[end.start() :]) if end else (text, "")
    words = re.findall(r"[^\W_]+|[#%]", re.sub(r"'s\b", "", phrase.replace("e-mail", "email")))
    while len(words) > 1 and _form("trailing").fullmatch(words[-1]) and words[-1] not in _NOUNS | _LIKELY:
        words.pop()
    if not words:
        return None
    last = words[-1]
    if _form("permission").search(text) and last not in _NOUNS | _LIKELY:
        return Cue("boolean", "it is a statement that holds or not", settled=False)
    if last in _words("number_words"):
        counted = _form("counted").match(rest)
        return Cue("integer", "it counts things") if counted else Cue("text", "such a number is an identifier")
    if _form("measures").fullmatch(last) and len(last) > 2:
        return Cue("decimal", f'it measures "{last}"')
    if last in _words("two_senses") and not _form("quantified").search(text):
        return Cue("text", f'"{last}" has two senses', settled=False)
    if last == "%" or last in _NOUNS:
        return _noun(_NOUNS.get(last, "decimal"), last, rest)
    if words[0] in _words("totals") and last in _LIKELY and _LIKELY[last] != "integer":
        return Cue("decimal", 'it is about a "total"')
    if last in _LIKELY:
        return Cue(_LIKELY[last], f'it is probably about "{last}"', settled=False)
    if singular := next((form for form in _singulars(last) if form in _NOUNS), None):
        if singular in _words("two_senses") and not _form("quantified").search(text):
            return Cue("text", f'"{last}" has two senses', settled=False)
        return _plural(singular, last, rest, nested)
    if _form("person_who").match(rest) and not last.endswith("s"):
        return Cue("text", "it names a person")
    return _foreign(words, text) or _modifier(words, text, rest, nested)


def _noun(type_name: str, word: str, rest: str) -> Cue:
    if _form("whole_quantity").match(word + rest) or _form("day_of_month").match(word + rest):
        type_name = "integer"
    if _form("weekday").match(word + rest):
        type_name = "text"
    unsure = _form("length_of").match(word + rest)
    return Cue(type_name, f'it is about "{word}"', settled=not unsure)


def _singulars(word: str) -> list[str]:
    endings = (("s", ""), ("es", ""), ("ies", "y"))
    return [word.removesuffix(plural) + singular for plural, singular in endings if word.endswith(plural)]


def _plural(singular: str, word: str, rest: str, nested: bool) -> Cue:
    """Several names or dates make a list; "fees" is one amount and "terms" one text."""
    type_name, mass = _NOUNS[singular], meanings("descriptions.mass_plurals").get(singular)
    if nested or mass or type_name in ("decimal", "integer"):
        return Cue(mass or type_name, f'it is about "{word}"')
    return Cue("json", f'"{word}" is plural', settled=bool(rest))


def _foreign(words: list[str], text: str) -> Cue | None:
    first, leading = words[0], meanings("descriptions.leading_nouns")
    if first in leading or _form("leading_date").match(text):
        return Cue(leading.get(first, "date"), f'it is about "{first}"')
    endings = meanings("descriptions.noun_endings")
    for word in reversed(words):
        if ending := max((ending for ending in endings if word.endswith(ending)), key=len, default=None):
            return Cue(endings[ending], f'it is about "{ending}"', settled=ending not in _NOUNS or word == words[-1])
    nouns = meanings("descriptions.nouns_anywhere")
    found = [Cue(type_name, f'it says "{word}"') for word, type_name in nouns.items() if word in text]
    return min(found, key=lambda cue: _ANYWHERE.index(cue.type), default=None)


def _modifier(words: list[str], text: str, rest: str, nested: bool) -> Cue | None:
    """A guess, where the last word is unknown: it may be a verb or an adjective after the true head."""
    for word in words[:-1]:
        if _NOUNS.get(word, "text") not in ("text", "json") and word not in _words("two_senses"):
            return Cue(_NOUNS[word], f'it mentions "{word}"', settled=word in _words("firm_modifiers"))
    hints = meanings("descriptions.hints")
    if hint := next((word for word in words if word in hints), None):
        return Cue(hints[hint], f'it mentions "{hint}"', settled=False)
    if _form("money_verbs").search(text):
        return Cue("decimal", "it speaks of money", settled=False)
    if not nested and re.search(r"[^sui]s$", words[-1]) and words[-1] not in _words("singular"):
        return Cue("json", f'"{words[-1]}" is plural', settled=False)
    if len(words) <= 2 and _form("state").fullmatch(words[0]) and not rest:
        return Cue("boolean", f'"{words[0]}" is a state that holds or not', settled=False)
    return None
