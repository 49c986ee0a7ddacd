"""From a sentence that says what is wanted to columns: a name and a description for each."""

from __future__ import annotations

import re

_FLAGS = re.IGNORECASE
_LEAD_IN = re.compile(
    r"^(?:please,? )?(?:(?:i|we)(?:'d| would)? (?:want|need|like)(?: to (?:know|see|extract|get))?"
    r"|extract|get|find|pull(?: out)?|give|tell|show|capture)(?: me| us)?:? ",
    _FLAGS,
)
_SUBJECT = re.compile(r"^(?:for|from|on|in) (?:each|every|an?|these|our|my) ([^,:;]{1,60})[,:] *", _FLAGS)
_QUESTION = r"who|whom|when|what|which|where|whether|why|how|is|are|does|did|was|has"
_OPENS_COLUMN = re.compile(rf"(?:the|an?|each|every|all|any|{_QUESTION})\b", _FLAGS)
_OPENS_LIST = re.compile(
    r"\b(?:one of|either|split into)\b|:|\b(?:each|every|all|list of|lines|items)\b.* with\b|\bwith (?:its|their)\b",
    _FLAGS,
)
_QUALIFIES = re.compile(
    r"(?:if|must|always|never|required|optional|one of|either|at (?:least|most)|between|including|incl|excluding|excl"
    r"|such as|e\.g|as|in|with|without|before|after|not|or)\b",
    _FLAGS,
)
_ONE_THING = re.compile(r"(?:\bbetween \S+|\b(?:terms|date|shipping|postage|profit|research))$", _FLAGS)
_ITS_OTHER_HALF = re.compile(r"[\d$€£-]|(?:conditions|time|handling|packing|packaging|loss|development)\b", _FLAGS)
_SEPARATOR = re.compile(r"(,? (?:and|&|und|et) |, +|,(?=\D)|[，、]|(?<=\?) +)(?![^(]*\))", _FLAGS)
_FILLER = (
    "the a an each every all any its their our my his her it is are was were be been has have had does do did will we "
    "us i me they you this that there of for to on in at by list what which whether how der die das le la les l"
)
_NAME_ENDS = re.compile(r"[,:;(]| (?:if|must|that|which|always|with its|with their|split|one of|between) ", _FLAGS)
_SUFFIXES = {"when": "date", "where": "place", "why": "reason", "how much": "amount", "how many": "count"}
_WORDS_IN_A_NAME = 4


def read_sentence(sentence: str) -> tuple[str | None, dict[str, str]]:
    """What each document is, if it says, and each column's description by name."""
    text = _LEAD_IN.sub("", sentence.strip())
    subject = _SUBJECT.match(text)
    text = _LEAD_IN.sub("", text[subject.end() :]) if subject else text
    columns: dict[str, str] = {}
    for phrase in _phrases(text):
        if stem := _name(phrase):
            names = [stem, *(f"{stem}_{number}" for number in range(2, len(columns) + 2))]
            columns[next(name for name in names if name not in columns)] = phrase[0].upper() + phrase[1:]
    return (subject[1].strip() if subject else None), columns


def _phrases(text: str) -> list[str]:
    """Semicolons or lines part the columns where there are any; otherwise commas and "and" do."""
    parts = re.split(r"[;；\n]", text.strip(" ;\n"))
    found = [re.sub(r"^(?:and|[-*•]|\d+[.)]) ", "", part.strip()) for part in parts] if parts[1:] else _by_commas(text)
    return [phrase for part in found if (phrase := " ".join(part.split()).strip(" .,;"))]


def _by_commas(text: str) -> list[str]:
    first, *rest = _SEPARATOR.split(text)
    phrases, listing = [first], bool(_OPENS_LIST.search(first))
    for separator, part in zip(rest[::2], rest[1::2], strict=True):
        is_and = separator.strip(",，、 ") != ""
        in_list = listing and not _OPENS_COLUMN.match(part)
        one_thing = is_and and _ONE_THING.search(phrases[-1]) and _ITS_OTHER_HALF.match(part)
        if in_list or one_thing or _QUALIFIES.match(part):
            phrases[-1] += separator + part
        else:
            phrases.append(part)
        listing = (in_list and not is_and and " or " not in part) or bool(_OPENS_LIST.search(part))
    return phrases


def _name(phrase: str) -> str:
    subject = _NAME_ENDS.split(phrase)[0].casefold()
    if _OPENS_LIST.search(phrase):
        subject = subject.split(" with ")[0]
    said = re.findall(r"\w+", re.sub(r"['’]s\b", "", subject.replace("#", " number")))
    asks = next((words for words in _SUFFIXES if said[: len(words.split())] == words.split()), "")
    kept = [word for word in said[len(asks.split()) :] if word not in _FILLER.split()][:_WORDS_IN_A_NAME]
    if kept[:1] in (["who"], ["whom"]) and kept[1:]:
        kept = kept[1:]
        if kept[0].endswith(("ed", "ent", "aid", "old")) and kept[0] == said[1]:
            kept = [kept[0], "by"]
        elif said[-1] == "to":
            kept.append("to")
    elif said[:1] in (["each"], ["every"]) and kept and not kept[-1].endswith("s"):
        kept[-1] += "s"
    return "_".join([*kept, *filter(None, [_SUFFIXES.get(asks)])])
