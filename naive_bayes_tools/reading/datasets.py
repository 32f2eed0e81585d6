"""Read a table as training examples: which column is what, and what each cell means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import islice, tee
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

from naive_bayes import (
    Bernoulli,
    Categorical,
    Classifier,
    Gaussian,
    Kind,
    Multinomial,
    NaiveBayesError,
    words,
)

from ..common.progress import progress
from ..common.wording import counted, fold, listing
from .cells import Profile, Spellings, number
from .options import Options
from .tables import TableFile

Reader = Callable[[str], Any]


class Example(NamedTuple):
    line: int
    row: Any
    label: Any
    weight: int | Fraction


class Layout:
    """The roles of a training table's columns, by index."""

    def __init__(self, table: TableFile, options: Options) -> None:
        ignored = set(map(table.index, options.ignore))
        self.weight = None if options.weight is None else table.index(options.weight)
        used = [i for i in range(len(table.columns)) if i not in ignored and i != self.weight]
        if len(used) < 2:
            found = f"found only: {listing(table.columns[i] for i in used) or 'none'}"
            raise table.error(table.first_line, f"a feature and a label are needed; {found}")
        self.label = used[-1] if options.label is None else table.index(options.label)
        if self.label not in used:
            raise table.error(
                table.first_line, "the label cannot be ignored or a weight", self.label
            )
        self.features = [index for index in used if index != self.label]
        names = Counter(fold(table.columns[index]) for index in used if table.columns[index])
        for index in used:
            if names[fold(table.columns[index])] > 1:
                raise table.error(table.first_line, "two columns have this name", index)


def read_cell(table: TableFile, line: int, cells: list[str], index: int, reader: Reader) -> Any:
    try:
        return reader(cells[index])
    except NaiveBayesError as error:
        raise table.error(line, error, index) from None


def amount(text: str, mark: str | None) -> int | Fraction:
    """Read a count or a weight."""
    value = Fraction(number(text, mark))
    if value < 0:
        raise NaiveBayesError(f"a count or weight cannot be negative: {text}")
    return value.numerator if value.denominator == 1 else value


def required(reader: Reader, gaps: set[str]) -> Reader:
    """Return a reader of labels, which may not be missing."""

    def read(text: str) -> Any:
        if text in gaps:
            raise NaiveBayesError("the label is missing; fill it in or delete the row")
        return reader(text)

    return read


