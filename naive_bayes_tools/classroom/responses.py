"""Read students' answers from a plain table, or an export of Moodle, Canvas or Google Forms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from ..common.wording import counted, fold, located, pick, shorten
from ..grading.questions import Prediction
from ..reading.tables import TableFile
from .exercise_file import ExerciseFile, Source
from .students import identity_column, people, student_id

_CANVAS = re.compile(r"(\d+): (.*)", re.DOTALL)
_MOODLE = re.compile(r"response (\d{1,9})")
_GOOGLE = ("timestamp", "email address", "username", "score", "total score")
_FIRST_PART = re.compile(r"([^\W\d]\D{0,19})1(\s?[:：])")

Slot = tuple[int, "int | None"]  # a column, and the part of a cloze cell


class Attempt(NamedTuple):
    answers: dict[str, str]
    order: tuple[str, int]  # Canvas numbers attempts and lists the newest first; else the line
    details: dict[str, str]  # the row's other cells, by folded column name


class Responses:
    """`attempts` holds each student's rows."""

    def __init__(
        self,
        path: Path,
        file: ExerciseFile,
        student: str | None = None,
        encoding: str | None = None,
        known: Collection[str] = (),
    ) -> None:
        self._exercise = file.exercise
        self.table = table = TableFile(path, encoding, spaces=False)
        self._records = list(people(table))
        if not self._records:
            raise table.error(table.first_line, "there are no answers below this header")
        named = None if student is None else table.index(student)
        self.slots = self._in_order(file.sources, named) or self._by_name(file.sources)
        taken = {index for index, _ in self.slots.values()}
        self.identity = identity_column(table, student, self._records, taken, known)
        self.nameless: list[str] = []
        self.attempts: dict[str, list[Attempt]] = {}
        names = [(i, fold(name)) for i, name in enumerate(table.columns) if i not in taken]
        for line, cells in self._records:
            answers = {name: self._answer(name, line, cells) for name in self.slots}
            who = student_id(cells[self.identity])
            if not who:
                self.nameless.append(who := f"(no id, line {line})")
            details = {name: cells[index] for index, name in names}
            order = details.get("attempt", "").zfill(9), line
            self.attempts.setdefault(who, []).append(Attempt(answers, order, details))

    def _in_order(self, sources: Mapping[str, Source], identity: int | None) -> dict[str, Slot]:
        """Pair the questions with an export's answers, if nothing is named and the numbers fit."""
        columns = [fold(name) for name in self.table.columns]
        if any(map(any, sources.values())) or set(map(fold, sources)) & set(columns):
            return {}
        numbered = {i: int(m[1]) for i, m in enumerate(map(_MOODLE.fullmatch, columns)) if m}
        indexes = sorted(numbered, key=numbered.__getitem__)
        indexes = indexes or [i for i, name in enumerate(columns) if _CANVAS.match(name)]
        if columns[0] == "timestamp":
            indexes = [i for i, name in enumerate(columns) if name not in _GOOGLE and i != identity]
        slots: list[Slot] = []
        for index in indexes:
            given = (cells[index] for _, cells in self._records if cells[index] not in ("", "-"))
            counts = Counter(len(_parts(cell)) for cell in given)
            count = max(counts, key=counts.__getitem__, default=0)
            cloze = count and index in numbered
            slots += [(index, part + 1) for part in range(count)] if cloze else [(index, None)]
        return dict(zip(sources, slots)) if len(slots) == len(sources) else {}

    def _by_name(self, sources: Mapping[str, Source]) -> dict[str, Slot]:
        """Find each column. Questions that share one take its parts in order, unless they say."""
        indexes = {
            name: self._column(name, source.column or name) for name, source in sources.items()
        }
        slots = {}
        for name, index in indexes.items():
            sharing = [other for other in indexes if indexes[other] == index]
            in_turn = sharing.index(name) + 1 if len(sharing) > 1 else None
            slots[name] = index, sources[name].part or in_turn
        return slots

    def _column(self, question: str, name: str) -> int:
        table = self.table
        for_canvas = [
            index
            for index, found in enumerate(map(_CANVAS.fullmatch, table.columns))
            if found and fold(name) in map(fold, found.groups())
        ]
        if len(for_canvas) == 1:
            return for_canvas[0]
        with located(f"{table.path}: set 'column' in [question {question}]"):
            return table.columns.index(pick("column", name, table.columns))

    def _answer(self, name: str, line: int, cells: list[str]) -> str:
        index, part = self.slots[name]
        text, from_moodle = cells[index], _MOODLE.fullmatch(fold(self.table.columns[index]))
        parts = _parts(text)
        if part and text not in ("", "-"):
            if not _FIRST_PART.match(text) or 0 < len(parts) < part:
                problem = f"expected a cloze answer with a part {part}, not {shorten(text)!r}"
                raise self.table.error(line, problem, index)
            text = parts[part - 1] if parts else text  # whole, it is unreadable and goes to review
        elif from_moodle and len(parts) == 1:
            text = parts[0]
        if text != "-":
            return text
        # A dash is no answer, unless the classes are + and -. Moodle writes it for both.
        asks_class = isinstance(self._exercise.questions[name], Prediction)
        if asks_class and "-" in self._exercise.working.priors:
            return "the class -, or no answer" if from_moodle else text
        return ""

    def summary(self) -> str:
        columns = self.table.columns
        places = [
            f"{name} from {shorten(columns[index], 30)}" + (f" part {part}" if part else "")
            for name, (index, part) in self.slots.items()
            if fold(name) != fold(columns[index])
        ]
        rows = f"{counted(len(self._records), 'row')} of {counted(len(self.attempts), 'student')}"
        return "; ".join([f"{self.table.path}: {rows}, by {columns[self.identity]}", *places])


def _parts(cell: str) -> list[str]:
    """Split "part 1: 2/5; part 2: 1/3" in any language. Return none if the cut is in doubt."""
    first = _FIRST_PART.match(cell)
    if not first:
        return []
    pieces = re.split(rf"; ?{re.escape(first[1])}(\d+){re.escape(first[2])}", cell[first.end() :])
    in_order = pieces[1::2] == [str(number + 2) for number in range(len(pieces) // 2)]
    return [part.strip() for part in pieces[::2]] if in_order else []
