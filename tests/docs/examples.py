"""The fenced blocks of the README and the docs."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass
class Block:
    page: Path
    line: int
    """Of the opening fence."""
    language: str
    """Empty for an indented block."""
    title: str | None
    text: str

    @property
    def place(self):
        return f"{self.page.name}:{self.line}"

    def commands(self):
        """The lines to type, with their continuations joined. In a console block, the others are output."""
        lines = re.sub(r"\s*\\\n\s*", " ", self.text).splitlines()
        return [line[2:] for line in lines if line.startswith("$ ")] if self.language == "console" else lines


def blocks(page):
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type in ("fence", "code_block"):
            title = re.search(r'title="([^"]+)"', token.info)
            yield Block(page, token.map[0] + 1, token.info.partition(" ")[0], title and title[1], token.content)


def split(line):
    """A command's words, and what the shell is left to do: the pipe or redirection after them."""
    quoted = r"""(?:[^|>&;#"'\\]|(?<=\S)#|\\.|"(?:[^"\\]|\\.)*"|'[^']*')*"""
    command = re.match(quoted, line)[0]
    rest = line[len(command) :]
    return shlex.split(command), "" if rest.startswith("#") else rest
