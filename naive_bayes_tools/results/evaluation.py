"""Measure a model on rows that it has not seen, exactly."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any

from naive_bayes import Categorical, Classifier, Explanation, NaiveBayesError

from ..common.numerals import with_decimal
from ..common.progress import progress
from ..common.seeded import Dice
from ..documents import Block, Document, Grid, Heading, Paragraph
from ..reading.datasets import Example
from .predictions import unseen_cells, unseen_text

Weights = Any  # a Counter of ints and Fractions
_MATRIX_CLASSES = 30  # with more, only the cells that are not 0 are listed


class Confusion:
    """The weight of rows by (actual, predicted) class. A row with no answer is predicted None."""

    def __init__(self, classes: Sequence[Any]) -> None:
        self.classes = dict.fromkeys(classes)
        self.cells: Weights = Counter()
        self.actual: Weights = Counter()
        self.predicted: Weights = Counter()
        self.unseen: Counter[Any] = Counter()  # by feature
        self.first_failure = ""

    def test(self, model: Classifier, examples: Iterable[Example]) -> Confusion:
        for line, row, label, weight in examples:
            self.unseen.update(unseen_cells(model, model.cells(row)).keys())
            try:
                predicted = model.classify(row)
            except NaiveBayesError as error:
                predicted = None
                self.first_failure = self.first_failure or f"line {line}: {error}"
            self.add(label, predicted, weight)
        return self

    def add(self, actual: Any, predicted: Any, weight: int | Fraction) -> None:
        self.classes.setdefault(actual)
        self.cells[actual, predicted] += weight
        self.actual[actual] += weight
        self.predicted[predicted] += weight

    def correct(self) -> Fraction:
        return sum((self.cells[label, label] for label in self.classes), Fraction(0))

    def total(self) -> Fraction:
        return sum(self.cells.values(), Fraction(0))

    def precision(self, label: Any) -> Fraction | None:
        return Fraction(self.cells[label, label], n) if (n := self.predicted[label]) else None

    def recall(self, label: Any) -> Fraction | None:
        return Fraction(self.cells[label, label], n) if (n := self.actual[label]) else None


def make_folds(examples: Sequence[Example], count: int, seed: int) -> list[list[Example]]:
    """Shuffle, then deal each class's rows round the folds."""
    if not 2 <= count <= len(examples):
        raise NaiveBayesError(f"--folds must be from 2 to the {len(examples)} rows, not {count}")
    order = sorted(Dice("folds", str(seed)).shuffled(examples), key=lambda row: str(row.label))
    return [order[start::count] for start in range(count)]


def cross_validate(model: Classifier, folds: Sequence[Sequence[Example]]) -> Confusion:
    """Test each fold on a model of the others. `model` has learnt them all, and ends that way."""
    confusion = Confusion(model.classes)
    for fold in progress(folds, "testing"):
        with _without(model, fold):
            confusion.test(model, fold)
    return confusion


@contextmanager
def _without(model: Classifier, examples: Sequence[Example]) -> Iterator[None]:
    _, rows, labels, weights = zip(*examples)
    shares = None if set(weights) == {1} else weights
    model.forget(rows, labels, shares)
    yield
    model.partial_fit(rows, labels, shares)


def leave_one_out(model: Classifier, examples: Iterable[Example]) -> Confusion:
    """Test each row on a model of the others, in one pass.

    What leaving a row out does to a category's likelihoods depends on that row's label,
    weight and value alone. So the logarithms are kept, and decide all but close calls.
    """
    confusion, classes, features = Confusion(model.classes), model.classes, model.features
    reusable = all(isinstance(kind, Categorical) for kind in model.kinds.values())
    known: dict[Any, dict[Any, list[float]]] = defaultdict(dict)
    for example in examples:
        logs = known[example.label, example.weight] if reusable else {}
        cells = [(), *zip(features, example.row)] if reusable else []  # () is for the prior
        if cells and all(map(logs.__contains__, cells)):
            scores = list(map(math.fsum, zip(*map(logs.__getitem__, cells))))
            *_, second, best = sorted([-math.inf, *scores])
            defined = not any(map(math.isnan, scores))  # a 0/0 is for the model to judge
            if defined and best - second > 1e-9 * (1 - best):  # far above the error of the sums
                confusion.add(example.label, classes[scores.index(best)], example.weight)
                continue
        with _without(model, [example]), suppress(NaiveBayesError):  # `test` notes the error
            confusion.test(model, [example])
            if new := [cell for cell in cells if cell not in logs]:
                found = _logs(model.explain(example.row), classes)
                found.update({(f, None): [0] * len(classes) for f in features})
                logs.update({cell: found[cell] for cell in new if cell in found})
    return confusion


