"""Mark a class: match the students, and choose the attempt that counts."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from fractions import Fraction
from typing import NamedTuple

from ..common.progress import progress
from ..common.wording import fold
from ..grading.exercise import Exercise
from ..grading.marks import Mark
from .exercise_file import ExerciseFile
from .keys import own_exercise
from .responses import Attempt, Responses
from .review import Review


class Script(NamedTuple):
    """The attempt that counts for one student."""

    marks: dict[str, Mark]
    titles: dict[str, str]
    details: dict[str, str]
    attempt: int  # from 1
    attempts: int

    def total(self) -> Fraction | None:
        points = [mark.points for mark in self.marks.values()]
        return None if None in points else sum(filter(None, points), Fraction(0))


class ClassMarks(NamedTuple):
    file: ExerciseFile
    scripts: dict[str, Script]
    unknown: list[str]  # answered, but not expected; without a key they have no script
    absent: list[str]

    def students(self) -> list[str]:
        return sorted({*self.scripts, *self.unknown, *self.absent})

    def out_of(self) -> Fraction:
        return sum(self.file.exercise.points.values(), Fraction(0))


def mark_class(
    file: ExerciseFile,
    responses: Responses,
    review: Review,
    expected: Collection[str],
    keys: Mapping[str, ExerciseFile],
) -> ClassMarks:
    """Mark everyone who answered. `expected` is empty if there are neither keys nor a roster."""
    submitted = _matched(responses.attempts, expected)
    scripts = {}
    for student, attempts in progress(submitted.items(), "grading"):
        if keys and student not in keys:
            continue
        exercise = own_exercise(file, keys[student]) if keys else file.exercise
        scripts[student] = _script(exercise, student, attempts, file.attempts, review)
    unknown = [s for s in submitted if s not in expected] if expected else responses.nameless
    unknown += [student for student in submitted if student not in scripts and student in expected]
    return ClassMarks(file, scripts, sorted(unknown), sorted(set(expected) - set(submitted)))


def _script(
    exercise: Exercise, student: str, attempts: list[Attempt], rule: str, review: Review
) -> Script:
    titles = {name: exercise.title(name) for name in exercise.questions}

    def graded(index: int) -> Script:
        marks = review.grade(exercise, student, attempts[index].answers)
        return Script(marks, titles, attempts[index].details, index + 1, len(attempts))

    tried = [index for index, each in enumerate(attempts) if any(each.answers.values())] or [0]
    candidates = {"best": tried, "first": tried[:1], "last": tried[-1:]}[rule]
    return max(map(graded, candidates), key=lambda script: _promise(script, exercise.points))


def _promise(script: Script, points: Mapping[str, Fraction]) -> tuple[Fraction, bool]:
    """Rank attempts by what they could earn, so that a total waits for a review that matters."""
    most = sum(points[name] if m.points is None else m.points for name, m in script.marks.items())
    return Fraction(most), script.total() is not None


def _matched(
    attempts: Mapping[str, list[Attempt]], expected: Collection[str]
) -> dict[str, list[Attempt]]:
    """Respell ids that differ from exactly one expected id by case; put attempts in order."""
    alike: dict[str, list[str]] = {}
    for student in expected:
        alike.setdefault(fold(student), []).append(student)
    matched: dict[str, list[Attempt]] = {}
    for student, some in attempts.items():
        found = alike.get(fold(student), [])
        matched.setdefault(found[0] if len(found) == 1 else student, []).extend(some)
    return {student: sorted(some, key=lambda a: a.order) for student, some in matched.items()}
