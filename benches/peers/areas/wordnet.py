"""WordNet beside NLTK, and the search for close words beside our own full scan.

Opening: from a running program to the name of a noun's first synset, which must be the same. Ours is a new process
each time; NLTK's import is not counted. The next row goes on to a first distance, for which we build the hierarchy
and the information content, and NLTK reads its file of counts.

Distances: from two strings to the least Jiang-Conrath distance over their senses, for seeded pairs of nouns. Both
sides use ic-semcor-add1.dat, and must agree to 1e-9. Warm means after one pass over the same pairs: NLTK then has the
synsets and their ancestors in memory, and we have each word's ancestors. NLTK's work grows with the product of the
two words' senses, so the gain is larger on the words of real text than on rarer ones. The last of these rows times
our first pass instead, in which most words are new.

Pairs: all under the distance 1.82, among seeded nouns. The scan prepares each word once and compares all pairs. The
two must give the same bytes.
"""

import random
import re
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader import WordNetCorpusReader, WordNetICCorpusReader

from peers.bench import Bench, best_time, check
from peers.rows import Growth, Row, Speed

COUNTS = "ic-semcor-add1.dat"
PAIRS = 3_000


def nouns(bench: Bench, tagged: bool = False) -> list[str]:
    lines = bench.data("data/wordnet-3.0/index.noun").read_text().splitlines()
    entries = (line.split() for line in lines if not line.startswith(" "))
    return [fields[0] for fields in entries if not tagged or fields[5 + int(fields[3])] != "0"]


def write_nouns(bench: Bench, count: int) -> Path:
    path = bench.scratch / f"nouns-{count}.txt"
    path.write_text("\n".join(random.Random(0).sample(nouns(bench), count)))
    return path


def beside_nltk(bench: Bench) -> Iterator[Row]:
    corpora = bench.scratch / "nltk_data" / "corpora"
    shutil.copytree(bench.data("data/wordnet-3.0"), corpora / "wordnet", copy_function=shutil.copyfile)
    (corpora / "wordnet").chmod(0o755)
    shutil.copyfile(bench.data("data/wordnet-ic") / COUNTS, corpora / COUNTS)
    nltk.data.path.insert(0, str(corpora.parent))

    def load() -> Any:
        with warnings.catch_warnings(action="ignore"):  # It warns that it has no other languages.
            wordnet = WordNetCorpusReader(str(corpora / "wordnet"), None)
        wordnet.synsets("dog", "n")
        return wordnet

    load_seconds, wordnet = best_time(load, repeats=1)
    ours = bench.kernel("wordnet", "open", "dog", repeats=5)
    check(ours.output.split()[0] == wordnet.synsets("dog", "n")[0].name(), "the first synsets of dog differ")
    yield Speed(
        "Opening the bundled WordNet, to a first synset", "NLTK", load_seconds, ours.seconds, must=100, aim=1000
    )

    count_seconds, counts = best_time(lambda: WordNetICCorpusReader(str(corpora), COUNTS).ic(COUNTS))
    ours = bench.kernel("wordnet", "first-distance", "dog", "cat")
    yield Speed("Opening the bundled WordNet, to a first distance", "NLTK", load_seconds + count_seconds, ours.seconds)

    yield from distances(bench, wordnet, counts, corpora / COUNTS)


def distances(bench: Bench, wordnet: Any, counts: Any, counts_file: Path) -> Iterator[Row]:
    def senses(pair: tuple[str, str]) -> tuple[Any, Any]:
        return wordnet.synsets(pair[0], "n"), wordnet.synsets(pair[1], "n")

    def distance(first: Any, second: Any) -> float:
        return float(1 / max(a.jcn_similarity(b, counts) for a in first for b in second))

    def draw(words: Iterable[str]) -> list[tuple[str, str]]:
        # NLTK takes "boss" for a plural of "bos", and cannot measure from the root.
        sound = sorted(word for word in words if not word.endswith("s") and word != "entity")
        rng = random.Random(0)
        return [(rng.choice(sound), rng.choice(sound)) for _ in range(PAIRS)]

    def seconds(pairs: list[tuple[str, str]], peer: Callable[[], list[float]], *options: str) -> tuple[float, float]:
        path, out = bench.scratch / "pairs.txt", bench.scratch / "distances.npy"
        path.write_text("\n".join(" ".join(pair) for pair in pairs))
        peer_seconds, theirs = best_time(peer)
        ours = bench.kernel("wordnet", "distances", path, counts_file, out, *options)
        check(np.allclose(np.load(out), theirs, rtol=0, atol=1e-9), "the Jiang-Conrath distances differ from NLTK's")
        return peer_seconds / PAIRS, ours.seconds / PAIRS

    headlines = " ".join(path.read_text() for path in bench.data("data/semeval2007").glob("*/*.xml"))
    in_text = draw(set(re.findall("[a-z]+", headlines.lower())).intersection(nouns(bench)))
    times = seconds(in_text, lambda: [distance(*senses(pair)) for pair in in_text])
    yield Speed("Jiang-Conrath of two nouns of the SemEval headlines", "NLTK, warm", *times, must=100, aim=300)

    tagged = draw(nouns(bench, tagged=True))
    times = seconds(tagged, lambda: [distance(*senses(pair)) for pair in tagged])
    yield Speed("Jiang-Conrath of any two nouns that SemCor tags", "NLTK, warm", *times, must=100, aim=300)
    times = seconds(tagged, lambda: [distance(*senses(pair)) for pair in tagged], "--cold")
    yield Speed("The same, on our first pass", "NLTK, warm", *times)


def compare(bench: Bench) -> Iterator[Row]:
    yield from beside_nltk(bench)

    path, found, scanned = write_nouns(bench, 30_000), bench.scratch / "found.npy", bench.scratch / "scanned.npy"
    ours = bench.kernel("wordnet", "pairs", path, found)
    scan = bench.kernel("wordnet", "pairs", path, scanned, "--scan", repeats=1)
    check(len(np.load(found)) and found.read_bytes() == scanned.read_bytes(), "the index and the scan disagree")
    work = "All word pairs under a threshold, 30,000 nouns"
    yield Speed(work, "our own full scan", scan.seconds, ours.seconds, must=100, aim=500)


def tenfold(bench: Bench) -> Iterator[Row]:
    out = bench.scratch / "found.npy"
    usual, large = (bench.kernel("wordnet", "pairs", write_nouns(bench, count), out) for count in (11_000, 110_000))
    yield Growth("All word pairs under a threshold, 11,000 nouns", usual, large)
    corpus = bench.data("data/goemotions")
    usual, large = (bench.kernel("word-clusters", corpus, rows, repeats=1) for rows in (3_900, 39_000))
    yield Growth("The text paper's classifier, fitted and applied to 3,900 texts", usual, large)
