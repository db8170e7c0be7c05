"""`text train` and `text predict` beside scikit-learn's word and character TF-IDF with a LinearSVC.

Both train on GoEmotions' 39,555 single-label comments, and predict 50,000 texts that they were not trained on: the
27,000 other comments, subtitles, tweets and headlines, and then most of them again. Our times are
those of the whole program, with its search for settings, its calibration, and reading and writing the files; the
peer's are those of `fit` and `predict` alone. The two are different models, so the check is that ours is no less
accurate on the test comments. Ten times the training size is made by drawing words at random from each class.
"""

import csv
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import f1_score

from peers import texts
from peers.bench import Bench, best_time, check
from peers.rows import Growth, Row, Speed

PEER = "scikit-learn TF-IDF and LinearSVC"


def unseen(bench: Bench, count: int) -> tuple[list[str], Path]:
    corpora = [texts.goemotions(bench, "test"), texts.goemotions(bench, "dev"), texts.xed(bench), texts.semeval(bench)]
    corpora += [texts.tweeteval(bench, split) for split in ("train", "val", "test")]
    rows = list(itertools.islice(itertools.cycle(text for corpus in corpora for text in corpus.texts), count))
    return rows, texts.write_table(bench.scratch / f"unseen-{count}.csv", ["text"], ([text] for text in rows))


def compare(bench: Bench) -> Iterator[Row]:
    train, test, model = texts.goemotions(bench, "train"), texts.goemotions(bench, "test"), bench.scratch / "model"
    fit_seconds, peer = best_time(lambda: texts.baseline().fit(train.texts, train.labels), repeats=1)
    fit = bench.example("text", "train", train.write(bench.scratch / "train.csv"), model, repeats=1)
    rows, table = unseen(bench, 50_000)
    predict_seconds, theirs = best_time(lambda: peer.predict(rows), repeats=1)
    predict = bench.example("text", "predict", "--model", model, table)

    ours = [row["predicted"] for row in csv.DictReader(predict.output.splitlines())]
    scores = [
        f1_score(test.labels, answers[: len(test.labels)], labels=peer.classes_, average="macro")
        for answers in (ours, theirs)
    ]
    check(len(ours) == len(rows) and scores[0] >= scores[1], f"our macro-F1 and the peer's are {scores}")
    yield Speed("`text train`, 39,555 comments", PEER, fit_seconds, fit.seconds, must=1)
    yield Speed("`text predict`, 50,000 texts, words only", PEER, predict_seconds, predict.seconds, must=25, aim=50)

    comments = test.write(bench.scratch / "comments.csv")
    peer_seconds, _ = best_time(lambda: peer.predict(test.texts))
    for name, options, must in (("`english()`", [], 0.2), ("`english()`, words only", ["--encoder", "none"], 1)):
        ready = bench.example("text", "predict", comments, *options)
        yield Speed(f"{name}, 4,968 comments", PEER, peer_seconds, ready.seconds, must=must)


def invented(corpus: texts.Labelled, copies: int) -> texts.Labelled:
    """For each copy of each text, as many words drawn at random from its class."""
    rng = random.Random(0)
    rows = [(text.split(), label) for text, label in zip(corpus.texts, corpus.labels)]
    words: dict[str, list[str]] = {}
    for text, label in rows:
        words.setdefault(label, []).extend(text)
    return texts.labelled((" ".join(rng.choices(words[label], k=len(text))), label) for text, label in rows * copies)


def tenfold(bench: Bench) -> Iterator[Row]:
    train, model = texts.goemotions(bench, "train"), bench.scratch / "model"
    large, usual = (
        bench.example("text", "train", corpus.write(bench.scratch / "train.csv"), model, repeats=1)
        for corpus in (invented(train, 10), train)
    )
    yield Growth("`text train`, 39,555 comments", usual, large)
    runs = (
        bench.example("text", "predict", "--model", model, unseen(bench, n)[1], repeats=1) for n in (50_000, 500_000)
    )
    yield Growth("`text predict`, 50,000 texts", next(runs), next(runs))
