"""Read and write INI, with errors that name the line."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from naive_bayes import NaiveBayesError

from ..common.wording import located, pick, shorten, unknown
from ..reading.lines import read_lines

_YES = {"yes": True, "no": False, "true": True, "false": False, "1": True, "0": False}


class Section:
    """One [section]. Keys are in lower case, with _ for -."""

    def __init__(self, path: Path, title: str, line: int) -> None:
        self.path, self.title, self._lines = path, title, {"": line}
        self.values: dict[str, str] = {}

    def add(self, key: str, value: str, line: int) -> None:
        if key in self.values:
            raise NaiveBayesError(f"{key} is already set on line {self._lines[key]}")
        self.values[key], self._lines[key] = value, line

    def at(self, key: str = "") -> AbstractContextManager[None]:
        """Make errors inside name the line of this key, or else of the section."""
        return located(f"{self.path}, line {self._lines.get(key, self._lines[''])} [{self.title}]")

    def allow(self, keys: Iterable[str]) -> None:
        keys = list(keys)
        for key in self.values:
            if key not in keys:
                with self.at(key):
                    raise unknown("key", key, keys)

    def required(self, key: str) -> str:
        if not self.values.get(key):
            with self.at(key):
                raise NaiveBayesError(f"the line '{key} = ...' is missing")
        return self.values[key]

    def choice(self, key: str, choices: Iterable[str]) -> str | None:
        with self.at(key):
            return (
                pick(f"value of {key}", self.values[key], choices) if key in self.values else None
            )

    def flag(self, key: str) -> bool | None:
        return _YES.get(self.choice(key, _YES) or "")

    def whole(self, key: str, most: int) -> int | None:
        text = self.values.get(key)
        if text is not None and not (re.fullmatch("[0-9]{1,4}", text) and 1 <= int(text) <= most):
            with self.at(key):
                raise NaiveBayesError(f"{key} is a whole number from 1 to {most}, not {text!r}")
        return None if text is None else int(text)

    def items(self, key: str) -> list[str]:
        if key not in self.values:
            return []
        cells = next(csv.reader([self.values[key]], skipinitialspace=True))
        return [cell.strip() for cell in cells] or [""]


def _key(text: str) -> str:
    return re.sub("[- ]", "_", text.strip().lower())


def read_ini(path: Path) -> list[Section]:
    """Read one line at a time, since configparser forgets the line that a key was on."""
    sections: list[Section] = []
    for number, line in enumerate(map(str.strip, read_lines(path, None)), 1):
        if not line or line[0] in "#;":
            continue
        heading = re.fullmatch(r"\[(.+)\]\s*([#;].*)?", line)
        entry = re.fullmatch("([^=:]+)[=:](.*)", line)
        with located(f"{path}, line {number}"):
            if heading:
                sections.append(Section(path, " ".join(heading[1].split()), number))
            elif entry and sections:
                sections[-1].add(_key(entry[1]), entry[2].strip(), number)
            else:
                raise NaiveBayesError(
                    f"expected [section], then key = value, not {shorten(line)!r}"
                )
    return sections


def joined(items: Iterable[str]) -> str:
    """Write what Section.items reads."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(items)
    return line.getvalue()


def ini_text(sections: Mapping[str, Mapping[str, str]]) -> str:
    return "\n".join(
        f"[{title}]\n" + "".join(f"{key} = {value}\n" for key, value in values.items())
        for title, values in sections.items()
    )
