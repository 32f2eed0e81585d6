"""Read the rows to ask a model about, from a file or from one line of text."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from naive_bayes import Categorical, Classifier, Kind, NaiveBayesError, words

from ..common.progress import progress
from ..common.wording import counted, fold, listing, located, pick, unknown
from .cells import Matcher, is_number, number, usual_mark
from .datasets import Example, Reader, amount, read_cell
from .options import Options
from .plugins import kind_reads
from .tables import TableFile


def _readers(model: Classifier, options: Options, mark: str | None) -> dict[Any, Reader]:
    """Return for each feature a function from a cell's text to its value."""
    gaps = options.gaps()
    model.priors()  # raises if the model is untrained

    def category(matcher: Matcher, text: str) -> Any:
        value = matcher.find(text)
        if value is None and model.unseen == "error":
            problem = unknown("value", text, matcher.known)
            raise NaiveBayesError(f"{problem}; or pass --unseen skip or --unseen smooth")
        return text if value is None else value

    def reader(feature: Any, kind: Kind) -> Reader:
        read: Reader = words
        values: Collection[Any] = ()
        if kind_reads(kind) == "value":
            values = model.domain(feature)
            read = partial(category, Matcher(values, options.case))
            read = read if isinstance(kind, Categorical) else str  # its counts need not be cells
        elif kind_reads(kind) == "number":
            read = partial(number, mark=options.decimal or mark, sure=bool(options.decimal))
        return lambda text: None if text in gaps and text not in values else read(text)

    return {feature: reader(feature, kind) for feature, kind in model.kinds.items()}


def parse_cell(text: str, feature: Any, model: Classifier, options: Options) -> Any:
    """Read one feature's value."""
    return _readers(model, options, ".")[feature](unicodedata.normalize("NFC", text))


def _rejoined(text: str, model: Classifier) -> dict[Any, str]:
    """Read named cells of which one is a text, so that its own commas separate nothing."""
    texts = {fold(str(name)) for name, kind in model.kinds.items() if kind_reads(kind) == "words"}
    names = {fold(str(name)) for name in model.features}
    cells: dict[Any, str] = {}
    current = None
    for piece in re.split("[,;，]", text):
        name, equals, value = piece.partition("=")
        if equals and (fold(name) in names or (cells and name.strip().isidentifier())):
            current = pick("feature", name.strip().strip('"'), model.features)
            if current in cells:
                raise NaiveBayesError("a feature is named twice")
            cells[current] = value
        elif current is not None and fold(str(current)) in texts:
            cells[current] += f" {piece}"
        else:
            return {}
    return cells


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
    texts = {} if all(equals for _, equals, _ in pairs) else _rejoined(text, model)
    if texts:
        separator = ","
    elif all(equals for _, equals, _ in pairs) and (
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
    readers, query = _readers(model, options, usual_mark(separator)), {}
    for feature, cell in texts.items():
        with located(f"feature {feature!r}"):
            query[feature] = readers[feature](cell.strip())
    return query


class Queries:
    """A table whose columns are matched to a model's features: by name, else by position."""

    def __init__(self, path: Path, model: Classifier, options: Options) -> None:
        self.model, self.options, self._unlabelled = model, options, 0
        names = [str(feature) for feature in model.features]
        texts = [str(name) for name, kind in model.kinds.items() if kind_reads(kind) == "words"]
        only = names if len(names) == 1 else texts
        self.table = table = TableFile(path, options.encoding, spaces=len(names) != 1, only=only)
        headed = set(map(fold, names)) & set(map(fold, table.columns))
        positional = isinstance(next(iter(model.features), None), int)
        if options.header is False and (positional or not headed or options.has_class_rows()):
            headed = set()
        elif not headed and (options.header or not self._is_data(names)):
            problem = f"none of the columns is a feature ({listing(names)})"
            raise table.error(table.first_line, f"{problem}; pass --no-header if this line is data")
        self._headed = bool(headed)
        if headed:
            table.skip_units()
            lacking = [name for name in names if fold(name) not in map(fold, table.columns)]
            if lacking:
                problem = str(unknown("column", lacking[0], table.columns))
                ways = "if it is the class, train with --label; if it is not needed, with --ignore"
                raise table.error(table.first_line, f"{problem}; {ways}")
            with located(table.place(table.first_line)):
                columns = [pick("column", name, table.columns) for name in names]
            self._indexes = list(map(table.columns.index, columns))
        else:
            self._indexes = self._by_position(names)
        self._readers = _readers(model, options, self.table.mark)

    def _is_data(self, names: list[str]) -> bool:
        """Say whether the first line holds a known value or a number, and so is no header."""
        if all(re.fullmatch("X[0-9]+", name) for name in names):  # nor had the training table one
            texts = [cell for cell in self.table.columns if len(cell.split()) > 3]
            if texts and "words" in map(kind_reads, self.model.kinds.values()):
                return True
        if len(self.table.columns) != len(names):
            return False
        for (feature, kind), text in zip(self.model.kinds.items(), self.table.columns):
            if isinstance(kind, Categorical):
                if text in map(str, self.model.domain(feature)):
                    return True
            elif kind_reads(kind) == "number" and is_number(text):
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
        weight = (
            None
            if options.weight is None or options.has_class_rows()
            else table.index(options.weight)
        )
        taken = {*self._indexes, weight}
        taken.update(index for name in options.ignore for index in table.matching(name))
        taken.update(i for i, name in enumerate(table.columns) if name in options.ignore)
        spare = [index for index in range(len(table.columns)) if index not in taken]
        if not spare:
            raise table.error(table.first_line, "there is no column of labels")
        index = spare[-1] if label is None else table.index(label)
        read_label = Matcher(self.model.classes, options.case)
        gaps = options.gaps() - set(self.model.classes)
        read_weight = partial(amount, mark=options.decimal or table.mark)
        for line, cells, query in self.rows():
            if cells[index] in gaps:
                self._unlabelled += 1
                continue
            share = 1 if weight is None else read_cell(table, line, cells, weight, read_weight)
            yield Example(line, query, read_cell(table, line, cells, index, read_label), share)

    def summary(self) -> str:
        parts = [f"features by {'name' if self._headed else 'position'}", *self.table.remarks()]
        if self._unlabelled:
            parts.append(f"{counted(self._unlabelled, 'row')} with no label left out")
        return f"{self.table.path}: {'; '.join(parts)}"
