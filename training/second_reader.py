"""Train the second recogniser, `extraction/documents/ocr/second.onnx`, on made-up strips. See README.md here."""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import numpy as np
import onnx
import torch
from strips import ALPHABET, HEIGHT, WIDTH, load_fonts, make_strip
from torch import Tensor, nn

_BATCH = 24
_FEATURES = 128


def _layer(inputs: int, outputs: int, kernel: tuple[int, int], **options: tuple[int, int]) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, bias=False, **options)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Reader(nn.Module):
    """Convolutions only. It sees about three characters each way, so it reads shapes and cannot guess at sense."""

    def __init__(self) -> None:
        super().__init__()
        self.shapes = nn.Sequential(
            _layer(1, 16, (4, 4), stride=(2, 2), padding=(1, 1)),
            _layer(16, 48, (3, 3), stride=(2, 1), padding=(1, 1)),
            _layer(48, 64, (3, 4), stride=(2, 2), padding=(1, 1)),
            _layer(64, _FEATURES, (4, 3), padding=(0, 1)),
        )
        self.context = nn.ModuleList(
            _layer(_FEATURES, _FEATURES, (1, 3), padding=(0, step), dilation=(1, step)) for step in (1, 2, 3, 1)
        )
        self.characters = nn.Conv2d(_FEATURES, 1 + len(ALPHABET), 1)

    def forward(self, strips: Tensor) -> Tensor:
        """Scores by strip, frame of four pixels, and character. Character 0 is "nothing new here"."""
        features = self.shapes(strips)
        for layer in self.context:
            features = features + layer(features)
        return self.characters(features)[:, :, 0].transpose(1, 2)


def train(fonts_folder: Path, word_lists: list[Path], steps: int, output: Path) -> None:
    fonts, weights = load_fonts(fonts_folder)
    words = [word for path in word_lists for word in path.read_text("utf-8").split() if word.isalpha()]
    words = [word[: random.randint(2, 12)] for word in words]
    reader = Reader().to(memory_format=torch.channels_last)
    # Muon learns from fewer strips than Adam does, and takes matrices: these share the kernels' memory.
    kernels = [module.weight for module in reader.modules() if isinstance(module, nn.Conv2d)][1:-1]
    matrices = [kernel.detach().permute(0, 2, 3, 1).view(len(kernel), -1) for kernel in kernels]
    others = [parameter for parameter in reader.parameters() if not any(parameter is kernel for kernel in kernels)]
    optimisers = {
        torch.optim.Muon(matrices, weight_decay=0.02, ns_steps=4): 0.012,
        torch.optim.AdamW(others, weight_decay=0): 0.005,
    }
    mean_loss = 4.0
    for step in range(1, steps + 1):
        done = step / steps
        strips, texts = zip(
            *(make_strip(font, words) for font in random.choices(fonts, weights, k=_BATCH)), strict=True
        )
        with torch.autocast("cpu", torch.bfloat16):
            scores = reader(torch.from_numpy(np.stack(strips))[:, None].to(memory_format=torch.channels_last))
        wanted = torch.tensor([1 + ALPHABET.index(char) for text in texts for char in text])
        lengths = [len(text) for text in texts]
        by_frame = scores.float().log_softmax(2).transpose(0, 1)
        loss = nn.functional.ctc_loss(by_frame, wanted, [WIDTH // 4] * _BATCH, lengths, 0, "sum", True) / sum(lengths)
        reader.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(reader.parameters(), 2.0)
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = kernel.grad.permute(0, 2, 3, 1).reshape(len(kernel), -1)
        for optimiser, rate in optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * min(step / 50, 1.0, 1.25 * (1 - done))
            optimiser.step()
        mean_loss += (loss.item() - mean_loss) / 50
        if step % 500 == 0:
            print(f"{done:.0%} step {step} loss {mean_loss:.3f}", flush=True)
            export(reader, output)
    export(reader, output)


def export(reader: Reader, output: Path) -> None:
    axes = {"strip": {3: "width"}, "scores": {1: "frames"}}
    example = (torch.zeros(1, 1, HEIGHT, WIDTH),)
    torch.onnx.export(
        reader, example, output, input_names=["strip"], output_names=["scores"], dynamic_axes=axes, dynamo=False
    )
    model = onnx.load(output)
    onnx.helper.set_model_props(model, {"character": "\n".join(ALPHABET)})
    onnx.save(model, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--fonts", type=Path, required=True, help="a folder of .ttf and .otf files")
    parser.add_argument("--words", type=Path, nargs="+", required=True, help="files of one word a line")
    parser.add_argument("--steps", type=int, default=6100)
    arguments = parser.parse_args()
    random.seed(0)
    np.random.seed(0)
    torch.manual_seed(0)
    train(arguments.fonts, arguments.words, arguments.steps, arguments.output)
