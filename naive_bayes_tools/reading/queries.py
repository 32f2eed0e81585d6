"""Read the rows to ask a model about, from a file or from one line of text."""

from __future__ import annotations

import csv
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from naive_bayes import Categorical, Classifier, Gaussian, NaiveBayesError, words

from ..common.progress import progress
from ..common.wording import counted, fold, listing, located, pick, unknown
from .cells import Matcher, number
from .datasets import Example, Reader, amount, read_cell, required
from .options import Options
from .tables import TableFile


def _readers(model: Classifier, options: Options, separator: str) -> dict[Any, Reader]:
    """Return for each feature a function from a cell's text to its value."""
    gaps, labels = options.gaps(), list(model.priors())

    def category(matcher: Matcher, text: str) -> Any:
        value = matcher.find(text)
        if value is None and model.unseen == "error":
            problem = unknown("value", text, matcher.known)
            raise NaiveBayesError(f"{problem}; or pass --unseen skip or --unseen smooth")
        return text if value is None else value

    def reader(feature: Any, kind: Any) -> Reader:
        read: Reader = words
        if isinstance(kind, Categorical):
            read = partial(category, Matcher(model.counts(feature, labels[0]), options.case))
        elif isinstance(kind, Gaussian):
            read = partial(number, mark=options.usual_mark(separator))
        return lambda text: None if text in gaps else read(text)

    return {feature: reader(feature, kind) for feature, kind in model.kinds.items()}


def parse_query(text: str, model: Classifier, options: Options) -> dict[Any, Any]:
    """Read a query such as "2,S" or "X2=S, X1=2"."""
    features, text = model.features, unicodedata.normalize("NFC", " ".join(text.splitlines()))
    splits = {s: next(csv.reader([text], delimiter=s, skipinitialspace=True), []) for s in ",;，"}
    splits[" "] = text.split()
    fitting = [separator for separator, cells in splits.items() if len(cells) == len(features)]
    separator = fitting[0] if fitting and "=" not in text else ";" if ";" in text else ","
    cells = [cell.strip() for cell in splits[separator] or [""]]
    pairs = [cell.partition("=") for cell in cells]
    names = {fold(str(feature)) for feature in features}
    if all(equals for _, equals, _ in pairs) and (
        len(cells) != len(features) or any(fold(name) in names for name, _, _ in pairs)
    ):
        texts = {pick("feature", name.strip(), features): value for name, _, value in pairs}
        if len(texts) < len(pairs):
            raise NaiveBayesError("a feature is named twice")
    elif len(features) == 1 and len(cells) > 1:
        texts = {features[0]: text}
    elif len(cells) == len(features):
        texts = dict(zip(features, cells))
    else:
        raise NaiveBayesError(
            f"{counted(len(cells), 'value')} for the features {listing(features)}"
        )
    readers, query = _readers(model, options, separator), {}
    for feature, cell in texts.items():
        with located(f"feature {feature!r}"):
            query[feature] = readers[feature](cell.strip())
    return query


class Queries:
    """A table whose columns are matched to a model's features: by name, else by position."""

    def __init__(self, path: Path, model: Classifier, options: Options) -> None:
        self.model, self.options = model, options
        names = [str(feature) for feature in model.features]
        self.table = table = TableFile(path, options.encoding, spaces=len(names) > 1)
        headed = set(map(fold, names)) & set(map(fold, table.columns))
        positional = isinstance(next(iter(model.features), None), int)
        if options.header is False and (positional or not headed or options.counts):
            headed = set()
        elif not headed and (
            options.header or len(table.columns) != len(names) or not self._is_data()
        ):
            problem = f"none of the columns is a feature ({listing(names)})"
            raise table.error(table.first_line, f"{problem}; pass --no-header if this line is data")
        self._headed = bool(headed)
        if headed:
            with located(f"{path}, line {table.first_line}"):
                columns = [pick("column", name, table.columns) for name in names]
            self._indexes = list(map(table.columns.index, columns))
        else:
            self._indexes = self._by_position(names)
        self._readers = _readers(model, options, self.table.separator)

    def _is_data(self) -> bool:
        """Say whether the first line holds a known value or a number, and so is no header."""
        for (feature, kind), text in zip(self.model.kinds.items(), self.table.columns):
            if isinstance(kind, Categorical):
                if text in map(str, self.model.counts(feature, self.model.classes[0])):
                    return True
            elif isinstance(kind, Gaussian) and text[-1:].isdigit():
                return True
        return False

    def _by_position(self, names: list[str]) -> list[int]:
        path, encoding = self.table.path, self.options.encoding
        self.table = table = TableFile(path, encoding, header=False, spaces=len(names) > 1)
        if len(table.columns) > len(names) and set(names) <= set(table.columns):
            return list(map(table.columns.index, names))  # laid out like the training table
        if len(table.columns) > len(names) + 1:
            problem = f"{len(table.columns)} cells for the {len(names)} features {listing(names)}"
            raise table.error(table.first_line, problem)
        table.columns[: len(names)] = names
        return list(range(len(names)))

    def rows(self) -> Iterator[tuple[int, list[str], dict[Any, Any]]]:
        """Yield each row's line, its cells as typed, and the query."""
        table, readers = self.table, list(zip(self._readers.items(), self._indexes))
        for line, cells in progress(table.rows(), f"reading {table.path}"):
            yield line, cells, {f: read_cell(table, line, cells, i, r) for (f, r), i in readers}

    def examples(self, label: str | None) -> Iterator[Example]:
        """Yield labelled rows. Unless named, the label is the last column that is no feature."""
        table, options = self.table, self.options
        weight = None if options.weight is None or options.counts else table.index(options.weight)
        taken = {*self._indexes, weight}
        spare = [
            i
            for i, name in enumerate(table.columns)
            if i not in taken and name not in options.ignore
        ]
        if not spare:
            raise table.error(table.first_line, "there is no column of labels")
        index = spare[-1] if label is None else table.index(label)
        read_label = required(Matcher(self.model.classes, options.case), options.gaps())
        read_weight = partial(amount, mark=options.usual_mark(table.separator))
        for line, cells, query in self.rows():
            share = 1 if weight is None else read_cell(table, line, cells, weight, read_weight)
            yield Example(line, query, read_cell(table, line, cells, index, read_label), share)

    def summary(self) -> str:
        table = self.table
        skipped = f"; skipped above the table: line {listing(table.titles)}" if table.titles else ""
        return f"{table.path}: features by {'name' if self._headed else 'position'}{skipped}"
