"""Who the students are: the column that identifies them, and a safe file name for each."""

from __future__ import annotations

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from ..common.wording import fold, listing, printable
from ..reading.formats.source import Record
from ..reading.tables import TableFile

# Most telling first. Canvas heads the name "Student", so that comes after "ID".
_IDENTITIES = (
    "email address", "email", "e-mail", "e-mail-adresse", "adresse de courriel",
    "dirección de correo", "电子邮件地址", "username", "id number", "student id", "student_id",
    "student number", "id", "sis user id", "sis_id", "sisid", "sis login id", "student",
    "学号",
)  # fmt: skip
_RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)  # by Windows


def student_id(text: str) -> str:
    """Tidy an id. Only in an email address does the letter case not matter."""
    text = " ".join(printable(text).split())
    return text.lower() if "@" in text else text


def is_id_name(name: str) -> bool:
    return fold(name) in _IDENTITIES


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
    hits = {
        i: sum(who in known for who in {student_id(row[i]) for row in rows}) for i in usual + spare
    }
    if any(hits.values()):
        return max(hits, key=hits.__getitem__)
    emails = [i for i in spare if records and all("@" in cells[i] for _, cells in records[:20])]
    if usual or emails or (taken and len(spare) == 1):
        return (usual or emails or spare)[0]
    problem = f"none of these is known to identify a student: {listing(table.columns)}"
    fix = "pass --student COL, or head the column 'student'"
    raise table.error(table.first_line, f"{problem}; {fix}")


class Roster:
    """The students who should answer. `rows` holds each one's cells."""

    def __init__(
        self, path: Path, column: str | None, encoding: str | None, known: Collection[str] = ()
    ) -> None:
        table = TableFile(path, encoding, spaces=False)
        records = list(people(table))
        index = identity_column(table, column, records, known=known)
        self.header = table.columns
        self.rows: dict[str, list[str]] = {}
        lines: dict[str, int] = {}
        for line, cells in records:
            student = student_id(cells[index])
            if not student:
                raise table.error(line, "the student has no id", index)
            if lines.setdefault(student, line) != line:
                raise table.error(line, f"{student!r} is already on line {lines[student]}", index)
            self.rows[student] = cells
        if not lines:
            raise table.error(table.first_line, "there are no students below this header")

    def aliases(self, student: str) -> list[str]:
        """Return the other ids that the roster has for a student."""
        cells = zip(self.header, self.rows[student])
        ids = [student_id(cell) for name, cell in cells if is_id_name(name)]
        return [each for each in ids if each and each != student]


class Directory:
    """Finds the expected student whom an id stands for, if that is exactly one."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self.students, self.aliases = set(aliases), dict(aliases)
        self._owners: dict[str, set[str]] = {}
        for student, ids in aliases.items():
            for each in student, *ids:
                self._owners.setdefault(fold(each), set()).add(student)

    def __contains__(self, text: object) -> bool:
        return isinstance(text, str) and self.find(text) in self.students

    def __iter__(self) -> Iterator[str]:
        return iter(self.students)

    def __len__(self) -> int:
        return len(self.students)

    def find(self, text: str) -> str:
        """Return the student, or the id itself, tidied, if it is nobody's for certain."""
        student, owners = student_id(text), self._owners.get(fold(text), set())
        return min(owners) if len(owners) == 1 and student not in self.students else student


def file_names(students: Iterable[str]) -> dict[str, str]:
    """Return each id itself where it is safe as a file name, and else a part of it with a hash.

    Names differ even where letter case and Unicode form do not count, as on Windows and macOS.
    """
    students = list(dict.fromkeys(students))
    alike = Counter(map(fold, students))

    def name(student: str) -> str:
        plain = re.fullmatch(r"\w[\w.@+-]{0,59}(?<!\.)", student) and not _RESERVED.match(student)
        can_be_named = student.isascii() or sys.getfilesystemencoding() == "utf-8"
        if plain and can_be_named and alike[fold(student)] == 1:
            return student
        stem = re.sub(r"\W+", "_", student, flags=0 if can_be_named else re.ASCII)[:30]
        return f"{stem}~{hashlib.sha256(student.encode()).hexdigest()[:16]}"

    return {student: name(student) for student in students}
