"""Typing printed words as a column's value, and finding them on the page."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal

from extraction.core.light import light
from extraction.core.records import Answer, Critique, Derivation, Json, Reading, Witness
from extraction.documents.document import GAP
from extraction.language import listed, mapped, pattern
from extraction.page.finder import TextFinder
from extraction.page.kinds import identity, kind_of, measure_mismatch, precision_advice, suffix, unit_mismatch
from extraction.page.sheet import Sheet, Span, Spot
from extraction.schema.view import Column, ColumnType, Mode, Shape
from extraction.values.dates import time_in
from extraction.values.mention import Kind
from extraction.values.scanner import SCANNED
from extraction.values.words import fold, has_digit

FREE_TEXT = frozenset({Kind.NAME, Kind.ADDRESS, Kind.TEXT, Kind.IDENTIFIER, Kind.DURATION})
"""The kinds that are kept as they are printed, and whose shape does not say where they end."""

_TRANSCRIBED = frozenset({Witness.TEXT_LAYER, Witness.TWO_TRANSCRIPTIONS, Witness.PICTURE})
_UNDERSTOOD = frozenset({Witness.PARSER, Witness.MODEL_VALUE})
_WORKINGS_SHOWN = 3
_UNIT_REACH = 17
"""In characters: room for a closing bracket and two words."""
_NOTHING = {"", *listed("answers.nothing")}
_TRUTH = mapped("answers.truths")
_BIRTH = pattern("subjects.births")
_TYPE_NAMES = {
    Kind.MONTH: "a date or a month",
    Kind.YEAR: "a date or a year",
    Kind.NUMBER: "a number",
    Kind.DATE: "a date",
    Kind.URL: "a web address",
    Kind.CURRENCY: "a currency",
}


@light
class Located:
    """A typed value with its place, or with the flaw that keeps it from standing. No value means absent."""

    value: Json = None
    spans: tuple[Span, ...] = ()
    flaw: Critique | None = None
    witnesses: frozenset[Witness] = frozenset()
    """What the page shows for it."""
    other: Json = None
    derivation: Derivation | None = None
    caption: str = ""


def is_nothing(said: Json) -> bool:
    """Whether an answer is one of the ways to say that there is none. A lone currency sign is an answer."""
    if not isinstance(said, str):
        return said in (None, [], {})
    return said != "NA" and fold(said) in _NOTHING and not re.search(r"[$]|[^\x00-\x7f–—]", said)


def option_named(column: Column, text: str) -> Json:
    """The choice, or the truth value, that a text names."""
    if not column.choices:
        return _TRUTH.get(fold(text))
    named = (choice for choice in column.choices if (fold(choice), suffix(choice)) == (fold(text), suffix(text)))
    return text if text in column.choices else next(named, None)


def typed(column: Column, value: Json) -> Json:
    """A printed value in the column's JSON form; None where it cannot be one, as 2.5 is no integer."""
    if column.type is ColumnType.INTEGER:
        return int(Decimal(value)) if Decimal(value) == int(Decimal(value)) else None
    return value[:10] if column.day_only else value


