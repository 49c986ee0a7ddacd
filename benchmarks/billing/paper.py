"""An invoice in one sender's words, and the blocks that layouts are built from. `y` runs down the page."""

from __future__ import annotations

import io
import random
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_decimal
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from benchmarks.billing.records import Invoice, Party
from benchmarks.billing.senders import Sender, address

Pairs = Sequence[tuple[str, str]]
LEFT, RIGHT, _BOTTOM = 45, 550, 720


class Paper:
    def __init__(self, sender: Sender, invoice: Invoice) -> None:
        self.sender, self.invoice, self.page = sender, invoice, 1
        self.seller = Party(sender.name, address(sender.region, random.Random(sender.name)))
        self.title, number, issued, due, self.to = sender.heads.split("|")
        self.number, self.issued = (number, invoice.number), (issued, self.day(invoice.issued))
        self.due = (due, self.day(invoice.due) if invoice.due else "")
        self.balance = self.money(invoice.total - invoice.paid)
        self._size = LETTER if sender.region.currency in ("USD", "CAD") else A4
        self._bytes = io.BytesIO()
        self._canvas = Canvas(self._bytes, self._size, invariant=True)

    def day(self, day: date) -> str:
        return format_date(day, self.sender.dates, "en")

    def figure(self, amount: Decimal) -> str:
        locale = self.sender.region.locale
        printed = format_decimal(amount, "#,##,##0.00" if locale == "en_IN" else "#,##0.00", locale)
        return printed.replace("\u202f", " ").replace("’", "'")

    def money(self, amount: Decimal) -> str:
        return self.sender.money.format(self.figure(amount))

    def sums(self, minus: str = "-{}", bare: bool = False, paid: str = "Payment") -> list[tuple[str, str]]:
        """The lines under the table. With `bare`, only the last shows the currency."""
        made, show = self.invoice, self.figure if bare else self.money
        subtotal, tax, total, balance = self.sender.sums.split("|")
        upper = str.upper if subtotal.isupper() else str
        lines = [(subtotal, show(made.subtotal))]
        if made.discount:
            lines.append((upper(f"Discount ({made.percent_off}%)"), minus.format(show(made.discount))))
        if made.shipping:
            label = {"USD": "Shipping", "GBP": "Carriage"}.get(self.sender.region.currency, "Freight")
            lines.append((upper(label), show(made.shipping)))
        if self.sender.net_label and made.net != made.subtotal:
            lines.append((self.sender.net_label, show(made.net)))
        if made.rate is not None:
            lines.append((tax.format(made.rate, net=show(made.net)), show(made.tax)))
        lines.append((total, show(made.total) if balance else self.money(made.total)))
        if made.paid:
            lines.append((upper(paid), minus.format(show(made.paid))))
        return [*lines, (balance, self.balance)] if balance else lines

    def _font(self, bold: bool) -> str:
        return f"{self.sender.font}-Bold" if bold else self.sender.font.replace("Times", "Times-Roman")

    def text(self, x: float, y: float, text: str, size: float = 9, bold: bool = False, grey: float = 0) -> None:
        """Text that starts at `x`, or ends at `-x`."""
        self._canvas.setFont(self._font(bold), size)
        self._canvas.setFillGray(grey)
        (self._canvas.drawRightString if x < 0 else self._canvas.drawString)(abs(x), self._size[1] - y, text)

    def block(self, x: float, y: float, lines: Sequence[str], bold: bool = False) -> float:
        """Lines under one another, the first perhaps bold."""
        for at, line in enumerate(filter(None, lines)):
            self.text(x, y, line, bold=bold and not at)
            y += 12
        return y

    def pairs(self, x: float, value_x: float, y: float, pairs: Pairs, colon: str = "", step: int = 14) -> float:
        for label, value in pairs:
            if value:
                self.text(x, y, label + colon, grey=0.25)
                self.text(value_x, y, value)
                y += step
        return y

    def across(self, stops: Sequence[float], y: float, pairs: Pairs, shade: float | None = None) -> None:
        """Labels in a row, each over its value."""
        if shade:
            self.band(y, shade)
        for x, (label, value) in zip(stops, pairs, strict=False):
            self.text(x, y, label, 8, bold=True)
            self.text(x, y + 16, value)

    def rule(self, y: float, left: float = LEFT) -> None:
        self._canvas.setLineWidth(0.4)
        self._canvas.line(left, self._size[1] - y, RIGHT, self._size[1] - y)

    def band(self, y: float, shade: float) -> None:
        self._canvas.setFillGray(shade)
        self._canvas.rect(LEFT - 4, self._size[1] - y - 5, RIGHT - LEFT + 8, 17, stroke=0, fill=1)

    def table(self, y: float, columns: str, width: int, shade: float | None = None, carry: bool = False) -> float:
        """The billed lines, over as many pages as they need. `columns` is `x:heading:template`, parted by `|`."""
        parts = [(float(x), head, cell) for x, head, cell in (column.split(":") for column in columns.split("|"))]
        y, so_far = self._heading(y, parts, shade), Decimal(0)
        for at, line in enumerate(self.invoice.lines, 1):
            wrapped = simpleSplit(line.description, self._font(False), 9, width)
            if y + 11 * len(wrapped) > _BOTTOM:
                carried = [("Carried forward", self.figure(so_far))] * carry
                self.pairs(360, -RIGHT, y + 4, carried)
                y = self.pairs(360, -RIGHT, self._heading(self.turn(), parts, shade), carried, step=18)
            price, amount = line.unit_price, line.amount
            cells = {
                "at": at, "text": wrapped[0], "qty": line.quantity, "qty2": self.figure(line.quantity),
                "price": self.figure(price), "amount": self.figure(amount), "rate": self.invoice.rate,
                "Price": self.money(price), "Amount": self.money(amount),
                "code": 40_000 + sum(map(ord, line.description)),
                "tax": self.figure(amount * Decimal(self.invoice.rate or 0) / 100),
            }  # fmt: skip
            for x, _, cell in parts:
                self.text(x, y, cell.format(**cells))
                for more, rest in enumerate(wrapped[1:] if cell == "{text}" else (), 1):
                    self.text(x, y + 11 * more, rest)
            y, so_far = y + 7 + 11 * len(wrapped), so_far + amount
        self.rule(y - 8)
        return y + 10 if y < _BOTTOM - 130 else self.turn()

    def _heading(self, y: float, parts: Sequence[tuple[float, str, str]], shade: float | None) -> float:
        self.band(y, shade) if shade else self.rule(y + 6)
        for x, heading, _ in parts:
            self.text(x, y, heading, 8, bold=True, grey=1 if shade and shade < 0.5 else 0)
        return y + 21

    def turn(self) -> float:
        self.text(-RIGHT, 765, f"Page {self.page}", 7)
        self._canvas.showPage()
        self.page += 1
        self.text(LEFT, 45, f"{self.sender.name} - {self.invoice.number} (continued)", 8, grey=0.4)
        return 80

    def finish(self) -> bytes:
        self._canvas.save()
        return self._bytes.getvalue()
