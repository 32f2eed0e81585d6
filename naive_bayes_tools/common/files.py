"""Write files all together or not at all."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from naive_bayes import NaiveBayesError


def write_files(folder: Path, files: Mapping[str, str | None], inputs: Iterable[Path] = ()) -> None:
    """Write each text to its name under `folder`, or delete the file where the text is None.

    If anything fails, the files are as they were. None of `inputs` is ever replaced.
    """
    targets = [folder / name for name in files]
    inputs = [path for path in inputs if path.exists()]
    for target in filter(Path.exists, targets):
        if any(map(target.samefile, inputs)):
            raise NaiveBayesError(f"{target} is an input; choose another --output")
        if not target.is_file():
            raise NaiveBayesError(f"{target} is not a regular file; choose another --output")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as staging:
        steps = [
            (t, Path(staging, f"{i}.new"), Path(staging, f"{i}.old")) for i, t in enumerate(targets)
        ]
        for (target, new, old), text in zip(steps, files.values()):
            if text is not None:
                new.write_bytes(text.encode("utf-8"))
            if target.exists():
                shutil.copy2(target, old)
                if text is not None:
                    shutil.copymode(target, new)
        _swap(steps)


def _swap(steps: list[tuple[Path, Path, Path]]) -> None:
    done = []
    try:
        for target, new, old in steps:
            _put(new, target)
            done.append((target, old))
    except BaseException:
        for target, old in done:
            _put(old, target)
        raise


def _put(source: Path, target: Path) -> None:
    if source.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        os.replace(source, target)
    else:
        target.unlink(missing_ok=True)
