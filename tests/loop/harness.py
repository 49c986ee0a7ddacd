"""Runs the loop directly on text, with a function for a model."""

import json
from functools import cache

from extraction.core.records import Usage
from extraction.documents.parse import parse
from extraction.loop.job import Job, Models
from extraction.loop.knowledge import Knowledge
from extraction.loop.settle import settle
from extraction.models.question import Reply, Traits
from extraction.schema.compile import compile_view
from extraction.schema.load import load_text, load_view
from tests import looking


@cache
def view_of(source):
    return compile_view(load_text(source, "view.yaml") if "\n" in source else load_view(source)).view


def model(answers, small=False, **traits):
    """Answers from a mapping of wire keys, or from a function of the question that gives one."""

    def reply(question):
        known = answers(question) if callable(answers) else answers
        if question.form:
            return Reply(filled(question.form, known), Usage(calls=1))
        keys = question.shape.model_json_schema()["properties"]
        data = {key: known.get(key) for key in keys}
        if looking.is_look(keys) and not looking.is_look(known):
            data = looking.verdicts(question.prompt, keys, known)
        return Reply(question.shape.model_validate(data).model_dump(by_alias=True), Usage(calls=1))

    return Models(lambda questions: [reply(question) for question in questions], Traits("test", 8192, small, **traits))


def filled(form, known, probability=1.0):
    """A small model's reply. It gives bare values, and may give one that the form would not have let it."""
    fields = {key: known.get(key) for key, _ in form.forms}
    fields = {key: value["value"] if isinstance(value, dict) else value for key, value in fields.items()}
    text = json.dumps(fields, indent=2)
    return {"text": text, "probabilities": [probability] * len(text.split("\n"))}


def outcome(view, text, models=None, knowledge=None, **job):
    document = parse(text.encode()) if isinstance(text, str) else text
    return settle(view_of(view), [Job(str(hash(document.text)), document, **job)], knowledge or Knowledge(), models)[0]


def values(row):
    return {name: cell.value for name, cell in row.cells.items()}


def said(value, *quotes, caption=None):
    """A value with its evidence. With no quote, it is its own."""
    return {"value": value, "quotes": list(quotes) or [value], "caption": caption}


def misled(reads, knows, **traits):
    """A model that keeps reading one thing, and answers a second look by what is true."""
    return model(lambda question: knows if question.purpose == "look" else knows | reads, **traits)


def recorded(answers, **traits):
    """A model, and the list of the questions that it is asked."""
    asked = []

    def answer(question):
        asked.append(question)
        return answers(question) if callable(answers) else answers

    return model(answer, **traits), asked


def view_with(**columns):
    return "columns:\n" + "".join(f"  {name}: {column}\n" for name, column in columns.items())


def codes(cell):
    return [problem.code for problem in cell.problems]
