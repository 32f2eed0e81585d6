"""Write files all together or not at all, even if the run is killed."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from naive_bayes import NaiveBayesError

_STAGING = ".writing-"


def replace_file(target: Path, text: str) -> None:
    """Put a text in place of one file, in one step."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=target.parent) as staging:
        os.replace(_staged(Path(staging, "new"), text, target), target)


def refuse_to_replace(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    inputs = [path for path in inputs if path.exists()]
    for target in filter(Path.exists, targets):
        if any(map(target.samefile, inputs)):
            raise NaiveBayesError(f"{target} is an input; choose another --output")
        if not target.is_file():
            raise NaiveBayesError(f"{target} is not a regular file; choose another --output")


def write_files(folder: Path, files: Mapping[str, str | None], inputs: Iterable[Path] = ()) -> None:
    """Write each text to its name under `folder`, or delete the file where the text is None.

    Every old file is set aside before any new one is put in, so the two are never seen together.
    If anything fails, the files are as they were; after a kill, `tidy` makes them so.
    """
    refuse_to_replace((folder / name for name in files), inputs)
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=folder))
    try:
        for number, (name, text) in enumerate(files.items()):
            if text is not None:
                _staged(staging / f"{number}.new", text, folder / name)
        plan = [[name, text is not None] for name, text in files.items()]
        os.replace(_staged(staging / "draft", json.dumps(plan), staging / "plan"), staging / "plan")
        for number, name in reversed([*enumerate(files)]):
            _move(folder / name, staging / f"{number}.old")
        for number, name in enumerate(files):
            _move(staging / f"{number}.new", folder / name)
        (staging / "plan").unlink()  # from here on the new files stand
    finally:
        _undo(folder, staging)


def tidy(folder: Path) -> None:
    """Undo whatever a killed run left half done."""
    for staging in folder.glob(f"{_STAGING}*"):
        _undo(folder, staging)


def _staged(path: Path, text: str, target: Path) -> Path:
    path.write_bytes(text.encode("utf-8"))
    if target.exists():
        shutil.copymode(target, path)
    return path


def _move(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)


def _undo(folder: Path, staging: Path) -> None:
    """Take the moves of a plan back. This too may be killed, and run again."""
    if (staging / "plan").exists():
        plan = list(enumerate(json.loads((staging / "plan").read_text("utf-8"))))
        for number, (name, is_written) in reversed(plan):
            if is_written and not (staging / f"{number}.new").exists():
                _move(folder / name, staging / f"{number}.new")
                (staging / f"{number}.new").touch()
        for number, (name, _) in plan:
            _move(staging / f"{number}.old", folder / name)
        (staging / "plan").unlink()
    shutil.rmtree(staging)
