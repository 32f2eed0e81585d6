"""The marks as CSV: for the teacher, for Moodle and for Canvas."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from ..common.numerals import decimal
from ..common.spreadsheet import BOM, csv_text
from .scripts import ClassMarks, Script


def points_text(points: Fraction | None) -> str:
    return "" if points is None else decimal(round(points, 4), 12)


def gradebooks(results: ClassMarks, identity: str) -> dict[str, str]:
    """`identity` names the column that the ids came from."""
    tables = {
        "marks.csv": _marks(results),
        "moodle.csv": _moodle(results, identity),
        "canvas.csv": _canvas(results),
    }
    texts = {name: csv_text(rows) for name, rows in tables.items()}
    return {name: text if text.isascii() else BOM + text for name, text in texts.items()}


def _marks(results: ClassMarks) -> Iterator[list[str]]:
    questions = list(results.file.questions)
    yield ["student", *questions, "total"]
    for student in results.students():
        points: list[Fraction | None] = [None] * (len(questions) + 1)
        if script := results.scripts.get(student):
            points = [*(mark.points for mark in script.marks.values()), script.total()]
        yield [student, *map(points_text, points)]


def _finished(results: ClassMarks) -> Iterator[tuple[str, Script]]:
    """Leave out unknown students, who abort an import, and open totals, which erase a grade."""
    for student in sorted(results.scripts.keys() - set(results.unknown)):
        if results.scripts[student].total() is not None:
            yield student, results.scripts[student]


def _moodle(results: ClassMarks, identity: str) -> Iterator[list[str]]:
    yield [identity, results.file.title]
    for student, script in _finished(results):
        yield [student, points_text(script.total())]


def _canvas(results: ClassMarks) -> Iterator[list[str]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", results.file.title]
    yield ["Points Possible", "", "", "", "", points_text(results.out_of())]
    for student, script in _finished(results):
        cell = script.details.get
        if "section_id" in script.details:  # the answers came from Canvas
            who = [cell("name", ""), cell("id", ""), cell("sis_id", ""), "", cell("section", "")]
        else:
            who = [student, "", *(["", student] if "@" in student else [student, ""]), ""]
        yield [*who, points_text(script.total())]
