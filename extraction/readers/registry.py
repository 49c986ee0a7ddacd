"""Every reader. The free ones run on each document, in this order."""

from __future__ import annotations

from extraction.core.records import Witness
from extraction.readers.base import Cost, Reader
from extraction.readers.free.label import read_labels
from extraction.readers.free.layout import read_layout
from extraction.readers.free.parties import read_names
from extraction.readers.free.solver import solve
from extraction.readers.free.table.reader import read_tables
from extraction.readers.free.xml import read_xml

READERS = [
    Reader("layout", "the layout of earlier documents", Cost.FREE, Witness.LAYOUT, read_layout),
    Reader("correction", "a correction of an earlier document", Cost.FREE, Witness.LAYOUT),
    Reader("solver", "the caption", Cost.FREE, Witness.CAPTION, solve),
    Reader("label", "the caption", Cost.FREE, Witness.CAPTION, read_labels),
    Reader("table", "the table's heading", Cost.FREE, Witness.CAPTION, read_tables),
    Reader("place", "its place on the page", Cost.FREE, Witness.PLACE, read_names),
    Reader("xml", "the XML", Cost.FREE, Witness.XML, read_xml),
]
