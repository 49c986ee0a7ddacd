"""A read-only snapshot of what earlier rows of a view have taught: layouts, captions, what retries work, and rates."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import TypeVar

from extraction.core.records import Json
from extraction.readers.base import Marks, Teaching
from extraction.schema.keys import reading_key
from extraction.schema.view import Column, View
from extraction.values.scanner import Habits
from extraction.verify.rates import Rates, Tally

_MOST_EXAMPLES = 3000
_NEIGHBOURS = 24
_SAME_LAYOUT, _FEWEST_MARKS = 0.45, 4
Key = TypeVar("Key")

key_of = lru_cache(maxsize=2000)(reading_key)


@dataclass(frozen=True)
class Example:
    """One settled row, as far as its layout goes."""

    subject: str
    fingerprint: Marks
    columns: Mapping[str, Teaching]
    """By reading key, so that a reworded column forgets what it learned."""
    sender: str
    habits: Habits

    @cached_property
    def for_other_senders(self) -> Mapping[str, Teaching]:
        """Templates travel, and the next sender may put the customer where this one put itself."""
        return {key: replace(teaching, is_precedent=False) for key, teaching in self.columns.items()}


@dataclass(frozen=True)
class Knowledge:
    examples: tuple[Example, ...] = ()
    strategies: Mapping[tuple[str, str], Tally] = field(default_factory=dict)
    """How often each strategy, by column and name, gave the value that was then verified."""
    rates: Rates = field(default_factory=Rates)
    captions: Mapping[tuple[str, str], bool] = field(default_factory=dict)
    """By reading key and caption, whether it names that column. One that was revoked stays so."""

    def taught(self, lessons: Iterable[Json]) -> Knowledge:
        """A new snapshot that also knows these lessons, given oldest first."""
        examples = {example.subject: example for example in self.examples}
        strategies, reviews = dict(self.strategies), dict(self.rates.reviews)
        captions = dict(self.captions)
        for lesson in filter(None, lessons):
            if lesson["columns"]:
                examples.pop(lesson["subject"], None)
                examples[lesson["subject"]] = _example(lesson)
            for column, strategy, worked in lesson["tried"]:
                _count(strategies, (column, strategy), worked)
            for model, column, support, right in lesson["reviews"]:
                _count(reviews, (model, column, support), right)
            for key, caption, names_it in lesson.get("captions", ()):
                captions[key, caption] = names_it and captions.get((key, caption), True)
        return Knowledge(tuple(examples.values())[-_MOST_EXAMPLES:], strategies, Rates(reviews), captions)

    def captions_of(self, column: Column) -> tuple[str, ...]:
        """The captions that were judged to name a column."""
        return self._by_column.get(key_of(column), ())

    def with_captions(self, view: View) -> View:
        if not self._by_column:
            return view
        return replace(view, columns=tuple(replace(c, learned=self.captions_of(c)) for c in view.columns))

    @cached_property
    def _by_column(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for (key, caption), names_it in self.captions.items():
            if names_it:
                found[key] = (*found.get(key, ()), caption)
        return found

    def alike(self, fingerprint: Marks, subject: str) -> list[Example]:
        """Other documents of the same layout: people's corrections first, then the most alike, then the newest."""
        shared = Counter(at for mark in fingerprint for at in self._holders.get(mark, ()))
        ranked = []
        for at, count in shared.items():
            example = self.examples[at]
            likeness = _likeness(count, fingerprint, example.fingerprint)
            if likeness and example.subject != subject:
                ranked.append((any(t.corrected for t in example.columns.values()), round(likeness, 1), at))
        return [self.examples[at] for *_, at in sorted(ranked, reverse=True)[:_NEIGHBOURS]]

    def success(self, column: str, strategy: str) -> float:
        """A strategy's record, in steps coarse enough that a few tries do not reorder the ladder."""
        worked, tried = self.strategies.get((column, strategy), (0, 0))
        return round((worked + 5) / (tried + 10) * 4) / 4

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders: dict[str, list[int]] = {}
        for at, example in enumerate(self.examples):
            for mark in example.fingerprint:
                holders.setdefault(mark, []).append(at)
        return holders


def are_alike(one: Marks, other: Marks) -> bool:
    """Whether two fingerprints are of one layout."""
    return bool(_likeness(len(one & other), one, other))


def _likeness(shared: int, one: Marks, other: Marks) -> float:
    """The share of their marks that two documents of one layout have in common; 0 for any others."""
    share = shared / max(len(one), len(other)) if shared >= _FEWEST_MARKS else 0.0
    return share if share >= _SAME_LAYOUT else 0.0


def _count(tallies: dict[Key, Tally], key: Key, right: bool) -> None:
    so_far = tallies.get(key, (0, 0))
    tallies[key] = (so_far[0] + right, so_far[1] + 1)


def _example(lesson: Json) -> Example:
    columns = {key: _teaching(taught) for key, taught in lesson["columns"].items()}
    return Example(
        lesson["subject"], frozenset(lesson["fingerprint"]), columns, lesson["sender"], Habits(*lesson["habits"])
    )


def _teaching(taught: Json) -> Teaching:
    places, company = tuple(map(frozenset, taught["places"])), frozenset(taught["company"])
    return Teaching(places, company, taught["corrected"], taught.get("precedent", False))
