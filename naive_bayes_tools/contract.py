"""The rules that every estimator must keep, as a check to call from your own tests."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from itertools import cycle
from typing import Any

from naive_bayes import Estimator, Tally

from .grading.reader import read_number

# Empty, one value seen, all seen, all seen once, lopsided, and weighted.
PATTERNS: list[list[int | Fraction]] = [
    [0],
    [4, 0, 0, 0, 0],
    [3, 1, 2],
    [1],
    [10**20, 1, 0],
    [Fraction(1, 4), Fraction(3, 4), 2],
]


def check_estimator(
    estimator: Estimator,
    domains: Iterable[Iterable[Any]] | None = None,
    *,
    sums_to_one: bool = True,
) -> None:
    """Raise AssertionError unless `estimator` keeps the contract on a range of tallies.

    Give `domains` for an estimator whose parameters name particular values.
    """
    for domain in domains or ["a", "ab", "abc"]:
        values = list(domain)
        for pattern in PATTERNS:
            counts = dict(zip(values, cycle(pattern)))
            if problem := _problem(estimator, counts, sums_to_one):
                raise AssertionError(f"{type(estimator).__name__} on {counts}: {problem}")


def _problem(estimator: Estimator, counts: dict[Any, Any], sums_to_one: bool) -> str:
    tally, outside = Tally(counts), object()
    try:
        results = {value: estimator.probability(value, tally) for value in [*counts, outside]}
    except ZeroDivisionError:
        return "ZeroDivisionError is only for an empty tally" if tally.total else ""
    for value, result in results.items():
        if not (isinstance(result, Fraction) and 0 <= result <= 1):
            return f"{result!r} is not a Fraction from 0 to 1"
        if estimator.probability(value, Tally(counts)) != result:
            return f"the answer for {value!r} changes when asked again"
        terms = estimator.terms(value, tally) if hasattr(estimator, "terms") else None
        if terms and read_number(terms[0]).value != result * read_number(terms[1]).value:
            return f"the terms {terms} do not give {result}"
    total = sum(results[value] for value in counts)
    return f"the probabilities add up to {total}" if sums_to_one and total != 1 else ""
