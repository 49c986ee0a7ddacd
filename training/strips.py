"""Made-up strips of print, worn as scanners, faxes and till rolls wear them, with the text that each shows."""

from __future__ import annotations

import random
import string
import unicodedata
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

Pixels = np.ndarray[Any, Any]

ALPHABET = " " + string.digits + string.ascii_letters + "!\"#$%&'()*+,-./:;<=>?@[]_|€£¥°§ß×"
HEIGHT, WIDTH = 32, 256
_EM = 36
"""In pixels: strips are drawn at this size, worn, and then made smaller."""
_ALSO_DRAWN = "àâäáãåçéèêëíîïñóôöõúùûüÀÄÅÇÉÈÖÜ’–"
_SPELLED = str.maketrans("’–", "'-")
_NOT_FOR_TEXT = ("D050", "Symbols", "Z003", "Math", "Initials", "Hairline", "Thin", "ExtraLight", "SC")
_EVERYDAY = ("Liberation", "Nimbus", "Carlito", "DejaVu")
"""Look-alikes of Arial, Times, Courier, Calibri and Verdana, in which most paperwork is set."""


class Glyph(NamedTuple):
    ink: Pixels
    advance: float


Font = dict[str, Glyph]


def load_fonts(folder: Path) -> tuple[list[Font], list[float]]:
    """The fonts under a folder, and how often to use each."""
    paths = sorted(path for path in folder.rglob("*.[ot]tf") if not any(part in path.name for part in _NOT_FOR_TEXT))
    weights = []
    for path in paths:
        slanted = "Ital" in path.name or "Obli" in path.name
        weights.append((4 if path.name.startswith(_EVERYDAY) else 1) * (0.2 if slanted else 1))
    return [_draw_glyphs(path) for path in paths], weights


def _draw_glyphs(path: Path) -> Font:
    face = ImageFont.truetype(path, _EM, layout_engine=ImageFont.Layout.BASIC)

    def draw(char: str) -> Glyph:
        advance = face.getlength(char)
        tile = Image.new("L", (int(advance) + 16, 2 * _EM))
        ImageDraw.Draw(tile).text((8, 1.3 * _EM), char, 255, face, "ls")
        return Glyph(np.asarray(tile), advance)

    missing = draw("\uffff").ink
    glyphs = {char: draw(char) for char in ALPHABET + _ALSO_DRAWN}
    return {char: glyph for char, glyph in glyphs.items() if char == " " or not np.array_equal(glyph.ink, missing)}


def _digits(fewest: int, most: int) -> str:
    # Runs of one digit are common in amounts, and are the hardest to count.
    pool = random.choice([string.digits] * 4 + ["000000123456789", "1111100279"])
    return "".join(random.choices(pool, k=random.randint(fewest, most)))


def _amount() -> str:
    group, point = random.choice([",.", ",.", ".,", " ,", "'."])
    figure = _digits(1, 3) + "".join(group + _digits(3, 3) for _ in range(random.choice([0, 0, 0, 1, 1, 2])))
    figure += point + _digits(2, 2) if random.random() < 0.85 else ""
    dress = ["{}"] * 7 + ["-{}", "-{}", "–{}", "{}-", "({})", "${}", "$ {}", "€{}", "{} €", "{}€", "£{}", "¥{}", "{}%"]
    return random.choice(dress).format(figure)


def _token(words: list[str]) -> str:
    kind = random.random()
    if kind < 0.42:
        word = random.choice(words)
        word = random.choice([word, word.capitalize(), word.upper()])
        return random.choice(["{}"] * 14 + ["{}:", "{} :", "{}.", "{},", "({})", "{}-", "{} -", "{}/", "{} &"]).format(
            word
        )
    if kind < 0.62:
        return _amount()
    if kind < 0.70:
        return random.choice("//..-:").join([_digits(1, 2), _digits(2, 2), _digits(2, 4)])
    if kind < 0.78:
        return _digits(1, 8)
    capitals = "".join(random.choices(string.ascii_uppercase, k=random.randint(1, 4)))
    if kind < 0.91:
        return (
            random.choice([capitals, capitals, "#", _digits(1, 4)]) + random.choice(["", "", *"--/_"]) + _digits(1, 6)
        )
    if kind < 0.95:
        return capitals
    return "".join(random.choices(ALPHABET[1:], k=random.randint(1, 4)))


