"""The speech paper's method on EmoDB with speaker 03 held out, stage by stage."""

from pathlib import Path

import pandas as pd
from sklearn.preprocessing import scale

from oracles import glr, profiles
from oracles.files import write_csv, write_lines

HELD_OUT = "03"
CLUSTERS = 15
EMOTIONS = ("angry", "happy", "neutral", "sad")
# One choice of principal feature analysis. It depends on the seed of a k-means, so both sides take it as given.
CHOSEN_NAMES = """pitch_max pitch_q_range intensity_max mfb2_q_lo mfb3_mean mfb3_var mfb4_q_lo mfb5_max
    mfb5_q_range mfb6_range mfb7_q_lo mfb8_max mfb8_q_hi mfb8_q_range mfb10_max mfb10_min mfb11_q_range
    mfb12_max mfb12_range mfb13_mean"""
CHOSEN = CHOSEN_NAMES.split()


def stages(features: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The table of each stage, under the name of its file."""
    points = features.groupby("speaker")[CHOSEN].transform(scale).to_numpy()
    train = features["speaker"] != HELD_OUT
    test = ~train & features["label"].isin(EMOTIONS)

    merges = glr.merges(points[train])
    clusters = glr.cut(merges, CLUSTERS)
    # Naive Bayes starts from the numbers as they are written.
    scores = profiles.profiles(points[train], clusters, points[test]).round(6)

    labels = list(features["label"][test])
    answers = pd.DataFrame(scores).add_prefix("c")
    answers.insert(0, "id", list(features["id"][test]))
    answers["label"] = labels
    answers["nb_ml"] = profiles.left_out_answers(scores, labels, shrinkage=0)
    answers["nb_shrink4"] = profiles.left_out_answers(scores, labels, shrinkage=4)
    return {
        "ahc_merges.csv": merges,
        "clusters15.csv": pd.DataFrame({"id": features["id"][train], "cluster": clusters}),
        "profiles15.csv": answers,
    }


def write_stages(tables: dict[str, pd.DataFrame], out: Path) -> None:
    write_lines(out / "pfa_features.txt", CHOSEN)
    for name, table in tables.items():
        write_csv(out / name, table)


def write(features: pd.DataFrame, out: Path) -> None:
    write_stages(stages(features), out)


def write_excerpts(features: pd.DataFrame, glr_folder: Path, profiles_folder: Path) -> None:
    """Each crate is packaged alone, so each gets its own copy of the features that it starts from."""
    tables = stages(features)
    write_stages({"profiles15.csv": tables.pop("profiles15.csv")}, profiles_folder / "fold03")
    write_stages(tables, glr_folder / "fold03")
    for folder in (glr_folder, profiles_folder):
        write_csv(folder / "features_emodb.csv", features[["id", "speaker", "label", *CHOSEN]])
