"""The "did you mean" of error messages."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggestion(word: str, known: Iterable[str], plural: str) -> str:
    """A sentence that offers the nearest of `known`, or else lists them."""
    options = {option.casefold(): option for option in known}
    if near := get_close_matches(word.casefold(), options, n=1, cutoff=0.65):
        return f'Did you mean "{options[near[0]]}"?'
    return f"The {plural} are: {', '.join(options.values())}."
