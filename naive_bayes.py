# exact-naive-bayes 1.0.0
# SPDX-License-Identifier: MIT
"""Naive Bayes with exact answers, in one file that needs only the standard library.

Train on rows and their labels. This is example 4.1 of Li Hang's textbook:

>>> rows = list(zip([1] * 5 + [2] * 5 + [3] * 5, "SMMSSSMMLLLMMLL"))
>>> labels = [-1, -1, 1, 1, -1, -1, -1, 1, 1, 1, 1, 1, 1, 1, -1]
>>> model = Classifier(MaximumLikelihood()).fit(rows, labels)

A class's *joint* is its *prior* times one *likelihood* for each feature. The joints
add up to the *evidence*, and a joint over the evidence is a *posterior*.

>>> model.joint((2, "S"))
{-1: Fraction(1, 15), 1: Fraction(1, 45)}
>>> model.posterior((2, "S"))
{-1: Fraction(3, 4), 1: Fraction(1, 4)}
>>> model.classify((2, "S"))
-1

An estimator turns counts into probabilities, and `explain` shows how:

>>> print(Classifier(Laplace(1)).fit(rows, labels).explain((2, "S")))
class -1
  prior P(-1) = (6+1)/(15+2) = 7/17
  likelihood P(x[0] = 2 | -1) = (2+1)/(6+3) = 1/3
  likelihood P(x[1] = S | -1) = (3+1)/(6+3) = 4/9
  joint = 28/459, posterior = 28/43
class 1
  prior P(1) = (9+1)/(15+2) = 10/17
  likelihood P(x[0] = 2 | 1) = (3+1)/(9+3) = 1/3
  likelihood P(x[1] = S | 1) = (1+1)/(9+3) = 1/6
  joint = 5/153, posterior = 15/43
prediction: -1

Rows may be dicts, and categories, words and measurements mix in one model. None,
NaN and an absent key are missing values.

>>> mail = Classifier(features={"body": Multinomial(), "kb": Gaussian()})
>>> mail = mail.partial_fit([{"body": ["win", "cash"], "kb": 2.5}], ["spam"])
>>> mail = mail.partial_fit([{"body": ["lunch"], "kb": 1.5, "known": True}], ["ham"])
>>> mail.posterior({"body": ["cash", "cash"]})["spam"]
Fraction(64, 89)
>>> Classifier.from_json(mail.to_json()) == mail
True

Bad input raises NaiveBayesError or TypeError and leaves the model as it was. Threads
may query one model at once, provided that none is training it. Run this file to
check your copy against these examples.
"""

from __future__ import annotations

import math
import reprlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import chain, islice, repeat
from numbers import Rational, Real
from operator import add, getitem, itemgetter, lshift, mul, sub
from struct import Struct
from typing import Any, NamedTuple, Protocol, Union

__version__ = "1.0.0"
__all__ = [
    "Bernoulli",
    "Categorical",
    "Classifier",
    "Clue",
    "Estimator",
    "Explanation",
    "Factor",
    "Gaussian",
    "Kind",
    "Laplace",
    "LeftOut",
    "MaximumLikelihood",
    "Multinomial",
    "NaiveBayesError",
    "Tally",
]

Count = Union[int, Fraction]
Probability = Union[Fraction, float]  # a float only where a Gaussian density enters
Row = Union[Sequence[Any], Mapping[Any, Any]]

_CHUNK = 4096  # rows held in memory at a time while training
_BLOCK = 192  # rows of one class counted at a time: their cells fit the processor's cache
_MAX_WORDS = 200_000  # in one exact product, which by then has a million digits
_MAX_EXPONENT = 1000  # of a Decimal, which is tiny to write and huge to expand
_MAX_SAVED_BITS = 100_000  # of one integer in a saved model


class NaiveBayesError(ValueError):
    """The data are invalid, or the question has no answer."""


# === Numbers in ===


def _whole(number: Count) -> Count:
    return number.numerator if number.denominator == 1 else number


def _exact(number: Any, what: str) -> Count:
    """Return a number exactly, taking a float for the decimal that it prints as."""
    if type(number) is int:
        return number
    if isinstance(number, Rational):
        return _whole(Fraction(int(number.numerator), int(number.denominator)))
    if not isinstance(number, (Real, Decimal)):
        raise TypeError(f"{what} must be a number, not {_brief(number)}")
    decimal = Decimal(str(number))
    if not decimal.is_finite() or abs(decimal.adjusted()) > _MAX_EXPONENT:
        raise NaiveBayesError(f"{what} must be finite, within 1e±{_MAX_EXPONENT}, not {number}")
    return _whole(Fraction(*decimal.as_integer_ratio()))


def _amount(number: Any, what: str) -> Count:
    amount = _exact(number, what)
    if amount < 0:
        raise NaiveBayesError(f"{what} must be 0 or more, not {_show(amount)}")
    return amount


# === Estimators ===


class Tally(Mapping[Any, Count]):
    """A read-only mapping from each value of a domain to its count, 0 for any other.

    `total` sums the counts, and is an int only if all of them are; `seen` is how many
    are above zero. An estimator may keep what it derives from a tally in `cache`.

    >>> tally = Tally({"red": 2, "blue": 0})
    >>> tally["red"], tally["pink"], tally.total, tally.seen, len(tally)
    (2, 0, 2, 1, 2)
    """

    def __init__(self, counts: Mapping[Any, Count]) -> None:
        self._counts = {value: count for value, count in counts.items() if count}
        self._domain: Collection[Any] = set(counts)
        self._total: Count = sum(self._counts.values())
        self.cache: dict[Any, Any] = {}

    @classmethod
    def _view(cls, counts: dict[Any, Count], domain: Collection[Any], total: Count) -> Tally:
        tally = cls.__new__(cls)
        tally._counts, tally._domain, tally._total, tally.cache = counts, domain, total, {}
        return tally

    @property
    def total(self) -> Count:
        return self._total

    @property
    def seen(self) -> int:
        return len(self._counts)

    def __getitem__(self, value: object) -> Count:
        return self._counts.get(value, 0)

    def __contains__(self, value: object) -> bool:
        return value in self._domain

    def __iter__(self) -> Iterator[Any]:
        return iter(_sorted(self._domain))

    def __len__(self) -> int:
        return len(self._domain)

    def __repr__(self) -> str:
        return f"Tally({dict(self)})"


class Estimator(Protocol):
    """Any object that turns counts into a probability.

    It may also have `terms(value, tally)`, which returns the numerator and the
    denominator as a textbook writes them, such as ("2+1", "6+3"), or None.
    """

    def probability(self, value: Any, tally: Tally) -> Fraction:
        """Return P(value), or raise ZeroDivisionError where that is 0/0."""


class _Setting:
    """An object that is no more than its constructor's arguments."""

    def __eq__(self, other: object) -> bool:
        return bool(_identity(self) == _identity(other))

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        given = (f"{name}={value}" for name, value in vars(self).items() if value is not None)
        return f"{type(self).__name__}({', '.join(given)})"


class MaximumLikelihood(_Setting):
    """Estimate by relative frequency: count / total."""

    def probability(self, value: Any, tally: Tally) -> Fraction:
        return Fraction(tally[value], tally.total)

    def terms(self, value: Any, tally: Tally) -> tuple[str, str]:
        return _show(tally[value]), _show(tally.total)


class Laplace(_Setting):
    """Add λ ≥ 0 to each of the S counts: (count + λ) / (total + Sλ).

    >>> Laplace(0.1).probability("blue", Tally({"red": 2, "blue": 0}))
    Fraction(1, 22)
    """

    def __init__(self, lam: float | Fraction = 1) -> None:
        self.lam = _amount(lam, "λ")

    def probability(self, value: Any, tally: Tally) -> Fraction:
        return Fraction(tally[value] + self.lam, tally.total + len(tally) * self.lam)

    def terms(self, value: Any, tally: Tally) -> tuple[str, str]:
        above = f"{_show(tally[value])}+{_show(self.lam)}"
        return above, f"{_show(tally.total)}+{_show(len(tally) * self.lam)}"


# === Feature kinds ===


class Categorical(_Setting):
    """A cell is one value. `values` declares the domain, else it is the values seen."""

    def __init__(
        self, values: Iterable[Any] | None = None, *, estimator: Estimator | None = None
    ) -> None:
        self.values = None if values is None else _sorted(_distinct(values, "values"))
        self.estimator = None if estimator is None else _estimator(estimator)

    def _column(self, name: Any, estimator: Estimator) -> _Column:
        return _Values(name, self.estimator or estimator, self.values)


class _Text(_Setting):
    def __init__(
        self, vocabulary: Iterable[Any] | None = None, *, estimator: Estimator | None = None
    ) -> None:
        words = None if vocabulary is None else _distinct(vocabulary, "vocabulary")
        self.vocabulary = None if words is None else _sorted(words)
        self.estimator = None if estimator is None else _estimator(estimator)


class Multinomial(_Text):
    """A cell is tokens, or token → count; each known token is a factor P(word | class)."""

    def _column(self, name: Any, estimator: Estimator) -> _Column:
        return _WordCounts(name, self.estimator or estimator, self.vocabulary)


class Bernoulli(_Text):
    """A cell is tokens; each word of the vocabulary is a factor, present or absent.

    The estimator sees a word as a tally of documents with it (True) and without (False).
    """

    def _column(self, name: Any, estimator: Estimator) -> _Column:
        return _WordSets(name, self.estimator or estimator, self.vocabulary)


class Gaussian(_Setting):
    """A cell is a number, normal within each class. The variance divides by n - ddof."""

    def __init__(self, ddof: int = 1) -> None:
        self.ddof = _amount(ddof, "ddof")

    def _column(self, name: Any, estimator: Estimator) -> _Column:
        return _Measurements(name, estimator, self.ddof)


Kind = Union[Categorical, Multinomial, Bernoulli, Gaussian]


# === The classifier ===


