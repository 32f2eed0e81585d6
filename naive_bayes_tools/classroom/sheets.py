"""The files that generate writes for one student: sheets with no answer in them, and a key."""

from __future__ import annotations

from ..common.numerals import decimal
from ..common.spreadsheet import csv_text
from ..common.wording import fold
from ..documents import RENDERERS, SUFFIXES, Block, Bullets, Document, Grid, Heading, Paragraph
from ..grading.marks import accepted_forms
from ..results.solutions import convention, solution
from .exercise_file import FORMAT, ExerciseFile
from .ini import ini_text, joined
from .variants import Variant

_INHERITED = ("title", "estimator", "prior", "unseen", "digits", "attempts")


def student_files(file: ExerciseFile, variant: Variant, student: str, name: str) -> dict[str, str]:
    sheet = _sheet(file, variant, student)
    formats = "markdown", "latex", "html"
    return {
        **{f"sheets/{name}{SUFFIXES[form]}": RENDERERS[form](sheet) for form in formats},
        f"keys/{name}.ini": _key(file, variant, student, name),
        f"keys/{name}.csv": csv_text([_header(variant), *variant.rows]),
        f"keys/{name}.html": RENDERERS["html"](_solution(file, variant, student)),
    }


def _header(variant: Variant) -> list[str]:
    features = list(variant.exercise.working.model.features)
    label = "class"
    while label in map(fold, features):
        label += "_"
    return [*features, label]


def _sheet(file: ExerciseFile, variant: Variant, student: str) -> Document:
    exercise, work = variant.exercise, variant.exercise.working
    query = ", ".join(
        f"{name} = {value}" for name, value in work.query.items() if value is not None
    )
    rules = [convention(work.model), "A feature's possible values are those in the table."]
    if any(item.reason == "unseen" for item in work.explanation.left_out):
        rules.append("A value of x that is not in the table gives no factor.")
    elif work.model.unseen == "smooth":
        rules.append("A value of x that is not in the table has the count 0.")
    rows = [[str(number), *row] for number, row in enumerate(variant.rows, 1)]
    questions = [[q, exercise.title(q), decimal(points)] for q, points in exercise.points.items()]
    blocks: list[Block] = [
        Paragraph(f"For {student}. This table is yours alone."),
        Paragraph(f"Train a naive Bayes classifier on the table, and apply it to x = ({query})."),
        Paragraph(" ".join(rules)),
        Grid(["row", *_header(variant)], rows),
        Heading("Questions"),
        Grid(["question", "give", "points"], questions),
        Heading("How to write your answers"),
        Bullets(accepted_forms(exercise.digits)),
    ]
    return Document(file.title, blocks)


def _solution(file: ExerciseFile, variant: Variant, student: str) -> Document:
    exercise = variant.exercise
    keys = [[name, exercise.title(name), exercise.solution(name)] for name in exercise.questions]
    worked = solution(exercise.working.model, exercise.working.query)
    blocks: list[Block] = [
        Grid(["question", "asks for", "key"], keys),
        Heading(worked.title),
        *worked.blocks,
    ]
    return Document(f"{file.title}: key for {student}", blocks)


def _key(file: ExerciseFile, variant: Variant, student: str, name: str) -> str:
    work = variant.exercise.working
    main = {  # every cell of our own table is meant as it stands
        "format": str(FORMAT),
        "student": student,
        "table": f"{name}.csv",
        "header": "yes",
        "categorical": joined(_header(variant)[:-1]),
        "case": "keep",
        "missing": "",
        "query": joined(work.query.get(feature) or "" for feature in work.model.features),
        **{key: text for key, text in file.main.values.items() if key in _INHERITED},
    }
    sections = [file.credit, *file.questions.values()]
    return ini_text({"exercise": main, **{s.title: s.values for s in sections if s.values}})
