"""Read students' answers from a plain table, or an export of Moodle, Canvas or Google Forms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from ...names import fold, pick, shorten
from ...tables import Table, located
from .exercise_file import Source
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
        sources: Mapping[str, Source],
        student: str | None = None,
        encoding: str | None = None,
        known: Collection[str] = (),
    ) -> None:
        self.table = table = Table(path, encoding, spaces=False)
        self._records = list(people(table))
        if not self._records:
            raise table.error(table.first_line, "there are no answers below this header")
        self.slots = self._in_order(sources) or self._by_name(sources)
        taken = {index for index, _ in self.slots.values()}
        self.identity = identity_column(table, student, taken, known)
        self.nameless: list[str] = []
        self.attempts: dict[str, list[Attempt]] = {}
        names = [(i, fold(name)) for i, name in enumerate(table.columns) if i not in taken]
        for line, cells in self._records:
            answers = {name: self._answer(line, cells, *slot) for name, slot in self.slots.items()}
            who = student_id(cells[self.identity])
            if not who:
                self.nameless.append(who := f"(no id, line {line})")
            details = {name: cells[index] for index, name in names}
            order = details.get("attempt", "").zfill(9), line
            self.attempts.setdefault(who, []).append(Attempt(answers, order, details))

    def _in_order(self, sources: Mapping[str, Source]) -> dict[str, Slot]:
        """Pair the questions with an export's answers, if nothing is named and the numbers fit."""
        columns = [fold(name) for name in self.table.columns]
        if any(map(any, sources.values())) or set(map(fold, sources)) & set(columns):
            return {}
        numbered = {i: int(m[1]) for i, m in enumerate(map(_MOODLE.fullmatch, columns)) if m}
        indexes = sorted(numbered, key=numbered.__getitem__)
        indexes = indexes or [i for i, name in enumerate(columns) if _CANVAS.match(name)]
        if columns[0] == "timestamp":
            indexes = [i for i, name in enumerate(columns) if name not in _GOOGLE]
        slots: list[Slot] = []
        for index in indexes:
            counts = Counter(
                len(_parts(cells[index])) for _, cells in self._records if _given(cells[index])
            )
            count = counts.most_common(1)[0][0] if counts else 0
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
            slots[name] = (
                index,
                sources[name].part or (sharing.index(name) + 1 if sharing[1:] else None),
            )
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

    def _answer(self, line: int, cells: list[str], index: int, part: int | None) -> str:
        text = cells[index] if _given(cells[index]) else ""
        parts = _parts(text)
        if not text or part is None:
            lone = len(parts) == 1 and _MOODLE.fullmatch(fold(self.table.columns[index]))
            return parts[0] if lone else text
        if not _FIRST_PART.match(text) or 0 < len(parts) < part:
            problem = f"expected a cloze answer with a part {part}, not {shorten(text)!r}"
            raise self.table.error(line, problem, index)
        return parts[part - 1] if parts else text  # whole, it cannot be read and goes to review

    def summary(self) -> str:
        columns = self.table.columns
        places = [
            f"{name} from {shorten(columns[index], 30)}" + (f" part {part}" if part else "")
            for name, (index, part) in self.slots.items()
            if fold(name) != fold(columns[index])
        ]
        rows = f"{len(self._records):,} rows of {len(self.attempts):,} students"
        return "; ".join([f"{self.table.path}: {rows}, by {columns[self.identity]}", *places])


def _given(cell: str) -> bool:
    return cell not in ("", "-")  # Moodle writes a dash for no answer


def _parts(cell: str) -> list[str]:
    """Split "part 1: 2/5; part 2: 1/3" in any language. Return none if the cut is in doubt."""
    first = _FIRST_PART.match(cell)
    if not first:
        return []
    pieces = re.split(rf"; ?{re.escape(first[1])}(\d+){re.escape(first[2])}", cell[first.end() :])
    in_order = pieces[1::2] == [str(number + 2) for number in range(len(pieces) // 2)]
    return (
        [part.strip() if _given(part.strip()) else "" for part in pieces[::2]] if in_order else []
    )
