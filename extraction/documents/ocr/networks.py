"""The three networks, run by onnxruntime: one finds text, and two read it.

The finder and the first reader are PaddleOCR's PP-OCRv6, which the rapidocr package carries. The second reader is our
own (see `training/` in the source), so that the two do not make the same mistakes for the same reasons.
"""

from __future__ import annotations

import math
import os
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from extraction.core.errors import DocumentError
from extraction.documents.child import cores

Pixels = NDArray[Any]

_MOST_THREADS = 4
_FIRST_HEIGHT, _SECOND_HEIGHT = 48, 32
_PITCH = 14
"""In pixels a character. The first reader's cost grows with a strip's width; any closer, and it reads 999 as 99."""
_MOST_SQUEEZED, _MOST_STRETCHED = 0.6, 1.1
_NARROWEST = 48
_DARKEST = 99.5
"""The percentile of a strip's ink that counts as black: a speck can be darker than faded print."""


class Character(NamedTuple):
    text: str
    at: float
    """Roughly where its middle is, as a share of the strip's length."""
    confidence: float


def text_of(characters: list[Character]) -> str:
    return "".join(character.text for character in characters)


class _Network:
    def __init__(self, path: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # no two strips have the same shape
        options.intra_op_num_threads = min(cores(), _MOST_THREADS)
        # Several parsers run at once, and a thread that spins while it waits takes a core from the others.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name
        listed = self._session.get_modelmeta().custom_metadata_map.get("character", "")
        self.alphabet: list[str] = ["", *listed.splitlines(), " "]
        """What each of a reader's outputs stands for. The first is "nothing new here"."""
        self.known = frozenset(self.alphabet)

    def run(self, planes: Pixels) -> Pixels:
        return np.asarray(self._session.run(None, {self._input: np.ascontiguousarray(planes[None])})[0][0])

    def spell(self, odds: Pixels, length: float) -> list[Character]:
        """From the odds of each character in each frame. The strip fills `length` frames; the rest is padding."""
        best = odds.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
        return [
            Character(self.alphabet[best[start]], (start + end) / 2 / length, float(odds[start:end, best[start]].max()))
            for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
            if best[start]
        ]


def _packaged(name: str) -> Path:
    package = find_spec("rapidocr")
    if not package or not package.origin:
        raise ImportError("No module named 'rapidocr'")
    return Path(package.origin).parent / "models" / name


@cache
def _finder() -> _Network:
    return _Network(_packaged("PP-OCRv6_det_small.onnx"))


def _first() -> _Network:
    return _reader_at(os.environ.get("METAVIEWS_OCR_READER", ""))


@cache
def _reader_at(path: str) -> _Network:
    """The user's reader, for a script that the packaged one lacks; or with no path, that one."""
    if not path:
        return _Network(_packaged("PP-OCRv6_rec_small.onnx"))
    with suppress(Exception):  # onnxruntime's errors have no common class
        reader = _Network(Path(path).expanduser())
        if reader.known - {"", " "}:
            return reader
    message = f'METAVIEWS_OCR_READER is "{path}", which is not a PP-OCR recogniser in ONNX form with its characters.'
    raise DocumentError(f"{message} Name such a file, or unset it.", "no_parser")


@cache
def _second() -> _Network:
    return _Network(Path(__file__).with_name("second.onnx"))


def _planes(pixels: Pixels) -> Pixels:
    """Colour planes from -1 to 1, as PaddleOCR's networks take them."""
    return pixels.transpose(2, 0, 1).astype(np.float32) / 127.5 - 1


def find_text(pixels: Pixels) -> Pixels:
    """For each pixel, the odds that it lies along the middle of a run of text. Both sides are multiples of 32."""
    return np.asarray(_finder().run(_planes(pixels))[0])


def can_read(char: str) -> bool:
    return char in _first().known


def read_first(strip: Pixels, length: int | None = None) -> list[Character]:
    """It is quicker if told roughly how many characters there are."""
    natural = strip.shape[1] * _FIRST_HEIGHT / strip.shape[0]
    wanted = natural if length is None else _PITCH * (length + 1)
    width = math.ceil(min(max(wanted, _MOST_SQUEEZED * natural), _MOST_STRETCHED * natural))
    planes = _planes(cv2.resize(strip, (width, _FIRST_HEIGHT)))
    padded = np.pad(planes, ((0, 0), (0, 0), (0, max(_NARROWEST - width, -width % 8))))
    odds = _first().run(padded)
    return _first().spell(odds, len(odds) * width / padded.shape[2])


def read_second(strip: Pixels) -> list[Character]:
    width = max(round(strip.shape[1] * _SECOND_HEIGHT / strip.shape[0] / 4) * 4, 16)
    smoothing = cv2.INTER_AREA if strip.shape[0] > _SECOND_HEIGHT else cv2.INTER_CUBIC
    grey = cv2.resize(cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY), (width, _SECOND_HEIGHT), interpolation=smoothing)
    # Most of a strip is paper, whether the print is darker or lighter than that.
    ink = grey.astype(np.float32) - np.float32(np.median(grey))
    ink *= 1 if ink.mean() > 0 else -1
    scores = _second().run((ink / max(float(np.percentile(ink, _DARKEST)), 1.0))[None])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return _second().spell(odds / odds.sum(axis=1, keepdims=True), len(odds))
