"""A scripted model that answers as a faultless one would, about documents whose values are known.

    with ScriptedEndpoint(Truthful.of_fixtures()) as endpoint:
        extraction.run("invoices", "fixtures/invoices", model="scripted", base_url=endpoint.url)

It tells the document from the words of the prompt, and gives each value with its print. A column that
it does not know is answered with null. Its replies test the plumbing and count tokens; they say nothing of accuracy.
"""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from pathlib import Path

from babel.dates import format_date

from extraction.documents.parse import parse

FIXTURES = Path(__file__).parent.parent / "fixtures"
SYMBOLS = {"EUR": "€", "GBP": "£", "INR": "₹"} | dict.fromkeys(("USD", "AUD", "CAD", "NZD", "SGD"), "$")
DAYS = (
    *(gap.join(order) for gap in "/.-" for year in ("y", "yy") for d, m in (("dd", "MM"), ("d", "M"))
      for order in ((d, m, year), (m, d, year))),
    *(form.replace("M", month).replace("d", day) for month in ("MMMM", "MMM") for day in ("dd", "d")
      for form in ("d M y", "M d, y", "d-M-y", "d-M-yy", "d. M y")),
    "y-MM-dd",
)  # fmt: skip


@dataclass
class Known:
    text: str
    truth: dict
    quotes: dict
    lines: tuple = ()


def read_cases(truth):
    return [json.loads(line) for line in Path(truth).read_text(encoding="utf-8").splitlines() if line.strip()]


class Truthful:
    """A handler for `ScriptedEndpoint`."""

    def __init__(self):
        self._known, self._holders = [], defaultdict(list)

    @staticmethod
    @cache
    def of_fixtures():
        model = Truthful()
        for truth in sorted((FIXTURES / "expected").glob("*.jsonl")):
            model.learn(FIXTURES / truth.stem, read_cases(truth))
        return model

    def learn(self, folder, cases):
        """Take in `{"file", "truth", "quotes"}` cases, whose files are in `folder`."""
        for case in cases:
            self.add(parse((Path(folder) / case["file"]).read_bytes()).text, case["truth"], case.get("quotes"))
        return self

    def add(self, text, truth, quotes=None):
        for word in _words(text):
            self._holders[word].append(len(self._known))
        self._known.append(Known(" ".join(text.split()), truth, quotes or {}, tuple(text.splitlines())))

    def __call__(self, request):
        if request.keys == ["is_match"]:
            return {"is_match": True}
        known = self._subject(request.prompt)
        truth = known.truth
        if request.is_look:
            return request.as_answered(truth)
        if entry := re.search(r"Answer for entry (\d+) of (\w+)", request.prompt):
            truth = dict(enumerate(truth.get(entry[2]) or [], 1)).get(int(entry[1]), {})
        return _answer(request.schema, request.schema.get("$defs", {}), {"is_match": True} | truth, known)

    def _subject(self, prompt):
        """The document that holds most of the prompt's words, and among equals the rarest."""
        shown = re.search(r"<document>(.*)</document>|Document:(.*)Fields:|from the quote (.*)", prompt, re.DOTALL)
        votes = Counter()
        for word in _words(shown[shown.lastindex] if shown else ""):
            holders = self._holders.get(word, ())
            votes.update(dict.fromkeys(holders, 1 + 1 / (len(holders) or 1)))
        return self._known[votes.most_common(1)[0][0]] if votes else Known("", {}, {})


def _words(text):
    return sorted(set(re.findall(r"\w+(?:[.,/-]\w+)*", text)))


def _answer(schema, definitions, value, known, name=""):
    schema = next((option for option in schema.get("anyOf", ()) if option.get("type") != "null"), schema)
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    if value is None:
        return None
    parts = schema.get("properties", {})
    if "quotes" in parts:
        quote = known.quotes.get(name) or printed(str(value), known.text) or str(value)
        return {"value": value, "quotes": [quote], "caption": _caption(quote, known.lines)}
    if parts:
        return {key: _answer(part, definitions, value.get(key), known, key) for key, part in parts.items()}
    if isinstance(value, list):
        return [_answer(schema.get("items", {}), definitions, entry, known) for entry in value]
    if "enum" in schema:
        fitting = [option for option in schema["enum"] if printed(str(value), option)]
        return min(fitting, key=len, default=None)
    return value


def _caption(quote, lines):
    """The words just before the value, where it has no other figure between."""
    leads = (line.partition(quote)[0].strip().split("\t")[-1] for line in reversed(lines) if quote in line)
    return next((lead for lead in leads if re.fullmatch(r"\D{3,40}(\d+ ?%\D*)?", lead)), None)


def printed(value, text):
    """The words in which `text` gives a value, or None."""
    for spelling in _spellings(value, "$" in text or "USD" in text):
        if spelling.casefold() in text.casefold():
            time = r"(?:,? (?:at )?\d\d?:\d\d(?: [AP]M)?)?" if re.match(r"[\d-]{10}T", value) else ""
            if found := re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(spelling)}{time}(?![.,]?\d)", text, re.IGNORECASE):
                return found[0]
    return SYMBOLS[value] if value in SYMBOLS and SYMBOLS[value] in text else None


def _spellings(value, month_first):
    if re.fullmatch(r"\d{4}-\d\d-\d\d(T.*)?", value):
        day = datetime.fromisoformat(value)
        forms = sorted(DAYS, key=lambda form: month_first and form[0] != "M")  # a page may print 03/04 and 04/03
        yield from (format_date(day, form, language) for language in ("en", "de", "fr", "es") for form in forms)
    elif re.fullmatch(r"-?\d+\.\d+", value):
        grouped = f"{Decimal(value):,}"
        for marks in (",.", ".,", " ,", " .", "'."):
            yield grouped.translate(str.maketrans(",.", marks))
        yield value.replace(".", ",")
    yield value