def _typeset(font: Font, words: list[str], width: int) -> tuple[Pixels, str]:
    ink, text = np.zeros((2 * _EM, width), np.uint8), ""
    tracking = random.choice([0, 0, 0, random.uniform(-1.5, 5)])
    space = max(font[" "].advance * random.uniform(0.9, 1.4), 0.25 * _EM) + max(tracking, 0)
    x = random.uniform(0, 16)
    for char in " ".join(_token(words) for _ in range(random.choice([2, 8, 8, 8, 8, 8]))):
        if char == " ":
            x += space * (1 if random.random() < 0.95 else 3)
        elif char not in font:
            continue
        else:
            tile, advance = font[char]
            if x + tile.shape[1] > width:
                break
            place = ink[:, int(x) : int(x) + tile.shape[1]]
            np.maximum(place, tile, out=place)
            x += advance + tracking
        text += char
    unaccented = unicodedata.normalize("NFD", text.translate(_SPELLED))
    return ink, " ".join("".join(char for char in unaccented if char in ALPHABET).split())


def _add_neighbours(ink: Pixels) -> Pixels:
    """Parts of the lines above and below, and a table's rules."""
    own = ink
    for way in (-1, 1):
        if random.random() < 0.25:
            shift = np.array([[1, 0, random.uniform(-60, 60)], [0, 1, way * _EM * random.uniform(1.0, 1.3)]])
            ink = np.maximum(ink, cv2.warpAffine(own, shift, own.shape[::-1]))
    if random.random() < 0.15:
        y = int(_EM * random.choice([random.uniform(0.3, 0.45), random.uniform(1.38, 1.6)]))
        ink[y : y + random.randint(1, 3)] = random.randint(100, 255)
    return ink


def _wear_type(ink: Pixels) -> Pixels:
    """Spread or thin ink, a printer's pins, and the streaks of a worn thermal head."""
    kind = random.random()
    if kind < 0.12:
        return cv2.dilate(ink, np.ones((random.randint(1, 2), random.randint(2, 3)), np.uint8))
    if kind < 0.28:
        dot = random.uniform(2, 3.6)
        coarse = cv2.resize(ink, None, fx=1 / dot, fy=1 / dot, interpolation=cv2.INTER_AREA)
        coarse = cv2.threshold(coarse, int(coarse.max()) * random.uniform(0.3, 0.5), 255, cv2.THRESH_BINARY)[1]
        ink = cv2.resize(coarse, ink.shape[::-1], interpolation=cv2.INTER_NEAREST)
        if kind < 0.18:
            ink[np.arange(0, len(ink) - 1, dot).astype(int)] //= 4
    if random.random() < 0.12:
        ink[:, np.random.random(ink.shape[1]) < 0.1] //= 4
    return ink


def _scan(ink: Pixels) -> Pixels:
    """Uneven ink, blur, noise and a low resolution; then black and white, or JPEG."""
    grey = ink.astype(np.float32)
    if random.random() < 0.3:
        patches = np.random.uniform(random.uniform(0.25, 0.8), 1, (random.randint(2, 12), random.randint(4, 90)))
        grey *= cv2.resize(patches.astype(np.float32), (WIDTH, HEIGHT))
    if random.random() < 0.6:
        grey = cv2.GaussianBlur(grey, (0, 0), random.uniform(0.4, 1.25))
    resolution = random.choice([1, random.uniform(0.42, 1)])
    grey = cv2.resize(grey, None, fx=resolution, fy=resolution, interpolation=cv2.INTER_AREA)
    grey *= 190 / max(float(grey.max()), 1)
    grey += np.random.normal(30, random.choice([1, 4, random.uniform(4, 16)]), grey.shape)
    scanned = grey.clip(0, 255).astype(np.uint8)
    if random.random() < 0.15 and resolution > 0.7:
        scanned = cv2.threshold(scanned, random.uniform(80, 115), 255, cv2.THRESH_BINARY)[1]
    elif random.random() < 0.4:
        packed = cv2.imencode(".jpg", scanned, [cv2.IMWRITE_JPEG_QUALITY, random.randint(25, 80)])[1]
        scanned = np.asarray(cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(scanned, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


def make_strip(font: Font, words: list[str]) -> tuple[Pixels, str]:
    """A strip with paper at 0 and the darkest ink at 1, and its text."""
    down = HEIGHT * random.triangular(0.52, 1.12, 0.78) / _EM
    across = down * random.triangular(0.68, 1.25, 1.0)
    ink, text = _typeset(font, words, int(WIDTH / across))
    ink = cv2.GaussianBlur(_wear_type(_add_neighbours(ink)), (3, 3), 0.6)
    slope, spare = random.gauss(0, 0.005), max(HEIGHT - 0.85 * _EM * down, 2)
    top = HEIGHT / 2 - 0.98 * _EM * down + random.uniform(-0.25, 0.25) * spare - slope * ink.shape[1] / 2
    placing = np.array([[across, 0, 0], [slope, down, top]])
    strip = _scan(cv2.warpAffine(ink, placing, (WIDTH, HEIGHT))).astype(np.float32)
    paper = float(np.median(strip[::2, ::3]))
    return (strip - paper) / max(float(strip.max()) - paper, 1) * random.uniform(0.85, 1.2), text
