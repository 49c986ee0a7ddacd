"""Checking what a model claims of one value: that it is typed, that its quotes are printed, and that they bear it out.

The model interprets and our parser is a second witness, so a print that the parser cannot read is not thereby wrong.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from extraction.core.records import Derivation, Json, Span, Witness
from extraction.language import pattern
from extraction.page.derive import Operand, powers_named, reread, work_out_date, work_out_number
from extraction.page.finder import digits
from extraction.page.kinds import identity, kind_of, precision_advice, unit_mismatch
from extraction.page.locate import FREE_TEXT, Located, Locator, is_nothing, typed
from extraction.page.sheet import Spot
from extraction.page.yearless import names_day_and_month, with_year
from extraction.schema.view import Column, ColumnType, Mode
from extraction.values.currencies import signs
from extraction.values.mention import Kind
from extraction.values.periods import periods
from extraction.values.words import fold
from extraction.values.years import is_plausible

Place = tuple[Span, ...]

_TYPED = {
    Kind.NUMBER: re.compile(r"-?\d{1,24}(\.\d{1,12})?", re.ASCII),
    Kind.DATE: re.compile(r"\d{4}-\d\d-\d\d(T.+)?"),
}
_SPELLED_OUT = (Kind.EMAIL, Kind.URL, Kind.IBAN, Kind.VAT)
_CAPTION_REACH = 2
"""How many lines above its value a caption may stand."""


@dataclass(frozen=True, slots=True)
class Claim:
    value: Json
    quotes: tuple[str, ...] = ()
    caption: str = ""

    @classmethod
    def of(cls, said: dict[str, Json]) -> Claim:
        quotes = tuple(str(quote) for quote in said.get("quotes") or () if quote and not is_nothing(quote))
        value = said.get("value")
        return cls(value.strip() if isinstance(value, str) else value, quotes, str(said.get("caption") or ""))


def is_typed(kind: Kind, value: Json) -> bool:
    """Whether a number or a date is given as asked. Anything else is taken for a copy of the print."""
    if kind not in _TYPED or not isinstance(value, str) or not _TYPED[kind].fullmatch(value):
        return False
    return kind is Kind.NUMBER or _day(value) is not None


def _day(value: str) -> date | None:
    try:
        return date.fromisoformat(value[:10])
    except ValueError:
        return None


class Checker:
    """With `from_picture`, the model saw the page and not our text, so the two may differ by a character."""

    def __init__(self, locator: Locator, from_picture: bool = False) -> None:
        self.locator, self.sheet, self.from_picture = locator, locator.sheet, from_picture

    def check(self, column: Column, claim: Claim) -> Located:
        if column.mode is Mode.JUDGED:
            return self._seen(self._judgement(column, claim))
        if is_nothing(claim.value) or column.mode is Mode.WRITTEN:
            return self.locator.locate(column, claim.value)
        captions = self.locator.text.everywhere(claim.caption) if claim.caption else []
        quoted = [place for quote in claim.quotes for place in self._places(quote)]
        options = self.printed(column, claim.value)
        # A quote that is on the page says where to look: the same figure elsewhere is a coincidence.
        in_quotes = [found for found in options if any(_overlap(found.spans, place) for place in quoted)]
        derived = None if in_quotes else self._derived(column, claim, captions)
        if in_quotes or (options and not derived and (not quoted or kind_of(column) not in _TYPED)):
            found = min(in_quotes or options, key=lambda option: _distance(option.spans, captions))
        else:
            found = derived or self._unparsed(column, claim, captions)
        return replace(found, caption=self._caption(found.spans, captions))

    def printed(self, column: Column, value: Json) -> list[Located]:
        """Every place at which our parser, too, reads this value."""
        kind = kind_of(column)
        if kind in FREE_TEXT and isinstance(value, str):
            return [self._text(column, value, place) for place in self._places(value, loosely=False)]
        if not is_typed(kind, value):
            found = self.locator.locate(column, value)
            # A near copy takes the page's spelling, and is then no second transcription of it.
            is_mended = kind in _SPELLED_OUT and identity(column, found.value) != identity(column, value)
            return [found if is_mended else self._seen(found)] if found.spans else []
        wanted = value[:10] if kind is Kind.DATE else value
        found_at = self.sheet.spots_with(kind, wanted)
        if kind is Kind.DATE and not found_at:  # a year of birth in two digits is typed a century late at first
            found_at = [s for s in self.sheet.spots(kind) if self.locator.at(column, s).value == typed(column, value)]
        spots = (self.locator.timed(column, spot, value) for spot in found_at)
        return [self._agreed(column, spot, value) for spot in spots if spot]

    def _places(self, text: str, loosely: bool = True) -> list[Place]:
        finder = self.locator.text
        if places := finder.everywhere(text) or [place for place in [finder.pieced(text)] if place]:
            return places
        return [place for place in [finder.near(text) if loosely and not self.from_picture else None] if place]

    def _seen(self, found: Located) -> Located:
        """A model that saw only the picture and has our characters is a second transcription of them."""
        if self.from_picture and found.spans:
            return replace(found, witnesses=found.witnesses | {Witness.PICTURE})
        return found

    def _agreed(self, column: Column, spot: Spot, value: str) -> Located:
        if spot.other and _same(column, spot.other, value):  # the model's is the reading to show
            spot = replace(spot, value=spot.other, other=spot.value)
        if _ignores_scale(column, spot):
            return self._seen(self.locator.at(column, spot))
        found = self.locator.at(column, replace(spot, unexplained=""))
        return self._seen(found if found.flaw else replace(found, witnesses=found.witnesses | {Witness.MODEL_VALUE}))

    def _text(self, column: Column, value: str, place: Place) -> Located:
        """The page's spelling, unless line ends or OCR have cost it the spaces and commas that the model gives."""
        printed = self.sheet.quote(place)
        is_broken_up = len(place) > 1 or self.sheet.is_recognised(place)
        same_marks = _joined_figures(printed) == _joined_figures(value) and fold(printed) == fold(value)
        is_code = kind_of(column) is Kind.IDENTIFIER
        spelling = " ".join(value.split()) if is_broken_up and same_marks and not is_code else printed
        found = self.locator.at(column, Spot(spelling, place))
        is_own_copy = re.sub(r"\s", "", printed).casefold() == re.sub(r"\s", "", value).casefold()
        return self._seen(found) if is_own_copy or (same_marks and not is_code) else found

    def _judgement(self, column: Column, claim: Claim) -> Located:
        tries = [self.locator.locate(column, {"answer": claim.value, "quote": q}) for q in claim.quotes or [None]]
        if failed := next((found for found in tries if found.flaw or not found.spans), None):
            return failed
        return self.locator.judged(tries[0].value, tuple(span for found in tries for span in found.spans))

    def _caption(self, spans: Place, captions: Sequence[Place]) -> str:
        """The model's caption, if it does stand before or over the value."""
        near = (c for c in captions if spans and c[-1] < spans[0] and spans[0].line - c[-1].line <= _CAPTION_REACH)
        return next((self.sheet.quote(caption) for caption in near), "")

    def _derived(self, column: Column, claim: Claim, captions: Sequence[Place]) -> Located | None:
        kind, places = kind_of(column), self._operand_places(claim.quotes, captions)
        if not is_typed(kind, claim.value) or not places:
            return None
        operands = [self._operand(place) for place in places]
        if kind is Kind.DATE:
            day = date.fromisoformat(claim.value[:10])
            working = with_year(self.sheet, day, operands[0].text)
            worked_out = work_out_date(day, operands)
        else:
            working = reread(Decimal(claim.value), operands)
            worked_out = work_out_number(Decimal(claim.value), operands, column.type is ColumnType.INTEGER)
        if not (working or worked_out):
            return None
        if mismatch := unit_mismatch(column, claim.value, " ".join(operand.text for operand in operands)):
            return self.locator.flawed(column, "wrong_type", mismatch, typed(column, claim.value), places[0])
        if not working and column.printed_only:
            message = f"it is not printed, and the view asks for it only if it is; it would be {worked_out}"
            return self.locator.flawed(column, "not_printed", message)
        found = self.worked_out(column, claim.value, working or worked_out, places)
        if working and kind is Kind.NUMBER:  # it stands where its figure does; its scale's words are everyone's
            found = replace(found, spans=next(p for p, o in zip(places, operands, strict=True) if o.figures))
        return found

    def worked_out(self, column: Column, value: str, working: str, places: Sequence[Place]) -> Located:
        spans = tuple(span for place in places for span in place)
        if typed(column, value) is None:
            return self.locator.flawed(column, "wrong_type", f"{value} is not a whole number", None, spans)
        found = self.locator.judged(typed(column, value), spans)
        derivation = Derivation(working, tuple(self.sheet.evidence(place) for place in places))
        found = replace(found, derivation=derivation)
        for spot in (spot for kind in _TYPED for place in places for spot in self._spots_at(kind, place)):
            if spot.other:
                message = f'it rests on "{self.sheet.quote(spot.spans)}", which could be {spot.value} or {spot.other}'
                return replace(found, flaw=self.locator.flawed(column, "ambiguous", message, None, spans).flaw)
        return self._seen(found)

    def _operand_places(self, quotes: Sequence[str], captions: Sequence[Place]) -> list[Place]:
        """A place of its own for each quote, close to one another; none unless every quote has one."""
        taken: list[Place] = []
        for quote in quotes:
            places = self._places(quote) or [spot.spans for spot in self._figures_like(quote)]
            free = [place for place in places if not any(_overlap(place, other) for other in taken)]
            if not free:
                return []
            taken.append(min(free, key=lambda place: _distance(place, taken[-1:] or captions)))
        return taken

    def _figures_like(self, quote: str) -> Iterator[Spot]:
        """Where a quote's figure is printed with something stuck to it, as 12.30 is in RM12.30."""
        for mention in self.sheet.scanner.in_text(Kind.NUMBER, quote)[-1:]:
            yield from self.sheet.spots_with(Kind.NUMBER, mention.value)

    def _spots_at(self, kind: Kind, place: Place) -> list[Spot]:
        """What our parser reads at a place. A value that wraps is read from its joined lines."""
        on_lines = (
            spot for line in dict.fromkeys(span.line for span in place) for spot in self.sheet.spots_in(kind, line)
        )
        spots = [spot for spot in on_lines if _overlap(spot.spans, place)]
        if len(place) > 1 and not spots:
            mentions = self.sheet.scanner.in_text(kind, self.sheet.quote(place))
            return [Spot(m.value, place, m.other, m.unit, m.unexplained) for m in mentions]
        return spots

    def _operand(self, place: Place) -> Operand:
        text, numbers = self.sheet.quote(place), self._spots_at(Kind.NUMBER, place)
        figures = [Decimal(value) for spot in numbers for value in (spot.value, spot.other) if value]
        printed_days = (value for spot in self._spots_at(Kind.DATE, place) for value in (spot.value, spot.other))
        days = [day for value in printed_days if value and (day := _day(value))]
        unexplained = " ".join(spot.unexplained for spot in numbers if spot.unexplained)
        around = " ".join(line.text for line in self.sheet.lines[max(place[0].line - 1, 0) : place[-1].line + 2])
        return Operand(text, tuple(figures), tuple(days), tuple(periods(text)), unexplained, around)

    def _unparsed(self, column: Column, claim: Claim, captions: Sequence[Place]) -> Located:
        """A value that our parser reads nowhere."""
        kind, quote = kind_of(column), claim.quotes[0] if claim.quotes else str(claim.value)
        places = self._places(quote) if is_typed(kind, claim.value) else []
        if places:
            return self._borne_out(column, claim.value, min(places, key=lambda place: _distance(place, captions)))
        if self.from_picture:
            return self.misread(column, claim.value, str(claim.value) if kind in FREE_TEXT else quote)
        if is_typed(kind, claim.value):
            return self.locator.off_page(column, quote, typed(column, claim.value))
        return self.locator.locate(column, claim.value)

    def _borne_out(self, column: Column, value: str, place: Place) -> Located:
        kind, text = kind_of(column), self.sheet.quote(place)
        spots = self._spots_at(kind, place)
        for spot in spots:
            agrees = any(_same(column, reading, value) for reading in (spot.value, spot.other) if reading)
            if agrees and (timed := self.locator.timed(column, spot, value)):
                return self._agreed(column, timed, value)
        if not _has_digits_of(kind, text, value) or typed(column, value) is None:
            message = f'"{text[:80]}" does not say {value}{precision_advice(column, text, self.sheet.scanner)}'
            return self.locator.flawed(column, "not_on_page", message, typed(column, value))
        if kind is Kind.NUMBER and not self._stands_plainly(value, place):
            message = f'"{text[:80]}" is printed with signs that may make it something other than {value}'
            found = self.locator.flawed(column, "ambiguous", message, typed(column, value), place)
            return replace(found, witnesses=frozenset(self.sheet.transcribed(place)))
        rivals = [spot for spot in spots if digits(self.sheet.quote(spot.spans)) == digits(text)]
        if rivals:
            message = f'"{text}" could be {value} or {rivals[0].value}'
            found = self.locator.flawed(column, "ambiguous", message, typed(column, value), place)
            return replace(
                found, other=typed(column, rivals[0].value), witnesses=frozenset(self.sheet.transcribed(place))
            )
        return self._seen(self.locator.judged(typed(column, value), place))

    def _stands_plainly(self, value: str, place: Place) -> bool:
        """Whether nothing that touches a figure could change it: a bound, a sign, a scale, or more figures."""
        first, last = (self.sheet.lines[span.line].text for span in (place[0], place[-1]))
        before = re.search(r"(?:[<>≤≥~] ?)?\S*$", first[: place[0].start])
        after = re.match(r"\S*(?: [^\W\d]+)?", last[place[-1].end :])
        around = f"{before[0] if before else ''}{self.sheet.quote(place)}{after[0] if after else ''}"
        is_signed = bool(re.search(r"[-−–—(]", around))
        words = [word for word in re.findall(r"[^\W\d]+", around.split(":")[-1]) if word not in signs()]
        is_alone = digits(around) == digits(self.sheet.quote(place)) and not re.search("[<>≤≥~]", around)
        return is_alone and not words and is_signed == value.startswith("-")

    def misread(self, column: Column, value: Json, quote: str) -> Located:
        """What the model makes out in the picture, where our OCR has other characters or none."""
        kind = kind_of(column)
        if kind not in FREE_TEXT and not (is_typed(kind, value) and _has_digits_of(kind, quote, value)):
            return self.locator.locate(column, value)
        value = value if kind in FREE_TEXT else typed(column, value)
        place = self.locator.text.resembling(quote)
        if place is None or not self.sheet.is_recognised(place) or value is None:
            return self.locator.flawed(column, "not_on_page", f'OCR found nothing like "{quote[:80]}"', value)
        witnesses = {Witness.MODEL_VALUE} if kind in FREE_TEXT else {Witness.MODEL_VALUE, Witness.BOUNDARY}
        second = self.sheet.other_transcription(place)
        if fold(second) == fold(quote) and _joined_figures(second) == _joined_figures(quote):
            return Located(value, place, witnesses=frozenset({*witnesses, Witness.PICTURE}))
        ours = self.sheet.quote(place)
        other = ours if kind in FREE_TEXT else next((typed(column, s.value) for s in self._spots_at(kind, place)), None)
        found = Located(value, place, witnesses=frozenset(witnesses), other=other)
        if self.sheet.transcribed(place):  # two transcriptions stand against it, so not even a sum can save it
            message = f'the model sees "{quote[:80]}" in the picture, and OCR "{ours[:80]}"'
            return replace(found, flaw=self.locator.flawed(column, "illegible", message, value, place).flaw)
        return found


