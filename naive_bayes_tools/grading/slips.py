"""What the right method gives after a slip: a wrong earlier answer, or factors rounded early."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from typing import NamedTuple

from ..common.numerals import cut_to, decimal, last_place, power_of_ten, round_to
from .questions import Joint, Likelihood, Posterior, Prior, Question, Result, alone
from .working import Step, Working


class Earlier(NamedTuple):
    """One of a student's answers, as they may have carried it forward."""

    right: bool
    typed: Fraction
    meant: Fraction  # unrounded, where we can tell: the key, or a known mistake's value


def follow_through(
    work: Working, earlier: Mapping[Question, Earlier], question: Question
) -> Iterator[Result]:
    """Yield each answer that is right if the earlier wrong answers are taken as true."""
    earlier = {asked: answer for asked, answer in earlier.items() if asked != question}
    if all(answer.right for answer in earlier.values()):
        return
    key, tried = work.answer(question).value, []
    for complete, typed_wrong in product([False, True], repeat=2):
        wrong = {q: a.typed if typed_wrong else a.meant for q, a in earlier.items() if not a.right}
        if complete:
            wrong = {**_complements(work, wrong), **wrong}
        if wrong in tried:
            continue
        tried.append(wrong)
        with suppress(ZeroDivisionError):
            if (result := _given(work, wrong, question)).value != key:  # the slip matters here
                yield result
                if rounded := {q: a.typed for q, a in earlier.items() if a.right}:
                    yield _given(work, {**rounded, **wrong}, question)


def _given(work: Working, values: Mapping[Question, Fraction], question: Question) -> Result:
    return work.stating({q: alone(Result(value)) for q, value in values.items()}).answer(question)


def _complements(work: Working, values: Mapping[Question, Fraction]) -> dict[Question, Fraction]:
    """With two classes, one prior or posterior gives the other."""
    other = dict(zip(work.priors, reversed(work.priors))) if len(work.priors) == 2 else {}
    return {
        type(question)(other[question.label]): 1 - value
        for question, value in values.items()
        if other and isinstance(question, (Prior, Posterior))
    }


def is_compound(question: Question, work: Working) -> bool:
    """Say whether an answer is made of factors, which could have been rounded."""
    if isinstance(question, Likelihood) and question.word is None:
        return work.likelihoods[question.label][question.feature][0].factor.relation != "="
    return isinstance(question, (Joint, Posterior))


def rounded_early(work: Working, places: int) -> Iterator[Working]:
    """Yield the working with factors, joints or both rounded or cut, to places or to digits."""
    for significant, cut in product([False, True], repeat=2):
        shorten = partial(_shortened, places=places, significant=significant, cut=cut)
        change = partial(_step, shorten=shorten)
        factors = work.with_priors(change).with_likelihoods(change)
        yield factors
        for start in work, factors:
            yield start.stating({Joint(c): shorten(start.answer(Joint(c))) for c in work.priors})


def _step(step: Step, shorten: partial[Result]) -> Step:
    return step._replace(result=shorten(step.result))


def _shortened(result: Result, places: int, significant: bool, cut: bool) -> Result:
    unit = last_place(result.value, places) if significant else power_of_ten(-places)
    value = (cut_to if cut else round_to)(result.value, unit)
    return Result(value, decimal(value, 20))
