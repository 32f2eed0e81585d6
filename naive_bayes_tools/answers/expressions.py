"""Evaluate one typed expression, or say why it cannot be read for certain."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from itertools import product

from naive_bayes import NaiveBayesError

from ..common.numerals import magnitude, power_of_ten
from ..common.wording import shorten
from .notation import plain
from .precision import Reading, is_rounding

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
_FUNCTION = r"(?i:sqrt|exp|pi(?![a-z]{3}))|e(?= ?\^)"
_MAX_FACTORS = 60  # that are kept, to be compared one by one
_IRRATIONAL = Context(prec=40)  # for roots and exponentials, which no fraction equals
_PI = Fraction("3.141592653589793238462643383279502884197")
_pattern = cache(re.compile)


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
    return read_expression(plain(within_limit(text)))


def read_expression(text: str) -> Reading:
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


def _decimal(value: Fraction) -> Decimal:
    return _IRRATIONAL.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) > MAX_EXPONENT:
        raise Unreadable(f"an exponent must be within ±{MAX_EXPONENT:,}")
    _limit_bits((_bits(base) - 1) * int(abs(exponent)))  # before the work is done
    if exponent.denominator == 1:
        return _checked(base**exponent.numerator)
    if base < 0:
        raise Unreadable("it takes the root of a negative number")
    if not base:
        return base ** (1 if exponent > 0 else -1)
    return _checked(Fraction(_IRRATIONAL.power(_decimal(base), _decimal(exponent))))


def _exp(exponent: Fraction) -> Fraction:
    if abs(exponent) > MAX_EXPONENT:
        raise Unreadable(f"an exponent must be within ±{MAX_EXPONENT:,}")
    return Fraction(_IRRATIONAL.exp(_decimal(exponent)))


def _apply(function: Callable[..., Fraction], *parts: Reading) -> Reading:
    """Work out a function of readings, and of the ends of their intervals."""
    value = _checked(function(*(part.value for part in parts)))
    bounds = None
    if any(part.bounds for part in parts):
        with suppress(ZeroDivisionError, Unreadable):  # only at an end, so the value stands
            ends = [function(*end) for end in product(*({*part.interval()} for part in parts))]
            bounds = _checked(min(value, *ends)), _checked(max(value, *ends))
    return Reading(value, None, max(part.digits for part in parts), bounds=bounds)


def _scaled(reading: Reading, factor: Fraction) -> Reading:
    """Move the decimal point of a number, which keeps its digits."""
    moved = _apply(operator.mul, reading, Reading(factor))
    unit = reading.unit and reading.unit * factor
    bounds = _around(moved.value, unit) if unit and factor < 1 else moved.bounds
    return Reading(moved.value, unit, reading.digits, reading.cut, reading.padding, bounds)


def _around(value: Fraction, unit: Fraction) -> tuple[Fraction, Fraction]:
    """Return the numbers that give this one when they are rounded or cut off."""
    return (value - unit / 2, value + unit) if value >= 0 else (value - unit, value + unit / 2)


def _is_power_of_ten(value: Fraction) -> bool:
    return value > 0 and value != 1 and value == power_of_ten(magnitude(value))


def _times(left: Reading, right: Reading) -> Reading:
    factors = (*(left.factors or [left]), *(right.factors or [right]))
    return _apply(operator.mul, left, right)._replace(factors=factors[: _MAX_FACTORS + 1])


def _over(top: Reading, bottom: Reading) -> Reading:
    quotient = _apply(operator.truediv, top, bottom)
    if not top.factors:
        return quotient._replace(ratio=(top.value, bottom.value))
    if bottom.factors:
        return quotient
    *others, last = top.factors  # in 6/15 * 2/6, the 6 belongs to the 2
    return quotient._replace(factors=(*others, _over(last, bottom)))


class _Parser:
    """Recursive descent: a sum of products of signed powers of atoms."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.depth = text, 0, 0

    def ahead(self, pattern: str) -> re.Match[str] | None:
        return _pattern(f" *({pattern})").match(self.text, self.at)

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
            left = _apply(operator.add if sign == "+" else operator.sub, left, self.product())
        return left

    def product(self) -> Reading:
        left, divided = self.signed(), False
        while sign := self.take("[*xX/]") or self.implied(divided):
            scientific = sign != "/" and self.ahead(r"10 ?\^")
            if divided and (scientific or (sign == "/" and not self.ahead(r"[(\[{\\]"))):
                raise Unreadable("it needs brackets to show what is divided by what")
            right, divided = self.signed(), sign == "/"
            if divided and self.text[self.at - 1] == "%" and left.unit == 1:
                raise Unreadable("it needs brackets to show what the % applies to")
            if sign == "(" and left != right and is_rounding(left, right):
                raise Unreadable("its brackets could hold a factor, or the same number again")
            is_mantissa = left.unit and left.unit < 1 <= left.value < 10
            if scientific or (is_mantissa and _is_power_of_ten(right.value)):
                left, divided = _scaled(left, 1 / right.value if divided else right.value), False
            else:
                left = _over(left, right) if divided else _times(left, right)
        return left

    def implied(self, divided: bool) -> str:
        """Return "(" or "*" if a factor follows with no sign before it."""
        if self.ahead(_FUNCTION):
            if divided and not self.ahead("[eE]"):  # 1/2pi is in doubt; 1/sqrt(2) exp(-1) is not
                raise Unreadable("it needs brackets to show what is divided by what")
            return "*"
        if not self.ahead(r"[(\[{]|\\frac"):
            return ""
        before = self.text[max(0, self.at - 9) : self.at]
        bare = not re.search(r"([)\]}]|pi|\\frac ?..)$", before)
        spaced = self.text[self.at] in " \\" and not self.ahead(r"\( ?10 ?\^")
        if divided or (bare and spaced):
            raise Unreadable("it could be a product, a mixed number or a remark; use * or +")
        return "("

    def signed(self) -> Reading:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
        if sign := self.take("[-+]"):
            reading = self.signed()
            if sign == "-":
                negated = _apply(operator.neg, reading)
                reading = negated._replace(unit=reading.unit, cut=reading.cut)
        else:
            reading = self.atom()
            if self.take(r"\^"):
                reading = self.raised(reading, self.signed().value)
            if self.take("%"):
                reading = _scaled(reading, Fraction(1, 100))
        self.depth -= 1
        return reading

    def raised(self, base: Reading, exponent: Fraction) -> Reading:
        repeats = int(exponent) if exponent in range(2, _MAX_FACTORS) and not base.factors else 0
        return _apply(lambda x: _power(x, exponent), base)._replace(factors=(base,) * repeats)

    def atom(self) -> Reading:
        if self.take(r"\\frac"):
            top, bottom = self.argument(), self.argument()
            return _over(top._replace(factors=()), bottom)
        name = self.take(_FUNCTION).lower()
        if name == "pi":
            return Reading(_PI)
        if name == "e":
            self.take(r"\^")
            return _apply(_exp, self.signed())
        if name:
            inner = self.group() if self.ahead(r"[(\[{]") or name == "exp" else self.signed()
            return _apply(_exp if name == "exp" else lambda x: _power(x, Fraction(1, 2)), inner)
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
        value = int(figures) * unit
        reading = Reading(
            value, unit, digits, cut, padding, _around(value, unit) if places else None
        )
        if repeat := found["repeat"]:
            reading = Reading(reading.value + unit * int(repeat) / (10 ** len(repeat) - 1))
        if found["exponent"]:
            return _scaled(reading, _power(Fraction(10), Fraction(found["exponent"])))
        return reading
