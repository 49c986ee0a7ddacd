"""Twenty made-up companies, each with its billing system's labels and its country's conventions."""

from __future__ import annotations

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Region:
    currency: str
    locale: str
    """For grouping digits."""
    suffixes: tuple[str, ...]
    towns: tuple[str, ...]
    tax_id: str
    scale: int = 1


US = Region(
    "USD", "en_US", (" LLC", ", Inc.", " Corp.", ""),
    ("Austin, TX 78701", "Portland, OR 97205", "Madison, WI 53703", "Raleigh, NC 27601"), "EIN 84-2291573",
)  # fmt: skip
UK = Region(
    "GBP", "en_GB", (" Ltd", " Limited", " LLP", ""),
    ("Bristol BS1 4DJ", "Glasgow G2 3BZ", "London EC1V 9BD", "Norwich NR2 1RL"), "VAT Reg No. GB 412 7730 58",
)  # fmt: skip
AU = Region("AUD", "en_AU", (" Pty Ltd", ""), ("Fitzroy VIC 3065", "Newtown NSW 2042"), "ABN 61 204 917 338")
CA = Region("CAD", "en_CA", (" Inc.", " Ltd."), ("Toronto ON M5V 2T6", "Ottawa ON K1P 5G4"), "HST # 81244 7093 RT0001")
IN = Region("INR", "en_IN", (" Pvt Ltd", " LLP"), ("Pune 411001", "Chennai 600032"), "GSTIN 27AAKCV4471M1Z8", 60)
IE = Region("EUR", "en_IE", (" Ltd", " DAC"), ("Cork T12 X8N4", "Dublin D02 HK57"), "VAT No. IE 3391847KH")
DE = Region("EUR", "de_DE", (" GmbH", " B.V.", " AB"), ("20457 Hamburg", "3011 Rotterdam"), "VAT ID DE294417063")
CH = Region("CHF", "de_CH", (" AG", " SA"), ("8005 Zurich", "4051 Basel"), "CHE-218.440.917 VAT")
ZA = Region("ZAR", "fr_FR", (" (Pty) Ltd", " CC"), ("Durban 4001", "Cape Town 8001"), "VAT No 4410278356", 15)

_STREETS = "Harbor Road|Mill Street|Station Parade|Orchard Way|Commerce Drive, Suite 210|King Street|Quarry Lane"


def address(region: Region, chance: random.Random) -> list[str]:
    return [f"{chance.randrange(2, 980)} {chance.choice(_STREETS.split('|'))}", chance.choice(region.towns)]


GOODS = {
    "software": [
        ("Team plan", 29), ("Additional seats", 12), ("API requests, per 10,000", 4), ("Priority support", 199),
        ("Single sign-on add-on", 75), ("Object storage (100 GB)", 9), ("Dedicated IP address", 15),
        ("Audit log retention for 365 days with export to your own storage bucket and scheduled reports", 49),
    ],
    "services": [
        ("Discovery workshop", 140), ("Design review", 110), ("Project management", 95), ("Travel time", 45),
        ("Quarterly tax return preparation", 120), ("On-site training, day 2", 150), ("Copy editing", 60),
        ("Migration of customer records from the legacy system, including cleansing and two rehearsal runs", 130),
    ],
    "goods": [
        ("Nitrile gloves, box of 100", 8), ("Steel shelving unit 180 x 90 cm", 119), ("Packing tape 48 mm", 3),
        ("LED panel 40 W", 34), ("Cable ties, black", 5), ("Thermal label roll", 11), ("Safety boots size 10", 68),
        ("Height-adjustable workbench with beech top, two lockable drawers and a rear tool rail, flat packed", 640),
    ],
}  # fmt: skip


@dataclass(frozen=True)
class Sender:
    name: str
    layout: str
    region: Region
    trade: str
    numbering: str
    dates: str
    """A Unicode date pattern."""
    money: str
    """How a total is printed; `{}` is the number."""
    heads: str
    """The labels of the title, number, issue date, due date and buyer."""
    sums: str
    """The labels of the subtotal, tax, total and balance. With no balance label, no balance is printed."""
    rate: str | None
    """The tax in percent; with None, no tax is printed."""
    terms: tuple[int, ...] | None = (14, 30)
    net_label: str = ""
    """The label of the amount after discount and shipping, if the system prints it."""
    discounts: float = 0.15
    ships: float = 0.0
    deposits: float = 0.0
    font: str = "Helvetica"


