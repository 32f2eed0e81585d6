"""The folder of keys: one exercise file for each student."""

from __future__ import annotations

from pathlib import Path

from naive_bayes import NaiveBayesError

from ..common.progress import progress
from ..grading.exercise import Exercise
from ..reading.plugins import same_estimator
from .exercise_file import ExerciseFile
from .students import student_id


def read_keys(folder: Path) -> dict[str, ExerciseFile]:
    """Return each student's key. One that names no student is for the name of its file."""
    keys: dict[str, ExerciseFile] = {}
    for path in progress(sorted(folder.glob("[!.]*.ini")), f"reading {folder}"):
        key = ExerciseFile(path)
        student = student_id(key.student or path.stem)
        if keys.setdefault(student, key) is not key:
            raise NaiveBayesError(f"{keys[student].path} and {path} are both for {student!r}")
    return keys


def own_exercise(file: ExerciseFile, key: ExerciseFile) -> Exercise:
    """Take the table and query from the key; points, digits and credit stay the exercise's."""
    model, query = key.read_model()
    exercise, base = file.about(model, query), file.exercise.working.model
    same = all(map(same_estimator, [model.estimator, model.prior], [base.estimator, base.prior]))
    if not same or key.asked(model) != exercise.questions:
        problem = f"its estimator or questions are not those of {file.path}"
        raise NaiveBayesError(f"{key.path}: {problem}; grade with the exercise that was set")
    return exercise