class Classifier:
    """A naive Bayes model: its settings and its counts.

    `estimator` estimates every likelihood, and the prior unless `prior` is given.
    `features` maps a name or position to its kind; the others are Categorical(). To use
    sequences as rows of named features, name them all, in order. `classes` fixes the
    labels and their order. `unseen` decides a category outside the domain: "error",
    "skip" (drop the factor) or "smooth" (estimate it from a count of 0).
    """

    def __init__(
        self,
        estimator: Estimator = Laplace(1),  # noqa: B008
        *,
        prior: Estimator | None = None,
        features: Mapping[Any, Kind] | None = None,
        classes: Iterable[Any] | None = None,
        unseen: str = "error",
    ) -> None:
        self._estimator = _estimator(estimator)
        self._prior = estimator if prior is None else _estimator(prior)
        self._kinds = _kinds({} if features is None else features)
        self._named = not all(isinstance(name, int) for name in self._kinds)
        self._classes = None if classes is None else _distinct(classes, "classes")
        self.unseen = unseen
        self._labels = _Values(None, self._prior, self._classes)  # counted under class None
        self._columns = {name: self._new_column(name) for name in self._kinds}
        self._width = 0  # of the rows so far, if they were sequences of unnamed features

    # --- Reading the model ---

    @property
    def estimator(self) -> Estimator:
        return self._estimator

    @property
    def prior(self) -> Estimator:
        return self._prior

    @property
    def unseen(self) -> str:
        """The one setting that may be changed later: no count depends on it."""
        return self._unseen

    @unseen.setter
    def unseen(self, policy: str) -> None:
        if policy not in ("error", "skip", "smooth"):
            raise NaiveBayesError(f"unseen is 'error', 'skip' or 'smooth', not {_brief(policy)}")
        self._unseen = policy
        self._cache: _Scorer | None = None

    @property
    def classes(self) -> tuple[Any, ...]:
        """The labels, as declared or else sorted."""
        return self._classes or _sorted(self._labels.domain)

    @property
    def features(self) -> tuple[Any, ...]:
        """The feature names: declared names first, then the others sorted."""
        first = tuple(self._kinds) if self._named else ()
        return first + _sorted(self._columns.keys() - first)

    @property
    def kinds(self) -> dict[Any, Kind]:
        return {name: self._kinds.get(name, Categorical()) for name in self.features}

    def class_counts(self) -> Tally:
        """Return the number of rows in each class."""
        return Tally(self._labels.tally(None))

    def counts(self, feature: Any, label: Any) -> Tally:
        """Return one feature's counts in one class; a Gaussian has count, sum and squares."""
        return Tally(self._column(feature, label).tally(label))

    # --- Training ---

    def fit(
        self, rows: Iterable[Row], labels: Iterable[Any], weights: Iterable[Any] | None = None
    ) -> Classifier:
        """Train afresh. A weight counts its row that many times. Errors count rows from 0."""
        vars(self).update(vars(self._blank().partial_fit(rows, labels, weights)))
        return self

    def partial_fit(
        self, rows: Iterable[Row], labels: Iterable[Any], weights: Iterable[Any] | None = None
    ) -> Classifier:
        """Add rows to what the model has learnt."""
        return self._add(_Batch(self).read(rows, labels, weights))

    def forget(
        self, rows: Iterable[Row], labels: Iterable[Any], weights: Iterable[Any] | None = None
    ) -> Classifier:
        """Take rows out, leaving the model that never saw them.

        Rows that the counts cannot have held are refused.
        """
        batch, width = _Batch(self).read(rows, labels, weights), self._width
        self._add(batch, -1)
        try:
            self._check(batch)
        except NaiveBayesError as error:
            self._width = batch.width = width
            self._add(batch)
            raise _within("cannot forget rows that were never learnt", error) from None
        if not self._labels.counts:
            self._width = 0
            self._prune(list(self._columns))
        return self

    def fit_counts(
        self,
        counts: Mapping[Any, Mapping[Any, Mapping[Any, Any]]],
        class_counts: Mapping[Any, Any] | None = None,
    ) -> Classifier:
        """Train afresh from counts[label][feature][value]. Zero counts join the domain.

        `class_counts` is needed unless the categorical features agree on the class sizes.

        >>> income = {"yes": {"income": {"low": 0, "medium": 990, "high": 10}}}
        >>> Classifier().fit_counts(income).likelihood("income", "low", "yes")
        Fraction(1, 1003)
        """
        model = self._blank()
        batch = _Batch(model).read_counts(counts, class_counts)
        model._add(batch)._check(batch)
        vars(self).update(vars(model))
        return self

    def merge(self, other: Classifier) -> Classifier:
        """Return the model of both sets of rows. The settings must be the same."""
        if not isinstance(other, Classifier):
            raise TypeError(f"can only merge a Classifier, not {_brief(other)}")
        theirs = other._settings()
        for name, mine in self._settings().items():
            if _identity(mine) != _identity(theirs[name]):
                both = f"{mine!r:.200} and {theirs[name]!r:.200}"
                raise NaiveBayesError(f"cannot merge models that differ in {name}: {both}")
        if self._width and other._width and self._width != other._width:
            raise NaiveBayesError(f"cannot merge rows of {self._width} and {other._width} cells")
        _require_positions(self._width or other._width, {**self._columns, **other._columns})
        return self.__copy__()._add(_Batch.of(other))

    # --- Asking ---

    def priors(self) -> dict[Any, Fraction]:
        """Return P(class) for each class."""
        return {label: self._labels.likelihood(label, None) for label in self._scorer().labels}

    def likelihood(self, feature: Any, value: Any, label: Any) -> Probability:
        """Return P(feature = value | label): for text, of one word; for a Gaussian, a density."""
        column = self._column(feature, label)
        if not column.scores(value, self._unseen):
            raise NaiveBayesError(f"feature {feature!r} has no likelihood for {_brief(value)}")
        result: Probability = column.likelihood(value, label)
        return result

    def joint(self, row: Row) -> dict[Any, Probability]:
        """Return P(class, row) for each class. With a density it is a float, and may underflow."""
        scorer = self._scorer()
        return dict(zip(scorer.labels, map(_quotient, *scorer.products(row))))

    def log_joint(self, row: Row) -> dict[Any, float]:
        """Return the natural logarithm of each joint, -inf for 0."""
        scorer = self._scorer()
        return dict(zip(scorer.labels, map(_log, *scorer.products(row))))

    def posterior(self, row: Row) -> dict[Any, Probability]:
        """Return P(class | row) for each class. If every joint is 0 there is no answer."""
        scorer = self._scorer()
        return dict(zip(scorer.labels, _normalise(scorer.joints(row))))

    def winners(self, row: Row) -> tuple[Any, ...]:
        """Return every label with the highest joint. A tie is an exact one."""
        return self._scorer().winners(row)

    def classify(self, row: Row) -> Any:
        """Return the first of the winners."""
        return self._scorer().winners(row)[0]

    def predict(self, rows: Iterable[Row]) -> list[Any]:
        """Classify many rows."""
        winners, labels = self._scorer().winners, []
        for row in rows:
            try:
                labels.append(winners(row)[0])
            except (NaiveBayesError, TypeError) as error:
                raise _within(f"row {len(labels)} {_brief(row)}", error) from None
        return labels

    def explain(self, row: Row) -> Explanation:
        """Return the working for one row, also where every joint is 0."""
        scorer = self._scorer()
        tops, bottoms = scorer.products(row)
        joints = list(map(_exact_quotient, tops, bottoms))
        factors, left_out = scorer.factors(row)
        return Explanation(
            priors={label: self._labels.factor(label, None) for label in scorer.labels},
            factors=factors,
            left_out=left_out,
            joint=dict(zip(scorer.labels, map(_quotient, tops, bottoms))),
            log_joint=dict(zip(scorer.labels, map(_log, tops, bottoms))),
            posterior=dict(zip(scorer.labels, _normalise(joints))) if any(joints) else {},
            winners=_highest(scorer.labels, joints) if any(joints) else (),
        )

    def most_informative(self, n: int = 10) -> list[Clue]:
        """Return the n values or words whose likelihoods differ most between two classes.

        Those that rule a class out come first, with an infinite ratio.
        """
        if n < 0:
            raise NaiveBayesError(f"n must be 0 or more, not {n}")
        labels = self._scorer().labels
        ranked = chain.from_iterable(self._columns[name].clues(labels) for name in self.features)
        return sorted(ranked, key=lambda clue: (clue.ratio, clue.likelihood), reverse=True)[:n]

    # --- Saving, copying and comparing ---

    def to_json(self) -> str:
        """Return the whole model as JSON. Values keep their types, or are refused."""
        return _dump(self._settings(), _Batch.of(self))

    @classmethod
    def from_json(cls, text: str | bytes, plugins: Iterable[type] = ()) -> Classifier:
        """Rebuild a saved model. `plugins` lists the other estimator classes it may use."""
        return _load(cls, text, plugins)

    def __eq__(self, other: object) -> bool:
        return self._essence() == other._essence() if isinstance(other, Classifier) else False

    def __copy__(self) -> Classifier:
        return self._blank()._add(_Batch.of(self))  # shared counts would train together

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_cache": None}

    def __repr__(self) -> str:
        rows = _show(self._labels.tally(None).total)
        return f"<Classifier {self._estimator!r}: {rows} rows, {len(self._columns)} features>"

    # --- Behind the scenes ---

    def _settings(self) -> dict[str, Any]:
        return {
            "estimator": self._estimator,
            "prior": self._prior,
            "features": tuple(self._kinds.items()),
            "classes": self._classes,
            "unseen": self._unseen,
        }

    def _essence(self) -> tuple[Any, ...]:
        columns = {name: (c.table(), c.domain.keys()) for name, c in self._columns.items()}
        return _identity(self._settings()), self.classes, self._labels.counts, columns

    def _blank(self) -> Classifier:
        blank = object.__new__(type(self))
        Classifier.__init__(blank, **{**self._settings(), "features": self._kinds})
        return blank

    def _new_column(self, name: Any) -> _Column:
        if name in self._kinds:
            return self._kinds[name]._column(name, self._estimator)
        return _Undeclared(name, self._estimator)

    def _column(self, feature: Any, label: Any) -> _Column:
        if feature not in self._columns:
            raise NaiveBayesError(f"unknown feature {_brief(feature)}; {_known(self._columns)}")
        if label not in self._labels.domain:
            raise NaiveBayesError(f"unknown class {_brief(label)}; {_known(self._labels.domain)}")
        return self._columns[feature]

    def _scorer(self) -> _Scorer:
        if self._cache is None:
            self._cache = _Scorer(self)
        return self._cache

    def _add(self, batch: _Batch, sign: int = 1) -> Classifier:
        self._cache = None
        self._width = batch.width or self._width
        self._labels.keep(batch.kept_classes)
        self._labels.add(None, batch.sizes, sign)
        for name, table in batch.tables.items():
            if name not in self._columns:
                self._columns[name] = self._new_column(name)
            column = self._columns[name]
            column.keep(batch.kept.get(name, ()))
            for label, counts in table.items():
                column.add(label, counts, sign)
        self._prune(batch.tables)
        return self

    def _prune(self, names: Iterable[Any]) -> None:
        """Drop those features that nothing is known of, unless they are declared or positions."""
        for name in names:
            positional = isinstance(name, int) and 0 <= name < self._width
            if not (self._columns[name].domain or name in self._kinds or positional):
                del self._columns[name]

    def _check(self, batch: _Batch) -> None:
        """Raise unless the counts that `batch` touched could have come from real rows."""
        sizes = self._labels.tally(None)
        for label in batch.sizes:
            if sizes[label] < 0:
                raise NaiveBayesError(f"class {label!r} would have {_show(sizes[label])} rows")
            for name, column in self._columns.items():
                column.check(label, batch.tables.get(name, {}).get(label, ()), sizes[label])


