"""Prints the tables of docs/text-accuracy.md: the program `text` beside scikit-learn, on the same rows."""

import argparse
import csv
import functools
import re
import string
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import accuracy_score, f1_score

from peers import texts
from peers.bench import Bench
from peers.texts import Labelled

Split = tuple[Labelled, Labelled]
Table = Iterator[Sequence[str]]


@dataclass(frozen=True)
class Answers:
    """A model's label for each text, and its score for each class."""

    predicted: list[str]
    classes: list[str]
    scores: NDArray[np.float64]

    def among(self, classes: Sequence[str]) -> list[str]:
        """The best-scoring of some classes, for each text."""
        return [classes[best] for best in self.scores[:, [self.classes.index(name) for name in classes]].argmax(axis=1)]


@dataclass(frozen=True)
class Runner:
    """Trains and applies both sides."""

    bench: Bench
    options: list[str]
    repeats: int

    def text(self, *arguments: object) -> str:
        return self.bench.example("text", *arguments, repeats=1).output

    def predict(self, test: Labelled, *options: object) -> Answers:
        table = csv.DictReader(self.text("predict", *options, test.write(self.file("test.csv"))).splitlines())
        columns = [name for name in table.fieldnames or () if name.startswith("p_")]
        rows = list(table)
        scores = np.array([[row[name] for name in columns] for row in rows], dtype=float)
        return Answers([row["predicted"] for row in rows], [name.removeprefix("p_") for name in columns], scores)

    def ours(self, train: Labelled, test: Labelled) -> Answers:
        self.text("train", train.write(self.file("train.csv")), self.file("model"), *self.options)
        return self.predict(test, "--model", self.file("model"))

    def file(self, name: str) -> Path:
        return self.bench.scratch / name


def macro_f1(truth: Sequence[str], predicted: Sequence[str]) -> float:
    return 100 * float(f1_score(truth, predicted, labels=sorted(set(truth)), average="macro", zero_division=0))


def calibration_error(truth: Sequence[str], answers: Sequence[Answers]) -> float:
    """Of the likeliest class, in ten bins of equal width."""
    confidence = np.concatenate([part.scores.max(axis=1) for part in answers])
    right = np.array([label for part in answers for label in part.among(part.classes)]) == np.array(truth)
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(truth))


def measure(runner: Runner, splits: Sequence[Split]) -> list[float]:
    """The peer's macro-F1, and our macro-F1, accuracy and calibration error, over the test rows of all the splits."""
    truth = [label for _, test in splits for label in test.labels]
    theirs = [y for train, test in splits for y in texts.baseline().fit(train.texts, train.labels).predict(test.texts)]
    answers = [runner.ours(train, test) for train, test in splits]
    ours = [label for part in answers for label in part.predicted]
    accuracy = 100 * accuracy_score(truth, ours)
    return [macro_f1(truth, theirs), macro_f1(truth, ours), accuracy, calibration_error(truth, answers)]


def compared(runner: Runner, name: str, repeats: Sequence[Sequence[Split]]) -> Sequence[str]:
    peer, ours, accuracy, error = np.mean([measure(runner, splits) for splits in repeats], axis=0)
    size = len(repeats[0][0][0].texts)
    return name, f"{size:,}", f"{peer:.1f}", f"{ours:.1f}", f"{ours - peer:+.1f}", f"{accuracy:.1f}", f"{error:.3f}"


COMPARED = ("Corpus", "Training rows", "scikit-learn", "Ours", "Gain", "Our accuracy", "Our calibration error")


def headlines(runner: Runner) -> Table:
    corpus = texts.semeval(runner.bench)

    def split(folds: list[int], fold: int) -> Split:
        train, test = ([row for row, own in enumerate(folds) if (own == fold) == side] for side in (False, True))
        return corpus.rows(train), corpus.rows(test)

    repeats = texts.semeval_folds()[: runner.repeats]
    yield COMPARED
    yield compared(runner, "SemEval", [[split(folds, fold) for fold in range(5)] for folds in repeats])


