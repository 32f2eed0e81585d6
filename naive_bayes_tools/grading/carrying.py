"""The answers that a student has in hand, and what later answers they lead to."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from heapq import nlargest
from typing import Any, NamedTuple

from ..answers.precision import RIGHT, Reading, closeness
from ..common.numerals import last_place, round_to
from .questions import Joint, Odds, Posterior, Prior, Question
from .spans import (
    Spans,
    Stage,
    any_rounding,
    as_decimal_number,
    nearest,
    point,
    unchanged,
    work_out,
)
from .sums import Result, quantities
from .working import Working


class Slip(NamedTuple):
    """A wrong answer that later ones may build on."""

    name: str
    traced: bool  # to the table, by a known method or a miscount
    trivial: bool  # it is 0 or 1


class Carried(NamedTuple):
    """One answer, as the student may have gone on with it."""

    spans: Spans
    value: Fraction
    right: bool = False
    exact: bool = False  # it is the key itself, and so changes nothing
    slips: frozenset[Slip] = frozenset()  # itself, and those behind it
    from_table: bool = False  # it is right, or it shows a known method for the second time
    optional: bool = False  # it was not typed, so the student may have worked it out afresh

    @classmethod
    def accepted(cls, typed: set[Fraction], key: Fraction, right: bool) -> Carried:
        spans = [span for value in {*typed, key} for span in point(value)]
        return cls(
            spans, max(typed, key=lambda x: abs(x - key)), right, typed == {key}, from_table=right
        )

    @classmethod
    def wrong(cls, links: Sequence[Reading], slips: frozenset[Slip], repeated: bool) -> Carried:
        spans = []
        for link in links:  # the calculator may have kept the digits that were not typed
            has_digits = link.unit and link.digits > 1
            low, high = link.interval() if has_digits else (link.value, link.value)
            spans.append((as_decimal_number(low), as_decimal_number(high)))
        return cls(sorted(set(spans)), links[-1].value, slips=slips, from_table=repeated)

    def complement(self) -> Carried:
        spans = [(max(1 - high, Decimal(0)), 1 - low) for low, high in self.spans]
        return self._replace(spans=spans, value=1 - self.value, optional=True)


class Own:
    """One student's answers so far, to the questions that share a query and estimators."""

    def __init__(self, answers: Mapping[Hashable, Carried] | None = None) -> None:
        self.answers = answers or {}
        self._behind: dict[int, tuple[Result, list[Carried]]] = {}

    def adding(self, question: Question, carried: Carried, labels: Sequence[Any]) -> Own:
        answers = {**self.answers, question: carried}
        if isinstance(question, (Prior, Posterior)) and len(labels) == 2 and carried.value <= 1:
            other = type(question)(labels[labels[0] == question.label])
            answers.setdefault(other, carried.complement())
        return Own(answers)

    def typed(self) -> dict[object, Fraction]:
        return {question: carried.value for question, carried in self.answers.items()}

    def behind(self, result: Result) -> list[Carried]:
        """Return the student's answers that go into a result and differ from their keys."""
        if id(result) not in self._behind:
            differing = {q: carried for q, carried in self.answers.items() if not carried.exact}
            inputs = quantities(result) if differing else set()
            found = [
                c
                for q, c in differing.items()
                if q in inputs and (q != result.quantity or c.optional)
            ]
            self._behind[id(result)] = result, found
        return self._behind[id(result)][1]

    def feeds(self, result: Result) -> bool:
        return bool(self.behind(result))

    def is_accepted(self, result: Result) -> bool:
        return all(carried.right for carried in self.behind(result))

    def slips(self, result: Result) -> frozenset[Slip]:
        return frozenset().union(*(carried.slips for carried in self.behind(result)))

    def is_invented(self, result: Result, is_trivial: bool) -> bool:
        """Apply the rule that denies follow-through, which marks.FOLLOW_THROUGH states."""
        slips = self.slips(result)
        if len(slips) > 1 and not any(carried.from_table for carried in self.answers.values()):
            return True
        untraced = [slip for slip in slips if not slip.traced]
        return len(untraced) > 1 or any(is_trivial or slip.trivial for slip in untraced)

    def spans(self, result: Result, rounding: Stage = unchanged) -> Spans:
        """Work a result out from these answers."""

        def stage(part: Result, worked: Callable[[], Spans]) -> Spans:
            carried = self.answers.get(part.quantity)
            if carried is None:
                return rounding(part, worked)
            # Someone who rounds on the way may not go on with just what they typed.
            afresh = carried.optional or (rounding is not unchanged and not carried.slips)
            return rounding(part, lambda: carried.spans + (worked() if afresh else []))

        itself = self.answers.get(result.quantity)
        return work_out(result, stage) + (itself.spans if itself and itself.optional else [])

    def fit(
        self, reading: Reading, result: Result, digits: int, rounding: Stage = unchanged
    ) -> str | None:
        """Return how close a reading is to what these answers make of a result."""
        value, fits = as_decimal_number(reading.value), set()
        for closest in nearest(value, self.spans(result, rounding)):
            if closest == value:
                return "exact"
            if closest.is_finite() and abs(closest.adjusted()) < 20_000:
                fits.add(closeness(reading, Fraction(closest), digits, result.rough))
                if rounding is any_rounding:  # 0.54545 to 0.5455, and then to 0.546
                    once = round_to(
                        Fraction(closest), last_place(Fraction(closest), reading.digits + 1)
                    )
                    fits.add(closeness(reading, once, digits))
        return next((fit for fit in [*RIGHT, "imprecise"] if fit in fits), None)

    def may_round(self, reading: Reading, result: Result, within: Fraction) -> bool:
        """Say quickly whether rounding on the way could be the reason for a reading."""
        if not (reading.bounds and reading.value > 0):
            return False
        value = as_decimal_number(reading.value)
        plain = self.spans(result) if self.feeds(result) else point(result.value)
        share = as_decimal_number(within)
        return any(abs(value - end) <= share * min(value, end) for end in nearest(value, plain))

    def prefers(self, label: Any, work: Working, afresh: bool, rounding: Stage = unchanged) -> bool:
        """Say whether these answers make a class the winner. `afresh` needs none of them to."""
        for ask in Posterior, Joint:
            if ask is Posterior and not any(isinstance(q, Posterior) for q in self.answers):
                continue
            try:
                scores = {c: work.answer(ask(c)) for c in self._contenders(label, work)}
            except ZeroDivisionError:
                continue
            whole = Result(0, parts=tuple(scores.values()))
            spans = {c: self._going_on_with(score, rounding) for c, score in scores.items()}
            if (afresh or self.feeds(whole)) and all(spans.values()):
                mine = max(high for _, high in spans.pop(label))
                rival = max((min(some)[0] for some in spans.values()), default=0)
                if mine >= rival and not self.is_invented(whole, mine == rival):
                    return True
        odds = [(q, c) for q, c in self.answers.items() if isinstance(q, Odds) and c.value != 1]
        favoured = [q.label if c.value > 1 else q.against for q, c in odds if len(c.slips) < 2]
        return len(work.priors) == 2 and label in favoured

    def _contenders(self, label: Any, work: Working) -> list[Any]:
        """Return a class, those that the answers are about, and the best of all the others."""
        named = {label, *(getattr(question, "label", None) for question in self.answers)}
        others = [c for c in work.priors if c not in named]
        best = nlargest(1, others, key=lambda c: work.answer(Joint(c)).value)
        return [c for c in work.priors if c in named] + best

    def _going_on_with(self, result: Result, rounding: Stage) -> Spans:
        carried = self.answers.get(result.quantity)
        if carried and rounding is unchanged:
            return point(carried.value)  # a label follows the numbers as they were typed
        return rounding(result, lambda: self.spans(result, rounding))
