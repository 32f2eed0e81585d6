"""Verdicts, their credit, and the words that a student gets with each."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from naive_bayes import NaiveBayesError

from ..common.wording import unknown

# In the order in which they are tried.
SENTENCES = {
    "blank": "No answer was given.",
    "review": "A person will mark this.",
    "exact": "Right.",
    "rounded": "Right, rounded.",
    "truncated": "Right, with the later digits cut off.",
    "follow_through": "This follows from your earlier answers, so their slip is charged only once.",
    "imprecise": "This has too few significant digits.",
    "rounded_early": "This comes of rounding on the way. Round only at the end.",
    "mistake": "",
    "wrong": "This is not right, and no known mistake gives it.",
}
VERDICTS = tuple(SENTENCES)
CREDIT: Mapping[str, Fraction] = MappingProxyType(
    {
        **dict.fromkeys(["exact", "rounded", "truncated", "follow_through"], Fraction(1)),
        **dict.fromkeys(["imprecise", "rounded_early"], Fraction(1, 2)),
        **dict.fromkeys(["blank", "mistake", "wrong"], Fraction(0)),
    }
)


class Mark(NamedTuple):
    """One answer's result. `points` is None while a person has yet to decide."""

    verdict: str
    points: Fraction | None
    mistakes: tuple[str, ...]
    feedback: str
    typed: str
    read: Any  # a Fraction or a label; None if blank or unreadable
    key: Any  # a Fraction, a float where a density enters, or a tuple of the winners


def as_points(number: Any, what: str) -> Fraction:
    """Take a float for the decimal that it prints as, like the model does."""
    if not isinstance(number, (int, float, Fraction)):
        raise TypeError(f"{what} must be a number, not {number!r}")
    if not 0 <= number <= 10**6:
        raise NaiveBayesError(f"{what} must be from 0 to 1,000,000, not {number}")
    return Fraction(repr(number) if isinstance(number, float) else number)


def shares(credit: Mapping[str, Any]) -> dict[str, Fraction]:
    """Return every verdict's share of the points, given those that differ from the usual."""
    result = dict(CREDIT)
    for verdict, share in credit.items():
        if verdict not in CREDIT:
            raise unknown("verdict", str(verdict), CREDIT)
        result[verdict] = as_points(share, f"the credit for {verdict}")
        if result[verdict] > 1:
            raise NaiveBayesError(f"the credit for {verdict} is a share from 0 to 1, not {share}")
    return result


def accepted_forms(digits: int) -> list[str]:
    """Tell students what to type. The examples are above 1, so they give no answer away."""
    return [
        "Best is an exact fraction. It need not be reduced: 22/7 and 44/14 are the same.",
        "You may leave the arithmetic to us: (20+2)/(5+2), or 11/7 * 4/2, or (7/4)^2.",
        f"A decimal or a percentage needs at least {digits} significant digits, final zeros "
        "included. There are three in 3.14 or 3,14 or 314% or 3.14e0, and also in 3.10.",
        "Round only at the end, not the numbers on the way.",
        "LaTeX such as \\frac{22}{7} is read too.",
        "You may show steps, if they all agree: 44/14 = 22/7 ≈ 3.14.",
        "For the predicted class, type its name. If classes tie, any one of them is right.",
        "Give one answer in each box, with no other words. A person marks what cannot be read.",
    ]
