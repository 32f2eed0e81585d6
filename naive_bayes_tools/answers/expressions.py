"""Evaluate one typed expression exactly, or say why it cannot be read for certain."""

from __future__ import annotations

import re
from fractions import Fraction

from naive_bayes import NaiveBayesError

from ..common.numerals import power_of_ten
from ..common.wording import shorten
from .notation import plain
from .precision import Reading, agree

MAX_LENGTH = 2000  # characters
MAX_DEPTH = 50  # brackets, signs and powers inside one another
MAX_EXPONENT = 5000
MAX_BITS = 20_000  # of any numerator or denominator on the way

_DECIMAL = re.compile(
    r"(?=[.,]?\d)(?P<whole>\d*)(?:[.,](?!\.)(?P<places>\d*)(?:\((?P<repeat>\d+)\))?)?"
    r"(?P<cut>\.\.\.)?(?:[eE](?P<exponent>[-+]?\d+))?",
    re.ASCII,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}(?!\d|[eE]| ?%| ?[*xX] ?10\^)", re.ASCII)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Unreadable(NaiveBayesError):
    """An answer that a person must look at."""


def within_limit(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"it is longer than {MAX_LENGTH:,} characters")
    return text


def read_number(text: str) -> Reading:
    """Read one number or expression.

    >>> read_number("(2+1)/(6+3)").value, read_number("6.7%").unit
    (Fraction(1, 3), Fraction(1, 1000))
    """
    return evaluate(plain(within_limit(text)))


def evaluate(text: str) -> Reading:
    """Read an expression in plain notation."""
    parser = _Parser(text)
    try:
        reading = parser.sum()
    except ZeroDivisionError:
        raise Unreadable("it divides by zero") from None
    if parser.ahead(r"[0-9.,]"):
        raise Unreadable("it has two numbers with no sign between them")
    if parser.ahead("."):
        raise parser.stuck()
    return reading


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _limit_bits(bits: int) -> None:
    if bits > MAX_BITS:
        raise Unreadable(f"a number in it has more than {MAX_BITS:,} bits")


def _checked(value: Fraction) -> Fraction:
    _limit_bits(_bits(value))
    return value


def _power(base: Fraction, exponent: Fraction | int) -> Fraction:
    if exponent.denominator != 1 or abs(exponent.numerator) > MAX_EXPONENT:
        raise Unreadable(f"an exponent must be a whole number within ±{MAX_EXPONENT:,}")
    _limit_bits((_bits(base) - 1) * abs(exponent.numerator))  # before the work is done
    return _checked(base**exponent.numerator)


def _scaled(reading: Reading, factor: Fraction) -> Reading:
    unit = reading.unit and reading.unit * factor
    return reading._replace(value=_checked(reading.value * factor), unit=unit)


def _combined(value: Fraction, left: Reading, right: Reading) -> Reading:
    return Reading(_checked(value), None, max(left.digits, right.digits))


class _Parser:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0

    def ahead(self, pattern: str) -> re.Match[str] | None:
        return re.compile(f" *({pattern})").match(self.text, self.at)

    def take(self, pattern: str) -> str:
        found = self.ahead(pattern)
        if found:
            self.at = found.end()
        return found[1] if found else ""

    def stuck(self) -> Unreadable:
        rest = self.text[self.at :].strip()
        return Unreadable(
            f"{shorten(rest, 20)!r} is not arithmetic" if rest else "it is unfinished"
        )

    def sum(self) -> Reading:
        left = self.product()
        while sign := self.take("[-+]"):
            right = self.product()
            left = _combined(
                left.value + (right.value if sign == "+" else -right.value), left, right
            )
        return left

    def product(self) -> Reading:
        left, divided = self.signed(), False
        while operator := self.take("[*xX/]") or self.implied(divided):
            scientific = operator != "/" and self.ahead(r"10 ?\^")
            if divided and (scientific or (operator == "/" and not self.ahead(r"[(\[{\\]"))):
                raise Unreadable("it needs brackets to show what is divided by what")
            right, divided = self.signed(), operator == "/"
            if divided and self.text[self.at - 1] == "%" and left.unit == 1:
                raise Unreadable("it needs brackets to show what the % applies to")
            if operator == "(" and left != right and agree(left, right):
                raise Unreadable("its brackets could hold a factor, or the same number again")
            if scientific:
                left = _scaled(left, right.value)
            else:
                value = left.value / right.value if divided else left.value * right.value
                left = _combined(value, left, right)
        return left

    def implied(self, divided: bool) -> str:
        """Return "(" if a factor follows with no sign before it."""
        if not self.ahead(r"[(\[{]|\\frac"):
            return ""
        bare = self.text[self.at - 1] not in ")]}" and not re.search(
            r"\\frac ?..$", self.text[: self.at]
        )
        if divided or (bare and self.text[self.at] in " \\"):
            raise Unreadable("it could be a product, a mixed number or a remark; use * or +")
        return "("

    def signed(self) -> Reading:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
        if sign := self.take("[-+]"):
            reading = self.signed()
            reading = reading._replace(value=-reading.value) if sign == "-" else reading
        else:
            reading = self.atom()
            if self.take(r"\^"):
                reading = Reading(_power(reading.value, self.signed().value), None, reading.digits)
            if self.take("%"):
                reading = _scaled(reading, Fraction(1, 100))
        self.depth -= 1
        return reading

    def atom(self) -> Reading:
        if self.take(r"\\frac"):
            top, bottom = self.argument(), self.argument()
            return _combined(top.value / bottom.value, top, bottom)
        return self.group() if self.ahead(r"[(\[{]") else self.decimal()

    def argument(self) -> Reading:
        digit = self.take("[0-9]")
        return Reading(Fraction(int(digit))) if digit else self.group()

    def group(self) -> Reading:
        opener = self.take(r"[(\[{]")
        if not opener:
            raise self.stuck()
        reading = self.sum()
        if not self.take(re.escape(_CLOSERS[opener])):
            raise self.stuck() if self.ahead(".") else Unreadable("a bracket is never closed")
        return reading

    def decimal(self) -> Reading:
        self.take("")
        found = _DECIMAL.match(self.text, self.at)
        if not found:
            raise self.stuck()
        if _THOUSANDS.match(self.text, self.at):
            raise Unreadable(f"the comma in {found[0]} could mark decimals or thousands")
        self.at = found.end()
        places = found["places"] or ""
        figures, unit = found["whole"] + places, power_of_ten(-len(places))
        padding = 0 if places else min(len(figures) - len(figures.rstrip("0")), 20)
        digits, cut = len(figures.lstrip("0")), bool(found["cut"])
        reading = Reading(int(figures) * unit, unit, digits, cut, padding)
        if repeat := found["repeat"]:
            reading = Reading(reading.value + unit * int(repeat) / (10 ** len(repeat) - 1))
        return _scaled(reading, _power(Fraction(10), int(found["exponent"] or 0)))
