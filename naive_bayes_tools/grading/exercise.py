"""An exercise: its keys and known mistakes, derived once, and the grading of answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from fractions import Fraction
from typing import Any

from naive_bayes import Classifier, NaiveBayesError

from ..answers.chains import read_answer, read_label
from ..answers.expressions import Unreadable
from ..common.numerals import decimal, in_full, with_decimal
from ..common.wording import listing, located, unknown
from .judge import Finding, History, Judge
from .marks import SENTENCES, Mark, as_points, shares
from .mistakes import MISTAKES, Mistake
from .questions import ASKS, Likelihood, Posterior, Prediction, Question, Result
from .working import Working, right_working

MAX_DIGITS = 15


class Exercise:
    """Questions about one query, in the order in which students answer them.

    Decimals need `digits` significant digits. `credit` maps verdicts to other shares of the
    points, and `mistakes` adds to the known ones. Later training does not change the keys.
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
    ) -> None:
        if type(digits) is not int or not 1 <= digits <= MAX_DIGITS:
            raise NaiveBayesError(f"digits must be from 1 to {MAX_DIGITS}, not {digits!r}")
        if not questions:
            raise NaiveBayesError("an exercise needs at least one question")
        self.questions, self.digits, self.credit = dict(questions), digits, shares(credit or {})
        self.mistakes = (*MISTAKES, *mistakes)
        if not all(isinstance(rule, Mistake) for rule in self.mistakes):
            raise TypeError("each of the mistakes must be a function under @mistake(...)")
        self.working = right_working(copy(model), query)
        self.points: dict[str, Fraction] = {}
        for name, question in self.questions.items():
            with located(f"question {name!r}"):
                _check(question, self.working)
                self.points[name] = as_points(question.points, "its points")
        self._judge = Judge(self.working, digits, self.mistakes)
        self._solutions = {name: _shown(self.key(name), digits) for name in self.questions}

    def key(self, name: str) -> Result:
        return self.working.answer(self.questions[name])

    def title(self, name: str) -> str:
        """Say in words what a question asks for."""
        return self.questions[name].title(self.working)

    def solution(self, name: str) -> str:
        """Write out a question's key, and the sum that gives it."""
        return self._solutions[name]

    def grade(self, answers: Mapping[str, Any]) -> dict[str, Mark]:
        """Mark one student's answers. A question that is left out is blank."""
        for name in answers:
            if name not in self.questions:
                raise unknown("question", str(name), self.questions)
        history: History = {}
        return {
            name: self._mark(name, _text(answers.get(name)), history) for name in self.questions
        }

    def _mark(self, name: str, typed: str, history: History) -> Mark:
        question, result = self.questions[name], self.key(name)
        key = float(min(result.value, 10**308)) if result.rough else result.value
        try:
            if not typed.strip():
                read, finding = None, Finding("blank")
            elif isinstance(question, Prediction):
                read = read_label(typed, list(self.working.priors))
                finding = self._judge.label(read, history)
            else:
                read, finding = self._judge.chain(question, read_answer(typed), history)
        except Unreadable as reason:
            feedback = f"{SENTENCES['review']} It cannot be read for certain: {reason}."
            return Mark("review", None, (), feedback, typed, None, key)
        points = self.points[name] * self.credit[finding.verdict]
        names = tuple(dict.fromkeys(known.name for known, _ in finding.mistakes))
        return Mark(
            finding.verdict,
            points,
            names,
            _feedback(finding, self.solution(name), self.digits),
            typed,
            read,
            key,
        )


def _text(answer: Any) -> str:
    if isinstance(answer, (int, Fraction)) and not isinstance(answer, bool):
        return in_full(answer)
    return "" if answer is None or answer != answer else str(answer)


def _check(question: Question, work: Working) -> None:
    """Raise unless a question has a key."""
    if not isinstance(question, tuple(ASKS.values())):
        raise TypeError(f"expected a question such as Joint(label), not {question!r}")
    if isinstance(question, (Posterior, Prediction)) and not work.explanation.winners:
        work.model.winners(work.query)  # raises, naming the zero factors
    if isinstance(question, Prediction):
        return
    if question.label not in work.priors:
        raise NaiveBayesError(
            f"unknown class {question.label!r}; known: {listing(map(repr, work.priors))}"
        )
    if isinstance(question, Likelihood):
        if question.feature not in work.model.features:
            raise unknown("feature", str(question.feature), work.model.features)
        steps = work.likelihoods[question.label].get(question.feature)
        if not steps:
            raise NaiveBayesError(f"the query gives no factor for the feature {question.feature!r}")
        words = [step.factor.value for step in steps if step.factor.relation == "has"]
        if question.word is not None and question.word not in words:
            raise unknown("word of the query", str(question.word), words)
        if any(step.factor.probability is None for step in steps):
            raise NaiveBayesError(f"it is 0/0: the class has no data for {question.feature!r}")


def _shown(result: Result, digits: int) -> str:
    if isinstance(result.value, tuple):
        return " or ".join(map(str, result.value))
    digits = max(digits, 4)
    if result.rough:
        value = f"about {decimal(result.value, digits, zeros=True)}"
    else:
        value = with_decimal(result.value, digits)
    return value if result.method in ("", value.split()[0]) else f"{result.method} = {value}"


def _feedback(finding: Finding, solution: str, digits: int) -> str:
    causes: list[tuple[str, Result | None]] = [
        (known.says, result) for known, result in finding.mistakes
    ]
    text = " Or else: ".join(
        f"{says} Your method: {_shown(result, digits)}." if result else says
        for says, result in causes or [(SENTENCES[finding.verdict], finding.result)]
    )
    return text if finding.verdict == "exact" else f"{text} The right answer: {solution}."
