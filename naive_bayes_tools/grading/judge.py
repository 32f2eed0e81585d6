"""Find the first verdict that fits an answer that could be read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..answers.precision import RIGHT, Reading, closeness
from .marks import VERDICTS
from .mistakes import Mistake
from .questions import Prediction, Question, Result
from .slips import Earlier, follow_through, is_compound, rounded_early
from .working import Working

History = dict[Question, Earlier]  # one student's answers so far


class Finding(NamedTuple):
    """A verdict, with the result and the mistakes that explain the answer."""

    verdict: str
    result: Result | None = None
    mistakes: tuple[tuple[Mistake, Result], ...] = ()


class Judge:
    """Derives each wrong method's result once, when an answer first needs it."""

    def __init__(self, working: Working, digits: int, mistakes: Sequence[Mistake]) -> None:
        self.working, self.digits, self.mistakes = working, digits, mistakes
        self._mistaken: dict[Question, list[tuple[Mistake, Result]]] = {}
        self._rounded: dict[int, list[Working]] = {}
        self._early: dict[tuple[Question, int], list[Result]] = {}

    def label(self, label: Any, history: History) -> Finding:
        if label in self.working.answer(Prediction()).value:
            return Finding("exact")
        own = follow_through(self.working, history, Prediction())
        return Finding("follow_through" if any(label in each.value for each in own) else "wrong")

    def chain(
        self, question: Question, chain: Sequence[Reading], history: History
    ) -> tuple[Fraction, Finding]:
        """Return the best link's value and finding, and add the answer to the history."""
        judged = [(link.value, self._number(question, link, history)) for link in chain]
        value, finding = min(judged, key=lambda pair: VERDICTS.index(pair[1].verdict))
        key, right = self.working.answer(question).value, finding.verdict in RIGHT
        if 0 < value < 1 or min(value, key) > 1:  # only a density can rightly pass 1
            meant = key if right else finding.result.value if finding.result else value
            last = chain[-1].value
            history[question] = Earlier(right, value if last == 1 else last, meant)
        return value, finding

    def _number(self, question: Question, reading: Reading, history: History) -> Finding:
        key = self.working.answer(question)

        def fit(result: Result, digits: int = self.digits) -> str | None:
            return closeness(reading, result.value, digits, key.rough)

        near = fit(key)
        if near in RIGHT:
            return Finding(near)
        imprecise = Finding("imprecise") if near else None
        for own in follow_through(self.working, history, question):
            if (near := fit(own)) in RIGHT:
                return Finding("follow_through", own)
            if near and not imprecise:
                imprecise = Finding("imprecise", own)
        if imprecise:
            return imprecise
        for early in self._rounded_early(question, reading):
            if fit(early) in RIGHT:
                return Finding("rounded_early", early)
        digits = min(self.digits, 2)  # enough to tell a mistake from chance
        fits = tuple(pair for pair in self._wrong(question) if fit(pair[1], digits) in RIGHT)
        if fits:
            return Finding("mistake", fits[0][1], fits)
        return Finding("wrong")

    @cached_property
    def _wrong_workings(self) -> list[tuple[Mistake, Working]]:
        return [(known, work) for known in self.mistakes for work in known.rule(self.working)]

    def _wrong(self, question: Question) -> list[tuple[Mistake, Result]]:
        if question not in self._mistaken:
            self._mistaken[question] = [
                (known, result)
                for known, work in self._wrong_workings
                for result in self._differing([work], question)
            ]
        return self._mistaken[question]

    def _rounded_early(self, question: Question, reading: Reading) -> Iterator[Result]:
        if not is_compound(question, self.working):
            return
        for places in range(min(self.digits, 2), min(max(reading.digits + 2, 6), 17) + 1):
            if places not in self._rounded:
                self._rounded[places] = list(rounded_early(self.working, places))
            if (question, places) not in self._early:
                works = (work for work in self._rounded[places] if question not in work.stated)
                results = self._differing(works, question)
                self._early[question, places] = [result for result in results if result.value]
            yield from self._early[question, places]

    def _differing(self, works: Iterable[Working], question: Question) -> Iterator[Result]:
        """Yield the answers that exist and are new."""
        seen = [self.working.answer(question).value]
        for work in works:
            with suppress(ZeroDivisionError):
                if (result := work.answer(question)).value not in seen:
                    seen.append(result.value)
                    yield result