# === Explanations ===


class Factor(NamedTuple):
    """A prior or a likelihood, with the numbers that it comes from."""

    feature: Any  # None in a prior
    relation: str  # "=" a value, "has" a word or "lacks" a word
    value: Any
    probability: Probability | None  # None for a 0/0 that a zero elsewhere made harmless
    log: float  # of the probability, which it outlives when a density underflows
    count: Count  # type: ignore[assignment]
    total: Count
    size: int  # S, the number of values in the domain
    terms: tuple[str, str] | None = None  # numerator and denominator, unreduced
    power: int = 1  # how often a word occurs
    mean: Fraction | None = None
    variance: Fraction | None = None
    note: str = ""

    @property
    def event(self) -> str:
        """What is likely, as in "wind = weak"."""
        name = f"x[{self.feature}]" if isinstance(self.feature, int) else self.feature
        return f"{name} {self.relation} {self.value}"

    def __str__(self) -> str:
        steps = ["undefined" if self.probability is None else _show(self.probability, self.log)]
        if self.terms:
            steps.insert(0, "/".join(t if t.isdigit() else f"({t})" for t in self.terms))
        if self.mean is not None and self.variance is not None:
            steps.insert(0, f"normal(mean {_show(self.mean)}, variance {_show(self.variance)})")
        remarks = [f"{self.power} times" * (self.power > 1), self.note]
        return ", ".join([" = ".join(dict.fromkeys(steps)), *filter(None, remarks)])


class LeftOut(NamedTuple):
    """Something in a row that gave no factor."""

    feature: Any
    value: Any
    reason: str  # "missing", "unseen", "unknown feature", "unknown word" or "no spread"


class Explanation(NamedTuple):
    """The working for one row, by class. If every joint is 0, the last two are empty."""

    priors: dict[Any, Factor]
    factors: dict[Any, tuple[Factor, ...]]
    left_out: tuple[LeftOut, ...]
    joint: dict[Any, Probability]
    log_joint: dict[Any, float]
    posterior: dict[Any, Probability]
    winners: tuple[Any, ...]

    def __str__(self) -> str:
        lines = []
        for label, factors in self.factors.items():
            lines += [f"class {label}", f"  prior P({label}) = {self.priors[label]}"]
            lines += _first(20, [f"  likelihood P({f.event} | {label}) = {f}" for f in factors])
            joint = _show(self.joint[label], self.log_joint[label])
            posterior = _show(self.posterior[label]) if self.posterior else "0/0"
            lines.append(f"  joint = {joint}, posterior = {posterior}")
        lines += _first(10, [f"left out of {f!r}: {v!r} ({why})" for f, v, why in self.left_out])
        answer = " or ".join(map(str, self.winners)) if self.winners else "none, every joint is 0"
        return "\n".join([*lines, f"prediction: {answer}"])

    def __repr__(self) -> str:
        return f"<Explanation of {self.winners}>"  # its fractions may be too long to print


class Clue(NamedTuple):
    """A value that is `ratio` times as likely in class `label` as in class `against`."""

    feature: Any
    value: Any
    label: Any
    against: Any
    ratio: Probability
    likelihood: Fraction  # in class `label`


# === Counting rows ===


class _Batch:
    """Counts on their way into or out of a model, which stays untouched until all are good."""

    def __init__(self, model: Classifier) -> None:
        self.model = model
        self.width = model._width
        self.sizes: dict[Any, Count] = {}
        # feature → label → value → count
        self.tables: dict[Any, dict[Any, Any]] = defaultdict(lambda: defaultdict(Counter))
        self.kept: dict[Any, set[Any]] = {}  # feature → values that need no count to belong
        self.kept_classes: set[Any] = set()

    @classmethod
    def of(cls, model: Classifier) -> _Batch:
        batch = cls(model)
        batch.sizes, batch.kept_classes = model._labels.counts.get(None, {}), model._labels.kept
        batch.tables = {name: column.table() for name, column in model._columns.items()}
        batch.kept = {name: column.kept for name, column in model._columns.items()}
        return batch

    def read(
        self, rows: Iterable[Row], labels: Iterable[Any], weights: Iterable[Any] | None
    ) -> _Batch:
        if not isinstance(rows, (list, tuple)):  # a generator may refill one row object
            rows = (row.copy() if isinstance(row, (list, dict)) else row for row in rows)
        streams = {"rows": iter(rows), "labels": iter(labels)}
        if weights is not None:
            streams["weights"] = iter(weights)
        start = 0
        while True:
            chunks = [list(islice(stream, _CHUNK)) for stream in streams.values()]
            size = min(map(len, chunks))
            if size < max(map(len, chunks)):
                short = next(name for name, c in zip(streams, chunks) if len(c) == size)
                ending = f"the {short} run out after {start + size}"
                raise NaiveBayesError(f"{' and '.join(streams)} differ in length: {ending}")
            self.count_or_locate(start, chunks)
            if size < _CHUNK:
                return self
            start += size

    def count_or_locate(self, start: int, chunks: list[list[Any]]) -> None:
        width = self.width
        try:
            self.count(*chunks)
        except (NaiveBayesError, TypeError):
            probe = _Batch(self.model)  # counting by column lost the place: go row by row
            probe.width = width
            for number, example in enumerate(zip(*chunks), start):
                try:
                    probe.count(*([part] for part in example))
                except (NaiveBayesError, TypeError) as error:
                    raise _within(f"row {number} {_brief(example[0])}", error) from None
            raise

    def count(self, rows: list[Any], labels: list[Any], weights: list[Any] | None = None) -> None:
        """Group the rows by class and turn each group into columns, which Counter counts in C."""
        groups: dict[Any, list[Any]] = defaultdict(list)
        shares: dict[Any, list[Count]] = defaultdict(list)
        if weights is None:
            for row, label in zip(rows, labels):
                groups[label].append(row)
        else:
            for row, label, weight in zip(rows, labels, map(_amount, weights, repeat("a weight"))):
                if weight:
                    groups[label].append(row)
                    shares[label].append(weight)
        for label, group in groups.items():
            self.count_class(label, len(group) if weights is None else sum(shares[label]))
            for start in range(0, len(group), _BLOCK):
                block = slice(start, start + _BLOCK)
                for name, cells, share in self.columns(group[block], shares[label][block]):
                    self.column(name).count(self.tables[name][label], cells, share)
        _require_positions(self.width, self.tables)

    def count_class(self, label: Any, size: Count) -> None:
        if _missing(label):
            raise NaiveBayesError("the label is missing")
        if self.model._classes is not None and label not in self.model._labels.domain:
            raise NaiveBayesError(f"undeclared class {label!r}; {_known(self.model._classes)}")
        self.sizes[label] = self.sizes.get(label, 0) + size

    def column(self, name: Any) -> _Column:
        return self.model._columns.get(name) or self.model._new_column(name)

    def columns(self, rows: list[Any], weights: Any) -> list[Any]:
        """Transpose rows into (feature, cells, weights)."""
        shapes = set(map(_is_mapping, set(map(type, rows))))
        if True not in shapes:
            for width in set(map(len, rows)):
                names = self.positions(width)
            return _transpose(names, rows, weights)
        if shapes != {True}:
            rows = [
                r if _is_mapping(type(r)) else dict(zip(self.positions(len(r)), r)) for r in rows
            ]
        keys = set().union(*rows)
        if len(keys) * len(rows) <= 4 * sum(map(len, rows)):
            order = tuple(keys)
            return _transpose(order, (map(row.get, order) for row in rows), weights)
        sparse = defaultdict(list)  # most keys are absent, so visit only those that are not
        for row, weight in zip(rows, weights or repeat(1)):
            for name, cell in row.items():
                sparse[name].append((cell, weight))
        return [(name, *zip(*pairs)) for name, pairs in sparse.items()]

    def positions(self, width: int) -> Sequence[Any]:
        """Return the features of a sequence with `width` cells."""
        model = self.model
        if model._named or (model._columns and not self.width and model._labels.counts):
            names: Sequence[Any] = _positions(model)
        else:
            self.width = self.width or width
            names = range(self.width)
            if not all(name in names for name in model._kinds):
                raise NaiveBayesError(f"features declares {list(model._kinds)}, beyond the row")
        return _fitting(names, width)

    def read_counts(self, counts: Mapping[Any, Any], sizes: Mapping[Any, Any] | None) -> _Batch:
        for label, features in _mapping(counts, "counts").items():
            for name, table in _mapping(features, f"counts[{label!r}]").items():
                place = f"counts[{label!r}][{name!r}]"
                for value, count in _mapping(table, place).items():
                    self.count_value(name, label, value, _amount(count, f"{place}[{value!r}]"))
        for label in {**counts, **_mapping(sizes or {}, "class_counts")}:
            if sizes is not None and label not in sizes:
                raise NaiveBayesError(f"class_counts lacks the class {label!r}")
            size = self.derive_size(label) if sizes is None else sizes[label]
            self.count_class(label, _amount(size, f"class_counts[{label!r}]"))
            for name, table in self.tables.items():
                self.column(name).set_size(table[label], self.sizes[label])
        self.kept_classes = {label for label, size in self.sizes.items() if not size}
        for name, kept in self.kept.items():
            kept.difference_update(*self.tables[name].values())
        if self.tables.keys() | self.model._kinds == set(range(len(self.tables))):
            self.width = len(self.tables)
        return self

    def count_value(self, name: Any, label: Any, value: Any, count: Count) -> None:
        column = self.column(name)
        counts = self.tables[name][label]
        if count:
            column.count_value(counts, value, count)
        elif column.admits(value):
            self.kept.setdefault(name, set()).add(value)

    def derive_size(self, label: Any) -> Count:
        sizes = {n: self.column(n).size(table.get(label, {})) for n, table in self.tables.items()}
        agreed = {size for size in sizes.values() if size is not None}
        if len(agreed) != 1:
            said = ", ".join(f"{n!r} has {s}" for n, s in sizes.items() if s is not None)
            why = said or "no feature is categorical"
            raise NaiveBayesError(
                f"cannot tell the size of class {label!r} ({why}); give class_counts"
            )
        return agreed.pop()


