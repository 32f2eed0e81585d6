"""The exercise file: what its sections and keys mean."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from naive_bayes import Classifier, NaiveBayesError, words

from ..answers.expressions import read_number
from ..answers.notation import plain
from ..common.wording import fold, located, pick, unknown
from ..grading.exercise import MAX_DIGITS, Exercise
from ..grading.marks import as_points, shares
from ..grading.mistakes import Mistake
from ..grading.questions import ASKS, Likelihood, Prediction, Question
from ..reading.cells import Matcher
from ..reading.models import load_model
from ..reading.options import CHOICES, Options
from ..reading.plugins import import_object, make_estimator
from ..reading.queries import parse_query
from .ini import Section, read_ini

FORMAT = 1
ATTEMPTS = ("best", "first", "last")
_LISTS = ("numeric", "categorical", "text", "bernoulli", "ignore", "missing", "kind", "values")
_KEYS = ("table", "query", "digits", "title", "attempts", "allow_zeros", "mistakes", "student")
_QUESTION_KEYS = {"prediction": [], "likelihood": ["class", "feature", "word"]}


class Source(NamedTuple):
    """Where a question's answers are in an export, if the exercise says."""

    column: str | None
    part: int | None


class ExerciseFile:
    """An exercise file. Its table is read only when `exercise` is first used."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.main, self.credit, self.questions = _sections(path)
        main = self.main
        if main.values.get("format", str(FORMAT)) != str(FORMAT):
            with main.at("format"):
                raise NaiveBayesError(f"this version reads format {FORMAT} only; upgrade it")
        main.allow([*_KEYS, *Options._fields, "no_header", "format"])
        self.table = path.parent / main.required("table")
        self.query = main.required("query")
        self.options = _options(main)
        self.title = main.values.get("title") or "Naive Bayes exercise"
        self.student = main.values.get("student")
        self.digits = main.whole("digits", MAX_DIGITS) or 2
        self.attempts = main.choice("attempts", ATTEMPTS) or "best"
        self.allow_zeros = bool(main.flag("allow_zeros"))
        self.sources = {
            name: Source(section.values.get("column") or None, section.whole("part", 999))
            for name, section in self.questions.items()
        }

    def read_model(self) -> tuple[Classifier, dict[Any, Any]]:
        """Return the model of the table, and the query."""
        if not self.table.exists():
            with self.main.at("table"):
                raise NaiveBayesError(f"there is no file {self.table}")
        model, _ = load_model(self.table, self.options)
        with self.main.at("query"):
            return model, parse_query(self.query, model, self.options)

    @cached_property
    def exercise(self) -> Exercise:
        return self.about(*self.read_model())

    def asked(self, model: Classifier) -> dict[str, Question]:
        return {name: _question(section, model) for name, section in self.questions.items()}

    def about(self, model: Classifier, query: Any) -> Exercise:
        """Return this file's questions, asked of any model with the same features and classes."""
        questions, credit, mistakes = self.asked(model), self._credit, self._mistakes
        with located(str(self.path)):
            return Exercise(
                model, query, questions, digits=self.digits, credit=credit, mistakes=mistakes
            )

    @cached_property
    def _credit(self) -> dict[str, Fraction]:
        credit = {}
        for verdict, text in self.credit.values.items():
            with self.credit.at(verdict):
                credit[verdict] = _number(text)
                shares(credit)
        return credit

    @cached_property
    def _mistakes(self) -> list[Mistake]:
        with self.main.at("mistakes"):
            rules = [import_object(name, self.path.parent) for name in self.main.items("mistakes")]
            if not all(isinstance(rule, Mistake) for rule in rules):
                raise NaiveBayesError("each must be module:name, a function under @mistake(...)")
        return rules


def _sections(path: Path) -> tuple[Section, Section, dict[str, Section]]:
    found: dict[str, Section] = {}
    questions = {}
    for section in read_ini(path):
        kind, _, name = section.title.partition(" ")
        with section.at():
            kind = pick("section", kind, ["exercise", "credit", "question"])
            if (kind == "question") != bool(name):
                raise NaiveBayesError("sections are [exercise], [credit] and [question NAME]")
            if found.setdefault(fold(section.title), section) is not section:
                raise NaiveBayesError("this section appears twice")
            if fold(name) in ("student", "total"):
                raise NaiveBayesError("choose another name: marks.csv has a column of this one")
        if name:
            questions[name] = section
    if "exercise" not in found or not questions:
        raise NaiveBayesError(f"{path}: an [exercise] and at least one [question NAME] are needed")
    return found["exercise"], found.get("credit") or Section(path, "credit", 1), questions


def _options(main: Section) -> Options:
    given: dict[str, Any] = {key: main.values.get(key) or None for key in Options._fields}
    given.update({key: main.items(key) for key in _LISTS})
    given.update({key: main.choice(key, choices) for key, choices in CHOICES.items()})
    given["counts"] = bool(main.flag("counts"))
    given["header"] = False if main.flag("no_header") else main.flag("header")
    for key in "estimator", "prior":
        with main.at(key):
            make_estimator(given[key] or "mle")
    return Options(**given)


def _number(text: str) -> Fraction:
    with located(f"{text!r} is not a number"):
        return read_number(text).value


def _question(section: Section, model: Classifier) -> Question:
    common = ["ask", "points", "column", "part"]
    section.allow([*common, *_QUESTION_KEYS["likelihood"]])
    section.required("ask")
    ask = section.choice("ask", ASKS) or ""
    section.allow(common + _QUESTION_KEYS.get(ask, ["class"]))
    with section.at("points"):
        points = as_points(_number(section.values.get("points", "1")), "points")
    if ask == "prediction":
        return Prediction(points)
    text, labels = section.required("class"), Matcher(model.classes)
    with section.at("class"):
        label = next((c for c in map(labels.find, [text, plain(text)]) if c is not None), None)
        if label is None:
            raise unknown("class", text, model.classes)
    if ask != "likelihood":
        kind: Any = ASKS[ask]
        question: Question = kind(label, points)
        return question
    text = section.required("feature")
    with section.at("feature"):
        feature = pick("feature", text, model.features)
    word = " ".join(words(section.values["word"])) if "word" in section.values else None
    return Likelihood(feature, label, points, word)
