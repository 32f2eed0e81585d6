"""Read a whole answer: a chain of equal numbers, or the name of a class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

from naive_bayes import NaiveBayesError

from ..common.wording import fold, listing, shorten
from ..reading.cells import Matcher
from .expressions import Unreadable, read_expression, within_limit
from .notation import plain
from .precision import Reading, agree

MAX_CHAIN = 20  # expressions joined by equals signs

_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"(?:\d\d?[-/. ]+{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d+(?:, \d+)?|(?:\d+年)?\d+月(?:\d+日)?"
    r"|\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2}|\d\d?-[1-9]\d?"
    r"|[1-5]\d{4})"  # the last is a date shown as its day number
    r"(?:[ T]\d\d?:[\d:]+(?: [ap]m)?)?",
    re.ASCII | re.IGNORECASE,
)
_LABEL_NAME = re.compile(
    r"(?:\\?[^\W\d][\w{}^*\\]* ?[=:]|=|(?:class|label) |类别?) ?", re.IGNORECASE
)


_BETWEEN_LINKS = re.compile(r"=|; ?|, (?=[^0-9]|[0-9]+[.,/])|: | (?i:or|is|so|thus|i\.e\.) ")
_DOUBT = re.compile(r"(?i:\b(?:not|no|maybe|than|minus|times|half|twice)\b)|[!<>?≠]")


class Disagreement(Unreadable):
    """A chain in which two steps are different numbers."""

    def __init__(self, message: str, steps: tuple[Reading, ...]) -> None:
        super().__init__(message)
        self.steps = steps


def read_answer(text: str) -> tuple[Reading, ...]:
    """Read each expression of a chain such as "P = 6/90 ≈ 0.067". They must all agree."""
    return _read_chain(within_limit(text))


@lru_cache(4096)
def _read_chain(text: str) -> tuple[Reading, ...]:
    links = _numeric_links(text)
    if not links:
        raise Unreadable("it holds no number")
    if any(map(_DATE.fullmatch, links)):
        raise Unreadable("it looks like a date, which is what spreadsheets make of a fraction")
    readings = {form: read_expression(form) for link in links for form in _forms(link)}
    steps = tuple(readings.values())
    for one, other in combinations(readings, 2):
        if not agree(readings[one], readings[other]):
            both = f"{shorten(one, 30)} is not {shorten(other, 30)}"
            raise Disagreement(f"its steps disagree: {both}", steps)
    return steps


def _numeric_links(text: str) -> list[str]:
    links = _links(plain(text))
    if len(links) > MAX_CHAIN:
        raise Unreadable(f"it has more than {MAX_CHAIN} steps")
    numeric = [link for link, outline in links if not _is_name(link, outline)]
    return numeric or [link for link, _ in links]


def _links(text: str) -> list[tuple[str, str]]:
    """Split at equals signs and the like, outside brackets. Each link comes with its outline."""
    depth, outline = 0, []  # the text, with what is in brackets blanked out
    for character in text:
        depth -= depth > 0 and character in ")]}"
        outline.append("_" if depth else character)
        depth += character in "([{"
    blanked = "".join(outline)
    cuts = [
        0,
        *(at for found in _BETWEEN_LINKS.finditer(blanked) for at in found.span()),
        len(text),
    ]
    links = [(text[a:b].strip(), blanked[a:b].strip()) for a, b in zip(cuts[::2], cuts[1::2])]
    return [link for link in links if link[0]]


def _is_name(link: str, outline: str) -> bool:
    """Say whether this only names the answer, as P(c) x P(v|c) and "score for class -1" do."""
    starts_with_word = re.match(r"\\hat|\\frac ?\{ ?[^\W\d]|\(? ?[^\W\d_]", link)
    computes = re.search(r"[*/+^] ?[0-9]|[0-9] ?[*/+^]|[0-9][.,][0-9]|\) ?- ?[0-9]", outline)
    is_function = re.match(r"\(? ?(?i:sqrt|exp|pi|e ?\^)(?![a-zA-Z]{2})", link)
    return bool(starts_with_word) and not (computes or is_function or _DOUBT.search(outline))


def _forms(link: str) -> list[str]:
    """Split off a second form, as in 1/15 (0.067), or drop a remark, as in 1/15 (larger)."""
    found = re.fullmatch(r"(.*[^ */+^(-]) ?\( ?=?([^()]*)\)", link)
    if not found:
        return [link]
    first, second = found[1], found[2].strip()
    try:
        number = read_expression(first)
        if not re.search("[0-9]|pi", second):
            return [link] if _DOUBT.search(second) else [first]
        again = read_expression(second)
    except Unreadable:
        return [link]
    is_product = first.endswith(")") or first == second
    return [first, second] if agree(number, again) and not is_product else [link]


def with_brackets(text: str) -> tuple[str, Reading] | None:
    """Return what 2+1/6+3 was probably meant as, if the answer ends in such a sum."""
    top, slash, bottom = _numeric_links(text)[-1].partition("/")
    if slash and "+" in top + bottom and re.fullmatch("[0-9.+* ]+", top + bottom):
        meant = f"({top.strip()})/({bottom.strip()})"
        with suppress(Unreadable):
            return meant, read_expression(meant)
    return None


def read_label(text: str, labels: Sequence[Any]) -> Any:
    """Return the class that text names, as in "Y = −1" or "Yes"."""
    matcher, tidy = Matcher(labels), plain(within_limit(text))
    named = _LABEL_NAME.match(tidy)
    spellings = [text.strip(), text.strip().lstrip("'"), tidy, tidy[named.end() if named else 0 :]]
    *names, (last, _) = _links(tidy) or [("", "")]
    mentioned = {fold(word) for word in re.split(r"[\s(),;:=]+", tidy)} & {
        *map(fold, matcher.known)
    }
    if all(_is_name(*link) for link in names) and len(mentioned) < 2:  # so the class is A (larger)
        bare = re.sub(r"^(?i:class|predict(?:ed)?) ", "", last.partition(" (")[0])
        spellings += [] if _DOUBT.search(last.replace(bare, "")) else [bare]
    for spelling in [*spellings, *(re.sub(r"^([-+]) ", r"\1", plain(s)) for s in spellings[3:])]:
        with suppress(NaiveBayesError):
            if (label := matcher.find(spelling)) is not None:
                return label
    raise Unreadable(f"it does not name exactly one of the classes {listing(labels)}")
