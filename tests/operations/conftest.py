"""A way for tests to reach the rows of the desk's workspace."""

from dataclasses import dataclass

import pytest

from extraction.operations.addressing import row_of
from extraction.store import rows
from extraction.store.database import Store


@dataclass
class Rows:
    store: Store

    def at(self, file):
        """The first two arguments of every decision."""
        return self.store, row_of(self.store, file)[1]

    def row(self, file):
        return rows.load(*self.at(file))

    def statuses(self, *files):
        return [self.at(file)[1].status for file in files]


@pytest.fixture
def workspace(desk):
    with Store(create=True) as store:
        yield Rows(store)
