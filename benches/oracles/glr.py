"""GLR clustering by its definition, in NumPy: every cost is kept, and the least is taken."""

from itertools import groupby

import numpy as np
import pandas as pd
from peers.areas.glr import costs
from peers.points import Floats


def merges(points: Floats) -> pd.DataFrame:
    """From single points to one cluster. A cluster is named by its first row."""
    members = {row: [row] for row in range(len(points))}
    table = np.full((len(points), len(points)), np.inf)

    def update(own: int) -> None:
        others = sorted(members.keys() - {own}, key=lambda other: len(members[other]))
        for _, group in groupby(others, key=lambda other: len(members[other])):
            names = list(group)
            table[own, names] = table[names, own] = costs(points, members[own], [members[name] for name in names])

    for row in members:
        update(row)
    steps = []
    while len(members) > 1:
        keep, absorbed = divmod(int(table.argmin()), len(points))
        steps.append({"keep": keep, "absorbed": absorbed, "glr": table[keep, absorbed]})
        members[keep] += members.pop(absorbed)
        table[absorbed, :] = table[:, absorbed] = np.inf
        update(keep)
    return pd.DataFrame(steps)


def cut(steps: pd.DataFrame, clusters: int) -> list[int]:
    """The cluster of each row. They are numbered in the order of their first rows."""
    names = np.arange(len(steps) + 1)
    for step in steps.head(len(names) - clusters).itertuples():
        names[names == step.absorbed] = step.keep
    return [int(number) for number in np.unique_inverse(names).inverse_indices]
