"""Verdicts, follow-through and known mistakes."""

import decimal
import math
import random
from fractions import Fraction
from statistics import NormalDist

import pytest
from support import (
    LI_HANG_LABELS,
    LI_HANG_ROWS,
    QUESTIONS,
    assert_exact,
    item,
    li_hang,
    plain_prior,
    t1,
    written,
)

from estimators import Fixed, WittenBell
from naive_bayes import (
    Bernoulli,
    Classifier,
    Gaussian,
    Laplace,
    MaximumLikelihood,
    Multinomial,
    NaiveBayesError,
)
from naive_bayes_tools.grading import (
    VERDICTS,
    Exercise,
    Joint,
    Likelihood,
    Posterior,
    Prediction,
    Prior,
    mistake,
)


def exercise(lam=0, **settings):
    return Exercise(li_hang(lam), query=(2, "S"), questions=QUESTIONS, **settings)


def verdicts(answers, lam=0):
    marks = exercise(lam).grade(answers)
    return [marks[name].verdict for name in answers]


def mark(model, query, question, typed, **settings):
    return Exercise(model, query, {"q": question}, **settings).grade({"q": typed})["q"]


def test_a_mark():
    marks = exercise(digits=2).grade({"a": "6/15", "d": "0.067", "g": "-1"})
    assert list(marks) == list("abcdefg")
    d = marks["d"]
    assert (d.verdict, d.mistakes, d.typed) == ("rounded", (), "0.067")
    assert_exact({1: d.points, 2: d.read, 3: d.key}, {1: 2, 2: "0.067", 3: "1/15"})
    assert "6/15 × 2/6 × 3/6 = 1/15" in d.feedback
    assert (marks["g"].read, marks["g"].key) == (-1, (-1,))


@pytest.mark.parametrize(
    ("typed", "verdict", "points"),
    [
        *[(typed, "blank", 0) for typed in ["", "  ", None, math.nan]],
        ("15-Jan", "review", None),
        *[(t, "exact", 2) for t in ["6/90", "0.0(6)", "P = 1/15 ≈ 0.07", Fraction(1, 15)]],
        *[(t, "rounded", 2) for t in ["0.067", "6.67%", 1 / 15, "0.06666666666666665", "0.0667…"]],
        ("0.06666666666666666574", "rounded", 2),
        *[(typed, "truncated", 2) for typed in ["0.066", "0.0666...", "6.66e-2"]],
        *[(typed, "imprecise", 1) for typed in ["0.07", "7%", "0.06..."]],
        ("1/6", "mistake", 0),
        *[(t, "wrong", 0) for t in ["0", "0.00", "1", "0.070", "-1/15", "67/1000", "0.06"]],
        ("0.068", "rounded_early", 1),  # 0.4 × 0.17
    ],
)
def test_verdicts(typed, verdict, points):
    result = exercise().grade({"d": typed})["d"]
    assert result.verdict == verdict
    if points is None:
        assert result.points is None
        assert "date" in result.feedback
    else:
        assert_exact(result.points, points)


def test_either_way_at_a_half():
    model = Classifier(prior=Fixed({"A": 0.125, "B": 0.875})).fit([[1], [1]], "AB")
    found = [mark(model, [1], Prior("A"), typed).verdict for typed in ["0.12", "0.13", "0.14"]]
    assert found == ["rounded", "rounded", "wrong"]


def test_final_zeros_of_a_whole_number_may_hold_a_place():
    model = Classifier(prior=Fixed({"A": 0.714, "B": 0.286})).fit([[1], [1]], "AB")
    found = [mark(model, [1], Prior("A"), typed).verdict for typed in ["70%", "70.0%", "100%"]]
    assert found == ["imprecise", "wrong", "wrong"]


