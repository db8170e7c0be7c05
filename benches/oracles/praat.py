"""Praat's pitch and intensity, every 10 ms. Praat centres its frames in the clip, so each comes with its time."""

import pandas as pd
import parselmouth
from peers.areas.signal import RATE, Numbers


def pitch(samples: Numbers) -> pd.DataFrame:
    """By autocorrelation, with Praat's default candidates, thresholds and costs. 0 is unvoiced."""
    track = parselmouth.Sound(samples, RATE).to_pitch_ac(time_step=0.01, pitch_floor=75, pitch_ceiling=600)
    return pd.DataFrame({"time_s": track.xs(), "f0_hz": track.selected_array["frequency"]})


def intensity(samples: Numbers) -> pd.DataFrame:
    """In dB over 2e-5, with each frame's mean taken out."""
    track = parselmouth.Sound(samples, RATE).to_intensity(minimum_pitch=75, time_step=0.01)
    return pd.DataFrame({"time_s": track.xs(), "db": track.values[0]})
