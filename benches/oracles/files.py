"""Writing into folders that may not exist yet."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd


def write_lines(path: Path, lines: Iterable[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")


def write_csv(path: Path, table: pd.DataFrame, numbers: str | None = None) -> None:
    """`numbers` is a format such as `%.6f`. Without it, they keep every digit."""
    write_lines(path, table.to_csv(index=False, float_format=numbers).splitlines())
