"""Continues a text with a converted model: onnxruntime scores the next token, and llguidance says which may come."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import llguidance
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from extraction.models.embedded.network import NETWORK

_TOKENS_AT_ONCE = 256  # more is no faster, and takes more memory


@dataclass(frozen=True, slots=True)
class Continuation:
    text: str
    tokens: list[tuple[str, float]]
    """Each with the logarithm of its probability, among those that the grammar allowed."""
    finished: bool


class Runtime:
    def __init__(self, folder: Path, context: int, threads: int) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.context = min(context, config["max_position_embeddings"])
        self._tokenizer = llguidance.LLTokenizer(
            (folder / "tokenizer.json").read_text(encoding="utf-8"), config["vocab_size"], config["eos_token_id"]
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # spinning starves a busy machine
        self._session = onnxruntime.InferenceSession(folder / NETWORK, options, ["CPUExecutionProvider"])
        self._binding = self._session.io_binding()
        self._caches: list[NDArray[np.float32]] = []
        for cache in self._session.get_inputs()[2:]:
            self._bind_in_place(cache.name, (1, cache.shape[1], self.context, cache.shape[3]))
        self._cached: list[int] = []
        """The tokens that the caches hold. A text that starts with the same ones is read from where it differs."""

    def _bind_in_place(self, name: str, shape: tuple[int, ...]) -> None:
        self._caches.append(np.zeros(shape, np.float32))  # the system lends memory only for the part that is used
        value = onnxruntime.OrtValue.ortvalue_from_numpy(self._caches[-1])
        self._binding.bind_ortvalue_input(name, value)
        self._binding.bind_ortvalue_output(f"new_{name}", value)

    def tokenize(self, text: str) -> list[int]:
        return self._tokenizer.tokenize_str(text, parse_special=True)

    def continuation(self, prompt: list[int], grammar: str, most: int) -> Continuation:
        """The likeliest token each time. Tokens that the grammar leaves no choice about are not asked for."""
        matcher = llguidance.LLMatcher(self._tokenizer, grammar, log_level=0)
        written: list[int] = []
        logprobs: list[float] = []
        while not matcher.is_stopped() and len(written) < most:
            tokens, logprob = matcher.compute_ff_tokens(), 0.0
            if not tokens:
                allowed = np.flatnonzero(np.frombuffer(matcher.compute_logit_bias(), np.uint8))
                scores = self._scores(prompt + written)[allowed]
                tokens = [int(allowed[scores.argmax()])]
                logprob = -math.log(np.exp(scores - scores.max()).sum())
            matcher.consume_tokens(tokens)
            if tokens != [self._tokenizer.eos_token]:
                written += tokens
                logprobs += [logprob] * len(tokens)
        if matcher.is_error():
            raise ValueError(matcher.get_error())
        finished = matcher.is_stopped() and len(written) <= most
        pieces = [self._tokenizer.decode_str([token]) for token in written]
        return Continuation(self._tokenizer.decode_str(written), list(zip(pieces, logprobs, strict=True)), finished)

    def _scores(self, tokens: list[int]) -> NDArray[np.float32]:
        known = 0
        while known < min(len(tokens) - 1, len(self._cached)) and tokens[known] == self._cached[known]:
            known += 1
        del self._cached[known:]
        scores = np.empty((1, self._tokenizer.vocab_size), np.float32)
        self._binding.bind_ortvalue_output("scores", onnxruntime.OrtValue.ortvalue_from_numpy(scores))
        for start in range(known, len(tokens), _TOKENS_AT_ONCE):
            fresh = tokens[start : start + _TOKENS_AT_ONCE]
            self._binding.bind_cpu_input("tokens", np.array(fresh, np.int64))
            self._binding.bind_cpu_input("length", np.array([start + len(fresh)], np.int32))
            self._session.run_with_iobinding(self._binding)
            self._cached += fresh
        return scores.ravel()
