# Payables that are checked against your vendors and orders, with a layout for two accounting programs.
# The headings follow each program's template for importing bills. Neither layout has been tried on a live account:
# compare it with the template that your own account offers, and import one bill first.
name: Ledger
extends: payables
locale: en_GB
columns:
  vendor_id: {formula: vendor.Id}
  vendor_name: {formula: vendor.Name}  # as the ledger spells it, or the import would create a second vendor
  account: {formula: vendor.Account}
  category: {formula: vendor.Category}
  xero_tax: {formula: vendor.`Xero tax`}
  quickbooks_tax: {formula: vendor.`QuickBooks tax`}
lookups:
  - {name: vendor, file: vendors.csv, columns: {seller: Name}, match: name, message: Unknown vendor}
  - {name: order, file: orders.csv, columns: {purchase_order: Order}, message: No such open order}
rules:
  - {check: total <= order.Amount, message: More than was ordered}
exports:
  # One line a bill, so that freight and discounts cannot be lost between its items. Import both as tax inclusive.
  xero:
    where: document_type != 'receipt'
    dates: DD/MM/YYYY
    columns:
      "*ContactName": coalesce(vendor_name, seller)
      EmailAddress:
      POAddressLine1:
      POAddressLine2:
      POAddressLine3:
      POAddressLine4:
      POCity:
      PORegion:
      POPostalCode:
      POCountry:
      "*InvoiceNumber": invoice_number
      "*InvoiceDate": issue_date
      "*DueDate": coalesce(due_date, issue_date)
      Total: signed_total
      InventoryItemCode:
      Description: coalesce(purchase_order, document_type)
      "*Quantity": 1
      "*UnitAmount": signed_total
      "*AccountCode": account
      "*TaxType": xero_tax
      TaxAmount: if(signed_total < 0, -abs(tax), tax)
      TrackingName1:
      TrackingOption1:
      TrackingName2:
      TrackingOption2:
      Currency: currency
  quickbooks:
    where: document_type = 'invoice'  # enter credit notes as supplier credits
    dates: DD/MM/YYYY
    columns:
      "*BillNo": invoice_number
      "*Supplier": coalesce(vendor_name, seller)
      "*BillDate": issue_date
      "*DueDate": coalesce(due_date, issue_date)
      Terms:
      Location:
      Memo: purchase_order
      "*Account": category
      LineDescription:
      "*LineAmount": total
      LineTaxCode: quickbooks_tax
      LineTaxAmount: tax
      Currency: currency
