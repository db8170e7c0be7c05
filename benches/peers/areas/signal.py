"""Pitch, intensity and 13 mel bands of every third EmoDB recording, beside Praat and librosa.

Both sides are timed from samples in memory to tracks in memory. The peers are warm, and librosa's filters are built
once. The mel bands must agree to 0.001, the intensity to 0.5 dB in 99.9% of frames and the voicing in 96%, and at most
1% of the pitches may differ by over 20%. (A frame whose centre falls between two samples goes to either by Praat's
rounding, which can move its intensity just before an onset.)
"""

from collections.abc import Iterator
from pathlib import Path

import librosa
import numpy as np
import parselmouth
import soundfile
from numpy.typing import NDArray

from peers.bench import Bench, best_time, check
from peers.rows import Growth, Row, Speed, Threads

RATE = 16_000
# Our intensity of digital silence. Praat's is -300.
SILENCE_DB = -40

Numbers = NDArray[np.floating]


def recordings(bench: Bench) -> list[Path]:
    return sorted(bench.data("data/emodb/wav").glob("*.wav"))


def peer_tracks(samples: Numbers, filters: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    sound = parselmouth.Sound(samples, RATE)
    pitch = sound.to_pitch_ac(time_step=0.01, pitch_floor=75, pitch_ceiling=600).selected_array["frequency"]
    intensity = sound.to_intensity(minimum_pitch=75, time_step=0.01).values[0]
    power = np.abs(librosa.stft(samples, n_fft=400, hop_length=160, center=False)) ** 2
    return pitch, intensity, np.log(np.maximum(filters @ power, 1e-10)).T


def check_agreement(out: Path, paths: list[Path], theirs: list[tuple[Numbers, Numbers, Numbers]]) -> None:
    def columns(path: Path, suffix: str) -> Numbers:
        return np.loadtxt(out / f"{path.stem}{suffix}", delimiter=",", skiprows=1)[:, 1:].squeeze()

    pitches, intensity_errors = [], []
    for path, (pitch, intensity, bands) in zip(paths, theirs):
        check(np.abs(columns(path, ".mel.csv") - bands).max() < 1e-3, f"the mel bands of {path.name} differ")
        intensity_errors.append(np.abs(columns(path, ".intensity.csv") - np.maximum(intensity, SILENCE_DB)))
        # Praat's rounding loses a frame when the frames fill a clip exactly, and so moves the others by half a step.
        if len(own := columns(path, ".csv")) == len(pitch):
            pitches.append((own, pitch))
    check(np.mean(np.concatenate(intensity_errors) < 0.5) >= 0.999, "the intensity differs")
    check(len(pitches) > 0.95 * len(paths), "the pitch frames differ")
    ours, praats = (np.concatenate(side) for side in zip(*pitches))
    voiced = (ours > 0) & (praats > 0)
    check(np.mean((ours > 0) == (praats > 0)) >= 0.96, "the voicing differs")
    check(np.mean(np.abs(ours[voiced] / praats[voiced] - 1) > 0.2) <= 0.01, "the pitch differs")


def compare(bench: Bench) -> Iterator[Row]:
    paths = recordings(bench)[::3]
    sample, out = bench.scratch / "sample", bench.scratch / "out"
    sample.mkdir()
    for path in paths:
        (sample / path.name).symlink_to(path)
    clips = [soundfile.read(path, dtype="float32")[0] for path in paths]
    filters = librosa.filters.mel(sr=RATE, n_fft=400, n_mels=13, htk=True, norm=None)
    peer_tracks(clips[0], filters)
    peer_seconds, theirs = best_time(lambda: [peer_tracks(clip, filters) for clip in clips], repeats=2)

    bench.kernel("tracks", "--all", sample, out, repeats=1)
    check_agreement(out, paths, theirs)
    ours, portable = (bench.kernel("tracks", sample, out, portable=portable).seconds for portable in (False, True))
    work = f"Pitch, intensity and 13 mel bands of {sum(map(len, clips)) / RATE:.0f} s of speech"
    yield Speed(work, "Praat and librosa", peer_seconds, ours, portable, must=4, aim=10)

    folders = {threads: bench.scratch / f"threads-{threads}" for threads in (1, 2)}
    corpus = paths[0].parent
    one, two = (bench.kernel("tracks", corpus, folder, threads=threads) for threads, folder in folders.items())
    same = all(path.read_bytes() == (folders[2] / path.name).read_bytes() for path in folders[1].iterdir())
    check(same, "the tracks depend on the thread count")
    yield Threads(f"The same tracks of all {len(recordings(bench))} EmoDB files", one.seconds, two.seconds)


def tenfold(bench: Bench) -> Iterator[Row]:
    speech = np.concatenate([soundfile.read(path, dtype="int16")[0] for path in recordings(bench)])
    runs = []
    for minutes in (6, 60):
        folder = bench.scratch / f"minutes-{minutes}"
        folder.mkdir()
        soundfile.write(folder / "speech.wav", np.resize(speech, minutes * 60 * RATE), RATE)
        runs.append(bench.kernel("tracks", folder, folder, repeats=2))
    yield Growth("Pitch, intensity and 13 mel bands of one 6-minute recording, held whole", runs[0], runs[1])
