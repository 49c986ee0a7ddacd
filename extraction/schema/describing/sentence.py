"""From a sentence that says what is wanted to columns: a name and a description for each."""

from __future__ import annotations

import re

from extraction.language import any_of, listed, mapped, pattern

_LEAD_IN = pattern("sentences.lead_in")
_SUBJECT = re.compile(rf"{any_of('sentences.subject_opener')}([^,:;]{{1,60}})[,:] *", re.IGNORECASE)
_OPENS_COLUMN, _OPENS_LIST = pattern("sentences.opens_column"), pattern("sentences.opens_list")
_QUALIFIES = pattern("sentences.qualifies")
_ONE_THING, _ITS_OTHER_HALF = pattern("sentences.first_half"), pattern("sentences.second_half")
_SEPARATOR = re.compile(rf"(,? {any_of('sentences.and')} |, +|,(?=\D)|[，、]|(?<=\?) +)(?![^(]*\))", re.IGNORECASE)
_NAME_ENDS = pattern("sentences.name_end")
_SUFFIXES = mapped("sentences.name_suffixes")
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
    kept = [word for word in said[len(asks.split()) :] if word not in listed("sentences.fillers")][:_WORDS_IN_A_NAME]
    if kept[:1] in (["who"], ["whom"]) and kept[1:]:
        kept = kept[1:]
        if kept[0].endswith(("ed", "ent", "aid", "old")) and kept[0] == said[1]:
            kept = [kept[0], "by"]
        elif said[-1] == "to":
            kept.append("to")
    elif said[:1] in (["each"], ["every"]) and kept and not kept[-1].endswith("s"):
        kept[-1] += "s"
    return "_".join([*kept, *filter(None, [_SUFFIXES.get(asks)])])
