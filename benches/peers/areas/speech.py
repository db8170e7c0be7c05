"""The speech classifier's features beside openSMILE's ComParE set, and how its programs grow.

Both sides read the same WAV files of EmoDB and give a row of features for each. Our time is that of the whole
program `speech features`, with its start-up and CSV output. The two feature sets differ, so the check is that they
agree on each file's median pitch.
"""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import opensmile
import pandas as pd
import soundfile

from peers.bench import Bench, best_time, check
from peers.rows import Growth, Row, Speed, Threads


def recordings(bench: Bench) -> list[Path]:
    return sorted(bench.data("data/emodb/wav").glob("*.wav"))


def write_table(path: Path, files: list[Path], copies: int = 1) -> Path:
    """A table of EmoDB's files, in which each copy has speakers of its own."""
    rows = [(file, file.name[5], f"{file.name[:2]}-{copy}") for copy in range(copies) for file in files]
    pd.DataFrame(rows, columns=["path", "label", "speaker"]).to_csv(path, index=False)
    return path


def compare(bench: Bench) -> Iterator[Row]:
    files = recordings(bench)[::9]
    smile = opensmile.Smile(opensmile.FeatureSet.ComParE_2016, opensmile.FeatureLevel.Functionals)
    peer_seconds, rows = best_time(lambda: [smile(*soundfile.read(file, dtype="float32")) for file in files], 1)
    ours = bench.example("speech", "features", *files)

    their_pitch = np.array(rows).reshape(len(files), -1)[:, smile.feature_names.index("F0final_sma_quartile2")]
    our_pitch = pd.read_csv(io.StringIO(ours.output))["pitch_median"]
    check(np.median(np.abs(12 * np.log2(their_pitch / 100) - our_pitch)) < 1, "pitch differs by over a semitone")
    work = f"Utterance features of {len(files)} EmoDB files"
    yield Speed(work, "openSMILE, ComParE 2016", peer_seconds, ours.seconds, must=10, aim=25)
    ready = bench.example("speech", "predict", *files)
    yield Speed(
        "`speech predict` of them, ready model", "the same features alone", peer_seconds, ready.seconds, must=5, aim=12
    )

    table = write_table(bench.scratch / "emodb.csv", recordings(bench))
    models = {threads: bench.scratch / f"{threads}.affect" for threads in (1, 2)}
    one, two = (bench.example("speech", "train", table, out, threads=n, repeats=1) for n, out in models.items())
    check(models[1].read_bytes() == models[2].read_bytes(), "the model depends on the thread count")
    yield Threads("`speech train` on EmoDB", one.seconds, two.seconds)


def tenfold(bench: Bench) -> Iterator[Row]:
    files, model = recordings(bench), bench.scratch / "model.affect"
    tables = [write_table(bench.scratch / f"{copies}.csv", files[::2], copies) for copies in (1, 10)]
    usual, large = (bench.example("speech", "train", table, model, repeats=1) for table in tables)
    yield Growth(f"`speech train`, {len(files[::2])} recordings", usual, large, limit_slowdown=13)

    pause = np.zeros(16_000, np.int16)
    talk = np.concatenate([part for file in files for part in (soundfile.read(file, dtype="int16")[0], pause)])
    runs = []
    for minutes in (12, 120):
        soundfile.write(bench.scratch / "talk.wav", np.resize(talk, minutes * 60 * 16_000), 16_000)
        runs.append(bench.example("speech", "timeline", bench.scratch / "talk.wav", repeats=1))
    yield Growth("`speech timeline`, 12 minutes", runs[0], runs[1], limit_megabytes=100)
