import pytest

import extraction

JAPANESE = """御請求書
北星商事株式会社 御中
請求書番号：A-1042
発行日：令和8年3月5日
お支払期限：令和8年4月30日
発行者：株式会社青葉工房
小計      ¥12,000
消費税(10%)      ¥1,200
ご請求金額(税込)      ¥13,200-
"""
CHINESE = """增值税发票
发票号码：A-1042
开票日期：2026年3月5日
付款截止日期：2026年4月30日
购      名称：南京晨溪文具有限公司
买
方



销      名称：苏州远帆贸易有限公司
售
方
小计 Subtotal      ¥12,000.00
税额 Tax      ¥1,200.00
价税合计 Total      ¥13,200.00
"""
THAI = """ใบกำกับภาษี
เลขที่: A-1042
วันที่: 5 มี.ค. 2569
วันครบกำหนดชำระ: 30/04/69
รวมเป็นเงิน      12,000.00
ภาษีมูลค่าเพิ่ม      1,200.00
จำนวนเงินรวมทั้งสิ้น      13,200.00 บาท
"""
HEBREW = """חשבונית מס
מספר חשבונית: A-1042
תאריך: 05/03/2026
לתשלום עד: 30/04/2026
סה"כ לפני מע"מ      ₪12,000.00
מע"מ      ₪1,200.00
סה"כ לתשלום      ₪13,200.00
"""
ARABIC = """فاتورة ضريبية
رقم الفاتورة: A-1042
تاريخ الفاتورة: ٠٥/٠٣/٢٠٢٦
تاريخ الاستحقاق: ٣٠ أبريل ٢٠٢٦
المجموع الفرعي      ١٢٬٠٠٠٫٠٠
الضريبة      ١٬٢٠٠٫٠٠
الإجمـــالي      ١٣٬٢٠٠٫٠٠ ر.س
"""
INVOICES = {"JPY": JAPANESE, "CNY": CHINESE, "THB": THAI, "ILS": HEBREW, "SAR": ARABIC}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    for currency, text in INVOICES.items():
        (folder / f"{currency}.txt").write_text(text, encoding="utf-8")
    grid = extraction.run("invoices", folder, model="none", workspace=tmp_path_factory.mktemp("workspace"))
    return {row["file"][-7:-4]: row for row in grid.frame().iter_rows(named=True)}


@pytest.mark.parametrize("currency", INVOICES)
def test_the_built_in_view_reads_an_invoice_in_each_script(rows, currency):
    row = rows[currency]
    assert (row["invoice_number"], row["currency"]) == ("A-1042", currency)
    assert (str(row["issue_date"]), str(row["due_date"])) == ("2026-03-05", "2026-04-30")
    assert (row["net"], row["tax"], row["total"]) == (12000, 1200, 13200)


def test_an_upright_caption_and_an_honorific_tell_the_parties_apart(rows):
    assert (rows["CNY"]["seller"], rows["CNY"]["buyer"]) == ("苏州远帆贸易有限公司", "南京晨溪文具有限公司")
    assert (rows["JPY"]["seller"], rows["JPY"]["buyer"]) == ("株式会社青葉工房", "北星商事株式会社")
