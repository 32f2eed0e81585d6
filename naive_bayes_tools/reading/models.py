"""Get a model from a file: a table of examples, a table of counts, or a saved model."""

from __future__ import annotations

import re
from pathlib import Path

from naive_bayes import Classifier, NaiveBayesError

from ..common.wording import listing, located
from .counts import train_from_counts
from .datasets import Dataset
from .options import Options
from .plugins import describe, make_estimator, registered, same_estimator
from .tables import read_lines, rereadable


def is_saved_model(path: Path) -> bool:
    with rereadable(path).open("rb") as file:
        return (
            bool(re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"', file.read(100))) or path.suffix == ".json"
        )


def load_model(path: Path, options: Options) -> tuple[Classifier, str]:
    """Return the model, and one line that says what was read."""
    if is_saved_model(path):
        model, what = _open_saved(path, options), "a saved model"
    elif options.counts:
        model, what = train_from_counts(path, options), "counts"
    else:
        dataset = Dataset(path, options)
        return dataset.train(), dataset.summary()
    parts = f"classes: {listing(model.classes)}; features: {listing(model.features)}"
    return model, f"{path}: {what} of {model.class_counts().total} rows; {parts}"


def _open_saved(path: Path, options: Options) -> Classifier:
    named = {"estimator": options.estimator, "prior": options.prior}
    given = {role: make_estimator(spec) for role, spec in named.items() if spec}
    plugins = [*(load() for load in registered().values()), *map(type, given.values())]
    text = "".join(read_lines(path, None))
    with located(str(path)):
        model = Classifier.from_json(text, plugins)
        for role, estimator in given.items():
            if not same_estimator(estimator, saved := getattr(model, role)):
                raise NaiveBayesError(
                    f"its {role} is {describe(saved)}; train again to change that"
                )
        if options.numeric or options.categorical or options.text or options.bernoulli:
            raise NaiveBayesError("its feature kinds are fixed; train again to change them")
    model.unseen = options.unseen or model.unseen
    return model
