# exact-naive-bayes 2.0.0
# SPDX-License-Identifier: MIT
"""Complement naive Bayes: a word speaks for a class by being rare in all the others."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from naive_bayes import Factor, LeftOut, Table

Bag = Mapping[Hashable, int]


@dataclass(frozen=True)
class Complement:
    """A kind for text, with the factor 1 / P(word | any other class) for each word.

    Its factors exceed 1, so a joint is a score and no probability. It suits uneven classes.
    """

    reads = "words"

    def count(self, bag: Bag) -> Bag:
        return bag

    def factors(self, bag: Bag, label: Hashable, table: "Table") -> "Iterator[Factor | LeftOut]":
        others = table.pooled(without=label)
        for word, times in bag.items():
            if word not in table.domain:
                yield table.leave_out(word, "unknown word")
                continue
            elsewhere = table.estimate(word, others)
            if not elsewhere.probability:
                fix = "use a smoothing estimator such as Laplace(1)"
                raise ValueError(f"no class but {label!r} has {word!r}, which gives 1/0; {fix}")
            upside_down = elsewhere.terms and (elsewhere.terms[1], elsewhere.terms[0])
            factor = table.factor(word, 1 / elsewhere.probability)
            yield factor._replace(relation="has", terms=upside_down, power=times)
