"""One self-contained HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from html import escape

from .blocks import Bar, Block, Bullets, Chart, Document, Heading, Paragraph, Text, inline

SIGNATURE = '<meta name="generator" content="exact-naive-bayes">'
_HEAD = f"""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
{SIGNATURE}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
_STYLE = """<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: break-word }
h1 { font-size: 1.6rem } h2 { font-size: 1.15rem; margin-top: 2rem }
.scroll { overflow-x: auto; margin: 1rem 0 }
table { border-collapse: collapse }
th, td { text-align: left; padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid #8884;
  max-width: 28rem }
.ratio { display: inline-grid; vertical-align: middle; text-align: center; line-height: 1.25 }
.ratio > :last-child { border-top: 1px solid }
.warning { border-left: 4px solid #d55e00; background: #d55e0022; padding: .5rem .8rem }
.chart { width: 100% } .chart td:nth-child(2) { width: 45%; min-width: 8rem }
svg { display: block } .key { white-space: nowrap; margin-right: 1rem } .key svg { display: inline }
</style>
"""


def to_html(document: Document) -> str:
    title = _text(document.title)
    blocks = "\n".join(map(_block, document.blocks))
    return f"{_HEAD}<title>{title}</title>\n{_STYLE}<h1>{title}</h1>\n{blocks}\n</html>\n"


def _text(text: Text) -> str:
    return inline(text, escape, '<span class="ratio"><span>{}</span><span>{}</span></span>')


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"<h2>{_text(block.text)}</h2>"
    if isinstance(block, Paragraph):
        opening = '<p class="warning">' if block.warning else "<p>"
        return f"{opening}{_text(block.text)}</p>"
    if isinstance(block, Bullets):
        return "<ul>" + "".join(f"<li>{_text(item)}</li>\n" for item in block.items) + "</ul>"
    if isinstance(block, Chart):
        return _chart(block)
    return _table("<table>", [[*map(_text, row)] for row in [block.header, *block.rows]])


def _table(opening: str, rows: list[list[str]]) -> str:
    lines = (
        "<tr>" + "".join(f"<td>{c}</td>" if number else f"<th>{c}</th>" for c in row) + "</tr>\n"
        for number, row in enumerate(rows)
    )
    return f'<div class="scroll">{opening}\n{"".join(lines)}</table></div>'


def _chart(chart: Chart) -> str:
    ends = [0, *(sum(bar.parts.values()) for bar in chart.bars)]
    low, span = min(ends), (max(ends) - min(ends)) or 1

    def picture(bar: Bar) -> str:
        shapes, at = [], -low
        for series, length in bar.parts.items():
            box = f'x="{(at + min(length, 0)) / span:.2%}" width="{abs(length) / span:.2%}"'
            paint = f'y="3" height="16" fill="{chart.colours[series]}"'
            shapes.append(f"<rect {box} {paint}><title>{_text(series)}</title></rect>")
            at += length
        shapes.append(f'<rect x="{-low / span:.2%}" width="1" height="22" fill="#888"/>')
        label = f'role="img" aria-label="{_text(bar.caption)}"'
        return f'<svg width="100%" height="22" {label}>{"".join(shapes)}</svg>'

    size = 'width="11" height="11"'
    swatch = f'<span class="key"><svg {size}><rect {size} fill="{{}}"/></svg> {{}}</span>'
    used = [series for series in chart.colours if any(series in bar.parts for bar in chart.bars)]
    keys = " ".join(swatch.format(chart.colours[series], _text(series)) for series in used)
    header = [_text(chart.header[0]), "", _text(chart.header[1])]
    rows = [[_text(bar.label), picture(bar), _text(bar.caption)] for bar in chart.bars]
    legend = f"<p>{keys}</p>\n" if len(chart.colours) > 1 else ""
    return legend + _table('<table class="chart">', [header, *rows])
