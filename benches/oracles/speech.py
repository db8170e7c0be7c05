"""The tracks of Praat and librosa as files, and the speech paper's 120 statistics of them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from oracles import mel, praat
from oracles.files import write_csv

TRACKS = {"pitch": praat.pitch, "intensity": praat.intensity, "logmel13": mel.bands}
EMODB_LABELS = {"W": "angry", "L": "bored", "E": "disgust", "A": "fear", "F": "happy", "T": "sad", "N": "neutral"}
# How far an utterance reaches before its first voiced frame and after its last, in seconds.
MARGIN = 0.1


def write_tracks(clips: Sequence[Path], out: Path) -> None:
    for clip in clips:
        samples, _ = soundfile.read(clip)
        for name, track in TRACKS.items():
            write_csv(out / name / f"{clip.stem}.csv", track(samples), "%.6f")


def statistics(track: str, values: pd.Series) -> dict[str, float]:
    low, high = np.quantile(values, [0.25, 0.75])
    return {
        f"{track}_mean": values.mean(),
        f"{track}_max": values.max(),
        f"{track}_min": values.min(),
        f"{track}_range": values.max() - values.min(),
        f"{track}_var": values.var(ddof=0),
        f"{track}_q_hi": high,
        f"{track}_q_lo": low,
        f"{track}_q_range": high - low,
    }


def features(clip: Path) -> dict[str, float]:
    samples, _ = soundfile.read(clip)
    voiced = praat.pitch(samples).query("f0_hz > 0")
    start = voiced["time_s"].min() - MARGIN
    end = voiced["time_s"].max() + MARGIN
    row = statistics("pitch", voiced["f0_hz"])
    for table in (praat.intensity(samples).rename(columns={"db": "intensity"}), mel.bands(samples)):
        spoken = table[table["time_s"].between(start, end)]
        for track in table.columns[1:]:
            row |= statistics(track, spoken[track])
    return row


def write_features(clips: Sequence[Path], path: Path) -> pd.DataFrame:
    """Of clips that are named as EmoDB's are. Returns the table as a test reads it, with its numbers rounded."""
    rows = [
        {"id": clip.stem, "speaker": clip.stem[:2], "label": EMODB_LABELS[clip.stem[5]], **features(clip)}
        for clip in clips
    ]
    write_csv(path, pd.DataFrame(rows), "%.7g")
    return pd.read_csv(path, dtype={"speaker": str})
