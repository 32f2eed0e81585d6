"""Who the students are: the column that identifies them, and a safe file name for each."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from ..common.wording import fold, listing, printable
from ..reading.formats.source import Record
from ..reading.tables import TableFile

# Most telling first. Canvas heads the name "Student", so that comes after "ID".
_IDENTITIES = (
    "email address", "email", "e-mail", "username", "id number", "student id", "student_id",
    "student number", "id", "sis user id", "sis_id", "sis login id", "student", "学号",
)  # fmt: skip
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # by Windows


def student_id(text: str) -> str:
    """Tidy an id. Only in an email address does the letter case not matter."""
    text = " ".join(printable(text).split())
    return text.lower() if "@" in text else text


def people(table: TableFile) -> Iterator[Record]:
    """Yield the rows, without the one in a Canvas gradebook that is no person."""
    return (record for record in table.rows() if record[1][0] != "Points Possible")


def identity_column(
    table: TableFile,
    name: str | None,
    records: Sequence[Record] = (),
    taken: Collection[int] = (),
    known: Collection[str] = (),
) -> int:
    """Return the named column, else the one with most `known` ids, else one with a usual name."""
    if name is not None:
        return table.index(name)
    spare = [index for index in range(len(table.columns)) if index not in taken]
    usual = [index for each in _IDENTITIES for index in spare if fold(table.columns[index]) == each]
    rows = [cells for _, cells in records] if known else []
    hits = {i: len({student_id(row[i]) for row in rows}.intersection(known)) for i in usual + spare}
    if any(hits.values()):
        return max(hits, key=hits.__getitem__)
    if usual or (taken and len(spare) == 1):
        return (usual or spare)[0]
    problem = f"none of these is known to identify a student: {listing(table.columns)}"
    fix = "pass --student COL, or head the column 'student'"
    raise table.error(table.first_line, f"{problem}; {fix}")


def read_roster(path: Path, column: str | None, encoding: str | None) -> list[str]:
    table = TableFile(path, encoding, spaces=False)
    index = identity_column(table, column)
    lines: dict[str, int] = {}
    for line, cells in people(table):
        student = student_id(cells[index])
        if not student:
            raise table.error(line, "the student has no id", index)
        if lines.setdefault(student, line) != line:
            raise table.error(line, f"{student!r} is already on line {lines[student]}", index)
    if not lines:
        raise table.error(table.first_line, "there are no students below this header")
    return list(lines)


def file_names(students: Iterable[str]) -> dict[str, str]:
    """Return each id itself where it is safe as a file name, and else a part of it with a hash.

    Names differ even where letter case and Unicode form do not count, as on Windows and macOS.
    """
    students = list(dict.fromkeys(students))
    alike = Counter(map(fold, students))

    def name(student: str) -> str:
        plain = re.fullmatch(r"\w[\w.@+-]{0,59}(?<!\.)", student) and not _RESERVED.match(student)
        if plain and alike[fold(student)] == 1:
            return student
        stem = re.sub(r"\W+", "_", student)[:30]
        return f"{stem}~{hashlib.sha256(student.encode()).hexdigest()[:16]}"

    return {student: name(student) for student in students}
