"""The class at a glance, and what the teacher should check."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from ..common.numerals import decimal
from ..documents import Bar, Block, Chart, Document, Heading, Paragraph
from ..grading.marks import Mark
from ..results.solutions import convention
from .gradebooks import points_text
from .scripts import ClassMarks

_BLUE = "#0072b2"
_COLOURS = {
    "exact": "#004c7a",
    "rounded": _BLUE,
    "truncated": "#56b4e9",
    "follow_through": "#009e73",
    "imprecise": "#f0e442",
    "rounded_early": "#e69f00",
    "mistake": "#d55e00",
    "wrong": "#882255",
    "review": "#cc79a7",
    "blank": "#999999",
}
_FEWEST = 3  # students who share an answer before that means anything


def warnings(results: ClassMarks) -> Iterator[str]:
    """Yield the signs that the key or the convention, not the class, is at fault."""
    for name in results.file.questions:
        marks = [script.marks[name] for script in results.scripts.values()]
        marks = [mark for mark in marks if mark.read is not None]
        shared = Counter(sign for mark in marks for sign in _signs(mark))
        for sign, count in shared.most_common(1):
            if count >= _FEWEST and 2 * count > len(marks):
                check = "Check the key and the convention before you return the marks."
                yield f"Question {name}: {count} of {len(marks)} answers {sign}. {check}"
    verdicts = [
        m.verdict for s in results.scripts.values() for m in s.marks.values() if m.read is not None
    ]
    if len(results.scripts) >= _FEWEST and 2 * verdicts.count("wrong") > len(verdicts):
        yield "Most answers are wrong for no known reason. If the tables differed, pass --keys."


def _signs(mark: Mark) -> list[str]:
    if mark.verdict not in ("mistake", "wrong"):
        return []
    value = f"about {decimal(mark.read, 2)}" if isinstance(mark.read, Fraction) else mark.read
    return [*(f"show the mistake {name}" for name in mark.mistakes), f"are {value}, marked wrong"]


def rolls(results: ClassMarks) -> dict[str, list[str]]:
    """Return the students who need attention, by the reason."""
    scripts = sorted(results.scripts.items())
    lists = {
        "Unknown, and not in the gradebook files": results.unknown,
        "Absent": results.absent,
        "Awaiting review": [student for student, script in scripts if script.total() is None],
        f"Several attempts, of which the {results.file.attempts} counts": [
            student for student, script in scripts if script.attempts > 1
        ],
    }
    return {reason: students for reason, students in lists.items() if students}


def report(results: ClassMarks) -> Document:
    totals = [t for script in results.scripts.values() if (t := script.total()) is not None]
    summary = (
        f"Students graded: {len(results.scripts):,}. Full marks: {points_text(results.out_of())}."
    )
    if totals:
        mean, median = decimal(statistics.mean(totals), 3), points_text(statistics.median(totals))
        summary += f" Finished totals: {len(totals):,}, with mean {mean} and median {median}."
    blocks: list[Block] = [
        Paragraph(f"{summary} {convention(results.file.exercise.working.model)}"),
        *(Paragraph(text, warning=True) for text in warnings(results)),
        Heading("Spread of scores"),
        _spread(totals, results.out_of()),
        Heading("Verdicts by question"),
        _verdicts(results),
        Heading("Commonest mistakes"),
        Paragraph("An answer that fits several mistakes counts for each of them."),
        _mistakes(results),
    ]
    for reason, students in rolls(results).items():
        blocks += [Heading(f"{reason}: {len(students):,}"), Paragraph(", ".join(students))]
    return Document(f"{results.file.title}: report", blocks)


def _spread(totals: list[Fraction], out_of: Fraction) -> Chart:
    step = max(1, -(-out_of // 12)) if out_of >= 2 else Fraction(1, 4)
    counts = Counter(total // step for total in totals)

    def bar(band: int) -> Bar:
        low, high = points_text(Fraction(band * step)), points_text(Fraction((band + 1) * step))
        label = low if band * step == out_of else f"{low} to under {high}"
        return Bar(label, {"students": counts[band]}, str(counts[band]))

    return Chart(("total", "students"), [*map(bar, range(out_of // step + 1))], {"students": _BLUE})


def _verdicts(results: ClassMarks) -> Chart:
    def bar(name: str) -> Bar:
        counts = Counter(script.marks[name].verdict for script in results.scripts.values())
        parts: dict[str, float] = {
            verdict: counts[verdict] for verdict in _COLOURS if counts[verdict]
        }
        return Bar(name, parts, ", ".join(f"{count} {verdict}" for verdict, count in parts.items()))

    return Chart(("question", "answers"), [*map(bar, results.file.questions)], _COLOURS)


def _mistakes(results: ClassMarks) -> Block:
    says = {known.name: known.says for known in results.file.exercise.mistakes}
    made = (
        {n for mark in s.marks.values() for n in mark.mistakes} for s in results.scripts.values()
    )
    counts = Counter(name for names in made for name in sorted(names))
    bars = [
        Bar(f"{name}: {says[name]}", {"students": n}, str(n)) for name, n in counts.most_common(10)
    ]
    if not bars:
        return Paragraph("Nobody made a known mistake.")
    return Chart(("mistake", "students"), bars, {"students": _COLOURS["mistake"]})