SENDERS = [
    Sender("Quillstack, Inc.", "stripe", US, "software", "7F3A91C2-{n:04}", "MMMM d, y", "${}",
           "Invoice|Invoice number|Date of issue|Date due|Bill to", "Subtotal|Sales tax ({}%)|Total|Amount due",
           "8.25", (0, 30), "Total excluding tax", 0.3),
    Sender("Tessellate Cloud Ltd", "stripe", IE, "software", "TC-{n:05}", "d MMMM y", "€{}",
           "Invoice|Invoice number|Date of issue|Date due|Bill to",
           "Subtotal|VAT - Ireland ({}% on {net})|Total|Amount due", "23", (7,), "Total excluding tax"),
    Sender("Brightwater Supply Co.", "quickbooks", US, "goods", "{n}", "MM/dd/y", "${}",
           "INVOICE|INVOICE #|DATE|DUE DATE|BILL TO", "SUBTOTAL|TAX ({}%)|TOTAL|BALANCE DUE", "6.5",
           ships=0.4, deposits=0.2),
    Sender("Maplecroft Bookkeeping Inc.", "quickbooks", CA, "services", "{n}", "y-MM-dd", "CAD {}",
           "Invoice|Invoice no.|Invoice date|Due date|Bill to", "Subtotal|HST (ON) @ {}%|Total|Balance due", "13"),
    Sender("Wrenfield Studio Limited", "xero", UK, "services", "INV-{n:04}", "d MMM y", "{}",
           "INVOICE|Invoice Number|Invoice Date|Due Date|", "Subtotal|TOTAL VAT {}%|TOTAL GBP|", "20", discounts=0),
    Sender("Saltbush Trade Supplies Pty Ltd", "xero", AU, "goods", "INV-{n:04}", "d MMM y", "{}",
           "TAX INVOICE|Invoice Number|Invoice Date|Due Date|", "Subtotal|TOTAL GST {}%|TOTAL AUD|AMOUNT DUE AUD",
           "10", discounts=0, deposits=0.3),
    Sender("Juniper & Vale Design", "freshbooks", US, "services", "{n:07}", "MM/dd/y", "${}",
           "|Invoice Number|Date of Issue|Due Date|Billed To", "Subtotal|Tax|Total|Amount Due (USD)", "0",
           deposits=0.3),
    Sender("Vellmora Systems Pvt Ltd", "zoho", IN, "software", "VS/{yy}-27/{n}", "dd/MM/y", "Rs. {}",
           "TAX INVOICE|#|Invoice Date|Due Date|Bill To", "Sub Total|IGST18 ({}%)|Total|Balance Due", "18",
           (15, 45), "Total Taxable Amount", deposits=0.2),
    Sender("Copperline Media LLC", "zoho", US, "services", "INV-{n:06}", "dd MMM y", "${}",
           "INVOICE|Invoice#|Invoice Date|Due Date|Bill To", "Sub Total||Total|Balance Due", None),
    Sender("Hartwig Fördertechnik GmbH", "sap", DE, "goods", "9004{n:06}", "dd.MM.y", "{}",
           "Invoice|Document no.|Document date|Payable by|", "Items total|Output tax {} %|Final amount EUR|", "19",
           (30, 60), "Net value", ships=0.5),
    Sender("Aarberg Instruments AG", "sap", CH, "goods", "81{n:06}", "dd.MM.y", "CHF {}",
           "Commercial Invoice|Billing document|Billing date|Net due date|", "Sum of items|VAT {}%|Invoice amount|",
           "8.1", (30,), "Taxable amount", ships=0.3, font="Times"),
    Sender("Hollis Creek Plumbing", "word", US, "goods", "{n}", "M/d/yy", "${}",
           "INVOICE|INVOICE #|DATE||TO:", "SUBTOTAL|SALES TAX|TOTAL DUE|", "7", None, discounts=0, ships=0.4),
    Sender("Penhallow Joinery Ltd", "word", UK, "goods", "PJ{n}", "dd/MM/yy", "£{}",
           "SALES INVOICE|Invoice No|Tax point|Pay by|Invoice to:", "Goods|VAT @ {}%|Total payable|", "20",
           net_label="Total ex VAT", ships=0.3, font="Times"),
    Sender("Larkspur Translation", "wave", US, "services", "{year}-{n}", "MMMM d, y", "${}",
           "INVOICE|Invoice Number|Invoice Date|Payment Due|BILL TO", "Subtotal||Total|Amount Due (USD)", None,
           deposits=0.2),
    Sender("Tarnside Packaging Ltd", "sage", UK, "goods", "SI-{n}", "dd/MM/y", "£ {}",
           "Invoice|Invoice No.|Invoice/Tax Date|Payment Due|Invoice To:",
           "Total Net Amount|Total VAT Amount|Invoice Total|", "20", (30,), discounts=0),
    Sender("Karoo Office Supplies (Pty) Ltd", "sage", ZA, "goods", "INA{n}", "y/MM/dd", "ZAR {}",
           "Tax Invoice|Document No|Date|Due|Customer:", "Total Exclusive|Total VAT|Grand Total|", "15", discounts=0),
    Sender("Ostrander Networks Corp.", "netsuite", US, "software", "INV{n:06}", "M/d/y", "${}",
           "Invoice|#|Date|Due Date|Bill To", "Subtotal|Tax Total ({}%)|Total|Amount Due", "8.875", (30, 45),
           deposits=0.15),
    Sender("Ellery Marsh Consulting LLP", "letter", UK, "services", "EM/{yy}/{n}", "d MMMM y", "£{}",
           "Fee note|Invoice no.|||", "Our fees|VAT at {}%|Total now due|", "20", (21, 28), discounts=0, font="Times"),
    Sender("MIDLAND FASTENER CO", "ledger", US, "goods", "{n:06}-01", "dd-MMM-yy", "{}",
           "INVOICE|INV NO|INV DATE|DUE|SOLD TO", "MERCHANDISE|SALES TAX|INVOICE TOTAL USD|", "6", ships=0.6,
           font="Courier"),
    Sender("Nimbrel Software B.V.", "square", DE, "software", "{year}{n:05}", "MMM d, y", "{} €",
           "Invoice|Invoice #|Issue date|Due|Customer", "Subtotal|VAT ({}%)|Total Due|", "21", (14,),
           "Total before VAT"),
]  # fmt: skip
