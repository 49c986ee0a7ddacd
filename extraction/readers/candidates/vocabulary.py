"""How well a printed caption names a column, going by the column's labels, name and description."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from extraction.readers.candidates.wording import CHARGES, DEDUCTIONS, OWED, in_english, says, word_set
from extraction.schema.view import Column
from extraction.values.currencies import signs
from extraction.values.thesaurus import sense
from extraction.values.words import script_of, words

_FILLER = word_set("captions.filler")
_WITH = word_set("captions.including")
_WITHOUT = word_set("captions.excluding")
_EMPTY = frozenset(map(sense, word_set("captions.empty")))
_SAYS_NOTHING = _EMPTY | word_set("captions.emphatic")
_OF_THE_PAGE = word_set("columns.of_the_page")
_SUMS = _SAYS_NOTHING | {"total"}
_DOTTED = re.compile(r"(?<![\w.])(?:[A-Z]\.)+[A-Z]\b\.?")
"""As in V.A.T."""
_CODE = re.compile(r"\b[A-Z]{1,5}(?:[-/]\d|\d{3}|\d+[-/A-Z])[\w/-]*|\b\d[\w/-]*\d\w*")
_SENTENCE = 7
"""A caption of more words than this is running text."""
_ABBREVIATION = 3
"""A caption this short has no plural: "Pos." is not "PO"."""
_WORDS_AFTER = 3
_READ = 14
"""Of running text, only so many words before a value bear on it."""

# Scores are ranks, not rates. What matters is their order, and on which side of LABELLED and FIRM each falls.
_RANK_STEP, _RANK_SPREAD = 0.07, 0.18
"""Each label scores a step below the one before it, so that the earlier wins; the last of a long list is still firm."""
_OWN_NAME, _OWN_NAME_AFTER_LABELS = 0.92, 0.82
"""The column's name, printed as a caption. Where the view lists labels it ranks with the last of them."""
_SHORTENED = 0.8
"""A label without its "No." or its plural. A view with many labels has listed the forms that it wants."""
_MANY_LABELS = 12
_LEARNED = 0.79
"""A caption that a model judged to name the column: firm, and below every label of the view's own."""
_MISSPELT, _SPELLING_CHECKED = 0.72, range(7, 30)
"""A label with one letter wrong is likely, and not firm. Shorter words than these are one letter from other words."""
_LONG_WORD = 5
_TRANSLATED = 0.99
"""The share of its score that a caption keeps in translation, so that the view's own words come first."""
_QUALIFIED_ALIKE = 0.96
"""The caption and the description agree on what the sum is before or after, which is all that tells sums apart."""
_SUBTOTAL = 0.72
"""A subtotal is before something, but does not say before what: likely, and not firm."""
_AMONG_KNOWN_WORDS, _LEADS_UP = 0.95, 0.93
"""The share of its worth that a label keeps among the column's own words, and at the end of a sentence's lead."""
_WHOLE_NAME, _EACH_TELLING_WORD = 0.92, 0.03
"""A caption with every word of the column's name and no foreign one. Words of the description break ties."""
_NAME_LESS_ITS_NOUN = 0.8
"""Just firm: "Due" for a due date."""


class _Scale(NamedTuple):
    """A score that rises with the words that speak for a caption, and falls with those that do not."""

    base: float
    gain: float
    loss: float
    floor: float = 0.0
    ceiling: float = 1.0

    def score(self, speaking: int, foreign: int = 0) -> float:
        return max(min(self.base + self.gain * speaking, self.ceiling) - self.loss * foreign, self.floor)


_LABEL_IN_SENTENCE = _Scale(0.5, 0.08, 0.08, floor=0.2, ceiling=0.82)
"""By the label's length and the words between it and the value. Firm only for a long label right before it."""
_LABEL_AMONG_FOREIGN = _Scale(0.7, 0.04, 0.06, floor=0.3, ceiling=0.82)
"""One foreign word may change what a label means ("Order date"), so this is never firm."""
_WORDS_IN_SENTENCE = _Scale(0.0, 0.15, 0.0, ceiling=0.5)
"""The description's words in running text: it takes three to count as labelled."""
_WORDS_AMONG_FOREIGN = _Scale(0.0, 0.25, 0.05, ceiling=0.6)
"""The same in a caption: it takes two."""
_KNOWN_WORDS_ONLY = _Scale(0.41, 0.14, 0.0)
"""Nothing foreign, but not the whole name: it takes three words to be firm."""
_WORD_OF_THE_NAME, _BEST_PARAPHRASE = 0.1, 0.85
"""A word of the name says more than one of the description, and no paraphrase outranks the name itself."""
_SAME_QUALIFIER, _MIDDLING = 0.2, (0.5, 0.8)
"""A middling caption becomes firm if it also says "including" or "before" as the description does."""
_BEST_QUALIFIED = 0.9


