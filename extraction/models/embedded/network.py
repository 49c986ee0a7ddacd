"""A Llama or SmolLM3 checkpoint in safetensors to an ONNX model with 8-bit weights and activations. Needs no torch.

Products of whole 8-bit rows are what processors do fastest, but one outlying number spoils a row's rounding. So weights
and activations alike are first turned by a Hadamard matrix, which spreads an outlier over its neighbours and leaves
their product as it was.
"""

import json
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from extraction.models.embedded.tensors import Tensors

NETWORK, WEIGHTS = "network.onnx", "weights.bin"
_BLOCK = 64
"""How many neighbours are mixed. It divides every width in these models, and costs about 5% of the reading time."""
_LARGEST = 127
_ALIGNMENT = 1 << 16  # onnxruntime maps weights into memory, which Windows does only at multiples of this
_ROWS_AT_ONCE = 8192  # keeps the conversion's own memory small
_MICROSOFT = "com.microsoft"


def convert(source: Path, target: Path, on_layer: Callable[[int, int], None]) -> None:
    """`target` becomes a folder with all that is needed to run the model."""
    config = json.loads((source / "config.json").read_bytes())
    target.mkdir(exist_ok=True)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    with (target / WEIGHTS).open("wb") as weights:
        graph = _Transformer(config, Tensors(source), _Graph(weights)).build(on_layer)
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid(_MICROSOFT, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    (target / NETWORK).write_bytes(model.SerializeToString())


class _Graph:
    """Collects operations, and writes weights out as they come."""

    def __init__(self, weights: BinaryIO) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._weights = weights

    def apply(self, operation: str, *inputs: str, outputs: Sequence[str] = (), **attributes: Any) -> str:
        """The name of the operation's first output."""
        names = list(outputs) or [f"{operation}{len(self.nodes)}"]
        self.nodes.append(helper.make_node(operation, inputs, names, **attributes))
        return names[0]

    def small(self, value: object, dtype: type = np.int64) -> str:
        self.constants.append(numpy_helper.from_array(np.array(value, dtype), f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def large(self, array: NDArray[Any]) -> str:
        self._weights.write(bytes(-self._weights.tell() % _ALIGNMENT))
        tensor = TensorProto(
            name=f"weights{len(self.constants)}",
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        for key, value in {"location": WEIGHTS, "offset": self._weights.tell(), "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(value))
        self._weights.write(np.ascontiguousarray(array).data)
        self.constants.append(tensor)
        return tensor.name


class _Transformer:
    """Takes `tokens`, the `length` of the text with them, and each layer's cache; gives the next token's `scores`."""

    def __init__(self, config: dict[str, Any], tensors: Tensors, graph: _Graph) -> None:
        self._config, self._tensors, self._graph = config, tensors, graph
        self._head_size = config["hidden_size"] // config["num_attention_heads"]
        self._hadamard = graph.small(_hadamard(), np.float32)
        self._step, self._zero = graph.small(1 / _LARGEST, np.float32), graph.small(128, np.uint8)
        self._rotations = [graph.large(table) for table in self._rotary_tables()]

    def build(self, on_layer: Callable[[int, int], None]) -> onnx.GraphProto:
        graph, layers = self._graph, self._config["num_hidden_layers"]
        vocabulary, scales = _rounded(self._tensors["model.embed_tokens.weight"])
        state = self._embed(vocabulary, scales)
        for layer in range(layers):
            state = graph.apply("Add", state, self._attend(layer, state))
            state = graph.apply("Add", state, self._feed_forward(layer, state))
            on_layer(layer + 1, layers)
        last = self._normalize(graph.apply("Gather", state, graph.small([-1])), "model.norm.weight")
        (scores,) = self._multiply(last, (vocabulary, scales))  # the embeddings double as the output layer
        graph.apply("Identity", scores, outputs=["scores"])

        def declare(name: str, kind: int = TensorProto.FLOAT, *shape: int | str) -> onnx.ValueInfoProto:
            return helper.make_tensor_value_info(name, kind, shape or None)

        caches = [f"{part}{layer}" for layer in range(layers) for part in ("keys", "values")]
        cache_shape = (1, self._config["num_key_value_heads"], "room", self._head_size)
        inputs = [declare("tokens", TensorProto.INT64, "count"), declare("length", TensorProto.INT32, 1)]
        inputs += [declare(name, TensorProto.FLOAT, *cache_shape) for name in caches]
        outputs = [declare("scores"), *(declare(f"new_{name}") for name in caches)]
        return helper.make_graph(graph.nodes, "transformer", inputs, outputs, graph.constants)

    def _embed(self, vocabulary: NDArray[np.int8], scales: NDArray[np.float32]) -> str:
        graph = self._graph
        rows = graph.apply("Cast", graph.apply("Gather", graph.large(vocabulary), "tokens"), to=TensorProto.FLOAT)
        turned = graph.apply("Mul", rows, graph.apply("Gather", graph.large(scales[:, None]), "tokens"))
        return self._turn(turned, vocabulary.shape[1])  # a second turn undoes the first

    def _attend(self, layer: int, state: str) -> str:
        graph, config, prefix = self._graph, self._config, f"model.layers.{layer}"
        projections = np.concatenate([self._tensors[f"{prefix}.self_attn.{part}_proj.weight"] for part in "qkv"])
        (packed,) = self._multiply(self._normalize(state, f"{prefix}.input_layernorm.weight"), _rounded(projections))
        # Despite its name, SmolLM3's list holds 1 for the layers that do have rotary embeddings.
        rotary = config["no_rope_layers"][layer] if "no_rope_layers" in config else 1
        attended = graph.apply(
            "GroupQueryAttention",
            graph.apply("Unsqueeze", packed, graph.small([0])),
            "",  # keys and values are packed with the queries
            "",
            f"keys{layer}",
            f"values{layer}",
            graph.apply("Sub", "length", graph.small([1], np.int32)),
            "length",
            *(self._rotations if rotary else []),
            outputs=[f"attended{layer}", f"new_keys{layer}", f"new_values{layer}"],
            domain=_MICROSOFT,
            num_heads=config["num_attention_heads"],
            kv_num_heads=config["num_key_value_heads"],
            do_rotary=rotary,
        )
        rows = graph.apply("Squeeze", attended, graph.small([0]))
        return self._multiply(rows, _rounded(self._tensors[f"{prefix}.self_attn.o_proj.weight"]))[0]

    def _feed_forward(self, layer: int, state: str) -> str:
        graph, prefix = self._graph, f"model.layers.{layer}"
        gate, up, down = (_rounded(self._tensors[f"{prefix}.mlp.{n}_proj.weight"]) for n in ("gate", "up", "down"))
        gates, values = self._multiply(self._normalize(state, f"{prefix}.post_attention_layernorm.weight"), gate, up)
        opened = graph.apply("QuickGelu", gates, domain=_MICROSOFT, alpha=1.0)  # with this alpha it is SiLU
        return self._multiply(graph.apply("Mul", opened, values), down)[0]

    def _normalize(self, rows: str, weights: str) -> str:
        gains = self._graph.small(self._tensors[weights], np.float32)
        return self._graph.apply("SimplifiedLayerNormalization", rows, gains, epsilon=self._config["rms_norm_eps"])

    def _multiply(self, rows: str, *matrices: tuple[NDArray[np.int8], NDArray[np.float32]]) -> list[str]:
        """Each token's row is rounded on a scale of its own, so a result does not depend on the tokens read with it."""
        graph = self._graph
        turned = self._turn(rows, matrices[0][0].shape[1])
        largest = graph.apply("ReduceMax", graph.apply("Abs", turned), graph.small([-1]))
        rounded = graph.apply("QuantizeLinear", graph.apply("Div", turned, largest), self._step, self._zero)
        products = []
        for weights, scales in matrices:
            inputs = (rounded, graph.large(weights.T), self._step, graph.large(scales), self._zero)
            product = graph.apply("MatMulIntegerToFloat", *inputs, domain=_MICROSOFT)
            products.append(graph.apply("Mul", product, largest))
        return products

    def _turn(self, rows: str, width: int) -> str:
        graph = self._graph
        blocks = graph.apply("Reshape", rows, graph.small([-1, _BLOCK]))
        return graph.apply("Reshape", graph.apply("MatMul", blocks, self._hadamard), graph.small([-1, width]))

    def _rotary_tables(self) -> list[NDArray[np.float32]]:
        frequencies = float(self._config["rope_theta"]) ** (-np.arange(0, self._head_size, 2) / self._head_size)
        angles = np.outer(np.arange(self._config["max_position_embeddings"]), frequencies)
        return [np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)]


def _hadamard() -> NDArray[np.float32]:
    matrix = np.ones((1, 1))
    while len(matrix) < _BLOCK:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / np.sqrt(_BLOCK), np.float32)


def _rounded(weights: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """The turned weights as whole numbers, and each row's scale."""
    whole, scales = np.empty(weights.shape, np.int8), np.empty(len(weights), np.float32)
    for start in range(0, len(weights), _ROWS_AT_ONCE):
        part = slice(start, start + _ROWS_AT_ONCE)
        turned = (weights[part].astype(np.float32).reshape(-1, _BLOCK) @ _hadamard()).reshape(-1, weights.shape[1])
        scales[part] = np.maximum(np.abs(turned).max(axis=1) / _LARGEST, np.finfo(np.float32).tiny)
        turned /= scales[part, None]
        whole[part] = np.rint(turned, out=turned)
    return whole, scales
