"""One student's page of feedback."""

from __future__ import annotations

from fractions import Fraction

from ..common.numerals import with_decimal
from ..common.wording import shorten
from ..documents import Block, Document, Grid, Heading, Paragraph
from ..grading.marks import Mark
from .gradebooks import points_text
from .scripts import ClassMarks


def feedback(results: ClassMarks, student: str) -> Document:
    script, file = results.scripts[student], results.file
    total = _score(script.total(), results.out_of())
    blocks: list[Block] = [Paragraph(f"For {student}. Total: {total}.")]
    if script.attempts > 1:
        which = f"attempt {script.attempt} of {script.attempts}"
        blocks.append(Paragraph(f"This is {which}: the {file.attempts} one counts."))
    for name, mark in script.marks.items():
        score = _score(mark.points, file.exercise.points[name])
        row = [shorten(mark.typed, 300), _read(mark), _rule(mark), score]
        blocks += [
            Heading(f"{name}: {script.titles[name]}"),
            Grid(["you typed", "read as", "verdict", "points"], [row]),
            Paragraph(mark.feedback),
        ]
    return Document(f"{file.title}: feedback", blocks)


def _score(points: Fraction | None, out_of: Fraction) -> str:
    return "awaits review" if points is None else f"{points_text(points)} of {points_text(out_of)}"


def _read(mark: Mark) -> str:
    if mark.read is None:
        return ""
    return with_decimal(mark.read) if isinstance(mark.read, Fraction) else str(mark.read)


def _rule(mark: Mark) -> str:
    return mark.verdict + (f": {', '.join(mark.mistakes)}" if mark.mistakes else "")
