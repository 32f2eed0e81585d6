"""Work that could grow with the square of its size, at one size and at ten times that."""

from __future__ import annotations

import copy
import random
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from naive_bayes import Bernoulli, Classifier, Gaussian, Multinomial, NaiveBayesError
from naive_bayes_tools.common.spreadsheet import csv_text
from naive_bayes_tools.grading import Exercise, Joint, Posterior, Prediction

from .timing import command, heading, race, report
from .workloads import documents, measurements, table

Job = Callable[[], object]


def _text_model(kind: Multinomial | Bernoulli, vocabulary: int, classes: int) -> Classifier:
    texts, labels = documents(vocabulary // 5, vocabulary, classes)
    return Classifier(features=kind).fit(zip(texts), labels)


def _long_text(words: int) -> list[str]:
    return [word for text in documents(words // 80 + 1, 20_000)[0] for word in text][:words]


def posterior(words: int, folder: Path) -> Job:
    return partial(_text_model(Multinomial(), 20_000, 2).posterior, [_long_text(words)])


def bernoulli_posterior(vocabulary: int, folder: Path) -> Job:
    return partial(_text_model(Bernoulli(), vocabulary, 2).posterior, [_long_text(80)])


def bernoulli_classes(classes: int, folder: Path) -> Job:
    model, text = _text_model(Bernoulli(), 20_000, classes), _long_text(80)

    def answer_or_refuse() -> None:
        with suppress(NaiveBayesError):
            model.posterior([text])

    return answer_or_refuse


def predict_exact(words: int, folder: Path) -> Job:
    model, queries = folder / f"m{words}.json", folder / f"q{words}.csv"
    texts, labels = documents(4000, 20_000)
    model.write_text(Classifier(features={"body": Multinomial()}).fit(zip(texts), labels).to_json())
    queries.write_text(f"body\n{' '.join(_long_text(words))}\n")
    return partial(command, "predict", model, queries, "--exact")


def evaluate(classes: int, folder: Path) -> Job:
    rows, labels = table(6000, 5, classes)
    path = folder / f"t{classes}.csv"
    path.write_text(csv_text([list("abcdey"), *([*row, c] for row, c in zip(rows, labels))]))
    return partial(command, "evaluate", path)


def gaussian_explain(classes: int, folder: Path) -> Job:
    rows, labels = measurements(5 * classes, 5, classes)
    model = Classifier(features=Gaussian()).fit(rows, labels)
    return lambda: copy.copy(model).explain(rows[0])


def first_grade(classes: int, folder: Path) -> Job:
    rows, labels = table(20 * classes, 3, classes)
    model, rng = Classifier().fit(rows, labels), random.Random(7)
    questions = {"j": Joint(labels[0]), "p": Posterior(labels[0]), "c": Prediction()}
    answers = {"j": f"{rng.random():.3}", "p": f"{rng.random():.3}", "c": labels[1]}
    return lambda: Exercise(model, rows[0], questions).grade(answers)


def most_informative(classes: int, folder: Path) -> Job:
    return partial(_text_model(Multinomial(), 10_000, classes).most_informative, 3)


CASES = [
    ("`posterior`, 5,000 words", posterior, 5000),
    ("Bernoulli `posterior`, a vocabulary of 2,000", bernoulli_posterior, 2000),
    ("Bernoulli `posterior` or its refusal, 20,000 words, 2 classes", bernoulli_classes, 2),
    ("`predict --exact`, 5,000 words", predict_exact, 5000),
    ("`evaluate`, 6,000 rows, 30 classes", evaluate, 30),
    ("Gaussian `explain`, 30 classes", gaussian_explain, 30),
    ("the first `Exercise.grade`, 30 classes", first_grade, 30),
    ("`most_informative(3)`, 10,000 words, 15 classes", most_informative, 15),
]


def run() -> None:
    heading("Ten times the last figure", "small", "large", "growth")
    with tempfile.TemporaryDirectory() as folder:
        for work, prepare, size in CASES:
            jobs = [prepare(size * times, Path(folder)) for times in (1, 10)]
            report(work, *race(None, *(partial(_ignoring, job) for job in jobs), repeats=3))


def _ignoring(job: Job, data: object) -> None:
    job()
