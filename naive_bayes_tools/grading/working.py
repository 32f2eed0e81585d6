"""A solution as steps that can be changed, to find out what another method gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from naive_bayes import Classifier, Explanation, NaiveBayesError

from .questions import Likelihood, Question
from .steps import Step, steps_across
from .sums import Result, answering


@dataclass(eq=False)
class Working:
    """The steps of a solution. An answer that is `stated` stands in for the one worked out."""

    model: Classifier
    query: Mapping[Any, Any]
    explanation: Explanation
    priors: dict[Any, Step]
    likelihoods: dict[Any, dict[Any, list[Step]]]  # label → feature → a step, or one per word
    stated: Mapping[Question, Result] = field(default_factory=dict)
    is_right: bool = False

    def __post_init__(self) -> None:
        self._answers: dict[Question, Result] = {}

    def answer(self, question: Question) -> Result:
        """Work out one answer. A posterior from all zeros is a ZeroDivisionError."""
        result = self._answers.get(question)
        if result is None:
            result = self.stated.get(question) or question.solve(self)
            result = self._answers[question] = answering(question, result)
        return result

    def factors(self, label: Any) -> list[Result]:
        """Return one class's likelihood for each feature."""
        return [self.answer(Likelihood(feature, label)) for feature in self.likelihoods[label]]

    def steps(self) -> Iterator[Step]:
        """Yield every likelihood's step."""
        for features in self.likelihoods.values():
            for steps in features.values():
                yield from steps

    def changed(self, **parts: Any) -> Working:
        return replace(self, **{"stated": {}, "is_right": False, **parts})

    def stating(self, answers: Mapping[Question, Result]) -> Working:
        return self.changed(stated=answers)

    def with_priors(self, change: Callable[[Step], Step]) -> Working:
        return self.changed(priors={label: change(step) for label, step in self.priors.items()})

    def with_likelihoods(self, change: Callable[[Step], Step]) -> Working:
        return self.with_features(lambda steps: list(map(change, steps)))

    def with_features(self, change: Callable[[list[Step]], list[Step]]) -> Working:
        """Change all the steps of a feature at once, as when words are added or dropped."""
        likelihoods = {
            label: {feature: change(steps) for feature, steps in features.items()}
            for label, features in self.likelihoods.items()
        }
        return self.changed(likelihoods=likelihoods)


def right_working(model: Classifier, query: Mapping[Any, Any]) -> Working:
    explanation, kinds = model.explain(query), model.kinds
    labels, rows = list(explanation.priors), model.class_counts().total
    steps = steps_across(model, model.prior, explanation.priors)
    priors = {step.label: step._replace(all_total=rows) for step in steps}
    if len(set(map(len, explanation.factors.values()))) > 1:
        raise NaiveBayesError("an exercise needs the same number of factors in every class")
    likelihoods: dict[Any, dict[Any, list[Step]]] = {label: {} for label in labels}
    for across in zip(*explanation.factors.values()):
        feature = across[0].feature
        estimator = getattr(kinds[feature], "estimator", None) or model.estimator
        for step in steps_across(model, estimator, dict(zip(labels, across))):
            likelihoods[step.label].setdefault(feature, []).append(step)
    return Working(model, query, explanation, priors, likelihoods, is_right=True)
