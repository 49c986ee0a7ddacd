"""Every example in the README and the docs, page by page and in order, in a folder with views/ and fixtures/.

| Block | Is |
| --- | --- |
| python | Run. A page's blocks share their names. |
| console | Run, each `$ ` line. It must exit with 0, or with N where it ends in `# exits N`. |
| yaml, toml, json | Loaded: a whole view is compiled, and model settings are checked. |
| any, with title="NAME" | Saved as that file, for the examples after it. |
| sh, text, indented | Not run, as for a server that never exits; its `metaviews` commands and options must exist. |

Whichever model an example names, but for `none`, the scripted one answers.
"""

import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest
import typer
from ruamel.yaml import YAML

from extraction.cli.app import build
from extraction.models import settings
from extraction.models.config import Config
from extraction.schema.compile import compile_view
from extraction.schema.load import load_text
from tests.docs.examples import PAGES, blocks, split

LOCAL_PROGRAMS = {"cat", "cp", "echo", "grep", "head", "ls", "mkdir", "mv", "printf", "rm", "sed", "tail", "wc"}


@pytest.fixture
def reader(checkout, endpoint, metaviews, monkeypatch):
    def scripted(name, section):
        return None if name.lower() == "none" else settings.Endpoint(name, name, endpoint.url, prices=section.prices)

    monkeypatch.setattr(settings, "_endpoint", scripted)
    monkeypatch.setitem(sys.modules, "example", ModuleType("example"))
    return Reader(metaviews, monkeypatch)


class Reader:
    """Does what a page says."""

    def __init__(self, metaviews, monkeypatch):
        self._metaviews, self._monkeypatch = metaviews, monkeypatch

    def follow(self, block):
        if block.title:
            Path(block.title).parent.mkdir(parents=True, exist_ok=True)
            Path(block.title).write_text(block.text, encoding="utf-8")
        ways = {"python": self._python, "console": self._console, "yaml": _yaml, "toml": _toml, "json": _json}
        try:
            ways.get(block.language, _check_spelling)(block)
        except Exception as error:
            error.add_note(f"In the example at {block.place}")
            raise

    def _python(self, block):
        exec(compile("\n" * block.line + block.text, block.page, "exec"), vars(sys.modules["example"]))

    def _console(self, block):
        assert block.commands(), "A console block's commands start with `$ `."
        for line in block.commands():
            expected = re.search(r"# exits (\d+)", line)
            status, output = self._type(line)
            assert status == (int(expected[1]) if expected else 0), f"$ {line}\n{output}"

    def _type(self, line):
        words, rest = split(line)
        while words and (words[0] == "export" or re.match(r"\w+=", words[0])):
            name, is_set, value = words.pop(0).partition("=")
            if is_set:
                self._monkeypatch.setenv(name, value)
        words = words[2:] if words[:2] == ["uv", "run"] else words
        if not words:
            return 0, ""
        if words[0] != "metaviews":
            return _shell(line)
        done = self._metaviews(*map(os.path.expandvars, words[1:]))
        return _shell(f"cat {rest}", done.out) if rest and not done.status else (done.status, done.out + done.err)


def _shell(line, given=""):
    """No example may install anything, or reach another machine."""
    rest = line
    while rest:
        words, rest = split(rest)
        assert words and words[0] in LOCAL_PROGRAMS, f"`{line}` cannot be run here. Put it in an sh block."
        rest = split(rest.lstrip(">"))[1] if rest.startswith(">") else rest
        rest = rest.lstrip("|&;")
    done = subprocess.run(["sh", "-c", line], input=given, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def _yaml(block):
    if {"name", "columns"} <= set(YAML(typ="safe").load(block.text)):
        compile_view(load_text(block.text, block.place, Path.cwd()))


def _toml(block):
    if {"extractor", "checker"} & set(data := tomllib.loads(block.text)):
        Config.model_validate(data)


def _json(block):
    json.loads(block.text)


def _check_spelling(block):
    for line in block.commands():
        if found := re.match(r"\s*(?:\$ )?(?:uv run )?metaviews ([a-z][^#|]*)", line):
            command, words = typer.main.get_command(build()), found[1].split()
            while words and hasattr(command, "commands") and re.match(r"[a-z][a-z_-]*$", words[0]):
                assert words[0] in command.commands, f"There is no such command: {line}"
                command = command.commands[words.pop(0)]
            known = {option for parameter in command.params for option in (*parameter.opts, *parameter.secondary_opts)}
            assert set(re.findall(r"(?<![\w-])--[a-z][\w-]*", found[1])) <= known | {"--help"}, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, reader):
    for block in blocks(page):
        reader.follow(block)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "example",
    [
        "```python\nimport extraction\nextraction.Workspace().grid('Nothing')\n```",
        "- In a list:\n\n  ```console\n  $ metaviews run invoices \\\n      no-such-folder\n  ```",
        "```console\n$ metaviews --version | grep something-else\n```",
        "```sh\nmetaviews run invoices inbox --no-such-option\n```",
        "```yaml\nname: A\ncolumns: {a: {description: A, type: nothing}}\n```",
    ],
)
def test_broken_example_is_caught(example, reader, checkout):
    (page := checkout / "page.md").write_text(example, encoding="utf-8")
    (block,) = blocks(page)
    with pytest.raises(Exception, match=r"In the example at page\.md"):
        reader.follow(block)
