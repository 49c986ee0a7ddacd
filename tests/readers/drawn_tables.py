"""One-page and two-page invoices whose table is drawn at random: its columns, their alignment, and its spacing."""

import io
import random
from dataclasses import dataclass
from decimal import Decimal

from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from extraction.core.records import Status
from extraction.documents.parse import parse
from extraction.loop.job import Job
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import settle
from tests.loop.harness import view_of

GOODS = (
    *("Oak shelf", "Hook", "Travel", "Consulting", "Desk lamp with LED bulb", "Room 14 cleaning", "Toner TN-2420"),
    *("12 mm brass bolts", "500 business cards", "3 Phase Motor Starter", "Network cable 2 m", "Annual licence 2026"),
    "Delivery of office chairs to the second floor meeting room",
    "Design work on the spring catalogue, including two rounds of changes and final artwork",
    "Replacement pump for cooling unit no. 4 at the harbour warehouse",
    "Support Plan Gold For Small Business Customers In The North Region",
    "Steel Frame 120 x 60 With Powder Coating And Adjustable Feet",
)
SECTIONS = ("Materials", "Labour", "Phase Two", "Extras")
LEFT, RIGHT, CENT = 40, 555, Decimal("0.01")
FIGURES = ("quantity", "unit_price", "amount")


@dataclass
class Column:
    key: str
    heading: str
    width: float
    align: str
    left: float = 0