def test_rounding_early_is_recomputed():
    found = exercise(1).grade({"d": "0.41*0.33*0.44", "e": "0.0331"})  # .59 × .33 × .17
    assert [found[name].verdict for name in "de"] == ["rounded_early"] * 2
    assert_exact(found["d"].points, 1)
    assert "0.59 × 0.33 × 0.17" in found["e"].feedback
    assert verdicts({"e": "0.0345"}, 1) == ["wrong"]  # near the key, but no rounding gives it
    assert verdicts({"d": "0.4 * 0.3333333333 * 0.5"}) == ["rounded_early"]
    assert verdicts({"d": "0.067", "e": "0.022", "f": "0.753"})[2] == "rounded"


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({"b": "1/7", "d": "1/35", "f": "9/16", "g": "-1"}, "wrong follow follow exact"),
        ({"b": "1/17", "d": "0.012", "f": "0.35", "g": "1"}, "wrong follow follow follow"),
        ({"b": "1/17", "g": "1"}, "wrong follow"),
        ({"b": "1/7", "d": "1/15"}, "wrong exact"),
        ({"b": "1/7", "d": "0.03"}, "wrong imprecise"),
        ({"b": "1/7", "d": "1/36"}, "wrong wrong"),
        ({"b": "0.3", "d": "0.06"}, "imprecise follow"),
        ({"b": "0.13", "d": "2/75"}, "mistake follow"),  # carried on with 2/15 itself
        ({"b": "0.33", "c": "0.7", "d": "0.0924"}, "rounded wrong follow"),
        ({"a": "0.7", "e": "1/90"}, "wrong follow"),  # the other prior is 0.3
        ({"a": "0.7", "d": "7/60", "e": "1/45", "f": "21/25"}, "wrong follow exact follow"),
        ({"f": "0.31", "g": "1"}, "wrong follow"),
        ({"f": "0.91", "g": "1"}, "wrong wrong"),
        ({"e": "3/31", "d": "3/31", "f": "1/2"}, "mistake wrong wrong"),
        (dict.fromkeys("abcdef", "0"), "wrong " * 6),
        (dict.fromkeys("abcdefg", "1"), "wrong " * 7),
    ],
)
def test_one_slip_is_charged_once(answers, expected):
    assert verdicts(answers) == expected.replace("follow", "follow_through").split()


def test_only_earlier_answers_are_followed():
    backwards = Exercise(li_hang(), (2, "S"), {"d": Joint(-1), "b": Likelihood(0, -1)})
    assert backwards.grade({"b": "1/7", "d": "1/35"})["d"].verdict == "wrong"


FIGURES = [
    ("prior_omitted", 0, "1/27", "1/6"),
    ("uniform_prior", 0, "1/54", "1/12"),
    ("divided_by_all_rows", 0, "1/125", "4/375"),
    ("conditional_reversed", 0, "9/100", "3/25"),
    ("factors_added", 0, "4/15", "1/3"),
    ("joint_posterior_confused", 0, "1/4", "3/4"),
    ("classes_swapped", 0, "1/15", "1/45"),
    ("smoothing_added", 0, "5/153", "28/459"),
    ("smoothing_omitted", 1, "1/45", "1/15"),
    ("prior_not_smoothed", 1, "1/30", "8/135"),
    ("numerators_only", 1, "16/243", "7/45"),
    ("lambda_added_once", 1, "1/20", "3/28"),
    ("class_count_for_domain", 1, "80/2057", "21/272"),
    ("denominator_one_too_many", 1, "40/1521", "7/150"),
]


@pytest.mark.parametrize(("name", "lam", "e", "d"), FIGURES)
def test_each_mistake_gets_its_name(name, lam, e, d):
    for question, figure in ("e", e), ("d", d):
        for typed in figure, str(written(figure, 3)):
            # Rounding on the way gives this decimal too, and the doubt is the student's.
            if typed == "0.0333":
                assert verdicts({question: typed}, lam) == ["rounded_early"]
                continue
            result = exercise(lam).grade({question: typed})[question]
            assert (result.verdict, result.points) == ("mistake", 0), typed
            assert name in result.mistakes


def test_feedback_shows_both_methods():
    feedback = exercise(1).grade({"b": "3/7"})["b"].feedback
    assert "(2+1)/(6+1) = 3/7" in feedback.partition("Your method:")[2]
    assert "The right answer: (2+1)/(6+3) = 1/3" in feedback


def test_mistakes_in_the_other_quantities():
    assert exercise().grade({"a": "1/2"})["a"].mistakes == ("uniform_prior",)
    assert exercise().grade({"c": "3/4"})["c"].mistakes == ("conditional_reversed",)
    assert exercise().grade({"f": "9/11"})["f"].mistakes == ("prior_omitted", "uniform_prior")
    assert exercise().grade({"f": "1/15"})["f"].mistakes == ("joint_posterior_confused",)
    query = item("blue", "big")
    assert mark(t1(), query, Likelihood("colour", "A"), "2/5").mistakes[-1] == "domain_within_class"
    assert "evidence_from_marginals" in mark(t1(), query, Posterior("A"), "1/3").mistakes


