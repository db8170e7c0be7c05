"""The text corpora, the scikit-learn pipeline that `text` is compared with, and the tables that pass between them."""

import csv
import html
import json
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

from peers.bench import Bench

XED_LABELS = ("anger", "anticipation", "disgust", "fear", "joy", "sadness", "surprise", "trust")
SEMEVAL_EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
SEMEVAL_FOLDS = Path(__file__).parents[2] / "crates/affect-corpora/data/semeval-folds.tsv"


@dataclass(frozen=True)
class Labelled:
    """Texts with one label each."""

    texts: Sequence[str]
    labels: Sequence[str]

    def rows(self, rows: Iterable[int]) -> "Labelled":
        return labelled((self.texts[row], self.labels[row]) for row in rows)

    def sample(self, size: int, seed: int) -> "Labelled":
        return self.rows(random.Random(seed).sample(range(len(self.texts)), size))

    def write(self, path: Path) -> Path:
        return write_table(path, ("text", "label"), zip(self.texts, self.labels))


def labelled(pairs: Iterable[tuple[str, str]]) -> Labelled:
    texts, labels = zip(*pairs)
    return Labelled(texts, labels)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows([header, *rows])
    return path


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").removesuffix("\n").split("\n")


def baseline() -> Any:
    """TF-IDF of word 1-2-grams and character 2-5-grams, and a balanced LinearSVC. C = 0.3 beats its default of 1."""
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LinearSVC(C=0.3, class_weight="balanced", random_state=0))


def goemotions_labels(bench: Bench, split: str) -> list[tuple[str, set[str]]]:
    """Each comment with its labels, of 28."""
    names = lines(bench.data("data/goemotions/emotions.txt"))
    rows = csv.reader(lines(bench.data(f"data/goemotions/{split}.tsv")), delimiter="\t")
    return [(text, {names[int(number)] for number in numbers.split(",")}) for text, numbers, _ in rows]


def goemotions(bench: Bench, split: str) -> Labelled:
    """The comments whose labels all fall in one of Ekman's groups, or are neutral."""
    mapping = json.loads(bench.data("data/goemotions/ekman_mapping.json").read_text(encoding="utf-8"))
    group = {label: name for name, labels in mapping.items() for label in labels} | {"neutral": "neutral"}
    grouped = ((text, {group[label] for label in labels}) for text, labels in goemotions_labels(bench, split))
    return labelled((text, groups.pop()) for text, groups in grouped if len(groups) == 1)


def tweeteval(bench: Bench, split: str) -> Labelled:
    folder = bench.data("data/tweeteval-emotion")
    names = dict(line.split("\t") for line in lines(folder / "mapping.txt"))
    return Labelled(lines(folder / f"{split}_text.txt"), [names[n] for n in lines(folder / f"{split}_labels.txt")])


def xed(bench: Bench) -> Labelled:
    """The subtitles with exactly one of Plutchik's eight emotions."""
    rows = (line.rsplit("\t", 1) for line in lines(bench.data("data/xed/en-annotated.tsv")))
    return labelled((text, XED_LABELS[int(numbers) - 1]) for text, numbers in rows if "," not in numbers)


def semeval_scores(bench: Bench) -> list[tuple[str, list[int]]]:
    """Each headline of the trial and test sets, with its six scores from 0 to 100."""
    rows: list[tuple[str, list[int]]] = []
    for part in ("trial", "test"):
        stem = bench.data(f"data/semeval2007/AffectiveText.{part}") / f"affectivetext_{part}"
        texts = re.findall(r">(.*)</instance>", Path(f"{stem}.xml").read_text(encoding="utf-8"))
        scores = ([int(score) for score in line.split()[1:]] for line in lines(Path(f"{stem}.emotions.gold")))
        rows.extend(zip(map(html.unescape, texts), scores, strict=True))
    return rows


def semeval(bench: Bench) -> Labelled:
    """Each headline under its highest score; a tie goes to the first emotion."""
    return labelled((text, SEMEVAL_EMOTIONS[scores.index(max(scores))]) for text, scores in semeval_scores(bench))


def semeval_folds() -> list[list[int]]:
    """For each repeat, the fold of each headline."""
    rows = (map(int, line.split()[1:]) for line in lines(SEMEVAL_FOLDS))
    return [list(repeat) for repeat in zip(*rows)]
