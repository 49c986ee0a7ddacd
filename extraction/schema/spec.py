"""What a view file may say. These models check a view, and give editors its JSON Schema."""

from __future__ import annotations

import json
import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic.json_schema import SkipJsonSchema

from extraction.core.records import Json, Level
from extraction.schema.suggest import suggestion
from extraction.schema.view import Precision

TypeName = Literal["text", "integer", "decimal", "boolean", "url", "json", "datetime", "date"]

STORED = "workspace:"
PLAIN_ENTRY = "<item>"
"""Stands as the only field of a list of plain values."""

_TYPE_WORDS = {
    "text": "text string str",
    "integer": "integer int whole_number",
    "decimal": "decimal number float numeric money",
    "boolean": "boolean bool yes_no true_false",
    "url": "url link",
    "json": "json list array object",
    "datetime": "datetime date_time date_and_time timestamp",
    "date": "date",
}
TYPE_NAMES = {word: name for name, words in _TYPE_WORDS.items() for word in words.split()}
_KEY_SYNONYMS = {"minimum": "min", "maximum": "max", "normalized": "normalised", "warning": "warn"}


def fold(word: str) -> str:
    """A keyword however it was typed: `Date & Time` gives `date_time`."""
    folded = re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", word).casefold()).strip("_")
    return _KEY_SYNONYMS.get(folded, folded)


class Misplaced(ValueError):
    """A fault in one key of a mapping, so that the message can point at that key's line."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def _keyword(value: Any) -> Any:
    return fold(value) if isinstance(value, str) else value


def _type_name(value: Any) -> Any:
    return TYPE_NAMES.get(fold(value), value) if isinstance(value, str) else value


def listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _comma_listed(value: Any) -> Any:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def as_mapping(value: Any) -> Any:
    """Columns written as a list, of names, of `name: description` or of long forms with a `name`, become a mapping."""
    if not isinstance(value, list):
        return value
    columns: dict[str, Any] = {}
    for entry in value:
        name_key = next((key for key in entry if fold(key) == "name"), None) if isinstance(entry, dict) else None
        if isinstance(entry, str):
            name, rest = entry, None
        elif name_key and len(entry) > 1:
            name, rest = entry[name_key], {key: item for key, item in entry.items() if key != name_key}
        elif isinstance(entry, dict) and len(entry) == 1:
            ((name, rest),) = entry.items()
        else:
            return value
        if str(name) in columns:
            raise ValueError(f'"{name}" is given twice. Rename or remove one.')
        columns[str(name)] = rest
    return columns


def _or_written_as(form: Any) -> BeforeValidator:
    """Widens what the JSON Schema allows to the short forms that loading accepts."""
    return BeforeValidator(lambda value: value, json_schema_input_type=form)


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Texts = Annotated[list[Text], BeforeValidator(listed, json_schema_input_type=str | list[str])]
Limit = Annotated[Text, _or_written_as(float | str)]
Keyword = BeforeValidator(_keyword)


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        data = cls.long_form(data)
        if not isinstance(data, dict):
            return data
        tidy = {}
        for key, value in data.items():
            if fold(key) not in cls.model_fields:
                raise Misplaced(key, f'"{key}" is not a key here. {cls.advice(key)}')
            if fold(key) in tidy:
                raise Misplaced(key, f'"{key}" is given twice. Remove one.')
            tidy[fold(key)] = value
        return {key: value for key, value in tidy.items() if value is not None}

    @classmethod
    def long_form(cls, data: Any) -> Any:
        return data

    @classmethod
    def advice(cls, key: str) -> str:
        return suggestion(key, cls.model_fields, "keys")


class RuleSpec(Spec):
    check: Text
    """A condition over the columns, such as `net + tax = total`."""
    when: Text | None = None
    """The rule applies only where this condition holds."""
    level: Annotated[Level, Keyword] = "error"
    """A failing `warn` rule is reported but does not hold the row."""
    message: Text | None = None
    """What a reviewer is told when it fails."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        return {"check": data} if isinstance(data, str) else data