def test_a_right_answer_beats_a_mistake_with_the_same_number():
    model = Classifier(MaximumLikelihood()).fit([["x"], ["y"]], "AB")
    result = mark(model, ["x"], Prior("A"), "1/2")
    assert (result.verdict, result.mistakes) == ("exact", ())


def test_any_winner_of_a_tie():
    model = Classifier().fit([["x"], ["x"], ["y"]], "ABC")
    found = [mark(model, ["x"], Prediction(), label).verdict for label in "abCD"]
    assert found == ["exact", "exact", "wrong", "review"]


def text_model(kind):
    texts = [
        "Chinese Beijing Chinese",
        "Chinese Chinese Shanghai",
        "Chinese Macao",
        "Tokyo Japan Chinese",
    ]
    return plain_prior(features={"text": kind}).fit([[t.split()] for t in texts], "cccj")


def test_text():
    query = {"text": ["Chinese", "Chinese", "Chinese", "Tokyo", "Japan", "Paris"]}
    words, sets = text_model(Multinomial()), text_model(Bernoulli())
    assert mark(words, query, Joint("c"), "3/4 * (3/7)^3 * 1/14 * 1/14").verdict == "exact"
    assert mark(sets, query, Joint("c"), "81/15625").verdict == "exact"
    assert mark(words, query, Likelihood("text", "c"), "0.43^3*0.07^2").verdict == "rounded_early"
    for model, typed, name in [
        (words, "3/4 * (3/7)^3 * (1/14)^3", "unknown_words_kept"),
        (words, "3/4 * (6/15)^3 * (1/15)^3", "unknown_words_kept"),
        (sets, "81/15625 * 1/5", "unknown_words_kept"),
        (sets, "3/4 * 4/5 * 1/5 * 1/5", "absent_words_ignored"),
    ]:
        assert name in mark(model, query, Joint("c"), typed).mistakes
    questions = {"w": Likelihood("text", "c", word="Chinese"), "j": Joint("c")}
    marks = Exercise(words, query, questions).grade({"w": "3/11", "j": "3/4*(3/11)^3/196"})
    assert (marks["w"].key, marks["j"].verdict) == (Fraction(3, 7), "follow_through")


def gaussian(scale=1):
    rows = [[x * scale] for x in (1, 2, 6, 5, 9)]
    return plain_prior(features={0: Gaussian()}).fit(rows, "AAABB")


def test_densities_are_compared_at_the_digits_typed():
    def density(variance):
        return NormalDist(3, math.sqrt(variance)).pdf(4)

    def found(typed):
        return mark(gaussian(), [4], Likelihood(0, "A"), typed)

    assert found("0.14").key == pytest.approx(density(7), rel=1e-14)
    assert type(found("0.14").key) is float
    typed = ["0.14", "0.1404", "0.1403", density(7), "14/100", "0.1", "0.2"]
    expected = ["rounded", "rounded", "truncated", "rounded", "rounded", "imprecise", "wrong"]
    assert [found(each).verdict for each in typed] == expected
    assert found(f"{density(14 / 3):.3g}").mistakes == ("other_variance_divisor",)
    assert found(f"{density(49):.3g}").mistakes == ("variance_for_sd",)
    assert found(f"{density(math.sqrt(7)):.3g}").mistakes == ("variance_for_sd",)
    assert mark(gaussian(), [4], Prior("A"), "3/5").verdict == "exact"


def test_extreme_densities():
    questions = {"p": Likelihood(0, "A"), "j": Joint("A")}
    marks = Exercise(gaussian(Fraction(1, 100)), [0.04], questions).grade({"p": "11", "j": "6.6"})
    assert [m.verdict for m in marks.values()] == ["wrong", "follow_through"]
    assert mark(gaussian(), [143], Likelihood(0, "A"), "1.5e-609").verdict == "rounded"
    assert mark(gaussian(), [10**6], Posterior("B"), "1").verdict == "exact"
    assert mark(gaussian(), [10**6], Prediction(), "B").verdict == "exact"


