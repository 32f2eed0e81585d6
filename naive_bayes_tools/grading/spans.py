"""Work a sum out again as a student may have: from their own answers, rounding on the way.

Every value is a list of *spans*, the intervals that it may lie in. A `Stage` turns the spans
that a part of the sum has into those that the student went on with.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from decimal import MAX_EMAX, MIN_EMIN, ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import partial, reduce
from itertools import product

from .questions import Joint
from .sums import Result

Span = tuple[Decimal, Decimal]
Spans = list[Span]
Stage = Callable[[Result, Callable[[], Spans]], Spans]

# Decimals, unlike floats, hold the joint of a long text. Use them under this context.
ARITHMETIC = Context(prec=34, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
_MOST = 12  # spans in one list; beyond that the nearest are joined
_ROOT_TAU = Decimal(math.tau).sqrt(ARITHMETIC)
_SLACK = Decimal("1e-28")  # far above the error of the arithmetic


def as_decimal_number(value: Fraction) -> Decimal:
    top, bottom = value.as_integer_ratio()
    if max(top.bit_length(), bottom.bit_length()) < 500:
        return ARITHMETIC.divide(top, bottom)
    shift = 150 - top.bit_length() + bottom.bit_length()  # converting long integers is quadratic
    scaled = (top << shift) // bottom if shift > 0 else top // (bottom << -shift)
    return ARITHMETIC.multiply(scaled, ARITHMETIC.power(2, -shift))


def point(value: Fraction) -> Spans:
    number = as_decimal_number(value)
    return [(number, number)]


def work_out(result: Result, stage: Stage) -> Spans:
    """Return the spans of a result whose parts have each passed through `stage`."""

    def staged(part: Result) -> Spans:
        return stage(part, partial(work_out, part, stage))

    if not result.operation:
        return point(result.value)
    if result.operation == "share":
        return _share(result, staged, stage)
    parts = [staged(part) for part in result.parts]
    if result.operation == "product":
        return reduce(partial(_pairs, operator.mul), parts, point(Fraction(1)))
    if result.operation == "total":
        return reduce(partial(_pairs, operator.add), parts, point(Fraction(0)))
    if result.operation == "quotient":
        return _pairs(operator.truediv, parts[0], [span for span in parts[1] if span[0] > 0])
    if result.operation == "density":
        x = as_decimal_number(result.constant)
        return _tidy(_density(x, mean, sd) for mean in parts[0] for sd in parts[1] if sd[0] > 0)
    if result.operation == "variance":
        return _tidy(_variance(result, mean) for mean in parts[0])
    if result.operation == "root":
        return [(low.sqrt(), high.sqrt()) for low, high in parts[0] if low >= 0]
    return [(low ** int(result.constant), high ** int(result.constant)) for low, high in parts[0]]


def _pairs(function: Callable[[Decimal, Decimal], Decimal], these: Spans, those: Spans) -> Spans:
    """Combine spans of numbers that are not negative."""
    if function is operator.truediv:
        those = [(high, low) for low, high in those]
    return _tidy((function(a, c), function(b, d)) for a, b in these for c, d in those)


def _share(result: Result, staged: Callable[[Result], Spans], stage: Stage) -> Spans:
    """Divide a joint by the evidence, in which the same joint stands again."""
    joint, evidence = result.parts
    others = [staged(part) for part in evidence.parts if part.quantity != joint.quantity]
    rest = reduce(partial(_pairs, operator.add), others, point(Fraction(0)))
    spans = []
    for (low, high), (least, most) in product(staged(joint), rest):
        sums = [(low + least, high + most)]
        evidences = stage(evidence, partial(_same, sums))
        if evidences is sums:  # taken as it is, so a greater joint makes it greater too
            spans.append((low / (low + most), high / (high + least)))
        else:
            spans += [(low / large, high / small) for small, large in evidences if small > 0]
    return _tidy(span for span in spans if not any(end.is_nan() for end in span))


def _same(spans: Spans) -> Spans:
    return spans


def _variance(result: Result, mean: Span) -> Span:
    """Squared distances from a mean that is off by d are each d² greater, on average."""
    variance, weight, right = map(
        as_decimal_number, (result.value, result.constant, result.parts[0].value)
    )
    least = Decimal(0) if mean[0] <= right <= mean[1] else min(abs(end - right) for end in mean)
    most = max(abs(end - right) for end in mean)
    return variance + weight * least**2, variance + weight * most**2


def _density(x: Decimal, mean: Span, sd: Span) -> Span:
    distances = [abs(x - end) for end in mean] + [Decimal(0)] * (mean[0] < x < mean[1])
    values = [
        (-((distance / s) ** 2) / 2).exp() / (s * _ROOT_TAU)
        for distance in {min(distances), max(distances)}
        for s in {*sd, min(max(distance, sd[0]), sd[1])}  # it peaks where sd is the distance
    ]
    return min(values), max(values)


def _tidy(spans: Iterable[Span]) -> Spans:
    ordered = sorted(spans)
    if len(ordered) < 2:
        return ordered
    joined = ordered[:1]
    for low, high in ordered[1:]:
        if low <= joined[-1][1]:
            joined[-1] = joined[-1][0], max(high, joined[-1][1])
        else:
            joined.append((low, high))
    if len(joined) <= _MOST:
        return joined
    widest = sorted(range(1, len(joined)), key=lambda at: joined[at - 1][1] - joined[at][0])
    cuts = [0, *sorted(widest[: _MOST - 1]), len(joined)]
    return [(joined[start][0], joined[end - 1][1]) for start, end in zip(cuts, cuts[1:])]


def nearest(value: Decimal, spans: Spans) -> list[Decimal]:
    """Return the numbers in the spans that are nearest to a value, from below and from above."""
    ends = [min(max(value, a - abs(a) * _SLACK), b + abs(b) * _SLACK) for a, b in spans]
    below = [end for end in ends if end <= value]
    above = [end for end in ends if end > value]
    return [pick(some) for pick, some in [(max, below), (min, above)] if some]


# === Stages ===


def unchanged(part: Result, spans: Callable[[], Spans]) -> Spans:
    return spans()


def _to_digits(value: Decimal, digits: int, rounding: str) -> Decimal:
    return value.quantize(Decimal(1).scaleb(value.adjusted() - digits + 1), rounding)


def _to_places(value: Decimal, places: int, rounding: str) -> Decimal:
    return value if value.adjusted() > 9 else value.quantize(Decimal(1).scaleb(-places), rounding)


def any_rounding(part: Result, spans: Callable[[], Spans]) -> Spans:
    """Leave a value as it is, or round or cut it to two digits or more.

    A factor or a joint may also go to two or three places, even if that leaves one digit.
    """
    to_places = not part.operation or isinstance(part.quantity, Joint)
    return _tidy(each for span in spans() for each in _roundings(*span, to_places))


def _roundings(low: Decimal, high: Decimal, to_places: bool) -> Iterator[Span]:
    def ends(shorten: Callable[[Decimal, int, str], Decimal], length: int) -> list[Decimal]:
        modes = ROUND_DOWN, ROUND_HALF_UP
        return sorted({shorten(end, length, mode) for end in (low, high) for mode in modes})

    fine = [low, high, *ends(_to_digits, 3)]
    yield min(fine), max(fine)
    coarse = [ends(_to_digits, 2)]
    if to_places and -3 <= high.adjusted() <= -2:
        coarse.append(ends(_to_digits, 1))
    for values in coarse:
        step = Decimal(1).scaleb(int(values[0].as_tuple().exponent))
        if values[-1] - values[0] > 2 * step:
            yield values[0], values[-1]
        else:
            between = [values[0] + step] if values[-1] - values[0] > step else []
            yield from ((value, value) for value in [*values, *between])


def _usual(
    shorten: Callable[[Decimal, int, str], Decimal],
    length: int,
    stages: str,
    part: Result,
    spans: Callable[[], Spans],
) -> Spans:
    is_factor = part.operation in ("", "density", "variance")
    is_joint = isinstance(part.quantity, Joint)
    if not (("factors" in stages and is_factor) or ("joints" in stages and is_joint)):
        return spans()
    return [
        (shorten(a, length, ROUND_HALF_UP), shorten(b, length, ROUND_HALF_UP)) for a, b in spans()
    ]


# The same rounding throughout: few enough ways that a wrong method still shows behind them.
USUAL_ROUNDINGS: list[Stage] = [
    partial(_usual, shorten, length, stages)
    for shorten, length in [(_to_digits, 2), (_to_digits, 3), (_to_places, 3), (_to_places, 4)]
    for stages in ["factors", "joints", "factors and joints"]
]
