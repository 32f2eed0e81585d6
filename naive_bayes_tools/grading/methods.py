"""The ways to work a whole script: rightly, by a wrong method, or with one miscount."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from ..answers.precision import Reading, closeness
from .mistakes import Mistake
from .questions import Question
from .steps import Step
from .sums import Result
from .working import Working

_MISCOUNTED_STEPS = 40  # of a working, as each costs a working of its own
_MISCOUNTED_CLASSES = 5  # with more classes, only those that a question names are tried


class Asked(NamedTuple):
    """A question, and the right working of its query and estimators."""

    question: Question
    work: Working


class Method:
    """One way to work every question: the right way, or `base` with one more fault in it."""

    def __init__(
        self,
        asked: Mapping[str, Asked],
        rules: Sequence[Mistake],
        base: Method | None = None,
        mistake: Mistake | None = None,
    ) -> None:
        self.asked, self.rules, self.base, self.mistake = asked, rules, base, mistake
        rights = {each.work: each.work for each in asked.values()}
        self.works: dict[Working, Working] = dict(base.works) if base else rights
        self._results: dict[str, Result | None] = {}
        self._changes: dict[str, bool] = {}

    def result(self, name: str) -> Result | None:
        """Return this method's answer, or None where it divides by zero."""
        if name not in self._results:
            question, right = self.asked[name]
            try:
                self._results[name] = self.works[right].answer(question)
            except (ZeroDivisionError, StopIteration):
                self._results[name] = None
        return self._results[name]

    def changes(self, name: str) -> bool:
        """Say whether this method's own fault changes an answer."""
        if name not in self._changes:
            mine, before = self.result(name), self.base and self.base.result(name)
            self._changes[name] = (mine and mine.value) != (before and before.value)
        return self._changes[name]

    def gives(self, name: str, reading: Reading, digits: int) -> str | None:
        """Return how close a reading is to this method's answer."""
        result = self.result(name)
        return result and closeness(reading, result.value, digits, result.rough)

    def lineage(self) -> list[Method]:
        return [*(self.base.lineage() if self.base else []), self]

    @cached_property
    def wrong_methods(self) -> list[Method]:
        """This method with each known mistake made on top of it."""
        methods: dict[Hashable, Method] = {}
        for rule in self.rules:
            for right, work in self.works.items() if rule is not self.mistake else ():
                for way, wrong in enumerate(rule.rule(work)):
                    method = methods.setdefault((rule, way), self._next(rule))
                    method.works[right] = wrong
        return list(methods.values())

    @cached_property
    def miscounts(self) -> list[Method]:
        """This method with one count off by one, wherever that count is used."""
        methods: dict[Hashable, Method] = {}
        for right, work in self.works.items():
            named = {getattr(question, "label", None) for question, _ in self.asked.values()}
            labels = [
                c for c in work.priors if len(work.priors) <= _MISCOUNTED_CLASSES or c in named
            ]
            for what, wrong in _miscounted(work, labels) if not work.stated else ():
                methods.setdefault(what, self._next(None)).works[right] = wrong
        return list(methods.values())

    def _next(self, mistake: Mistake | None) -> Method:
        return Method(self.asked, self.rules, self, mistake)


def _moved(step: Step, above: int, below: int) -> Step:
    if step.result.ratio is None:
        return step
    top, bottom = step.result.ratio
    return step.ratio(top + above, bottom + below) if 0 <= top + above <= bottom + below else step


def _swapped(old: Step, new: Step, step: Step) -> Step:
    return new if step is old else step


def _miscounted(work: Working, labels: list[Any]) -> Iterator[tuple[Hashable, Working]]:
    counted = (step for step in work.steps() if step.result.ratio and step.label in labels)
    for step in islice(counted, _MISCOUNTED_STEPS):
        for move in (1, 0), (-1, 0), (0, 1), (0, -1):
            wrong = work.with_likelihoods(partial(_swapped, step, _moved(step, *move)))
            yield (step.label, step.factor.event, move), wrong
    for label in labels[:_MISCOUNTED_CLASSES]:
        for by in 1, -1:
            yield from (((label, by, way), w) for way, w in enumerate(_resized(work, label, by)))
    for by in 1, -1:
        yield by, work.with_priors(partial(_moved, above=0, below=by))


def _resized(work: Working, label: Any, by: int) -> Iterator[Working]:
    """Yield the ways in which the wrong size of a class goes into priors and likelihoods."""

    def likelihood(step: Step, other: int = 0) -> Step:
        is_of_rows = step.factor.relation == "="
        return _moved(step, 0, by if step.label == label else other) if is_of_rows else step

    def prior(step: Step, other: int = 0, rows: int = 0) -> Step:
        return _moved(step, by if step.label == label else other, rows)

    resized = work.with_likelihoods(likelihood)
    yield work.with_priors(prior)
    yield resized
    yield resized.with_priors(prior)
    yield resized.with_priors(lambda step: prior(step, rows=by))
    if len(work.priors) == 2:  # the other class is the rest of the rows
        both = work.with_likelihoods(lambda step: likelihood(step, -by))
        yield both.with_priors(lambda step: prior(step, -by))
