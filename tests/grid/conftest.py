import pytest

from tests.conftest import bill

LINES = """\
  lines:
    description: One entry for each billed line
    blocking: false
    items:
      item: {description: What was sold, type: text, labels: [Item]}
      amount: {description: The line's amount, type: decimal, labels: [Amount]}
  issued: {description: The day of issue, type: date, labels: [Issued], blocking: false}
rules:
"""


def itemised(number, **changes):
    net = 100 + 10 * number
    table = (
        f"Issued: 2026-03-14\n\nItem            Amount\nPaper            40.00\nToner            {net - 40}.00\n\nNet:"
    )
    return bill(number, **changes).replace("Net:", table)


@pytest.fixture
def month(desk):
    """Two good bills, a copy, one that misadds and an empty file, the last two in a later batch."""
    import extraction

    desk.edit_view("rules:\n", LINES)
    desk.put("inbox/a.txt", itemised(0).replace("B-1000", "0001000"))
    desk.put("inbox/b.txt", itemised(1))
    desk.put("inbox/copy.txt", itemised(1))
    desk.run(batch="march")
    desk.put("inbox/misadds.txt", itemised(2, total="999.00"))
    desk.put("inbox/nothing.txt", "")
    desk.run(batch="april")
    return extraction.Workspace().grid("Bills")
