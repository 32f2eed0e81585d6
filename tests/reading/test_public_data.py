"""Public data sets, which are not ours to ship. NAIVE_BAYES_DATA names their folder."""

import os
import re
from pathlib import Path

import pytest
from support import ROOT

FOLDER = Path(os.environ.get("NAIVE_BAYES_DATA", ROOT.parent / "shared" / "data")).resolve()


def table(name):
    path = FOLDER / f"{name}.csv"
    if not path.exists():
        pytest.skip(f"NAIVE_BAYES_DATA has no {name}.csv")
    return path


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        ("car", "--prior mle", "1506 of 1728"),  # scikit-learn
        ("car", "", "1505 of 1728"),  # Weka
        ("car", "--estimator laplace:1/2", "1507 of 1728"),  # NLTK
        ("vote", "", "393 of 435"),  # Weka
        ("titanic", "--estimator mle", r"no +1364 +126\nyes +362 +349"),  # R e1071
    ],
)
def test_the_peers_counts(run, name, options, expected):
    assert re.search(expected, run(f"evaluate {options} --test", table(name), table(name)).out)


@pytest.mark.parametrize("name", ["car", "mushroom", "soybean", "titanic", "vote"])
def test_cross_validation_beats_the_commonest_class(run, name):
    labels = [line.rpartition(",")[2] for line in table(name).read_text("utf-8").splitlines()[1:]]
    right, rows = map(int, re.search(r"(\d+) of (\d+)", run("evaluate", table(name)).out).groups())
    assert rows == len(labels)
    assert right > max(map(labels.count, set(labels)))
