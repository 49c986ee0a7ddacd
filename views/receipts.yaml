name: Receipts
columns:
  company:
    description: The name of the company that issued the receipt
    type: text
    required: true
    place: top
  date:
    description: The date of the purchase
    type: date
    required: true
    labels: [Date, Datum, Fecha, Data]
    not_labels: [Valid, Expires, Expiry, Return, Until]
  address:
    description: The shop's full postal address
    type: text
  total:
    description: The final total amount to pay, after tax and rounding
    type: decimal
    required: true
    labels: [Rounded total, Total rounded, Grand total, Total payable, Total due, Amount due, To pay, Nett total,
      Total incl. tax, Total amount, Total, Zu zahlen, Summe, Gesamt, Total TTC, Totale, Totaal]
    not_labels: [Subtotal, Cash, Tendered, Change, Savings, Discount, Quantity, Items, Points]
