"""Sentences that give orders to whoever reads the document. They are data, and never evidence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from extraction.documents.document import Line
from extraction.language import any_of, pattern

_ORDERS = pattern("orders.sentences")
_CUE = re.compile(any_of("orders.cues"))


def order_lines(lines: Sequence[Line]) -> set[int]:
    """The indexes of the lines that an order takes up, to the end of its sentence."""
    found: set[int] = set()
    for index, line in enumerate(lines):
        if not _CUE.search(line.text.lower()):
            continue
        match = _ORDERS.search(" ".join(following.text for following in lines[index : index + 2]))
        if match and match.start() < len(line.text):
            ends = (i for i in range(index, min(index + 4, len(lines))) if lines[i].text.endswith((".", "!")))
            found.update(range(index, next(ends, index) + 1))
    return found
