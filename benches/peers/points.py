"""Seeded points to time the kernels on."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def mixture(rows: int, width: int, components: int = 12) -> tuple[Floats, NDArray[np.int64]]:
    """Standardised points from overlapping, stretched Gaussians, and the component that each came from."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(components, width))
    stretches = rng.normal(size=(components, width, width)) / np.sqrt(width)
    labels = rng.integers(components, size=rows, dtype=np.int64)
    points = rng.normal(size=(rows, width))
    for component, (centre, stretch) in enumerate(zip(centres, stretches, strict=True)):
        points[labels == component] = centre + points[labels == component] @ stretch.T
    return (points - points.mean(axis=0)) / points.std(axis=0), labels
