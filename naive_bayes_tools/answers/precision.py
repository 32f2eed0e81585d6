"""Decide whether a typed number is a right way to write a value."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from ..common.numerals import last_place

RIGHT = ("exact", "rounded", "truncated")
_FLOAT_ERROR = Fraction(1, 10**14)  # relative: a few dozen roundings of a double
_DENSITY_ERROR = Fraction(1, 10**12)  # exp() multiplies the error of its argument


class Reading(NamedTuple):
    """A typed number or sum. A lone decimal also has the `unit` of its last place."""

    value: Fraction
    unit: Fraction | None = None
    digits: int = 0  # significant ones; in a sum, those of its longest number
    cut: bool = False  # it ends in an ellipsis
    padding: int = 0  # final zeros that may only hold a place, as in 70%
    bounds: tuple[Fraction, Fraction] | None = None  # of what its decimals may stand for
    ratio: tuple[Fraction, Fraction] | None = None  # of a fraction, as typed
    factors: tuple[Reading, ...] = ()  # of a product, as typed

    def interval(self) -> tuple[Fraction, Fraction]:
        return self.bounds or (self.value, self.value)

    def width(self) -> Fraction:
        low, high = self.interval()
        return high - low


def closeness(reading: Reading, key: Fraction, digits: int, rough: bool = False) -> str | None:
    """Return "exact", "rounded", "truncated", "imprecise" or None. A `rough` key has a density."""
    value, unit = reading.value, reading.unit
    if _far_apart(reading, key):
        return None  # most comparisons end here
    if value == key:
        return "exact"
    if not (value and key):
        return None
    if value < 0 and key < 0:
        return closeness(reading._replace(value=-value), -key, digits, rough)
    gap = abs(key - value)
    if unit is None:
        return "rounded" if rough and 2 * gap <= last_place(key, digits) else None
    if value == unit and key < value:
        unit /= 10  # else 1 would be a rounding of every key above 1/2, and 0.1 of those above 0.05
    enough = reading.digits >= digits
    cut_off = value < key < value + unit
    if reading.cut and cut_off:
        return "truncated" if enough else "imprecise"
    error = _DENSITY_ERROR if rough else _FLOAT_ERROR if _is_pasted(reading, unit) else 0
    if 2 * gap <= unit or (error and 2 * gap <= unit + 2 * error * key):
        return "rounded" if enough else "imprecise"
    if cut_off and (enough or reading.digits > 1):
        return "truncated" if enough else "imprecise"
    if reading.padding:
        coarser = Reading(value, unit * 10, reading.digits - 1, padding=reading.padding - 1)
        return closeness(coarser, key, digits, rough)
    return None


def _far_apart(reading: Reading, key: Fraction) -> bool:
    """Say, with integers alone, whether a reading misses by more than its digits allow."""
    typed = reading.value.numerator * key.denominator
    wanted = key.numerator * reading.value.denominator
    sure_digits = min(reading.digits - reading.padding, 9) if reading.unit else 1
    return bool(abs(typed - wanted) * 10 ** max(sure_digits - 1, 0) > abs(typed))


def _is_pasted(reading: Reading, unit: Fraction) -> bool:
    """Say whether a computer could have printed this for a double."""
    if reading.digits < 15 or abs(reading.value) > 10**300:
        return False
    return reading.digits <= 17 or abs(Fraction(float(reading.value)) - reading.value) <= unit


def is_rounding(one: Reading, other: Reading) -> bool:
    """Say whether one reading is the other, perhaps with fewer digits."""
    return bool(closeness(one, other.value, 1) or closeness(other, one.value, 1))


def agree(one: Reading, other: Reading) -> bool:
    """Say whether two readings can stand for one number."""
    if is_rounding(one, other):
        return True
    if not any(reading.bounds and reading.unit is None for reading in (one, other)):
        return False
    lows, highs = zip(one.interval(), other.interval())  # a sum of decimals is an interval
    return bool(max(lows) <= min(highs))
