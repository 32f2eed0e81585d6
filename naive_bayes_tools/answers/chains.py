"""Read a whole answer: a chain of equal numbers, or the name of a class."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

from naive_bayes import NaiveBayesError

from ..common.wording import listing, shorten
from ..reading.cells import Matcher
from .expressions import Unreadable, evaluate, within_limit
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


def read_answer(text: str) -> tuple[Reading, ...]:
    """Read each expression of a chain such as "P = 6/90 ≈ 0.067". They must all agree."""
    return _read_chain(within_limit(text))


@lru_cache(4096)
def _read_chain(text: str) -> tuple[Reading, ...]:
    links = _links(plain(text))
    if len(links) > MAX_CHAIN:
        raise Unreadable(f"it has more than {MAX_CHAIN} steps")
    while len(links) > 1 and _is_name(links[0][1]):
        del links[0]
    if not links:
        raise Unreadable("it holds no number")
    if any(_DATE.fullmatch(link) for link, _ in links):
        raise Unreadable("it looks like a date, which is what spreadsheets make of a fraction")
    readings = {link: evaluate(link) for link, _ in links}
    for one, other in combinations(readings, 2):
        if not agree(readings[one], readings[other]):
            raise Unreadable(f"its steps disagree: {shorten(one, 30)} is not {shorten(other, 30)}")
    return tuple(readings.values())


def _links(text: str) -> list[tuple[str, str]]:
    """Split at the equals signs outside brackets. Each link comes with its brackets emptied too."""
    links, depth, start, outline = [], 0, 0, ""
    for index, character in enumerate(text):
        if character == "=" and not depth:
            links.append((text[start:index].strip(), outline.strip()))
            start, outline = index + 1, ""
            continue
        depth -= depth > 0 and character in ")]}"
        outline += "" if depth else character
        depth += character in "([{"
    links.append((text[start:].strip(), outline.strip()))
    return [link for link in links if link[0]]


def _is_name(outline: str) -> bool:
    """Say whether this is a symbol such as P() or P()*P(), not arithmetic or a sentence."""
    symbols = re.fullmatch(r"(?:\\hat|[^\W\d])[\w()[\]{}*/+^ ]*", outline)
    return bool(symbols) and not re.search(r"\b\d|\w \w", outline.removeprefix("\\hat"))


def read_label(text: str, labels: Sequence[Any]) -> Any:
    """Return the class that text names, as in "Y = −1" or "Yes"."""
    matcher, tidy = Matcher(labels), plain(within_limit(text))
    named = _LABEL_NAME.match(tidy)
    bare = re.sub(r"^([-+]) ", r"\1", plain(tidy[named.end() if named else 0 :]))
    for spelling in text.strip(), text.strip().lstrip("'"), tidy, bare:
        with suppress(NaiveBayesError):
            if (label := matcher.find(spelling)) is not None:
                return label
    raise Unreadable(f"it does not name exactly one of the classes {listing(labels)}")
