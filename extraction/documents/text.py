"""Bytes to text, and text to the characters that a reader of the page would say were there."""

from __future__ import annotations

import codecs
import re
import unicodedata
from contextlib import suppress

# UTF-32 comes first: its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_TABLE = {**_LIGATURES, 0x2010: "-", 0x2011: "-"}
# Signs inside a word, or a run of accented letters: what other code pages look like when read as Western.
_NOT_WESTERN = re.compile(r"\ufffd|[^\W\d][£¥³¹¾¿¯±¶‚ƒ„†‡ˆ‰][a-z]|[À-ÿ]{4}")
_ODD_SPACE = re.compile(r"[^\S \t\n]")
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069"
    "\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)


def decode(data: bytes) -> str:
    """Text in any usual encoding. Never raises: a byte that fits no encoding becomes U+FFFD."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if wide := _unmarked_utf16(data[:4096]):
        return data.decode(wide, "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode(_guess(data), "replace")


def decode_declared(data: bytes, declared: str | None) -> str:
    """A declared legacy encoding beats a guess, but not valid UTF-8: a file saved again keeps a stale declaration."""
    if declared and b"\0" not in data:
        if not data.isascii():  # ISO-2022 is all ASCII
            with suppress(UnicodeDecodeError):
                return data.decode("utf-8-sig")
        with suppress(LookupError, UnicodeError):
            name = codecs.lookup(declared).name
            if not name.startswith("utf"):
                return data.decode("cp1252" if name == "iso8859-1" else name)
    return decode(data)


def _unmarked_utf16(head: bytes) -> str | None:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 40:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _guess(data: bytes) -> str:
    """Western European if it reads as such: on a short text, statistics mistake it for its neighbours."""
    western = data.decode("cp1252", "replace")
    if not _NOT_WESTERN.search(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else "cp1252"


def raised(text: str) -> str:
    """Superscript, so that a footnote's mark does not become the last digit of the figure before it."""
    return text.translate(_RAISED)


def clean(text: str) -> str:
    """Plain spaces, spelled-out ligatures, composed accents, and nothing that prints as nothing."""
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _UNSEEN.sub("", text)).translate(_TABLE))