Rules = Annotated[list[RuleSpec], BeforeValidator(listed, json_schema_input_type=list[RuleSpec | str])]


class ColumnSpec(Spec):
    description: str = ""
    """What the column holds, in words."""
    type: Annotated[TypeName | None, BeforeValidator(_type_name)] = None
    """Inferred from the description unless given."""
    formula: Annotated[Text | None, _or_written_as(float | str | None)] = None
    """Works the value out from other columns, such as `net + tax`. The column is then never read."""
    inherit: bool = True
    """False where a view that extends this one, and has a column of this name, takes none of these keys."""
    precision: Annotated[Precision | None, Keyword] = None
    """For a date: `month` also accepts "Mar 2022", and `year` also "2020"."""
    printed_only: bool | None = None
    """The value is never worked out from others. Inferred from words such as "if one is printed"."""
    mode: Annotated[Literal["copied", "normalised", "judged", "written"] | None, Keyword] = None
    """How the value relates to the page."""
    required: bool | None = None
    """An empty cell goes to review."""
    blocking: bool = True
    """False for a column that never holds a row back."""
    unique: bool = False
    """No two rows may share a value."""
    min: Limit | None = None
    """The least number or earliest date allowed."""
    max: Limit | None = None
    """The greatest number or latest date allowed."""
    pattern: Text | None = None
    """A regular expression that the whole value must match."""
    choices: Annotated[list[Text], BeforeValidator(_comma_listed, json_schema_input_type=list[str | float])] = []
    """The only values allowed."""
    format: Annotated[Literal["currency", "iban", "vat", "email"] | None, Keyword] = None
    labels: Texts = []
    """Words printed beside the value, best first."""
    not_labels: Texts = []
    """Words printed beside values that look right and are not."""
    place: Annotated[Literal["top"] | None, Keyword] = None
    """Where the value stands when it has no label."""
    xml: Texts = []
    """Paths to the value in an XML file, or in XML that is embedded or attached."""
    items: dict[Text, ColumnSpec] | None = None
    """Makes a list: of records, given their fields, or of plain values, given a description or a type."""
    fields: dict[Text, ColumnSpec] | None = None
    """Makes one record with these fields."""
    rules: Rules = []
    """Rules for each record."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        if data is None or isinstance(data, str):
            return {"description": data}
        if not isinstance(data, dict):
            return data
        return {key: _parts(fold(key), value) for key, value in data.items()}

    @classmethod
    def advice(cls, key: str) -> str:
        return f'{super().advice(key)} A list\'s fields belong under "items:".'


def _parts(key: str, value: Any) -> Any:
    """Tell `items` that describes one plain value from `items` that names fields."""
    if key not in ("items", "fields"):
        return value
    value = as_mapping(value)
    if key == "items" and isinstance(value, dict):
        keys = {fold(name): item for name, item in value.items()}
        typed = isinstance(keys.get("type"), str) and fold(keys["type"]) in TYPE_NAMES
        if keys.keys() <= ColumnSpec.model_fields.keys() and (typed or isinstance(keys.get("choices"), list)):
            return {PLAIN_ENTRY: value}
    return {PLAIN_ENTRY: value} if key == "items" and isinstance(value, str) else value


class AboutSpec(Spec):
    description: Text
    """What every document must be."""
    titles: Texts = []
    """Headings that such a document carries."""
    not_titles: Texts = []
    """Headings of its look-alikes."""
    xml: Texts = []
    """Paths to the element that holds such a document in an XML file."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        return {"description": data} if isinstance(data, str) else data


def _headers(value: Any) -> Any:
    return value if isinstance(value, dict) else {str(name): name for name in listed(value)}


