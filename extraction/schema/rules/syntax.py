"""The rule language, from text to a tree. Nothing here is ever run as Python."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from extraction.schema.suggest import suggestion

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
FUNCTIONS = {"abs": (1,), "round": (1, 2), "length": (1,), "today": (0,), "days": (2,), "sum": (1,), "count": (1,)}
FUNCTIONS |= {"if": (3,), "coalesce": (2, 3, 4)}
MAX_TOKENS = 300

_KEYWORDS = ("and", "or", "not", "in", "is", "null", "true", "false", "between")
_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*", "÷": "/"}
_TOKEN = re.compile(
    r"""(?P<date>\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d)?)?)
      | (?P<number>\d+(?:_\d{3})*(?:\.\d+)?|\.\d+)
      | (?P<name>`(?:[^`]|``)+`)
      | (?P<text>"[^"]*"|'[^']*'|[“„][^“”]*[”“]|‘[^’]*’)
      | (?P<word>[^\W\d]\w*)
      | (?P<sign>==|!=|<>|<=|>=|[-+*/=<>(),.\[\]≠≤≥−–×÷])""",
    re.VERBOSE,
)


class RuleError(ValueError):
    """What is wrong with a rule, worded to follow `rule "..."`."""


@dataclass(frozen=True, slots=True)
class Node:
    op: str
    """`column`, a literal's kind, an operator or a function."""
    text: str
    """This part of the rule as it was written."""
    args: tuple[Node, ...] = ()
    value: str = ""
    """A literal, or a column's name."""
    field: str | None = None

    def walk(self) -> Iterator[Node]:
        yield self
        for arg in self.args:
            yield from arg.walk()

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(node.value for node in self.walk() if node.op == "column"))

    @property
    def branches(self) -> tuple[Node, ...]:
        """The values among which `if` or `coalesce` chooses."""
        return {"if": self.args[1:], "coalesce": self.args}.get(self.op, ())


class _Token(NamedTuple):
    kind: str
    value: str
    start: int
    end: int


@lru_cache(maxsize=1024)
def parse_rule(text: str, names: tuple[str, ...]) -> Node:
    """Parse a rule over the columns called `names`."""
    parser = _Parser(text, names)
    try:
        tree = parser.either()
    except RecursionError:
        raise RuleError("is nested too deeply. Split it into several rules.") from None
    parser.expect("end")
    return tree


def parse_formula(text: str, names: tuple[str, ...]) -> Node:
    return _as_text(parse_rule(text, names))


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _tokens(text: str, names: tuple[str, ...]) -> Iterator[_Token]:
    # Names such as `Total (€)` are recognised bare, the longest first.
    odd = sorted((name for name in names if name[0].isalpha() and not name.isidentifier()), key=len, reverse=True)
    bare = re.compile("(?:" + "|".join(map(re.escape, odd)) + r")(?!\w)" if odd else "(?!)")
    at = 0
    while (at := len(text) - len(text[at:].lstrip())) < len(text):
        match = bare.match(text, at) or _TOKEN.match(text, at)
        if not match:
            raise RuleError(
                f'cannot be read from "{text[at:]}". Close any quote, and put an unusual name in backticks.'
            )
        kind, value = match.lastgroup or "word", match[0]
        if kind in ("name", "text"):
            value = value[1:-1].replace("``", "`")
        elif kind == "sign":
            kind = _SPELLINGS.get(value, value)
        elif value.lower() in _KEYWORDS and (value not in names or value.islower()):
            kind = value.lower()
        yield _Token(kind, value, at, match.end())
        at = match.end()
    yield _Token("end", "", at, at)


