"""Thirteen layouts, each in the manner of a common billing system or template."""

from __future__ import annotations

from datetime import timedelta

from benchmarks.billing.paper import LEFT, RIGHT, Paper
from benchmarks.billing.records import Invoice
from benchmarks.billing.senders import Sender


def stripe(p: Paper) -> None:
    p.text(LEFT, 60, p.title, 20, bold=True)
    p.pairs(LEFT, 125, 90, [p.number, p.issued, p.due], step=13)
    p.block(LEFT, 150, [*p.seller.block, f"billing@{p.seller.name.split()[0].strip(',').lower()}.example"], bold=True)
    p.block(260, 150, [p.to, *p.invoice.buyer.block], bold=True)
    p.text(LEFT, 230, f"{p.balance} {p.sender.region.currency} due {p.due[1]}", 14, bold=True)
    p.text(LEFT, 250, "Pay online", bold=True, grey=0.3)
    y = p.table(285, "45:Description:{text}|-390:Qty:{qty}|-470:Unit price:{Price}|-550:Amount:{Amount}", 290)
    p.pairs(310, -RIGHT, y, p.sums())
    p.text(LEFT, 750, f"{p.invoice.number} · {p.balance} due {p.due[1]}", 7)


def quickbooks(p: Paper) -> None:
    p.block(LEFT, 50, [*p.seller.block, "(555) 010-4471"], bold=True)
    p.text(LEFT, 135, p.title, 20, grey=0.4)
    p.block(LEFT, 165, [p.to, *p.invoice.buyer.block], bold=True)
    if p.invoice.shipping:
        p.block(225, 165, ["SHIP TO", "Receiving Dock 2", *p.invoice.buyer.address], bold=True)
    p.pairs(-470, 478, 165, [p.number, p.issued, p.due, ("TERMS", p.invoice.terms)])
    p.across([LEFT, 225], 240, [("P.O. NUMBER", p.invoice.order), ("SALES REP", "Inside sales")])
    y = p.table(290, "45:ACTIVITY:{text}|-390:QTY:{qty}|-465:RATE:{price}|-550:AMOUNT:{amount}", 280, 0.88)
    p.text(LEFT, y, "Thank you for your business!", 8)
    p.pairs(330, -RIGHT, y, p.sums(bare=True, paid="Deposit"), step=16)


def xero(p: Paper) -> None:
    p.text(LEFT, 120, p.title, 22)
    p.block(80, 145, p.invoice.buyer.block)
    tax_label, _, tax_id = p.sender.region.tax_id.replace("VAT Reg No.", "VAT").partition(" ")
    for at, pair in enumerate([p.issued, p.number, ("Reference", p.invoice.order), (tax_label, tax_id)]):
        p.block(315, 110 + 31 * at, pair, bold=True)
    p.block(412, 110, p.seller.block)
    tax, currency = "GST" if tax_label == "ABN" else "VAT", p.sender.region.currency
    columns = "45:Description:{text}|-335:Quantity:{qty2}|-405:Unit Price:{price}"
    y = p.table(275, f"{columns}|-465:{tax}:{{rate}}%|-550:Amount {currency}:{{amount}}", 230)
    y = p.pairs(-465, -RIGHT, y, p.sums("{}", paid="Less Amount Paid"), step=17)
    p.block(LEFT, y + 18, [": ".join(p.due), "Please pay to account 20-41-77 50318846, quoting the number."], bold=True)


def freshbooks(p: Paper) -> None:
    p.block(-430, 55, [p.seller.name, "555-010-2280"])
    p.block(-RIGHT, 55, p.seller.address)
    p.block(LEFT, 150, [p.to, *p.invoice.buyer.block], bold=True)
    p.across([235, 330], 150, [p.issued, p.number])
    p.across([235, 330], 192, [p.due, ("Reference", p.invoice.order)])
    p.text(-RIGHT, 150, p.sums()[-1][0], 8, bold=True)
    p.text(-RIGHT, 174, p.balance, 20)
    y = p.table(260, "45:Description:{text}|-400:Rate:{Price}|-460:Qty:{qty}|-550:Line Total:{Amount}", 270)
    y = p.pairs(-460, -RIGHT, y, p.sums(bare=True, paid="Amount Paid"), step=16)
    p.block(LEFT, y + 15, ["Terms", "Late payments are subject to a fee of 1.5% per month."], bold=True)


def zoho(p: Paper) -> None:
    p.block(LEFT, 70, [*p.seller.block, p.sender.region.tax_id], bold=True)
    p.text(-RIGHT, 65, p.title, 24)
    p.text(-RIGHT, 82, " ".join(p.number), bold=True)
    p.text(-RIGHT, 112, "Balance Due", 8, bold=True)
    p.text(-RIGHT, 127, p.balance, 12, bold=True)
    p.block(LEFT, 185, [p.to, *p.invoice.buyer.block])
    p.pairs(-440, -RIGHT, 170, [p.issued, ("Terms", p.invoice.terms), p.due, ("P.O.#", p.invoice.order)], " :", 18)
    columns = "48:#:{at}|72:Item & Description:{text}|-385:Qty:{qty2}|-460:Rate:{price}|-550:Amount:{amount}"
    y = p.table(265, columns, 255, 0.22)
    y = p.pairs(-450, -RIGHT, y, p.sums("(-) {}", bare=True, paid="Payment Made"), step=18)
    p.block(LEFT, y + 10, ["Notes", "Thanks for your business."])


