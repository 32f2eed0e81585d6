"""The five things to ask, each solved from the ones before it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from ..common.numerals import brief
from ..common.wording import shorten

if TYPE_CHECKING:
    from .working import Working

Points = Union[int, float, Fraction]


class Result(NamedTuple):
    """A number, or a prediction's winners, with the sum that gives it."""

    value: Any
    method: str = ""
    rough: bool = False  # a Gaussian density enters, so the Fraction is only close


def product(parts: Sequence[Result]) -> Result:
    if len(parts) == 1:
        return parts[0]
    ratios = Counter(part.value.as_integer_ratio() for part in parts).items()
    top, bottom = (math.prod(ratio[side] ** n for ratio, n in ratios) for side in (0, 1))
    return _joined(Fraction(top, bottom), " × ", parts)


def total(parts: Sequence[Result]) -> Result:
    return _joined(sum((part.value for part in parts), Fraction(0)), " + ", parts)


def quotient(top: Result, bottom: Result) -> Result:
    method = f"({top.method}) / ({bottom.method})"
    return Result(top.value / bottom.value, method, top.rough or bottom.rough)


def alone(result: Result) -> Result:
    """Return a result with its value in place of its method, for use in a longer sum."""
    return result._replace(method=brief(result.value))


def _joined(value: Fraction, sign: str, parts: Sequence[Result]) -> Result:
    methods = [part.method for part in parts[:8]] + ["…"] * (len(parts) > 8)
    return Result(value, sign.join(methods), any(part.rough for part in parts))


@dataclass(frozen=True)
class Prior:
    """Ask for P(class)."""

    label: Any
    points: Points = field(default=1, compare=False)

    def solve(self, work: Working) -> Result:
        return work.priors[self.label].result

    def title(self, work: Working) -> str:
        return f"the prior P({self.label})"


@dataclass(frozen=True)
class Likelihood:
    """Ask for P(the query's value of a feature | class). In text, `word` picks one of its words."""

    feature: Any
    label: Any
    points: Points = field(default=1, compare=False)
    word: Any = None

    def solve(self, work: Working) -> Result:
        steps = work.likelihoods[self.label][self.feature]
        if self.word is not None:
            return next(step.result for step in steps if step.factor.value == self.word)
        parts = []
        for step in steps:
            word, power = step.factor.value, step.factor.power
            part = step.result
            if work.stated and step.factor.relation == "has":
                part = work.stated.get(Likelihood(self.feature, self.label, word=word), part)
            if power > 1:
                part = Result(part.value**power, f"({part.method})^{power}")
            parts.append(part)
        return product(parts)

    def title(self, work: Working) -> str:
        steps = work.likelihoods[self.label][self.feature]
        factor = next(s.factor for s in steps if self.word in (None, s.factor.value))
        whole_text = factor.relation != "=" and self.word is None
        event = f"all of {self.feature}" if whole_text else shorten(factor.event)
        name = "likelihood P" if factor.variance is None else "density p"
        return f"the {name}({event} | {self.label})"


@dataclass(frozen=True)
class Joint:
    """Ask for P(class, query): the prior times the likelihoods."""

    label: Any
    points: Points = field(default=1, compare=False)

    def solve(self, work: Working) -> Result:
        return product([work.answer(Prior(self.label)), *work.factors(self.label)])

    def title(self, work: Working) -> str:
        return f"the joint P({self.label}, x), the prior times the likelihoods"


@dataclass(frozen=True)
class Posterior:
    """Ask for P(class | query): the joint over the sum of the joints."""

    label: Any
    points: Points = field(default=1, compare=False)

    def solve(self, work: Working) -> Result:
        joints = {label: alone(work.answer(Joint(label))) for label in work.priors}
        return quotient(joints[self.label], total(list(joints.values())))

    def title(self, work: Working) -> str:
        return f"the posterior P({self.label} | x)"


@dataclass(frozen=True)
class Prediction:
    """Ask for the class with the highest posterior."""

    points: Points = field(default=1, compare=False)

    def solve(self, work: Working) -> Result:
        scores = {label: work.answer(Posterior(label)).value for label in work.priors}
        best = max(scores.values())
        return Result(tuple(label for label, score in scores.items() if score == best))

    def title(self, work: Working) -> str:
        return "the predicted class"


Question = Union[Prior, Likelihood, Joint, Posterior, Prediction]
ASKS: dict[str, type[Question]] = {
    kind.__name__.lower(): kind for kind in (Prior, Likelihood, Joint, Posterior, Prediction)
}
