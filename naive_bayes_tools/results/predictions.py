"""A class and its probabilities for each row of a table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from naive_bayes import Classifier, NaiveBayesError

from ..common.numerals import in_full
from ..common.wording import counted, located
from ..reading.queries import Queries

_ERROR = 1e-9  # of a float from `probabilities`, as a share of itself


def unseen_cells(model: Classifier, query: Mapping[Any, Any]) -> dict[Any, Any]:
    """Return the categories in a query that training never saw."""
    return {
        name: cell
        for name, cell in query.items()
        if isinstance(cell, str) and cell not in model.domain(name)
    }


def unseen_text(counts: Mapping[Any, int]) -> str:
    by_column = ", ".join(f"{feature} {count:,}" for feature, count in counts.items())
    return f"values that training never saw, by column: {by_column}"


def sure_digits(probability: float) -> str:
    """Write only digits that every number within the error bound rounds to.

    >>> sure_digits(1 / 3), sure_digits(0.123456785), sure_digits(1e-310)
    ('0.33333333', '0.1234568', '0')
    """
    if probability < 1e-300:  # the bound holds down to here
        return "0"
    low, high = probability * (1 - _ERROR), probability * (1 + _ERROR)
    digits = next(n for n in range(8, 0, -1) if f"{low:.{n}g}" == f"{high:.{n}g}")
    return f"{probability:.{digits}g}"


class Predictions:
    """Answers every row. One that lost a value, or has no answer, says so in a last cell."""

    def __init__(self, model: Classifier, queries: Queries, exact: bool) -> None:
        self.model, self.queries, self.exact = model, queries, exact
        self.header = [*queries.table.columns, "prediction", *(f"P({c})" for c in model.classes)]
        self.count = self.ties = self.unanswered = 0
        self.unseen: Counter[Any] = Counter()

    def rows(self) -> Iterator[list[str]]:
        model = self.model
        effect = "left out" if model.unseen == "skip" else "counted as 0"
        for line, cells, query in self.queries.rows():
            unseen = unseen_cells(model, query)
            notes = [f"{effect}: {name} = {value}" for name, value in unseen.items()]
            self.unseen.update(unseen.keys())
            self.count += 1
            try:
                [floats] = model.probabilities([query])
            except NaiveBayesError as error:
                self.unanswered += 1
                notes.append(f"no answer: {_without_row(error, model, query)}")
                yield [*cells, *[""] * (1 + len(model.classes)), "; ".join(notes)]
                continue
            winner = max(floats, key=floats.__getitem__)
            self.ties += list(floats.values()).count(floats[winner]) > 1
            with located(self.queries.table.place(line)):
                exact = model.posterior(query) if self.exact else {}
            figures = [_figure(exact.get(label), p) for label, p in floats.items()]
            yield [*cells, str(winner), *figures, "; ".join(notes)]

    def summary(self) -> str:
        parts = [self.queries.summary(), counted(self.count, "row")]
        if self.ties:
            parts.append(f"{counted(self.ties, 'exact tie')}, where the first class wins")
        if self.unanswered:
            parts.append(f"{self.unanswered:,} with no answer")
        if self.unseen:
            parts.append(unseen_text(self.unseen))
        return "; ".join(parts)


def _figure(exact: Fraction | float | None, probability: float) -> str:
    return in_full(exact) if isinstance(exact, Fraction) else sure_digits(probability)


def _without_row(error: NaiveBayesError, model: Classifier, query: object) -> NaiveBayesError:
    """Return the error as it is worded for one row, with no row number."""
    try:
        model.classify(query)
    except NaiveBayesError as plain:
        return plain
    return error