class LookupSpec(Spec):
    file: Text
    """A CSV file or workbook, relative to the view; or `workspace:` and a path, for one in the workspace."""
    columns: Annotated[
        dict[Text, Text],
        Field(min_length=1),
        BeforeValidator(_headers, json_schema_input_type=dict[str, str] | list[str] | str),
    ]
    """Each column of the view with its header in the file."""
    name: Text | None = None
    """Lets formulas and rules read the line that is found, as in `vendor.Id`, and SQL the table."""
    match: Annotated[Literal["exact", "name"], Keyword] = "exact"
    """`name` takes "Acme Ltd" for "Acme Limited" or "Acme", and offers near misses to a person."""
    level: Annotated[Level, Keyword] = "error"
    message: Text | None = None


class UniqueSpec(Spec):
    columns: Texts
    message: Text | None = None
    """What a reviewer is told of the later row."""

    @classmethod
    def long_form(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"columns": data}


class LayoutSpec(Spec):
    columns: Annotated[
        dict[Text, Annotated[str | None, _or_written_as(float | str | None)]],
        Field(min_length=1),
        BeforeValidator(_headers, json_schema_input_type=dict[str, float | str | None] | list[str]),
    ]
    """Each heading, in order, with the column or the formula that fills it; with nothing, it stays empty."""
    each: Text | None = None
    """A list of records: write one line for each of its entries."""
    where: Text | None = None
    """Write only the lines for which this condition holds."""
    dates: Text | None = None
    """Such as DD/MM/YYYY."""


class CheckNote(Spec):
    """What a workspace keeps of a check from Python: enough to know that it is missing."""

    key: Text
    columns: Texts
    level: Level = "error"


class ViewSpec(Spec):
    """A view: the columns to extract from each document, and the rules that they obey."""

    model_config = ConfigDict(title="Metadata View")

    name: Text | None = None
    """Names the view in a workspace. The file's name is used if there is none."""
    extends: Text | None = None
    """A built-in view, or a file relative to this one, to start from."""
    about: Annotated[AboutSpec | None, _or_written_as(AboutSpec | str)] = None
    """A file that is something else goes to review."""
    split: bool = True
    """Whether a file that holds several documents gives a row for each. If not, it is one row, in review."""
    locale: Text | None = None
    """Such as de_DE: settles 03/04/26 and 1.234 where the page does not."""
    columns: Annotated[dict[Text, ColumnSpec], Field(min_length=1), BeforeValidator(as_mapping)]
    rules: Rules = []
    max_attempts: Annotated[int, Field(ge=0, le=100)] = 3
    """Model re-extractions that a cell may get after its first reading."""
    min_confidence: Annotated[float, Field(ge=0, le=1)] = 0.95
    """A cell with less is read again, then reviewed."""
    unique: Annotated[
        list[UniqueSpec], BeforeValidator(listed, json_schema_input_type=list[UniqueSpec | list[str] | str])
    ] = []
    """Groups of columns whose values no two rows may share."""
    lookups: Annotated[list[LookupSpec], BeforeValidator(listed)] = []
    """Tables in which a row's values must be found."""
    exports: dict[Text, LayoutSpec] = {}
    """Saved layouts by name, for `metaviews export --layout`."""
    sign_off: Text | None = None
    """`always`, or a condition: such rows need a person's approval even when verified."""
    watch: Texts = ["incoming"]
    """The workspace's folders whose files this view extracts."""
    python_checks: SkipJsonSchema[list[CheckNote] | None] = None

    @classmethod
    def advice(cls, key: str) -> str:
        return f'{super().advice(key)} A column belongs under "columns:", indented.'


def view_json_schema() -> Json:
    """The JSON Schema of a view file, with which editors complete and check one."""
    schema = ViewSpec.model_json_schema()
    definitions = schema["$defs"]
    long_form = definitions["ColumnSpec"]
    long_form["properties"]["items"]["anyOf"].append({"$ref": "#/$defs/ColumnSpec"})
    definitions["ColumnSpec"] = {"anyOf": [{"type": ["string", "null"]}, long_form]}
    schema["anyOf"] = [{"required": schema.pop("required")}, {"required": ["extends"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    print(json.dumps(view_json_schema(), indent=2))