class _Parser:
    def __init__(self, text: str, names: tuple[str, ...]) -> None:
        self.text, self.names, self.at = text, names, 0
        self.tokens = list(_tokens(text, names))
        if len(self.tokens) > MAX_TOKENS * 10 or sum(t.kind not in ("text", ",") for t in self.tokens) > MAX_TOKENS:
            raise RuleError("is too long. Split it into several rules, or use a lookup.")

    def take(self, *kinds: str) -> _Token | None:
        if self.tokens[self.at].kind not in kinds:
            return None
        self.at += 1
        return self.tokens[self.at - 1]

    def expect(self, *kinds: str, what: str = "") -> _Token:
        if token := self.take(*kinds):
            return token
        found = self.tokens[self.at]
        what = what or ("an operator" if kinds == ("end",) else f'"{kinds[0]}"')
        hint = " Write numbers like 10000.50, without commas." if found.kind == "," else ""
        where = "ends" if found.kind == "end" else f'has "{self.text[found.start : found.end]}"'
        raise RuleError(f"{where} where {what} should be.{hint}")

    def node(self, op: str, start: int, *args: Node, value: str = "", field: str | None = None) -> Node:
        return Node(op, self.text[self.tokens[start].start : self.tokens[self.at - 1].end], args, value, field)

    def either(self) -> Node:
        start, tree = self.at, self.both()
        while self.take("or"):
            tree = self.node("or", start, tree, self.both())
        return tree

    def both(self) -> Node:
        start, tree = self.at, self.negation()
        while self.take("and"):
            tree = self.node("and", start, tree, self.negation())
        return tree

    def negation(self) -> Node:
        start = self.at
        return self.node("not", start, self.negation()) if self.take("not") else self.comparison()

    def comparison(self) -> Node:
        start, left = self.at, self.sum()
        if self.take("is"):
            negated = self.take("not")
            self.expect("null")
            tree = self.node("is null", start, left)
        elif (negated := self.take("not")) or self.tokens[self.at].kind in ("in", "between"):
            tree = self.membership(start, left)
        else:
            return self.chain(start, left)
        return self.node("not", start, tree) if negated else tree

    def membership(self, start: int, left: Node) -> Node:
        if self.expect("in", "between").kind == "between":
            low, _, high = self.sum(), self.expect("and"), self.sum()
            return self.node("and", start, self.node(">=", start, left, low), self.node("<=", start, left, high))
        if opened := self.take("(", "["):
            options = self.arguments(")" if opened.kind == "(" else "]")
            return self.node("in", start, left, *map(_as_text, options))
        return self.node("within", start, left, self.atom())

    def chain(self, start: int, left: Node) -> Node:
        """`0 <= a <= 9` means both comparisons."""
        tree = None
        while sign := self.take(*COMPARISONS):
            right = self.sum()
            link = self.node(sign.kind, start, left, _as_text(right) if sign.kind in ("=", "!=") else right)
            tree, left = self.node("and", start, tree, link) if tree else link, right
        return tree or left

    def sum(self) -> Node:
        start, tree = self.at, self.product()
        while sign := self.take("+", "-"):
            tree = self.node(sign.kind, start, tree, self.product())
        return tree

    def product(self) -> Node:
        start, tree = self.at, self.atom()
        while sign := self.take("*", "/"):
            tree = self.node(sign.kind, start, tree, self.atom())
        return tree

    def arguments(self, closer: str) -> list[Node]:
        if self.take(closer):
            return []
        args = [self.either()]
        while self.take(","):
            args.append(self.either())
        self.expect(closer)
        return args

    def atom(self) -> Node:
        start = self.at
        if self.take("-"):
            return self.node("negative", start, self.atom())
        if self.take("("):
            inner, _ = self.either(), self.expect(")")
            return inner
        if self.take("null"):
            raise RuleError('compares with null. Write "is null" or "is not null".')
        token = self.expect("number", "date", "true", "false", "text", "name", "word", what="a column or a value")
        if token.kind == "word" and self.take("("):
            return self.call(start, token.value.lower())
        if token.kind in ("word", "name") or (token.kind == "text" and token.value in self.names):
            return self.column(start, token.value)
        return self.node(token.kind, start, value=token.value)

    def call(self, start: int, name: str) -> Node:
        if name not in FUNCTIONS:
            raise RuleError(f'calls "{name}", which is not a function. {suggestion(name, FUNCTIONS, "functions")}')
        args = self.arguments(")")
        if len(args) not in FUNCTIONS[name]:
            raise RuleError(f"gives {name}() {len(args)} values; it takes {' or '.join(map(str, FUNCTIONS[name]))}.")
        return self.node(name, start, *(map(_as_text, args) if name in ("if", "coalesce") else args))

    def column(self, start: int, name: str) -> Node:
        if name not in self.names:
            quotes = " Text needs quotes." if self.tokens[start - 1].kind in ("=", "!=", "[", ",") else ""
            raise RuleError(f'uses "{name}", which is not a column. {suggestion(name, self.names, "columns")}{quotes}')
        field = self.expect("word", "name", "text", what="a field").value if self.take(".") else None
        return self.node("column", start, value=name, field=field)


def _as_text(node: Node) -> Node:
    """In `method = "card"` the quotes mean text even if a column is called card, since that name needs none."""
    needless = node.op == "column" and node.text[0] in "\"'“„‘" and node.value.isidentifier() and not node.field
    return replace(node, op="text") if needless else node