def _transpose(names: Sequence[Any], rows: Iterable[Any], weights: Any) -> list[Any]:
    cells: list[Any] = []
    for row in rows:
        cells.extend(row)
    return [(name, cells[i :: len(names)], weights) for i, name in enumerate(names)]


# === One column of counts for each feature ===


class _Column:
    """One feature's counts by class. The classifier uses every kind through these methods.

    `costs` and `ratios` return functions that give a cell's factor in all classes at once,
    roughly and exactly; `factors` gives the same for people. No cell is a missing one.
    """

    relation = "="
    repeats = False  # whether the same cells recur, so that their factors are worth keeping

    def __init__(self, name: Any, estimator: Estimator, declared: Iterable[Any] | None = None):
        self.name, self.estimator, self.closed = name, estimator, declared is not None
        self.counts: dict[Any, dict[Any, Count]] = {}  # label → value → count, never 0
        self.totals: dict[Any, Count] = {}
        self.kept: set[Any] = set()  # values that need no count to be in the domain
        self.domain: dict[Any, int] = {}  # value → classes that have it, plus 1 if kept
        self.keep(declared or ())

    def admits(self, value: Any) -> bool:
        """Say whether training counts this value; raise if it is an error."""
        raise NotImplementedError

    def count(self, into: Counter[Any], cells: Sequence[Any], weights: Any) -> None:
        """Count cells, which have `weights` unless that is empty."""
        raise NotImplementedError

    def ratios(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[Any]]:
        """Return cell → its factor's numerator in each class, then its denominator in each."""
        raise NotImplementedError

    def costs(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[int]]:
        """Return cell → -ln of its factor in each class, in units of 2**-_FINE."""
        ratio, k = self.ratios(labels, unseen), len(labels)
        return lambda cell: list(_costs((parts := ratio(cell))[:k], parts[k:]))

    def factors(self, cell: Any, label: Any, unseen: str) -> list[Factor]:
        return [self.factor(cell, label)] if self.scores(cell, unseen) else []

    def left_out(self, cell: Any, unseen: str) -> list[LeftOut]:
        return [] if self.scores(cell, unseen) else [LeftOut(self.name, cell, "unseen")]

    def scores(self, value: Any, unseen: str) -> bool:
        """Say whether a query gets a factor for this value; raise if it is an error."""
        return value in self.domain

    def count_value(self, into: Counter[Any], value: Any, count: Count) -> None:
        if self.admits(value):
            into[value] += count  # type: ignore[assignment]

    def size(self, counts: Mapping[Any, Count]) -> Count | None:
        """Return how many rows these counts came from, if they tell."""
        return None

    def set_size(self, counts: dict[Any, Count], size: Count) -> None:
        """Complete a class's count table with the size of the class."""

    def screen(self, counts: Counter[Any], known: int) -> None:
        """Vet each value once, not each cell: those that came after the first `known`."""
        for value in list(islice(reversed(counts), len(counts) - known)):
            if not self.admits(value):
                counts.pop(value)

    def keep(self, values: Iterable[Any]) -> None:
        for value in values:
            if value not in self.kept:
                self.kept.add(value)
                self.domain[value] = self.domain.get(value, 0) + 1

    def add(self, label: Any, changes: Mapping[Any, Count], sign: int) -> None:
        counts, domain = self.counts.setdefault(label, {}), self.domain
        for value, change in changes.items():
            old = counts.get(value, 0)
            new = counts[value] = old + sign * change
            if not (old and new):
                domain[value] = domain.get(value, 0) + bool(new) - bool(old)
                if not new:
                    del counts[value]
                if not domain[value]:
                    del domain[value]
        self.totals[label] = self.totals.get(label, 0) + sign * sum(changes.values())
        if not counts:
            del self.counts[label], self.totals[label]

    def table(self) -> dict[Any, dict[Any, Count]]:
        """Return all the counts, in the form that `add` takes."""
        return self.counts

    def check(self, label: Any, values: Iterable[Any], size: Count) -> None:
        """Raise if no `size` rows could give this class's counts, of which `values` changed."""
        counts = self.counts.get(label, {})
        for value in values:
            if counts.get(value, 0) < 0:
                raise self.error(f"the count of {_brief(value)} in class {label!r} is below 0")
        if (counts and not size) or (self.size(counts) or 0) > size:
            raise self.error(f"class {label!r} has more counts than its {_show(size)} rows")

    def error(self, message: str) -> NaiveBayesError:
        return NaiveBayesError(f"feature {self.name!r}: {message}")

    def tally(self, label: Any) -> Tally:
        return Tally._view(self.counts.get(label, {}), self.domain, self.totals.get(label, 0))

    def estimate(self, value: Any, tally: Tally) -> Fraction | None:
        """Ask the estimator and check its answer. None is 0/0."""
        try:
            result = self.estimator.probability(value, tally)
        except ZeroDivisionError:
            return None
        except ValueError as error:
            problem = f"failed: {error}"
        else:
            if isinstance(result, Rational) and 0 <= result.numerator <= result.denominator:
                return result if type(result) is Fraction else Fraction(_exact(result, "it"))
            problem = f"returned {_brief(result)}, not a rational number from 0 to 1"
        place = "the prior" if self.name is None else f"feature {self.name!r}"
        who = type(self.estimator).__name__
        raise NaiveBayesError(f"{place}, value {_brief(value)}: the estimator {who} {problem}")

    def estimate_all(self, values: Sequence[Any], tally: Tally) -> tuple[list[int], list[int]]:
        """Return numerators and denominators, not always reduced, with 1/0 standing for 0/0."""
        if type(self.estimator) in (Laplace, MaximumLikelihood) and type(tally.total) is int:
            # Both formulas, multiplied through by λ's denominator to stay in integers.
            extra, scale = getattr(self.estimator, "lam", 0).as_integer_ratio()
            get: Any = tally._counts.get
            below = tally.total * scale + len(tally) * extra
            if below:
                return [get(value, 0) * scale + extra for value in values], [below] * len(values)
        results = [self.estimate(value, tally) for value in values]
        pairs = [(1, 0) if result is None else result.as_integer_ratio() for result in results]
        return [top for top, _ in pairs], [bottom for _, bottom in pairs]

    def factor(self, value: Any, label: Any) -> Factor:
        return self.describe(value, self.tally(label))

    def describe(self, value: Any, tally: Tally) -> Factor:
        result = self.estimate(value, tally)
        write = getattr(self.estimator, "terms", None)
        terms = write(value, tally) if write and result is not None else None
        log = math.nan if result is None else _log(*result.as_integer_ratio())
        counts = _whole(tally[value]), _whole(tally.total), len(tally)
        return Factor(self.name, self.relation, value, result, log, *counts, terms)

    def likelihood(self, value: Any, label: Any) -> Any:
        factor = self.factor(value, label)
        if factor.probability is None:
            raise _undefined(factor, label)
        return factor.probability

    def clues(self, labels: Sequence[Any]) -> Iterator[Clue]:
        tallies = {label: self.tally(label) for label in labels if self.informs(label)}
        for value in _sorted(self.domain) if len(tallies) > 1 else ():
            odds = {label: self.presence(value, label, tally) for label, tally in tallies.items()}
            low, *_, high = sorted(odds, key=odds.__getitem__)
            if odds[high]:
                ratio = odds[high] / odds[low] if odds[low] else math.inf
                yield Clue(self.name, value, high, low, ratio, odds[high])

    def informs(self, label: Any) -> bool:
        return label in self.counts

    def presence(self, value: Any, label: Any, tally: Tally) -> Any:
        return self.estimate(value, tally)


