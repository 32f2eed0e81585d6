"""Find estimators by name, and describe them in words."""

from __future__ import annotations

import configparser
import importlib
import inspect
import re
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from naive_bayes import Classifier, Estimator, Laplace, MaximumLikelihood, NaiveBayesError

from .names import unknown

GROUP = "naive_bayes.estimators"
_OWN = {"mle": MaximumLikelihood, "laplace": Laplace}
_NUMBER = re.compile(
    r"[-+]?(\d{1,99}/\d{1,99}|(\d{1,99}\.?\d{0,99}|\.\d{1,99})(e[-+]?\d{1,3})?)", re.A
)


@cache
def registered() -> dict[str, Callable[[], Any]]:
    """Return each plug-in's name and a function that loads its class."""
    from importlib import metadata  # slow to import, and seldom needed

    points = [point for each in metadata.distributions() for point in each.entry_points]
    loaders = {point.name: point.load for point in points if point.group == GROUP}
    setup = configparser.ConfigParser(interpolation=None)  # a bare checkout registers nothing
    setup.read(Path(__file__).parent.parent / "setup.cfg", encoding="utf-8")
    for line in setup.get("options.entry_points", GROUP, fallback="").strip().splitlines():
        name, target = line.replace("naive_bayes_estimators:", "estimators:").split(" = ")
        loaders.setdefault(name, partial(import_object, target))
    return dict(loaders)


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
    name, _, arguments = spec.strip().partition(":")
    factory = _OWN.get(name.lower()) or _by_name(name)
    if factory is None:
        attribute, _, arguments = arguments.partition(":")
        if not attribute.isidentifier():
            raise unknown("estimator", name, [*_OWN, *registered()])
        factory = import_object(f"{name}:{attribute}")
    if not (isinstance(factory, type) and hasattr(factory, "probability")):
        raise NaiveBayesError(f"estimator {spec!r} is not a class with a probability method")
    try:
        estimator: Estimator = factory(*_arguments(arguments))
    except (TypeError, ValueError, ZeroDivisionError) as error:
        takes = ", ".join(inspect.signature(factory).parameters) or "nothing"
        raise NaiveBayesError(f"estimator {spec!r}, which takes {takes}: {error}") from None
    return estimator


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
                arguments.append(Fraction(figure))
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
    if type(estimator) is Laplace:
        return f"Laplace smoothing with λ = {estimator.lam}"
    public = {k: v for k, v in getattr(estimator, "__dict__", {}).items() if k[0] != "_"}
    given = ", ".join(f"{k} = {_parameter(v)}" for k, v in public.items() if v is not None)
    return type(estimator).__name__ + (f" with {given}" if given else "")


def _parameter(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {part}" for key, part in value.items()) + "}"
    return describe(value) if hasattr(value, "probability") else str(value)
