"""Causes that show in the factors that a student typed, and where they are."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from naive_bayes import Multinomial

from ..answers.precision import Reading, closeness
from .questions import Likelihood, Prior, Question
from .sums import Result, factors_of
from .working import Working

CAUSES = {
    "wrong_count": "A count is wrong.",
    "wrong_total": "A total is wrong.",
    "wrong_factor": "One factor of a product is wrong.",
    "missing_factor": "A factor is missing from a product, or is there twice.",
    "smaller_joint": "The class with the smaller joint was chosen.",
}


class Cause(NamedTuple):
    """A named reason for a wrong answer. One that is not `sure` is worded as a guess."""

    name: str
    says: str
    result: Result | None = None  # of the student's method
    sure: bool = True


def from_ratio(typed: Reading, result: Result, work: Working) -> Cause | None:
    """Compare a typed fraction with the counted one, above and below the line."""
    [counted, *more] = factors_of(result)
    if more or not (typed.ratio and counted.ratio) or typed.value > 1 or typed.value < 0:
        return None
    (top, bottom), (right_top, right_bottom) = typed.ratio, counted.ratio
    if (top == right_top) == (bottom == right_bottom):
        return None
    count, total = _what_counts(counted.quantity, work)
    if bottom == right_bottom:
        return Cause("wrong_count", f"The number above the line is wrong: it counts {count}.")
    if top == 1 and abs(bottom - right_bottom) > 1:  # any reduced fraction may have a 1 there
        return None
    says = f"The number below the line is wrong: it counts {total}."
    return Cause("wrong_total", says, sure=top != 1)


def _what_counts(question: object, work: Working) -> tuple[str, str]:
    """Say what the two sides of a counted fraction are."""
    if isinstance(question, Likelihood):
        step = next(s for s in question.steps(work) if question.word in (None, s.factor.value))
        total = f"the rows of class {step.label}"
        count = f"{total} where {step.factor.event}"
        if isinstance(work.model.kinds[question.feature], Multinomial):
            count, total = f"each {step.factor.value} in {total}", f"all the words in {total}"
    elif isinstance(question, Prior):
        step = work.priors[question.label]
        count, total = f"the rows of class {step.label}", "all the rows"
    else:
        return "the texts of the class without the word", "all the texts of the class"
    smoothing = ", plus the smoothing" if step.lam else ""
    return count + smoothing, total + smoothing


def _matches(typed: Reading, value: Fraction) -> bool:
    return bool(closeness(typed, value, 1, rough=True) if typed.bounds else typed.value == value)


def match_factors(
    typed: Reading, wanted: Iterable[Result], own: Mapping[object, Fraction]
) -> tuple[list[Reading], list[Result]]:
    """Pair typed factors with a product's. Return those of each that have no partner."""
    spare = list(typed.factors)
    lacking = []
    for factor in wanted:
        values = [factor.value, own.get(factor.quantity, factor.value)]
        fitting = [each for each in spare if any(_matches(each, value) for value in values)]
        if fitting:
            spare.remove(min(fitting, key=lambda each: (each.ratio != factor.ratio, each.width())))
        else:
            lacking.append(factor)
    return spare, lacking


def from_factors(
    typed: Reading, result: Result, work: Working, own: Mapping[object, Fraction]
) -> Cause | None:
    """Find the one factor that is wrong, missing or there twice."""
    if not typed.factors or result.operation != "product":
        return None
    spare, lacking = match_factors(typed, factors_of(result), own)
    shape = len(spare), len(lacking)
    if shape == (1, 1) and len(typed.factors) > 1:
        place = _place(lacking[0], work)
        detail = from_ratio(spare[0], lacking[0], work)
        more = f" {detail.says}" if detail and detail.sure else ""
        return Cause("wrong_factor", f"The factor for {place} is wrong.{more}")
    if shape == (0, 1):
        return Cause("missing_factor", f"The factor for {_place(lacking[0], work)} is missing.")
    if shape == (1, 0):
        twice = [factor for factor in factors_of(result) if _matches(spare[0], factor.value)]
        if twice:
            return Cause(
                "missing_factor", f"The factor for {_place(twice[0], work)} is there twice."
            )
    return None


def _place(factor: Result, work: Working) -> str:
    if isinstance(factor.quantity, Question):
        return factor.quantity.title(work)
    return "a word that the text lacks"
