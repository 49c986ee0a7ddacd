"""UBL and CII, alone and beside a page, and the paths that read them."""

import base64
from dataclasses import replace

import pytest

from extraction.core.records import Answer, Status
from extraction.documents.parse import parse
from tests.loop.harness import model, outcome, values

PAGE = """\
Tern Paper Ltd                INVOICE
Invoice no.:   TP-88
Invoice date:  5 March 2026
Net total      €100.00
Total VAT      €20.00
Grand total    €120.00
"""


def ubl(root="Invoice", more="<c:DueDate>2026-04-04</c:DueDate>", number="TP-88", code=380):
    quantity = "InvoicedQuantity" if root == "Invoice" else "CreditedQuantity"
    return f"""<{root} xmlns="urn:a" xmlns:c="urn:b"><c:ID>{number}</c:ID><c:IssueDate>2026-03-05+01:00</c:IssueDate>
    <c:{root}TypeCode>{code}</c:{root}TypeCode><c:DocumentCurrencyCode>EUR</c:DocumentCurrencyCode>{more}
    <BillingReference><InvoiceDocumentReference><c:ID>TP-12</c:ID></InvoiceDocumentReference></BillingReference>
    <AccountingSupplierParty><Party><PartyName><c:Name>Ternshop</c:Name></PartyName>
      <PartyLegalEntity><c:RegistrationName>Tern Paper Ltd</c:RegistrationName></PartyLegalEntity>
    </Party></AccountingSupplierParty>
    <TaxTotal><c:TaxAmount currencyID="GBP">17.10</c:TaxAmount></TaxTotal>
    <TaxTotal><c:TaxAmount currencyID="EUR">20.00</c:TaxAmount></TaxTotal>
    <LegalMonetaryTotal><c:TaxExclusiveAmount currencyID="EUR">100.00</c:TaxExclusiveAmount>
      <c:TaxInclusiveAmount currencyID="EUR">120.00</c:TaxInclusiveAmount></LegalMonetaryTotal>
    <{root}Line><c:ID>1</c:ID><c:{quantity}>1.250</c:{quantity}><c:LineExtensionAmount>100.00</c:LineExtensionAmount>
      <Item><c:Name>Card</c:Name></Item><Price><c:PriceAmount>80.00</c:PriceAmount></Price></{root}Line></{root}>"""


def cii(code=380, terms=""):
    return f"""<r:CrossIndustryInvoice xmlns:r="urn:a"><ExchangedDocument><ID>TP-88</ID><TypeCode>{code}</TypeCode>
    <IssueDateTime><DateTimeString format="102">20260305</DateTimeString></IssueDateTime></ExchangedDocument>
    <Trade><IncludedSupplyChainTradeLineItem><Settlement><Sums><TaxTotalAmount>7.00</TaxTotalAmount>
      <GrandTotalAmount>42.00</GrandTotalAmount></Sums></Settlement></IncludedSupplyChainTradeLineItem>
    <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>{terms}<Sums>
      <TaxBasisTotalAmount>100.00</TaxBasisTotalAmount><TaxTotalAmount currencyID="GBP">17.10</TaxTotalAmount>
      <TaxTotalAmount currencyID="EUR">20.00</TaxTotalAmount><GrandTotalAmount>120.00</GrandTotalAmount>
    </Sums></ApplicableHeaderTradeSettlement></Trade></r:CrossIndustryInvoice>"""


def term(day, discount=False):
    more = "<ApplicableTradePaymentDiscountTerms/>" if discount else ""
    return f"<SpecifiedTradePaymentTerms><DueDateDateTime>{day}</DueDateDateTime>{more}</SpecifiedTradePaymentTerms>"


def from_xml(row, name):
    return next((reading for reading in row.cells[name].readings if reading.reader == "xml"), None)


def beside(xml, page=PAGE, view="invoices"):
    return outcome(view, replace(parse(page.encode()), xml=(xml.encode(),))).row


