"""What the characters of Word's symbol fonts, and its older form fields, show."""

from __future__ import annotations

from xml.etree.ElementTree import Element

UNKNOWN = "\ufffd"
BOXES = "☐☒"
OFF = ("0", "false", "off")

_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_FONTS: dict[str, dict[int, str]] = {
    "symbol": {
        **{ord(same): same for same in " !#%&()+,./0123456789:;<=>?[]_{|}"},
        **dict(zip(range(ord("a"), ord("z") + 1), _GREEK, strict=True)),
        **dict(zip(range(ord("A"), ord("Z") + 1), _GREEK.upper(), strict=True)),
        **dict(zip(b"*-\xa0\xa2\xa3\xae\xb0\xb1\xb2\xb3\xb4\xb7\xb8\xb9\xbb\xbe", "*−€′≤→°±″≥×•÷≠≈—", strict=True)),
        **dict(zip(b"\xd2\xd3\xd4\xd6\xe2\xe3\xe4", "®©™✓®©™", strict=True)),
    },
    "wingdings": {
        **dict.fromkeys(b"opqr\xa8", "☐"),
        **dict.fromkeys(b"x\xfd\xfe", "☒"),
        **dict(zip(b" ()*+Jlmnuv\x9f\xa1\xa7\xd8\xe0\xe8\xfb\xfc", " ☎☎✉✉☺●○■◆❖•○▪➢→→✗✓", strict=True)),
    },
    "wingdings 2": {
        **dict.fromkeys(b"*\xa3", "☐"),
        **dict.fromkeys(b"QRST", "☒"),
        **dict(zip(b" OP", " ✗✓", strict=True)),
    },
    "wingdings 3": {},
    "webdings": dict(zip(b" acr", " ✓☐✗", strict=True)),
}
_PRIVATE = 0xF000
"""Word keeps a symbol under its code, or under this much more."""


def in_font(text: str, font: str) -> str:
    """The text as that font draws it, with UNKNOWN for a symbol that is not listed."""
    table = _FONTS.get(font.lower())
    if table is None:
        return text
    codes = ((char, ord(char) - _PRIVATE if ord(char) >> 8 == _PRIVATE >> 8 else ord(char)) for char in text)
    return "".join(table.get(code, UNKNOWN) if code <= 0xFF else char for char, code in codes)


def inserted(symbol: Element) -> str:
    shown = in_font(chr(int(symbol.get("char") or "FFFD", 16)), symbol.get("font", ""))
    return UNKNOWN if ord(shown) >> 8 == _PRIVATE >> 8 else shown


def form_field(mark: Element) -> str:
    """A tick box or a drop-down, which keep their state in the field and have no text of their own."""
    if (box := mark.find("ffData/checkBox")) is not None:
        state = _set_or_default(box, "checked")
        return BOXES[state is not None and state.get("val") not in OFF]
    if (menu := mark.find("ffData/ddList")) is not None:
        chosen = _set_or_default(menu, "result")
        index = 0 if chosen is None else int(chosen.get("val", 0))
        return "".join(entry.get("val", "") for entry in menu.findall("listEntry")[index : index + 1])
    return ""


def _set_or_default(field: Element, name: str) -> Element | None:
    return next((found for tag in (name, "default") if (found := field.find(tag)) is not None), None)
