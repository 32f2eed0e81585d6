# exact-naive-bayes 1.0.0
# SPDX-License-Identifier: MIT
"""Replace zeros with a small constant, as R's e1071 does."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from naive_bayes import Estimator, Tally


@dataclass(init=False)
class ZeroFloor:
    """Use `estimator`, but give `floor` where it gives 0. The results need not add up to 1."""

    estimator: Any
    floor: Fraction

    def __init__(self, estimator: "Estimator", floor: "float | Fraction") -> None:
        if isinstance(estimator, type) or not hasattr(estimator, "probability"):
            raise TypeError(f"expected an estimator such as MaximumLikelihood(), not {estimator!r}")
        self.estimator, self.floor = estimator, Fraction(str(floor))
        if not 0 <= self.floor <= 1:
            raise ValueError(f"floor must be from 0 to 1, not {floor}")

    def probability(self, value: Any, tally: "Tally") -> Fraction:
        result: Fraction = self.estimator.probability(value, tally)
        return result or self.floor

    def terms(self, value: Any, tally: "Tally") -> Any:
        if hasattr(self.estimator, "terms") and self.estimator.probability(value, tally):
            return self.estimator.terms(value, tally)
        return None
