# What an accounts team needs in order to pay: the invoices view, and these columns on top of it.
# To check vendors or orders against your own lists: metaviews new --from payables --out payables.yaml
name: Payables
extends: invoices
columns:
  document_type:
    description: What the document's heading calls it
    type: text
    choices: [invoice, credit note, receipt]
    required: true  # it decides the sign of what is booked
    xml:  # by the type codes of UNTDID 1001
      - /CreditNote -> credit note
      - /*/InvoiceTypeCode[contains(' 81 83 261 262 296 308 381 396 420 458 532 ', concat(' ', ., ' '))] -> credit note
      - /*/*/TypeCode[contains(' 81 83 261 262 296 308 381 396 420 458 532 ', concat(' ', ., ' '))] -> credit note
      - /Invoice[LegalMonetaryTotal] -> invoice
      - /*/*/TypeCode -> invoice
  amount_due:
    description: The amount that is still to be paid after any deposit or payment, if one is printed
    type: decimal
    labels: [Balance due, Amount due, Outstanding, Amount outstanding, Remaining, Balance, Zahlbetrag, Restbetrag,
      Offener Betrag, Noch zu zahlen, Reste à payer, Net à payer, Solde, Pendiente, Netto a pagare, Openstaand,
      Total due, Amount payable, Total payable, To pay, Att betala, Te betalen]
    not_labels: [Previous, Opening, Carried, Brought, Übertrag, Skonto, Discount]
    xml: [/*/LegalMonetaryTotal/PayableAmount, DuePayableAmount]
  iban:
    description: The IBAN of the account that the seller asks to be paid into
    format: iban
    labels: [IBAN, Bank account, Bankverbindung, Pay to]
    not_labels: [Order, Your account, Debited, Lastschrift, Ihr Konto, Prélèvement]
    xml:  # the first, where the seller offers several
      - (/*/PaymentMeans/PayeeFinancialAccount/ID[not(substring(., 1, 1) >= 0)])[1]  # a domestic one starts with a digit
      - (//PayeePartyCreditorFinancialAccount/IBANID)[1]
  vat_id:
    description: The seller's VAT identification number
    format: vat
    labels: [Seller VAT ID, Our VAT no., VAT ID, VAT no., VAT reg. no., VAT registration no., USt-IdNr., USt-ID, UID,
      Umsatzsteuer-Identifikationsnummer, N° TVA, TVA intracommunautaire, NIF, CIF, Partita IVA, P.IVA, BTW-nummer,
      Momsreg.nr, NIP]
    not_labels: [Your, Customer, Client, Buyer, Ihre, Kunde, Käufer, Votre, Cliente]
    xml:
      - /*/AccountingSupplierParty/Party/PartyTaxScheme[TaxScheme/ID = 'VAT']/CompanyID
      - SellerTradeParty/SpecifiedTaxRegistration/ID[@schemeID = 'VA']
  purchase_order:
    description: The number of the buyer's purchase order, if one is printed
    type: text
    labels: [Purchase order no., Purchase order, PO no., PO, Customer PO, Your order no., Your order, Order no.,
      Bestellnummer, Ihre Bestellung, Bestellung, N° de commande, Bon de commande, Commande, Número de pedido, Pedido,
      Numero ordine, Ordine, Ordernummer, Inkooporder]
    not_labels: [Box, Sales order, Our order, Date, Datum, Auftragsbestätigung]
    xml:
      - /*/OrderReference/ID[. != 'NA']  # Peppol's word for none
      - ApplicableHeaderTradeAgreement/BuyerOrderReferencedDocument/IssuerAssignedID
      - ApplicableSupplyChainTradeAgreement/BuyerOrderReferencedDocument/ID
  taxes:
    description: One entry for each tax that is printed with an amount of its own
    blocking: false
    inherit: false
    xml:
      - /*/TaxTotal/TaxSubtotal[not(TaxAmount/@currencyID != /*/DocumentCurrencyCode)]
      - ApplicableHeaderTradeSettlement/ApplicableTradeTax
      - ApplicableSupplyChainTradeSettlement/ApplicableTradeTax
    items:
      name:
        description: What the tax is called
        type: text
        xml: [./TaxCategory/TaxScheme/ID, ./TypeCode]
      rate:
        description: Its rate in percent, if one is printed
        type: decimal
        xml: [./TaxCategory/Percent, ./RateApplicablePercent, ./ApplicablePercent]
      base:
        description: The amount that it is charged on, if one is printed for this tax
        type: decimal
        xml: [./TaxableAmount, ./BasisAmount]
      amount:
        description: The amount of this tax
        type: decimal
        xml: [./TaxAmount, ./CalculatedAmount]
  signed_total:
    description: What to book. A credit note is negative, whichever way it prints its total
    formula: if(document_type = 'credit note', -abs(total), total)
    inherit: false
unique:
  - [seller, invoice_number]  # the same bill twice
  - {columns: [seller, issue_date, total], message: Likely the same bill under another number}
# lookups:
#   - {name: vendor, file: vendors.csv, columns: {seller: Name}, match: name, message: Unknown vendor}
#   - {file: vendors.csv, columns: {seller: Name, iban: IBAN}, match: name, message: Not the account on file}
#   - {name: order, file: orders.csv, columns: {purchase_order: Order}, message: No such open order}
# rules:
#   - {check: total <= order.Amount, message: More than was ordered}
# sign_off: total > 10000
