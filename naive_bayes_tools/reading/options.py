"""The model and table options that the command and exercise files share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from naive_bayes import Classifier, Kind

from .plugins import make_estimator

CHOICES = {
    "unseen": ("error", "skip", "smooth"),
    "case": ("merge", "keep"),
    "decimal": (".", ","),
}


class Options(NamedTuple):
    """None means that an option was not given. docs/command.md explains each."""

    estimator: str | None = None
    prior: str | None = None
    unseen: str | None = None
    numeric: Sequence[str] = ()
    categorical: Sequence[str] = ()
    text: Sequence[str] = ()
    bernoulli: Sequence[str] = ()
    label: str | None = None
    header: bool | None = None
    counts: bool = False
    weight: str | None = None
    ignore: Sequence[str] = ()
    missing: Sequence[str] = ()
    encoding: str | None = None
    case: str | None = None
    decimal: str | None = None

    def gaps(self) -> set[str]:
        """Return the cell texts that mean a missing value."""
        return set(self.missing) if "" in self.missing else {"", "?", "NA", *self.missing}

    def usual_mark(self, separator: str) -> str:
        return self.decimal or ("," if separator == ";" else ".")

    def new_model(self, kinds: dict[str, Kind]) -> Classifier:
        return Classifier(
            make_estimator(self.estimator or "laplace:1"),
            prior=make_estimator(self.prior) if self.prior else None,
            features=kinds,
            unseen=self.unseen or "error",
        )