@pytest.mark.parametrize("root", ["Invoice", "CreditNote"])
def test_ubl_gives_the_legal_name_and_the_tax_in_the_invoices_currency(root):
    row = outcome("invoices", ubl(root)).row
    assert values(row) == {
        "invoice_number": "TP-88",
        "issue_date": "2026-03-05",
        "due_date": "2026-04-04",
        "seller": "Tern Paper Ltd",
        "buyer": None,
        "currency": "EUR",
        "net": "100.00",
        "tax": "20.00",
        "total": "120.00",
        "line_items": [{"description": "Card", "quantity": "1.250", "unit_price": "80.00", "amount": "100.00"}],
    }
    assert not row.problems


def test_the_evidence_is_the_element_in_the_outline():
    document = parse(ubl(more=f"<Note>{'A long note. ' * 40}</Note>").encode())
    evidence = from_xml(outcome("invoices", document).row, "tax").evidence
    line = document.pages[evidence.page - 1].lines[evidence.line - 1]
    assert (evidence.quote, line.text) == ("20.00", "Tax Amount:\t20.00\t(currencyID EUR)")


def test_cii_gives_the_headers_totals_and_the_term_without_a_discount():
    found = values(outcome("invoices", cii(terms=term(20260315, discount=True) + term(20260404))).row)
    assert (found["tax"], found["total"], found["due_date"]) == ("20.00", "120.00", "2026-04-04")


def test_instalments_leave_the_due_date_to_a_person():
    row = outcome("invoices", cii(terms=term(20260404) + term(20260504))).row
    assert row.cells["due_date"].status is Status.REVIEW
    assert "2026-04-04 and 2026-05-04" in from_xml(row, "due_date").flaw.message


@pytest.mark.parametrize(
    ("xml", "called"),
    [(ubl(), "invoice"), (cii(), "invoice")]
    + [(xml, "credit note") for xml in (ubl(code=381), ubl("CreditNote", code=381), cii(381))],
)
def test_the_type_code_tells_a_credit_note(xml, called):
    assert from_xml(outcome("payables", xml).row, "document_type").value == called


def test_a_missing_element_is_absent_unless_a_note_gives_the_value():
    assert from_xml(outcome("invoices", ubl(more="")).row, "due_date").answer is Answer.ABSENT
    noted = ubl(more="<PaymentTerms><Note>Please pay by 4 April 2026</Note></PaymentTerms>")
    assert from_xml(outcome("invoices", noted).row, "due_date") is None


def test_a_path_for_another_format_says_nothing():
    view = "extends: invoices\ncolumns:\n  project: {type: text, xml: ProjectReference/ID}\n"
    assert from_xml(outcome(view, cii()).row, "project") is None


@pytest.mark.parametrize("xml", [ubl("Order"), ubl(code=325)], ids=["an order", "pro forma"])
def test_other_xml_is_not_taken_for_an_invoice(xml):
    row = outcome("invoices", xml).row
    assert (row.status, from_xml(row, "total")) == (Status.REVIEW, None)


def test_an_envelope_is_opened_and_two_invoices_in_it_are_held():
    assert from_xml(outcome("invoices", f"<Envelope>{ubl()}</Envelope>").row, "invoice_number").value == "TP-88"
    both = outcome("invoices", f"<Envelope>{ubl()}{ubl(number='TP-89')}</Envelope>").row
    assert both.cells["invoice_number"].status is Status.REVIEW


def test_an_embedded_file_takes_one_line():
    text = parse(ubl(more=f"<Copy>{base64.encodebytes(bytes(range(256)) * 900).decode()}</Copy>").encode()).text
    assert "Copy:\t(an embedded file of" in text
    assert len(text) < 1500


