# Labels are listed best first: where a page prints two of them, the earlier one wins.
# `xml` paths read e-invoices by EN 16931: UBL first (Peppol, XRechnung), then CII (XRechnung, Factur-X, ZUGFeRD).
name: Inbound Invoices
about:
  description: one supplier invoice, receipt or credit note
  titles: [Invoice, Bill, Receipt, Credit note, Credit memo, Debit note, Rechnung, Handelsrechnung, Teilrechnung,
    Schlussrechnung, Abschlagsrechnung, Korrekturrechnung, Rechnungskorrektur, Stornorechnung, Gutschrift, Quittung,
    Rechnungsnummer, Facture, Avoir, Factura, Fattura, Fatura, Factuur, Factuurnummer, Creditnota, Faktura, Lasku,
    請求書, 領収書, 发票, 發票, 電子發票證明聯, 统一发票, 統一發票,
    ใบกำกับภาษี, ใบแจ้งหนี้, ใบเสร็จรับเงิน,
    חשבונית, חשבונית מס, קבלה,
    فاتورة, فاتورة ضريبية, إشعار دائن]
  not_titles: [Quotation, Quote, Estimate, Proposal, Purchase order, Sales order, Order confirmation, Pro forma,
    Pro forma invoice, Delivery note, Packing slip, Statement, Statement of account, Remittance advice, Reminder,
    Angebot, Kostenvoranschlag, Bestellung, Auftragsbestätigung, Lieferschein, Mahnung, Zahlungserinnerung, Devis,
    Bon de commande, Bon de livraison, Presupuesto, Albarán, Preventivo, Offerte, Offert,
    見積書, 注文書, 発注書, 納品書, 报价单, 報價單, 送货单, 对账单, 形式发票,
    ใบเสนอราคา, ใบสั่งซื้อ, ใบส่งของ,
    הצעת מחיר, תעודת משלוח, חשבון עסקה,
    عرض سعر, أمر شراء, كشف حساب, فاتورة مبدئية,
    # A word that is added to a title here also counts after it, with any other title, and alone as a stamp.
    Draft invoice, Void invoice, Voided invoice, Cancelled invoice, Canceled invoice, Proformarechnung,
    Rechnungsentwurf, Rechnung Entwurf, Rechnung storniert, Facture brouillon, Facture annulée, Factura borrador,
    Factura anulada, Fattura bozza, Fattura annullata, Conceptfactuur]
  xml:  # 325 is a pro forma invoice
    - Invoice[LegalMonetaryTotal][not(InvoiceTypeCode = 325)]
    - CreditNote[LegalMonetaryTotal]
    - CrossIndustryInvoice[not(ExchangedDocument/TypeCode = 325)]
    - CrossIndustryDocument[HeaderExchangedDocument/TypeCode != 325]