def _same(column: Column, printed: str, value: str) -> bool:
    if kind_of(column) is Kind.DATE:
        return printed[:10] == value[:10]
    return identity(column, printed) == identity(column, value)


def _ignores_scale(column: Column, spot: Spot) -> bool:
    """Whether the page states a scale, such as "in thousands", that is not the column's. A copy confirms nothing."""
    if not pattern("numbers.stated_scales").search(spot.unexplained):
        return False
    wanted = pattern("numbers.stated_scales").search(column.description)
    return not wanted or not powers_named(spot.unexplained) <= powers_named(wanted[0])


def _overlap(one: Place, other: Place) -> bool:
    return any(mine.overlaps(theirs) for mine in one for theirs in other)


def _distance(place: Place, captions: Sequence[Place]) -> tuple[int, int]:
    """How far a place is from the nearest caption: in lines, with those before it counting double, then across."""

    def from_one(caption: Span) -> tuple[int, int]:
        lines = place[0].line - caption.line
        return lines if place[0] > caption else 1 - 2 * lines, abs(place[0].start - caption.start)

    return min((from_one(caption[-1]) for caption in captions), default=(0, 0)) if place else (0, 0)


def _joined_figures(text: str) -> list[str]:
    """The figures that have a mark inside, which folding a text would lose."""
    return [re.sub(r"\D", ".", figure) for figure in re.findall(r"\d+(?:[.,]\d+)+", text)]


