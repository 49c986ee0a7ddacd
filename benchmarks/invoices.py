"""Made-up English invoices as billing systems print them, with their true values.

    python -m benchmarks.invoices FOLDER --count 60 --seed 1     # FOLDER/docs/*.pdf and FOLDER/truth.jsonl

Twenty senders share thirteen layouts. A sender keeps its layout, labels and conventions; the rest varies by invoice.
"""

from __future__ import annotations

import argparse
import json
import random
from collections.abc import Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.billing.layouts import draw
from benchmarks.billing.records import Invoice, Line, Party, cents
from benchmarks.billing.senders import GOODS, SENDERS, Sender, address

_FIRST = "Ash Bram Cald Dorn Elm Farr Glen Holl Ivor Kest Lark Marl Nor Oak Penn Redd Sal Thorn Wex Yarr"
_SECOND = "bury combe dale field ford gate haven hurst mere mont ridge stead vale wick worth"
_TRADES = (
    "Dental", "Bakery", "Architects", "Veterinary Clinic", "Analytics", "Brewing", "Property Management", "Robotics",
    "& Daughters", "Fitness", "Publishing", "Garden Centre", "Legal", "Marine Services", "Labs",
)  # fmt: skip


def invoice(sender: Sender, serial: int, chance: random.Random, long: float) -> Invoice:
    issued = date(2026, 1, 2) + timedelta(chance.randrange(330))
    count = chance.randint(26, 38) if chance.random() < long else chance.choice((1, 1, 2, 2, 3, 3, 4, 5, 7))
    goods = GOODS[sender.trade]
    picked = chance.sample(goods, count) if count <= len(goods) else chance.choices(goods, k=count)
    lines = [_line(sender, *good, chance) for good in picked]
    subtotal = sum(line.amount for line in lines)
    percent = chance.choice((5, 10, 15)) if chance.random() < sender.discounts else 0
    name = chance.choice(_FIRST.split()) + chance.choice(_SECOND.split())
    suffix = chance.choice(sender.region.suffixes)
    made = Invoice(
        number=sender.numbering.format(n=serial, year=issued.year, yy=issued.year % 100),
        issued=issued,
        due=None if sender.terms is None else issued + timedelta(chance.choice(sender.terms)),
        buyer=Party(f"{name} {chance.choice(_TRADES)}{suffix}", address(sender.region, chance)),
        order=f"PO-{chance.randrange(10_000, 99_999)}",
        account=str(chance.randrange(100_000, 999_999)),
        lines=lines,
        percent_off=percent,
        shipping=Decimal(chance.randrange(6, 90)) + Decimal("0.50") if chance.random() < sender.ships else Decimal(0),
        rate=sender.rate,
    )
    if chance.random() < sender.deposits:
        made.paid = cents(subtotal * chance.choice((Decimal("0.25"), Decimal("0.5"))))
    return made


def _line(sender: Sender, name: str, price: int, chance: random.Random) -> Line:
    quantity = Decimal(chance.choice((1, 1, 1, 2, 3, 4, 6, 10, 12, 25, 40)))
    if sender.trade == "services" and chance.random() < 0.4:
        quantity += Decimal("0.5")
    unit = cents(Decimal(chance.randint(80 * price, 125 * price)) * sender.region.scale / 100)
    return Line(name, quantity, cents(round(unit, 0)) if chance.random() < 0.5 else unit)


def generate(count: int, seed: int = 1, long: float = 0.1) -> Iterator[tuple[dict[str, object], bytes]]:
    """Each invoice's line of `truth.jsonl` and its PDF. A share `long` has enough lines for a second page."""
    chance = random.Random(seed)
    serials = {sender.name: chance.randrange(1000, 8000) for sender in SENDERS}
    for index in range(count):
        if index % len(SENDERS) == 0:
            turn = chance.sample(SENDERS, len(SENDERS))
        sender = turn[index % len(SENDERS)]
        serials[sender.name] += chance.randint(1, 9)
        made = invoice(sender, serials[sender.name], chance, long)
        file = f"{index:05}-{sender.name.split()[0].lower()}.pdf"
        yield {"file": file, "layout": sender.layout, "truth": _truth(sender, made)}, draw(sender, made)


def _truth(sender: Sender, made: Invoice) -> dict[str, object]:
    truth: dict[str, object] = {
        "invoice_number": made.number,
        "issue_date": made.issued.isoformat(),
        "due_date": made.due and made.due.isoformat(),
        "seller": sender.name,
        "buyer": made.buyer.name,
        "currency": sender.region.currency,
        "net": str(made.net),
        "tax": None if sender.rate is None else str(made.tax),
        "total": str(made.total),
        "line_items": [{field: str(value) for field, value in line.record().items()} for line in made.lines],
    }
    # As in the corpus, a value that the page leaves open is left out, and so not scored.
    if made.net != made.subtotal and not (sender.net_label or sender.rate is None):
        del truth["net"]
    return truth


def write(folder: Path, count: int, seed: int = 1, long: float = 0.1) -> list[dict[str, object]]:
    (folder / "docs").mkdir(parents=True, exist_ok=True)
    cases = []
    for case, data in generate(count, seed, long):
        (folder / "docs" / str(case["file"])).write_bytes(data)
        cases.append(case)
    lines = (json.dumps(case, ensure_ascii=False) + "\n" for case in cases)
    (folder / "truth.jsonl").write_text("".join(lines), encoding="utf-8")
    return cases


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--long", type=float, default=0.1, help="the share of invoices that run to a second page")
    write(**vars(parser.parse_args()))
