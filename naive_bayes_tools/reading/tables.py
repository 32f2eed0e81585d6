"""Read a table of text as people save it: find its separator and header, and tidy its rows."""

from __future__ import annotations

import atexit
import codecs
import csv
import os
import re
import shutil
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from naive_bayes import NaiveBayesError

from ..common.spreadsheet import unguard
from ..common.wording import counted, located, pick

MAX_CELL = 2**24  # characters
_SAMPLE = 100  # lines that decide the separator and the header
_UNDECODED = re.compile("[\udc80-\udcff]")

Record = tuple[int, list[str]]  # the line that a row starts on, and its cells


def rereadable(path: Path) -> Path:
    """Return the path itself or, for a pipe, a temporary copy of what it holds."""
    return path if path.is_file() else _spooled(path)


@cache
def _spooled(path: Path) -> Path:
    with path.open("rb") as pipe, tempfile.NamedTemporaryFile(delete=False) as copy:
        atexit.register(os.remove, copy.name)
        shutil.copyfileobj(pipe, copy)
    return Path(copy.name)


def read_lines(path: Path, encoding: str | None, errors: str = "surrogateescape") -> Iterator[str]:
    """Yield a file's lines. Bytes that are not in the encoding are an error that names the line."""
    fix = "save it as UTF-8 text (CSV UTF-8), or name its encoding with --encoding"
    problem = f"this is not {encoding or 'UTF-8'} text; {fix}"
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding or "utf-8").name == "utf-8" else encoding
        with rereadable(path).open(encoding=codec, errors=errors, newline="") as file:
            for number, line in enumerate(file, 1):
                if (number == 1 and "\0" in line) or (
                    not line.isascii() and _UNDECODED.search(line)
                ):
                    raise NaiveBayesError(f"{path}, line {number}: {problem}")
                yield line.replace("\0", "")
    except LookupError:
        raise NaiveBayesError(f"unknown encoding {encoding!r}; try cp1252, gbk or utf-16") from None
    except UnicodeError:
        raise NaiveBayesError(f"{path}: {problem}") from None


class TableFile:
    """A delimited file. Each call of `rows` reads it again, so its size costs no memory.

    Without a `header` the columns are X1, X2 and so on. `spaces` allows spaces as the
    separator. `titles` holds the numbers of the lines that were skipped above the table.
    """

    def __init__(
        self,
        path: Path,
        encoding: str | None = None,
        *,
        header: bool = True,
        spaces: bool = True,
        errors: str = "surrogateescape",
    ) -> None:
        self.path, self._decoding = path, (encoding, errors)
        csv.field_size_limit(MAX_CELL)
        lines = list(islice(read_lines(path, encoding, errors), _SAMPLE))
        self.separator = _separator(lines, spaces)
        sample = list(takewhile(lambda record: record[0] <= _SAMPLE, self._records()))
        skip = _preamble([cells for _, cells in sample], header, self.separator)
        self.titles = [line for line, cells in sample[:skip] if any(cells)]
        body = [record for record in sample[skip:] if any(record[1])]
        if not body:
            raise NaiveBayesError(
                f"{path}: the file is empty, or starts with {_SAMPLE} blank lines"
            )
        self.first_line, first = body[0]
        self._start = self.first_line + header
        if header:
            self.columns = first[: _used(first)]
        else:
            width = min(len(first), max(_used(cells) for _, cells in body))
            self.columns = [f"X{number + 1}" for number in range(width)]

    def rows(self) -> Iterator[Record]:
        """Yield each row that is not blank, with exactly one cell for each column."""
        width = len(self.columns)
        for line, cells in self._records():
            if line >= self._start and any(cells):
                if len(cells) < width or any(cells[width:]):
                    count = len(cells) if len(cells) < width else _used(cells)
                    expected = f"line {self.first_line} has {width}"
                    raise self.error(line, f"the row has {counted(count, 'cell')}, but {expected}")
                yield line, cells[:width]

    def index(self, column: str) -> int:
        """Find a column by its name or, failing that, by its number from 1."""
        numbers = [str(number + 1) for number in range(len(self.columns))]
        if column in numbers and column not in self.columns:
            return numbers.index(column)
        with located(f"{self.path}, line {self.first_line}"):
            return self.columns.index(pick("column", column, self.columns))

    def error(self, line: int, problem: object, index: int | None = None) -> NaiveBayesError:
        column = "" if index is None else f", column {self.columns[index] or index + 1!r}"
        return NaiveBayesError(f"{self.path}, line {line}{column}: {problem}")

    def _records(self) -> Iterator[Record]:
        reader = _reader(read_lines(self.path, *self._decoding), self.separator, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, _tidy(cells)
                line = reader.line_num + 1
        except csv.Error as error:
            hint = (
                ""
                if "limit" in str(error)
                else "; a cell that opens with a quote must end with one"
            )
            raise self.error(line, f"{error}{hint}") from None


def _reader(lines: Iterable[str], separator: str, *, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _tidy(cells: list[str]) -> list[str]:
    whole = "".join(cells)
    if not whole.isascii():
        cells = [unicodedata.normalize("NFC", cell).strip("\ufeff\u200b") for cell in cells]
    cells = list(map(str.strip, cells))
    return list(map(unguard, cells)) if "'" in whole else cells


def _used(cells: list[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _separator(lines: list[str], spaces: bool) -> str:
    """Choose the separator that cuts the most lines into the same number of cells."""

    def agreement(separator: str) -> float:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # the real reading reports it, with its line
            rows.extend(filter(any, map(_tidy, _reader(lines, separator, strict=False))))
        if all(_used(row) < 2 for row in rows):
            return 0
        return max(Counter(len(row) for row in rows if len(row) > 1).values()) / len(rows)

    scores = {separator: agreement(separator) for separator in "\t;,"}  # commas may be decimal
    best = max(scores, key=scores.__getitem__)
    if spaces and scores[best] < 0.5 and agreement(" ") > scores[best]:
        return " "
    return best if scores[best] else ","


def _preamble(rows: list[list[str]], header: bool, separator: str) -> int:
    """Count the rows above the table: lone titles, or a narrower block that ends in a blank row."""
    filled = [sum(map(bool, row)) for row in rows]
    if max(filled, default=0) < 2:
        return 0
    if not header:
        return next(index for index, row in enumerate(rows) if len(row) > 1 and any(row))
    start = next(index for index, count in enumerate(filled) if count > 1)
    if 0 in filled[start : start + 10]:
        gap = filled.index(0, start)
        after = next((index for index in range(gap, len(rows)) if filled[index]), start)
        usual = Counter(len(row) for row in rows[after:] if any(row)).most_common(1)[0][0]
        block, width = filled[start:gap], filled[after]
        narrower = max(block) < width or (separator == " " and width not in block)
        if narrower and len(rows[after]) == usual and len(block) < len(rows) - after:
            return after
    return start