def sap(p: Paper) -> None:
    made = p.invoice
    p.text(-RIGHT, 55, p.seller.name, 14, bold=True)
    p.text(LEFT, 118, " · ".join(p.seller.block), 6)
    p.block(LEFT, 136, [made.buyer.name, "Accounts Payable", *made.buyer.address])
    p.text(330, 112, p.title, 13, bold=True)
    sent, ordered = (p.day(made.issued - timedelta(days)) for days in (2, 13))
    facts = [("Delivery note / Date", f"80{made.account[::-1]} / {sent}"), ("Your order", f"{made.order} / {ordered}")]
    p.pairs(330, 430, 132, [p.number, p.issued, *facts, ("Customer no.", made.account)], step=12)
    p.pairs(LEFT, 150, 225, [("Terms of delivery", "DAP"), ("Currency", p.sender.region.currency)], step=12)
    columns = "45:Item:{at}0|75:Material:{code}|125:Description:{text}|-385:Quantity:{qty} PC|-465:Price:{price}"
    y = p.table(275, columns + "|-550:Value:{amount}", 200, carry=True)
    y = p.pairs(300, -RIGHT, y, p.sums("{}-", bare=True))
    p.pairs(LEFT, 150, y + 14, [("Terms of payment", f"{made.terms} days without deduction"), p.due], step=12)
    p.text(LEFT, 750, f"{p.seller.name} | {p.sender.region.tax_id} | Commercial register 71402", 7)


def word(p: Paper) -> None:
    p.text(LEFT, 62, p.seller.name, 15, bold=True)
    p.block(LEFT, 78, ["Quality work since 1987", *p.seller.address, "Phone 555 0142  Fax 555 0143"])
    p.text(-RIGHT, 66, p.title, 22, bold=True, grey=0.55)
    p.block(
        -RIGHT, 96, [f"{label}: {value}".replace("#: ", "#") for label, value in (p.number, p.issued, p.due) if value]
    )
    p.block(LEFT, 165, [p.to, *p.invoice.buyer.block], bold=True)
    p.block(320, 165, ["FOR:", "Site works, phase 2"], bold=True)
    facts = [("P.O. NUMBER", p.invoice.order), ("SHIPPED VIA", "Own van"), ("TERMS", p.invoice.terms)]
    p.across([LEFT, 220, 400], 240, facts, 0.92)
    y = p.table(295, "45:QUANTITY:{qty}|115:DESCRIPTION:{text}|-465:UNIT PRICE:{price}|-550:TOTAL:{amount}", 270, 0.92)
    y = p.pairs(-465, -RIGHT, y, p.sums("({})", bare=True), step=17)
    p.block(LEFT, y + 20, [f"Make all checks payable to {p.seller.name}", "THANK YOU FOR YOUR BUSINESS!"])


def wave(p: Paper) -> None:
    p.text(-RIGHT, 65, p.title, 26)
    p.block(-RIGHT, 95, [*p.seller.block, "United States"], bold=True)
    p.rule(150)
    p.block(LEFT, 175, [p.to, *p.invoice.buyer.block])
    p.pairs(-440, 448, 175, [p.number, ("P.O./S.O. Number", p.invoice.order), p.issued, p.due, p.sums()[-1]], ":", 16)
    y = p.table(280, "45:Services:{text}|-360:Hours:{qty}|-455:Rate:{Price}|-550:Amount:{Amount}", 250, 0.27)
    paid = f"Payment on {p.day(p.invoice.issued + timedelta(3))} by bank transfer"
    p.pairs(-455, -RIGHT, y, p.sums("({})", paid=paid), ":", 19)


def sage(p: Paper) -> None:
    p.block(LEFT, 55, [*p.seller.block, p.sender.region.tax_id], bold=True)
    p.text(400, 60, p.title, 16, bold=True)
    p.block(60, 150, [p.to, *p.invoice.buyer.block], bold=True)
    facts = [p.number, p.issued, ("Order No.", p.invoice.order), ("Account Ref", p.invoice.account), p.due]
    p.across([LEFT, 150, 260, 365, 470], 230, facts, 0.85)
    columns = "-80:Quantity:{qty2}|92:Details:{text}|-375:Unit Price:{price}|-445:Net Amt:{amount}"
    y = max(p.table(285, columns + "|-490:VAT %:{rate}|-550:VAT:{tax}", 215), 640)
    p.block(LEFT, y, ["Deliver To:", "Goods Inwards", *p.invoice.buyer.address], bold=True)
    p.pairs(360, -RIGHT, y, p.sums(), step=20)


