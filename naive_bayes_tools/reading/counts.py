"""Read a table of counts: one row for each class, one column for each value."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

from naive_bayes import Categorical, Classifier, NaiveBayesError

from ..common.wording import fold, located
from .cells import Spellings
from .datasets import Layout, amount, read_cell, required
from .options import Options
from .tables import TableFile


def train_from_counts(path: Path, options: Options) -> Classifier:
    """Train on columns named x, not_x or feature=value. The weight column holds class sizes."""
    if options.numeric or options.text or options.bernoulli:
        raise NaiveBayesError(
            "--counts reads categories only, not --numeric, --text or --bernoulli"
        )
    table = TableFile(path, options.encoding)
    layout = Layout(table, options._replace(label=options.label or _lone_column(table)))
    meanings = _meanings(table, layout, options)
    read_count = partial(amount, mark=options.usual_mark(table.separator))
    read_label = required(Spellings(options.case), options.gaps())
    counts: dict[str, dict[str, dict[str, Any]]] = {}
    sizes = {}
    for line, cells in table.rows():
        label = read_cell(table, line, cells, layout.label, read_label)
        if label in counts:
            raise table.error(line, f"a second row for the class {label!r}", layout.label)
        features = counts.setdefault(label, {})
        for index, (feature, value) in meanings.items():
            features.setdefault(feature, {})[value] = read_cell(
                table, line, cells, index, read_count
            )
        totals = {feature: sum(values.values()) for feature, values in features.items()}
        if layout.weight is not None:
            sizes[label] = read_cell(table, line, cells, layout.weight, read_count)
        elif len(set(totals.values())) == 1:
            sizes[label] = max(totals.values())
        else:
            said = ", ".join(f"{feature} has {total}" for feature, total in totals.items())
            fix = "correct them, or give the class sizes with --weight COL"
            raise table.error(line, f"the features' counts disagree ({said}); {fix}")
        if max(totals.values()) > sizes[label]:
            raise table.error(line, "a feature's counts exceed this class size", layout.weight)
        for feature, values in features.items():
            if list(values) == [feature]:
                values[f"not_{feature}"] = sizes[label] - values[feature]
    if not counts:
        raise table.error(table.first_line, "there are no rows below this header")
    model = options.new_model({feature: Categorical() for feature, _ in meanings.values()})
    with located(str(path)):
        return model.fit_counts(counts, sizes)


def _lone_column(table: TableFile) -> str | None:
    """Return the label's column wherever it is, if all the others are named like counts."""
    names = [fold(name) for name in table.columns]
    lone = [n for n in names if not ("=" in n or n.startswith("not_") or f"not_{n}" in names)]
    return lone[0] if len(lone) == 1 else None


def _meanings(table: TableFile, layout: Layout, options: Options) -> dict[int, tuple[str, str]]:
    """Return the feature and the value that each column counts."""
    meanings: dict[int, tuple[str, str]] = {}
    features = Spellings(options.case or "merge")
    names = {fold(table.columns[index]) for index in layout.features}
    for index in layout.features:
        name = table.columns[index]
        feature, equals, value = map(str.strip, name.partition("="))
        if not equals:
            negated = fold(name).startswith("not_")
            feature, value = (name[4:] if negated else name), name
            partner = feature if negated else f"not_{name}"
            if fold(partner) not in names and (negated or layout.weight is None):
                forms = "columns of counts are named x and not_x, or feature=value; see --label"
                raise table.error(
                    table.first_line, f"there is no column {partner!r}; {forms}", index
                )
        if not (feature and value) or (features(feature), value) in meanings.values():
            raise table.error(table.first_line, "expected a new feature=value", index)
        meanings[index] = features(feature), value
    return meanings
