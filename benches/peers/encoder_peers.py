"""The peers of `kernel encode`, with its arguments and its output, on one thread.

This is a program of its own, so that PyTorch and transformers can live in an environment of their own.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Features = NDArray[np.float32]

# The fastest of 1, 4, 8, 16 and 32 on tweets.
BATCH = 8


def onnx_runtime(model: str, texts: list[str]) -> Callable[[], Features]:
    """The publisher's model as exported to ONNX, fully optimised, on batches of texts sorted by length."""
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    export = f"Xenova/{model.partition('/')[2]}"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(export, "onnx/model.onnx"), options)
    # Untyped, since transformers holds tokenizers below version 1, whose methods differ.
    tokenizer: Any = Tokenizer.from_file(hf_hub_download(export, "tokenizer.json"))
    tokenizer.no_padding()

    def encode() -> Features:
        tokens = [tokenizer.encode(text).ids for text in texts]
        order = np.argsort([len(row) for row in tokens])
        sums = []
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            ids = np.array([tokens[row] + [0] * (len(tokens[batch[-1]]) - len(tokens[row])) for row in batch])
            inputs = {"input_ids": ids, "attention_mask": np.sign(ids), "token_type_ids": np.zeros_like(ids)}
            sums.append(session.run(None, inputs)[0].sum(axis=1, where=ids[..., None] > 0))
        rows = np.concatenate(sums)[np.argsort(order)]
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    return encode


def pytorch(model: str, recordings: list[Features]) -> Callable[[], Features]:
    """The layers of transformers' Whisper, called directly so that they too skip the padding to 30 s."""
    import torch
    from torch.nn.functional import gelu
    from transformers import WhisperFeatureExtractor, WhisperModel

    torch.set_num_threads(1)
    encoder, extractor = WhisperModel.from_pretrained(model).encoder.eval(), WhisperFeatureExtractor()

    def layer_means(samples: Features) -> torch.Tensor:
        mel = extractor(samples, sampling_rate=16_000, padding="longest", return_tensors="pt").input_features
        states = gelu(encoder.conv2(gelu(encoder.conv1(mel)))).transpose(1, 2).contiguous()
        states, means = states + encoder.embed_positions.weight[: states.shape[1]], []
        for layer in encoder.layers:
            means.append(states.mean(dim=1))
            states = layer(states, None, None)[0]
        return torch.cat([*means, encoder.layer_norm(states).mean(dim=1)], dim=1)

    def encode() -> Features:
        with torch.inference_mode():
            return np.asarray(torch.cat([layer_means(samples) for samples in recordings]))

    return encode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("out", type=Path)
    inputs = parser.add_mutually_exclusive_group(required=True)
    inputs.add_argument("--texts", type=Path)
    inputs.add_argument("--recordings", type=np.load, nargs="+")
    arguments = parser.parse_args()
    if arguments.texts:
        encode = onnx_runtime(arguments.model, arguments.texts.read_text(encoding="utf-8").splitlines())
    else:
        encode = pytorch(arguments.model, arguments.recordings)

    times = []
    for _ in range(2):
        start = time.perf_counter()
        features = encode()
        times.append(time.perf_counter() - start)
    np.save(arguments.out, features)
    print(min(times))


if __name__ == "__main__":
    main()
