# exact-naive-bayes 2.0.0
# SPDX-License-Identifier: MIT
"""Kernel density estimation, for measurements that follow no single bell curve."""

import math
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Optional, Union

if TYPE_CHECKING:
    from naive_bayes import Factor, LeftOut, Table, Tally

Number = Union[int, Fraction]


@dataclass(frozen=True)
class KernelDensity:
    """A kind for numbers: the mean of one normal curve on each measurement of the class.

    `bandwidth` is their standard deviation. By default it is 1.06 · s · n^(-1/5), from the
    class's n measurements and their standard deviation s, or the overall s if they have none.
    A class with no measurement takes everyone's. The density is a float, so ties are not exact.
    """

    bandwidth: Optional[float] = None
    reads = "number"

    def __post_init__(self) -> None:
        if self.bandwidth is not None and not 0 < self.bandwidth < math.inf:
            raise ValueError(f"bandwidth must be above 0, not {self.bandwidth}")

    def count(self, x: Number) -> Mapping[Number, int]:
        return {x: 1}

    def factors(self, x: Number, label: Hashable, table: "Table") -> "Iterator[Factor | LeftOut]":
        everyone = table.pooled()
        if everyone.seen < 2:
            yield table.leave_out(x, "no spread")
            return
        own = table[label] if table[label].total else everyone
        spread = _deviation(own) or _deviation(everyone)
        width = float(self.bandwidth or 1.06 * spread * float(own.total) ** -0.2)
        origin, points = _points(own)
        at = float(x - origin)
        logs = [math.log(share) - ((at - point) / width) ** 2 / 2 for point, share in points]
        highest = max(logs)  # taken out of the sum, so that a far query cannot underflow
        mixture = highest + math.log(math.fsum(math.exp(log - highest) for log in logs))
        yield table.density(x, mixture - math.log(width * math.sqrt(math.tau)))


def _points(tally: "Tally") -> tuple[Number, list[tuple[float, float]]]:
    """Return the mean, and each measurement's distance from it with its share of the rows."""
    if KernelDensity not in tally.cache:
        shares = {x: Fraction(n, tally.total) for x, n in tally.items() if n}
        mean = sum(x * share for x, share in shares.items())
        points = [(float(x - mean), float(share)) for x, share in shares.items()]
        tally.cache[KernelDensity] = mean, points
    found: tuple[Number, list[tuple[float, float]]] = tally.cache[KernelDensity]
    return found


def _deviation(tally: "Tally") -> float:
    if _deviation not in tally.cache:
        distances = (point * math.sqrt(share) for point, share in _points(tally)[1])
        tally.cache[_deviation] = math.hypot(*distances)
    return float(tally.cache[_deviation])
