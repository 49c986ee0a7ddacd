"""When a document's logos are worth reading: they cost a hundred times what its text does."""

from __future__ import annotations

from extraction.documents.document import Document
from extraction.documents.logos import with_logos
from extraction.page.kinds import kind_of
from extraction.readers.candidates.candidate import CLEAR_PLACE, LIKELY, Candidate
from extraction.readers.candidates.letterhead import is_sender
from extraction.readers.candidates.survey import Survey
from extraction.schema.view import View
from extraction.values.mention import Kind


def survey_with_logos(view: View, document: Document, subject: str = "") -> Survey:
    """With the logos' text, if the view wants the sender's name and the page's own text does not clearly give it."""
    survey = Survey(view, document, subject)
    if not any(page.logos for page in document.pages):
        return survey
    senders = [column for column in view.columns if kind_of(column) is Kind.NAME and is_sender(column)]
    if all(_is_clear(survey.candidates(column)) for column in senders):
        return survey
    return Survey(view, with_logos(document), subject)


def _is_clear(names: list[Candidate]) -> bool:
    """The first name on a page is as likely the customer's. It takes a caption, or a mark such as its own domain."""
    return any(name.score > CLEAR_PLACE if name.reason else name.score >= LIKELY for name in names)
