import subprocess
import sys

import pytest

from extraction.core.errors import DocumentError
from extraction.documents import child
from extraction.documents.pool import ParserPool
from tests.documents.making import TEXT, invoice, pdf

FAULTY = """
import os, time, extraction.documents.worker as worker
real = worker.parse
faults = {b"crash": lambda: os._exit(139), b"hang": lambda: time.sleep(600)}
worker.parse = lambda data, passwords: faults[data]() if data in faults else real(data, passwords)
"""


@pytest.mark.parametrize(("data", "code"), [(b"crash", "crashed"), (b"hang", "timeout"), (b"", "empty")])
def test_a_file_that_crashes_or_hangs_its_parser_fails_alone(monkeypatch, data, code):
    monkeypatch.setattr(child, "_START", FAULTY + child._START)
    with ParserPool(workers=1, timeout=2) as parsers:
        before, bad, after = (parsers.submit(file) for file in (b"one", data, b"two"))
        with pytest.raises(DocumentError) as raised:
            bad.result()
        assert (before.result().text, raised.value.code, after.result().text) == ("one", code, "two")


def test_passwords_reach_the_parsers():
    with ParserPool(["sesame"]) as parsers:
        assert parsers.submit(pdf(invoice, encrypt="sesame")).result().text == TEXT


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from extraction.documents.pool import ParserPool\n"
        "with ParserPool() as pool: print(pool.submit(b'hello').result().text)",
        encoding="utf-8",
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "hello\n"
