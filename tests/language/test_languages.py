import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import extraction
from extraction.language import languages

CROATIAN = r"""
[currencies]
signs = { kn = "HRK" }

[names]
legal_forms = 'd\.o\.o'

[descriptions]
leading_nouns = { decimal = "iznos" }
"""
PROBE = """
from extraction.schema.describing.cues import type_cue
from extraction.values.mention import Kind
from extraction.values.names import has_legal_form
from extraction.values.scanner import Scanner

scanner = Scanner(["14. rujna 2021.", "1.250,00 kn"])
print([m.value for m in scanner.in_line(Kind.DATE, 0)], [m.value for m in scanner.in_line(Kind.CURRENCY, 1)])
print(has_legal_form("Galeb d.o.o."), type_cue("x", "Iznos poreza").type)
"""


def test_a_language_is_added_by_adding_its_file(tmp_path):
    package = shutil.copytree(Path(extraction.__file__).parent, tmp_path / "extraction")

    def probe():
        env = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", PROBE], cwd=tmp_path, env=env, text=True).splitlines()

    assert probe() == ["[] []", "False text"]
    (package / "language" / "hr.toml").write_text(CROATIAN, encoding="utf-8")
    assert probe() == ["['2021-09-14'] ['HRK']", "True decimal"]


def test_english_explains_every_entry_that_another_language_has():
    def paths(file):
        return {f"{section}.{name}" for section, entries in file.items() for name in entries}

    for code, file in languages().items():
        assert re.fullmatch("[a-z]{2,3}", code)
        assert paths(file) <= paths(languages()["en"]), code
