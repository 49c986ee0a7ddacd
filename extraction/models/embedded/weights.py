"""The embedded models' files: downloaded and converted once for each user."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import filelock
import platformdirs

from extraction.core.errors import ModelError
from extraction.models.embedded.catalog import EMBEDDED, ON_THE_HUB, Checkpoint

OnProgress: TypeAlias = Callable[[str, int, int], None]
"""Told a step's name, how much of it is done, and its size. A step has ended when the two are equal."""


def cache_folder() -> Path:
    override = os.environ.get("METAVIEWS_CACHE")
    return Path(override).expanduser() if override else platformdirs.user_cache_path("metaviews", appauthor=False)


def model_file(model: str) -> Path:
    """Where an embedded model's file or folder is, or will be. If it exists it is whole."""
    if checkpoint := EMBEDDED.get(model):
        return cache_folder() / "models" / f"{checkpoint.name.replace('.', '_')}-{checkpoint.revision[:8]}"
    if named := ON_THE_HUB.fullmatch(model):
        return cache_folder() / "models" / named["repository"] / named["file"]
    return Path(model)


def ensure_model(model: str, on_progress: OnProgress) -> Path:
    target = model_file(model)
    named = ON_THE_HUB.fullmatch(model)
    if target.exists() or not (named or model in EMBEDDED):
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(target.with_suffix(".lock"))
        try:
            held = lock.acquire(blocking=False)
        except filelock.Timeout:
            on_progress("Waiting for another run to prepare the model", 0, 1)
            held = lock.acquire()
            on_progress("Waiting for another run to prepare the model", 1, 1)
        with held:
            if target.exists():
                return target
            if named:
                _fetch(named["repository"], named["file"], target, on_progress)
            else:
                _prepare(EMBEDDED[model], target, on_progress)
    except OSError as error:
        raise ModelError(
            f"{target.parent}: cannot store the embedded model: {error.strerror or error}. "
            "It needs up to 10 GB while it is prepared: free some space, or set METAVIEWS_CACHE to another folder."
        ) from error
    return target


def _staging(target: Path) -> Path:
    """It outlives an interruption, so that whole files are fetched once."""
    staging = target.with_suffix(".partial")
    shutil.rmtree(staging / ".cache", ignore_errors=True)  # the hub's client never resumes the halves it leaves there
    return staging


def _fetch(repository: str, name: str, target: Path, on_progress: OnProgress) -> None:
    staging = _staging(target)
    download(repository, None, name, staging, on_progress)
    (staging / name).replace(target)
    shutil.rmtree(staging, ignore_errors=True)


def _prepare(checkpoint: Checkpoint, target: Path, on_progress: OnProgress) -> None:
    from safetensors import SafetensorError

    from extraction.models.embedded.network import convert

    staging = _staging(target)
    unfinished = staging / target.name
    for name in checkpoint.files:
        if not (staging / name).exists():
            download(checkpoint.repository, checkpoint.revision, name, staging, on_progress)
    try:
        convert(staging, unfinished, lambda done, total: on_progress("Converting the model", done, total))
    except (SafetensorError, ValueError, KeyError) as error:
        shutil.rmtree(staging, ignore_errors=True)
        raise ModelError(f"The download of {checkpoint.repository} was damaged ({error}). Run again.") from error
    for path in unfinished.iterdir():
        with path.open("rb+") as file:
            os.fsync(file.fileno())
    unfinished.replace(target)
    shutil.rmtree(staging, ignore_errors=True)


def download(repository: str, revision: str | None, name: str, folder: Path, on_progress: OnProgress) -> None:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm  # type: ignore[import-untyped]

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            if self.total and name.endswith((".safetensors", ".gguf")):
                on_progress(f"Downloading {repository} ({self.total / 1e9:.1f} GB)", self.n, self.total)

    try:
        hf_hub_download(repository, name, revision=revision, local_dir=folder, tqdm_class=Bar)
    except Exception as error:  # the hub's client has no common base for its errors
        if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
            raise
        reason = str(error).strip().partition("\n")[0][:160].rstrip(".") or type(error).__name__
        check = "the network" if revision else f"the network, and that the repository has a file {name},"
        raise ModelError(
            f"Cannot download {repository}, which the first run needs ({reason}). "
            f"Check {check} and run again, or name a model with --model."
        ) from error
