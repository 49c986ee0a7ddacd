"""CSV files as people save them."""

import pytest

from extraction.core.errors import UsageError
from extraction.operations.holds.tables import read_table

PLAIN = 'Name,IBAN\n"Müller, Söhne",007\nAcme,\n'
EXPECTED = [{"Name": "Müller, Söhne", "IBAN": "007"}, {"Name": "Acme", "IBAN": ""}]


def read(tmp_path, data):
    (path := tmp_path / "vendors.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_table(path, ["Name", "IBAN"])


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        f"```csv\n{PLAIN}```\n",
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").encode("cp1252"),
        PLAIN.replace("\n", "\r\r\n"),
        "Name\tIBAN\nMüller, Söhne\t007\nAcme\n".encode("utf-16"),
        "sep=;\nName;IBAN\nMüller, Söhne;007\nAcme;\n",
        'Vendors, by name;;\nAs of May;;\n;;\n; NAME ;iban\n;Müller, Söhne;="007"\n\n; NAME ;iban\n;Acme;\n;;\n',
        'IBAN, Name\n007, "Müller, Söhne"\n, Acme',
    ],
)
def test_table_reads_the_same_however_it_was_saved(tmp_path, data):
    assert [record.cells for record in read(tmp_path, data).records] == EXPECTED


def test_records_know_their_lines_and_keep_other_columns(tmp_path):
    table = read(tmp_path, 'Title\n\nName,IBAN,Note\nA,1,"two\nlines"\nB,2,\n')
    assert [(record.line, record.cells["Note"]) for record in table.records] == [(4, "two\nlines"), (6, "")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "is empty"),
        ("Name,IBANN\nA,1\n", ':1: there is no column "IBAN". Did you mean "IBANN"'),
        ("Name,IBAN,iban\nA,1,2\n", 'two columns are called "IBAN"'),
        ("Name,IBAN\nMüller, Söhne,007\n", ":2: this line has 3 values"),
        ('Name,IBAN\n"Acme,1\nBirch,2\n', ":2: a quote opens"),
        (b"PK\x03\x04...", "Save it as .xlsx or CSV"),
    ],
)
def test_table_that_cannot_be_read_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(UsageError, match=message):
        read(tmp_path, data)
