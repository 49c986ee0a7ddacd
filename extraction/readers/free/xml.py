"""The XML reader: values at the view's paths in XML that the document carries, as Factur-X invoices do."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal, InvalidOperation
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from extraction.core.records import Answer, Json, Reading
from extraction.page.locate import Locator, typed
from extraction.readers.base import Found, Request
from extraction.readers.candidates.survey import Survey
from extraction.readers.model.inquiry import among_candidates
from extraction.schema.view import Column, ColumnType, Shape


def read_xml(request: Request) -> Iterator[Found]:
    survey, roots = request.survey, []
    for data in survey.sheet.document.xml:
        with suppress(ParseError, DefusedXmlException):
            roots.append(fromstring(data))
    found = ((c, value) for c in survey.view.columns for root in roots if (value := _value(c, root, ".//")) is not None)
    for column, value in dict(found).items():
        yield Found(column.name, _reading(survey, column, value))


def _elements(column: Column, parent: Element, start: str) -> list[Element]:
    """The elements at the first path that has any. Namespaces are ignored, as they change with each version."""
    for path in column.xml:
        steps = (re.sub(r"^[\w.-]+:", "", step) for step in path.strip("/").split("/"))
        with suppress(SyntaxError):
            if found := parent.findall(start + "/".join(f"{{*}}{step}" if step else "" for step in steps)):
                return found
    return []


def _value(column: Column, parent: Element, start: str) -> Json:
    elements = _elements(column, parent, start)
    if column.shape in (Shape.RECORDS, Shape.RECORD):
        records = [{part.name: _value(part, element, ".//") for part in column.parts} for element in elements]
        return (records if column.shape is Shape.RECORDS else next(iter(records), None)) or None
    texts = [text for element in elements if (text := " ".join("".join(element.itertext()).split()))]
    if column.shape is Shape.LIST:
        return [_typed(column.parts[0], text) for text in texts] or None
    return _typed(column, texts[0]) if texts else None


def _typed(column: Column, text: str) -> Json:
    if column.type is ColumnType.DATETIME:
        text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
        return typed(column, text) if re.match(r"\d{4}-\d\d-\d\d", text) else None
    if column.type in (ColumnType.DECIMAL, ColumnType.INTEGER):
        with suppress(InvalidOperation):
            return typed(column, f"{Decimal(text):f}") if Decimal(text).is_finite() and len(text) < 40 else None
        return None
    return text.lower() in ("true", "1") if column.type is ColumnType.BOOLEAN else text


def _reading(survey: Survey, column: Column, value: Json) -> Reading:
    found = Locator(survey.sheet, normalised=True).locate(column, value)
    if found.flaw:
        shown = "a value" if column.shape else value
        flaw = replace(found.flaw, code="xml_disagrees", message=f"the embedded XML has {shown}: {found.flaw.message}")
        return Reading("xml", Answer.FOUND, value, flaw=flaw)
    found = among_candidates(survey, column, found, small=False) if found.spans else found
    return survey.reading("xml", found, "in the embedded XML")
