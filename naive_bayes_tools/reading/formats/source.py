"""What every format's reader gives."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

Record = tuple[int, list[str]]  # the line that a row starts on, and its cells
SAMPLE = 100  # lines that decide the format, the separator and the header


class Declared(NamedTuple):
    """What a file itself says of a column."""

    holds: str = ""  # "numbers", "categories", "text" or "" if it does not say
    values: tuple[str, ...] = ()
    role: str = ""  # "label", "weight", "ignore" or ""


class Source(NamedTuple):
    """A table's rows, which `records` reads anew each time."""

    name: str  # of the format, for messages; none for plain text
    records: Callable[[], Iterable[Record]]
    separator: str = ","
    declared: Mapping[int, Declared] = MappingProxyType({})
    has_header: bool = False  # for certain