def netsuite(p: Paper) -> None:
    p.block(LEFT, 55, [*p.seller.block, "United States"])
    p.text(-RIGHT, 62, p.title, 24)
    p.text(-RIGHT, 84, "".join(p.number), 14)
    p.text(-RIGHT, 100, p.issued[1])
    p.block(LEFT, 150, [p.to, *p.invoice.buyer.block], bold=True)
    p.text(380, 150, "TOTAL", 12, bold=True)
    p.text(-RIGHT, 182, p.money(p.invoice.total), 24)
    p.text(-RIGHT, 202, ": ".join(p.due))
    start = p.day(p.invoice.issued + timedelta(5))
    facts = [("Terms", p.invoice.terms), p.due, ("PO #", p.invoice.order), ("Service Start", start)]
    p.across([LEFT, 170, 295, 420], 240, facts, 0.89)
    y = p.table(295, "45:Quantity:{qty}|105:Item:{text}|-460:Rate:{Price}|-550:Amount:{Amount}", 280, 0.89)
    p.pairs(-460, -RIGHT, y, p.sums(paid="Credits Applied"), step=16)


def letter(p: Paper) -> None:
    p.text(190, 60, p.seller.name, 16, bold=True)
    p.text(205, 76, ", ".join(p.seller.address))
    p.block(LEFT, 135, ["The Finance Director", *p.invoice.buyer.block])
    p.block(-RIGHT, 135, [p.issued[1], f"Our ref: {p.invoice.account}"])
    p.text(LEFT, 215, " ".join(p.number), 11, bold=True)
    since, until = (p.day(p.invoice.issued - timedelta(days)) for days in (33, 3))
    p.text(LEFT, 238, f"To professional services rendered between {since} and {until}, as set out below.")
    y = p.table(270, "45:Work done:{text}|-380:Hours:{qty}|-460:Hourly rate:{Price}|-550:Fee:{Amount}", 270)
    y = p.pairs(LEFT, -RIGHT, y, p.sums(), step=16)
    p.text(LEFT, y + 20, f"Please settle this invoice by {p.due[1]}. Interest of 4% a year is charged on late payment.")
    p.text(LEFT, 750, f"Registered in England, no. OC391144. {p.sender.region.tax_id}", 7)


def ledger(p: Paper) -> None:
    p.block(LEFT, 50, [line.upper() for line in p.seller.block])
    p.text(275, 50, f"** {p.title} **")
    p.pairs(390, 475, 50, [p.number, p.issued, ("CUST NO", p.invoice.account), ("CUST PO", p.invoice.order)], ":", 12)
    for x, label in ((LEFT, p.to), (310, "SHIP TO")):
        p.text(x, 125, f"{label}:")
        p.block(x + 52, 125, [line.upper() for line in p.invoice.buyer.block])
    p.text(LEFT, 185, f"TERMS: {p.invoice.terms.upper()}   {': '.join(p.due).upper()}   VIA: GROUND")
    columns = "45:PART:{code}|85:DESCRIPTION:{text}|-355:ORD:{qty}|-390:SHIP:{qty}|-415:UM:EA|-475:PRICE:{price}"
    y = p.table(220, columns + "|-550:EXTENSION:{amount}", 235, carry=True)
    sums = p.sums("{}CR")
    p.across([-(RIGHT - 105 * at) for at in reversed(range(len(sums)))], max(y, 600), sums)


def square(p: Paper) -> None:
    p.block(LEFT, 50, [p.seller.name, ", ".join(p.seller.address), p.sender.region.tax_id], bold=True)
    p.text(-RIGHT, 50, "".join(p.number), bold=True)
    p.block(-RIGHT, 72, p.issued, bold=True)
    p.text(LEFT, 135, "Your subscription", 20, bold=True)
    p.rule(160)
    p.block(LEFT, 180, [p.to, *p.invoice.buyer.block], bold=True)
    created = f"PDF created {p.day(p.invoice.issued + timedelta(1))}"
    p.block(235, 180, ["Invoice Details", created, p.balance], bold=True)
    p.block(420, 180, ["Payment", " ".join(p.due), p.balance], bold=True)
    y = p.table(260, "45:Items:{text}|-390:Quantity:{qty}|-465:Price:{Price}|-550:Amount:{Amount}", 280)
    p.pairs(LEFT, -RIGHT, y, p.sums(), step=17)


_ALL = (stripe, quickbooks, xero, freshbooks, zoho, sap, word, wave, sage, netsuite, letter, ledger, square)
LAYOUTS = {layout.__name__: layout for layout in _ALL}


def draw(sender: Sender, invoice: Invoice) -> bytes:
    paper = Paper(sender, invoice)
    LAYOUTS[sender.layout](paper)
    return paper.finish()
