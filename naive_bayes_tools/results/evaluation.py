"""Measure a model on rows that it has not seen, exactly."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any

from naive_bayes import Categorical, Classifier, NaiveBayesError

from ..common.numerals import with_decimal
from ..common.progress import progress
from ..common.seeded import Dice
from ..documents import Block, Document, Grid, Heading, Paragraph
from ..reading.datasets import Example


class Confusion:
    """The weight of rows by (actual, predicted) class. A row with no answer is predicted None."""

    def __init__(self, classes: Sequence[Any]) -> None:
        self.classes = dict.fromkeys(classes)
        self.cells: dict[tuple[Any, Any], Fraction] = defaultdict(Fraction)
        self.first_failure = ""

    def test(self, model: Classifier, examples: Iterable[Example]) -> Confusion:
        for line, row, label, weight in examples:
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

    def correct(self) -> Fraction:
        return sum((self.cells[label, label] for label in self.classes), Fraction(0))

    def total(self) -> Fraction:
        return sum(self.cells.values(), Fraction(0))

    def precision(self, label: Any) -> Fraction | None:
        predicted = sum(self.cells[actual, label] for actual in self.classes)
        return self.cells[label, label] / predicted if predicted else None

    def recall(self, label: Any) -> Fraction | None:
        actual = sum(self.cells[label, predicted] for predicted in [*self.classes, None])
        return self.cells[label, label] / actual if actual else None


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
            if best - second > 1e-9 * (1 - best):  # far above the error of the sums
                confusion.add(example.label, classes[scores.index(best)], example.weight)
                continue
        with _without(model, [example]), suppress(NaiveBayesError):  # `test` notes the error
            confusion.test(model, [example])
            logs.update({cell: _logs(model, classes, cell) for cell in cells if cell not in logs})
    return confusion


def _logs(model: Classifier, classes: Sequence[Any], cell: tuple[Any, ...]) -> list[float]:
    """Return the log of one cell's likelihood in each class, or of the priors for no cell."""
    priors = model.log_joint({})
    if not cell:
        return [priors.get(label, -math.inf) for label in classes]
    joints = model.log_joint(dict([cell]))
    return [joints[c] - priors[c] if priors.get(c, -math.inf) > -math.inf else 0 for c in classes]


def evaluation_page(confusion: Confusion, method: str) -> Document:
    correct, total, classes = confusion.correct(), confusion.total(), list(confusion.classes)
    if not total:
        raise NaiveBayesError("there are no rows to test on")
    blocks: list[Block] = [
        Paragraph(method),
        Paragraph(f"Accuracy: {correct} of {total} = {with_decimal(correct / total)}"),
    ]
    predictions = classes
    if confusion.first_failure:
        predictions = [*classes, None]
        blocks.append(Paragraph(f"Rows with no answer count as wrong; {confusion.first_failure}"))
    names = ["(no answer)" if label is None else str(label) for label in predictions]
    matrix = [[str(a), *(str(confusion.cells[a, p]) for p in predictions)] for a in classes]
    if len(classes) > 6:  # long names across the top would not fit a screen
        names[: len(classes)] = [f"#{number + 1}" for number in range(len(classes))]
        matrix = [[f"{name} {row[0]}", *row[1:]] for name, row in zip(names, matrix)]

    def rate(value: Fraction | None) -> str:
        return "undefined" if value is None else with_decimal(value)

    rates = [[str(c), rate(confusion.precision(c)), rate(confusion.recall(c))] for c in classes]
    blocks += [
        Heading("Confusion matrix"),
        Grid(["actual \\ predicted", *names], matrix),
        Heading("Each class"),
        Grid(["class", "precision", "recall"], rates),
    ]
    return Document("Evaluation", blocks)