class Fit(NamedTuple):
    score: float
    """Near 1 for a label printed exactly, 0 for an unrelated caption, negative for one that rules the value out."""
    exact: bool = False


NO_FIT, VETO = Fit(0.0), Fit(-1.0)


@lru_cache(maxsize=20_000)
def caption_words(text: str) -> tuple[str, ...]:
    """A caption's words, without the currency or the codes that it may mention."""
    text = re.sub(r"\b(?:in )?([A-Z]{2,3})\b", lambda match: "" if match[1] in signs() else match[0], text)
    text = _DOTTED.sub(lambda letters: letters[0].replace(".", "") + " ", text)
    return words(_CODE.sub(" ", text))


def keys(labels: Iterable[str]) -> list[str]:
    """Labels without their spaces, so that "Sub Total" and "Subtotal" are one."""
    return [key for label in labels if (key := "".join(words(label)))]


@lru_cache(maxsize=2000)
def runs(said: tuple[str, ...], longest: int = 8) -> dict[str, tuple[int, int]]:
    """Each run of neighbouring words as a key, with where it starts and ends."""
    ends = range(len(said) + 1)
    return {"".join(said[a:b]): (a, b) for a in ends for b in ends[a + 1 : a + 1 + longest]}


class Vocabulary:
    def __init__(self, column: Column) -> None:
        labels = list(dict.fromkeys(keys(column.labels)))
        self._labels = _ranked(labels)
        name = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name))
        self._labels.setdefault("".join(name), _OWN_NAME_AFTER_LABELS if labels else _OWN_NAME)
        for label in column.labels:  # "Order #" also stands as "Order", and "Totals" as "Total"
            said = words(label)
            shorter = "".join(said[:-1]) if said[-1:] == ("no",) else "".join(said).removesuffix("s")
            if len(shorter) > 3 and len(column.labels) < _MANY_LABELS:
                self._labels.setdefault(shorter, _SHORTENED)
        self._spellings = list(self._labels)
        self._not_labels = set(keys(column.not_labels))
        self._learned = {"".join(caption_words(caption)) for caption in column.learned}
        self._name = {sense(word) for word in name} - _FILLER
        self._head = sense(name[-1]) if name else ""
        self._described, self._qualified, self._excluded = _parse(column.description)
        self._excluded -= self._name
        self.cues = frozenset(self._name | self._described - _SAYS_NOTHING)
        """Word stems that mark a passage as being about the column."""
        self.is_owed = not OWED.isdisjoint((*name, *words(column.description)))
        """Whether the column wants what is to be paid, which a deposit or an old debt changes."""
        self._fit_words = lru_cache(20_000)(self._by_words)  # captions that differ in their figures alone are many

    def fit(self, caption: str) -> Fit:
        known = self._fit_words(caption_words(caption)[-_READ:], caption.isascii())
        if " / " in caption and not known.exact:  # "Order / Revision" names two values
            return max(known, self._in_any_language(caption_words(caption.split(" / ")[0])[-_READ:]))
        return known

    def _by_words(self, said: tuple[str, ...], is_ascii: bool) -> Fit:
        known = self._in_any_language(said)
        if not is_ascii and not known.exact and len(scripts := set(map(script_of, said))) > 1:
            alone = [self._in_any_language(tuple(w for w in said if script_of(w) == one)) for one in scripts]
            known = min(alone) if min(alone).score < 0 else max(known, *alone)
        return Fit(_MISSPELT) if 0 <= known.score < _MISSPELT and self._is_misspelt(said) else known

    def is_exact(self, caption: str) -> bool:
        """The same as `fit(caption).exact`, and far quicker for most captions that are not."""
        if caption.isascii() and " / " not in caption:
            said = caption_words(caption)[-_READ:]
            own, english = "".join(said), "".join(in_english(said))
            forms = (own, english, own.removesuffix("s"), english.removesuffix("s"))
            if own not in self._learned and self._labels.keys().isdisjoint(forms):
                return False
        return self.fit(caption).exact

    def is_label(self, caption: str) -> bool:
        """Whether a caption is one of the column's own as it stands, without translation."""
        key = "".join(caption_words(caption))
        return key in self._labels or key in self._learned

    def is_ruled_out_after(self, words_after: str) -> bool:
        """Whether the few words after a value include one of the column's `not_labels`."""
        return not self._not_labels.isdisjoint(runs(in_english(caption_words(words_after)[:_WORDS_AFTER])))

    def is_bare(self, caption: str) -> bool:
        """Whether a caption is only the last word of the column's name, such as "Date" or "No."."""
        return len(self._name) > 1 and [sense(word) for word in in_english(caption_words(caption))] == [self._head]

    def comes_after(self, caption: str) -> bool:
        """Whether the description says that the value comes after, or includes, what the caption names."""
        said = caption_words(caption)
        if any(self._qualified.get(sense(word)) for word in (*said, *in_english(said))):
            return True
        return any(says(caption, kind) and self.takes_in(kind) for kind in (CHARGES, DEDUCTIONS))

    def takes_in(self, adjustments: frozenset[str]) -> bool:
        """Whether the value comes after a kind of adjustment. A sum "before tax" comes after all but the tax."""
        stated = {self._qualified[stem] for stem in map(sense, adjustments) if stem in self._qualified}
        return all(stated) if stated else False in self._qualified.values()

    def _is_misspelt(self, said: tuple[str, ...]) -> bool:
        """Whether a caption is one slip away from a label, as a typist or OCR leaves it."""
        key = "".join(said)
        if len(key) not in _SPELLING_CHECKED:
            return False
        near = process.extractOne(key, self._spellings, scorer=OSA.distance, score_cutoff=1)
        # The slip must be in a long word: "Invoice no" is not "Invoice to".
        return near is not None and all(word in near[0] for word in said if len(word) < _LONG_WORD)

    def _in_any_language(self, said: tuple[str, ...]) -> Fit:
        fit, english = self._fit(said), in_english(said)
        if fit.exact:
            return fit
        if "".join(said) in self._learned and self._not_labels.isdisjoint(runs(said)):
            return Fit(max(fit.score, _LEARNED), exact=True)
        if fit.score < 0 or english == said or _FILLER.issuperset(english):
            return fit
        translated = self._fit(english)
        if translated.score < 0:
            return translated
        # "Total HT" has the label "Total" in it, and in translation shows that it means something else.
        qualified = not (_WITH | _WITHOUT).isdisjoint(set(english) - set(said))
        translated = translated._replace(score=translated.score * _TRANSLATED)
        return translated if qualified and (self._qualified or not translated.score) else max(fit, translated)

    def _fit(self, said: tuple[str, ...]) -> Fit:
        if not said:
            return NO_FIT
        found = runs(said)
        whole = "".join(said)
        for key in (whole, whole.removesuffix("s") if len(whole) > _ABBREVIATION else whole):
            if key in self._labels:
                return Fit(self._labels[key], exact=True)
        labelled = [(key, found[key]) for key in found.keys() & self._labels.keys()]
        for key in found.keys() & self._not_labels:
            start, end = found[key]
            if not any(a <= start and end <= b for _, (a, b) in labelled):
                return VETO
        if self._contradicts(said):
            return VETO
        if (qualified := self._by_qualifier(said)) is not None and not any(
            end - start > 1 for _, (start, end) in labelled
        ):
            return Fit(qualified)
        partial = max((self._partial(said, self._labels[key], *at) for key, at in labelled), default=0.0)
        best = max(partial, self._paraphrase(said))
        qualified_alike = self._qualified and len(self._plain(said)) < len([w for w in said if w not in _FILLER])
        if qualified_alike and _MIDDLING[0] < best < _MIDDLING[1] and len(said) <= _SENTENCE:
            return Fit(min(best + _SAME_QUALIFIER, _BEST_QUALIFIED))
        return Fit(best)

    def _contradicts(self, said: tuple[str, ...]) -> bool:
        """Whether the caption says "before" where the description says "after", or names what it rules out."""
        wanted = set(self._qualified.values())
        opposite = _WITHOUT if wanted == {True} else _WITH if wanted == {False} else frozenset()
        return len(said) <= _SENTENCE and bool(opposite & set(said) or self._excluded & set(map(sense, said)))

    def _by_qualifier(self, said: tuple[str, ...]) -> float | None:
        """The score where "before ..." or "including ..." decides: "Total before tax" is a sum, and not the tax."""
        at = next((index for index, word in enumerate(said) if word in _WITH | _WITHOUT), None)
        if at is None or len(said) > _SENTENCE:
            return None
        governed = {sense(word) for word in said[at + 1 :]}
        subject = {sense(word) for word in said[:at]} - _FILLER - _SUMS
        if said[at].startswith("sub"):
            return _SUBTOTAL if False in self._qualified.values() and not (subject | governed) - _SUMS else None
        if governed & self._name and not subject & self._name:
            return 0.0
        alike = any(self._qualified.get(word) is (said[at] in _WITH) for word in governed)
        names_a_sum = at > 0 or said[at] in _WITHOUT  # "Incl. VAT" alone is as often the tax that is included
        return _QUALIFIED_ALIKE if alike and names_a_sum and subject <= self._name | self._described else None

    def _partial(self, said: tuple[str, ...], worth: float, start: int, end: int) -> float:
        """A label among other words: the more of those, and the further from the value, the less it says."""
        if len(said) > _SENTENCE:
            after = [word for word in said[end:] if word not in _FILLER]
            if end == len(said) and end - start > 1:  # a phrase of the view's that leads straight up to the value
                return worth * _LEADS_UP
            return worth * _LABEL_IN_SENTENCE.score(end - start, len(after))
        foreign = [word for word in self._plain(said[:start] + said[end:]) if not self._knows(word)]
        return worth * (_LABEL_AMONG_FOREIGN.score(end - start, len(foreign)) if foreign else _AMONG_KNOWN_WORDS)

    def _paraphrase(self, said: tuple[str, ...]) -> float:
        """A caption made of the words of the name and the description."""
        plain = self._plain(said)
        known = {sense(word) for word in plain if self._knows(word)}
        telling = known & (self._name | self._described) - _SAYS_NOTHING
        telling = telling or (known & self._name if self._name <= _SAYS_NOTHING else telling)
        if len(said) > _SENTENCE:
            return _WORDS_IN_SENTENCE.score(len(telling))
        foreign = sum(not self._knows(word) for word in plain)
        named = _WORD_OF_THE_NAME if telling & self._name else 0.0
        if not telling or foreign:
            return max(_WORDS_AMONG_FOREIGN.score(len(telling)) + named - _WORDS_AMONG_FOREIGN.loss * foreign, 0.0)
        if self._name <= known:
            telling_more = known - self._name - _EMPTY
            shares_qualifier = len(plain) < len(said) and bool(self._qualified)
            return _WHOLE_NAME + _EACH_TELLING_WORD * min(len(telling_more) + shares_qualifier, 2)
        if known <= self._name | _EMPTY and self._name - known <= {"no", sense("date")} | _EMPTY:
            return _NAME_LESS_ITS_NOUN
        return min(_KNOWN_WORDS_ONLY.score(len(known)) + named, _BEST_PARAPHRASE)

    def _plain(self, said: tuple[str, ...]) -> list[str]:
        """The words that say what the value is: no filler, and no "including ..." that the description shares."""
        agreed = {w for wanted in self._qualified.values() for w in (_WITH if wanted else _WITHOUT)}
        cut = next((index for index, word in enumerate(said) if word in agreed), len(said))
        return [word for word in said[:cut] if word not in _FILLER]

    def _knows(self, word: str) -> bool:
        root = sense(word)
        done = word.endswith("ed") and self._qualified.get(root, False)  # "rounded" is "after rounding"
        return root in self._name or root in self._described or root in _SAYS_NOTHING or done


def _ranked(labels: list[str]) -> dict[str, float]:
    """Each label's score. Labels of different scripts never compete, so each script has the whole range."""
    scores: dict[str, float] = {}
    for script in {script_of(key) for key in labels}:
        own = [key for key in labels if script_of(key) == script]
        step = min(_RANK_STEP, _RANK_SPREAD / max(len(own) - 1, 1))
        scores |= {key: 1 - step * rank for rank, key in enumerate(own)}
    return scores


def _parse(description: str) -> tuple[set[str], dict[str, bool], set[str]]:
    """A description's stems: what the value is, what it is with (True) or without, and what it is not."""
    described, qualified, excluded = set(), {}, set()
    for clause in re.split(r"[,;.(]", description):
        governor = ""
        for word in words(clause):
            if word in _WITH | _WITHOUT or word == "not":
                governor = word
            elif word in _FILLER or word in _OF_THE_PAGE:
                continue
            elif governor == "not":
                excluded.add(sense(word))
            elif governor:
                qualified[sense(word)] = governor in _WITH
            else:
                described.add(sense(word))
    return described, qualified, excluded - described


@lru_cache(maxsize=2000)
def vocabulary(column: Column) -> Vocabulary:
    return Vocabulary(column)
