"""An exercise: its keys and known mistakes, derived once, and the grading of answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from fractions import Fraction
from typing import Any

from naive_bayes import Classifier, NaiveBayesError

from ..answers.chains import Disagreement, read_answer, read_label, with_brackets
from ..answers.expressions import Unreadable
from ..answers.precision import RIGHT, Reading, closeness
from ..common.numerals import decimal, in_full
from ..common.wording import located, unknown
from ..given import Given
from ..reading.plugins import same_estimator
from .causes import Cause
from .judge import Finding, best_account
from .marks import CREDIT, REMARKS, SENTENCES, Mark, as_points, shares
from .methods import Asked, Method
from .mistakes import MISTAKES, Mistake
from .questions import Likelihood, Mean, Prediction, Prior, Question, Variance
from .sums import Result, factors_of, product
from .working import Working, right_working

MAX_DIGITS = 15


class Exercise:
    """Questions about a model, in the order in which students answer them.

    Decimals need `digits` significant digits. `credit` maps verdicts to other shares of the
    points, and `mistakes` adds to the known ones. `accept` lists exercises with the same
    questions under other conventions: a script gets the marks of the one that suits it best.
    Later training does not change the keys.
    """

    def __init__(
        self,
        model: Classifier,
        query: Any,
        questions: Mapping[str, Question],
        *,
        digits: int = 2,
        credit: Mapping[str, Any] | None = None,
        mistakes: Iterable[Mistake] = (),
        intro: str = "",
        accept: Iterable[Exercise] = (),
    ) -> None:
        if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
            raise NaiveBayesError(f"digits must be from 1 to {MAX_DIGITS}, not {digits!r}")
        if not questions:
            raise NaiveBayesError("an exercise needs at least one question")
        self.questions, self.digits, self.credit = dict(questions), digits, shares(credit or {})
        self.own_mistakes = tuple(mistakes)
        self.mistakes = (*MISTAKES, *self.own_mistakes)
        if not all(isinstance(rule, Mistake) for rule in self.mistakes):
            raise TypeError("each of the mistakes must be a function under @mistake(...)")
        self.intro, self.accept = intro, list(accept)
        if any(other.questions != self.questions for other in self.accept):
            raise NaiveBayesError("an exercise to accept must have the same questions")
        self.working = right_working(copy(model), _named(model, query))
        self.workings = [self.working]  # one for each query and pair of estimators
        self.points: dict[str, Fraction] = {}
        asked = {}
        for name, question in self.questions.items():
            if not isinstance(question, Question):
                raise TypeError(f"expected a question such as Joint(label), not {question!r}")
            with located(f"question {name!r}"):
                asked[name] = Asked(question, self._working_for(question))
                question.check(asked[name].work)
                self.points[name] = as_points(question.points, "its points")
        self.method = Method(asked, self.mistakes)
        self._solutions: dict[str, str] = {}

    def _working_for(self, question: Question) -> Working:
        model = self.working.model
        query = self.working.query if question.query is None else _named(model, question.query)
        query = question.cells(model, query)
        if question.estimator or question.prior:
            if isinstance(model.estimator, Given):
                raise NaiveBayesError("given probabilities take no estimator or prior")
            own_prior = None if same_estimator(model.estimator, model.prior) else model.prior
            model = model.using(question.estimator or model.estimator, question.prior or own_prior)
        for work in self.workings:
            if work.query == query and (work.model is model or work.model == model):
                return work
        self.workings.append(right_working(model, query))
        return self.workings[-1]

    def working_of(self, name: str) -> Working:
        return self.method.asked[name].work

    def key(self, name: str) -> Result:
        return self.working_of(name).answer(self.questions[name])

    def title(self, name: str) -> str:
        """Say in words what a question asks for."""
        return self.questions[name].title(self.working_of(name))

    def solution(self, name: str) -> str:
        """Write out a question's key, and the sum that gives it."""
        if name not in self._solutions:
            self._solutions[name] = self.key(name).written(self.digits)
        return self._solutions[name]

    def counted(self, name: str) -> list[tuple[Any, Any, Any]]:
        """Return the class, feature and value of each count in a key, if they are few."""
        work = self.working_of(name)
        asked = [factor.quantity for factor in factors_of(self.key(name))]
        found: list[tuple[Any, Any, Any]] = []
        for each in dict.fromkeys(asked if len(asked) <= 8 else []):
            if isinstance(each, Prior):
                found.append((each.label, None, None))
            elif isinstance(each, (Likelihood, Mean, Variance)) and each.feature is not None:
                value = getattr(each, "word", None) or work.query[each.feature]
                found.append((each.label, each.feature, value))
        return found

    def grade(self, answers: Mapping[str, Any]) -> dict[str, Mark]:
        """Mark one student's answers, as a whole. A question that is left out is blank."""
        for name in answers:
            if name not in self.questions:
                raise unknown("question", str(name), self.questions)
        typed = {name: _text(answers.get(name)) for name in self.questions}
        scripts = [exercise._marks(typed) for exercise in [self, *self.accept]]
        return max(scripts, key=lambda marks: sum(mark.points or 0 for mark in marks.values()))

    def _marks(self, typed: Mapping[str, str]) -> dict[str, Mark]:
        read: dict[str, Any] = {}
        doubts: dict[str, str] = {}
        for name, text in typed.items():
            try:
                if text.strip():
                    read[name] = self._read(name, text)
            except Disagreement as reason:
                doubts[name] = self._disagreement(name, reason, read)
            except Unreadable as reason:
                doubts[name] = str(reason)
        findings = best_account(self.method, read, self.digits)
        for name, finding in findings.items():
            if finding.verdict == "review":
                doubts[name] = REMARKS[finding.remark]
        return {
            name: self._mark(name, text, read.get(name), findings.get(name), doubts.get(name))
            for name, text in typed.items()
        }

    def _read(self, name: str, text: str) -> Any:
        if isinstance(self.questions[name], Prediction):
            return read_label(text, list(self.working.priors))
        chain, key = read_answer(text), self.key(name)

        def is_right(reading: Reading, scale: int = 1) -> bool:
            return closeness(reading, key.value * scale, 2, key.rough) in RIGHT

        last = chain[-1]
        if not any(map(is_right, chain)):
            if self.questions[name].is_probability and last.value > 1 and is_right(last, 100):
                raise Unreadable("it is probably a percentage, with the % sign left out")
            if (meant := with_brackets(text)) and is_right(meant[1]):
                raise Unreadable(f"it probably means {meant[0]}, with the brackets left out")
        return chain

    def _disagreement(self, name: str, reason: Disagreement, earlier: Mapping[str, Any]) -> str:
        """Say so if only the result of a right sum is at fault."""
        first, last = reason.steps[0], reason.steps[-1]
        verdict = best_account(self.method, {**earlier, name: [first]}, self.digits)[name].verdict
        is_sum = first.unit is None and (first.factors or last.unit)
        is_right = CREDIT.get(verdict) and verdict != "repeated"
        return REMARKS["wrong result"] if is_sum and is_right else str(reason)

    def _mark(
        self, name: str, typed: str, read: Any, finding: Finding | None, doubt: str | None
    ) -> Mark:
        result = self.key(name)
        key = float(min(result.value, 10**308)) if result.rough else result.value
        if doubt:
            why = f"{SENTENCES['review']} It is in doubt: {doubt}."
            return Mark("review", None, (), why, typed, None, key, why)
        finding = finding or Finding("blank")
        cause = _cause(finding)
        results = [each.result for each in finding.causes if each.result]
        if finding.verdict == "rounded_early" and finding.reading:
            results = _rounded_factors(result, finding.reading)
        method = "; or else ".join(dict.fromkeys(each.written(self.digits) for each in results))
        parts = [cause, f"Your method: {method}." if method else ""]
        if finding.verdict != "exact":
            parts.append(f"The right answer: {self.solution(name)}.")
        return Mark(
            verdict=finding.verdict,
            points=self.points[name] * self.credit[finding.verdict],
            mistakes=tuple(each.name for each in finding.causes),
            feedback=" ".join(filter(None, parts)),
            typed=typed,
            read=finding.reading.value if finding.reading else read,
            key=key,
            cause=cause,
            method=method,
        )


