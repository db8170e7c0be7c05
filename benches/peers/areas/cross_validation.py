"""Folds on two threads."""

from collections.abc import Iterator

import numpy as np

from peers.bench import Bench, check
from peers.points import mixture
from peers.rows import Row, Threads


def compare(bench: Bench) -> Iterator[Row]:
    inputs = [bench.scratch / name for name in ("points.npy", "labels.npy")]
    outputs = {threads: bench.scratch / f"answers-{threads}.npy" for threads in (1, 2)}
    for path, array in zip(inputs, mixture(4_325, 20, components=15)):
        np.save(path, array)
    one, two = (bench.kernel("cross-validate", *inputs, out, threads=threads) for threads, out in outputs.items())
    check(outputs[1].read_bytes() == outputs[2].read_bytes(), "the answers depend on the thread count")
    yield Threads("Ten-fold cross-validation of an RBF SVM, 4,325 × 20, 15 classes", one.seconds, two.seconds)
