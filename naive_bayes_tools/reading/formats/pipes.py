"""A Markdown table, alone or among other text."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from pathlib import Path

from naive_bayes import NaiveBayesError

from .delimited import Lines
from .source import Record, Source

_RULE_CELL = re.compile(":?-+:?")


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", inner)]


def is_markdown_rule(line: str) -> bool:
    return "|" in line and all(map(_RULE_CELL.fullmatch, _cells(line)))


def _text(cell: str) -> str:
    for mark in "**", "__", "`", "*":
        if len(cell) > 2 * len(mark) and cell.startswith(mark) and cell.endswith(mark):
            cell = cell[len(mark) : -len(mark)]
    cell = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", cell)
    return re.sub(r"&#?\w{1,9};", lambda found: html.unescape(found[0]), cell)


def read_markdown(path: Path, lines: Lines, rule: int) -> Source:
    """`rule` is the number of the line of dashes under the header."""

    def records() -> Iterator[Record]:
        ended = 0
        for number, line in enumerate(lines(), 1):
            if number < rule - 1 or number == rule or not line.strip():
                continue
            if "|" not in line:
                ended = ended or number
            elif ended or is_markdown_rule(line):
                problem = "a second table starts here, or the first is broken; keep one in the file"
                raise NaiveBayesError(f"{path}, Markdown line {number}: {problem}")
            else:
                yield number, list(map(_text, _cells(line)))

    return Source("Markdown", records, has_header=True)
