"""Mean recall of openSMILE's ComParE features with a linear SVM, leaving one speaker out.

This is the baseline of docs/speech-accuracy.md. The argument is a table of `path`, `label` and `speaker`.
"""

import sys
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
import soundfile
from numpy.typing import NDArray
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import LeaveOneGroupOut
from sklearn.preprocessing import StandardScaler, scale
from sklearn.svm import SVC


def mean_recall(features: NDArray[np.float64], table: pd.DataFrame) -> float:
    """In per cent, with C = 1/d and balanced classes. A Gram matrix is far quicker than scikit-learn's own kernel."""
    labels = table["label"].to_numpy()
    predicted = labels.copy()
    for train, test in LeaveOneGroupOut().split(features, groups=table["speaker"]):
        rows = StandardScaler().fit(features[train]).transform(features)
        gram = rows @ rows[train].T / rows.shape[1]
        svm = SVC(kernel="precomputed", class_weight="balanced").fit(gram[train], labels[train])
        predicted[test] = svm.predict(gram[test])
    return 100 * float(balanced_accuracy_score(labels, predicted))


def report(features: NDArray[np.float64], table: pd.DataFrame) -> None:
    pooled = features.copy()
    for rows in table.groupby("speaker").indices.values():
        pooled[rows] = scale(features[rows])
    print(f"pooled {mean_recall(pooled, table):.1f}, alone {mean_recall(features, table):.1f}")


def main(path: Path) -> None:
    table = pd.read_csv(path, dtype=str)
    smile = opensmile.Smile(opensmile.FeatureSet.ComParE_2016, opensmile.FeatureLevel.Functionals)
    rows = [smile(*soundfile.read(path.parent / file, dtype="float32")).ravel() for file in table["path"]]
    report(np.array(rows, dtype=np.float64), table)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