class Locator:
    def __init__(self, sheet: Sheet, normalised: bool = False) -> None:
        """With `normalised`, values come in JSON form and not as printed, so 1.250 is never a thousand."""
        self.sheet, self._normalised = sheet, normalised
        self.text = TextFinder(sheet)

    def at(self, column: Column, spot: Spot) -> Located:
        """The value at a spot, flawed if the print is ambiguous or barely legible."""
        readings = [typed(column, value) for value in (spot.value, spot.other) if value is not None]
        values, quote = [value for value in readings if value is not None], self.sheet.quote(spot.spans)
        if column.type is ColumnType.DATETIME and _BIRTH.search(f"{column.name} {column.description}"):
            values = [
                f"{int(v[:4]) - 100}{v[4:]}" if v > str(date.today()) and v[:4] not in quote else v for v in values
            ]
        if not values:
            return self.flawed(column, "wrong_type", f'"{quote}" is not a whole number', None, spot.spans)
        is_number = kind_of(column) is Kind.NUMBER
        if is_number and (mismatch := self._mismatch(column, values[0], spot)):
            return self.flawed(column, "wrong_type", mismatch, values[0], spot.spans)
        witnesses = self._witnesses(column, spot)
        if len(values) > 1:
            advice = "" if str(values[0]) == f"-{values[1]}" else "; a `locale` in the view would settle it"
            message = f'"{quote}" could be {values[0]} or {values[1]}{advice}'
            found = self.flawed(column, "ambiguous", message, values[0], spot.spans)
            return replace(found, other=values[1], witnesses=witnesses - {Witness.PARSER})
        if has_digit(quote) and self._is_fragment(column, spot):
            message = f'"{quote}" may be a piece of a figure'
            return replace(self.flawed(column, "illegible", message, values[0], spot.spans), witnesses=witnesses)
        other = None if witnesses & _TRANSCRIBED else self._transcribed_otherwise(column, spot)
        return Located(values[0], spot.spans, witnesses=witnesses, other=other)

    def _mismatch(self, column: Column, value: Json, spot: Spot) -> str:
        """A figure is read with its opening bracket and the words after it, which may wrap: "(2) years"."""
        line, start, end = spot.spans[-1]
        text = " ".join(following.text for following in self.sheet.lines[line : line + 2])
        after = self.sheet.lines[line].text[end:].partition(GAP)[0]
        with_its_unit = text[max(start - 1, 0) : end + _UNIT_REACH]
        return unit_mismatch(column, value, with_its_unit) or (after and measure_mismatch(column, after))

    def _witnesses(self, column: Column, spot: Spot) -> frozenset[Witness]:
        witnesses = self.sheet.transcribed(spot.spans)
        if not spot.unexplained:
            witnesses.add(Witness.PARSER)
        if kind_of(column) not in FREE_TEXT:  # the scanner takes a figure or a date whole, or not at all
            witnesses.add(Witness.BOUNDARY)
        return frozenset(witnesses)

    def _transcribed_otherwise(self, column: Column, spot: Spot) -> Json:
        """The value that a scan's second transcription has at the spot, if that is another."""
        text, kind = self.sheet.other_transcription(spot.spans), kind_of(column)
        if kind is Kind.JUDGEMENT:
            return None
        if kind in FREE_TEXT:
            return None if fold(text) == fold(self.sheet.quote(spot.spans)) else text
        theirs = next((mention.value for mention in self.sheet.scanner.in_text(kind, text)), spot.value)
        return None if identity(column, theirs) == identity(column, spot.value) else typed(column, theirs)

    def reading(self, reader: str, found: Located, note: str = "") -> Reading:
        answer = Answer.FOUND if found.value is not None else Answer.CANNOT_TELL if found.flaw else Answer.ABSENT
        return Reading(
            reader,
            answer,
            found.value,
            self.sheet.evidence(found.spans) if found.spans else None,
            found.flaw,
            note,
            caption=found.caption,
            derivation=found.derivation,
            other=found.other,
            witnesses=tuple(sorted(found.witnesses)),
            spans=found.spans,
        )

    def _is_fragment(self, column: Column, spot: Spot) -> bool:
        """Whether OCR has broken a figure with a speck, so that this is only a piece of it."""
        line = self.sheet.lines[spot.span.line]
        if not self.sheet.document.pages[line.page - 1].ocr or kind_of(column) not in (Kind.IDENTIFIER, Kind.NUMBER):
            return False
        before, after = line.text[: spot.span.start], line.text[spot.span.end :]
        return bool(re.search(r"\d[^\w\s]{1,2}$", before) or re.match(r"[^\w\s]{1,2}\d", after))

    def locate(self, column: Column, said: Json, near: int = 0) -> Located:
        """Type what a model said and find it; of several places, the first from line `near` on."""
        if column.mode is Mode.JUDGED:
            return self._judgement(column, said)
        if is_nothing(said):
            return Located()
        if column.mode is Mode.WRITTEN:
            return Located(said if column.type is ColumnType.JSON else str(said))
        if column.shape:
            return self._compound(column, said, near)
        if isinstance(said, dict | list | bool):
            return self.flawed(column, "wrong_type", f"{json.dumps(said)[:80]} is not a single value")
        said, kind = str(said).strip(), kind_of(column)
        if column.precision != "day" and pattern("dates.open_ends").fullmatch(said):
            return Located()
        if kind in SCANNED and kind not in (Kind.IDENTIFIER, Kind.DURATION):
            found = self._scanned(column, kind, said, near)
            if kind in _TYPE_NAMES or not found.flaw:
                return found
        return self._text(column, said, near)

    def _text(self, column: Column, said: str, near: int) -> Located:
        places = self.text.exact(said)
        if not places and kind_of(column) is not Kind.IDENTIFIER and (close := self.text.near(said)):
            places = [close]
        if not places and (pieces := self.text.pieced(said)):
            places = [pieces]
        if not places:
            return self.off_page(column, said, said)
        spans = next((spans for spans in places if spans[0].line >= near), places[0])
        return self.at(column, Spot(self.sheet.quote(spans), spans))

    def _scanned(self, column: Column, kind: Kind, said: str, near: int) -> Located:
        meant = list(self._meanings(kind, said))
        spots = sorted(self.sheet.spots(kind), key=lambda spot: spot.span.line < near)
        for value in meant:
            wanted = identity(column, value[:10] if kind is Kind.DATE else value)
            for spot in spots:
                printed = (v[:10] if kind is Kind.DATE else v for v in (spot.value, spot.other) if v is not None)
                if any(identity(column, v) == wanted for v in printed) and (timed := self.timed(column, spot, value)):
                    return self.at(column, timed)
        if (
            kind is Kind.NUMBER and not self._normalised
        ):  # the figures were copied without the brackets or letters that make them negative
            for spot in spots:
                if spot.value.startswith("-") and any(Decimal(value) == -Decimal(spot.value) for value in meant):
                    return self.at(column, spot)
        if not meant:
            message = f'"{said[:80]}" is not {_TYPE_NAMES.get(kind, "valid")}'
            return self.flawed(column, "wrong_type", message + precision_advice(column, said, self.sheet.scanner))
        return self.off_page(column, said, typed(column, meant[0]))

    def _meanings(self, kind: Kind, said: str) -> Iterator[str]:
        """What the words could mean, whether they were copied or, against instructions, normalised."""
        mentions = self.sheet.scanner.in_text(kind, said.upper() if kind is Kind.CURRENCY and len(said) == 3 else said)
        if kind is Kind.CURRENCY:
            mentions = mentions or self.sheet.scanner.in_text(kind, f"{said} 1")
        if len({mention.value for mention in mentions}) == 1 and not (self._normalised and kind is Kind.NUMBER):
            rest = said[: mentions[0].start] + " " + said[mentions[0].end :]
            time = time_in(rest) if kind is Kind.DATE and "T" not in mentions[0].value else ""
            yield from (value + time for value in (mentions[0].value, mentions[0].other) if value is not None)
        if kind is Kind.NUMBER and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", said):
            yield said

    def timed(self, column: Column, spot: Spot, value: str) -> Spot | None:
        """The spot, if it has the time that was said or that time is printed apart from the day."""
        if column.type is not ColumnType.DATETIME or column.day_only or "T" not in value:
            return spot
        if "T" in spot.value:
            return spot if spot.value[10:16] == value[10:16] else None
        for index, line in enumerate(self.sheet.lines):
            for clock in re.finditer(r"\b\d\d?(?:[:h.]\d\d(?::\d\d)?)?(?: ?[AaPp]\.?[Mm]\b\.?)?", line.text):
                if (time := time_in(clock[0]))[:6] == value[10:16]:
                    return replace(spot, value=spot.value + time, spans=(spot.span, Span(index, *clock.span())))
        return spot if value[10:16] == "T00:00" else None

    def _judgement(self, column: Column, said: Json) -> Located:
        answer, quote = (said.get("answer"), said.get("quote")) if isinstance(said, dict) else (said, None)
        value = option_named(column, str(answer))
        if answer is None or (value is None and is_nothing(answer)):
            return Located()
        if value is None:
            return self.flawed(column, "wrong_type", f'"{answer}" is not one of {", ".join(column.choices or _TRUTH)}')
        value = typed(column, value)
        if not is_nothing(quote) and fold(str(quote)) not in _TRUTH:
            spans = next(iter(self.text.exact(str(quote))), None) or self.text.near(str(quote))
            spans = spans or self.text.pieced(str(quote))
            return self.judged(value, spans) if spans else self.off_page(column, str(quote), value)
        if value is False:
            return Located(False)
        cues = [str(value)] if column.choices else [*column.labels, column.name]
        spans = next((places[0] for cue in cues if (places := self.text.exact(cue))), None)
        if spans:
            return self.judged(value, (self.sheet.phrase_at(spans[0]).span,))
        return self.flawed(column, "not_on_page", f"nothing on the page was quoted for {json.dumps(value)}", value)

    def judged(self, value: Json, spans: tuple[Span, ...]) -> Located:
        """A model's judgement, which rests on these words."""
        witnesses = self.sheet.transcribed(spans) | {Witness.MODEL_VALUE, Witness.BOUNDARY}
        return Located(value, spans, witnesses=frozenset(witnesses))

    def _compound(self, column: Column, said: Json, near: int) -> Located:
        if isinstance(said, str):
            with suppress(ValueError):
                said = json.loads(said, parse_float=str)
        if column.shape is Shape.FREE:
            return self._free(column, said)
        if column.shape is Shape.RECORD:
            return self._record(column, said, near)
        entries: list[Located] = []
        for entry in said if isinstance(said, list) else [said]:
            if column.shape is Shape.LIST:
                found = self.locate(column.parts[0], entry, near)
            else:
                found = self._record(column, entry, near)
            if found.value is not None or found.flaw:
                flaw = found.flaw and replace(found.flaw, column=column.name, record=len(entries) + 1)
                entries.append(replace(found, flaw=flaw))
                near = found.spans[0].line + 1 if found.spans else near
        return together([entry.value for entry in entries if entry.value is not None] or None, entries)

    def _record(self, column: Column, said: Json, near: int) -> Located:
        if not isinstance(said, dict):
            return self.flawed(column, "wrong_type", f"{json.dumps(said)[:80]} is not a record")
        fields = {}
        for part in column.parts:
            found = self.locate(part, said.get(part.key, said.get(part.name)), near)
            fields[part.name] = replace(
                found, flaw=found.flaw and replace(found.flaw, column=column.name, field=part.name)
            )
        values = {name: found.value for name, found in fields.items()}
        return together(values if any(v is not None for v in values.values()) else None, list(fields.values()))

    def _free(self, column: Column, said: Json) -> Located:
        """JSON of no set shape stands if every leaf is on the page."""
        if isinstance(said, dict | list):
            leaves = said.values() if isinstance(said, dict) else said
            return together(said, [self._free(column, leaf) for leaf in leaves])
        if said is None or isinstance(said, bool):
            return Located(said)
        types = (ColumnType.TEXT, ColumnType.DECIMAL, ColumnType.DATETIME)
        tries = [self.locate(replace(column, type=type_, shape=None), said) for type_ in types]
        return replace(next((found for found in tries if not found.flaw), tries[0]), value=said)

    def off_page(self, column: Column, said: str, value: Json) -> Located:
        return self.flawed(column, "not_on_page", f'"{said[:80]}" is not printed in the document', value)

    def flawed(
        self, column: Column, code: str, message: str, value: Json = None, spans: tuple[Span, ...] = ()
    ) -> Located:
        line = self.sheet.lines[spans[0].line] if spans else None
        page, number = (line.page, line.number) if line else (None, None)
        return Located(value, spans, Critique(code, message, column.name, page=page, line=number))


def together(value: Json, parts: list[Located]) -> Located:
    """A list or a record, which the page shows only as well as it does the worst of its parts."""
    spans = tuple(sorted({span for part in parts for span in part.spans}))
    placed = [part for part in parts if part.spans]
    witnesses: set[Witness] = set()
    for alike in (_TRANSCRIBED, _UNDERSTOOD):
        if placed and all(part.witnesses & alike for part in placed):
            witnesses |= {witness for part in placed for witness in part.witnesses & alike}
    derived = [part.derivation for part in parts if part.derivation]
    working = "; ".join(derivation.working for derivation in derived[:_WORKINGS_SHOWN])
    working += "; and so on" if len(derived) > _WORKINGS_SHOWN else ""
    operands = tuple(operand for derivation in derived for operand in derivation.operands)
    flaw = next((part.flaw for part in parts if part.flaw), None)
    derivation = Derivation(working, operands) if derived else None
    return Located(value, spans, flaw, frozenset(witnesses), derivation=derivation)
