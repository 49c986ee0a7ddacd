"""The TOML file in which model settings are saved."""

import difflib
import re
import tomllib
from decimal import Decimal
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError, field_validator

from extraction.core.errors import UsageError
from extraction.models.providers import Output

VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_HEADER = re.compile(r"auth|key|token|secret|cookie", re.IGNORECASE)


class Prices(BaseModel):
    """For a million tokens."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    input: Decimal = Field(ge=0)
    output: Decimal = Field(ge=0)
    cached_input: Decimal | None = Field(default=None, ge=0)
    """Left out, cached tokens cost as much as other input."""


class Section(BaseModel):
    """One model's settings. What is left out comes from its provider."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    model: str | None = None
    base_url: str | None = None
    key_variable: str | None = None
    headers: dict[str, str] = {}
    context_tokens: int | None = Field(default=None, ge=512)
    reply_tokens: int | None = Field(default=None, ge=1)
    concurrency: int | None = Field(default=None, ge=1)
    timeout: float | None = Field(default=None, gt=0)
    output: Output | None = None
    prices: Prices | None = None
    pictures: bool = True
    body: dict[str, JsonValue] = {}

    @field_validator("key_variable")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("give the name of an environment variable, such as MY_API_KEY, and not the key")
        return name

    @field_validator("headers")
    @classmethod
    def _hold_no_secret(cls, headers: dict[str, str]) -> dict[str, str]:
        for name, value in headers.items():
            if _SECRET_HEADER.search(name) and not VARIABLE.search(value):
                raise ValueError(f'keep the value of {name} in the environment, and write "${{VARIABLE}}" here')
        return headers


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    extractor: Section = Section()
    checker: Section = Section()


def read_config(path: Path) -> Config:
    try:
        data = path.read_bytes()
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return Config.model_validate(tomllib.loads(text))
    except OSError as error:
        raise UsageError(f"{path}: cannot read the config file: {error.strerror}. Check the path.") from None
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise UsageError(f"{path}: not a TOML file: {error}. Correct it and save it as UTF-8.") from None
    except ValidationError as error:
        raise UsageError(f"{path}: {_explain(error)}") from None


def _explain(error: ValidationError) -> str:
    """Never repeats a value, which could be a key."""
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    if first["type"] != "extra_forbidden":
        return f"{place}: {first['msg'].removeprefix('Value error, ')}."
    name = str(first["loc"][-1])
    if name in ("key", "api_key", "token"):
        return f"{place}: keys are never saved. Put it in an environment variable, and name that in key_variable."
    known = list((Config, Section, Prices)[len(first["loc"]) - 1].model_fields)
    if close := difflib.get_close_matches(name, known, n=1):
        return f'{place} is not a setting. Did you mean "{close[0]}"?'
    return f"{place} is not a setting. Use one of: {', '.join(known)}."