def published(name: str, read: Callable[[Bench, str], Labelled], runner: Runner) -> Table:
    yield COMPARED
    yield compared(runner, name, [[(read(runner.bench, "train"), read(runner.bench, "test"))]])


def sampled(runner: Runner, corpora: dict[str, Split], sizes: Sequence[int]) -> Table:
    yield COMPARED
    for size in sizes:
        for name, (train, test) in corpora.items():
            seeds = range(min(runner.repeats, 5 if size < 1_000 else 2))
            yield compared(runner, name, [[(train.sample(size, seed), test)] for seed in seeds])


def samples(runner: Runner) -> Table:
    """Not of GoEmotions or XED, which the ready model learnt from."""
    tweets = texts.tweeteval(runner.bench, "train"), texts.tweeteval(runner.bench, "test")
    return sampled(runner, {"TweetEval": tweets}, (50, 200, 500))


def disguised(runner: Runner) -> Table:
    """Tweets in another alphabet, where WordNet, the lexicon's words and the rules of negation know nothing."""

    def written_from(first: str, spaces: bool) -> Split:
        letters = "".join(chr(ord(first) + index) for index in range(26))
        table = str.maketrans(string.ascii_lowercase, letters, "" if spaces else " ")

        def rewritten(split: str) -> Labelled:
            tweets = texts.tweeteval(runner.bench, split)
            return Labelled([text.lower().translate(table) for text in tweets.texts], tweets.labels)

        return rewritten("train"), rewritten("test")

    scripts = {"Cyrillic letters": written_from("а", True), "Thai letters, no spaces": written_from("ก", False)}
    return sampled(runner, scripts, (500, 3_000))


def other_targets(runner: Runner) -> Table:
    names = texts.lines(runner.bench.data("data/goemotions/emotions.txt"))
    for split in ("train", "test"):
        rows = texts.goemotions_labels(runner.bench, split)
        flags = ([text, *(int(name in labels) for name in names)] for text, labels in rows)
        texts.write_table(runner.file(split), ["text", *names], flags)
    options = ("--test", runner.file("test"), "--labels", ",".join(names), *runner.options)
    printed = runner.text("evaluate", runner.file("train"), *options)
    yield "Task", "Measure", "Ours"
    yield "GoEmotions' 28 labels", "macro-F1", f"{float(re.findall(r'macro-F1 (.+)', printed)[-1]):.1f}"

    scored = ([text, *scores] for text, scores in texts.semeval_scores(runner.bench))
    table = texts.write_table(runner.file("scores"), ["text", *texts.SEMEVAL_EMOTIONS], scored)
    printed = runner.text("evaluate", table, "--labels", ",".join(texts.SEMEVAL_EMOTIONS), *runner.options)
    for name, correlation in re.findall(r"^  (\w+) .* (\d\.\d+)$", printed, re.MULTILINE):
        yield f"SemEval's intensities: {name}", "Pearson's r", correlation


TABLES: dict[str, Callable[[Runner], Table]] = {
    "semeval": headlines,
    "tweeteval": functools.partial(published, "TweetEval", texts.tweeteval),
    "goemotions": functools.partial(published, "GoEmotions", texts.goemotions),
    "few-rows": samples,
    "scripts": disguised,
    "targets": other_targets,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m peers.text_accuracy", description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parents[2] / "target" / "release")
    parser.add_argument("--encoder", help="passed on to `text`: `none`, or a name for a build with `encoders`")
    parser.add_argument("--repeats", type=int, default=10, help="the most repeats of folds or samples")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.tables if name not in TABLES]:
        parser.error(f"there is no table {unknown[0]}")
    options = ["--encoder", arguments.encoder] if arguments.encoder else []
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(Bench(arguments.programs.resolve(), Path(scratch)), options, arguments.repeats)
        for name in arguments.tables or TABLES:
            rows = TABLES[name](runner)
            header = next(rows)
            print(f"\n| {' | '.join(header)} |\n{'| --- ' * len(header)}|")
            for row in rows:
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
