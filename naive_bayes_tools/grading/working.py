"""A solution as steps that can be changed, to find out what another method gives."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple, Union

from naive_bayes import Classifier, Explanation, Factor, Gaussian, Laplace, MaximumLikelihood

from ..common.numerals import brief, decimal
from ..documents import Ratio
from .questions import Likelihood, Posterior, Prediction, Question, Result

Count = Union[int, Fraction]
_LEAST_LOG = -20_000  # a density below this is 0: no answer within the reader's limits is as small


class Step(NamedTuple):
    """A prior or one likelihood of one class. `factor` holds its counts."""

    result: Result
    factor: Factor
    label: Any
    lam: Count | None  # 0 for maximum likelihood; None for other estimators, and densities
    all_count: Count  # factor.count, over all classes
    all_total: Count

    def ratio(self, count: Count, total: Count, above: Count = 0, below: Count = 0) -> Step:
        """Return this step as (count + above) / (total + below), taking 0/0 for 0."""
        sides = (
            f"{n}+{extra}" if extra else str(n) for n, extra in [(count, above), (total, below)]
        )
        value = Fraction(count + above, total + below) if total + below else Fraction(0)
        return self._replace(result=Result(value, str(Ratio(*sides))))

    def smoothed(self, lam: Count, size: int) -> Step:
        """Return this step with λ added above and size·λ below."""
        return self.ratio(self.factor.count, self.factor.total, lam, size * lam)

    def normal(self, variance: Fraction) -> Step:
        """Return this density with another variance."""
        mean = self.factor.mean or Fraction(0)
        exponent = (Fraction(str(self.factor.value)) - mean) ** 2 / (2 * variance)
        log_variance = math.log(variance.numerator) - math.log(variance.denominator)
        log = -float(min(exponent, Fraction(10**9))) - (math.log(math.tau) + log_variance) / 2
        return self._replace(result=_density(log, mean, variance))


@dataclass
class Working:
    """The steps of a solution. An answer that is `stated` stands in for the one worked out."""

    model: Classifier
    query: Mapping[Any, Any]
    explanation: Explanation
    priors: dict[Any, Step]
    likelihoods: dict[Any, dict[Any, list[Step]]]  # label → feature → a step, or one per word
    stated: Mapping[Question, Result] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._answers = dict(self.stated)

    def answer(self, question: Question) -> Result:
        """Work out one answer. A posterior or prediction from all zeros is a ZeroDivisionError."""
        result = self._answers.get(question)
        if result is None:
            result = self._answers[question] = question.solve(self)
        return result

    def factors(self, label: Any) -> list[Result]:
        """Return one class's likelihood for each feature."""
        return [self.answer(Likelihood(feature, label)) for feature in self.likelihoods[label]]

    def steps(self) -> Iterator[Step]:
        """Yield every likelihood's step."""
        for features in self.likelihoods.values():
            for steps in features.values():
                yield from steps

    def stating(self, answers: Mapping[Question, Result]) -> Working:
        return replace(self, stated=answers)

    def with_priors(self, change: Callable[[Step], Step]) -> Working:
        return replace(self, priors={c: change(s) for c, s in self.priors.items()}, stated={})

    def with_likelihoods(self, change: Callable[[Step], Step]) -> Working:
        return self.with_features(lambda steps: list(map(change, steps)))

    def with_features(self, change: Callable[[list[Step]], list[Step]]) -> Working:
        """Change all the steps of a feature at once, as when words are added or dropped."""
        likelihoods = {
            label: {feature: change(steps) for feature, steps in features.items()}
            for label, features in self.likelihoods.items()
        }
        return replace(self, likelihoods=likelihoods, stated={})


def right_working(model: Classifier, query: Any) -> Working:
    explanation, kinds = model.explain(query), model.kinds
    labels, rows = list(explanation.priors), model.class_counts().total
    priors = {
        label: Step(_result(factor), factor, label, lam_of(model.prior), rows, rows)
        for label, factor in explanation.priors.items()
    }
    likelihoods: dict[Any, dict[Any, list[Step]]] = {label: {} for label in labels}
    stated: dict[Question, Result] = {}
    for across in zip(*explanation.factors.values()):
        feature = across[0].feature
        kind = kinds[feature]
        lam = (
            None
            if isinstance(kind, Gaussian)
            else lam_of(getattr(kind, "estimator", None) or model.estimator)
        )
        sums = sum(factor.count for factor in across), sum(factor.total for factor in across)
        for label, factor in zip(labels, across):
            step = Step(_result(factor), factor, label, lam, *sums)
            likelihoods[label].setdefault(feature, []).append(step)
            if factor.variance and factor.log < _LEAST_LOG:
                posteriors = explanation.posterior.items()
                stated = {Posterior(c): Result(Fraction(p), "", True) for c, p in posteriors}
    stated[Prediction()] = Result(explanation.winners)  # the model compares densities exactly
    named = query if isinstance(query, Mapping) else dict(zip(model.features, query))
    return Working(model, named, explanation, priors, likelihoods, stated)


def lam_of(estimator: Any) -> Count | None:
    if type(estimator) is MaximumLikelihood:
        return 0
    return estimator.lam if type(estimator) is Laplace else None


def _result(factor: Factor) -> Result:
    if factor.mean is not None and factor.variance is not None:
        return _density(factor.log, factor.mean, factor.variance)
    value = Fraction(factor.probability or 0)  # a 0/0 gets this far only beside a 0
    return Result(value, str(Ratio(*factor.terms)) if factor.terms else brief(value))


def _density(log: float, mean: Fraction, variance: Fraction) -> Result:
    value = Fraction(0)
    if log >= _LEAST_LOG:
        twos = 0 if abs(log) < 700 else int(log / math.log(2))
        value = Fraction(math.exp(log - twos * math.log(2))) * Fraction(2) ** twos
    return Result(value, f"N(mean {decimal(mean)}, variance {decimal(variance)})", rough=True)
