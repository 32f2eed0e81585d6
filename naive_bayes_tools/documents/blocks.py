"""The parts of a document. Every string in them is plain text, which each format escapes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Union

from ..common.wording import printable


class Ratio(NamedTuple):
    """A fraction, stacked where the format can do that."""

    top: str
    bottom: str

    def __str__(self) -> str:
        return "/".join(part if part.isdigit() else f"({part})" for part in self)


Text = Union[str, list[Union[str, Ratio]]]


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: Text
    warning: bool = False


class Bullets(NamedTuple):
    items: Sequence[Text]


class Grid(NamedTuple):
    header: Sequence[Text]
    rows: Sequence[Sequence[Text]]


class Bar(NamedTuple):
    label: str
    parts: dict[str, float]  # series → length; a negative length points left
    caption: str


class Chart(NamedTuple):
    """Bars in HTML, and a table of their captions elsewhere."""

    header: tuple[str, str]
    bars: Sequence[Bar]
    colours: dict[str, str]  # by series

    def as_table(self) -> Grid:
        return Grid(self.header, [[bar.label, bar.caption] for bar in self.bars])


Block = Union[Heading, Paragraph, Bullets, Grid, Chart]


class Document(NamedTuple):
    title: str
    blocks: Sequence[Block]


def inline(text: Text, escape: Callable[[str], str], stack: str = "") -> str:
    """Write a line of text. `stack` is the format string of a stacked fraction, if any."""
    return "".join(
        stack.format(*(escape(printable(side)) for side in part))
        if stack and isinstance(part, Ratio)
        else escape(printable(str(part)))
        for part in ([text] if isinstance(text, str) else text)
    )
