"""MiniLM beside ONNX Runtime, and Whisper-base beside PyTorch.

Both sides are timed from texts or samples to pooled features, with the model already loaded, and must agree to a
cosine of 0.999 in every row. `kernel` must be built with `--features encoders`. The peers need the packages in
`requirements-encoders.txt`; ENCODERS_PYTHON names an interpreter that has them, if this one does not.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile

from peers.bench import Bench, check
from peers.rows import Growth, Row, Speed, Threads

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WHISPER = "openai/whisper-base"
RATE = 16_000
TWEETS = 200
UTTERANCES = 15


def tweets(bench: Bench, count: int) -> Path:
    lines = bench.data("data/tweeteval-emotion/train_text.txt").read_bytes().splitlines(keepends=True)
    path = bench.scratch / f"tweets-{count}.txt"
    path.write_bytes(b"".join(lines[:count]))
    return path


def utterances(bench: Bench) -> list[Path]:
    sources = sorted(bench.data("data/emodb/wav").glob("*.wav"))[::35][:UTTERANCES]
    paths = [bench.scratch / f"{source.stem}.npy" for source in sources]
    for source, path in zip(sources, paths):
        np.save(path, soundfile.read(source, dtype="float32")[0])
    return paths


def beside(bench: Bench, work: str, peer: str, model: str, flag: str, inputs: Sequence[Path]) -> Iterator[Row]:
    theirs, ours, threaded, portable = (bench.scratch / f"{name}.npy" for name in ("peer", "one", "two", "portable"))
    python, script = os.environ.get("ENCODERS_PYTHON", sys.executable), Path(__file__).parents[1] / "encoder_peers.py"
    peer_seconds = float(bench.command(python, script, model, theirs, flag, *inputs, repeats=1).output)
    one = bench.kernel("encode", model, ours, flag, *inputs, repeats=2)
    two = bench.kernel("encode", model, threaded, flag, *inputs, threads=2, repeats=2)
    slow = bench.kernel("encode", model, portable, flag, *inputs, portable=True, repeats=1)

    expected = np.load(theirs)
    for found in map(np.load, (ours, portable)):
        cosines = (found * expected).sum(axis=1) / np.linalg.norm(found, axis=1) / np.linalg.norm(expected, axis=1)
        check(cosines.min() >= 0.999, f"{model} agrees with {peer} only to a cosine of {cosines.min()}")
    check(ours.read_bytes() == threaded.read_bytes(), "the features depend on the thread count")
    yield Speed(work, peer, peer_seconds, one.seconds, slow.seconds, must=0.67, aim=1)
    yield Threads(work, one.seconds, two.seconds)


def compare(bench: Bench) -> Iterator[Row]:
    yield from beside(bench, f"MiniLM on {TWEETS} tweets", "ONNX Runtime", MINILM, "--texts", [tweets(bench, TWEETS)])
    recordings = utterances(bench)
    seconds = sum(len(np.load(path)) for path in recordings) / RATE
    work = f"Whisper-base on {UTTERANCES} utterances, {seconds:.0f} s in all"
    yield from beside(bench, work, "PyTorch", WHISPER, "--recordings", recordings)


def tenfold(bench: Bench) -> Iterator[Row]:
    out, recording = bench.scratch / "features.npy", bench.scratch / "recording.npy"
    runs = [bench.kernel("encode", MINILM, out, "--texts", tweets(bench, count), repeats=1) for count in (100, 1_000)]
    yield Growth("MiniLM on 100 tweets", runs[0], runs[1])

    speech, runs = np.concatenate([np.load(path) for path in utterances(bench)]), []
    for seconds in (30, 300):
        np.save(recording, np.resize(speech, seconds * RATE))
        runs.append(bench.kernel("encode", WHISPER, out, "--recordings", recording, repeats=1))
    yield Growth("Whisper-base on one recording of 30 s", runs[0], runs[1])
