"""How long rows take to find their vendors in a long table.

    python -m benchmarks.matching --count 10000 --vendors 100000

Eight rows in ten print a listed name with its legal form spelled otherwise; one has a typing mistake, and one is not
listed. Each goes through all that a commit does for it: the lookup with its near misses, a formula and a rule.
"""

from __future__ import annotations

import random
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import harness
from extraction.core.records import Cell, Row, Status
from extraction.operations.holds import formulas, lookups
from extraction.schema.compile import compile_view
from extraction.schema.load import load_text
from extraction.store import views
from extraction.store.database import Store
from extraction.store.rows import Head

VIEW = """\
name: Bills
columns:
  seller: {description: The name of the seller, type: text}
  total: {type: decimal}
  vendor_id: {formula: vendor.Id}
lookups: [{name: vendor, file: vendors.csv, columns: {seller: Name}, match: name}]
rules: [total <= vendor.Limit]
"""
FORMS = {"Ltd": "Limited", "Inc.": "Incorporated", "LLC": "L.L.C.", "Co.": "Company", "GmbH": ""}
TRADES = ("Print", "Paper", "Electric", "Couriers", "Dental Supplies", "Holdings", "Services", "& Sons")
SYLLABLES = [consonant + vowel for consonant in "bdfghklmnprstvw" for vowel in "aeiou"]


def main() -> None:
    arguments = harness.parser(__doc__, count=10_000, vendors=100_000).parse_args()
    chance = random.Random(1)
    names = _names(chance, arguments.vendors + arguments.count)
    listed = [(name, chance.choice(list(FORMS))) for name in names[: arguments.vendors]]
    bills = [_bill(chance, number, listed, names[-1 - number]) for number in range(arguments.count)]
    with TemporaryDirectory() as temporary, Store(Path(temporary) / "ws", create=True) as store:
        lines = (f"{number:06},{name} {form},500.00\n" for number, (name, form) in enumerate(listed))
        (Path(temporary) / "vendors.csv").write_text("Id,Name,Limit\n" + "".join(lines), encoding="utf-8")
        draft = load_text(VIEW, "view", Path(temporary))
        edition = views.adopt(store, compile_view(draft).view, draft, {}, "benchmark")
        head = Head(0, edition.view_id, 0, 0, Status.PENDING, None, None, None, None, None, None, False)

        started = time.process_time()
        lookups.stamp(store, edition.view)
        read = time.process_time()
        for seller, _ in bills:
            lookups.look_up(store, edition, edition.view.lookups[0], {"seller": seller})
        matched = time.process_time()
        outcomes: Counter[str] = Counter()
        for seller, expected in bills:
            cells = {"seller": Cell(seller, Status.VERIFIED), "total": Cell("120.00", Status.VERIFIED)}
            found = formulas.work_out(store, edition, head, Row(Status.VERIFIED, cells)).cells["vendor_id"].value
            outcomes["wrong" if found != expected else "matched" if found else "held"] += 1
        judged = time.process_time()
    print(f"Reading {arguments.vendors:,} vendors: {read - started:.1f} s of CPU.")
    print(f"Matching {arguments.count:,} rows, near misses included: {matched - read:.1f} s.")
    print(f"The same with a formula and a rule for each: {judged - matched:.1f} s.")
    print(", ".join(f"{outcomes[outcome]:,} {outcome}" for outcome in ("matched", "held", "wrong")))


def _names(chance: random.Random, count: int) -> list[str]:
    names: dict[str, None] = {}
    while len(names) < count:
        names[f"{''.join(chance.choices(SYLLABLES, k=3)).title()} {chance.choice(TRADES)}"] = None
    return list(names)


def _bill(chance: random.Random, number: int, listed: list[tuple[str, str]], stranger: str) -> tuple[str, str | None]:
    """A seller as printed, and the id that it must get."""
    name, form = listed[vendor := chance.randrange(len(listed))]
    if number % 10 == 0:
        return f"{stranger} Ltd", None
    if number % 10 == 1:
        return f"{name[:3]}x{name[4:]} {form}", None
    return f"{name} {FORMS[form]}".upper().strip(), f"{vendor:06}"


if __name__ == "__main__":
    main()