def test_attached_ubl_verifies_what_the_page_prints_and_holds_what_it_contradicts():
    assert beside(ubl()).cells["invoice_number"].status is Status.VERIFIED
    assert beside(ubl(number="TP-89")).cells["invoice_number"].status is Status.REVIEW
    assert beside(ubl(code=381), view="payables").cells["document_type"].status is Status.REVIEW


def test_what_attached_xml_leaves_out_may_be_on_the_page():
    row = beside(ubl(more=""), PAGE + "Due date:  4 April 2026\n")
    assert (row.cells["due_date"].value, from_xml(row, "due_date")) == ("2026-04-04", None)


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("Leg/To", "Oslo"),
        ("/t:Leg/t:To/", "Oslo"),
        ("/Trip/Leg[@kind = 'a:b']/To", "Oslo"),
        ("Leg/@kind", "a:b"),
        ("To", "Rome"),
        ("Leg[@kind] -> by air", "by air"),
    ],
)
def test_paths_have_anchors_predicates_and_attributes(path, found):
    view = f'columns:\n  to: {{type: text, xml: "{path}"}}\n'
    row = outcome(view, '<Trip xmlns="urn:a"><Leg kind="a:b"><To>Oslo</To></Leg><To>Rome</To></Trip>').row
    assert from_xml(row, "to").value == found


def test_a_path_that_is_no_path_is_named():
    row = outcome('columns:\n  to: {type: text, xml: "Leg[["}\n', "<Trip><To>Rome</To></Trip>").row
    assert '"Leg[[" is not an XML path' in from_xml(row, "to").flaw.message


def test_a_value_that_is_not_written_as_xml_writes_it_goes_to_review():
    row = outcome("invoices", ubl(more="<c:DueDate>04/05/2026</c:DueDate>")).row
    assert row.cells["due_date"].status is Status.REVIEW
    assert from_xml(row, "due_date").flaw.message == 'the XML has "04/05/2026", which is not a date like 2026-03-05'


def test_records_whose_fields_are_not_found_are_not_taken_for_none():
    view = "columns:\n  to: {type: text, xml: To}\n  legs: {xml: /Trip/Leg, items: {by: {type: text, xml: By}}}\n"
    row = outcome(view, "<Trip><To>Rome</To><Leg><Means>air</Means></Leg></Trip>").row
    assert row.cells["legs"].status is Status.REVIEW


def test_a_domestic_account_number_is_no_iban():
    means = "<PaymentMeans><PayeeFinancialAccount><c:ID>{}</c:ID></PayeeFinancialAccount></PaymentMeans>"
    xml = ubl(more=means.format("5402-9681") + means.format("GB33 BUKB 2020 1555 5555 55"))
    assert from_xml(outcome("payables", xml).row, "iban").value == "GB33BUKB20201555555555"


@pytest.mark.parametrize("xml", [ubl(), ubl("CreditNote", more=""), cii()], ids=["UBL", "credit note", "CII"])
def test_an_e_invoice_is_verified_without_asking_the_model(xml):
    xml = xml.replace("<Trade>", "<Trade><SellerTradeParty><Name>Tern Paper Ltd</Name></SellerTradeParty>")
    xml = xml.replace("<Settlement>", "<Settlement><LineTotalAmount>100.00</LineTotalAmount>")
    row = outcome("payables", xml, model({})).row
    assert (row.status, row.usage.calls) == (Status.VERIFIED, 0)


def test_an_e_invoice_that_misadds_goes_to_review_unchanged():
    cell = outcome("invoices", ubl().replace("120.00", "125.00")).row.cells["total"]
    assert (cell.value, cell.status) == ("125.00", Status.REVIEW)


def test_a_due_date_in_a_note_is_not_verified_as_empty():
    row = outcome("invoices", ubl(more="<PaymentTerms><Note>Please pay by 4 April 2026</Note></PaymentTerms>")).row
    assert (row.cells["due_date"].value, row.cells["due_date"].status) != (None, Status.VERIFIED)
