"""Orange's headers, which give each column a type and a role."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from naive_bayes import NaiveBayesError

from .source import Declared, Record, Source

_TYPES = {
    **dict.fromkeys(["continuous", "numeric", "c"], "numbers"),
    **dict.fromkeys(["discrete", "categorical", "d"], "categories"),
    **dict.fromkeys(["string", "text", "s", "time", "t", ""], ""),
}
_ROLES = {
    **dict.fromkeys(["class", "c"], "label"),
    **dict.fromkeys(["meta", "m", "ignore", "i"], "ignore"),
    **dict.fromkeys(["weight", "w"], "weight"),
}
_PREFIXED = re.compile("(?=[^#])([cmiw]?)([CDST]?)#(.+)")  # the one-line form, as in cD#play


def with_orange_header(path: Path, source: Source) -> Source:
    """Return the source as Orange reads it, or as it is if it has no such header."""
    top = [[cell.strip() for cell in cells] for _, cells in islice(source.records(), 3)]
    names, types, flags = [*top, [], [], []][:3]
    prefixed = [_PREFIXED.fullmatch(name) for name in names]
    if _has_three_lines(path, types, flags):
        skipped = 3
    elif any(found and found[1] for found in prefixed):
        parts = [found.groups() if found else ("", "", n) for found, n in zip(prefixed, names)]
        flags, types, names = map(list, zip(*parts))
        skipped = 1
    else:
        return source
    declared = {
        index: _column(path, kind, flag)
        for index, (kind, flag) in enumerate(zip_longest(types, flags, fillvalue=""))
    }

    def records() -> Iterator[Record]:
        yield 1, names
        for line, cells in islice(source.records(), skipped, None):
            yield line, ["" if cell.strip() == "~" else cell for cell in cells]

    return Source("Orange", records, source.separator, declared, has_header=True)


def _has_three_lines(path: Path, types: list[str], flags: list[str]) -> bool:
    said = {word.lower() for word in " ".join(flags).split() if "=" not in word}
    kinds = {kind.lower() for kind in types}
    if kinds & {"discrete", "continuous"} and "class" in said:
        return True  # for certain, so that a misspelling is reported
    fits = said <= _ROLES.keys() and all(kind in _TYPES or " " in kind for kind in kinds)
    # Single letters could also be data, but a row of data is not mostly blank.
    likely = path.suffix == ".tab" or "class" in said or 2 * sum(map(bool, flags)) <= len(types)
    named = "class" in said or any(kind in _TYPES for kind in kinds if kind)
    return fits and likely and named and (bool(flags) or path.suffix == ".tab")


def _column(path: Path, kind: str, flags: str) -> Declared:
    said = [word.lower() for word in flags.split() if "=" not in word]
    if unknown := set(said) - _ROLES.keys():
        raise NaiveBayesError(f"{path}, Orange line 3: {min(unknown)!r} is not a role")
    role = _ROLES[said[0]] if said else ""
    if kind.lower() in _TYPES:
        return Declared(_TYPES[kind.lower()], role=role)
    if " " not in kind:
        raise NaiveBayesError(f"{path}, Orange line 2: {kind!r} is not a type")
    values = [value.replace("\\ ", " ") for value in re.split(r"(?<!\\) ", kind) if value]
    return Declared("categories", tuple(values), role)