columns:
  invoice_number:
    description: The number the seller gave this invoice or credit note
    type: text
    required: true
    labels: [Credit note no., Credit memo no., Gutschrift Nr., Avoir n°, Invoice no., Tax invoice no., VAT invoice no., Invoice ID,
      Inv no., Rechnungsnummer, Rechnung Nr., Handelsrechnung Nr., Facture n°, N° de facture, Factura n.º,
      Número de factura, Fattura n., Numero fattura, Factuurnummer, Fakturanummer, Faktura nr, Faktura VAT nr,
      Laskun numero, Bill no., Document no., Billing document, Belegnummer, Invoice reference, Credit note, Invoice, Rechnung, Facture,
      Avoir, Factura, Fattura, Factuur, Faktura, Receipt no., Number,
      請求書番号, 請求番号, 請求書No., 发票号码, 發票號碼, 发票编号, 发票号,
      เลขที่ใบกำกับภาษี, เลขที่ใบแจ้งหนี้, เลขที่,
      מספר חשבונית, חשבונית מס מספר, חשבונית מספר, חשבונית מס,
      رقم الفاتورة, فاتورة رقم]
    not_labels: [Original, Previous, Order, PO, Quote, Customer, Client, Account, Phone, Tel, Fax, VAT, Tax no.,
      Company, Registration, Item, Serial, Tracking, Delivery, Kunde, Kundennummer, Bestellung, Lieferung, Vertrag,
      Artikel, USt, Commande,
      登録, 注文, 订单, 訂單]
    xml: [/*/ID, ExchangedDocument/ID, HeaderExchangedDocument/ID]
  issue_date:
    description: The date the invoice was issued
    type: date
    required: true
    labels: [Credit note date, Date of issue, Issue date, Date issued, Issued on, Issued at, Issued, Invoice date,
      Date of invoice, Tax invoice date, VAT invoice date, Invoice/tax date, Inv date, Bill date, Billing date, Tax point, Document date, Rechnungsdatum, Belegdatum,
      Ausstellungsdatum, Date de facture, Date de facturation, Date d'émission, Fecha de factura, Fecha de emisión,
      Data fattura, Data de emissão, Factuurdatum, Fakturadatum, Fakturadato, Data wystawienia, Laskun päivä, Date,
      Dated, Datum, Fecha, Data, Dato, Nr. vom, Nr. von, Rechnung vom, Facture du, n° du, Invoice no. of,
      Invoice dated, Statement date, Raised on, Created, Date paid,
      請求日, 発行日, 請求年月日, 开票日期, 发票日期, 發票日期, 日付, 日期,
      วันที่ออก, วันที่,
      תאריך חשבונית, תאריך הפקה, תאריך,
      تاريخ الفاتورة, تاريخ الإصدار, التاريخ]
    not_labels: &other_dates [Original, Previous, Next, Order, Ordered, Delivery, Delivered, Ship, Shipped, Shipping,
      Service, Supply, Period, Birth, Valid, Returns, Warranty, Printed, Check in, Check out, Bestellung, Bestelldatum,
      Lieferung, Lieferdatum, Leistungsdatum, Abrechnungszeitraum, Berechnungszeitraum, Zeitraum, Skonto, Discount,
      Livraison, Commande, Période, Entrega, Orderdatum,
      納品, 注文, 订单, 訂單]
    xml: [/*/IssueDate, ExchangedDocument/IssueDateTime, HeaderExchangedDocument/IssueDateTime]
  due_date:
    description: The date payment is due, if one is printed
    type: date
    labels: [Due date, Date due, Payment due, Payment due date, Due on, Due by, Pay by, Please pay by, Payable by,
      Settle by, Settle this invoice by, Settlement by, Payment by, Payable on, Pay before, Pay on or before, Payable before,
      Due before, Pay until, No later than, Bis spätestens, Régler avant, Règlement avant, Payer avant,
      Fällig am, Fälligkeit, Fälligkeitsdatum, Zahlbar bis, Zahlungsziel, Échéance, Date d'échéance,
      Date limite de paiement, Vencimiento, Fecha de vencimiento, Scadenza, Vencimento, Vervaldatum, Förfallodatum,
      Forfallsdato, Forfaldsdato, Termin płatności, Eräpäivä, Due, Please remit until, Remit until, Remit by, Netto bis,
      Bitte überweisen Sie bis zum, Überweisen Sie bis zum, Bitte bis zum, Ohne Abzug bis,
      支払期限, 支払期日, 振込期限, 付款期限, 到期日, 付款截止日期,
      วันครบกำหนด, วันที่ครบกำหนด, ครบกำหนดชำระ, ครบกำหนด, กำหนดชำระ,
      לתשלום עד, תאריך פירעון, תאריך לתשלום,
      تاريخ الاستحقاق]
    not_labels: *other_dates
    xml:
      - /*/DueDate
      - /*/PaymentMeans/PaymentDueDate
      - SpecifiedTradePaymentTerms[not(ApplicableTradePaymentDiscountTerms)]/DueDateDateTime
      - SpecifiedTradePaymentTerms[last() = 1]/DueDateDateTime  # the only term, with a discount or not
  seller:
    description: The name of the company or person that issued the invoice
    type: text
    required: true
    place: top
    labels: [Seller, Supplier, Vendor, Sold by, Issued by, Bill from, Billed by, From, Verkäufer, Rechnungssteller,
      Rechnungsersteller, Lieferant, Vendeur, Fournisseur, Émetteur, Proveedor, Emisor, Fornitore, Leverancier,
      Säljare, Selger, Sælger, Sprzedawca,
      請求元, 発行者, 销售方名称, 销售方, 卖方, 賣方, 供应商,
      ผู้ขาย,
      ספק, מאת,
      البائع, اسم البائع, المورد]
    not_labels: &other_parties [Ship to, Shipping address, Deliver to, Delivery address, Contact, Bank, Lieferadresse,
      Lieferanschrift, Warenempfänger, Zahlungsempfänger, Art Nr, Referenz, Adresse de livraison]
    xml:
      - /*/AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName
      - /*/AccountingSupplierParty/Party/PartyName/Name
      - SellerTradeParty/Name
  buyer:
    description: The name of the customer that the invoice is addressed to
    type: text
    labels: [Bill to, Billed to, Invoice to, Invoiced to, Sold to, Buyer, Käufer/Leistungsempfänger,
      Rechnungsempfänger, Käufer, Facturé à, Facturer à, Acheteur, Facturar a, Customer name, Customer, Client,
      Billing address, Invoice address, Rechnungsadresse, Rechnungsanschrift, Adresse de facturation, Factuuradres,
      Kunde, Cliente, Klant, Kund, Nabywca, Issued to, Recipient, To,
      請求先, 宛先, 购买方名称, 购买方, 买方, 買方, 買受人, 客户,
      ผู้ซื้อ, ชื่อลูกค้า, ลูกค้า,
      לכבוד, שם הלקוח, לקוח,
      المشتري, اسم العميل, العميل]
    not_labels: *other_parties
    xml:
      - /*/AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName
      - /*/AccountingCustomerParty/Party/PartyName/Name
      - BuyerTradeParty/Name
  currency:
    description: The currency that the invoice is billed in
    format: currency
    labels: [Currency, Invoice currency, Währung, Beträge in, Devise, Moneda, Valuta, Waluta, Amounts are in,
      通貨, 币种, 幣別, สกุลเงิน, מטבע, العملة]
    xml: [/*/DocumentCurrencyCode, InvoiceCurrencyCode]
  net:
    description: The amount before tax, after any discount and shipping
    type: decimal
    labels: [Total before tax, Total before VAT, Total excl. VAT, Total excl. tax, Total excl. GST, Total ex VAT,
      Net total, Total net, Net amount, Untaxed amount, Taxable amount, Rechnungssumme ohne USt., Rechnungssumme netto,
      Nettobetrag, Nettosumme, Summe netto, Gesamt netto, Total HT, Total hors taxes, Base imponible, Imponibile,
      Totaal excl. btw, Exclusief btw, Summa exkl. moms, Sum ekskl. mva, Beløb ekskl. moms, Excl. VAT, Excl. tax, Net, Nett, Netto,
      Taxable value, Total goods, Value of goods, Goods value, Items total, Sum of items, Subtotal, Merchandise, Goods,
      Zwischensumme, Sous-total, Subtotaal, Positionssumme, Summe, Total,
      税抜合計, 税抜金額, 不含税金额, 合计金额, 銷售額合計, 未稅金額, 小計, 小计, 合计,
      มูลค่าก่อนภาษี, ราคาก่อนภาษี, รวมเป็นเงิน, รวมเงิน,
      סה״כ לפני מע״מ, סכום ביניים,
      الإجمالي قبل الضريبة, الإجمالي غير شامل الضريبة, المجموع الفرعي]
    not_labels: &other_sums [Carried, Brought, Previous, Deposit, Payment, Payments,
      Discount, Cash, Change, Weight, Quantity, Übertrag,
      Skonto, Rabatt, Anzahlungen, Zuschläge, Abschläge, Acompte, Remise,
      前回, 繰越, 入金, 値引, 折扣, ส่วนลด, הנחה, الخصم]
    xml:
      - /*/LegalMonetaryTotal/TaxExclusiveAmount
      - ApplicableHeaderTradeSettlement/*/TaxBasisTotalAmount[not(@currencyID != //InvoiceCurrencyCode)]
      - ApplicableSupplyChainTradeSettlement/*/TaxBasisTotalAmount[not(@currencyID != //InvoiceCurrencyCode)]
  tax:
    description: The total tax
    type: decimal
    labels: [Total tax, Tax total, Total VAT, VAT total, Total GST, Total taxes, USt. gesamt, Summe Umsatzsteuer,
      Total TVA, Total taxes, Total IVA, Tax amount, VAT amount, Steuerbetrag, Montant TVA, Sales tax, VAT, GST, HST, IGST,
      Tax, Taxes, Umsatzsteuer, Mehrwertsteuer, USt., MwSt., TVA, IVA, BTW, Moms, MVA, ALV, Value added tax, Consumption tax,
      消費税合計, 消費税額, 消費税等, 消費税, 合计税额, 營業稅, 税额, 稅額,
      ภาษีมูลค่าเพิ่ม,
      סה״כ מע״מ, מע״מ,
      إجمالي الضريبة, ضريبة القيمة المضافة, الضريبة]
    not_labels: [Before, Excl., Incl., With, Without, Ohne, Hors, Netto, Brutto, Rate, No., ID,
      税率, 対象, לפני, כולל, قبل, شامل]
    xml:
      - /*/TaxTotal/TaxAmount[not(@currencyID != /*/DocumentCurrencyCode)]  # it may be given in a second currency too
      - ApplicableHeaderTradeSettlement/*/TaxTotalAmount[not(@currencyID != //InvoiceCurrencyCode)]
      - ApplicableSupplyChainTradeSettlement/*/TaxTotalAmount[not(@currencyID != //InvoiceCurrencyCode)]
  total:
    description: The grand total including tax, whatever has been paid already
    type: decimal
    required: true
    labels: [Grand total, Total with tax, Total incl. VAT, Total incl. tax, Total incl. GST, Invoice total,
      Total this invoice, Total current charges, Total new charges, Total amount, Invoice amount, Final amount,
      Gross total, Gross amount, Total credit, Bruttosumme, Rechnungssumme brutto, Rechnungsbetrag,
      Gesamtbetrag, Gesamtsumme, Bruttobetrag, Endbetrag, Total TTC, Total factura, Importe total, Totale fattura,
      Summe inkl. USt., Summe inkl. MwSt., Totaal incl. btw, Factuurbedrag, Total, Totaal, Totale, Totalt, Razem, Gesamt, Brutto, Gross,
      Total charges, Current charges, New charges, Total due, Total payable,
      Total to pay, To pay, Please pay, Att betala, Å betale, At betale, Do zapłaty, Te betalen, Due payable, Amount payable,
      Zahlbetrag, Net à payer, Amount due, Balance due,
      税込合計, 合計金額, 价税合计, 總計, 总计, 請求金額, 請求額, 合計, 小写,
      จำนวนเงินรวมทั้งสิ้น, รวมทั้งสิ้น, ยอดสุทธิ, ยอดรวม,
      סה״כ כולל מע״מ, סה״כ לתשלום, סה״כ,
      الإجمالي شامل الضريبة, الإجمالي المستحق, المبلغ الإجمالي, الإجمالي]
    not_labels: *other_sums
    xml:
      - /*/LegalMonetaryTotal/TaxInclusiveAmount
      - GrandTotalAmount[not(@currencyID != //InvoiceCurrencyCode)]
  line_items:
    description: One entry for each billed line
    xml: [/*/InvoiceLine, /*/CreditNoteLine, IncludedSupplyChainTradeLineItem]
    items:
      description:
        description: What was sold
        type: text
        labels: [Description, Item description, Details, Product, Service, Item, Items, Activity, Particulars, Work,
          Beschreibung, Bezeichnung, Artikelbeschreibung, Leistung, Produkt, Artikel, Désignation, Libellé, Concepto,
          Descripción, Descrizione, Descrição, Omschrijving, Benämning, Beskrivning, Beskrivelse, Nazwa, Title,
          品名, 品目, 摘要, 内容, 项目名称, 商品名称, 項目,
          รายการ, รายละเอียด, תיאור, פריט, البيان, الوصف, الصنف]
        xml: [./Item/Name, ./Item/Description, SpecifiedTradeProduct/Name]
      quantity:
        description: How many or how much
        type: decimal
        labels: [Quantity, Hours, Hrs, Units, Menge, Anzahl, Qté, Quantité, Cantidad, Quantità, Qtà, Quantidade,
          Aantal, Antal, Antall, Ilość, Shipped, Ship, Amount,
          数量, 數量, จำนวน, כמות, الكمية]
        xml: [./InvoicedQuantity, ./CreditedQuantity, BilledQuantity]
      unit_price:
        description: The price of one unit
        type: decimal
        labels: [Unit price, Unit cost, Price each, Price, Rate, Each, Einzelpreis, Nettopreis, Preis/Einheit, Preis,
          Prix unitaire, P.U. HT, P.U., Prix, Precio, Precio unitario, Prezzo, Preço, Prijs, Prijs per stuk, À-pris,
          Pris, Enhetspris, Cena,
          単価, 单价, 單價, ราคาต่อหน่วย, ราคา, מחיר ליחידה, מחיר, سعر الوحدة, السعر]
        xml: [./Price/PriceAmount, NetPriceProductTradePrice/ChargeAmount]
      amount:
        description: The line's amount
        type: decimal
        labels: [Line total, Net amount, Total, Amount, Extended price, Ext. price, Extension, Fee,
          Value, Subtotal, Nettobetrag,
          Gesamtpreis, Gesamtbetrag, Zeilenbetrag, Betrag, Gesamt, Entgelt, Summe, Montant HT, Total HT, Prix HT, Montant, Importe, Importo,
          Totale, Valor, Bedrag, Totaal, Belopp, Beløp, Beløb, Wartość, Net, Price,
          金額, 金额, จำนวนเงิน, סכום, סה״כ, القيمة, المبلغ, الإجمالي]
        xml: [./LineExtensionAmount, LineTotalAmount]
rules:
  - abs(net + tax - total) <= 0.02
  - check: due_date >= issue_date
    message: The due date is before the issue date
  - check: abs(sum(line_items.amount) - net) <= 0.05
    level: warn
    message: The lines do not add up to the net amount
