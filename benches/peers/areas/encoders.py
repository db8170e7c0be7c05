"""MiniLM and Whisper-base, each beside a peer in single precision and beside ONNX Runtime in 8 bits.

Both sides are timed from texts or samples to pooled features, with the model already loaded. Ours must agree with the
peer in single precision to a cosine of 0.999 in every row, in 8 bits as in 16, and be nearer to it than the 8-bit peer
is. `kernel` must be built with `--features encoders`. The peers need the packages in
`requirements-encoders.txt`; ENCODERS_PYTHON names an interpreter that has them, if this one does not.
"""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from peers.bench import Bench, check
from peers.rows import Growth, Row, Speed, Threads

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
WHISPER = "openai/whisper-base"
RATE = 16_000
TWEETS = 1_200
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


def cosines(found: Path, expected: Path) -> NDArray[np.float64]:
    left = np.load(found)
    right = np.load(expected)
    return np.asarray((left * right).sum(axis=1) / np.linalg.norm(left, axis=1) / np.linalg.norm(right, axis=1))


def error(found: Path, expected: Path) -> float:
    """The mean distance between the rows, as a share of their length."""
    right = np.load(expected)
    return float((np.linalg.norm(np.load(found) - right, axis=1) / np.linalg.norm(right, axis=1)).mean())


def beside(bench: Bench, work: str, peer: str, model: str, flag: str, inputs: Sequence[Path]) -> Iterator[Row]:
    python = os.environ.get("ENCODERS_PYTHON", sys.executable)
    script = Path(__file__).parents[1] / "encoder_peers.py"
    names = ("exact", "rounded", "one", "two", "portable", "eight")
    exact, rounded, ours, threaded, portable, eight = (bench.scratch / f"{name}.npy" for name in names)

    def peer_seconds(out: Path, bits: int) -> float:
        return float(bench.command(python, script, model, out, "--bits", bits, flag, *inputs, repeats=1).output)

    exact_seconds = peer_seconds(exact, 32)
    rounded_seconds = peer_seconds(rounded, 8)
    one = bench.kernel("encode", model, ours, flag, *inputs, repeats=2)
    two = bench.kernel("encode", model, threaded, flag, *inputs, threads=2, repeats=2)
    slow = bench.kernel("encode", model, portable, flag, *inputs, portable=True, repeats=1)
    # This CPU may not choose 8 bits, but others do.
    bench.kernel("encode", model, eight, "--bits", 8, flag, *inputs, repeats=1)

    for found in (cosines(path, exact) for path in (ours, portable, eight)):
        check(found.min() >= 0.999, f"{model} agrees with {peer} only to a cosine of {found.min()}")
        check(found.mean() > cosines(rounded, exact).mean(), f"{model} is less accurate than ONNX Runtime in 8 bits")
    errors = {"by default": ours, "in 8 bits": eight, "of ONNX Runtime in 8 bits": rounded}
    print(
        f"{model}: error",
        ", ".join(f"{name} {error(path, exact):.2%}" for name, path in errors.items()),
        file=sys.stderr,
    )
    check(ours.read_bytes() == threaded.read_bytes(), "the features depend on the thread count")
    yield Speed(work, peer, exact_seconds, one.seconds, slow.seconds, must=1, aim=2)
    yield Speed(work, "ONNX Runtime, 8 bits", rounded_seconds, one.seconds, slow.seconds, must=1, aim=2)
    yield Threads(work, one.seconds, two.seconds)


def compare(bench: Bench) -> Iterator[Row]:
    yield from beside(bench, f"MiniLM on {TWEETS:,} tweets", "ONNX Runtime", MINILM, "--texts", [tweets(bench, TWEETS)])
    singly = ("encode", MINILM, bench.scratch / "singly.npy", "--singly", "--texts", tweets(bench, 200))
    one, two = (bench.kernel(*singly, threads=threads).seconds for threads in (1, 2))
    yield Threads("MiniLM on 200 tweets, one a call", one, two, must=1.1)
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
