"""Finds the JSON answer in what a model wrote."""

import json
import re
from collections.abc import Iterator

from pydantic import BaseModel, ValidationError

# Fractions are kept as printed, so no digit passes through a float. Whole numbers stay numbers if the shape allows.
_DECODERS = (
    json.JSONDecoder(parse_float=str, parse_constant=str, strict=False),
    json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False),
)
_OBJECT = re.compile(r'\{\s*["}]')


class NoAnswerError(Exception):
    """The text holds no single JSON object of the shape."""


def find_answer(text: str, shape: type[BaseModel]) -> str:
    """The one object of that shape in the text, as plain JSON: without thoughts, fences or chat around it."""
    if not text.lstrip().startswith("{"):
        text = text.rpartition("</think>")[2].partition("<think>")[0]
    answers, problem = set(), "the reply holds no JSON object"
    for source in _objects(text):
        try:
            answers.add(_conform(source, shape))
        except NoAnswerError as error:
            problem = str(error)
    if len(answers) != 1:
        raise NoAnswerError("the reply holds several different answers" if answers else problem)
    return answers.pop()


def _objects(text: str) -> Iterator[str]:
    """Outermost objects only: a record inside a broken answer must not pass for the answer."""
    end = 0
    while match := _OBJECT.search(text, end):
        try:
            end = _DECODERS[1].raw_decode(text, match.start())[1]
        except (ValueError, RecursionError):
            return
        yield text[match.start() : end]


def _conform(source: str, shape: type[BaseModel]) -> str:
    keys = {field.alias or name for name, field in shape.model_fields.items()}
    for decoder in _DECODERS:
        try:
            data = decoder.decode(source)
            if keys and keys.isdisjoint(data):  # it would pass for "everything is absent" where fields have defaults
                raise NoAnswerError("the reply has none of the keys that were asked for")
            return shape.model_validate(data).model_dump_json(by_alias=True)
        except ValueError as error:
            problem = _first_problem(error)
    raise NoAnswerError(f"the reply is not of the shape asked for: {problem}")


def _first_problem(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return "it is not valid text"
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
