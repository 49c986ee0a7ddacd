"""A checkpoint's weights, read one at a time from its safetensors files."""

from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  # teaches numpy bfloat16
from numpy.typing import NDArray
from safetensors import safe_open


class Tensors:
    def __init__(self, folder: Path) -> None:
        self.files: dict[str, Path] = {}
        """Which file holds each tensor."""
        for path in sorted(folder.glob("*.safetensors")):
            with safe_open(path, "numpy") as file:
                self.files |= dict.fromkeys(file.keys(), path)

    def __getitem__(self, name: str) -> NDArray[Any]:
        # Opened anew each time: an open file keeps in memory all that was read from it.
        with safe_open(self.files[name], "numpy") as file:
            tensor: NDArray[Any] = file.get_tensor(name)
        return tensor
