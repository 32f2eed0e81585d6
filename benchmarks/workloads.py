"""Seeded synthetic tables and documents."""

from __future__ import annotations

import random
from itertools import accumulate

Rows = list[list[str]]


def table(rows: int, features: int, classes: int) -> tuple[Rows, list[str]]:
    """Draw features of 2 to 8 values, with different odds in each class."""
    rng = random.Random(1)
    labels = [f"class{rng.randrange(classes)}" for _ in range(rows)]
    columns = []
    for feature in range(features):
        values = [f"value{v}" for v in range(2 + feature % 7)]
        odds = {c: [*accumulate(rng.uniform(1, 3) for _ in values)] for c in sorted(set(labels))}
        columns.append([rng.choices(values, cum_weights=odds[c])[0] for c in labels])
    return [list(row) for row in zip(*columns)], labels


def documents(count: int, vocabulary: int = 30_000, classes: int = 2) -> tuple[Rows, list[str]]:
    """Draw documents of 80 words by Zipf's law, bent differently in each class."""
    rng = random.Random(2)
    words = [f"word{rank}" for rank in range(vocabulary)]
    odds = {
        f"class{c}": [*accumulate(rng.uniform(1, 2) / (rank + 1) for rank in range(vocabulary))]
        for c in range(classes)
    }
    labels = rng.choices(list(odds), k=count)
    return [rng.choices(words, cum_weights=odds[label], k=80) for label in labels], labels


def measurements(rows: int, features: int, classes: int) -> tuple[list[list[float]], list[str]]:
    """Draw floats of full length, with a mean and a spread for each class and feature."""
    rng = random.Random(3)
    shapes = {
        f"class{c}": [(rng.uniform(0, 10), rng.uniform(2, 5)) for _ in range(features)]
        for c in range(classes)
    }
    labels = rng.choices(list(shapes), k=rows)
    return [[rng.gauss(*shape) for shape in shapes[label]] for label in labels], labels
