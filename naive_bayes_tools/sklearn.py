"""The classifier as a scikit-learn estimator. Only this module imports scikit-learn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from naive_bayes import Categorical, Classifier, Estimator, Gaussian, Kind, NaiveBayesError

from .reading.profiles import has_many_values

Array = Any  # whatever scikit-learn takes for one


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes the settings of `Classifier`, which is `model_` after `fit`.

    `features` names a frame's columns, or numbers an array's. A column that it leaves out is
    Gaussian if it holds fractions or many whole numbers, and else Categorical. Unseen values
    are skipped by default, because a fold may hold a rare value out.
    """

    def __init__(
        self,
        estimator: Estimator | None = None,
        *,
        prior: Estimator | None = None,
        features: Mapping[Any, Kind] | Kind | None = None,
        classes: Sequence[Any] | None = None,
        unseen: str = "skip",
    ) -> None:
        self.estimator = estimator
        self.prior = prior
        self.features = features
        self.classes = classes
        self.unseen = unseen

    def fit(self, X: Array, y: Array, sample_weight: Array = None) -> NaiveBayes:
        cells, y = validate_data(self, _unconverted(X), y, dtype=None, ensure_all_finite=False)
        check_classification_targets(y)
        rows = cells.tolist()
        weights = (
            [1] * len(rows) if sample_weight is None else numpy.asarray(sample_weight).tolist()
        )
        if numpy.shape(weights) != y.shape or not any(weights):
            raise NaiveBayesError("sample_weight needs one weight for each row, not all zero")
        # scikit-learn's scorers count on classes in sorted order.
        self.classes_ = numpy.unique(y if self.classes is None else self.classes)
        settings = {**self.get_params(deep=False), "features": self._kinds(rows, weights)}
        self.model_ = Classifier(**settings).fit(rows, y.tolist(), weights)
        return self

    def predict(self, X: Array) -> Array:
        rows = self._rows(X)
        return numpy.array(self.model_.predict(rows), dtype=self.classes_.dtype)

    def predict_proba(self, X: Array) -> Array:
        rows = self._rows(X)
        shares = self.model_.probabilities(rows)
        return numpy.array([[each.get(label, 0.0) for label in self.classes_] for each in shares])

    def _rows(self, X: Array) -> Any:
        check_is_fitted(self)
        settings = {"dtype": None, "ensure_all_finite": False, "reset": False}
        return validate_data(self, _unconverted(X), **settings).tolist()

    def _kinds(self, rows: list[list[Any]], weights: list[float]) -> Mapping[Any, Kind] | Kind:
        if not (self.features is None or isinstance(self.features, Mapping)):
            return self.features
        names = list(getattr(self, "feature_names_in_", range(self.n_features_in_)))
        stated = {
            names[key] if key in range(len(names)) else key: kind
            for key, kind in (self.features or {}).items()
        }
        if strangers := [key for key in stated if key not in names]:
            raise NaiveBayesError(f"features names {strangers}, but the columns are {names}")
        columns = zip(*(row for row, weight in zip(rows, weights) if weight))
        return {n: stated.get(n) or _kind(c, sum(weights)) for n, c in zip(names, columns)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        return tags


def _unconverted(X: Array) -> Array:
    """Keep each cell's own type: numpy would turn the numbers beside a string into strings."""
    if isinstance(X, (list, tuple)):
        return numpy.array(X, dtype=object)
    return X.astype(object) if hasattr(X, "iloc") else X


def _kind(cells: Sequence[Any], size: float) -> Kind:
    numbers = {cell for cell in cells if isinstance(cell, (int, float)) and cell == cell}
    if any(isinstance(cell, str) for cell in cells):
        return Categorical()
    measured = any(number % 1 for number in numbers) or has_many_values(len(numbers), size)
    return Gaussian() if measured else Categorical()
