"""Speech-like clips of our own, so that the offline tests need no corpus.

A syllable is a hissed consonant, then glottal pulses with jitter and breath through three formants. The voices range
from low and creaky to high and breathy, over noise of several levels.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from peers.areas.signal import RATE, Numbers
from scipy.signal import lfilter

VOWELS = ((730, 1_090, 2_440), (270, 2_290, 3_010), (300, 870, 2_240), (530, 1_840, 2_480), (570, 840, 2_410))


@dataclass(frozen=True)
class Voice:
    hertz: float
    # The deviation of a period's length, as a share of it.
    jitter: float
    # Noise in the voice, and in the room, against the voice's deviation.
    breath: float
    room: float
    peak: float


# Named as EmoDB's files are: speaker, text, emotion and take.
VOICES = {
    "01a01Ta": Voice(hertz=95, jitter=0.02, breath=0.05, room=0.002, peak=0.1),
    "02a01Na": Voice(hertz=140, jitter=0.008, breath=0.1, room=0.01, peak=0.5),
    "03a01Aa": Voice(hertz=220, jitter=0.012, breath=0.7, room=0.15, peak=0.25),
    "04a01Wa": Voice(hertz=380, jitter=0.005, breath=0.2, room=0.04, peak=0.9),
}


def resonate(samples: Numbers, hertz: float, bandwidth: float) -> Numbers:
    """Through two poles, to a deviation of 1."""
    radius = np.exp(-np.pi * bandwidth / RATE)
    rung = lfilter([1], [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2], samples)
    return np.asarray(rung / rung.std())


def swell(length: int) -> Numbers:
    return np.sin(np.linspace(0, np.pi, length))


def vowel(voice: Voice, rng: np.random.Generator) -> Numbers:
    length = int(rng.integers(2_400, 4_000))
    first_octave, last_octave = rng.uniform(-0.3, 0.4, 2)
    hertz = voice.hertz * 2 ** np.linspace(first_octave, last_octave, length)
    period_of_sample = np.cumsum(hertz / RATE).astype(int)
    hertz *= 1 + voice.jitter * rng.normal(size=period_of_sample[-1] + 1)[period_of_sample]
    phase = np.cumsum(hertz / RATE) % 1
    # The glottis opens slowly, snaps shut at 0.6 of a period, and the lips radiate the flow's slope.
    pulses = np.diff(np.where(phase < 0.6, phase**2 * (0.6 - phase), 0), prepend=0)
    samples = pulses / pulses.std() + voice.breath * rng.normal(size=length)
    for formant in rng.choice(VOWELS):
        samples = resonate(samples, formant, 60 + formant / 20)
    return np.asarray(samples * np.sqrt(swell(length)) * rng.uniform(0.4, 1))


def consonant(rng: np.random.Generator) -> Numbers:
    length = int(rng.integers(500, 1_400))
    return 0.15 * swell(length) * resonate(rng.normal(size=length), rng.uniform(2_500, 6_500), 1_500)


def utterance(voice: Voice, rng: np.random.Generator) -> Numbers:
    parts: list[Numbers] = [np.zeros(rng.integers(500, 2_500))]
    for _ in range(4):
        parts += [consonant(rng), vowel(voice, rng), np.zeros(rng.integers(600))]
    samples = np.concatenate([*parts, np.zeros(2_000)])
    samples += voice.room * rng.normal(size=len(samples))
    return np.asarray(voice.peak * samples / np.abs(samples).max())


def write(out: Path) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    paths = [out / f"{name}.wav" for name in VOICES]
    for seed, path in enumerate(paths):
        soundfile.write(path, utterance(VOICES[path.stem], np.random.default_rng(seed)), RATE, "PCM_16")
    return paths
