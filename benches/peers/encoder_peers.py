"""The peers of `kernel encode`, with its arguments and its output, on one thread.

This is a program of its own, so that PyTorch and transformers can live in an environment of their own.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Features = NDArray[np.float32]

# The fastest of these depends on the CPU, so each is tried on a sample of the texts.
BATCHES = (2, 4, 8, 16, 32)
SAMPLE = 200


def timed(work: Callable[[], Features]) -> tuple[float, Features]:
    start = time.perf_counter()
    features = work()
    return time.perf_counter() - start, features


def session_on_one_thread(path: str) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def sentence_encoder(model: str, texts: list[str], eight_bits: bool) -> Callable[[], Features]:
    """A published export in ONNX Runtime, fully optimised, on batches of texts sorted by length."""
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    export = f"Xenova/{model.partition('/')[2]}"
    file = "onnx/model_quantized.onnx" if eight_bits else "onnx/model.onnx"
    session = session_on_one_thread(hf_hub_download(export, file))
    # Untyped, since transformers holds tokenizers below version 1, whose methods differ.
    tokenizer: Any = Tokenizer.from_file(hf_hub_download(export, "tokenizer.json"))
    tokenizer.no_padding()

    def tokens_of(texts: list[str]) -> list[list[int]]:
        return [tokenizer.encode(text).ids for text in texts]

    def encode(tokens: list[list[int]], size: int) -> Features:
        order = np.argsort([len(row) for row in tokens])
        sums = []
        for batch in np.split(order, range(size, len(order), size)):
            ids = np.array([tokens[row] + [0] * (len(tokens[batch[-1]]) - len(tokens[row])) for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)}
            sums.append(session.run(None, inputs)[0].sum(axis=1, where=ids[..., None] > 0))
        rows = np.concatenate(sums)[np.argsort(order)]
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    # Texts of middling length need as little padding as the batches of all the texts do.
    sample = sorted(tokens_of(texts), key=len)[max(0, len(texts) - SAMPLE) // 2 :][:SAMPLE]
    size = min(BATCHES, key=lambda size: timed(lambda: encode(sample, size))[0])
    return lambda: encode(tokens_of(texts), size)


def whisper(model: str, recordings: list[Features], eight_bits: bool) -> Callable[[], Features]:
    """The layers of transformers' Whisper, called directly so that they too skip the padding to 30 s.

    They run in PyTorch, or are exported to ONNX Runtime and rounded there.
    """
    import torch
    from torch.nn.functional import gelu
    from transformers import WhisperFeatureExtractor, WhisperModel

    torch.set_num_threads(1)
    encoder = WhisperModel.from_pretrained(model).encoder.eval().requires_grad_(False)
    extractor = WhisperFeatureExtractor()

    def spectrogram(samples: Features) -> torch.Tensor:
        return extractor(samples, sampling_rate=16_000, padding="longest", return_tensors="pt").input_features

    def layer_means(mel: torch.Tensor) -> torch.Tensor:
        states = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2).contiguous()
        states = states + encoder.embed_positions.weight[: states.shape[1]]
        means = []
        for layer in encoder.layers:
            means.append(states.mean(dim=1))
            states = layer(states, None, None)[0]
        return torch.cat([*means, encoder.layer_norm(states).mean(dim=1)], dim=1)

    encoder.forward = layer_means
    run = in_eight_bits(encoder, spectrogram(recordings[0])) if eight_bits else torch.inference_mode()(encoder)
    return lambda: np.concatenate([np.asarray(run(spectrogram(samples))) for samples in recordings])


def in_eight_bits(network: Any, example: Any) -> Callable[[Any], Features]:
    """Rounds the products as the published exports do. ONNX Runtime's convolutions are faster unrounded."""
    import torch
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        exported = f"{folder}/exported.onnx"
        rounded = f"{folder}/rounded.onnx"
        axes = {"mel": {2: "frames"}}
        torch.onnx.export(network, (example,), exported, input_names=["mel"], dynamic_axes=axes, dynamo=False)
        quantize_dynamic(exported, rounded, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)
        session = session_on_one_thread(rounded)
    return lambda mel: session.run(None, {"mel": mel.numpy()})[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    parser.add_argument("--bits", type=int, choices=(8, 32), default=32)
    inputs = parser.add_mutually_exclusive_group(required=True)
    inputs.add_argument("--texts", type=Path)
    inputs.add_argument("--recordings", type=np.load, nargs="+")
    arguments = parser.parse_args()
    eight_bits = arguments.bits == 8
    if arguments.texts:
        encode = sentence_encoder(arguments.model, arguments.texts.read_text(encoding="utf-8").splitlines(), eight_bits)
    else:
        encode = whisper(arguments.model, arguments.recordings, eight_bits)

    seconds, features = min((timed(encode) for _ in range(2)), key=lambda run: run[0])
    np.save(arguments.out, features)
    print(seconds)


if __name__ == "__main__":
    main()
