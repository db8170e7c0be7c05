"""librosa's 13 log-mel bands: the HTK scale from 0 to 8 kHz, with filters that peak at 1."""

import librosa
import numpy as np
import pandas as pd
from peers.areas.signal import RATE, Numbers

WINDOW = 400
HOP = 160
BANDS = 13


def bands(samples: Numbers) -> pd.DataFrame:
    power = librosa.feature.melspectrogram(
        y=samples, sr=RATE, n_fft=WINDOW, hop_length=HOP, center=False, n_mels=BANDS, htk=True, norm=None
    )
    table = pd.DataFrame(np.log(np.maximum(power, 1e-10)).T, columns=[f"mfb{band + 1}" for band in range(BANDS)])
    table.insert(0, "time_s", (HOP * np.arange(len(table)) + WINDOW / 2) / RATE)
    return table