class _Values(_Column):
    """A Categorical feature, or the labels."""

    repeats = True

    def admits(self, value: Any) -> bool:
        if self.closed and value not in self.domain and not _missing(value):
            raise self.error(f"{_brief(value)} is not a declared value; {_known(self.domain)}")
        return not _missing(value)

    def count(self, into: Counter[Any], cells: Sequence[Any], weights: Any) -> None:
        known = len(into)
        try:
            if not weights:
                into.update(cells)
            else:
                for cell, weight in zip(cells, weights):
                    into[cell] += weight
        except TypeError:
            _require_hashable(self.name, cells)
            raise
        if len(into) > known:
            self.screen(into, known)

    def size(self, counts: Mapping[Any, Count]) -> Count:
        return sum(counts.values())

    def scores(self, value: Any, unseen: str) -> bool:
        _require_hashable(self.name, [value])
        if value in self.domain or _missing(value):
            return value in self.domain
        if unseen == "error":
            ways = "declare it with Categorical(values=...), or set unseen to 'skip' or 'smooth'"
            raise self.error(f"unseen value {_brief(value)}; {_known(self.domain)}; {ways}")
        return unseen == "smooth" and bool(self.domain)

    def ratios(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[Any]]:
        tallies = [self.tally(label) for label in labels]

        def ratio(cell: Any) -> list[int]:
            if not self.scores(cell, unseen):
                return [1] * (2 * len(labels))
            tops, bottoms = zip(*[self.estimate_all([cell], tally) for tally in tallies])
            return [*chain(*tops, *bottoms)]

        return ratio


class _Undeclared(_Values):
    """A feature taken to be Categorical, until it looks like a measurement."""

    def admits(self, value: Any) -> bool:
        inexact = not isinstance(value, (str, Rational)) and isinstance(value, (Real, Decimal))
        if inexact and not _missing(value) and not float(value).is_integer():
            ways = "declare the feature as Gaussian(), or as Categorical() to count it"
            raise self.error(f"{value} is not a whole number; {ways}")
        return not _missing(value)

    def scores(self, value: Any, unseen: str) -> bool:
        return self.admits(value) and super().scores(value, unseen)


class _Unknown(_Values):
    """Stands in for a feature that a query names and the model lacks."""

    repeats = False

    def __init__(self, name: Any, estimator: Estimator, features: Collection[Any]) -> None:
        super().__init__(name, estimator)
        self.features = features

    def scores(self, value: Any, unseen: str) -> bool:
        if unseen == "error" and not _missing(value):
            what = f"unknown feature {self.name!r} (value {_brief(value)})"
            raise NaiveBayesError(f"{what}; {_known(self.features)}; or set unseen to 'skip'")
        return False

    def left_out(self, cell: Any, unseen: str) -> list[LeftOut]:
        self.scores(cell, unseen)
        return [LeftOut(self.name, cell, "unknown feature")]


class _Words(_Column):
    """What the two kinds of text share."""

    relation = "has"

    def admits(self, value: Any) -> bool:
        return value in self.domain if self.closed else not _missing(value)

    def bag(self, cell: Any) -> Counter[Any]:
        """Return a cell as token → count."""
        if _missing(cell):
            return Counter()
        if isinstance(cell, (str, bytes)) or not isinstance(cell, Collection):
            wanted = "a list of tokens, such as text.split()"
            raise TypeError(f"feature {self.name!r}: expected {wanted}, not {_brief(cell)}")
        if not isinstance(cell, Mapping):
            try:
                return Counter(cell)
            except TypeError:
                _require_hashable(self.name, cell)
                raise
        bag: Counter[Any] = Counter()
        for word, given in cell.items():
            count = _amount(given, f"feature {self.name!r}: the count of {_brief(word)}")
            if not isinstance(count, int):
                raise self.error(f"the count of {_brief(word)} is not a whole number: {given}")
            if count:
                bag[word] = count
        return bag

    def left_out(self, cell: Any, unseen: str) -> list[LeftOut]:
        unknown = [word for word in self.bag(cell) if word not in self.domain]
        return [LeftOut(self.name, word, "unknown word") for word in unknown]

    def word_costs(self, compute: Callable[[list[Any]], list[Iterable[int]]]) -> Any:
        """Return a function that adds up the costs of words, each taken `counts` times if given.

        `compute` gives some words' costs in each class. It is called on demand, so that
        learning one row stays cheap. A word's costs are kept as 128-bit lanes of one integer.
        """
        table: dict[Any, int] = {}
        domain = self.domain

        def total(words: Collection[Any], start: list[int], counts: Any = None) -> list[int]:
            shifts = range(0, 128 * len(start), 128)
            if len(table) < len(domain):
                # Once an eighth is in use, the rest costs less than looking for gaps each time.
                wanted = domain if 8 * len(table) > len(domain) else set(words)
                new = [word for word in wanted if word in domain and word not in table]
                packed: Iterable[int] = repeat(0)
                for costs, shift in zip(compute(new), shifts):
                    packed = [*map(add, packed, map(lshift, costs, repeat(shift)))]
                table.update(zip(new, packed))
            if (len(words) if counts is None else sum(counts)) > _MAX_FACTORS:
                raise OverflowError
            found = map(table.get, words, repeat(0))
            lanes = sum(found if counts is None else map(mul, found, counts))
            lanes += sum(map(lshift, start, shifts))
            return [(lanes >> shift) % 2**128 for shift in shifts]

        return total


class _WordCounts(_Words):
    """A Multinomial feature."""

    def count(self, into: Counter[Any], cells: Sequence[Any], weights: Any) -> None:
        known = len(into)
        if not weights and set(map(type, cells)) <= {list, tuple}:
            try:
                into.update(chain.from_iterable(cells))
            except TypeError:
                _require_hashable(self.name, chain.from_iterable(cells))
                raise
        else:
            for cell, weight in zip(cells, weights or repeat(1)):
                for word, count in self.bag(cell).items():
                    into[word] += count * weight
        self.screen(into, known)

    def known(self, cell: Any) -> dict[Any, int]:
        return {word: count for word, count in self.bag(cell).items() if word in self.domain}

    def costs(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[int]]:
        tallies = [self.tally(label) for label in labels]
        total = self.word_costs(lambda new: [_costs(*self.estimate_all(new, t)) for t in tallies])
        start = [0] * len(labels)

        def cost(cell: Any) -> Any:
            if type(cell) is list or type(cell) is tuple:
                return total(cell, start)
            bag = self.bag(cell)
            return total(bag, start, bag.values())

        return cost

    def ratios(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[Any]]:
        tallies = [self.tally(label) for label in labels]

        def ratio(cell: Any) -> list[int]:
            bag = self.known(cell)
            if sum(bag.values()) > _MAX_WORDS:
                raise self.error(f"an exact result is limited to {_MAX_WORDS:,} words")
            tops, bottoms = zip(*[self.estimate_all(list(bag), tally) for tally in tallies])
            return [_product(zip(bases, bag.values())) for bases in tops + bottoms]

        return ratio

    def factors(self, cell: Any, label: Any, unseen: str) -> list[Factor]:
        tally = self.tally(label)
        return [self.describe(w, tally)._replace(power=n) for w, n in self.known(cell).items()]


class _WordSets(_Words):
    """A Bernoulli feature. In its tables, the word None counts the documents.

    A word's factor depends on its count alone, so `spectra` (how many words have each
    count) gives the product over the vocabulary without a pass over the vocabulary.
    """

    def __init__(self, name: Any, estimator: Estimator, declared: Iterable[Any] | None) -> None:
        super().__init__(name, estimator, declared)
        self.documents: dict[Any, Count] = {}
        self.spectra: dict[Any, dict[Count, int]] = {}

    def count(self, into: Counter[Any], cells: Sequence[Any], weights: Any) -> None:
        documents = into.pop(None, 0)
        known = len(into)
        for cell, weight in zip(cells, weights or repeat(1)):
            documents += 0 if _missing(cell) else weight
            for word in self.bag(cell):
                into[word] += weight
        self.screen(into, known)
        into[None] = documents

    def set_size(self, counts: dict[Any, Count], size: Count) -> None:
        counts[None] = size

    def add(self, label: Any, changes: Mapping[Any, Count], sign: int) -> None:
        words = dict(changes)
        self.documents[label] = self.documents.get(label, 0) + sign * words.pop(None, 0)
        counts, spectrum = self.counts.get(label, {}), self.spectra.setdefault(label, {})
        for word, change in words.items():
            old = counts.get(word, 0)
            for count, step in (old, -1), (old + sign * change, 1):
                spectrum[count] = spectrum.get(count, 0) + step
                if not (count and spectrum[count]):
                    del spectrum[count]
        super().add(label, words, sign)

    def table(self) -> dict[Any, dict[Any, Count]]:
        return {c: {**self.counts.get(c, {}), None: n} for c, n in self.documents.items() if n}

    def check(self, label: Any, values: Iterable[Any], size: Count) -> None:
        super().check(label, values, size)
        if not max(self.spectra.get(label, ()), default=0) <= self.documents.get(label, 0) <= size:
            raise self.error(
                f"the word counts of class {label!r} do not fit its {_show(size)} rows"
            )

    def split(self, count: Count, label: Any) -> Tally:
        return Tally({True: count, False: self.documents.get(label, 0) - count})

    def by_count(self, label: Any) -> Callable[[Count], tuple[list[int], list[int]]]:
        """Return a word's count → the ratios for its absence (first) and its presence."""
        return lru_cache(None)(lambda n: self.estimate_all([False, True], self.split(n, label)))

    def spectrum(self, label: Any) -> Counter[Count]:
        unseen = len(self.domain) - len(self.counts.get(label, ()))
        return +Counter({**self.spectra.get(label, {}), 0: unseen})

    def costs(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[int]]:
        if len(self.domain) > _MAX_FACTORS:
            raise OverflowError

        def swap(label: Any, words: list[Any]) -> Iterator[int]:  # an absence for a presence
            tally, ratio = self.tally(label), ratios[label]
            pairs = (_costs(*ratio(tally[word])) for word in words)
            return (presence - absence for absence, presence in pairs)

        ratios = {label: self.by_count(label) for label in labels}
        all_absent = [
            sum(n * next(_costs(*ratios[c](count))) for count, n in self.spectrum(c).items())
            for c in labels
        ]
        total = self.word_costs(lambda new: [swap(label, new) for label in labels])
        return lambda cell: total(self.bag(cell), all_absent)

    def ratios(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[Any]]:
        classes = [(self.tally(c), self.spectrum(c), self.by_count(c)) for c in labels]

        def ratio(cell: Any) -> list[int]:
            words = [word for word in self.bag(cell) if word in self.domain]
            tops, bottoms = [], []
            for tally, spectrum, by_count in classes:
                present = Counter(tally[word] for word in words)
                sides = enumerate([spectrum - present, present])
                powers = [(by_count(c), side, n) for side, some in sides for c, n in some.items()]
                tops.append(_product((pair[0][side], n) for pair, side, n in powers))
                bottoms.append(_product((pair[1][side], n) for pair, side, n in powers))
            return tops + bottoms

        return ratio

    def factor(self, value: Any, label: Any, present: bool = True) -> Factor:
        factor = self.describe(present, self.split(self.tally(label)[value], label))
        return factor._replace(relation="has" if present else "lacks", value=value)

    def factors(self, cell: Any, label: Any, unseen: str) -> list[Factor]:
        bag = self.bag(cell)
        words = [*filter(self.domain.__contains__, bag), *_sorted(self.domain.keys() - bag)]
        return [self.factor(word, label, word in bag) for word in words]

    def informs(self, label: Any) -> bool:
        return bool(self.documents.get(label))

    def presence(self, value: Any, label: Any, tally: Tally) -> Any:
        return self.estimate(True, self.split(tally[value], label))