def _has_digits_of(kind: Kind, text: str, value: str) -> bool:
    """Whether the print has just the value's digits, however they are marked."""
    if kind is Kind.NUMBER:
        whole, _, fraction = value.lstrip("-").partition(".")
        printed, own = digits(text).lstrip("0"), (whole + fraction.rstrip("0")).lstrip("0")
        if not digits(text) or printed.rstrip("0") != own.rstrip("0") or len(printed) < len(own):
            return False
        # Further zeros are decimal places only if a mark stands before them.
        decimals = len(printed) - len(own) + len(fraction.rstrip("0"))
        return not decimals or bool(re.search(rf"\D\s?\d{{{decimals}}}\D*$", text))
    day = date.fromisoformat(value[:10])
    figures = [int(figure) for figure in re.findall(r"\d+", text)]
    if not is_plausible(day.year):
        return False
    has_year = day.year in figures or (len(figures) > 1 and figures[-1] == day.year % 100)
    is_compact = digits(text) in (f"{day:%Y%m%d}", f"{day:%d%m%Y}" if day.day > 12 else "")
    could_be_swapped = len(figures) > 2 and day.month != day.day <= 12 and figures[0] != day.year
    return "T" not in value and (is_compact or (has_year and names_day_and_month(text, day) and not could_be_swapped))
