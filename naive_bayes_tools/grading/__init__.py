"""Grade typed answers exactly, and say why a wrong one is wrong.

>>> from naive_bayes import Classifier, MaximumLikelihood
>>> model = Classifier(MaximumLikelihood()).fit([["red"], ["red"], ["blue"]], "ABB")
>>> exercise = Exercise(model, ["red"], {"a": Prior("B"), "b": Joint("B")})
>>> marks = exercise.grade({"a": "1/2", "b": "1/2 * 1/2"})
>>> marks["a"].verdict, marks["a"].mistakes, marks["b"].verdict
('mistake', ('uniform_prior',), 'follow_through')
"""

from .exercise import Exercise
from .marks import CREDIT, VERDICTS, Mark
from .mistakes import MISTAKES, Mistake, mistake
from .questions import Joint, Likelihood, Posterior, Prediction, Prior, Question, Result
from .working import Step, Working

__all__ = [
    "CREDIT",
    "MISTAKES",
    "VERDICTS",
    "Exercise",
    "Joint",
    "Likelihood",
    "Mark",
    "Mistake",
    "Posterior",
    "Prediction",
    "Prior",
    "Question",
    "Result",
    "Step",
    "Working",
    "mistake",
]
