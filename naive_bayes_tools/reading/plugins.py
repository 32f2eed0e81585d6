"""Find estimators and feature kinds by name, and describe them in words."""

from __future__ import annotations

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from naive_bayes import (
    Bernoulli,
    Categorical,
    Classifier,
    Estimator,
    Gaussian,
    Kind,
    Laplace,
    MaximumLikelihood,
    Multinomial,
    NaiveBayesError,
)

from ..common.wording import unknown
from ..given import Given

_GROUPS = "naive_bayes.estimators", "naive_bayes.kinds"
_OWN: dict[str, type] = {
    "mle": MaximumLikelihood,
    "laplace": Laplace,
    "categorical": Categorical,
    "gaussian": Gaussian,
    "multinomial": Multinomial,
    "bernoulli": Bernoulli,
}
_NUMBER = re.compile(
    r"[-+]?(\d{1,99}/\d{1,99}|(\d{1,99}\.?\d{0,99}|\.\d{1,99})(e[-+]?\d{1,3})?)", re.A
)


@cache
def registered() -> dict[str, Callable[[], Any]]:
    """Return each plug-in's name and a function that loads its class."""
    from importlib import metadata  # slow to import, and seldom needed

    loaders = {}
    # Ours lie beside this package: as `estimators` in a copy, under a longer name if installed.
    beside = Path(__file__).parents[2]
    in_copy = (beside / "estimators" / "m_estimate.py").exists()
    package = "estimators" if in_copy else "naive_bayes_estimators"
    if in_copy or find_spec(package):
        for name in import_object(f"{package}:__all__", beside):
            dashed = re.sub("(?<=.)(?=[A-Z])", "-", name).lower()
            loaders[dashed] = partial(import_object, f"{package}:{name}", beside)
    points = [point for each in metadata.distributions() for point in each.entry_points]
    return {**loaders, **{point.name: point.load for point in points if point.group in _GROUPS}}


def import_object(target: str, folder: Path = Path()) -> Any:
    """Import `module:name`, looking in `folder` last."""
    module, _, name = target.partition(":")
    sys.path.append(str(folder.resolve()))
    try:
        return getattr(importlib.import_module(module), name)
    except Exception as error:  # the user's own module may raise anything
        raise NaiveBayesError(f"cannot import {target!r}: {error}") from None
    finally:
        sys.path.pop()


def make_estimator(spec: str) -> Estimator:
    """Build an estimator from NAME[:ARGS] or module:Class[:ARGS].

    >>> make_estimator("laplace:0.5")
    Laplace(lam=1/2)
    """
    estimator: Estimator = _build(spec, "estimator", "probability")
    return estimator


def make_kind(spec: str) -> Kind:
    """Build a feature kind from the same forms.

    >>> make_kind("gaussian:0,floor=0.01")
    Gaussian(ddof=0, floor=1/100)
    """
    kind: Kind = _build(spec, "kind", "factors")
    return kind


def _build(spec: str, what: str, method: str) -> Any:
    name, _, text = spec.strip().partition(":")
    factory = _OWN.get(name.lower()) or _by_name(name)
    if factory is None:
        attribute, _, text = text.partition(":")
        if not attribute.isidentifier():
            known = {**_OWN, **{name: load() for name, load in registered().items()}}
            problem = unknown(what, name, [n for n in known if hasattr(known[n], method)])
            lacking = "" if registered() else "; for the others, copy estimators/ here too"
            raise NaiveBayesError(f"{problem}{lacking}")
        factory = import_object(f"{name}:{attribute}")
    if not (isinstance(factory, type) and hasattr(factory, method)):
        raise NaiveBayesError(f"{what} {spec!r} is not a class with a {method} method")
    try:
        arguments = _arguments(text)
        if what == "kind" and arguments and isinstance(arguments[-1], dict):
            return factory(*arguments[:-1], **arguments[-1])
        return factory(*arguments)
    except (TypeError, ValueError, ZeroDivisionError) as error:
        takes = ", ".join(inspect.signature(factory).parameters) or "nothing"
        raise NaiveBayesError(f"{what} {spec!r}, which takes {takes}: {error}") from None


def kind_reads(kind: Kind) -> str:
    """Return what a kind's cells are: "value", "number" or "words"."""
    return getattr(kind, "reads", "value")


def _by_name(name: str) -> Any:
    plain = {re.sub("[-_]", "", known.lower()): load for known, load in registered().items()}
    load = plain.get(re.sub("[-_]", "", name.lower()))
    return load() if load else None


def _arguments(text: str) -> list[Any]:
    """Read numbers and estimators, then any value=number pairs as one mapping."""
    arguments: list[Any] = []
    mapping = {}
    for part in map(str.strip, text.split(",")) if text.strip() else ():
        key, equals, figure = part.rpartition("=")
        if _NUMBER.fullmatch(figure := figure.strip()):
            if equals:
                mapping[key.strip()] = Fraction(figure)
            else:
                arguments.append(int(figure) if figure.isdigit() else Fraction(figure))
        elif not equals and (_OWN.get(name := part.partition(":")[0]) or _by_name(name)):
            arguments.append(make_estimator(part))
        else:
            raise NaiveBayesError(f"{figure!r} is not a number")
    return [*arguments, mapping] if mapping else arguments


def same_estimator(one: Estimator, other: Estimator) -> bool:
    """Compare as the model does, which also works for a class that defines no ==."""
    return Classifier(one) == Classifier(other)


def describe(estimator: Any) -> str:
    """Name an estimator and its parameters for a reader."""
    if type(estimator) is MaximumLikelihood:
        return "maximum likelihood (no smoothing)"
    if type(estimator) is Given:
        return "the given probabilities, with no smoothing"
    if type(estimator) is Laplace:
        return f"Laplace smoothing with λ = {estimator.lam}"
    public = {k: v for k, v in getattr(estimator, "__dict__", {}).items() if k[0] != "_"}
    given = ", ".join(f"{k} = {_parameter(v)}" for k, v in public.items() if v is not None)
    return type(estimator).__name__ + (f" with {given}" if given else "")


def _parameter(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {part}" for key, part in value.items()) + "}"
    return describe(value) if hasattr(value, "probability") else str(value)
