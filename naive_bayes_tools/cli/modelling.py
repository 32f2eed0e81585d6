"""The commands that train and use a model."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from argparse import Namespace
from fractions import Fraction

from naive_bayes import Categorical, Classifier, Kind, NaiveBayesError

from ..common.files import write_files
from ..common.numerals import decimal, in_full
from ..common.spreadsheet import csv_line
from ..common.wording import counted, located
from ..documents import RENDERERS, Document, Heading
from ..reading.datasets import Dataset
from ..reading.models import is_saved_model, load_model
from ..reading.options import Options
from ..reading.plugins import describe
from ..reading.queries import Queries, parse_query
from ..results.evaluation import (
    Confusion,
    cross_validate,
    evaluation_page,
    leave_one_out,
    make_folds,
)
from ..results.solutions import convention, solution, solution_data
from .console import say

# Example 4.1 of Li Hang's Statistical Learning Methods.
_ROWS = list(zip("111112222233333", "SMMSSSMMLLLMMLL"))
_LABELS = ["-1", "-1", "1", "1", "-1", "-1", "-1", "1", "1", "1", "1", "1", "1", "1", "-1"]


def _options(arguments: Namespace) -> Options:
    return Options(*(getattr(arguments, name) for name in Options._fields))


def _model(arguments: Namespace) -> Classifier:
    model, summary = load_model(arguments.table, _options(arguments))
    say(summary)
    return model


def explain(arguments: Namespace) -> None:
    """Work out one query step by step. With no table, use the textbook's example."""
    options = _options(arguments)
    if arguments.table is None:
        specs = [options.estimator] if options.estimator else ["mle", "laplace:1"]
        kinds: dict[str, Kind] = {"X1": Categorical(), "X2": Categorical()}
        blanks = [options._replace(estimator=spec).new_model(kinds) for spec in specs]
        models = [model.fit(_ROWS, _LABELS) for model in blanks]
    elif arguments.query is None:
        raise NaiveBayesError("explain needs --query with a table, such as --query 2,S")
    else:
        models = [_model(arguments)]
    with located("--query"):
        query = parse_query(
            "2,S" if arguments.query is None else arguments.query, models[0], options
        )
        if arguments.format == "json":
            data = [solution_data(model, query) for model in models]
            print(json.dumps(data if data[1:] else data[0], indent=2, ensure_ascii=False))
            return
        pages = [solution(model, query) for model in models]
    blocks = list(pages[0].blocks)
    for model, page in zip(models[1:], pages[1:]):
        blocks += [Heading(f"Again, by {describe(model.estimator)}"), *page.blocks]
    sys.stdout.write(RENDERERS[arguments.format](Document(pages[0].title, blocks)))


def predict(arguments: Namespace) -> None:
    """Classify each row of a table, and write CSV."""
    model = _model(arguments)
    queries = Queries(arguments.queries, model, _options(arguments))
    count = ties = 0
    # Rows wait in a file, so that a bad one leaves no half-written result.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as output:
        posteriors = [f"P({label})" for label in model.classes]
        output.write(csv_line([*queries.table.columns, "prediction", *posteriors]))
        for line, cells, query in queries.rows():
            with located(f"{arguments.queries}, line {line}"):
                winners, posterior = model.winners(query), model.posterior(query)
            figures = (
                in_full(p) if arguments.exact and isinstance(p, Fraction) else decimal(p, 15)
                for p in posterior.values()
            )
            output.write(csv_line([*cells, winners[0], *figures]))
            count, ties = count + 1, ties + (len(winners) > 1)
        tied = f"; {counted(ties, 'exact tie')}, where the first class wins" if ties else ""
        say(f"{queries.summary()}; {counted(count, 'row')}{tied}")
        output.seek(0)
        shutil.copyfileobj(output, sys.stdout)


def evaluate(arguments: Namespace) -> None:
    """Measure accuracy, precision and recall on held-out rows."""
    options = _options(arguments)
    dataset = None
    if options.counts or is_saved_model(arguments.table):
        if arguments.test is None:
            raise NaiveBayesError(f"{arguments.table} has no rows to hold out; pass --test FILE")
        model = _model(arguments)
    else:
        dataset = Dataset(arguments.table, options)
        model = dataset.train()
        say(dataset.summary())
    if model.unseen == "error" and not options.unseen:
        model.unseen = "skip"  # holding a row out may take a rare value with it
    if dataset is None or arguments.test:
        label = dataset.table.columns[dataset.layout.label] if dataset else options.label
        examples = Queries(arguments.test, model, options).examples(label)
        confusion, method = (
            Confusion(model.classes).test(model, examples),
            f"Tested on {arguments.test}.",
        )
    elif arguments.leave_one_out:
        confusion = leave_one_out(model, dataset.examples())
        method = "Each row was left out in turn."
    else:
        count = min(10, dataset.size) if arguments.folds is None else arguments.folds
        folds = make_folds(list(dataset.examples()), count, arguments.seed)
        confusion, method = cross_validate(model, folds), f"{count} folds, seed {arguments.seed}."
    method += f" {convention(model)} Unseen values: {model.unseen}."
    sys.stdout.write(RENDERERS[arguments.format](evaluation_page(confusion, method)))


def train(arguments: Namespace) -> None:
    """Save a model, which then serves in place of its table."""
    try:
        text = _model(arguments).to_json()
    except TypeError as error:  # a user's estimator that would not come back whole
        raise NaiveBayesError(str(error)) from None
    output = arguments.output.resolve()
    write_files(output.parent, {output.name: text + "\n"}, inputs=[arguments.table])
    say(f"wrote {arguments.output}")
