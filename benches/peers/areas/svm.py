"""The linear SVM beside LIBLINEAR, and the RBF SVM beside scikit-learn.

Linear: scikit-learn's TF-IDF of word 1-2-grams, on the GoEmotions training texts that have one Ekman class or are
neutral. There are seven classes, or one of them against the rest. Only training is timed, at each side's default
tolerance, and each class's objective must agree to 0.1%.

RBF: each class against the rest. The narrow points are 15 Ward clusters of a Gaussian mixture, as in the speech paper.
The wide ones stand for sentence embeddings: a latent semantic analysis of tweets in four emotions, where most rows
become support vectors, and six clouds far apart, where few do. Fitting and scoring the same points are timed, and every
score must agree to 0.01.
"""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from liblinear import liblinearutil
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, ward
from scipy.sparse import csr_matrix
from sklearn.datasets import dump_svmlight_file
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import normalize, scale
from sklearn.svm import SVC

from peers.bench import Bench, best_time, check
from peers.points import Floats, mixture
from peers.rows import Growth, Row, Speed

Labels = NDArray[np.int64]

C = 1.6
ROWS = 4_325
WIDE_ROWS = 3_000
WIDTH = 384

# Among the classes of `goemotions`.
FEAR = 2
JOY = 3
NEUTRAL = 6


def goemotions(bench: Bench) -> tuple[list[str], Labels]:
    folder = bench.data("data/goemotions")
    groups = json.loads((folder / "ekman_mapping.json").read_text()) | {"neutral": ["neutral"]}
    class_of = {emotion: index for index, emotions in enumerate(groups.values()) for emotion in emotions}
    emotions = (folder / "emotions.txt").read_text().split()
    texts, labels = [], []
    with (folder / "train.tsv").open(encoding="utf-8") as lines:
        for text, ids, _ in (line.split("\t") for line in lines):
            if len(classes := {class_of[emotions[int(index)]] for index in ids.split(",")}) == 1:
                texts.append(text)
                labels.append(classes.pop())
    return texts, np.array(labels)


def write_tf_idf(texts: list[str], labels: Labels, path: Path) -> csr_matrix:
    rows = TfidfVectorizer(ngram_range=(1, 2)).fit_transform(texts).sorted_indices()
    dump_svmlight_file(rows, labels, str(path), zero_based=False)
    return rows


def objectives(weights: Floats, rows: csr_matrix, labels: Labels) -> Floats:
    sides = np.where(labels[:, None] == np.arange(len(weights)), 1, -1)
    slack = np.maximum(0, 1 - sides * (rows @ weights.T))
    return np.asarray((weights**2).sum(axis=1) / 2 + C * (slack**2).sum(axis=0))


def linear(bench: Bench, texts: list[str], labels: Labels, classes: str, must: float, aim: float) -> Speed:
    data, out = bench.scratch / "texts.svm", bench.scratch / "weights.npy"
    rows = write_tf_idf(texts, labels, data)
    problem, settings = liblinearutil.problem(labels, rows), liblinearutil.parameter(f"-s 1 -c {C} -q")
    peer_seconds, model = best_time(lambda: liblinearutil.train(problem, settings))
    # Two classes share one hyperplane, whose positive side is LIBLINEAR's first class.
    planes = np.ctypeslib.as_array(model.w, (rows.shape[1], model.nr_class if model.nr_class > 2 else 1)).T
    weights = (planes if model.nr_class > 2 else np.vstack([planes, -planes]))[np.argsort(model.get_labels())]
    theirs, seconds = objectives(weights, rows, labels), []
    for portable in (False, True):
        seconds.append(bench.kernel("linear", data, out, portable=portable, repeats=5).seconds)
        ours = objectives(np.load(out), rows, labels)
        check(np.allclose(ours, theirs, rtol=1e-3, atol=0), f"our objectives are {ours}, LIBLINEAR's {theirs}")
    work = f"Linear SVM, GoEmotions' TF-IDF, {rows.shape[0]:,} × {rows.shape[1]:,}, {classes}"
    return Speed(work, "LIBLINEAR `-s 1 -c 1.6`", peer_seconds, seconds[0], seconds[1], must=must, aim=aim)


