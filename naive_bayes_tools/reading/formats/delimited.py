"""Text with commas, semicolons, tabs or spaces between its cells."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path
from typing import Any

from naive_bayes import NaiveBayesError

from .source import Record, Source

MAX_CELL = 2**24  # characters
_QUOTE_RULE = "a cell that opens with a quote must end with one"

Lines = Callable[[], Iterator[str]]


def read_delimited(path: Path, lines: Lines, separator: str) -> Source:
    csv.field_size_limit(MAX_CELL)
    if separator == "\t" and _is_plain(lines()):
        return Source("", lambda: _plain_records(lines()), separator)
    return Source("", lambda: _quoted_records(path, lines(), separator), separator)


def _is_plain(lines: Iterable[str]) -> bool:
    """Say whether each line is one row of tabs, so that a quote mark need hold nothing together."""
    rows = dropwhile(lambda line: "\t" not in line, lines)
    return len({line.count("\t") for line in rows if line.strip()}) <= 1


def _plain_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        yield number, list(map(_unquoted, cells)) if '"' in line else cells


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    return cell


def _quoted_records(path: Path, lines: Iterable[str], separator: str) -> Iterator[Record]:
    reader, line = _reader(lines, separator, strict=True), 1
    try:
        for cells in reader:
            spans_lines = separator == "\t" and reader.line_num > line
            if spans_lines and any("\t" in cell and re.search("[\r\n]", cell) for cell in cells):
                raise csv.Error(f"a quote mark here takes in the rows up to line {reader.line_num}")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        hint = "" if "limit" in str(error) else f"; {_QUOTE_RULE}"
        if separator == "\t":
            hint += ", unless every line of the TSV has the same number of tabs"
        raise NaiveBayesError(f"{path}, line {line}: {error}{hint}") from None


def _reader(lines: Iterable[str], separator: str, *, strict: bool) -> Any:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_separator(lines: list[str], spaces: bool) -> str:
    """Choose the separator that cuts the most lines into the same number of cells."""
    csv.field_size_limit(MAX_CELL)

    def agreement(separator: str) -> float:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # the real reading reports it, with its line
            rows.extend(_reader(lines, separator, strict=False))
        if separator == "\t" and _is_plain(lines):
            rows = [cells for _, cells in _plain_records(lines)]
        rows = [row for row in rows if "".join(row).strip()]
        if not any("".join(row[1:]).strip() for row in rows):
            return 0
        return max(Counter(len(row) for row in rows if len(row) > 1).values()) / len(rows)

    scores = {separator: agreement(separator) for separator in "\t;,"}  # commas may be decimal
    best = max(scores, key=scores.__getitem__)
    if spaces and scores[best] < 0.5 and agreement(" ") > scores[best]:
        return " "
    return best if scores[best] else ","
