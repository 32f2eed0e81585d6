"""An .xlsx workbook, through the optional openpyxl."""

from __future__ import annotations

import datetime
import io
import re
import warnings
from decimal import Decimal
from pathlib import Path
from typing import Any

from naive_bayes import NaiveBayesError

from ..lines import rereadable
from .source import Record, Source

MAX_CELLS = 5_000_000
_INSTALL = 'install it with: python3 -m pip install openpyxl; or save the sheet as "CSV UTF-8"'


def read_workbook(path: Path) -> Source:
    """Read the first visible sheet that holds anything."""
    values, formulas = _sheet(path, data_only=True), _sheet(path, data_only=False)
    if values.max_row * values.max_column > MAX_CELLS:
        raise NaiveBayesError(f"{path}: the sheet spans over {MAX_CELLS:,} cells; save it as CSV")
    records: list[Record] = []
    for line, row in enumerate(values.iter_rows(min_row=1, min_col=1), 1):
        for cell in row:
            unworked = cell.value is None and cell.data_type == "n"
            if unworked and formulas.cell(cell.row, cell.column).data_type == "f":
                problem = f"the formula in {cell.coordinate} has no stored result"
                fix = "open the workbook in a spreadsheet and save it"
                raise NaiveBayesError(f"{path}, workbook line {line}: {problem}; {fix}")
        records.append((line, [_text(cell.value, cell.number_format) for cell in row]))
    for merged in values.merged_cells.ranges:  # a cell that spans rows speaks for each
        column = merged.min_col - 1
        for _, cells in records[merged.min_row : merged.max_row]:
            cells[column] = records[merged.min_row - 1][1][column]
    which = f" (sheet {values.title!r})" if len(values.parent.worksheets) > 1 else ""
    return Source(f"workbook{which}", lambda: records)


def _sheet(path: Path, data_only: bool) -> Any:
    try:
        import openpyxl
    except ImportError:
        raise NaiveBayesError(f"{path}: reading a workbook needs openpyxl; {_INSTALL}") from None
    content = io.BytesIO(rereadable(path).read_bytes())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            book = openpyxl.load_workbook(content, data_only=data_only)
    except Exception as error:  # a damaged file may fail in zip, XML or openpyxl itself
        raise NaiveBayesError(f"{path}: this is not a whole .xlsx workbook: {error}") from None
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    filled = [sheet for sheet in shown if sheet.max_row > 1 or sheet["A1"].value is not None]
    if not filled:
        raise NaiveBayesError(f"{path}: the workbook is empty")
    return filled[0]


def _text(value: object, form: str) -> str:
    """Write a cell in full, with the final zeros and the % that the sheet shows."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if not isinstance(value, (int, float)):
        return str(value)
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if re.fullmatch("00+", form) and isinstance(value, int):  # a code such as 007
        return f"{value:0{len(form)}}"
    percent = "%" if form.endswith("%") else ""
    text = f"{number.scaleb(2) if percent else number:f}"
    shown = re.fullmatch(r"[#,0]*\.(0+)%?", form)
    if shown and len(text.partition(".")[2]) < len(shown[1]):
        text = f"{Decimal(text):.{len(shown[1])}f}"
    return text + percent
