"""Whoever changes a table need read only `store/`."""

import ast
import re
from pathlib import Path

import extraction

PACKAGE = Path(extraction.__file__).parent
# Users' own queries run on copies of the rows, in an engine of their own. These are the workspace's tables.
STATEMENT = re.compile(r"\b(INSERT (OR \w+ )?INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA|json_each)\b")


def asks_the_store(node):
    is_call = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("query", "one")
    return is_call and ast.unparse(node.func.value).lower().endswith(("store", "workspace"))


def test_no_module_outside_the_store_holds_its_sql():
    found = []
    for path in set(PACKAGE.rglob("*.py")) - set((PACKAGE / "store").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if asks_the_store(node) or (isinstance(node, ast.Constant) and STATEMENT.search(str(node.value))):
                found.append(f"{path.relative_to(PACKAGE)}:{node.lineno}")
    assert found == []
