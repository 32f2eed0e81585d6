"""The known wrong methods. Each rule yields the working of every way to make its mistake."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from naive_bayes import Bernoulli, Gaussian

from .questions import Joint, Posterior, Question, Result, alone, product, quotient, total
from .working import Step, Working

Rule = Callable[[Working], Iterable[Working]]


class Mistake(NamedTuple):
    name: str
    says: str
    rule: Rule


def mistake(says: str) -> Callable[[Rule], Mistake]:
    """Make a rule a Mistake, named after its function. `says` is a sentence for the student."""
    return lambda rule: Mistake(rule.__name__, says, rule)


def _recounted(work: Working, applies: Callable[[Step], Any], change: Any) -> Iterator[Working]:
    """Change the steps that a mistake applies to: the likelihoods alone, then the priors too."""

    def changed(step: Step) -> Any:
        return change(step) if applies(step) else step

    if any(map(applies, work.steps())):
        work = work.with_likelihoods(changed)
        yield work
    if any(map(applies, work.priors.values())):
        yield work.with_priors(changed)


def _is_counted(step: Step) -> bool:
    return step.factor.feature is not None and step.factor.size > 0


def _is_bernoulli(work: Working, step: Step) -> bool:
    return step.factor.relation != "=" and isinstance(
        work.model.kinds[step.factor.feature], Bernoulli
    )


# === The formula ===


@mistake("The prior is missing from the product.")
def prior_omitted(work: Working) -> Iterator[Working]:
    yield work.stating({Joint(c): product(work.factors(c)) for c in work.priors})


@mistake("Every class was given the same prior.")
def uniform_prior(work: Working) -> Iterator[Working]:
    yield work.with_priors(lambda step: step.ratio(1, len(work.priors)))


@mistake("A count was divided by the total of all classes, not by that of its own class.")
def divided_by_all_rows(work: Working) -> Iterator[Working]:
    def change(step: Step) -> Step:
        lam = step.lam or 0
        return step.ratio(step.factor.count, step.all_total, lam, step.factor.size * lam)

    return _recounted(work, _is_counted, change)


@mistake("The condition is reversed: this uses P(class | value), not P(value | class).")
def conditional_reversed(work: Working) -> Iterator[Working]:
    def change(step: Step) -> Step:
        lam = step.lam or 0
        return step.ratio(step.factor.count, step.all_count, lam, len(work.priors) * lam)

    return _recounted(work, _is_counted, change)


@mistake("The likelihoods were added, not multiplied.")
def factors_added(work: Working) -> Iterator[Working]:
    def joint(label: Any) -> Result:
        steps = [step for steps in work.likelihoods[label].values() for step in steps]
        added = total([step.result for step in steps for _ in range(step.factor.power)])
        return product([work.priors[label].result, added._replace(method=f"({added.method})")])

    yield work.stating({Joint(label): joint(label) for label in work.priors})


@mistake("Joint and posterior are mixed up: a posterior is a joint over the sum of the joints.")
def joint_posterior_confused(work: Working) -> Iterator[Working]:
    if work.explanation.posterior:
        pairs: list[tuple[Question, Question]] = [(Joint(c), Posterior(c)) for c in work.priors]
        yield work.stating({a: work.answer(b) for p in pairs for a, b in (p, p[::-1])})


@mistake("This is the answer for another class.")
def classes_swapped(work: Working) -> Iterator[Working]:
    labels = list(work.priors)
    for shift in range(1, len(labels)):
        other = dict(zip(labels, labels[shift:] + labels[:shift]))
        priors = {label: work.priors[other[label]] for label in labels}
        likelihoods = {label: work.likelihoods[other[label]] for label in labels}
        yield replace(work, priors=priors, likelihoods=likelihoods, stated={})


@mistake("The evidence is the sum of the joints, not a product of each value's overall frequency.")
def evidence_from_marginals(work: Working) -> Iterator[Working]:
    if all(step.all_count and _is_counted(step) for step in work.steps()):
        overall = work.with_likelihoods(lambda step: step.ratio(step.all_count, step.all_total))
        evidence = product(overall.factors(next(iter(work.priors))))
        joints = {label: alone(work.answer(Joint(label))) for label in work.priors}
        yield work.stating({Posterior(c): quotient(j, evidence) for c, j in joints.items()})


# === Smoothing ===


def _has_lam(step: Step) -> bool:
    return bool(step.lam)


def _is_smoothed(step: Step) -> bool:
    return step.lam != 0 and step.factor.size > 0


@mistake("The counts were not smoothed.")
def smoothing_omitted(work: Working) -> Iterator[Working]:
    if any(map(_is_smoothed, work.steps())):
        yield from _recounted(work, _is_smoothed, lambda step: step.smoothed(0, 0))


@mistake("The prior was taken straight from the counts, but here it is smoothed too.")
def prior_not_smoothed(work: Working) -> Iterator[Working]:
    if any(map(_is_smoothed, work.priors.values())):
        yield work.with_priors(lambda step: step.smoothed(0, 0))


@mistake("The counts were smoothed where the exercise asks for none.")
def smoothing_added(work: Working) -> Iterator[Working]:
    return _recounted(work, lambda s: s.lam == 0, lambda s: s.smoothed(1, s.factor.size))


@mistake("λ was added to the count, but nothing to the total.")
def numerators_only(work: Working) -> Iterator[Working]:
    return _recounted(work, _has_lam, lambda step: step.smoothed(step.lam, 0))


@mistake("λ was added to the total once, not once for each possible value.")
def lambda_added_once(work: Working) -> Iterator[Working]:
    return _recounted(work, _has_lam, lambda step: step.smoothed(step.lam, 1))


@mistake("λ was added to the total once too often.")
def denominator_one_too_many(work: Working) -> Iterator[Working]:
    return _recounted(work, _has_lam, lambda step: step.smoothed(step.lam, step.factor.size + 1))


@mistake("The number of classes was used in place of the feature's number of values.")
def class_count_for_domain(work: Working) -> Iterator[Working]:
    def applies(step: Step) -> bool:
        return _has_lam(step) and _is_counted(step)

    return _recounted(work, applies, lambda step: step.smoothed(step.lam, len(work.priors)))


@mistake("Only the values seen in this class were counted, not all of the feature's values.")
def domain_within_class(work: Working) -> Iterator[Working]:
    def change(steps: list[Step]) -> list[Step]:
        if not steps[0].lam or _is_bernoulli(work, steps[0]):
            return steps
        seen = work.model.counts(steps[0].factor.feature, steps[0].label).seen
        return [step.smoothed(step.lam or 0, seen) for step in steps]

    if any(map(_has_lam, work.steps())):
        yield work.with_features(change)


# === Text and measurements ===


@mistake("The words that the text lacks were left out. Each gives a factor 1 - P(word | class).")
def absent_words_ignored(work: Working) -> Iterator[Working]:
    if any(step.factor.relation == "lacks" for step in work.steps()):
        yield work.with_features(lambda steps: [s for s in steps if s.factor.relation != "lacks"])


@mistake("A word that is not in the vocabulary was given a factor. Such words are dropped.")
def unknown_words_kept(work: Working) -> Iterator[Working]:
    unknown = [item for item in work.explanation.left_out if item.reason == "unknown word"]

    def change(steps: list[Step], grow: bool) -> list[Step]:
        first, feature = steps[0], steps[0].factor.feature
        words = [item.value for item in unknown if item.feature == feature]
        if not words or first.lam is None:
            return steps
        bernoulli, times = _is_bernoulli(work, first), Counter(work.query[feature])
        factors = (
            first.factor._replace(value=w, count=0, power=bernoulli or times[w]) for w in words
        )
        size = first.factor.size + len(words) * (grow and not bernoulli)
        extended = [*steps, *(first._replace(factor=factor) for factor in factors)]
        return [step.smoothed(first.lam, size) for step in extended]

    for grow in (False, True) if unknown else ():
        yield work.with_features(partial(change, grow=grow))


def _variance(step: Step) -> Fraction:
    return step.factor.variance or Fraction(0)


@mistake("The variance has the wrong divisor: n and n - 1 are mixed up.")
def other_variance_divisor(work: Working) -> Iterator[Working]:
    def change(step: Step) -> Step:
        kind, n = work.model.kinds[step.factor.feature], step.factor.count
        assert isinstance(kind, Gaussian)
        return step.normal(_variance(step) * (n - kind.ddof) / (n if kind.ddof else n - 1))

    return _recounted(work, lambda step: _variance(step) and step.factor.count > 1, change)


@mistake("The variance and the standard deviation are mixed up.")
def variance_for_sd(work: Working) -> Iterator[Working]:
    def root(x: Fraction) -> Fraction:
        return Fraction(math.isqrt(x.numerator * x.denominator << 128), x.denominator << 64)

    yield from _recounted(work, _variance, lambda step: step.normal(_variance(step) ** 2))
    yield from _recounted(work, _variance, lambda step: step.normal(root(_variance(step))))


MISTAKES = tuple(rule for rule in dict(globals()).values() if isinstance(rule, Mistake))
