"""Columns that a document's own captions and table headings suggest. No model is needed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from extraction.page.sheet import Phrase, Sheet, shared_width
from extraction.schema.describing.starter import Proposal
from extraction.values.mention import Kind
from extraction.values.words import fold, has_digit, words

_CAPTION_WORDS, _VALUE_WORDS = 5, 8
"""More words than these are a sentence."""
_HEADINGS = 3
"""So many captions side by side head a table, or a row of boxes."""
_LINES = 400
"""What a kind of document always says, it says in its first pages."""
_TYPES = {Kind.DATE: "date", Kind.NUMBER: "decimal", Kind.URL: "url"}
_BY_COLON = re.compile(r"([^:：]+)[:：](?!\d\d\b|//)\s*(.+)")


def shared_columns(sheets: Sequence[Sheet]) -> list[Proposal]:
    """What at least half of the documents print, in the order of the page."""
    found = [{_key(proposal): proposal for proposal in reversed(list(_proposals(sheet)))} for sheet in sheets]
    counts = Counter(key for proposals in found for key in proposals)
    # Senders word their captions differently. Where few are shared, the fullest document speaks for all.
    common = {key for key, count in counts.items() if count >= max(2, len(sheets) / 2)}
    fullest = max(found, key=len)
    wanted = common if len(common) >= len(fullest) / 2 else common | fullest.keys()
    merged: dict[str, Proposal] = {}
    for proposals in (fullest, *found):
        for key, proposal in reversed(proposals.items()):
            if key in wanted:
                first = merged.setdefault(key, proposal)
                if first.type != proposal.type:
                    merged[key] = replace(first, type="text")
    return list(merged.values())


def _key(proposal: Proposal) -> str:
    return "".join(words(proposal.name))


def _proposals(sheet: Sheet) -> Iterator[Proposal]:
    index, end = 0, min(len(sheet.lines), _LINES)
    while index < end:
        phrases, rows = sheet.phrases_in(index), _rows_under(sheet, index)
        if len(rows) > 1 or (rows and sum(map(_is_amount, rows[0])) > 1):
            fields = tuple(_column(sheet, head.text, _under(head, rows[0])) for head in phrases)
            yield Proposal("lines", "One entry for each row of the table", "json", fields=fields)
        elif rows:
            yield from (_column(sheet, head.text, value) for head in phrases if (value := _under(head, rows[0])))
        else:
            yield from _pairs(sheet, phrases)
        index = rows[-1][0].span.line + 1 if rows else index + 1


def _rows_under(sheet: Sheet, index: int) -> list[list[Phrase]]:
    """The rows of values under a line of headings; none if the line is no such line."""
    heads = sheet.phrases_in(index)
    if len(heads) < _HEADINGS or not all(_is_caption(head.text) and not has_digit(head.text) for head in heads):
        return []
    rows: list[list[Phrase]] = []
    for below in range(index + 1, len(sheet.lines)):
        row = sheet.phrases_in(below)
        if len(row) >= max(_HEADINGS, len(heads) - 2) and any(has_digit(phrase.text) for phrase in row):
            rows.append(row)
        elif not rows or len(row) > 1:  # a lone phrase is the rest of a wrapped cell
            break
    return rows


def _under(head: Phrase, row: Sequence[Phrase]) -> str:
    nearest = max(row, key=lambda phrase: shared_width(phrase.box, head.box))
    return nearest.text if shared_width(nearest.box, head.box) > -head.box.height else ""


def _pairs(sheet: Sheet, phrases: Sequence[Phrase]) -> Iterator[Proposal]:
    """Each caption of a line with its value: after its colon, to its right, or under it."""
    waiting = list(phrases)
    while waiting:
        phrase = waiting.pop(0)
        caption, value = phrase.text, ""
        has_colon = caption.endswith((":", "："))
        if inline := _BY_COLON.fullmatch(caption):
            caption, value = inline[1], inline[2]
        elif not _is_caption(caption):
            continue
        elif waiting and _is_value(waiting[0].text, has_colon):
            value = waiting.pop(0).text
        elif (below := sheet.below(phrase.span)) and has_colon and _is_value(below.text, has_colon):
            value = below.text
        if value and _is_caption(caption) and len(value.split()) <= _VALUE_WORDS:
            yield _column(sheet, caption, value)


def _is_caption(text: str) -> bool:
    """A few words, with no figure but a rate."""
    return 0 < len(words(text)) <= _CAPTION_WORDS and not re.search(r"\d(?![\d.,]* ?%)|@|, ", text)


def _is_value(text: str, after_colon: bool) -> bool:
    """With no colon to say so, only a figure or a code is taken for a value."""
    is_figure = has_digit(text) and len(text.split()) <= 3 and not _BY_COLON.fullmatch(text)
    return is_figure or (after_colon and not text.endswith((":", "：")) and not _BY_COLON.fullmatch(text))


def _is_amount(phrase: Phrase) -> bool:
    return bool(re.search(r"\d[.,]\d\d\b(?![.,])", phrase.text))


def _column(sheet: Sheet, caption: str, value: str) -> Proposal:
    label = re.sub(r"\(?@? ?\d[\d.,]* ?%\)?", "", caption).strip(" :：")
    return Proposal(label, label, _type_of(sheet, value), label, value)


def _type_of(sheet: Sheet, value: str) -> str:
    """Empty where the print leaves it to the caption: 20417 may be a count or a code."""
    for kind, type_name in _TYPES.items():
        for mention in sheet.scanner.in_text(kind, value)[:1]:
            if not fold(value[: mention.start] + value[mention.end :]):
                if value.isdigit():
                    return ""
                return "datetime" if kind is Kind.DATE and "T" in mention.value else type_name
    return "text" if value else ""
