"""Whether two spellings name the same company."""

from __future__ import annotations

import re
from typing import NamedTuple

from extraction.language import any_of, meanings
from extraction.values.words import fold

_FORM = f"{any_of('names.legal_forms')}|{any_of('names.exact_legal_forms')}"
# Lists of vendors are typed in any case, so here no form needs its capitals.
_LAST_FORM = re.compile(rf"[ ,.]\(?({_FORM})\.?\)?[ ,]*$", re.IGNORECASE)
_AND = re.compile(rf"(?<= ){any_of('names.ampersands')}(?= |$)", re.IGNORECASE)
_SIGNS = re.compile(r"(?<=\w)[+#]+$")
"""Canal+ is not Canal."""


class Company(NamedTuple):
    name: str
    """Letters and digits alone, less the legal form."""
    forms: frozenset[str]
    """Each in its shortest spelling."""

    def is_same_as(self, other: Company) -> bool:
        """One of the two may leave the form out. Acme GmbH and Acme Ltd are two companies, with two bank accounts."""
        return self.name == other.name and (self.forms <= other.forms or other.forms <= self.forms)


def company(text: str) -> Company:
    name, forms = " ".join(text.split()), set()
    while (form := _LAST_FORM.search(name)) and fold(name[: form.start()]):
        spelling = fold(form[1])
        forms.add(meanings("names.form_spellings").get(spelling, spelling))
        name = name[: form.start()].rstrip(" ,")
    signs = _SIGNS.search(name)
    return Company(fold(_AND.sub("", name)) + (signs[0] if signs else ""), frozenset(forms))
