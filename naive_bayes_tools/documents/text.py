"""Plain text for a terminal."""

from __future__ import annotations

import textwrap
import unicodedata

from .blocks import Block, Bullets, Chart, Document, Grid, Heading, Paragraph, inline


def width(text: str) -> int:
    """Count the columns that text takes: two for a Chinese character, none for an accent."""
    visible = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in visible)


def to_text(document: Document) -> str:
    return "\n\n".join([_underlined(document.title, "="), *map(_block, document.blocks)]) + "\n"


def _underlined(text: str, rule: str) -> str:
    line = inline(text, str)
    return f"{line}\n{rule * width(line)}"


def _wrapped(text: str, first: str = "") -> str:
    return textwrap.fill(
        text,
        96,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return _underlined(block.text, "-")
    if isinstance(block, Paragraph):
        return _wrapped(inline(block.text, str))
    if isinstance(block, Bullets):
        return "\n".join(_wrapped(inline(item, str), "- ") for item in block.items)
    return _table(block.as_table() if isinstance(block, Chart) else block)


def _table(table: Grid) -> str:
    rows = [[inline(cell, str) for cell in row] for row in [table.header, *table.rows]]
    widths = [max(map(width, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * size for size in widths])
    padded = (
        [cell + " " * (size - width(cell)) for cell, size in zip(row, widths)] for row in rows
    )
    return "\n".join("  ".join(row).rstrip() for row in padded)
