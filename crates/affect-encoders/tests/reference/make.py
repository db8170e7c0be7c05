"""Writes the excerpts that the tests hold affect-encoders to, with the publishers' own implementations.

Needs torch, transformers, sentence-transformers and soundfile. Run it with AFFECT_DATA set; it downloads the models.
"""

import json
import os
import string
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import torch
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer, models
from transformers import (
    BertConfig,
    BertModel,
    BertTokenizerFast,
    WhisperConfig,
    WhisperFeatureExtractor,
    WhisperModel,
)

HERE = Path(__file__).parent
KEPT_COLUMNS = 32
RATE = 16_000
TEXT_MODELS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
    "distilbert/distilbert-base-uncased",
    "google-bert/bert-base-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
]
SPEECH_MODELS = ["openai/whisper-tiny", "openai/whisper-base", "openai/whisper-small"]
RECORDINGS = ["data/emodb/wav/03a01Fa.wav", "data/emodb/wav/16b10Td.wav"]

Floats = NDArray[np.float32]


def texts() -> list[str]:
    """The short texts, and one that is longer than any model reads."""
    short: list[str] = json.loads((HERE / "texts.json").read_text(encoding="utf-8"))
    return [*short, " ".join(f"Day {day} was sad." for day in range(150))]


def sweep(samples: int) -> Floats:
    """A rising tone over a sawtooth."""
    index = np.arange(samples)
    tone = 0.3 * np.sin(2e-5 * index**2) + index % 97 / 970
    return np.asarray(tone, dtype=np.float32)


def layer_means(model: WhisperModel, samples: Floats) -> Floats:
    """The time-means of the encoder's hidden states, over equal windows that are not padded."""
    encoder, extractor = model.encoder.eval(), WhisperFeatureExtractor()
    table = encoder.embed_positions
    states = []
    for window in np.array_split(samples, -(-len(samples) // (len(table.weight) * 320))):
        mel = extractor(window, sampling_rate=RATE, padding="longest", return_tensors="pt").input_features
        # The encoder insists on a full window, so it is told that this one is full. With an odd number of
        # frames, the zeros added here are those that the first convolution pads with anyway, and the hook gives the
        # second convolution the true length.
        frames = mel.shape[-1]
        positions = (frames + 1) // 2
        encoder.config.max_source_positions = positions
        encoder.embed_positions = torch.nn.Embedding.from_pretrained(table.weight[:positions])
        with encoder.conv2.register_forward_pre_hook(lambda _, given, frames=frames: given[0][..., :frames]):
            output = encoder(torch.nn.functional.pad(mel, (0, frames % 2)), output_hidden_states=True)
        states.append(torch.cat(output.hidden_states, dim=-1)[0])
    encoder.embed_positions = table
    return np.asarray(torch.cat(states).mean(dim=0))


def fill(model: torch.nn.Module, prefix: str, seed: int = 1) -> None:
    """Gives a model the weights that `affect_encoders::testing` writes."""
    multiplier = 6_364_136_223_846_793_005
    for name, tensor in model.state_dict().items():
        state, values = seed, []
        for byte in (prefix + name).encode():
            state = (state * multiplier + byte) % 2**64
        for _ in range(tensor.numel()):
            state = (state * multiplier + 1) % 2**64
            values.append((state >> 48) / 131_072 - 0.25)
        centre = float(tensor.dim() == 1 and name.endswith("weight"))
        tensor.copy_(torch.tensor(values).reshape(tensor.shape) + centre)


def tiny_text_model(folder: Path, pooling: str, normalise: bool) -> SentenceTransformer:
    symbols = string.ascii_lowercase + string.digits
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *symbols, *(f"##{symbol}" for symbol in symbols)]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    BertTokenizerFast(str(folder / "vocab.txt"), split_special_tokens=True).save_pretrained(folder)
    bert = BertModel(BertConfig(len(vocabulary), 24, 2, 2, 40, max_position_embeddings=80))
    fill(bert, "")
    bert.save_pretrained(folder)
    modules = [models.Transformer(str(folder), max_seq_length=66), models.Pooling(24, pooling)]
    return SentenceTransformer(modules=modules + [models.Normalize()] * normalise)


def tiny_speech_model() -> WhisperModel:
    sizes = {"d_model": 24, "encoder_ffn_dim": 40, "encoder_attention_heads": 2, "max_source_positions": 100}
    model = WhisperModel(WhisperConfig(encoder_layers=2, decoder_layers=0, **sizes))
    fill(model.encoder, "model.encoder.")
    return model


def write(name: str, rows: Floats, blocks: int = 1) -> None:
    """Writes about KEPT_COLUMNS evenly spaced columns of each block, with a line for each block of each row."""
    lines = np.reshape(rows, (len(rows) * blocks, -1))
    step = max(1, lines.shape[1] // KEPT_COLUMNS)
    np.savetxt(HERE / f"{name.split('/')[-1]}.txt", lines[:, ::step], fmt="%.5g")


def main() -> None:
    torch.set_grad_enabled(False)
    with tempfile.TemporaryDirectory() as folder:
        write("tiny-text", tiny_text_model(Path(folder), "mean", normalise=True).encode(texts()))
        for pooling in ["cls", "max", "mean"]:
            write(f"tiny-text-{pooling}", tiny_text_model(Path(folder), pooling, normalise=False).encode(texts()[:1]))
    tiny = tiny_speech_model()
    write("tiny-speech", np.stack([layer_means(tiny, sweep(length)) for length in [400, 8_000, 8_170, 70_001]]), 3)

    for name in TEXT_MODELS:
        write(name, SentenceTransformer(name, device="cpu").encode(texts(), batch_size=1))
    recordings = [soundfile.read(Path(os.environ["AFFECT_DATA"], path), dtype="float32")[0] for path in RECORDINGS]
    for name in SPEECH_MODELS:
        model = WhisperModel.from_pretrained(name)
        # Two windows of 30 s each, which need no change to the encoder, take too long for the larger models.
        inputs = [*recordings, np.resize(recordings[1], 60 * RATE)] if name.endswith("tiny") else recordings
        write(name, np.stack([layer_means(model, samples) for samples in inputs]), model.config.encoder_layers + 1)


if __name__ == "__main__":
    main()
