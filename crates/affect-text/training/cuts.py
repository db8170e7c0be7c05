"""Prints one of the tables of `text-tests/`, from the files that its corpus is published in. See docs/corpora.md."""

import argparse
import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from measure import tweets
from rows import CLASSES, lines

CHECKLIST_SAMPLE = 200


def in_our_classes(texts: pd.Series, labels: pd.Series) -> pd.DataFrame:
    """Without the rows of other classes, such as love."""
    table = pd.DataFrame({"text": texts, "label": labels})
    return table[table["label"].isin(CLASSES)]


def dailydialog(folder: Path) -> pd.DataFrame:
    """Each turn is a row. The corpus has spaces around its punctuation, which no one writes."""
    names = ("neutral", "anger", "disgust", "fear", "joy", "sadness", "surprise")
    turns = [turn for line in lines(folder / "dialogues_test.txt") for turn in line.split("__eou__")[:-1]]
    texts = [re.sub(r" ([.,!?;:%])", r"\1", turn.strip().replace(" ’ ", "'")) for turn in turns]
    labels = [names[int(number)] for number in (folder / "dialogues_emotion_test.txt").read_text().split()]
    if len(texts) != len(labels):
        sys.exit(f"{folder} has {len(texts)} turns and {len(labels)} labels")
    return in_our_classes(pd.Series(texts), pd.Series(labels))


def emoevent(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file, sep="\t")
    return in_our_classes(table["tweet"], table["emotion"].replace("others", "neutral"))


def tweeteval(data: Path) -> pd.DataFrame:
    return pd.DataFrame(tweets(data, "test"))


def carer(file: Path) -> pd.DataFrame:
    names = ("sadness", "joy", "love", "anger", "fear", "surprise")
    table = pd.read_parquet(file)
    return in_our_classes(table["text"], table["label"].map(names.__getitem__))


def prdect_id(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file)
    return in_our_classes(table["Customer Review"], table["Emotion"].str.lower().replace("happy", "joy"))


def stackoverflow(file: Path) -> pd.DataFrame:
    """The workbook has every post on each emotion's sheet, with a gold label where the post shows that emotion."""
    emotions = ("love", "joy", "surprise", "anger", "sadness", "fear")
    sheets = pd.read_excel(file, sheet_name=None)
    flags = {name: sheets[f"{name.title()}_all"]["Gold Label"].notna().astype(int) for name in emotions}
    return pd.DataFrame({"text": sheets["Love_all"]["Text"], **flags})


def equity(file: Path) -> pd.DataFrame:
    table = pd.read_csv(file).drop(columns="ID")
    table.columns = [name.lower().replace(" ", "_") for name in table.columns]
    labels = table.pop("emotion").fillna("neutral")
    return in_our_classes(table.pop("sentence"), labels).join(table)


def checklist(file: Path) -> pd.DataFrame:
    """A sample of each test that expects an answer; the others compare two texts. The suite is a pickle."""
    from checklist.test_suite import TestSuite
    from checklist.test_types import MFT

    names = {0: "negative", 1: "neutral", 2: "positive", None: "not negative"}
    rng = random.Random(0)
    rows = []
    for name, test in sorted(TestSuite.from_file(str(file)).tests.items()):
        if isinstance(test, MFT):
            labels = test.labels if isinstance(test.labels, list) else [test.labels] * len(test.data)
            cases = [(name, text, names[label]) for text, label in zip(test.data, labels, strict=True)]
            rows += rng.sample(cases, min(len(cases), CHECKLIST_SAMPLE))
    return pd.DataFrame(rows, columns=["test", "text", "label"])


CUTS: dict[str, Callable[[Path], pd.DataFrame]] = {
    "dailydialog": dailydialog,
    "emoevent": emoevent,
    "tweeteval": tweeteval,
    "carer": carer,
    "prdect-id": prdect_id,
    "stackoverflow": stackoverflow,
    "equity": equity,
    "checklist": checklist,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=CUTS)
    parser.add_argument("source", type=Path)
    arguments = parser.parse_args()
    CUTS[arguments.corpus](arguments.source).to_csv(sys.stdout.buffer, index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
