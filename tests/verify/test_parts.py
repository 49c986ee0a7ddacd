"""Every combination of witnesses, against a table that is written out apart from the code."""

from itertools import combinations

import pytest

from extraction.core.records import Part, Witness
from extraction.verify.parts import is_answered

ENOUGH = {
    Part.CHARACTERS: "text_layer | xml | two_transcriptions | picture | check_digit | exact_sum",
    Part.MEANING: "parser | model_value | xml",
    Part.ROLE: """xml
        | caption model | caption layout | caption second_model | caption second_look | caption equation
        | place model | place layout | place second_model | place second_look | place equation
        | model second_model | model second_look | model equation
        | layout second_model | layout second_look | layout equation
        | precedent caption | precedent place | precedent model | precedent layout
        | precedent second_model | precedent second_look | precedent equation
        | second_model second_look | second_model equation | second_look equation""",
    Part.EXTENT: "boundary | second_reader | xml",
}


def every_combination():
    return (frozenset(some) for size in range(len(Witness) + 1) for some in combinations(Witness, size))


@pytest.mark.parametrize("part", Part)
def test_a_part_is_answered_by_these_witnesses_and_no_others(part):
    enough = [frozenset(map(Witness, names.split())) for names in ENOUGH[part].split("|")]
    for present in every_combination():
        assert is_answered(part, present) == any(needed <= present for needed in enough), sorted(present)


def test_only_a_reader_of_the_whole_document_shows_that_a_cell_is_empty():
    able = {witness for witness in Witness if is_answered(Part.EXTENT, {witness}, is_empty=True)}
    assert able == {Witness.MODEL, Witness.LAYOUT, Witness.PRECEDENT, Witness.XML}
