"""A result, with the sum that gives it: as words for a reader, and as a tree to work out again."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..common.numerals import brief, decimal, with_decimal

_LEAST_LOG = -20_000  # a density below this is 0: no answer within the reader's limits is as small


class Result(NamedTuple):
    """A number, or a prediction's winners."""

    value: Any
    method: str = ""
    rough: bool = False  # a density enters, so the Fraction is only close
    operation: str = ""  # that makes the value from the parts; none for a number that is counted
    parts: tuple[Result, ...] = ()
    constant: Fraction = Fraction(0)  # a power's exponent, a density's x, or a variance's n/divisor
    ratio: tuple[Fraction, Fraction] | None = None  # a counted fraction, unreduced
    quantity: Hashable = None  # the question that this answers

    def written(self, digits: int = 4) -> str:
        """Write the sum and its value."""
        if isinstance(self.value, tuple):
            return " or ".join(map(str, self.value))
        digits = max(digits, 4)
        if self.rough:
            value = f"about {decimal(self.value, digits, zeros=True)}"
        else:
            value = with_decimal(self.value, digits)
        return value if self.method in ("", value.split()[0]) else f"{self.method} = {value}"


def product(parts: Sequence[Result]) -> Result:
    if len(parts) == 1:
        return parts[0]
    ratios = Counter(part.value.as_integer_ratio() for part in parts).items()
    top, bottom = (math.prod(ratio[side] ** n for ratio, n in ratios) for side in (0, 1))
    return _joined(Fraction(top, bottom), "product", " × ", parts)


def total(parts: Sequence[Result]) -> Result:
    return _joined(sum((part.value for part in parts), Fraction(0)), "total", " + ", parts)


def _joined(value: Fraction, operation: str, sign: str, parts: Sequence[Result]) -> Result:
    methods = [part.method for part in parts[:8] if part.method] + ["…"] * (len(parts) > 8)
    rough = any(part.rough for part in parts)
    return Result(value, sign.join(methods), rough, operation, tuple(parts))


def quotient(top: Result, bottom: Result) -> Result:
    method = f"({top.method}) / ({bottom.method})"
    rough = top.rough or bottom.rough
    return Result(top.value / bottom.value, method, rough, "quotient", (top, bottom))


def power(base: Result, times: int) -> Result:
    if times == 1:
        return base
    method = f"({base.method})^{times}"
    return Result(base.value**times, method, base.rough, "power", (base,), Fraction(times))


def root(square: Result) -> Result:
    top, bottom = square.value.as_integer_ratio()
    value = Fraction(math.isqrt(top * bottom << 200), bottom << 100)
    return Result(value, f"√({brief(square.value)})", True, "root", (square,))


def density(x: Fraction, mean: Result, variance: Result) -> Result:
    exponent = min((x - mean.value) ** 2 / (2 * variance.value), Fraction(10**9))
    top, bottom = variance.value.as_integer_ratio()
    log = -float(exponent) - (math.log(math.tau) + math.log(top) - math.log(bottom)) / 2
    method = f"N(mean {decimal(mean.value)}, variance {decimal(variance.value)})"
    return Result(from_log(log), method, True, "density", (mean, root(variance)), x)


def from_log(log: float) -> Fraction:
    if log < _LEAST_LOG:
        return Fraction(0)
    twos = 0 if abs(log) < 700 else int(log / math.log(2))
    return Fraction(math.exp(log - twos * math.log(2))) * Fraction(2) ** twos


def alone(result: Result) -> Result:
    """Return a result with its value in place of its method, for use in a longer sum."""
    return result._replace(method=brief(result.value))


def answering(question: Hashable, result: Result) -> Result:
    """Mark a result as the answer to a question, keeping any mark that it already has."""
    if result.quantity is not None and result.quantity != question:
        result = Result(result.value, result.method, result.rough, "product", (result,))
    return result._replace(quantity=question)


def quantities(result: Result) -> set[Hashable]:
    """Return the questions whose answers go into a result, and its own."""
    found: set[Hashable] = set()
    waiting = [result]
    while waiting:
        part = waiting.pop()
        if part.quantity is None or part.quantity not in found:
            found.add(part.quantity)
            waiting += part.parts
    return found - {None}


def factors_of(result: Result) -> list[Result]:
    """Return a product's single factors."""
    if result.operation == "product":
        return [factor for part in result.parts for factor in factors_of(part)]
    if result.operation == "power" and result.constant < 100:
        return [*result.parts] * int(result.constant)
    return [result]
