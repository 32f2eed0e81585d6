"""The scikit-learn adapter. These tests need that extra, which CI has."""

import random

import pytest
from support import extra

from naive_bayes import Classifier, Gaussian, Laplace, Multinomial

pytestmark = pytest.mark.filterwarnings("ignore")
CANNOT_APPLY = {"check_array_api_input"}  # it is for arrays on other devices; we read plain cells


@pytest.fixture
def adapter():
    extra("sklearn")
    return extra("naive_bayes_tools.sklearn").NaiveBayes


def test_scikit_learns_own_checks(adapter):
    results = extra("sklearn.utils.estimator_checks").check_estimator(adapter(), on_fail=None)
    assert len(results) > 40
    assert {each["check_name"] for each in results if each["status"] != "passed"} <= CANNOT_APPLY


def test_a_mixed_model_in_a_pipeline_and_a_search(adapter):
    rng, selection = random.Random(0), extra("sklearn.model_selection")
    labels = rng.choices(["ham", "spam"], k=60)
    rows = [
        [f"{label} word{rng.randrange(5)}", rng.choice(["a", "b", None]), rng.gauss(len(label), 1)]
        for label in labels
    ]
    frame = extra("pandas").DataFrame(rows, columns=["body", "from", "kb"])
    pipeline = extra("sklearn.pipeline").make_pipeline(adapter(features={"body": Multinomial()}))
    assert selection.cross_val_score(pipeline, frame, labels, scoring="roc_auc").min() > 0.9
    grid = {"naivebayes__estimator": [Laplace(1), Laplace(1000)]}
    search = selection.GridSearchCV(pipeline, grid).fit(frame, labels)
    assert search.best_params_ == {"naivebayes__estimator": Laplace(1)}
    plain = Classifier(features={0: Multinomial(), 2: Gaussian()}).fit(rows, labels)
    expected = [list(each.values()) for each in plain.probabilities(rows)]
    assert search.predict_proba(frame).tolist() == expected
    assert (
        adapter(features={0: Multinomial()}).fit(rows, labels).predict_proba(rows).tolist()
        == expected
    )
