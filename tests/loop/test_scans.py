"""On a scan, characters need two transcriptions that could have differed."""

import io
from dataclasses import replace

from PIL import Image

from extraction.core.records import Status
from extraction.documents.parse import parse
from extraction.loop.job import Models
from extraction.models.question import Fault, Reply
from tests.loop.harness import codes, model, outcome, recorded, said, view_with

VIEW = view_with(ref="{description: The reference, type: text, labels: [Reference]}")
SUMS = (
    view_with(**{name: f"{{description: The {name}, type: decimal}}" for name in ("net", "tax", "total")})
    + "rules:\n  - abs(net + tax - total) <= 0.02\n"
)


def scan(text, second=None):
    """A page that OCR read as `text`. `second` maps its words to what the second transcription has for them."""
    (page,) = parse(text.encode()).pages
    picture = io.BytesIO()
    Image.new("L", (int(page.width), int(page.height)), "white").save(picture, "JPEG")

    def recognised(word):
        return replace(word, confidence=0.99, others=(" " + (second or {}).get(word.text, word.text),))

    lines = tuple(replace(line, words=tuple(map(recognised, line.words))) for line in page.lines)
    return replace(parse(text.encode()), pages=(replace(page, lines=lines, ocr=True, picture=picture.getvalue()),))


def ref(document, models):
    return outcome(VIEW, document, models).row.cells["ref"]


def test_any_number_of_readers_of_one_transcription_verify_nothing():
    cell = ref(scan("Reference: A-1784", {"A-1784": "A-1734"}), model({"ref": said("A-1784")}))
    assert (cell.status, codes(cell), cell.other) == (Status.REVIEW, ["illegible"], "A-1734")


def test_two_transcriptions_that_agree_answer_for_the_characters():
    assert ref(scan("Reference: A-1784"), model({"ref": said("A-1784")})).status is Status.VERIFIED


def test_a_model_that_takes_pictures_gets_the_page_and_none_of_our_text():
    models, asked = recorded({"ref": said("A-1784")}, sees_pictures=True)
    cell = ref(scan("Reference: A-1784", {"A-1784": "A-1734"}), models)
    assert (cell.status, [len(question.pictures) for question in asked]) == (Status.VERIFIED, [1])
    assert "1784" not in asked[0].prompt


def test_the_picture_and_the_second_transcription_outvote_the_first():
    cell = ref(scan("Reference: A-1784", {"A-1784": "A-1734"}), model({"ref": said("A-1734")}, sees_pictures=True))
    assert (cell.value, cell.status) == ("A-1734", Status.VERIFIED)


def test_a_model_that_sees_other_characters_than_both_transcriptions_sends_the_cell_to_review():
    models, asked = recorded({"ref": said("A-1734")}, sees_pictures=True)
    cell = ref(scan("Reference: A-1784"), models)
    assert (cell.status, codes(cell), {cell.value, cell.other}) == (Status.REVIEW, ["illegible"], {"A-1734", "A-1784"})
    assert [question.purpose for question in asked] == ["picture", "crop"]


def test_a_misreading_of_the_page_is_repaired_from_a_crop():
    closer = model(lambda q: {"ref": said("A-1784" if q.purpose == "crop" else "A-1734")}, sees_pictures=True)
    cell = ref(scan("Reference: A-1784"), closer)
    assert (cell.first, cell.value, cell.status) == ("A-1734", "A-1784", Status.VERIFIED)


def test_a_model_that_cannot_see_is_given_the_text_and_verifies_no_empty_cell():
    view = view_with(ref="{description: What the job is called, type: text}")
    blind = model(lambda question: {} if question.pictures else {"ref": said("Oak stairs")}, sees_pictures=True)
    assert outcome(view, scan("We built your Oak stairs"), blind).row.cells["ref"].value == "Oak stairs"


def test_an_endpoint_that_refuses_pictures_is_given_the_text():
    seeing = model({"ref": said("A-1784")}, sees_pictures=True)

    def ask(questions):
        return [Reply(None, fault=Fault.NO_PICTURES) if q.pictures else seeing.ask([q])[0] for q in questions]

    assert ref(scan("Reference: A-1784"), Models(ask, seeing.extractor)).status is Status.VERIFIED


def test_a_sum_answers_for_digits_only_where_it_holds_to_the_last_one():
    def total(printed):
        page = scan(f"Net  100.00\nTax  20.07\nTotal  {printed}\n", {printed: "720.07"})
        return outcome(SUMS, page).row.cells["total"].status

    assert (total("120.07"), total("120.08")) == (Status.VERIFIED, Status.REVIEW)


def test_check_digits_answer_for_an_account_number():
    view, iban = view_with(iban="{description: The IBAN, format: iban}"), "DE89370400440532013000"
    row = outcome(view, scan(f"IBAN: {iban}", {iban: iban.replace("8", "3")}), model({"iban": iban})).row
    assert row.status is Status.VERIFIED


def test_a_piece_of_a_figure_that_a_speck_has_broken_is_not_verified():
    view = view_with(fee="{description: The fee, type: decimal}")
    cell = outcome(view, scan("Fee: 1`250.00"), model({"fee": "250.00"})).row.cells["fee"]
    assert (cell.status, codes(cell)) == (Status.REVIEW, ["illegible"])
