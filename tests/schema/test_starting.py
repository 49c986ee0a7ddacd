"""Views that start from a sentence, or from another view."""

import pytest

from extraction.core.errors import ViewError
from extraction.schema.compile import compile_view
from extraction.schema.describing.sentence import read_sentence
from extraction.schema.describing.starter import copied, drafted
from extraction.schema.load import load_text, load_view


def view_of(source):
    return compile_view(load_view(source)).view


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        ("invoice number, date and total", ["invoice_number", "date", "total"]),
        ("For each lease, the tenant's name and whether pets are allowed", ["tenant_name", "pets_allowed"]),
        ("I want each line with its text, quantity and amount, the total, always present", ["lines", "total"]),
        ("the kind, one of goods, services or both, score between 0 and 100", ["kind", "score"]),
        ("who signed it? how much was paid?", ["signed_by", "paid_amount"]),
        ("PO #; terms, and any conditions", ["po_number", "terms"]),
        ("total, total", ["total", "total_2"]),
        ("金额，日期", ["金额", "日期"]),
    ],
)
def test_sentence_is_parted_into_named_columns(sentence, names):
    assert list(read_sentence(sentence)[1]) == names


def test_draft_is_typed_and_borrows_the_labels_of_built_in_columns():
    text = drafted('who billed us, when it is due, the total with tax, amount due, the "ref": as #17', "A: b")
    view = compile_view(load_text(text, "draft")).view
    assert view.name == "A: b"
    assert [column.type for column in view.columns] == ["text", "datetime", "decimal", "decimal", "text"]
    assert view.column("total").labels == view_of("invoices").column("total").labels
    assert view.columns[4].description == 'The "ref": as #17'
    assert "Grand total" not in view.column("amount_due").labels


def test_copy_keeps_comments_and_takes_a_new_name():
    text = copied("payables", "Ours")
    assert (load_text(text, "copy").name, text[0]) == ("Ours", "#")


def test_payables_has_every_column_and_rule_of_invoices():
    invoices, payables = view_of("invoices"), view_of("payables")
    assert (payables.columns[: len(invoices.columns)], payables.rules) == (invoices.columns, invoices.rules)
    assert (payables.about, payables.unique[0]) == (invoices.about, ("seller", "invoice_number"))


def test_own_column_wins_whole_over_one_that_is_not_inherited():
    own = {"taxes": {"type": "decimal"}, "signed_total": "The total that was signed for"}
    view = compile_view(load_view({"extends": "payables", "columns": own})).view
    assert (view.column("taxes").parts, view.column("taxes").blocking, view.computed) == ((), True, {})


def test_inherited_formula_gives_way_to_choices_that_it_does_not_fit():
    draft = load_view({"extends": "payables", "columns": {"document_type": {"choices": ["bill", "memo"]}}})
    assert "signed_total" not in draft.spec.columns
    assert "signed_total of payables is left out" in draft.notes[-1]


def test_view_changes_the_keys_it_names_and_is_stored_whole(tmp_path):
    (tmp_path / "base").mkdir()
    base = tmp_path / "base/b.yaml"
    base.write_text(
        "name: B\ncolumns:\n  net: {description: The amount, Min: 1}\nrules: net < 9\n"
        "lookups: {file: n.csv, columns: net}"
    )
    (own := tmp_path / "own.yaml").write_text(
        "Extends: base/b.yaml\ncolumns:\n  net: {min: 2}\n  tax: The tax\nrules: [tax < net]"
    )
    draft = load_view(own)
    base.unlink()
    view = compile_view(load_text(draft.source, str(own), tmp_path)).view
    assert (view.name, view.column("net").description, view.column("net").minimum.value) == ("own", "The amount", "2")
    assert [rule.text for rule in view.rules] == ["tax < net", "net < 9"]
    assert view.lookups[0].file == base.with_name("n.csv").resolve()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: A\nextends: invoice", r'own.yaml:2: .*Did you mean "invoices"'),
        ("extends: own.yaml", "extends itself"),
        ("extends: [a, b]", "takes one view"),
        ("extends: invoices\nrules:\n  - total > 0\n  - vat > 0", r'own.yaml:4: rule "vat > 0"'),
    ],
)
def test_fault_in_an_extending_view_names_its_line(tmp_path, text, message):
    (own := tmp_path / "own.yaml").write_text(text)
    with pytest.raises(ViewError, match=message):
        load_view(own)


def test_view_that_comes_as_text_cannot_extend_a_file(tmp_path):
    (base := tmp_path / "b.yaml").write_text("columns: {net: The amount}")
    with pytest.raises(ViewError, match="no such view"):
        load_text(f"extends: {base.as_posix()}", "upload")
