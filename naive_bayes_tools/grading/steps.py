"""One prior or likelihood, with the counts that a wrong method would use differently."""

from __future__ import annotations

from fractions import Fraction
from typing import Any, NamedTuple, Union

from naive_bayes import Classifier, Estimator, Factor, Laplace, MaximumLikelihood

from ..common.numerals import brief, decimal, plainly
from ..documents import Ratio
from ..given import Given
from .sums import Result, density, from_log

Count = Union[int, Fraction]


class Step(NamedTuple):
    """A prior or one likelihood of one class. `factor` holds its counts."""

    result: Result
    factor: Factor
    label: Any
    lam: Count | None  # 0 for maximum likelihood; None for other estimators, and densities
    all_count: Count  # factor.count, over all classes
    all_total: Count

    def is_counted(self) -> bool:
        """Say whether this comes from counts, and is neither given nor a density."""
        return self.factor.size > 0

    def ratio(self, count: Count, total: Count, above: Count = 0, below: Count = 0) -> Step:
        """Return this step as (count + above) / (total + below), taking 0/0 for 0."""
        sides = [f"{n}+{more}" if more else str(n) for n, more in [(count, above), (total, below)]]
        top, bottom = Fraction(count + above), Fraction(total + below)
        value = top / bottom if bottom else Fraction(0)
        return self._replace(result=Result(value, str(Ratio(*sides)), ratio=(top, bottom)))

    def smoothed(self, lam: Count, size: int) -> Step:
        """Return this step with λ added above and size·λ below."""
        return self.ratio(self.factor.count, self.factor.total, lam, size * lam)

    def normal(self, variance: Fraction | None = None, mean: Fraction | None = None) -> Step:
        """Return this density with another variance or mean."""
        own_mean, own_variance = self.moments()
        new_mean = own_mean if mean is None else Result(mean)
        new_variance = own_variance if variance is None else Result(variance)
        return self._replace(result=density(self.result.constant, new_mean, new_variance))

    def moments(self) -> tuple[Result, Result]:
        """Return the mean and the variance of a density."""
        mean, deviation = self.result.parts
        return mean, deviation.parts[0]


def lam_of(estimator: Estimator) -> Count | None:
    if type(estimator) is MaximumLikelihood:
        return 0
    return estimator.lam if type(estimator) is Laplace else None


def steps_across(model: Classifier, estimator: Estimator, factors: dict[Any, Factor]) -> list[Step]:
    """Return the steps for the prior, or for one value, in every class."""
    counts = sum(factor.count for factor in factors.values())
    totals = sum(factor.total for factor in factors.values())
    steps = []
    for label, factor in factors.items():
        if isinstance(estimator, Given):
            factor = factor._replace(size=0)
        lam = lam_of(estimator) if factor.size else None
        result = _result(model, factor, label, lam, isinstance(estimator, Given))
        steps.append(Step(result, factor, label, lam, counts, totals))
    return steps


def _result(
    model: Classifier, factor: Factor, label: Any, lam: Count | None, given: bool
) -> Result:
    if factor.mean is not None and factor.variance is not None:
        mean, variance = Result(factor.mean), Result(factor.variance)
        if not factor.note:
            sums, n = model.counts(factor.feature, label), factor.count
            spread = sums["squares"] - sums["sum"] * factor.mean
            mean = Result(factor.mean, f"{plainly(Fraction(sums['sum']))} / {n}")
            divisor = spread / factor.variance
            method = f"{plainly(spread)} / {divisor}"
            variance = Result(factor.variance, method, False, "variance", (mean,), n / divisor)
        return density(Fraction(str(factor.value)), mean, variance)
    if isinstance(factor.probability, float):
        value = from_log(factor.log)
        return Result(value, decimal(value), rough=True)
    value = Fraction(factor.probability or 0)  # a 0/0 gets this far only beside a 0
    if not factor.terms:
        return Result(value, plainly(value) if given else brief(value))
    ratio = None
    if lam is not None:
        ratio = Fraction(factor.count + lam), Fraction(factor.total + factor.size * lam)
    return Result(value, str(Ratio(*factor.terms)), ratio=ratio)