def _logs(working: Explanation, classes: Sequence[Any]) -> dict[Any, list[float]]:
    """Return the log of each cell's likelihood in each class, and those of the priors."""
    logs: dict[Any, list[float]] = defaultdict(lambda: [-math.inf] * len(classes))
    for index, label in enumerate(classes):
        if label in working.priors:
            logs[()][index] = working.priors[label].log
            for factor in working.factors[label]:
                logs[factor.feature, factor.value][index] = factor.log
    return logs


def evaluation_data(confusion: Confusion, method: str) -> dict[str, object]:
    """Return the figures, ready for json.dumps. An exact number is a string: "5/6"."""

    def exact(number: Fraction | None) -> str | None:
        return None if number is None else str(number)

    def rates(label: Any) -> dict[str, object]:
        precision, recall = confusion.precision(label), confusion.recall(label)
        return {"label": label, "precision": exact(precision), "recall": exact(recall)}

    return {
        "method": method,
        "correct": exact(confusion.correct()),
        "total": exact(confusion.total()),
        "accuracy": float(_accuracy(confusion)),
        "classes": [rates(label) for label in confusion.classes],
        "confusion": [
            {"actual": actual, "predicted": predicted, "rows": exact(rows)}
            for (actual, predicted), rows in confusion.cells.items()
        ],
        "unseen": {str(feature): count for feature, count in confusion.unseen.items()},
    }


def _accuracy(confusion: Confusion) -> Fraction:
    if not confusion.total():
        raise NaiveBayesError("there are no rows to test on")
    return confusion.correct() / confusion.total()


def evaluation_page(confusion: Confusion, method: str) -> Document:
    def rate(value: Fraction | None) -> str:
        return "undefined" if value is None else with_decimal(value)

    score = f"{confusion.correct()} of {confusion.total()} = {rate(_accuracy(confusion))}"
    blocks: list[Block] = [Paragraph(method), Paragraph(f"Accuracy: {score}")]
    if confusion.unseen:
        blocks.append(Paragraph(f"There were {unseen_text(confusion.unseen)}."))
    if confusion.first_failure:
        blocks.append(Paragraph(f"Rows with no answer count as wrong; {confusion.first_failure}"))
    classes = confusion.classes
    rates = [[str(c), rate(confusion.precision(c)), rate(confusion.recall(c))] for c in classes]
    blocks += [Heading("Confusion matrix"), _matrix(confusion)]
    blocks += [Heading("Each class"), Grid(["class", "precision", "recall"], rates)]
    return Document("Evaluation", blocks)


def _matrix(confusion: Confusion) -> Grid:
    def name(label: Any) -> str:
        return "(no answer)" if label is None else str(label)

    classes = list(confusion.classes)
    if len(classes) > _MATRIX_CLASSES:
        cells = [[name(a), name(p), str(rows)] for (a, p), rows in confusion.cells.items()]
        return Grid(["actual", "predicted", "rows"], sorted(cells))
    predictions = [*classes, None] if confusion.first_failure else classes
    names = list(map(name, predictions))
    matrix = [[str(a), *(str(confusion.cells[a, p]) for p in predictions)] for a in classes]
    if len(classes) > 6:  # long names across the top would not fit a screen
        names[: len(classes)] = [f"#{number + 1}" for number in range(len(classes))]
        matrix = [[f"{short} {row[0]}", *row[1:]] for short, row in zip(names, matrix)]
    return Grid(["actual \\ predicted", *names], matrix)
