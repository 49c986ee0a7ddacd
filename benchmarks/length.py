"""How the time for one PDF grows with its pages, with no model: a contract, an invoice's table, and a stack.

    python -m benchmarks.length --pages 50

Each is run at one page, at `--pages` and at four times that. The first run's CPU time, which is start-up, is taken off.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from reportlab.pdfgen.canvas import Canvas

from benchmarks import harness

Row = tuple[str, ...]
Write = Callable[[int, int, random.Random], Iterator[Row]]

_LINES = 40
_WORDS = "the borrower shall repay each lender any fee under this agreement within days after written notice of default"
_LEFTS = (50, 330, 400, 480)


def _words(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(_WORDS.split(), k=count))


def contract(page: int, pages: int, chance: random.Random) -> Iterator[Row]:
    if page == 1:
        yield ("LOAN AGREEMENT",)
        yield ('This agreement is made on 3 March 2026 (the "Effective Date") between Alder Ltd and Birch LLC.',)
    for line in range(1, _LINES):
        figure = f"${chance.randrange(10**6):,}.00 by {chance.randint(1, 28)} May {chance.randint(2026, 2040)}"
        yield (f"{page}.{line} {_words(chance, 6)} {figure}." if line % 4 == 1 else _words(chance, 14),)
    if page == pages:
        yield ("This agreement is governed by the laws of Ohio.",)


def table(page: int, pages: int, chance: random.Random, number: int = 1) -> Iterator[Row]:
    if page == 1:
        yield from [("Alder Supplies Ltd",), ("INVOICE",), (f"Invoice number: A-{number:05}",), ("Date: 3 March 2026",)]
    yield "Description", "Quantity", "Unit price", "Amount"
    for _ in range(_LINES // 4):
        price = chance.randint(1, 499)
        yield from ((_words(chance, 4), "2", f"{half}.00", f"{2 * half}.00") for half in (price, 500 - price))
    if page == pages:
        yield "", "", "Total", f"${1000 * pages * (_LINES // 4):,}.00"


def stack(page: int, pages: int, chance: random.Random) -> Iterator[Row]:
    return table(1, 1, chance, number=page)


def cpu(view: str, write: Write, pages: int, scratch: Path) -> float:
    folder, chance = Path(mkdtemp(dir=scratch)), random.Random(0)
    canvas = Canvas(str(folder / "long.pdf"))
    for page in range(1, pages + 1):
        canvas.setFontSize(9)
        for line, row in enumerate(write(page, pages, chance)):
            for left, text in zip(_LEFTS, row, strict=False):
                canvas.drawString(left, 790 - 16 * line, text)
        canvas.showPage()
    canvas.save()
    return harness.run(view, folder / "long.pdf", folder / "ws", "--model", "none").cpu


def main() -> None:
    pages = harness.parser(__doc__, pages=50).parse_args().pages
    with TemporaryDirectory() as temporary:
        for view, write in (("contracts", contract), ("invoices", table), ("invoices", stack)):
            start, few, many = (cpu(view, write, count, Path(temporary)) for count in (1, pages, 4 * pages))
            first, second = (few - start) / (pages - 1), (many - start) / (4 * pages - 1)
            print(
                f"{write.__name__:9}{1000 * first:4.0f} ms of CPU a page at {pages} pages, "
                f"{1000 * second:4.0f} at {4 * pages}: {second / first:.2f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
