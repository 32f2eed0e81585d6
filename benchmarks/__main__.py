"""Run the benchmarks, or those that are named, and print Markdown tables."""

from __future__ import annotations

import argparse
import csv
import os
import platform
from pathlib import Path

from . import grading, growth, scaling, workloads


def tables() -> None:
    from . import peers  # the other benchmarks need no extra

    print(peers.versions())
    for rows, features, classes in (100_000, 20, 2), (100_000, 20, 5), (100_000, 20, 20):
        name = f"{rows:,} × {features}, {classes} classes"
        peers.categorical(name, *workloads.table(rows, features, classes))
    beside = Path(__file__).parent.parent.parent / "shared" / "data"
    path = Path(os.environ.get("NAIVE_BAYES_DATA", beside), "mushroom.csv")
    if path.exists():
        _, *records = csv.reader(path.read_text("utf-8").splitlines())
        peers.categorical("mushroom", [row[:-1] for row in records], [row[-1] for row in records])


def text() -> None:
    from . import peers

    for classes in 2, 20:
        peers.text(20_000, classes)


def gaussian() -> None:
    from . import peers

    peers.gaussian(20_000)


PARTS = {
    "tables": tables,
    "text": text,
    "gaussian": gaussian,
    "growth": growth.run,
    "rows": scaling.row_forms,
    "scaling": scaling.growth,
    "import": scaling.importing,
    "grading": grading.submissions,
    "class": grading.whole_class,
}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parts = parser.parse_args().only
print(platform.python_implementation(), platform.python_version())
for part in parts:
    PARTS[part]()