class Drawing:
    """`items` holds each record's description, quantity, price and amount once `pdf` is drawn."""

    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.font, self.size = dice.choice(["Helvetica", "Times-Roman"]), dice.choice([8, 9, 10])
        self.padding, self.row_gap = dice.choice([1.5, 2, 3, 5]), dice.choice([0, 2, 4, 8])
        self.leading = self.size * dice.choice([1.15, 1.2, 1.3])
        self.headings_align = dice.choice([None, None, "centre", "centre", "left"])
        self.figures_sink = dice.choice([0, 0, 0.5, 1])  # from the first line of a description to its last
        self.sign, self.unit = dice.choice(["", "", "£"]), dice.choice(["", "", "", " h", " pcs"])
        self.sections = dice.choice([None, None, None, "margin", "description"])
        self.new_page_at, self.repeats_header = dice.choice([0, 0, 0, 2, 3]), dice.random() < 0.7
        self.columns, self.items = self._columns(), []
        self.description = next(column for column in self.columns if column.key == "description")

    def _columns(self):
        pick, chance = self.dice.choice, self.dice.random
        figures = pick(["right", "right", "right", "centre", "left"])
        position = Column("position", pick(["#", "Pos", "No."]), pick([22, 26, 34]), pick(["left", "right", "centre"]))
        description = Column("description", "Description", 0, pick(["left"] * 4 + ["centre"]))
        quantity = Column("quantity", pick(["Qty", "Quantity"]), pick([40, 50]), figures)
        by_chance = [
            (position, 0.4),
            (Column("code", pick(["SKU", "Code", "Reference"]), pick([62, 70, 100]), "left"), 0.4),
            *([(quantity, 1), (description, 1)] if chance() < 0.25 else [(description, 1), (quantity, 1)]),
            (Column("unit", "Unit", 32, "left"), 0.25),
            (Column("unit_price", pick(["Unit price", "Price", "Rate"]), 58, figures), 1),
            (Column("rate", "VAT", 36, figures), 0.3),
            (Column("discount", pick(["Disc.", "Discount"]), 42, figures), 0.25),
            (Column("amount", pick(["Amount", "Total"]), 62, figures), 1),
        ]
        columns = [column for column, odds in by_chance if chance() < odds]
        description.width = RIGHT - LEFT - sum(column.width for column in columns)
        for at, column in enumerate(columns):
            column.left = LEFT + sum(earlier.width for earlier in columns[:at])
        return columns

    def pdf(self):
        file = io.BytesIO()
        self.canvas = Canvas(file, pagesize=(595, 842))
        self.canvas.setFont(self.font, self.size)
        for at, text in enumerate(["Ash Joinery Ltd", "4 Mill Lane, Leeds LS1 4AB"]):
            self.canvas.drawString(LEFT, 800 - 12 * at, text)
        for at, text in enumerate(["INVOICE", "Invoice no.: AJ-1", "Invoice date: 1 March 2026"]):
            self.canvas.drawString(400, 800 - 20 * at, text)
        self.y = 700
        self._header()
        for number, description in enumerate(self.dice.sample(GOODS, self.dice.randint(1, 6)), 1):
            if number == self.new_page_at:
                self._new_page()
            if self.sections and (number == 1 or self.dice.random() < 0.4):
                self._section()
            self._record(number, description)
        self._sums()
        self.canvas.save()
        return file.getvalue()

    def _put(self, text, column, y, align=None):
        match align or column.align:
            case "left":
                self.canvas.drawString(column.left + self.padding, y, text)
            case "right":
                self.canvas.drawRightString(column.left + column.width - self.padding, y, text)
            case "centre":
                self.canvas.drawCentredString(column.left + column.width / 2, y, text)

    def _header(self):
        for column in self.columns:
            self._put(column.heading, column, self.y, self.headings_align)
        self.y -= self.leading + self.row_gap + 2

    def _new_page(self):
        self.canvas.drawString(280, 40, "Page 1 of 2")
        self.canvas.showPage()
        self.canvas.setFont(self.font, self.size)
        self.y = 780
        if self.repeats_header:
            self._header()

    def _section(self):
        column = self.columns[0] if self.sections == "margin" else self.description
        self._put(self.dice.choice(SECTIONS), column, self.y, "left")
        self.y -= self.leading + self.row_gap

    def _record(self, number, description):
        dice = self.dice
        quantity, price = Decimal(dice.choice([1, 1, 2, 3, 12, 150])), dice.randint(100, 40_000) * CENT
        discount = dice.choice([0, 0, 10]) if any(column.key == "discount" for column in self.columns) else 0
        amount = (quantity * price * (100 - discount) / 100).quantize(CENT)
        self.items.append((description, quantity, price, amount))
        cells = {
            "position": str(number),
            "code": dice.choice(["AB-", "X", "ITEM_"]) + str(dice.randint(10, 9999)),
            "quantity": f"{quantity}{self.unit}",
            "unit": "pcs",
            "unit_price": f"{self.sign}{price:,}",
            "rate": "20%",
            "discount": f"{discount}%" if discount else "",
            "amount": f"{self.sign}{amount:,}",
        }
        lines = simpleSplit(description, self.font, self.size, self.description.width - 2 * self.padding)
        for column in self.columns:
            if column is self.description:
                for at, line in enumerate(lines):
                    self._put(line, column, self.y - at * self.leading)
            else:
                self._put(cells[column.key], column, self.y - self.figures_sink * (len(lines) - 1) * self.leading)
        self.y -= len(lines) * self.leading + self.row_gap

    def _sums(self):
        net = sum(amount for *_, amount in self.items)
        tax, top = (net / 5).quantize(CENT), self.y - self.dice.choice([4, 20])
        for at, (caption, amount) in enumerate([("Subtotal", net), ("VAT 20%", tax), ("Total", net + tax)]):
            self.canvas.drawString(420, top - 14 * at, caption)
            self.canvas.drawRightString(RIGHT - self.padding, top - 14 * at, f"£{amount:,}")


def read(drawings):
    """For each drawing, whether its list is read right with no model, and whether it is verified."""
    jobs = [Job(str(at), parse(drawing.pdf())) for at, drawing in enumerate(drawings)]
    for drawing, outcome in zip(drawings, settle(view_of("invoices"), jobs, Knowledge(), None), strict=True):
        cell = outcome.row.cells["line_items"]
        found = [(e["description"], *(e[key] and Decimal(e[key]) for key in FIGURES)) for e in cell.value or ()]
        yield found == drawing.items, cell.status is Status.VERIFIED
