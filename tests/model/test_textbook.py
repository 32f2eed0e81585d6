"""Every worked example, factor by factor."""

import configparser
from fractions import Fraction

import pytest
from support import DATA, assert_exact

from estimators import MEstimate
from naive_bayes import (
    Bernoulli,
    Categorical,
    Classifier,
    Gaussian,
    Laplace,
    MaximumLikelihood,
    Multinomial,
)

BOOKS = configparser.ConfigParser()
BOOKS.read(DATA / "textbook.ini", encoding="utf-8")
ESTIMATORS = {"mle": MaximumLikelihood(), "laplace": Laplace(1), "m-estimate": MEstimate(1)}
KINDS = {
    "categorical": (Categorical(), str),
    "gaussian": (Gaussian(), float),
    "multinomial": (Multinomial(), str.split),
    "binary_multinomial": (Multinomial(), lambda text: set(text.split())),
    "bernoulli": (Bernoulli(), str.split),
}


def pairs(text):
    return dict(pair.split() for pair in text.split(", "))


def arrows(text):
    return [line.split(" -> ") for line in text.strip().splitlines()]


def check(actual, expected):
    if "." in expected:
        assert type(actual) is float
        assert actual == pytest.approx(float(expected), rel=1e-12, abs=0)
    else:
        assert_exact(actual, expected)


@pytest.mark.parametrize("name", BOOKS.sections())
def test_example(name):
    book = BOOKS[name]
    kinds = {n: KINDS[k] for n, k in (f.split(":") for f in book["features"].split(", "))}

    def row(text):
        return [convert(cell) for (_, convert), cell in zip(kinds.values(), text.split(", "))]

    model = Classifier(
        ESTIMATORS[book["estimator"]],
        prior=ESTIMATORS[book["prior"]],
        features={n: kind for n, (kind, _) in kinds.items()},
    )
    if "rows" in book:
        lines = arrows(book["rows"])
        model.fit([row(cells) for cells, _ in lines], [label for _, label in lines])
    else:
        lines = [(*head.split(), pairs(rest)) for head, rest in arrows(book["counts"])]
        counts = {c: {model.features[0]: {v: int(n) for v, n in t.items()}} for c, _, t in lines}
        model.fit_counts(counts, {label: int(size) for label, size, _ in lines})

    query = row(book["query"])
    working = model.explain(query)
    for key, results in {
        "priors": [model.priors(), {c: f.probability for c, f in working.priors.items()}],
        "joints": [model.joint(query), working.joint],
        "posteriors": [model.posterior(query), working.posterior],
        "log_joints": [model.log_joint(query), working.log_joint] if "log_joints" in book else [],
    }.items():
        for result in results:
            for label, expected in pairs(book[key]).items():
                check(result[label], expected)
    cells = dict(zip(kinds, query))
    for label, figures in arrows(book["likelihoods"]):
        for key, expected in pairs(figures).items():
            feature, value = (key, cells[key]) if key in kinds else ("text", key)
            check(model.likelihood(feature, value, label), expected)
            [shown] = [
                f for f in working.factors[label] if (f.feature, f.value) == (feature, value)
            ]
            check(
                1 - shown.probability if shown.relation == "lacks" else shown.probability, expected
            )
    for key in "mean", "variance":
        for label, figures in arrows(book.get(f"{key}s", "")):
            shown = {f.feature: getattr(f, key) for f in working.factors[label] if f.variance}
            assert_exact(shown, {name: Fraction(x) for name, x in pairs(figures).items()})
    assert model.classify(query) == book["prediction"]
    assert working.winners == (book["prediction"],)


def test_no_example_is_lost():
    assert len(BOOKS.sections()) == 16
