"""Prints the mean action units of each RAVDESS video, from a folder of OpenFace's CSV files. See docs/corpora.md."""

import sys
from pathlib import Path

import pandas as pd


def main(folder: Path) -> None:
    means = {}
    # A name begins with 01 for a video with sound and 03 for the sound alone, and then 01 for speech.
    for path in sorted(folder.rglob("01-01-*.csv")):
        frames = pd.read_csv(path, skipinitialspace=True)
        means[f"03{path.stem[2:]}"] = frames.filter(regex=r"^AU\d\d_[rc]$").mean().round(6)
    if not means:
        sys.exit(f"{folder} has no file with a name like 01-01-05-01-02-01-17.csv")
    pd.DataFrame(means).T.to_csv(sys.stdout, index_label="id", lineterminator="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
