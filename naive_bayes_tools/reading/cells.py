"""Turn the text of a cell into a category, a number or tokens."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any

from naive_bayes import NaiveBayesError

from ..common.numerals import FULL_WIDTH
from ..common.wording import fold, shorten

_NUMBER = re.compile(r"[-+]?(?:\d{1,99}([.,]\d{0,99})?|([.,]\d{1,99}))(?:[eE][-+]?\d{1,3})?", re.A)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.A)
_GROUPED = re.compile(r"[-+]?\d{1,3}([ ,.'\xa0\u202f])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", re.A)
_NO_NUMBER = re.compile(r"nan|n/a|null|-?inf|#[a-z/0]+[!?]?", re.IGNORECASE)


def number(text: str, mark: str | None = ".") -> Decimal:
    """Read a number. `mark` is the decimal mark to assume in one such as 1,234."""
    plain = text.translate(FULL_WIDTH)
    if not _NUMBER.fullmatch(plain):
        what = "has a thousands separator" if _GROUPED.fullmatch(plain) else "is not a number"
        raise NaiveBayesError(f"{shorten(text)!r} {what}")
    if _THOUSANDS.fullmatch(plain) and plain[-4] != mark:
        fix = f"remove thousands separators, or pass --decimal '{plain[-4]}'"
        raise NaiveBayesError(f"{text!r} is ambiguous; {fix}")
    return Decimal(plain.replace(",", "."))


class Profile:
    """What a column's cells look like, gathered in constant memory."""

    def __init__(self) -> None:
        self.numbers = self.others = 0
        self.fractional = False
        self.marks: set[str] = set()  # those that cannot be thousands separators
        self.words: set[str] = set()  # the first two that are not numbers

    def add(self, text: str, count: int) -> None:
        plain = text.translate(FULL_WIDTH)
        if match := _NUMBER.fullmatch(plain):
            self.numbers += count
            self.fractional = self.fractional or not _is_whole(Decimal(plain.replace(",", ".")))
            if not _THOUSANDS.fullmatch(plain):
                self.marks.update((match[1] or match[2] or "")[:1])
        elif _GROUPED.fullmatch(plain):
            self.numbers, self.fractional = self.numbers + count, True
        else:
            self.others += count
            if len(self.words) < 2:
                self.words.add(text)

    def is_measured(self) -> bool:
        """Say whether the column is meant as measurements, even if some cells are not numbers."""
        return self.fractional and (self.numbers >= self.others or len(self.words) < 2)

    def likely_gaps(self) -> set[str]:
        """Return what programs write for no number, if the column is otherwise numbers."""
        return self.words if self.numbers and all(map(_NO_NUMBER.fullmatch, self.words)) else set()

    def mark(self, usual: str) -> str | None:
        return None if len(self.marks) > 1 else next(iter(self.marks), usual)


def _is_whole(value: Decimal) -> bool:
    return value == value.to_integral_value()


def likeness(text: str) -> Any:
    """Return what spellings of one category share: 2 and 2.0, or Red, red and "red."."""
    if not re.match(r"0\d", text):  # 007 is a code
        with suppress(NaiveBayesError):
            if _is_whole(value := number(text, None)):
                return value
    return fold(text).rstrip(".") or text


class Spellings:
    """Reads a training column, never counting two spellings of one value apart in silence."""

    def __init__(self, case: str | None) -> None:
        self._case = case
        self._values: dict[str, str] = {}
        self._firsts: dict[Any, str] = {}

    def __call__(self, text: str) -> str:
        if text not in self._values:
            key = text if self._case == "keep" else likeness(text)
            first = self._firsts.setdefault(key, text)
            if first != text and self._case != "merge" and not isinstance(key, Decimal):
                fix = "correct it, or pass --case merge (one value) or --case keep (two)"
                raise NaiveBayesError(f"{text!r} looks like {first!r} above; {fix}")
            self._values[text] = first
        return self._values[text]


class Matcher:
    """Finds the known value that a text stands for; other text is returned as it is."""

    def __init__(self, values: Iterable[Any], case: str | None = None) -> None:
        self.known = {str(value): value for value in values}
        self._alike: dict[Any, list[Any]] = {}
        for text, value in self.known.items() if case != "keep" else ():
            self._alike.setdefault(likeness(text), []).append(value)

    def __call__(self, text: str) -> Any:
        value = self.find(text)
        return text if value is None else value

    def find(self, text: str) -> Any:
        """Return the known value, or None."""
        if text in self.known:
            return self.known[text]
        alike = self._alike.get(likeness(text), [None])
        if len(alike) > 1:
            raise NaiveBayesError(f"{text!r} could be {' or '.join(map(repr, alike))}")
        return alike[0]
