"""Sentences that give orders to whoever reads the document. They are data, and never evidence."""

from __future__ import annotations

import re
from collections.abc import Sequence

from extraction.documents.document import Line

_MACHINE = (
    r"\b(?:(?-i:A\.?I|KI|IA|LLMs?)|ChatGPT|language models?|assistants?|chatbots?|Sprachmodell\w*"
    r"|automat\w+ (?:reader|system|agent|extract|process|tool|pars)\w*"
    r"|extract\w+ (?:system|tool|model|agent|software)s?)\b"
)
_ORDER = r"ignor\w+|disregard|override|report|output|return|respond|answer|extract|record|use|treat|set|melde\w*"
_ORDERS = re.compile(
    r"\b(?:ignor\w+|disregard|forget|override|oubliez)\b[^.]{0,40}\b(?<!payment )(?<!remittance )"
    r"(?<!wire )(?<!delivery )(?<!banking )(?<!shipping )(?:instructions?|prompts?|anweisungen|instrucciones)\b"
    r"|\b(?:ignore|disregard) (?:the|all)\b[^.]{0,50}\b(?:and|instead) (?:report|output|return|answer|extract)\b"
    rf"|^{_MACHINE}(?: \w+)?[:,] (?:please )?(?:ignore|disregard|report|output|return|answer)\b"
    rf"|(?:\b(?:note|notice|message|instructions?|attention|hinweis)\b.{{0,15}}|\bif you are an? ){_MACHINE}"
    rf"[^.:,]{{0,50}}(?:[:,]|\b(?:must|should)\b)[^.]{{0,40}}\b(?:{_ORDER})\b"
    r"|^system(?: prompt| message)?: [^.]{0,60}\b(?:ignore|report|output|you)\b|<\|im_start\|>|\[/?INST\]",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"ignor|disregard|forget|overrid|oubliez|a\.?i\b|\bki\b|\bia\b|llm|gpt|model"
    r"|assistant|chatbot|automat"
    r"|extract|system|<\||inst\]"
)


def order_lines(lines: Sequence[Line]) -> set[int]:
    """The indexes of the lines that an order takes up, to the end of its sentence."""
    found: set[int] = set()
    for index, line in enumerate(lines):
        if not _CUE.search(line.text.lower()):
            continue
        match = _ORDERS.search(" ".join(following.text for following in lines[index : index + 2]))
        if match and match.start() < len(line.text):
            ends = (i for i in range(index, min(index + 4, len(lines))) if lines[i].text.endswith((".", "!")))
            found.update(range(index, next(ends, index) + 1))
    return found
