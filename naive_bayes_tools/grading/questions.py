"""The things to ask, each solved from the ones before it. A new one is one more class here."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, Protocol, Union

from naive_bayes import Bernoulli, Classifier, Estimator, Explanation, Gaussian, NaiveBayesError

from ..common.wording import listing, shorten, unknown
from .steps import Step
from .sums import Result, alone, answering, density, power, product, quotient, total

Points = Union[int, float, Fraction]


class Work(Protocol):
    """What a question is solved from."""

    model: Classifier
    query: Mapping[Any, Any]
    explanation: Explanation
    priors: dict[Any, Step]
    likelihoods: dict[Any, dict[Any, list[Step]]]
    is_right: bool

    def answer(self, question: Question) -> Result: ...


class Question:
    """Something to ask. Two questions are equal if they ask for the same quantity.

    `prompt` is the teacher's own wording. `query`, `estimator` and `prior` replace those of
    the exercise for this question.
    """

    keys: tuple[str, ...] = ()  # what an exercise file must say of it, in the constructor's order
    optional_keys: tuple[str, ...] = ()
    needs_query = True
    is_probability = True
    hint = ""  # the method in words, with no number

    def __init__(
        self,
        points: Points = 1,
        *,
        prompt: str = "",
        query: object = None,
        estimator: Estimator | None = None,
        prior: Estimator | None = None,
    ) -> None:
        self.points, self.prompt = points, prompt
        self.query, self.estimator, self.prior = query, estimator, prior

    def about(self) -> tuple[Hashable, ...]:
        return ()

    def cells(self, model: Classifier, query: Mapping[Any, Any]) -> Mapping[Any, Any]:
        """Return the query that this question is worked out from."""
        return query

    def check(self, work: Work) -> None:
        """Raise unless this question has a key."""

    def solve(self, work: Work) -> Result:
        raise NotImplementedError

    def title(self, work: Work) -> str:
        raise NotImplementedError

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Question) and (type(self), self.about()) == (
            type(other),
            other.about(),
        )

    def __hash__(self) -> int:
        return hash((type(self), self.about()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.about()))})"


class _OfClass(Question):
    keys: tuple[str, ...] = ("class",)

    def __init__(self, label: Any, points: Points = 1, **setting: Any) -> None:
        super().__init__(points, **setting)
        self.label = label

    def about(self) -> tuple[Hashable, ...]:
        return (self.label,)

    def check(self, work: Work) -> None:
        _require_class(self.label, work)


class _OfFeature(_OfClass):
    keys: tuple[str, ...] = ("feature", "class")

    def __init__(self, feature: Any, label: Any, points: Points = 1, **setting: Any) -> None:
        super().__init__(label, points, **setting)
        self.feature = feature

    def about(self) -> tuple[Hashable, ...]:
        return self.feature, self.label

    def steps(self, work: Work) -> list[Step]:
        return work.likelihoods[self.label].get(self.feature, [])

    def check(self, work: Work) -> None:
        super().check(work)
        if self.feature not in work.model.features:
            raise unknown("feature", str(self.feature), work.model.features)
        if not self.steps(work):
            raise NaiveBayesError(f"the query gives no factor for the feature {self.feature!r}")


def _require_class(label: Any, work: Work) -> None:
    if label not in work.priors:
        raise NaiveBayesError(f"unknown class {label!r}; known: {listing(map(repr, work.priors))}")


class Prior(_OfClass):
    """Ask for P(class)."""

    needs_query = False
    hint = "A prior is the share of all the rows that are in the class, smoothed if so stated."

    def solve(self, work: Work) -> Result:
        return work.priors[self.label].result

    def title(self, work: Work) -> str:
        return f"the prior P({self.label})"


class Likelihood(_OfFeature):
    """Ask for P(a feature's value | class), or with the feature None for P(x | class).

    The value is the query's, unless `value` gives another. In text, `word` picks one word.
    """

    keys = ("class",)
    optional_keys = ("feature", "word", "value")
    hint = "A likelihood looks only at the rows of its class. P(x | class) multiplies them all."

    def __init__(
        self,
        feature: Any,
        label: Any,
        points: Points = 1,
        word: Any = None,
        value: Any = None,
        **setting: Any,
    ) -> None:
        super().__init__(feature, label, points, **setting)
        self.word, self.value = word, value
        self.needs_query = value is None

    def about(self) -> tuple[Hashable, ...]:
        return self.feature, self.label, self.word

    def cells(self, model: Classifier, query: Mapping[Any, Any]) -> Mapping[Any, Any]:
        if self.value is not None and self.feature not in model.features:
            raise unknown("feature", str(self.feature), model.features)
        return query if self.value is None else {**query, self.feature: self.value}

    def check(self, work: Work) -> None:
        if self.feature is None and self.word is None:
            _require_class(self.label, work)
            return
        super().check(work)
        words = [step.factor.value for step in self.steps(work) if step.factor.relation == "has"]
        if self.word is not None and self.word not in words:
            raise unknown("word of the query", str(self.word), words)
        if any(step.factor.probability is None for step in self.steps(work)):
            raise NaiveBayesError(f"it is 0/0: the class has no data for {self.feature!r}")

    def solve(self, work: Work) -> Result:
        if self.feature is None:
            features = work.likelihoods[self.label]
            return product([work.answer(Likelihood(name, self.label)) for name in features])
        steps = self.steps(work)
        if self.word is not None:
            return next(step.result for step in steps if step.factor.value == self.word)
        return product([power(self._factor(work, step), step.factor.power) for step in steps])

    def _factor(self, work: Work, step: Step) -> Result:
        if step.factor.relation == "has":
            word = Likelihood(self.feature, self.label, word=step.factor.value)
            return answering(word, step.result)
        if step.result.operation == "density":
            mean, variance = (
                work.answer(ask(self.feature, self.label)) for ask in (Mean, Variance)
            )
            return density(step.result.constant, mean, variance)
        return step.result

    def title(self, work: Work) -> str:
        if self.feature is None:
            return f"the likelihood P(x | {self.label}), of all of x together"
        factor = next(s.factor for s in self.steps(work) if self.word in (None, s.factor.value))
        whole_text = factor.relation != "=" and self.word is None
        event = f"all of {self.feature}" if whole_text else shorten(factor.event)
        name = "density p" if isinstance(factor.probability, float) else "likelihood P"
        return f"the {name}({event} | {self.label})"


class Joint(_OfClass):
    """Ask for P(class, query): the prior times the likelihoods."""

    hint = "A joint is the class's prior times one likelihood for each feature of x."

    def solve(self, work: Work) -> Result:
        return product([work.answer(Prior(self.label)), work.answer(Likelihood(None, self.label))])

    def title(self, work: Work) -> str:
        return f"the joint P({self.label}, x), the prior times the likelihoods"


class Evidence(Question):
    """Ask for P(query): the sum of the joints."""

    hint = "The evidence adds up the joints of all the classes."

    def solve(self, work: Work) -> Result:
        return total([alone(work.answer(Joint(label))) for label in work.priors])

    def title(self, work: Work) -> str:
        return "the evidence P(x)"


class Posterior(_OfClass):
    """Ask for P(class | query): the joint over the evidence."""

    hint = "A posterior is the joint of the class, divided by the sum of all the joints."

    def check(self, work: Work) -> None:
        super().check(work)
        Prediction().check(work)

    def solve(self, work: Work) -> Result:
        joint, evidence = work.answer(Joint(self.label)), work.answer(Evidence())
        if work.is_right and joint.rough and not all(part.value for part in evidence.parts):
            return Result(Fraction(work.explanation.posterior[self.label]), "", True)  # underflow
        share = quotient(alone(joint), evidence)
        return share._replace(operation="share") if evidence.operation == "total" else share

    def title(self, work: Work) -> str:
        return f"the posterior P({self.label} | x)"


class Odds(_OfClass):
    """Ask for P(class | query) / P(another class | query)."""

    keys = ("class", "against")
    is_probability = False
    hint = "The odds are the joint of the first class, divided by that of the second."

    def __init__(self, label: Any, against: Any, points: Points = 1, **setting: Any) -> None:
        super().__init__(label, points, **setting)
        self.against = against

    def about(self) -> tuple[Hashable, ...]:
        return self.label, self.against

    def check(self, work: Work) -> None:
        super().check(work)
        _require_class(self.against, work)
        if not work.answer(Joint(self.against)).value:
            raise NaiveBayesError(f"there are no odds, as the joint of {self.against!r} is 0")

    def solve(self, work: Work) -> Result:
        return quotient(*(alone(work.answer(Joint(label))) for label in self.about()))

    def title(self, work: Work) -> str:
        return f"the odds P({self.label} | x) / P({self.against} | x), as one number"


class Prediction(Question):
    """Ask for the class with the highest posterior."""

    hint = "The prediction is the class with the greatest joint."

    def check(self, work: Work) -> None:
        if not work.explanation.winners:
            work.model.winners(work.query)  # raises, naming the zero factors

    def solve(self, work: Work) -> Result:
        joints = {label: work.answer(Joint(label)) for label in work.priors}
        best = max(joint.value for joint in joints.values())
        winners = tuple(label for label, joint in joints.items() if joint.value == best)
        if work.is_right:
            winners = work.explanation.winners  # the model compares densities exactly
        return Result(winners, parts=tuple(joints.values()))

    def title(self, work: Work) -> str:
        return "the predicted class"


class _Moment(_OfFeature):
    needs_query = is_probability = False

    def cells(self, model: Classifier, query: Mapping[Any, Any]) -> Mapping[Any, Any]:
        if not isinstance(model.kinds.get(self.feature), Gaussian):
            raise NaiveBayesError(f"{self.feature!r} is not a Gaussian feature")
        return query if query.get(self.feature) is not None else {**query, self.feature: 0}

    def title(self, work: Work) -> str:
        return f"the {type(self).__name__.lower()} of {self.feature} in class {self.label}"


class Mean(_Moment):
    """Ask for the mean of a measurement in a class."""

    hint = "Add up the measurements of this class alone, and divide by their number."

    def solve(self, work: Work) -> Result:
        return self.steps(work)[0].moments()[0]


class Variance(_Moment):
    """Ask for the variance of a measurement in a class."""

    hint = "Add up the squared distances from the class's mean, and divide as the rules say."

    def solve(self, work: Work) -> Result:
        variance = self.steps(work)[0].moments()[1]
        if variance.operation:
            return variance._replace(parts=(work.answer(Mean(self.feature, self.label)),))
        return variance


class Parameters(Question):
    """Ask for the number of free parameters of the model."""

    needs_query = is_probability = False
    hint = "Count the priors and each class's likelihoods, less one for each set that sums to 1."

    def check(self, work: Work) -> None:
        for name, kind in work.model.kinds.items():
            if not (isinstance(kind, Gaussian) or hasattr(kind, "domain")):
                raise NaiveBayesError(f"the parameters of the feature {name!r} are not known")

    def solve(self, work: Work) -> Result:
        return count_parameters(work.model)

    def title(self, work: Work) -> str:
        return "the number of free parameters of the model"


def count_parameters(model: Classifier, fixed: int = 1, priors: bool = True) -> Result:
    """Count the parameters, less `fixed` for each set of probabilities that sums to 1."""

    def in_one_class(name: Any) -> int:
        size, kind = len(model.domain(name)), model.kinds[name]
        if isinstance(kind, Bernoulli):
            return size * (2 - fixed)
        return 2 if isinstance(kind, Gaussian) else max(size - fixed, 0)

    classes, each = len(model.classes), [in_one_class(name) for name in model.features]
    for_priors = (classes - fixed) * priors
    method = f"{for_priors} + {classes} × ({' + '.join(map(str, each))})"
    return Result(Fraction(for_priors + classes * sum(each)), method)


ASKS: dict[str, type[Question]] = {
    kind.__name__.lower(): kind
    for kind in [
        *(Prior, Likelihood, Joint, Evidence, Posterior, Odds, Prediction),
        *(Mean, Variance, Parameters),
    ]
}
