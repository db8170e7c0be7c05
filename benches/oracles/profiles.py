"""scikit-learn's cluster profiles and naive Bayes."""

from collections.abc import Sequence

import numpy as np
from peers.points import Floats
from sklearn.model_selection import LeaveOneOut
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import SVC


def profiles(train: Floats, clusters: Sequence[int], test: Floats) -> Floats:
    """The decision value of each cluster's RBF SVM against the rest."""
    svm = SVC(C=1, gamma=1 / train.shape[1])
    return np.asarray(OneVsRestClassifier(svm).fit(train, clusters).decision_function(test))


def left_out_answers(rows: Floats, labels: Sequence[str], shrinkage: float) -> list[str]:
    """Of naive Bayes, where each class's variance has `shrinkage` imagined rows with the pooled variance."""
    answers = []
    for train, test in LeaveOneOut().split(rows):
        model = GaussianNB().fit(rows[train], np.array(labels)[train])
        sizes = model.class_count_[:, np.newaxis]
        squares = sizes * model.var_
        model.var_ = (squares + shrinkage * squares.sum(axis=0) / sizes.sum()) / (sizes + shrinkage)
        answers.append(str(model.predict(rows[test])[0]))
    return answers
