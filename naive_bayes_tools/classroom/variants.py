"""Draw each student a table on which the known mistakes cost marks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from naive_bayes import Categorical, NaiveBayesError

from ..answers.precision import RIGHT, Reading, closeness
from ..common.numerals import cut_to, last_place, round_to
from ..common.seeded import Dice
from ..grading.exercise import Exercise
from ..grading.questions import Prediction, Question
from ..grading.working import Working, lam_of, right_working
from ..reading.models import is_saved_model
from .exercise_file import ExerciseFile

MAX_ROWS = 1000
_PROBES = 100  # usable tables that tell what can be asked of a variant
_TRIES = 3000
# What share of the probes must survive a demand. Below that, variants are too rare and too alike.
_SOMEWHERE, _EVERYWHERE = Fraction(1, 20), Fraction(1, 4)

Way = tuple[str, int]  # a mistake, and which way of making it
Rows = list[list[str]]  # each ends in its label


class Variant(NamedTuple):
    rows: Rows
    exercise: Exercise


class Generator:
    """Draws variants of one exercise. `hidden` names the mistakes that they may not show."""

    def __init__(self, file: ExerciseFile) -> None:
        self.file, self.base = file, file.exercise
        model = self.model = self.base.working.model
        size = model.class_counts().total
        if is_saved_model(file.table) or not all(
            isinstance(k, Categorical) for k in model.kinds.values()
        ):
            raise NaiveBayesError(
                f"{file.path}: generate needs a table whose features are all categories"
            )
        if size > MAX_ROWS or size.denominator != 1:
            raise NaiveBayesError(
                f"{file.path}: a variant has up to {MAX_ROWS:,} whole rows, not {size}"
            )
        self.size = int(size)
        self.domains = {f: list(model.counts(f, model.classes[0])) for f in model.features}
        if max(map(len, [model.classes, *self.domains.values()])) > size or not all(
            self.domains.values()
        ):
            raise NaiveBayesError(f"{file.path}: {size} rows cannot show every feature's values")
        self.asked = [q for name, q in self.base.questions.items() if self.base.points[name]]
        self._demands: dict[Way, list[list[Question]]] = {}  # it must show on one of each list
        self.hidden: list[str] = []
        self._probe()

    def variant(self, secret: str, student: str) -> Variant:
        rejected: Counter[str] = Counter()
        for rows, work in self._usable(Dice("variant", secret, student), rejected):
            if missed := next(self._missed(work), None):
                rejected[f"the mistake {missed} earns full marks"] += 1
            else:
                return Variant(rows, self.file.about(work.model, work.query))
        raise self._failure(rejected)

    def _failure(self, rejected: Counter[str]) -> NaiveBayesError:
        why = "; ".join(f"{count:,} times {reason}" for reason, count in rejected.most_common(3))
        fix = "use more rows or fewer values, smooth the counts, or set allow_zeros = yes"
        return NaiveBayesError(f"{self.file.path}: no variant in {_TRIES:,} tries ({why}); {fix}")

    def _usable(self, dice: Dice, rejected: Counter[str]) -> Iterator[tuple[Rows, Working]]:
        query, kinds = self.base.working.query, self.model.kinds
        for _ in range(_TRIES):
            rows = self._draw(dice)
            if any(len({*c}) < len(d) for c, d in zip(zip(*rows), self.domains.values())):
                rejected["a value found no row"] += 1
                continue
            model = self.file.options.new_model(kinds)
            joints = model.fit([row[:-1] for row in rows], [row[-1] for row in rows]).joint(query)
            best = max(joints.values())
            if not best or not (self.file.allow_zeros or all(joints.values())):
                rejected["a joint is 0"] += 1
            elif list(joints.values()).count(best) > 1:
                rejected["the classes tie"] += 1
            else:
                yield rows, right_working(model, query)

    def _draw(self, dice: Dice) -> Rows:
        classes = list(self.model.classes)
        weights = [2 + dice.below(3) for _ in classes]
        labels = dice.shuffled(classes + dice.choices(classes, weights, self.size - len(classes)))
        columns = [self._column(dice, feature, labels) for feature in self.domains]
        return [list(row) for row in zip(*columns, labels)]

    def _column(self, dice: Dice, feature: Any, labels: list[str]) -> list[str]:
        """Plant each value once, and the query's in each class if a zero is not wanted."""
        domain, wanted = self.domains[feature], self.base.working.query.get(feature)
        cells: dict[int, Any] = {}
        order = dice.shuffled(range(self.size))
        if wanted in domain and lam_of(self.model.estimator) == 0 and not self.file.allow_zeros:
            cells = dict.fromkeys({labels[row]: row for row in order}.values(), wanted)
        absent = [value for value in domain if value not in cells.values()]
        cells.update(zip([row for row in order if row not in cells], absent))
        for label in self.model.classes:
            free = [row for row in order if labels[row] == label and row not in cells]
            cells.update(
                zip(free, dice.choices(domain, [1 + dice.below(4) for _ in domain], len(free)))
            )
        return [cells[row] for row in range(self.size)]

    def _ways(self, work: Working, names: Collection[str]) -> Iterator[tuple[Way, Working]]:
        for known in self.base.mistakes:
            for index, wrong in enumerate(known.rule(work) if known.name in names else ()):
                yield (known.name, index), wrong

    def _missed(self, work: Working) -> Iterator[str]:
        """Yield the mistakes that fail to show where they must."""
        for way, wrong in self._ways(work, {name for name, _ in self._demands}):
            for questions in self._demands.get(way, ()):
                if not any(self._shows(work, wrong, question) for question in questions):
                    yield way[0]

    def _shows(self, work: Working, wrong: Working, question: Question) -> bool:
        """Say whether a mistake loses marks here, typed in full or to the digits asked."""
        key, digits = work.answer(question).value, self.base.digits
        try:
            value = wrong.answer(question).value
        except ZeroDivisionError:
            return True
        if isinstance(question, Prediction):
            return not set(value) & set(key)
        if value == key or not key / 3 < value < 3 * key:
            return bool(value != key)
        unit = last_place(value, digits)
        typed = [Reading(x, unit, digits) for x in (round_to(value, unit), cut_to(value, unit))]
        return all(closeness(reading, key, digits) not in RIGHT for reading in typed)

    def _probe(self) -> None:
        """Demand as much as this exercise allows, judged on tables that no secret affects.

        First each mistake must show on some question; then, while enough of the tables
        survive, on each single question too.
        """
        rejected: Counter[str] = Counter()
        names = {known.name for known in self.base.mistakes}
        showing: dict[Way, dict[Question, set[int]]] = {}  # → the probes on which it shows
        probes = 0
        for probes, (_, work) in zip(range(1, _PROBES + 1), self._usable(Dice("probe"), rejected)):
            for way, wrong in self._ways(work, names):
                tables = showing.setdefault(way, {question: set() for question in self.asked})
                for question in self.asked:
                    if self._shows(work, wrong, question):
                        tables[question].add(probes)
        if not probes:
            raise self._failure(rejected)
        alive = set(range(1, probes + 1))
        anywhere = [(way, self.asked, set().union(*by.values())) for way, by in showing.items()]
        singly = [(way, [q], tables) for way, by in showing.items() for q, tables in by.items()]
        for candidates, share in (anywhere, _SOMEWHERE), (singly, _EVERYWHERE):
            for way, questions, shown in sorted(candidates, key=lambda each: -len(each[2])):
                if len(alive & shown) >= share * probes:
                    alive &= shown
                    self._demands.setdefault(way, []).append(questions)
        self.hidden = list(dict.fromkeys(way[0] for way in showing if way not in self._demands))
