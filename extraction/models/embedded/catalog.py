"""The models that can run on this machine by name."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Checkpoint:
    repository: str
    revision: str
    shards: int = 1
    """How many files hold its weights."""
    reply_opening: str = ""
    """What its own chat template puts before a reply that is given without reasoning."""

    @property
    def name(self) -> str:
        return f"{self.repository.partition('/')[2]}-int8"

    @property
    def files(self) -> list[str]:
        parts = [f"model-{shard:05}-of-{self.shards:05}.safetensors" for shard in range(1, self.shards + 1)]
        return ["config.json", "tokenizer.json", *(parts if self.shards > 1 else ["model.safetensors"])]


EMBEDDED = {
    "embedded": Checkpoint(
        "HuggingFaceTB/SmolLM3-3B", "fcdab600285a1a9288ed2b08a38e2499bb9cca79", 2, "<think>\n\n</think>\n"
    ),
    "embedded/1.7b": Checkpoint("HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674"),
    "embedded/360m": Checkpoint("HuggingFaceTB/SmolLM2-360M-Instruct", "a10cc1512eabd3dde888204e902eca88bddb4951"),
    "embedded/135m": Checkpoint("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac"),
}

HUB_PREFIX = "hf:"
_PART = r"\w[\w.+-]*"
ON_THE_HUB = re.compile(rf"{HUB_PREFIX}(?://)?(?P<repository>{_PART}/{_PART})/(?P<file>({_PART}/)*{_PART}\.gguf)")
"""A GGUF file on the Hugging Face hub, as `hf:OWNER/REPOSITORY/FILE.gguf`."""