def _rounded_factors(key: Result, reading: Reading) -> list[Result]:
    """Return the product of factors, all rounded alike, that gives a reading, if there is one."""
    for digits in (2, 3, 4) if key.operation == "product" else ():
        texts = [decimal(factor.value, digits) for factor in factors_of(key)]
        result = product([Result(Fraction(text), text) for text in texts])
        if closeness(reading, result.value, 2) in RIGHT:
            return [result._replace(rough=True)]
    return []


def _named(model: Classifier, query: Any) -> dict[Any, Any]:
    """Return a query's cells by feature, without its gaps."""
    return {name: cell for name, cell in model.cells(query).items() if cell is not None}


def _text(answer: Any) -> str:
    if isinstance(answer, (int, Fraction)) and not isinstance(answer, bool):
        return in_full(answer)
    return "" if answer is None or answer != answer else str(answer)


def _cause(finding: Finding) -> str:
    def worded(cause: Cause, number: int) -> str:
        guess = "Or else: " if number else "This is only a guess at the cause: "
        return cause.says if cause.sure else guess + cause.says

    said = [worded(cause, number) for number, cause in enumerate(finding.causes)]
    if finding.method and finding.verdict == "wrong":
        return "This is not right. One count may be off by one."
    return " ".join(
        filter(None, [*said, REMARKS.get(finding.remark) or SENTENCES[finding.verdict]])
    )