def test_any_estimator():
    model = Classifier(WittenBell()).fit(LI_HANG_ROWS, LI_HANG_LABELS)
    assert mark(model, (2, "S"), Joint(1), model.joint((2, "S"))[1]).verdict == "exact"
    assert "smoothing_omitted" in mark(model, (2, "S"), Joint(1), "1/45").mistakes


def test_credit_and_a_teachers_own_rule():
    calls = []

    @mistake("The prior was used twice.")
    def prior_squared(work):
        calls.append(work)
        yield work.with_priors(lambda step: step.ratio(step.factor.count**2, step.factor.total**2))

    own = exercise(credit={"mistake": 0.1, "imprecise": 1}, mistakes=[prior_squared])
    for _ in range(3):
        marks = own.grade({"d": "2/75", "e": "0.02"})
    assert "prior_squared" in marks["d"].mistakes
    assert_exact({name: marks[name].points for name in "de"}, {"d": "1/5", "e": 2})
    assert len(calls) == 1


def test_later_training_changes_no_key():
    model = li_hang()
    set_earlier = Exercise(model, (2, "S"), QUESTIONS)
    model.partial_fit([(2, "S")], [1])
    assert set_earlier.grade({"d": "1/15"})["d"].verdict == "exact"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: exercise(digits=0), "digits"),
        (lambda: exercise(credit={"imprecize": 1}), "did you mean 'imprecise'"),
        (lambda: exercise(credit={"wrong": 2}), "share from 0 to 1"),
        (lambda: exercise(mistakes=[len]), "@mistake"),
        (lambda: exercise().grade({"z": "1"}), "unknown question 'z'"),
        (lambda: Exercise(li_hang(), (2, "S"), {}), "at least one"),
        (lambda: mark(li_hang(), (2, "S"), Joint("-1"), ""), "question 'q': unknown class '-1'"),
        (lambda: mark(li_hang(), (2, "S"), Likelihood(2, 1), ""), "unknown feature"),
        (lambda: mark(li_hang(), (2, None), Likelihood(1, 1), ""), "no factor"),
        (lambda: mark(li_hang(), (2, "S"), Likelihood(1, 1, word="S"), ""), "unknown word"),
        (lambda: mark(li_hang(), (2, "S"), Prior(1, points=-1), ""), "points must be from 0"),
        (lambda: mark(li_hang(), (2, "S"), Prior, ""), "expected a question"),
        (lambda: mark(li_hang(), (2, "s"), Prior(1), ""), "unseen value 's'"),
        (
            lambda: mark(t1(Laplace(0)), item("green", "small"), Prediction(), ""),
            "every joint is 0",
        ),
    ],
)
def test_a_bad_exercise(call, message):
    with pytest.raises((NaiveBayesError, TypeError), match=message):
        call()


@pytest.mark.parametrize("seed", range(60))
def test_every_right_way_and_no_near_miss(seed):
    rng = random.Random(seed)
    bottom = rng.randint(2, 10 ** rng.randint(1, 7))
    key, digits = Fraction(rng.randint(1, min(bottom - 1, 999)), bottom), rng.randint(1, 4)
    model = Classifier(prior=Fixed({"A": key, "B": 1 - key})).fit([[1], [1]], "AB")
    asked = Exercise(model, [1], {"q": Prior("A")}, digits=digits)
    top, bottom, k = key.numerator, key.denominator, rng.randint(2, 9)
    right = [
        f"{top * k}/{bottom * k}",
        f"{top}/{k} × {k}/{bottom}",
        rf"$\frac{{{top}}}{{{bottom}}}$",
    ]
    near = []
    for count in range(digits, 25):
        up, down = (written(key, count, r) for r in (decimal.ROUND_HALF_UP, decimal.ROUND_DOWN))
        for x in up, down:
            mantissa, exponent = f"{x:e}".split("e")
            right += [f"{x:f}", f"{x:e}", f"{x.scaleb(2):f}%", f"{mantissa}×10^{exponent}"]
        unit = decimal.Decimal(1).scaleb(down.as_tuple().exponent)
        near += [f"{x:f}" for x in (down - unit, up + unit) if count < 15]
    for typed in right:
        assert asked.grade({"q": typed})["q"].verdict in VERDICTS[2:5], (key, typed)
    for typed in near:
        assert asked.grade({"q": typed})["q"].verdict in VERDICTS[5:], (key, typed)
