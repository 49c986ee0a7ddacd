"""What an invoice says, apart from how it is printed."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


@dataclass
class Party:
    name: str
    address: list[str]

    @property
    def block(self) -> list[str]:
        return [self.name, *self.address]


@dataclass
class Line:
    description: str
    quantity: Decimal
    unit_price: Decimal

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * self.unit_price)

    def record(self) -> dict[str, object]:
        return vars(self) | {"amount": self.amount}


@dataclass
class Invoice:
    number: str
    issued: date
    due: date | None
    buyer: Party
    order: str
    account: str
    lines: list[Line]
    percent_off: int
    shipping: Decimal
    rate: str | None
    paid: Decimal = Decimal("0.00")

    @property
    def subtotal(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def discount(self) -> Decimal:
        return cents(self.subtotal * self.percent_off / 100)

    @property
    def net(self) -> Decimal:
        return self.subtotal - self.discount + self.shipping

    @property
    def tax(self) -> Decimal:
        return cents(self.net * Decimal(self.rate or 0) / 100)

    @property
    def total(self) -> Decimal:
        return self.net + self.tax

    @property
    def terms(self) -> str:
        return f"Net {(self.due - self.issued).days}" if self.due and self.due > self.issued else "Due on receipt"
