import subprocess
import sys
from dataclasses import replace

import pytest

from extraction.core.errors import DocumentError
from extraction.documents import child, codec
from extraction.documents.child import Child
from extraction.documents.parse import parse
from extraction.documents.pool import ParserPool, head_start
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


def test_a_parser_with_a_head_start_is_taken_or_else_ended(monkeypatch):
    started = []
    monkeypatch.setattr(
        "extraction.documents.pool.Child", lambda module: started.append(child := Child(module)) or child
    )
    with head_start(), ParserPool(workers=1) as parsers:
        assert parsers.submit(b"Total 5").result().text == "Total 5"
    with head_start():
        pass
    assert [child.process.poll() is not None for child in started] == [True, True]


def test_a_changed_document_is_packed_anew():
    loaded = codec.load(codec.dump(parse(b"Total 5")))
    assert codec.load(codec.dump(replace(loaded, gaps=("A gap.",)))).gaps == ("A gap.",)
