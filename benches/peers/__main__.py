"""Times each kernel beside its peer, checks that they agree, and prints the tables as Markdown.

The exit status is 1 if an area fails, or if a figure that must be reached is not.
"""

import argparse
import importlib
import os
import pkgutil
import platform
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from peers import areas
from peers.bench import Bench, Failure
from peers.rows import Row, markdown

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
START, END = "<!-- benches/compare: start -->", "<!-- benches/compare: end -->"


def measure(name: str, programs: Path, tenfold: bool) -> Iterator[Row]:
    area = importlib.import_module(f"{areas.__name__}.{name}")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(programs, Path(scratch))
        yield from area.compare(bench)
        if tenfold and hasattr(area, "tenfold"):
            yield from area.tenfold(bench)


def hardware() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    flags = cpu.get("flags", "").split()
    vectors = " with AVX-512" if "avx512f" in flags else " with AVX2 and no AVX-512" if "avx2" in flags else ""
    return f"Measured on {os.cpu_count()} cores of {cpu.get('model name', platform.machine())}{vectors}."


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules(areas.__path__)]
    parser = argparse.ArgumentParser(prog="benches/compare", description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "areas", nargs="*", metavar="AREA", help=f"any of {', '.join(known)}; all but encoders by default"
    )
    parser.add_argument("--encoders", action="store_true", help="add that area, which needs PyTorch and two models")
    parser.add_argument("--tenfold", action="store_true", help="also measure time and memory at ten times the size")
    parser.add_argument("--write", action="store_true", help="replace the tables in docs/performance.md with these")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.areas if name not in known]:
        parser.error(f"there is no area {unknown[0]}; choose from {', '.join(known)}")
    if arguments.write and (arguments.areas or not arguments.tenfold):
        parser.error("--write replaces every table, so it needs --tenfold and all the areas")

    rows: list[Row] = []
    failed = False
    names = arguments.areas or [name for name in known if name != "encoders"]
    for name in dict.fromkeys(names + ["encoders"] * arguments.encoders):
        start = time.perf_counter()
        try:
            rows.extend(measure(name, arguments.programs.resolve(), arguments.tenfold))
            print(f"{name}: measured in {time.perf_counter() - start:.0f} s", file=sys.stderr)
        except (Failure, ImportError, OSError) as error:
            failed = True
            print(f"{name}: {error}", file=sys.stderr)

    print(f"{hardware()}\n\n{markdown(rows, with_goals=True)}")
    if arguments.write and failed:
        print(f"{PAGE} is left as it was, since an area failed", file=sys.stderr)
    elif arguments.write:
        tables = f"{hardware()}\n\n{markdown(rows, with_goals=False)}"
        page = PAGE.read_text(encoding="utf-8")
        PAGE.write_text(f"{page[: page.index(START)]}{START}\n{tables}\n{page[page.index(END) :]}", encoding="utf-8")
    return int(failed or not all(row.met() for row in rows))


if __name__ == "__main__":
    sys.exit(main())
