"""One description of a page, written as text, Markdown, LaTeX or HTML."""

from . import html, latex, markdown, text
from .blocks import Bar, Block, Bullets, Chart, Document, Heading, Paragraph, Ratio, Table, Text

RENDERERS = {
    "text": text.render,
    "markdown": markdown.render,
    "latex": latex.render,
    "html": html.render,
}
SUFFIXES = {"text": ".txt", "markdown": ".md", "latex": ".tex", "html": ".html"}

__all__ = [
    "RENDERERS",
    "SUFFIXES",
    "Bar",
    "Block",
    "Bullets",
    "Chart",
    "Document",
    "Heading",
    "Paragraph",
    "Ratio",
    "Table",
    "Text",
]
