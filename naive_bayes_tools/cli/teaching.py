"""The commands for a class."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from naive_bayes import NaiveBayesError

from ..classroom.exercise_file import ExerciseFile
from ..classroom.feedback import feedback
from ..classroom.gradebooks import gradebooks
from ..classroom.keys import read_keys
from ..classroom.report import report, rolls, warnings
from ..classroom.responses import Responses
from ..classroom.review import Review
from ..classroom.scripts import mark_class
from ..classroom.sheets import student_files
from ..classroom.students import file_names, read_roster
from ..classroom.variants import Generator
from ..common.files import write_files
from ..common.progress import progress
from ..common.wording import counted, listing
from ..documents import html
from .console import say


def generate(arguments: Namespace) -> None:
    """Set each student their own table: sheets to hand out, and keys to keep."""
    file, output = ExerciseFile(arguments.exercise), arguments.output
    if not arguments.secret.strip():
        raise NaiveBayesError("--secret must not be empty")
    students = read_roster(arguments.roster, arguments.student, arguments.encoding)
    generator, old = Generator(file), read_keys(output / "keys")
    names = {**file_names([*old, *students]), **{s: key.path.stem for s, key in old.items()}}
    files: dict[str, str] = {}
    for student in progress(students, "generating"):
        name = names[student]
        files.update(
            student_files(file, generator.variant(arguments.secret, student), student, name)
        )
        table = output / "keys" / f"{name}.csv"
        if table.exists() and table.read_bytes() != files[f"keys/{name}.csv"].encode():
            problem = "holds another table, which may have been handed out"
            fix = "use the same secret and exercise, or another --output"
            raise NaiveBayesError(f"{table} {problem}; {fix}")
    write_files(output, files, inputs=[file.path, file.table, arguments.roster])
    if generator.hidden:
        say(f"these mistakes cannot be made to show here: {', '.join(generator.hidden)}")
    say(f"wrote {counted(len(students), 'variant')} to {output}; hand out sheets/, but not keys/")


def grade(arguments: Namespace) -> None:
    """Mark a class's answers, and write marks, feedback and a report."""
    file, output = ExerciseFile(arguments.exercise), arguments.output
    keys = read_keys(arguments.keys) if arguments.keys else {}
    if arguments.keys and not keys:
        raise NaiveBayesError(f"{arguments.keys} holds no .ini file; pass the folder named keys")
    expected = set(keys)
    if arguments.roster:
        expected.update(read_roster(arguments.roster, None, arguments.encoding))
    responses = Responses(arguments.answers, file, arguments.student, arguments.encoding, expected)
    say(responses.summary())
    review = Review(output / "review.csv")
    results = mark_class(file, responses, review, expected, keys)
    files: dict[str, str | None] = dict.fromkeys(_our_feedback(output))  # deleted unless rewritten
    for student, name in file_names(results.scripts).items():
        files[f"feedback/{name}.html"] = html.to_html(feedback(results, student))
    files.update(gradebooks(results, responses.table.columns[responses.identity]))
    files.update({"review.csv": review.text(), "report.html": html.to_html(report(results))})
    inputs = [file.path, file.table, arguments.answers, arguments.roster]
    write_files(output, files, inputs=filter(None, inputs))
    for reason, students in rolls(results).items():
        say(f"{reason} ({len(students):,}): {listing(students)}")
    for warning in warnings(results):
        say(f"warning: {warning}")
    if count := review.undecided():
        say(f"to decide ({count:,}): fill in points or read_as in {review.path}, and run again")
    say(f"graded {counted(len(results.scripts), 'student')} into {output}; start with report.html")


def _our_feedback(output: Path) -> list[str]:
    pages = output.glob("feedback/*.html")
    return [
        f"feedback/{page.name}"
        for page in pages
        if html.SIGNATURE.encode() in page.read_bytes()[:200]
    ]
