"""Judge a script as a whole: find the fewest slips that explain all of its answers.

`Account` goes down the script once under one method. `best_account` starts from the right
method, and takes on a wrong method or a miscount only if that leaves fewer answers unexplained,
and none of the student's right answers speaks against it.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from decimal import localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..answers.precision import RIGHT, Reading, closeness, is_rounding
from .carrying import Carried, Own, Slip
from .causes import Cause, from_factors, from_ratio, match_factors
from .marks import VERDICTS
from .methods import Method
from .questions import Joint, Mean, Parameters, Prediction
from .spans import ARITHMETIC, USUAL_ROUNDINGS, any_rounding
from .sums import Result, factors_of

Answers = Mapping[str, Any]  # a chain of readings, or a label

_MOST_METHODS = 2  # in one account
_WRONG = ("repeated", "mistake", "wrong")
_GUESSABLE = (0, Fraction(1, 2), 1)  # numbers that anyone could write, or that settle a question


class Finding(NamedTuple):
    """A verdict, and what explains it."""

    verdict: str
    reading: Reading | None = None
    method: Method | None = None  # the wrong one, or the miscount, that gives it
    causes: tuple[Cause, ...] = ()
    remark: str = ""  # one of marks.REMARKS

    def is_unexplained(self) -> bool:
        """Say whether a wrong method could explain this, as it may a sum that looks rounded."""
        is_sum = self.reading is not None and self.reading.unit is None
        is_open = self.verdict in _WRONG or (self.verdict == "rounded_early" and is_sum)
        return is_open and self.method is None


def best_account(right: Method, answers: Answers, digits: int) -> dict[str, Finding]:
    with localcontext(ARITHMETIC):
        best = Account(right, answers, digits)
        rivals: list[Account] = []
        for _ in range(_MOST_METHODS):
            # A known method is tried first, so that it beats a miscount that explains as much.
            tried = [Account(method, answers, digits, best) for method in best.candidates()]
            better = [account for account in tried if account.slips < best.slips]
            if not better:
                break
            best = min(better, key=Account.rank)
            rivals += [each for each in better if each.rank() == best.rank()]
        return {name: _named(name, finding, rivals) for name, finding in best.findings.items()}


def _named(name: str, finding: Finding, rivals: Sequence[Account]) -> Finding:
    """Name every known method that explains the script equally well."""
    if not (finding.method and finding.method.mistake):
        return finding
    peers = [each for each in rivals if each.method.base is finding.method.base]
    causes: dict[str, Cause] = {}
    for account in peers:
        mistake = account.method.mistake
        if mistake and account.findings[name].method is account.method:
            sure = account.is_sure(name)
            causes.setdefault(
                mistake.name, Cause(mistake.name, mistake.says, account.method.result(name), sure)
            )
    sure = len(causes) == 1
    return finding._replace(causes=tuple(c._replace(sure=c.sure and sure) for c in causes.values()))


class Account:
    """The findings for one script, if it was worked by `method`."""

    def __init__(
        self, method: Method, answers: Answers, digits: int, earlier: Account | None = None
    ) -> None:
        self.method, self.answers, self.digits = method, answers, digits
        self.right, *self.faults = method.lineage()
        self.findings: dict[str, Finding] = {}
        self.own: dict[str, Own] = {}  # what the student had in hand at each question
        by_setting: dict[Hashable, Own] = {}
        for name, answer in answers.items():
            question, work = method.asked[name]
            own = self.own[name] = by_setting.get(work) or Own()
            if isinstance(question, Prediction):
                self.findings[name] = self._label(name, answer, own)
                continue
            settled = earlier and earlier.findings[name].verdict == "exact"
            finding = (
                earlier.findings[name] if earlier and settled else self._chain(name, answer, own)
            )
            self.findings[name] = finding
            if carried := self._carried(name, finding, answer[-1], own):
                by_setting[work] = own.adding(question, carried, list(work.priors))

    @cached_property
    def slips(self) -> int:
        return sum(finding.is_unexplained() for finding in self._numbers().values())

    def _numbers(self) -> dict[str, Finding]:
        return {name: finding for name, finding in self.findings.items() if finding.reading}

    def rank(self) -> tuple[int, bool, int]:
        after_rounding = sum(finding.remark == "rounded" for finding in self.findings.values())
        return self.slips, self.method.mistake is None, after_rounding

    def is_sure(self, name: str) -> bool:
        """Say whether chance is an unlikely reason for this method's fitting an answer."""
        shown = [finding for finding in self.findings.values() if finding.method is self.method]
        reading = self.findings[name].reading
        if len(shown) > 1 or reading is None:
            return True
        is_long = reading.unit is None or reading.digits > 2
        return is_long and reading.value not in _GUESSABLE and not self.findings[name].remark

    # --- Which other methods are worth an account ---

    def candidates(self) -> list[Method]:
        open_ = {name: f.reading for name, f in self._numbers().items() if f.is_unexplained()}
        if not open_:
            return []
        is_miscounted = self.faults and not self.method.mistake
        known = [] if is_miscounted else self.method.wrong_methods
        return [
            method
            for method in [*known, *self.method.miscounts]
            if not self._contradicts(method)
            and any(r and self._shows(method, name, r, self.own[name]) for name, r in open_.items())
        ]

    def _contradicts(self, method: Method) -> bool:
        """Say whether the student has a right answer that this method would have got wrong."""
        changed = (name for name in self._right_answers if method.changes(name))
        return not all(method.gives(name, self._right_answers[name], 1) for name in changed)

    @cached_property
    def _right_answers(self) -> dict[str, Reading]:
        right = {n: f for n, f in self.findings.items() if f.verdict in RIGHT and not f.remark}
        return {name: finding.reading for name, finding in right.items() if finding.reading}

    def _shows(self, method: Method, name: str, reading: Reading, own: Own) -> str:
        """Return "exactly", "rounded" (on the way), or "" if a method does not give this."""
        result = method.result(name)
        if result is None or not method.changes(name):
            return ""
        digits = min(self.digits, 2)  # enough to tell a mistake from chance
        if method.gives(name, reading, digits) in RIGHT:
            return "exactly"
        if not self._adds_anything(method, name, reading, own):
            return ""
        if own.feeds(result) and own.fit(reading, result, digits) in RIGHT:
            return "exactly"
        if (
            method.mistake
            and result.operation
            and own.may_round(reading, result, within=Fraction(1, 10))
        ):
            for stage in USUAL_ROUNDINGS:
                if own.fit(reading, result, 2, stage) in RIGHT:
                    return "rounded"
        return ""

    def _adds_anything(self, method: Method, name: str, reading: Reading, own: Own) -> bool:
        """Say whether a method may be credited with an answer that builds on the student's own."""
        result, before = method.result(name), method.base and method.base.result(name)
        if not (result and before and method.changes(name)):
            return False
        if own.is_invented(result, reading.value in _GUESSABLE):
            return False
        return not (own.feeds(before) and own.fit(reading, before, 2))

    # --- One answer ---

    def _chain(self, name: str, chain: Sequence[Reading], own: Own) -> Finding:
        """Take the best link, unless a finer one is wrong."""
        findings = [self._number(name, link, own)._replace(reading=link) for link in chain]
        best = min(findings, key=lambda finding: VERDICTS.index(finding.verdict))
        wrong = [(link, f) for link, f in zip(chain, findings) if f.verdict in _WRONG]
        if not wrong:
            return best
        first, last = chain[0], chain[-1]
        if (
            findings[0].verdict not in _WRONG
            and wrong[-1][0] is last
            and not is_rounding(first, last)
        ):
            return Finding("review", last, remark="wrong result")
        finest = min(link.width() for link, f in zip(chain, findings) if f.verdict == best.verdict)
        finer = [finding for link, finding in wrong if link.width() <= finest]
        # Of the wrong links, one that shows a cause says the most.
        return min(finer, key=lambda f: (not f.method, not f.causes)) if finer else best

    def _number(self, name: str, reading: Reading, own: Own) -> Finding:
        question, work = self.method.asked[name]
        key, digits = work.answer(question), self.digits
        near = closeness(reading, key.value, digits, key.rough)
        if isinstance(question, Parameters) and near != "exact":
            near = None  # a count is not rounded
        if near in RIGHT:
            return Finding(near)
        followed = own.fit(reading, key, digits) if own.feeds(key) else None
        if followed and own.is_invented(key, reading.value in _GUESSABLE):
            return Finding("imprecise") if near else self._wrong(name, reading, own, "invented")
        if followed in RIGHT:
            if own.is_accepted(key):
                return Finding("rounded", remark="built")
            return Finding("follow_through")
        if near or followed:
            return Finding("imprecise")
        return self._wrong(name, reading, own)

    def _wrong(self, name: str, reading: Reading, own: Own, remark: str = "") -> Finding:
        question, work = self.method.asked[name]
        key = work.answer(question)
        # Once a method has shown, it is a likelier reason than an odd way of rounding.
        for method in self.faults:
            is_likely = self._shown_before(method) or (reading.unit is None and method.mistake)
            if is_likely and (found := self._by(method, name, reading, own)):
                return found
        if not remark and not own.is_invented(key, False) and _is_rounded(reading, key, own):
            return Finding("rounded_early")
        for method in self.faults:
            if found := self._by(method, name, reading, own):
                return found
        if remark:
            return Finding("wrong", remark=remark)
        for method in reversed(self.method.lineage()):
            result = method.result(name)
            cause = result and (
                from_ratio(reading, result, work)
                or from_factors(reading, result, work, own.typed())
            )
            if cause:
                return Finding("mistake", causes=(cause,))
        return Finding("wrong")

    def _shown_before(self, method: Method) -> list[str]:
        return [name for name, finding in self.findings.items() if finding.method is method]

    def _by(self, method: Method, name: str, reading: Reading, own: Own) -> Finding | None:
        """Return the finding for an answer that a wrong method or a miscount gives."""
        result, work = method.result(name), method.asked[name].work
        before = self._shown_before(method)
        how = self._shows(method, name, reading, own)
        if not how and before and result and self._adds_anything(method, name, reading, own):
            how = "rounded" if _is_rounded(reading, result, own) else ""
        if not how or result is None:
            return None
        remark = "rounded" if how == "rounded" else ""
        if method.mistake:
            return Finding("repeated" if before else "mistake", None, method, remark=remark)
        if before:  # one miscount is charged once, as far as the same numbers are in use
            same = any(method.asked[other].work is work for other in before)
            return Finding("follow_through" if same else "repeated", None, method)
        right = method.base.result(name) if method.base else None
        cause = right and (
            from_ratio(reading, right, work) or from_factors(reading, right, work, own.typed())
        )
        return Finding("mistake" if cause else "wrong", None, method, (cause,) if cause else ())

    def _label(self, name: str, label: Any, own: Own) -> Finding:
        question, work = self.method.asked[name]
        if label in work.answer(question).value:
            return Finding("exact")
        for method in self.method.lineage():
            if own.prefers(label, method.works[work], method.base is not None):
                return Finding("follow_through")
        earlier = [(self.method.asked[n], f.verdict) for n, f in self.findings.items()]
        verdicts = {asked.question: verdict for asked, verdict in earlier if asked.work is work}
        if "rounded_early" in verdicts.values() and own.prefers(label, work, True, any_rounding):
            return Finding("rounded_early")
        if all(verdicts.get(Joint(c)) in RIGHT for c in work.priors):
            says = f"The joints are right, but that of {label} is not the greatest."
            return Finding("mistake", causes=(Cause("smaller_joint", says),))
        return Finding("wrong")

    # --- What an answer hands on to later ones ---

    def _carried(self, name: str, finding: Finding, last: Reading, own: Own) -> Carried | None:
        question, work = self.method.asked[name]
        key, reading = work.answer(question), finding.reading or last
        if finding.verdict == "review":
            return None
        typed = {reading.value, last.value}
        if finding.verdict in RIGHT or (finding.verdict == "imprecise" and own.is_accepted(key)):
            return Carried.accepted(typed, key.value, finding.verdict in RIGHT)
        is_probability = question.is_probability and key.value <= 1 and not key.rough
        if not isinstance(question, Mean) and (
            last.value < 0 or (is_probability and last.value > 1)
        ):
            return None
        slips = own.slips(key)
        if finding.verdict in _WRONG:
            traced = finding.remark != "invented" and self._is_traced(name, finding)
            slips |= {Slip(name, traced, last.value in (0, 1))}
        return Carried.wrong([reading, last], slips, finding.verdict == "repeated")

    def _is_traced(self, name: str, finding: Finding) -> bool:
        """Say whether a wrong answer comes from this table: by a known method, or one miscount."""
        reading = finding.reading
        if reading is None or any(cause.sure for cause in finding.causes):
            return True
        if finding.method and self._shown_before(finding.method)[1:]:
            return True
        if reading.value == Fraction(1, 2):
            return False
        if finding.method:
            return True
        return any(method.gives(name, reading, 2) in RIGHT for method in self.right.miscounts)


def _is_rounded(reading: Reading, result: Result, own: Own) -> bool:
    """Say whether a decimal, or a sum of decimals, comes of rounding this result on the way."""
    if not own.may_round(reading, result, within=Fraction(3)):
        return False
    for factors in (factors_of(result), result.parts) if reading.factors else ():
        if result.operation == "product" and match_factors(reading, factors, own.typed()) == (
            [],
            [],
        ):
            return True  # however coarse, each factor shows as a rounding of the right one
    return own.fit(reading, result, 2, any_rounding) in RIGHT