def clusters(points: Floats) -> Labels:
    """Ward's clusters of the first points. Any further point takes the cluster of the nearest of those."""
    first = fcluster(ward(points[:ROWS]), 15, "maxclust")
    return np.asarray(KNeighborsClassifier(1).fit(points[:ROWS], first).predict(points), dtype=np.int64)


def rbf_arguments(bench: Bench, points: Floats, labels: Labels) -> tuple[str, Path, Path, Path]:
    np.save(bench.scratch / "points.npy", points)
    np.save(bench.scratch / "labels.npy", labels)
    return "rbf", bench.scratch / "points.npy", bench.scratch / "labels.npy", bench.scratch / "scores.npy"


def embedded_tweets(bench: Bench) -> tuple[Floats, Labels]:
    folder = bench.data("data/tweeteval-emotion")
    texts = (folder / "train_text.txt").read_text(encoding="utf-8").split("\n")[:WIDE_ROWS]
    points = TruncatedSVD(WIDTH, n_iter=1, random_state=0).fit_transform(TfidfVectorizer().fit_transform(texts))
    labels = np.loadtxt(folder / "train_labels.txt", dtype=np.int64)[:WIDE_ROWS]
    return np.ascontiguousarray(scale(normalize(points))), labels


def clouds() -> tuple[Floats, Labels]:
    rng = np.random.default_rng(0)
    labels = rng.integers(6, size=WIDE_ROWS, dtype=np.int64)
    return scale(rng.normal(size=(6, WIDTH))[labels] + rng.normal(size=(WIDE_ROWS, WIDTH))), labels


def rbf(bench: Bench, points: Floats, labels: Labels, kind: str, must: float, aim: float) -> Speed:
    rows, width = points.shape

    def peer() -> Floats:
        models = (SVC(gamma=1 / width).fit(points, labels == cluster) for cluster in np.unique(labels))
        return np.column_stack([model.decision_function(points) for model in models])

    (peer_seconds, theirs), seconds = best_time(peer, repeats=1 if width == WIDTH else 3), []
    arguments = rbf_arguments(bench, points, labels)
    for portable in (False, True):
        seconds.append(bench.kernel(*arguments, portable=portable, repeats=5).seconds)
        difference = np.abs(np.load(arguments[-1]) - theirs).max()
        check(difference <= 0.01, f"a score differs from scikit-learn's by {difference}")
    work = f"RBF SVM, {len(np.unique(labels))} problems on {rows:,} × {width}{kind}, fit and score"
    return Speed(work, "scikit-learn's SVC", peer_seconds, seconds[0], seconds[1], must=must, aim=aim)


def compare(bench: Bench) -> Iterator[Row]:
    texts, labels = goemotions(bench)
    yield linear(bench, texts, labels, "7 classes", must=8, aim=25)
    for count, positive, name in ((len(texts), JOY, "joy"), (len(texts), FEAR, "fear"), (5_000, NEUTRAL, "neutral")):
        sides = (labels[:count] == positive).astype(np.int64)
        yield linear(bench, texts[:count], sides, f"{name} ({sides.mean():.0%}) or not", must=4, aim=8)

    points = mixture(ROWS, 20)[0]
    yield rbf(bench, points, clusters(points), "", must=10, aim=25)
    yield rbf(bench, *embedded_tweets(bench), ", tweets", must=15, aim=30)
    yield rbf(bench, *clouds(), ", clouds far apart", must=15, aim=30)


def tenfold(bench: Bench) -> Iterator[Row]:
    texts, labels = goemotions(bench)
    # Further copies have their words shuffled, so that they bring new pairs of words as new texts would.
    rng, data, runs = np.random.default_rng(0), bench.scratch / "texts.svm", []
    for copies in (1, 10):
        shuffled = [" ".join(rng.permutation(text.split())) for text in texts * (copies - 1)]
        write_tf_idf(texts + shuffled, np.tile(labels, copies), data)
        runs.append(bench.kernel("linear", data, bench.scratch / "weights.npy", repeats=1))
    yield Growth(f"Linear SVM, {len(texts):,} texts", runs[0], runs[1], limit_slowdown=13)

    sizes = (mixture(rows, 20)[0] for rows in (5_000, 50_000))
    usual, large = (bench.kernel(*rbf_arguments(bench, points, clusters(points)), repeats=1) for points in sizes)
    yield Growth("RBF SVM, 15 problems on 5,000 × 20", usual, large, limit_megabytes=1_000)
