"""Every reader. The free ones run on each document, in this order; `loop.ladder` says when the others are asked."""

from __future__ import annotations

from extraction.core.records import Witness
from extraction.readers.base import Cost, Reader
from extraction.readers.free.label import read_labels
from extraction.readers.free.layout import read_layout
from extraction.readers.free.parties import read_names
from extraction.readers.free.solver import solve
from extraction.readers.free.table.reader import read_tables
from extraction.readers.free.xml import read_xml
from extraction.readers.model.focus import read_closely
from extraction.readers.model.look import look_again
from extraction.readers.model.pictures import read_crops, read_pictures
from extraction.readers.model.short import read_short
from extraction.readers.model.whole import read_again, read_blind, read_second

_PROVEN = (Witness.LAYOUT, Witness.PLACE)
"""A proven layout stands in for the model that taught it, at a place that its teachers showed to be the right one."""
_CAPABLE = (Witness.MODEL, Witness.SECOND_READER)
"""A capable model also sees where a value ends, and whether there is one at all."""

LAYOUT = Reader("layout", "the layout of earlier documents", Cost.FREE, _PROVEN, read_layout)
CORRECTION = Reader("correction", "a correction of an earlier document", Cost.FREE, _PROVEN)
PRECEDENT = Reader("precedent", "an earlier document of this layout", Cost.FREE, (Witness.PRECEDENT,))
MODEL = Reader("model", "the model", Cost.CALL, _CAPABLE, read_blind)
SHORT = Reader("short", "the model", Cost.CALL, (Witness.MODEL,), read_short)
PICTURE = Reader("picture", "the model", Cost.CALL, (*_CAPABLE, Witness.PICTURE), read_pictures)
SECOND = Reader("second", "the second model", Cost.CALL, _CAPABLE, read_second)
LOOK = Reader("look", "a second look", Cost.CALL, (Witness.SECOND_LOOK,), look_again)
CROP = Reader("crop", "the model", Cost.RETRY, (Witness.PICTURE,), read_crops)
FOCUS = Reader("focus", "the model", Cost.RETRY, _CAPABLE, read_closely)
WIDE = Reader("wide", "the model", Cost.RETRY, _CAPABLE, read_again)
OFFER = Reader("offer", "an agent", Cost.FREE, ())
CRITIC = Reader("critic", "someone's doubt", Cost.FREE, ())

LEARNED = (LAYOUT.name, PRECEDENT.name, CORRECTION.name)
"""The readers whose word rests on other rows."""

READERS = [
    LAYOUT,
    Reader("solver", "the caption", Cost.FREE, (Witness.CAPTION,), solve),
    Reader("label", "the caption", Cost.FREE, (Witness.CAPTION,), read_labels),
    Reader("table", "the table's heading", Cost.FREE, (Witness.CAPTION,), read_tables),
    Reader("place", "the place on the page", Cost.FREE, (Witness.PLACE,), read_names),
    Reader("xml", "the XML", Cost.FREE, (Witness.XML,), read_xml),
    *(CORRECTION, PRECEDENT, MODEL, SHORT, PICTURE, SECOND, LOOK, CROP, FOCUS, WIDE, OFFER, CRITIC),
]


def named(name: str) -> Reader:
    """The reader that signed a reading. One that only an earlier release had is no witness of anything."""
    for reader in READERS:
        if reader.name == name:
            return reader
    return Reader(name, "an earlier reading", Cost.CALL, ())
