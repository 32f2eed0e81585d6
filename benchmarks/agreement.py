"""Check posteriors against scikit-learn's, to 1e-9: `python -m benchmarks.agreement`."""

from __future__ import annotations

import random
from typing import Any

from sklearn.naive_bayes import BernoulliNB, CategoricalNB, ComplementNB, GaussianNB, MultinomialNB

from estimators import Complement, Uniform
from naive_bayes import Bernoulli, Classifier, Gaussian, Laplace, MaximumLikelihood, Multinomial

from .timing import require

WIDTH = 8


def gap(peer: Any, kinds: Any, matrix: Any, rows: Any, rng: random.Random) -> float:
    """Train both on the same weighted rows, and return the largest difference of a posterior."""
    labels = [rng.choice("ABC") for _ in rows]
    weights = [rng.choice([1, 1, 2, 0.5]) for _ in rows]
    estimator = Laplace(getattr(peer, "alpha", 1))
    prior = Uniform() if isinstance(peer, ComplementNB) else MaximumLikelihood()
    model = Classifier(estimator, prior=prior, features=kinds)
    model.fit(rows, labels, weights)
    theirs = peer.fit(matrix, labels, weights).predict_proba(matrix)
    pairs = (zip(model.posterior(row).values(), line) for row, line in zip(rows, theirs))
    return float(max(abs(float(mine) - other) for both in pairs for mine, other in both))


def gaps(seed: int) -> dict[str, float]:
    rng = random.Random(seed)
    alpha = rng.choice([1, 0.5, 0.01, 3])
    counts = [[rng.choice([0, 0, 0, 1, 1, 2, 3]) for _ in range(WIDTH)] for _ in range(200)]
    bags = [[dict(enumerate(row))] for row in counts]
    numbers = [[rng.gauss(i, 1 + i) for i in range(WIDTH)] for _ in counts]
    cases = [
        (CategoricalNB(alpha=alpha), None, counts, counts),
        (MultinomialNB(alpha=alpha), {0: Multinomial()}, counts, bags),
        (ComplementNB(alpha=alpha), Complement(), counts, bags),
        (BernoulliNB(alpha=alpha), {0: Bernoulli()}, counts, bags),
        (GaussianNB(var_smoothing=0), dict.fromkeys(range(WIDTH), Gaussian(0)), numbers, numbers),
    ]
    return {type(case[0]).__name__: gap(*case, rng) for case in cases}


if __name__ == "__main__":
    runs = [gaps(seed) for seed in range(10)]
    for name in runs[0]:
        print(f"{name}: posteriors differ by at most {max(run[name] for run in runs):.1e}")
        require(all(run[name] <= 1e-9 for run in runs), f"agreement with {name}")