class _Measurements(_Column):
    """A Gaussian feature: three exact sums for each class, which add like any other counts."""

    SUMS = "count", "sum", "squares"

    def __init__(self, name: Any, estimator: Estimator, ddof: Count) -> None:
        super().__init__(name, estimator)
        self.ddof = ddof

    def number(self, cell: Any) -> Count:
        return _exact(cell, f"feature {self.name!r}: a measurement")

    def admits(self, value: Any) -> bool:
        return value in self.SUMS

    def count(self, into: Counter[Any], cells: Sequence[Any], weights: Any) -> None:
        by_scale: dict[int, list[Any]] = defaultdict(lambda: [0, 0, 0])  # to add up integers
        for cell, weight in zip(cells, weights or repeat(1)):
            if not _missing(cell):
                top, bottom = self.number(cell).as_integer_ratio()
                sums = by_scale[bottom]
                sums[:] = sums[0] + weight, sums[1] + weight * top, sums[2] + weight * top * top
        for bottom, sums in by_scale.items():
            for power, key in enumerate(self.SUMS):
                into[key] += Fraction(sums[power], bottom**power)  # type: ignore[assignment]

    def count_value(self, into: Counter[Any], value: Any, count: Count) -> None:
        self.count(into, [value], [count])

    def sums(self, *labels: Any) -> list[Count]:
        return [sum(self.tally(label)[key] for label in labels) for key in self.SUMS]

    def check(self, label: Any, values: Iterable[Any], size: Count) -> None:
        n, total, squares = self.sums(label)
        if not 0 <= n <= size or n * squares < total * total or (squares and not n):
            raise self.error(f"no measurements give the sums of class {label!r}")

    def variance(self, *labels: Any) -> Fraction:
        n, total, squares = self.sums(*labels)
        spread = squares - Fraction(total * total, n) if n else Fraction(0)
        if spread and n <= self.ddof:
            raise self.error(f"a variance needs weights that add up to more than ddof={self.ddof}")
        return spread and spread / (n - self.ddof)

    def normal(self, label: Any) -> tuple[Fraction, Fraction] | None:
        """Return a class's mean and variance, if it has any measurement."""
        n, total, _ = self.sums(label)
        if not n:
            return None
        return Fraction(total, n), self.variance(label) or self.variance(*self.counts) / 10**9

    def varies(self) -> bool:
        n, total, squares = self.sums(*self.counts)
        return n * squares > total * total

    def scores(self, value: Any, unseen: str) -> bool:
        return not _missing(value) and self.number(value) is not None and self.varies()

    def left_out(self, cell: Any, unseen: str) -> list[LeftOut]:
        return [] if self.scores(cell, unseen) else [LeftOut(self.name, cell, "no spread")]

    def costs(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[int]]:
        normals = [self.normal(label) for label in labels] if self.varies() else []
        if None in normals:
            raise ZeroDivisionError
        shapes = [(*m.as_integer_ratio(), *v.as_integer_ratio()) for m, v in filter(None, normals)]

        def cost(cell: Any) -> list[int]:
            p, q = self.number(cell).as_integer_ratio()
            return [  # z²/2 + ln σ, with x = p/q, mean m/d and variance v/w
                ((p * d - m * q) ** 2 * w << _FINE) // (2 * (q * d) ** 2 * v)
                + (_fixed_log(v) - _fixed_log(w)) // 2
                for m, d, v, w in shapes
            ] or [0] * len(labels)

        return cost

    def ratios(self, labels: Sequence[Any], unseen: str) -> Callable[[Any], list[Any]]:
        normals = [self.normal(label) for label in labels] if self.varies() else []

        def ratio(cell: Any) -> list[Any]:
            x = self.number(cell)
            tops = [_Density.at(x, *(normal or (Fraction(x), Fraction(1)))) for normal in normals]
            return [*tops, *(int(bool(normal)) for normal in normals)] or [1] * (2 * len(labels))

        return ratio

    def factor(self, value: Any, label: Any) -> Factor:
        n = _whole(self.tally(label)["count"])
        factor = Factor(self.name, self.relation, value, None, math.nan, n, n, 0)
        if (normal := self.normal(label)) is None:
            return factor
        log = _Density.at(self.number(value), *normal).log()
        note = "" if self.variance(label) else "no spread, so 1e-9 of the overall variance"
        mean, variance = normal
        return factor._replace(
            probability=_exp(log), log=log, mean=mean, variance=variance, note=note
        )

    def informs(self, label: Any) -> bool:
        return False


# === Scoring rows ===

_FINE, _COARSE = 40, 16  # binary places of the logarithms: as added up, and as compared
_ZERO = 2**80  # the fine cost of a zero
_MAX_FACTORS = 2**21  # in one cell's cost


@lru_cache(2**14)
def _fixed_log(n: int) -> int:
    if n.bit_length() > 4096:
        raise OverflowError  # math.log is too rough here
    return round(math.log(n) * 2**_FINE) if n else -_ZERO


def _costs(tops: Sequence[int], bottoms: Sequence[int]) -> Iterator[int]:
    if 0 in bottoms:
        raise ZeroDivisionError
    return map(abs, map(sub, map(_fixed_log, bottoms), map(_fixed_log, tops)))


class _Memo(dict[Any, Any]):
    """A function as a dict. It remembers only the keys in `keep`, so queries cannot fill it."""

    def __init__(self, compute: Callable[[Any], Any], keep: Collection[Any]) -> None:
        self.compute, self.keep = compute, keep

    def __missing__(self, key: Any) -> Any:
        result = self.compute(key)
        if key is None or key in self.keep:
            self[key] = result
        return result


