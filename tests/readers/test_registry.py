"""A reader is one function and one line of the registry."""

from extraction.core.records import Status, Witness
from extraction.readers import registry
from extraction.readers.base import Cost, Found, Reader
from extraction.values.mention import Kind
from tests.loop.harness import model, outcome, view_with


def read_starred(request):
    """Takes a date between stars for the value of every column."""
    survey = request.survey
    for spot in survey.sheet.spots(Kind.DATE):
        if survey.sheet.lines[spot.span.line].text.startswith("*"):
            for column in request.columns:
                yield Found(column.name, survey.reading("stars", survey.locator.at(column, spot)))


def test_a_new_reader_is_run_weighed_and_named_with_no_other_change():
    view, text = view_with(day="{description: The day, type: date}"), "Tilattu 1 May 2026\n* 7 May 2026 *\n"
    registry.READERS.append(Reader("stars", "the stars", Cost.FREE, (Witness.PLACE,), read_starred))
    try:
        agreed = outcome(view, text, model({"day": "7 May 2026"})).row
        disputed = outcome(view, text, model({"day": "1 May 2026"})).row.cells["day"]
    finally:
        registry.READERS.pop()
    assert (agreed.status, agreed.usage.calls, agreed.cells["day"].reader) == (Status.VERIFIED, 1, "stars")
    assert disputed.problems[0].message == 'the model gives "2026-05-01", but the stars gives "2026-05-07"'
