"""Turn the text of a cell into a number or a category."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from naive_bayes import NaiveBayesError

from ..common.numerals import FULL_WIDTH
from ..common.wording import fold, shorten

_NUMBER = re.compile(r"[-+]?(?:\d{1,99}([.,]\d{0,99})?|([.,]\d{1,99}))(?:[eE][-+]?\d{1,3})?", re.A)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.A)  # or three decimals
_GROUPED = re.compile(
    r"[-+]?[1-9]\d{0,2}([ ,.'’\xa0\u202f])\d{3}(?:\1\d{3}){0,30}(?:(?!\1)[.,]\d{1,99})?", re.A
)
_SIGN = "(?:US|[ACR])?[$£¥€₹₩₽₺₪₫¢￥￡%]"  # a share in per cent is an amount too
_AMOUNT = re.compile(rf"([-+(]?)(?:({_SIGN})\s?([^$%]{{1,99}}?)|([^$%]{{1,99}}?)\s?({_SIGN}))(\)?)")


class Numeral(NamedTuple):
    """A number as it was written."""

    figures: str  # with no currency, and no separator that is certainly for thousands
    unit: str = ""  # a currency, or %
    mark: str = ""  # the decimal mark that it shows or implies
    grouped: bool = False  # it shows a thousands separator for certain

    def is_ambiguous(self) -> bool:
        return bool(_THOUSANDS.fullmatch(self.figures)) and not self.grouped

    def value(self) -> Decimal:
        return Decimal(self.figures.replace(",", "."))


def numeral(text: str) -> Numeral | None:
    plain, unit = text.translate(FULL_WIDTH), ""
    if (amount := _AMOUNT.fullmatch(plain)) and (amount[1] == "(") == bool(amount[6]):
        plain = amount[1].replace("(", "-") + (amount[3] or amount[4])  # accountants bracket a loss
        unit = amount[2] or amount[5]
    if found := _NUMBER.fullmatch(plain):
        mark = "" if _THOUSANDS.fullmatch(plain) else (found[1] or found[2] or "")[:1]
        return Numeral(plain, unit, mark)
    if found := _GROUPED.fullmatch(plain):
        mark = {",": ".", ".": ","}.get(found[1], "")
        return Numeral(plain.replace(found[1], ""), unit, mark, grouped=True)
    return None


def is_number(text: str) -> bool:
    return numeral(text) is not None


def number(text: str, mark: str | None = ".", sure: bool = False) -> Decimal:
    """Read a number or an amount of money.

    In one such as 1,234, `mark` is the decimal mark to assume. If that is `sure`, or the
    number is money, the other mark is for thousands.

    >>> number("$1,200"), number("12,50 €"), number("1,234.5")
    (Decimal('1200'), Decimal('12.50'), Decimal('1234.5'))
    """
    found = numeral(text)
    if found is None:
        raise NaiveBayesError(f"{shorten(text)!r} is not a number")
    if not found.is_ambiguous() or found.figures[-4] == mark:
        return found.value()
    if mark and (sure or found.unit not in ("", "%")):
        return Decimal(found.figures.replace(found.figures[-4], ""))
    raise NaiveBayesError(f"{text!r} is ambiguous; name the decimal mark with --decimal . or ,")


def usual_mark(separator: str, cells: Iterable[str] = ()) -> str | None:
    """Return the decimal mark that goes with a separator, unless the cells show only the other."""
    usual = "," if separator == ";" else "."
    shown = {found.mark for found in map(numeral, cells) if found and found.mark}
    return None if shown and usual not in shown else usual


def is_whole(value: Decimal) -> bool:
    return value == value.to_integral_value()


def likeness(text: str) -> Any:
    """Return what spellings of one category share: 2 and 2.0, or Red, red and "red."."""
    if _NUMBER.fullmatch(text.translate(FULL_WIDTH)) and not re.match(
        r"0\d", text
    ):  # 007 is a code
        with suppress(NaiveBayesError):
            if is_whole(value := number(text, None)):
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
