"""The class that instructor validates a reply with."""

import functools
import json
from typing import Any, Self

import instructor
from instructor.utils import extract_json_from_codeblock
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator


class _Forgiving(BaseModel):
    """Allows for what models write when the endpoint does not hold them to the schema."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    @classmethod
    def model_validate_json(cls, json_data: object, **options: Any) -> Self:
        """Instructor calls this with the reply's text, or with the arguments of its tool call."""
        text = json_data if isinstance(json_data, str) else json.dumps(json_data)
        options["strict"] = False  # "2" is as good as 2
        return super().model_validate_json(_with_every_digit(_without_chat(text)), **options)

    @model_validator(mode="before")
    @classmethod
    def _answers_the_question(cls, data: object) -> object:
        """Where fields have defaults, any other object would pass for "everything is absent"."""
        keys = {field.alias or name for name, field in cls.model_fields.items()}
        if keys and isinstance(data, dict) and keys.isdisjoint(data):
            raise ValueError("it has none of the keys that were asked for")
        return data


@functools.lru_cache(maxsize=256)
def response_model(shape: type[BaseModel]) -> Any:
    """A class with the schema of `shape`. Deriving it takes milliseconds, so it is kept."""
    return instructor.openai_schema(type(shape.__name__, (shape, _Forgiving), {"__doc__": shape.__doc__}))


def why_invalid(error: BaseException) -> str:
    """Never repeats the reply, which quotes a document."""
    if not isinstance(error, ValidationError):
        return "the reply holds no single JSON object"
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"])) or "as a whole"
    return f"the reply is not of the shape asked for: {place}: {first['msg'].removeprefix('Value error, ')}"


def _without_chat(text: str) -> str:
    """The JSON, without thoughts, fences or remarks around it."""
    text = text.strip()
    if text.startswith("{") and text.endswith("}"):
        return text
    return extract_json_from_codeblock(text.rpartition("</think>")[2].partition("<think>")[0])


def _with_every_digit(text: str) -> str:
    """A bare 119.00 becomes "119.00": as a float it would lose its zeros, and a long number its last digits."""
    return json.dumps(json.loads(text, parse_float=str, parse_constant=str, strict=False))
