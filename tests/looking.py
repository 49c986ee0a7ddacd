"""Answers a second look as a model would that believes certain values.

So a test says once what its model takes each column to be, and the model then stands by that when it is asked.
"""

import json
import re
from decimal import Decimal, InvalidOperation

from extraction.values.mention import Kind
from extraction.values.scanner import Scanner
from extraction.values.words import fold

_ITEM = re.compile(r"^- (item_\d+): (?:(\w+)( = |, from the quote ))?(.*)$", re.MULTILINE)


def is_look(keys):
    return "item_1" in keys


def fields_in(prompt):
    """The keys of the columns that a question lists."""
    return re.findall(r"^- (\w+)[ :]", prompt.partition("Fields:\n")[2].partition("\n\n")[0], re.MULTILINE)


def verdicts(prompt, keys, beliefs):
    """`beliefs` has each column's value: typed, as printed, or with its evidence."""
    reply = {}
    for item, field, form, rest in _ITEM.findall(prompt):
        value = json.JSONDecoder().raw_decode(rest)[0]
        if form == " = ":
            reply[item] = {"right": _same(value, beliefs.get(field)), "fault": None}
        elif form:
            reply[item] = _bare(beliefs.get(field))
        else:
            believed = {key: _bare(beliefs.get(key)) for key in fields_in(prompt)}
            whole = [key for key, belief in believed.items() if _same(value, belief)]
            partly = [key for key, belief in believed.items() if _overlaps(value, belief)]
            reply[item] = {"fields": whole or partly, "whole": bool(whole) or not partly}
            reply[f"caption_{item}"] = whole if len(whole) == 1 else []
    return {key: reply[key] for key in keys}


def _bare(belief):
    return belief["value"] if isinstance(belief, dict) and "value" in belief else belief


def _overlaps(value, belief):
    is_text = all(isinstance(text, str) and re.search("[a-z]{3}", text) for text in (value, belief))
    return is_text and (fold(value) in fold(belief) or fold(belief) in fold(value))


def _same(value, belief):
    belief = _bare(belief)
    if isinstance(value, dict) and isinstance(belief, dict):
        return all(_same(value.get(key), part) for key, part in belief.items())
    if isinstance(value, list):
        believed = list(belief.values()) if isinstance(belief, dict) else belief
        return isinstance(believed, list) and len(value) == len(believed) and all(map(_same, value, believed))
    if value is None or belief is None:
        return value is belief
    return _plain(value) in {_plain(belief), *map(_plain, _readings(str(belief)))}


def _readings(text):
    scanner = Scanner([text])
    for kind in (Kind.NUMBER, Kind.DATE, Kind.CURRENCY, Kind.URL):
        for mention in scanner.in_text(kind, text):
            if kind is not Kind.NUMBER or not re.search(r"[A-Za-z]{4}|\w-\d", text[: mention.start + 1]):
                yield from filter(None, (mention.value, mention.other))


def _plain(value):
    try:
        return Decimal(str(value))
    except InvalidOperation:
        return fold(re.sub(r"(?<=-\d\d)T.*", "", str(value)))
