"""Candidates for a Boolean or a choice: the answer that is printed, or ticked, after a label."""

from __future__ import annotations

import re
from dataclasses import replace

from extraction.core.records import Json
from extraction.page.locate import Locator, option_named
from extraction.page.sheet import Spot
from extraction.readers.candidates.blocks import Blocks
from extraction.readers.candidates.candidate import Candidate
from extraction.schema.view import Column
from extraction.values.mention import Kind

_BOX = re.compile(r"[☐□☒☑■]|\[[ xX]?\]")
TICKED = re.compile(r"[☒☑■]|\[[xX]\]")


def answers(column: Column, blocks: Blocks, locator: Locator) -> list[Candidate]:
    found = []
    for candidate in blocks.labelled(column, Kind.TEXT):
        span = candidate.spot.span
        line = locator.sheet.lines[span.line].text
        answer = _answer(column, line[span.start :], str(candidate.spot.value), line[: span.start])
        if answer is not None:
            found.append(replace(candidate, spot=replace(candidate.spot, value=answer)))
    printed = (Spot(choice, spans) for choice in column.choices for spans in locator.text.exact(choice))
    return found + [Candidate(spot, 0.0) for spot in printed if not any(spot.overlaps(c.spot) for c in found)]


def _answer(column: Column, rest: str, first: str, before: str) -> Json:
    """The one option that the rest of a line gives. A form that lists its options has not answered."""
    if _BOX.search(before.rsplit(":", 1)[-1]):
        return None
    if boxes := list(_BOX.finditer(rest)):
        ticked = [at for at, box in enumerate(boxes) if TICKED.fullmatch(box[0])]
        options = [text for text in _BOX.split(rest) if text.strip()]
        return (
            option_named(column, options[ticked[0]].strip())
            if len(ticked) == 1 and len(options) == len(boxes)
            else None
        )
    listed = [phrase for phrase in rest.split("\t") if option_named(column, phrase) is not None]
    return option_named(column, first) if len(listed) <= 1 else None
