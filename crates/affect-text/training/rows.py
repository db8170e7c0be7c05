"""The rows that the ready models learn from, each labelled with a share for each of the seven classes."""

import csv
import random
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
CLASSES = ("anger", "disgust", "fear", "joy", "neutral", "sadness", "surprise")
NEUTRAL = CLASSES.index("neutral")
OTHER_LANGUAGES = HERE / "messages/other-languages.tsv"
NAMES = (HERE / "names.txt").read_text().split()

# Courtesy is no joy and a question no surprise. The labels that are missing here, such as gratitude and approval, are
# given to polite and to heartfelt comments alike, so they say nothing of the class.
GOEMOTIONS_GROUPS = {
    "anger": "anger annoyance",
    "disgust": "disgust",
    "fear": "fear nervousness",
    "joy": "admiration amusement excitement joy love pride relief",
    "neutral": "confusion curiosity neutral",
    "sadness": "disappointment embarrassment grief sadness",
    "surprise": "surprise",
}
COMMENTS_A_CLASS = 6_000

XED_CLASSES = {"1": "anger", "3": "disgust", "4": "fear", "5": "joy", "6": "sadness", "7": "surprise", "9": "neutral"}

# The lexicon's sections whose words are mostly courtesy or a question, and one that names no class.
UNFELT_SECTIONS = ("gratitude", "guilt", "puzzlement")
DISAPPROVAL = ("anger", "anger", "sadness", "sadness", "disgust")


@dataclass(frozen=True)
class Row:
    """`split` is `train`, `dev` or `test`. A row with several `labels` has an equal share of each."""

    text: str
    labels: tuple[str, ...]
    source: str
    split: str = "train"
    kind: str = ""

    @property
    def shares(self) -> list[float]:
        return [self.labels.count(name) / len(self.labels) for name in CLASSES]


def lot(text: str) -> int:
    """A number below 100 that follows from the text alone, so that adding rows moves none to another split."""
    return zlib.crc32(text.encode()) % 100


def lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def comments(data: Path) -> Iterator[Row]:
    names = lines(data / "goemotions/emotions.txt")
    group_of = {name: group for group, members in GOEMOTIONS_GROUPS.items() for name in members.split()}
    rng = random.Random(0)
    counts = dict.fromkeys(CLASSES, 0)
    for split in ("train", "dev"):
        for text, numbers, _ in csv.reader(lines(data / f"goemotions/{split}.tsv"), delimiter="\t"):
            given = [names[int(number)] for number in numbers.split(",")]
            labels = tuple(sorted({group_of[name] for name in given if name in group_of}))
            if not labels or (labels == ("neutral",) and any(name not in group_of for name in given)):
                continue
            counts[labels[0]] += 1
            if split == "dev" or len(labels) > 1 or counts[labels[0]] <= COMMENTS_A_CLASS:
                # The corpus masks names. Putting any name in their place teaches that names do not matter.
                yield Row(re.sub(r"\[NAME\]", lambda _: rng.choice(NAMES), text), labels, "comments", split)


def subtitle_rows(cells: Iterable[Sequence[str]], source: str) -> Iterator[Row]:
    for text, numbers, *_ in cells:
        labels = tuple(XED_CLASSES[number] for number in re.findall(r"\d", numbers) if number in XED_CLASSES)
        text = re.sub(r" ([.,!?])", r"\1", text.strip())
        if labels and re.search(r"\w", text):
            yield Row(text, labels, source, "dev" if lot(text) < 6 else "train")


def subtitles(data: Path) -> Iterator[Row]:
    felt = [line.split("\t") for line in lines(data / "xed/en-annotated.tsv")]
    neutral = [line.split("\t")[1::-1] for line in lines(data / "xed/neu_en.txt")]
    return subtitle_rows(felt + neutral, "subtitles")


def projections(folder: Path) -> dict[str, list[Row]]:
    """XED's subtitles in each language but English."""
    files = {path.name.split("-")[0]: path for path in sorted(folder.glob("*.tsv")) if not path.name.startswith("en-")}
    return {
        language: list(subtitle_rows((line.split("\t") for line in lines(path) if "\t" in line), "projections"))
        for language, path in files.items()
    }


def written(path: Path, source: str) -> Iterator[Row]:
    """A tenth are the test, and half as many choose the settings. A pair of negations stays together."""
    cells = [line.split("\t") for line in lines(path)[1:]]
    for index, (label, kind, text) in enumerate(cells):
        drawn = lot(cells[index - index % 2][2] if path.stem.startswith("negation") else text)
        split = "test" if drawn < 10 else "dev" if drawn < 15 else "train"
        yield Row(text.replace("\\n", "\n"), (label,), source, split, kind)


def messages() -> Iterator[Row]:
    for path in sorted(set(HERE.glob("messages/*.tsv")) - {OTHER_LANGUAGES}):
        yield from written(path, "messages")


def other_languages() -> Iterator[Row]:
    """The `kind` of each is its language."""
    return written(OTHER_LANGUAGES, "other languages")


def lexicon() -> Iterator[Row]:
    """Each word of the crate's lexicon as a text of its own, which teaches the words that the corpora lack."""
    for section in (HERE.parent / "data/lexicon.txt").read_text().split("\n[")[1:]:
        heading, words = section.split("]\n", 1)
        groups = heading.split()
        labels = DISAPPROVAL if groups[0] == "disapproval" else tuple(name for name in groups if name in CLASSES)
        if labels and groups[0] not in UNFELT_SECTIONS:
            yield from (Row(word, labels, "lexicon", kind=groups[0]) for word in words.split())


def english(data: Path) -> list[Row]:
    """Every English row but the test messages."""
    return [row for row in (*comments(data), *subtitles(data), *lexicon(), *messages()) if row.split != "test"]