class _Live:
    """A function to subscript, for cells that are not worth remembering."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self.compute = compute

    def __getitem__(self, key: Any) -> Any:
        return self.compute(key)


class _Scorer:
    """Answers queries for one state of a model, working out each estimate when first needed."""

    def __init__(self, model: Classifier) -> None:
        self.model, self.labels = model, model.classes
        if not self.labels:
            raise NaiveBayesError("the model has no classes yet: train it first")
        self.tops, self.bottoms = model._labels.estimate_all(self.labels, model._labels.tally(None))
        if 0 in self.bottoms:
            raise NaiveBayesError("the priors are 0/0: the model has no rows yet")

    def column(self, name: Any) -> _Column:
        columns = self.model._columns
        return columns.get(name) or _Unknown(name, self.model._estimator, columns)

    def reader(self, prepare: Callable[[_Column], Any], missing: Any) -> Callable[[Any], Any]:
        """Return row → its cells' entries. `prepare` gives the function for a column's entries."""

        def table(name: Any) -> _Memo | _Live:
            column, function = self.column(name), None

            def entry(cell: Any) -> Any:
                nonlocal function
                if _missing(cell):
                    return missing
                function = function or prepare(column)
                return function(cell)

            return _Memo(entry, column.domain) if column.repeats else _Live(entry)

        columns = self.model._columns
        by_name, width = _Memo(table, columns), len(columns)
        all_memos = all(columns[name].repeats for name in self.model._kinds)  # the rest all do
        lookup: Any = dict.__getitem__ if all_memos else getitem
        # Full rows go straight to their tables, which are lined up when first needed.
        by_position: list[Any] = []
        by_key: Any = None

        def read(row: Any) -> Iterator[Any]:
            nonlocal by_position, by_key
            if type(row) is dict and len(row) == width > 1:
                by_key = by_key or ([by_name[name] for name in columns], itemgetter(*columns))
                try:
                    return map(lookup, by_key[0], by_key[1](row))
                except KeyError:
                    pass
            if type(row) is not list and _is_mapping(type(row)):
                return map(getitem, map(by_name.__getitem__, row), row.values())
            if len(row) != width or not by_position:
                by_position = [by_name[name] for name in _fitting(_positions(self.model), len(row))]
            return map(lookup, by_position, row)

        return read

    @cached_property
    def winners(self) -> Callable[[Row], tuple[Any, ...]]:
        """Decide with fixed-point logarithms where that is provably right, else exactly."""
        # The prior and each cell are one term: an integer with a lane for each class's cost,
        # so that one sum adds up all the classes. The lowest total wins.
        #
        # The error bound. For an integer of up to 4096 bits, math.log is within 2**-39, so the
        # fine cost of a factor is within 2**-37, and that of a cell with 2**21 factors within
        # 2**-16: one coarse unit either way. Cutting off the fine places loses up to one more.
        # Each term thus moves the gap between two classes by less than 3 units, and a gap
        # above 3 per term is real. Taking a term's least cost off all its lanes moves no gap.
        #
        # Costs stop at `cap`, so no lane overflows. A capped cost, such as that of a zero, is
        # too low, which is safe in a loser; and a winner whose total is below `cap` has none.
        labels, unseen, terms = self.labels, self.model._unseen, len(self.model._columns) + 1
        code, bits = ("I", 32) if terms < 128 else ("Q", 64)  # narrow lanes add faster
        lanes, cap, margin = Struct(f"<{len(labels)}{code}"), (2**bits - 1) // terms, 3 * terms

        def pack(costs: list[int]) -> int:
            least = min(*costs, _ZERO // 2)  # where all classes have a zero, it stays one
            coarse = [min((cost - least) >> (_FINE - _COARSE), cap) for cost in costs]
            return int.from_bytes(lanes.pack(*coarse), "little")

        def prepare(column: _Column) -> Callable[[Any], int]:
            costs = column.costs(labels, unseen)
            return lambda cell: pack(costs(cell))

        def exactly(row: Row) -> tuple[Any, ...]:
            return _highest(labels, self.joints(row))

        try:
            start = pack(list(_costs(self.tops, self.bottoms)))
        except OverflowError:
            return exactly
        read, unpack, size = self.reader(prepare, 0), lanes.unpack, lanes.size
        alone = [(label,) for label in labels]

        def winners(row: Row) -> tuple[Any, ...]:
            try:
                totals = unpack(sum(read(row), start).to_bytes(size, "little"))
                ranked = sorted(totals)
                if ranked[1] - ranked[0] > margin and ranked[0] < cap:
                    return alone[totals.index(ranked[0])]
            except (ArithmeticError, IndexError, NaiveBayesError, TypeError):
                pass  # the exact path has the answer, or the better message
            return exactly(row)

        return winners

    @cached_property
    def ratios(self) -> Callable[[Any], Iterator[Any]]:
        ones = [1] * (2 * len(self.labels))
        return self.reader(lambda column: column.ratios(self.labels, self.model._unseen), ones)

    def products(self, row: Row) -> tuple[list[Any], Sequence[int]]:
        """Return each joint's numerator and denominator, unreduced."""
        try:
            parts = tuple(zip(self.tops + self.bottoms, *self.ratios(row)))
        except TypeError:
            self.factors(row)  # names the feature of an unhashable cell
            raise
        k = len(self.labels)
        tops, bottoms = list(map(math.prod, parts[:k])), _denominators(parts[k:])
        if 0 in bottoms:
            for label, top, bottom in zip(self.labels, tops, bottoms):
                if top and not bottom:
                    factors = self.factors(row)[0][label]
                    raise _undefined(next(f for f in factors if f.probability is None), label)
            bottoms = [bottom or 1 for bottom in bottoms]  # 0 times anything is 0
        return tops, bottoms

    def joints(self, row: Row) -> list[Any]:
        """Return the exact joints, of which at least one is above 0."""
        joints = list(map(_exact_quotient, *self.products(row)))
        if not any(joints):
            zeros = []
            for label, factors in self.factors(row)[0].items():
                named = [f"P({f.event} | {label})" for f in factors if f.log == -math.inf]
                zeros += _first(3, named) or [f"P({label})"]
            what = f"every joint is 0, as these factors are 0: {', '.join(zeros)}"
            raise NaiveBayesError(f"{what}; a smoothing estimator such as Laplace(1) avoids that")
        return joints

    def factors(self, row: Any) -> tuple[dict[Any, tuple[Factor, ...]], tuple[LeftOut, ...]]:
        if not _is_mapping(type(row)):
            row = dict(zip(_fitting(_positions(self.model), len(row)), row))
        factors: dict[Any, list[Factor]] = {label: [] for label in self.labels}
        left_out = []
        for name in dict.fromkeys([*self.model.features, *row]):
            column, cell, unseen = self.column(name), row.get(name), self.model._unseen
            if _missing(cell):
                left_out.append(LeftOut(name, None, "missing"))
                continue
            left_out += column.left_out(cell, unseen)
            for label in self.labels:
                factors[label] += column.factors(cell, label, unseen)
        return {label: tuple(some) for label, some in factors.items()}, tuple(left_out)


@lru_cache(1)  # they seldom change from row to row
def _denominators(factors: tuple[tuple[int, ...], ...]) -> Sequence[int]:
    return tuple(map(math.prod, factors))


def _highest(labels: Sequence[Any], joints: Sequence[Any]) -> tuple[Any, ...]:
    best = max(joints)
    return tuple(label for label, joint in zip(labels, joints) if not best > joint)


def _undefined(factor: Factor, label: Any) -> NaiveBayesError:
    why = f"class {label!r} has no data for feature {factor.feature!r}"
    return NaiveBayesError(f"P({factor.event} | {label}) is 0/0: {why}")


# === Exact arithmetic ===


class _Density:
    """A product with k normal densities in it, held exactly as √square · e^-exponent / √(2π)^k."""

    def __init__(self, square: Fraction, exponent: Fraction, k: int) -> None:
        self.square, self.exponent, self.k = square, exponent, k

    @classmethod
    def at(cls, x: Count, mean: Fraction, variance: Fraction) -> _Density:
        return cls(1 / variance, (x - mean) ** 2 / (2 * variance), 1)

    def __mul__(self, other: _Density | Count) -> _Density:
        if isinstance(other, _Density):
            exponent = self.exponent + other.exponent
            return _Density(self.square * other.square, exponent, self.k + other.k)
        return _Density(self.square * other**2, self.exponent, self.k)

    __rmul__ = __mul__

    def __truediv__(self, other: _Density) -> _Density:
        exponent = self.exponent - other.exponent
        return _Density(self.square / other.square, exponent, self.k - other.k)

    def __bool__(self) -> bool:
        return bool(self.square)

    def log(self) -> float:
        if not self or self.exponent > 10**308:
            return -math.inf
        return (
            _log(*self.square.as_integer_ratio()) - self.k * math.log(math.tau)
        ) / 2 - self.exponent

    def __gt__(self, other: _Density) -> bool:
        if not (self and other) or self.exponent == other.exponent:
            return self.square > other.square
        # The logarithm of a rational is 0 or irrational, so it differs from this rational
        # exponent, and enough digits must show which is greater.
        ratio, digits = self / other, 25
        top, bottom = ratio.square.as_integer_ratio()
        while True:
            gap = _precise_log(top, digits) - _precise_log(bottom, digits) - 2 * ratio.exponent
            if abs(gap) * 10 ** (digits - 2) > top.bit_length() + bottom.bit_length():
                return gap > 0
            digits *= 2


def _precise_log(n: int, digits: int) -> Fraction:
    """Return ln(n), to within 10^(2 - digits) for each bit of n."""
    ln, shift = Context(prec=digits).ln, max(0, n.bit_length() - 4 * digits)
    return Fraction(ln(Decimal(n >> shift))) + shift * Fraction(ln(Decimal(2)))


def _exact_quotient(top: int | _Density, bottom: int) -> Fraction | _Density:
    return Fraction(top, bottom) if isinstance(top, int) else top * Fraction(1, bottom)


def _quotient(top: int | _Density, bottom: int) -> Probability:
    return Fraction(top, bottom) if isinstance(top, int) else _exp(_log(top, bottom))


def _log(top: int | _Density, bottom: int) -> float:
    """Return ln(top / bottom), however far the quotient is outside the range of a float."""
    if isinstance(top, _Density):
        return (top * Fraction(1, bottom)).log()
    if not top:
        return -math.inf
    shift = top.bit_length() - bottom.bit_length()
    if abs(shift) < 1000:
        return math.log(top / bottom)
    return math.log((top << max(0, -shift)) / (bottom << max(0, shift))) + shift * math.log(2)


def _exp(log: float) -> float:
    try:
        return math.exp(log)
    except OverflowError:
        return math.inf


def _normalise(joints: list[Any]) -> list[Any]:
    if isinstance(joints[0], _Density):
        best = max(joints)  # exact ratios to the best can neither all underflow nor overflow
        joints = [math.exp((joint / best).log()) for joint in joints]
    evidence = sum(joints)
    return [joint / evidence for joint in joints]


def _product(powers: Iterable[tuple[int, int]]) -> int:
    exponents: Counter[int] = Counter()
    for base, exponent in powers:
        exponents[base] += exponent
    return math.prod(map(pow, exponents, exponents.values()))


# === The saved form ===

_FORMAT, _VERSION = "exact-naive-bayes", 1


def _dump(settings: dict[str, Any], batch: _Batch) -> str:
    import json  # only when needed: it takes as long to import as the rest of this file

    def pairs(counts: Mapping[Any, Count]) -> tuple[Any, ...]:
        return tuple((value, _whole(counts[value])) for value in _sorted(counts))

    features = tuple(
        (name, _sorted(batch.kept[name]), tuple((c, pairs(table[c])) for c in _sorted(table)))
        for name, table in ((name, batch.tables[name]) for name in batch.model.features)
    )
    document = {
        "format": _FORMAT,
        "version": _VERSION,
        "settings": {name: _encode(setting) for name, setting in settings.items()},
        "width": batch.width,
        "classes": _encode(pairs(batch.sizes)),
        "kept_classes": _encode(_sorted(batch.kept_classes)),
        "features": _encode(features),
    }
    return json.dumps({**document, "checksum": _checksum(document)})