class Dataset:
    """A table with one example in each row. Opening it takes one pass, to find the kinds."""

    def __init__(self, path: Path, options: Options) -> None:
        self.options, self.gaps = options, options.gaps()
        self.table = table = TableFile(path, options.encoding, header=options.header is not False)
        self.layout = Layout(table, options)
        self._declared = self._declared_kinds()
        self._survey()
        for index in [i for i in self.layout.features if not table.columns[i]]:
            if self._missing[index] < self.size:
                fix = f"name it, or pass --ignore {index + 1}"
                raise table.error(table.first_line, f"the column has no name; {fix}", index)
            self.layout.features.remove(index)
        self.kinds = {table.columns[index]: self._kind(index) for index in self.layout.features}

    def _declared_kinds(self) -> dict[int, Kind]:
        options = self.options
        declared: dict[int, Kind] = {}
        named: list[tuple[Any, Kind]] = [
            (options.numeric, Gaussian()),
            (options.categorical, Categorical()),
            (options.text, Multinomial()),
            (options.bernoulli, Bernoulli()),
        ]
        for names, kind in named:
            for index in map(self.table.index, names):
                if index not in self.layout.features or declared.setdefault(index, kind) != kind:
                    problem = "the options give this column two roles"
                    raise self.table.error(self.table.first_line, problem, index)
        return declared

    def _survey(self) -> None:
        table = self.table
        self.size = 0
        self._profiles = [Profile() for _ in table.columns]
        self._missing = [0] * len(table.columns)
        recurring = set()  # (column, value) for values that are the column's name or not_ + it
        rows = progress(table.rows(), f"checking {table.path}")
        while chunk := list(islice(rows, 1024)):
            self.size += len(chunk)
            for index, column in enumerate(zip(*(cells for _, cells in chunk))):
                counts, name = Counter(column), table.columns[index]
                recurring |= {(index, text) for text in (name, f"not_{name}") if counts[text]}
                self._missing[index] += sum(counts.pop(gap, 0) for gap in self.gaps)
                for text, count in counts.items():
                    self._profiles[index].add(text, count)
        if not self.size:
            raise table.error(table.first_line, "there are no rows below this header")
        if self.options.header is None:
            self._check_header(recurring)

    def _check_header(self, recurring: set[tuple[int, str]]) -> None:
        def is_data(index: int) -> bool:
            name, alone = self.table.columns[index], Profile()
            alone.add(name, 1)
            if alone.numbers and self._profiles[index].numbers:
                return True
            return (index, name) in recurring and (index, f"not_{name}") not in recurring

        features = self.layout.features
        if is_data(self.layout.label) or 2 * sum(map(is_data, features)) >= len(features):
            problem = "this line looks like data, or comes again below"
            fix = "pass --no-header if it is data, or --header if it names the columns"
            raise self.table.error(self.table.first_line, f"{problem}; {fix}")

    def _kind(self, index: int) -> Kind:
        found = Gaussian() if self._profiles[index].is_measured() else Categorical()
        return self._declared.get(index, found)

    def _mark(self, index: int) -> str | None:
        usual = self.options.usual_mark(self.table.separator)
        return self.options.decimal or self._profiles[index].mark(usual)

    def _measurement(self, index: int) -> Reader:
        mark = self._mark(index)

        def read(text: str) -> Any:
            try:
                return number(text, mark)
            except NaiveBayesError as error:
                ways = "--missing TEXT marks a gap, and --categorical COL counts a column's values"
                raise NaiveBayesError(f"{error} (in a column of measurements; {ways})") from None

        return read

    def _category(self, index: int) -> Reader:
        spell = Spellings(self.options.case)
        doubtful = set() if index in self._declared else self._profiles[index].likely_gaps()

        def read(text: str) -> str:
            if text in doubtful:
                ways = f"pass --missing {text!r} if it is a gap, or --categorical COL if a value"
                raise NaiveBayesError(f"{text!r} is among numbers; {ways}")
            return spell(text)

        return read if doubtful else spell

    def _reader(self, index: int) -> Reader:
        kind = self._kind(index)
        if isinstance(kind, Categorical):
            return self._category(index)
        return self._measurement(index) if isinstance(kind, Gaussian) else words

    def examples(self) -> Iterator[Example]:
        table, layout, gaps = self.table, self.layout, self.gaps
        readers = [(index, self._reader(index)) for index in layout.features]
        read_label = required(Spellings(self.options.case), gaps)
        for line, cells in progress(table.rows(), f"reading {table.path}"):
            row = [
                None if cells[i] in gaps else read_cell(table, line, cells, i, r)
                for i, r in readers
            ]
            weight = 1
            if layout.weight is not None:
                read_weight = partial(amount, mark=self._mark(layout.weight))
                weight = read_cell(table, line, cells, layout.weight, read_weight)
            yield Example(
                line, row, read_cell(table, line, cells, layout.label, read_label), weight
            )

    def train(self) -> Classifier:
        fields = ["row", "label"] + ["weight"] * (self.layout.weight is not None)
        streams = zip(fields, tee(self.examples(), len(fields)))
        rows, labels, *weights = (map(attrgetter(field), stream) for field, stream in streams)
        model = self.options.new_model(self.kinds).fit(rows, labels, *weights)
        if not model.classes:
            raise NaiveBayesError(f"{self.table.path}: every weight is 0")
        return model

    def summary(self) -> str:
        kinds: dict[str, list[str]] = {}
        for name, kind in self.kinds.items():
            kinds.setdefault(type(kind).__name__, []).append(name)
        parts = [
            counted(self.size, "row"),
            f"label: {self.table.columns[self.layout.label]}",
            *(f"{kind}: {listing(names, 6)}" for kind, names in kinds.items()),
            counted(sum(self._missing[index] for index in self.layout.features), "missing cell"),
        ]
        if self.table.titles:
            parts.append(f"skipped above the table: line {listing(self.table.titles)}")
        return f"{self.table.path}: " + "; ".join(parts)
