"""Verdicts, their credit, and the words that a student gets with each."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from types import MappingProxyType
from typing import Any, NamedTuple

from naive_bayes import NaiveBayesError

from ..common.wording import unknown

# From the best to the worst, apart from the first two.
SENTENCES = {
    "blank": "No answer was given.",
    "review": "A person will mark this.",
    "exact": "Right.",
    "rounded": "Right, rounded.",
    "truncated": "Right, with the later digits cut off.",
    "follow_through": "This follows from your earlier answers, so their slip is charged only once.",
    "imprecise": "This has too few significant digits.",
    "rounded_early": "This comes of rounding on the way. Round only at the end.",
    "repeated": "This is the same wrong method as in an earlier answer.",
    "mistake": "",
    "wrong": "This is not right, and no known mistake gives it.",
}
VERDICTS = tuple(SENTENCES)
FOLLOW_THROUGH = (
    "Going on with your own wrong answers costs nothing more while they come from the table: at "
    "most one may be neither a known method nor a miscount, that one must not be 0 or 1 or turn "
    "the result into 0, 1/2 or 1, and to build on two slips you need one right answer."
)
REMARKS = {
    "built": "Right, from your own rounded answers.",
    "invented": f"This follows from numbers that do not come from the table. {FOLLOW_THROUGH}",
    "wrong result": "the sum is right, but its result is not",
}
CREDIT: Mapping[str, Fraction] = MappingProxyType(
    {
        **dict.fromkeys(["exact", "rounded", "truncated", "follow_through"], Fraction(1)),
        **dict.fromkeys(["imprecise", "rounded_early", "repeated"], Fraction(1, 2)),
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
    cause: str = ""  # the feedback's first part, which gives no answer away
    method: str = ""  # the student's own sum, where a known mistake gives it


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
    """Tell students what to type. The examples are unlikely keys, so they give no answer away."""
    return [
        "Best is an exact fraction. It need not be reduced: 22/7 and 44/14 are the same.",
        "You may leave the arithmetic to us: (20+2)/(5+2), or 11/7 * 4/2, or sqrt(2*pi).",
        f"A decimal or a percentage needs at least {digits} significant digits. Leading zeros do "
        "not count, and final zeros do: 0.00314, 0.00310, 3,14 and 0.314% all have three.",
        "Round only at the end. You may go on with an answer that you have already given.",
        "LaTeX such as \\frac{22}{7} is read too.",
        "You may show steps, if they all agree: P = 44/14 = 22/7 ≈ 3.14.",
        "For the predicted class, type its name. If classes tie, any one of them is right.",
        "Give one answer in each box. A person marks what cannot be read.",
        FOLLOW_THROUGH,
    ]