def _load(cls: type[Classifier], text: str | bytes, plugins: Iterable[type]) -> Classifier:
    import json

    def integer(digits: str) -> int:
        if len(digits) > 20:  # parsing takes quadratic time, and we write long ones in hex
            raise ValueError("an integer is too long")
        return int(digits)

    own = MaximumLikelihood, Laplace, Categorical, Multinomial, Bernoulli, Gaussian
    decode = partial(_decode, {known.__name__: known for known in (*plugins, *own)})
    try:
        document = json.loads(text, parse_int=integer)
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise ValueError(f"it is not in the {_FORMAT} format")
        if document["version"] != _VERSION:
            version = _brief(document["version"])
            raise ValueError(f"it has format version {version}; upgrade, as this reads {_VERSION}")
        if document.pop("checksum") != _checksum(document):
            raise ValueError("it was edited or damaged, as its checksum does not match")
        settings = {name: decode(setting) for name, setting in document["settings"].items()}
        batch = _Batch(cls(**{**settings, "features": dict(settings["features"])}))
        for label, size in decode(document["classes"]):
            batch.count_class(label, _amount(size, "a class's size"))
        for label in decode(document["kept_classes"]):
            batch.count_class(label, 0)
            batch.kept_classes.add(label)
        for name, kept, table in decode(document["features"]):
            batch.kept[name] = set(kept)
            batch.tables[name] = {c: {v: _exact(n, "a count") for v, n in t} for c, t in table}
            batch.sizes.update(dict.fromkeys(batch.tables[name].keys() - batch.sizes.keys(), 0))
            values = set(kept).union(*batch.tables[name].values()) - {None}
            if not all(map(batch.column(name).admits, values)):
                raise ValueError(f"feature {name!r} counts a value that it cannot have")
        batch.width = document["width"]
        if batch.width not in (0, len(batch.tables)):
            raise ValueError("its width does not fit its features")
        _require_positions(batch.width, batch.tables)
        batch.model._add(batch)._check(batch)
    except json.JSONDecodeError as error:
        raise NaiveBayesError(
            f"cannot load the model: it is cut short or not JSON: {error}"
        ) from None
    except (ArithmeticError, AttributeError, KeyError, RecursionError, TypeError) as error:
        raise NaiveBayesError(f"cannot load the model: it is malformed: {error!r:.200}") from None
    except ValueError as error:
        raise _within("cannot load the model", error) from None
    return batch.model


def _checksum(document: dict[str, Any]) -> str:
    import binascii
    import json

    return f"{binascii.crc32(json.dumps(document, sort_keys=True).encode()):08x}"


def _encode(value: Any) -> Any:
    if value is None or type(value) in (str, bool):
        return value
    if type(value) is int:
        if value.bit_length() > _MAX_SAVED_BITS:
            raise NaiveBayesError(f"cannot save an integer of more than {_MAX_SAVED_BITS:,} bits")
        return value if abs(value) < 2**53 else {"int": hex(value)}
    if type(value) is float:
        return {"float": repr(value)}
    if type(value) is Fraction:
        return {"fraction": _encode(value.as_integer_ratio())}
    if type(value) is tuple:
        return [_encode(part) for part in value]
    if type(value) is list:
        return {"list": _encode(tuple(value))}
    if type(value) is dict:
        return {"dict": [_encode((key, value[key])) for key in _sorted(value)]}
    if not _is_setting(value):
        saved = "str, int, bool, float, Fraction and tuples of them"
        raise TypeError(f"cannot save {_brief(value)}, a {type(value).__name__}; only {saved}")
    arguments = {name: part for name, part in _attributes(value).items() if name[0] != "_"}
    try:
        faithful = _identity(type(value)(**arguments)) == _identity(value)
    except TypeError:
        faithful = False
    if not faithful:
        rule = "its public attributes must be its constructor's arguments"
        raise TypeError(f"cannot save the estimator {type(value).__name__}: {rule}")
    return {"object": [type(value).__name__, {k: _encode(v) for k, v in arguments.items()}]}


def _decode(classes: Mapping[str, type], data: Any) -> Any:
    if isinstance(data, list):
        return tuple(_decode(classes, part) for part in data)
    if not isinstance(data, dict):
        return data
    [(tag, body)] = data.items()
    if tag == "object":
        name, arguments = body
        if name not in classes:
            raise ValueError(f"it uses the estimator {_brief(name)}; pass that class in plugins")
        return classes[name](**{k: _decode(classes, v) for k, v in arguments.items()})
    if tag == "int" and len(body) > _MAX_SAVED_BITS // 4 + 3:
        raise ValueError("an integer is too long")
    readers: dict[str, Callable[[Any], Any]] = {
        "int": partial(int, base=16),
        "float": float,
        "fraction": lambda pair: Fraction(pair[0], pair[1]),
        "list": list,
        "dict": dict,
    }
    return readers[tag](_decode(classes, body))


def _is_setting(value: Any) -> bool:
    return isinstance(value, _Setting) or hasattr(value, "probability")


def _attributes(setting: Any) -> dict[str, Any]:
    slots = [name for cls in type(setting).__mro__ for name in getattr(cls, "__slots__", ())]
    names = [*getattr(setting, "_fields", ()), *getattr(setting, "__dict__", ()), *slots]
    return {name: getattr(setting, name) for name in names if not name.startswith("__")}


def _identity(value: Any) -> Any:
    """Return what makes two settings the same, even if their class defines no ==."""
    if _is_setting(value):
        return type(value), _identity(_attributes(value))
    if isinstance(value, dict):
        return {key: _identity(part) for key, part in value.items()}
    return [_identity(part) for part in value] if isinstance(value, (tuple, list)) else value


# === Checking input and wording errors ===


def _missing(value: Any) -> bool:
    """Say whether a value is None or NaN."""
    if type(value) is str or type(value) is list:  # much faster than asking Real
        return False
    return value is None or (isinstance(value, (float, Real, Decimal)) and value != value)


def _is_mapping(row_type: type) -> bool:
    if row_type is list or row_type is tuple:
        return False
    if issubclass(row_type, (dict, Mapping)):
        return True
    indexable = hasattr(row_type, "__len__") and hasattr(row_type, "__getitem__")
    if not indexable or issubclass(row_type, (str, bytes, bytearray)):
        raise TypeError(f"a row is a sequence or a mapping of cells, not a {row_type.__name__}")
    return False


def _positions(model: Classifier) -> tuple[Any, ...]:
    """Return the features in the order of a sequence's cells, if they have such an order."""
    features = model.features
    if features != (tuple(model._kinds) if model._named else tuple(range(len(features)))):
        ways = "pass mappings as rows, or list every feature in features"
        raise NaiveBayesError(f"the features have names, not positions; {_known(features)}; {ways}")
    return features


def _require_positions(width: int, features: Iterable[Any]) -> None:
    if width and not set(range(width)).issuperset(features):
        raise NaiveBayesError("to mix sequences and mappings, list every feature in features")


def _fitting(features: Sequence[Any], width: int) -> Sequence[Any]:
    if width != len(features):
        raise NaiveBayesError(f"the row has {width} cells, but there are {len(features)} features")
    return features


def _estimator(estimator: Estimator) -> Estimator:
    if isinstance(estimator, type) or not callable(getattr(estimator, "probability", None)):
        wanted = "an object with a probability method, such as Laplace(1)"
        raise TypeError(f"an estimator is {wanted}, not {_brief(estimator)}")
    return estimator


def _kinds(features: Mapping[Any, Kind]) -> dict[Any, Kind]:
    for name, kind in _mapping(features, "features").items():
        if not isinstance(kind, (Categorical, Multinomial, Bernoulli, Gaussian)):
            raise TypeError(f"feature {name!r}: expected a kind such as Gaussian(), not {kind!r}")
    by_position = all(isinstance(name, int) for name in features)
    return {name: features[name] for name in (sorted(features) if by_position else features)}


def _mapping(value: Any, what: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{what} must be a mapping, not {_brief(value)}")
    return value


def _distinct(values: Iterable[Any], what: str) -> tuple[Any, ...]:
    if isinstance(values, (str, bytes)):
        raise TypeError(f"{what} must be a collection, not the string {_brief(values)}")
    distinct = (
        _sorted(values) if isinstance(values, (set, frozenset)) else (*dict.fromkeys(values),)
    )
    if not distinct or any(map(_missing, distinct)):
        raise NaiveBayesError(f"{what} must not be empty, or hold None or NaN")
    return distinct


def _require_hashable(feature: Any, values: Iterable[Any]) -> None:
    for value in values:
        try:
            hash(value)
        except TypeError:
            hint = "a list of tokens needs a Multinomial() or Bernoulli() feature"
            raise TypeError(
                f"feature {feature!r}: {_brief(value)} is not hashable; {hint}"
            ) from None


def _order(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return 1, value
    if isinstance(value, (int, Real, Decimal)):
        return 0, value
    if isinstance(value, tuple):
        return 2, [*map(_order, value)]
    if isinstance(value, frozenset):
        return 3, sorted(map(_order, value))
    return 4, type(value).__name__, str(value)


def _sorted(values: Iterable[Any]) -> tuple[Any, ...]:
    """Sort values of any types: numbers, then strings, then the rest."""
    return tuple(sorted(values, key=_order))


def _within(place: str, error: Exception) -> Exception:
    return (TypeError if isinstance(error, TypeError) else NaiveBayesError)(f"{place}: {error}")


def _brief(value: Any) -> str:
    return repr(value) if isinstance(value, str) and len(value) <= 80 else reprlib.repr(value)


def _known(values: Iterable[Any]) -> str:
    return "known: " + (", ".join(_first(8, [*map(_brief, _sorted(values))])) or "none")


def _first(limit: int, lines: list[str]) -> list[str]:
    return lines if len(lines) <= limit else [*lines[:limit], f"... {len(lines) - limit} more"]


def _show(number: Count | float, log: float | None = None) -> str:
    """Write a number exactly if that is short, else to six digits. `log` rescues a float."""
    if not isinstance(number, float):
        if max(map(abs, number.as_integer_ratio())) < 10**30:
            return str(number)
        log = _log(abs(number.numerator), number.denominator)
    elif log is None or math.isinf(log) or abs(log) < 700:
        return f"{number:.6g}"
    if abs(log) < 700:
        return f"about {float(number):.6g}"
    exponent, rest = divmod(log / math.log(10), 1)
    return f"about {'-' * (number < 0)}{10**rest:.5f}e{exponent:.0f}"


if __name__ == "__main__":
    import doctest

    failed, attempted = doctest.testmod()
    print(f"exact-naive-bayes {__version__}: {attempted - failed} of {attempted} doctests passed")
    raise SystemExit(bool(failed or not attempted))
