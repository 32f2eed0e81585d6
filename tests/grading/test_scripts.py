"""Whole scripts: the cases that matter, and seeded students on random tables."""

import decimal
import random
from fractions import Fraction
from statistics import NormalDist, fmean

import pytest
import support
from support import EXAMPLES, li_hang, plain_prior, read_csv, written

from naive_bayes import Classifier, Gaussian
from naive_bayes_tools.grading import (
    Exercise,
    Joint,
    Likelihood,
    Mean,
    Posterior,
    Variance,
)

QUESTIONS = {**support.QUESTIONS, "f": Posterior(-1, points=2)}  # the classroom example's
L = Exercise(li_hang(1), (2, "S"), QUESTIONS, digits=3)
M = Exercise(li_hang(), (2, "S"), QUESTIONS)


def score(marks):
    return sum(mark.points for mark in marks.values())


def weather(query, questions):
    rows = read_csv(EXAMPLES / "weather.csv")
    labels = [row.pop("play") for row in rows]
    return Exercise(Classifier().fit(rows, labels), dict(zip(rows[0], query.split())), questions)


@pytest.mark.parametrize(
    ("name", "typed", "verdict", "cause"),
    [
        ("a", "7/17 ≈ 0.4", "mistake", "smoothing_added"),
        ("a", "0.49 = 0.4", "wrong", None),
        ("c", "4/7 = 0.5", "wrong", None),
        ("d", "0.17 * 0.4", "rounded_early", None),
        ("d", "0.4 * 0.3 * 0.5", "rounded_early", None),
        ("d", "0.4 * 0.33 * 0.5 = 0.067", "rounded", None),
        ("f", "0.067 / (0.067 + 0.022) = 0.75", "exact", None),
        ("d", "1/15 (larger)", "exact", None),
        ("c", "1", "wrong", None),
        ("c", "4/6", "mistake", "wrong_count"),
        ("c", "3/7", "mistake", "wrong_total"),
        ("d", "6/15 * 2/6 * 4/6", "mistake", "wrong_factor"),
        ("d", "6/15 * 2/6", "mistake", "missing_factor"),
        ("d", "6/15 * 2/6 * 3/6 * 3/6", "mistake", "missing_factor"),
    ],
)
def test_one_answer(name, typed, verdict, cause):
    mark = M.grade({name: typed})[name]
    assert (mark.verdict, mark.mistakes) == (verdict, (cause,) if cause else ())


@pytest.mark.parametrize(
    ("exercise", "name", "typed", "said"),
    [
        (M, "d", "6.7", "probably a percentage"),
        (L, "b", "2+1/6+3", "probably means (2+1)/(6+3)"),
        (M, "d", "6/15*2/6*3/6 = 0.076", "the sum is right, but its result is not"),
        (M, "d", "0.4*0.33*0.5 = 0.09", "the sum is right, but its result is not"),
        (M, "d", "6/15*2/6*4/6 = 0.067", "its steps disagree"),
    ],
)
def test_review_says_what_was_probably_meant(exercise, name, typed, said):
    mark = exercise.grade({name: typed})[name]
    assert mark.points is None
    assert said in mark.feedback


def test_causes_point_at_the_place():
    assert "the rows of class -1 where x[1] = S" in M.grade({"c": "4/6"})["c"].cause
    assert "P(x[1] = S | -1) is missing" in M.grade({"d": "6/15 * 2/6"})["d"].cause
    assert M.grade({"d": "1/15", "e": "1/45", "g": "1"})["g"].mistakes == ("smaller_joint",)


def test_a_cause_needs_the_other_answers_to_agree():
    assert M.grade({"b": "2/15", "c": "3/15"})["b"].mistakes == ("divided_by_all_rows",)
    assert M.grade({"b": "2/15", "c": "3/6"})["b"].mistakes == ("wrong_total",)
    assert "guess" in M.grade({"b": "0.13"})["b"].cause
    assert "guess" not in M.grade({"b": "0.13", "c": "0.20"})["b"].cause


def test_a_known_mistake_after_rounding():
    marks = L.grade({"d": "0.061", "f": "0.061 / (0.33 * 0.27)"})
    assert marks["f"].mistakes == ("evidence_from_marginals",)


def test_smoothing_forgotten_throughout():
    marks = L.grade(dict(zip("abcdefg", ["2/5", "1/3", "1/2", "1/15", "1/45", "3/4", "-1"])))
    assert [marks[name].verdict for name in "ace"] == ["mistake", "repeated", "repeated"]
    assert score(marks) == Fraction(15, 2)


def test_an_answer_built_on_accepted_answers():
    assert L.grade({"a": "0.412", "b": "1/3", "c": "4/9", "d": "0.412*1/3*4/9"})["d"].points == 2


def test_a_slip_that_makes_a_zero():
    questions = {"l": Likelihood("outlook", "no"), "j": Joint("no"), "p": Posterior("no")}
    marks = weather("overcast hot high strong", questions).grade({"l": "0/8", "j": "0", "p": "0"})
    assert [mark.points for mark in marks.values()] == [0, 1, 1]


def test_a_bare_one_earns_nothing():
    assert score(weather("sunny cool high strong", {"p": Posterior("no")}).grade({"p": "1"})) == 0


def test_a_density_from_a_rounded_mean_and_variance():
    heights = [6, 5.92, 5.58, 5.92, 5, 5.5, 5.42, 5.75]
    model = plain_prior(features=Gaussian()).fit(zip(heights), "MMMMFFFF")
    typed = f"{NormalDist(5.86, 0.035**0.5).pdf(6):.4g}"
    assert Exercise(model, [6], {"p": Likelihood(0, "M")}).grade({"p": typed})["p"].points == 0.5
    questions = {"m": Mean(0, "M"), "v": Variance(0, "M"), "p": Likelihood(0, "M")}
    assert score(Exercise(model, [6], questions).grade({"m": 5.86, "v": 0.035, "p": typed})) == 3


# === Seeded students ===


class Table:
    """A random table of Li Hang's shape, and a student's sums on it."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        while True:
            rows = [(rng.choice([1, 2, 3]), rng.choice("SML")) for _ in range(15)]
            labels = rng.sample([-1] * (size := rng.randint(4, 11)) + [1] * (15 - size), 15)
            if all(len(set(column)) == 3 for column in zip(*rows)):
                break
        self.sizes = {c: labels.count(c) for c in (-1, 1)}
        self.counts = {
            (c, i): sum(row[i] == value and label == c for row, label in zip(rows, labels))
            for c in (-1, 1)
            for i, value in enumerate((2, "S"))
        }
        self.exercise = Exercise(Classifier().fit(rows, labels), (2, "S"), QUESTIONS, digits=3)

    def solve(self, stage=lambda x: x, **own):
        prior = own.get("prior", lambda c: Fraction(self.sizes[c] + 1, 17))
        given = own.get("given", lambda c, i: Fraction(self.counts[c, i] + 1, self.sizes[c] + 3))
        joint = own.get("joint", lambda p, a, b: p * stage(a * b))
        factors = {c: [stage(prior(c)), stage(given(c, 0)), stage(given(c, 1))] for c in (-1, 1)}
        d, e = (stage(joint(*factors[c])) for c in (-1, 1))
        f = own.get("posterior", lambda d, e: d / stage(d + e))(d, e) if d + e else None
        return dict(zip("abcdefg", [*factors[-1], d, e, f, -1 if d >= e else 1]))


@pytest.mark.parametrize("seed", range(40))
def test_one_miscount_costs_exactly_its_question(seed):
    table = Table(seed)
    for counts, place, name in [
        *((table.counts, key, n) for key, n in zip(table.counts, "bcee")),
        *((table.sizes, key, n) for key, n in zip(table.sizes, "ae")),
    ]:
        for by in (-1, 1) if counts[place] else (1,):
            counts[place] += by
            marks = table.exercise.grade(table.solve())
            counts[place] -= by
            lost = {n: mark for n, mark in marks.items() if mark.points < QUESTIONS[n].points}
            assert list(lost) == [name], (place, by)
            assert lost[name].points == 0


def methods(t):
    def smoothed(above, below):
        return {"given": lambda c, i: Fraction(t.counts[c, i] + above, t.sizes[c] + below)}

    def both(i):
        return t.counts[-1, i] + t.counts[1, i]

    plain = {"prior": lambda c: Fraction(t.sizes[c], 15)}
    return {
        "prior_omitted": {"joint": lambda p, a, b: a * b},
        "uniform_prior": {"prior": lambda c: Fraction(1, 2)},
        "divided_by_all_rows": {"given": lambda c, i: Fraction(t.counts[c, i] + 1, 18)},
        "conditional_reversed": {"given": lambda c, i: Fraction(t.counts[c, i] + 1, both(i) + 2)},
        "factors_added": {"joint": lambda p, a, b: p * (a + b)},
        "joint_posterior_confused": {"posterior": lambda d, e: d},
        "classes_swapped": {"posterior": lambda d, e: e / (d + e)},
        "evidence_from_marginals": {"posterior": lambda d, e: d * 225 / (both(0) * both(1))},
        "smoothing_omitted": {**smoothed(0, 0), **plain},
        "prior_not_smoothed": plain,
        "numerators_only": smoothed(1, 0),
        "lambda_added_once": smoothed(1, 1),
        "denominator_one_too_many": smoothed(1, 4),
        "class_count_for_domain": smoothed(1, 2),
    }


@pytest.mark.parametrize("seed", range(40))
def test_each_wrong_method_gets_its_name_and_beats_guessing(seed):
    table = Table(seed)
    for name, method in methods(table).items():
        answers = table.solve(**method)
        marks = table.exercise.grade(answers)
        if answers != table.solve():
            assert name in {cause for mark in marks.values() for cause in mark.mistakes}
        assert score(marks) >= (5 if name == "smoothing_omitted" else 4), name


def invented(rng, form):
    a, b, c, e = (Fraction(rng.randint(1, n - 1), n) for n in rng.choices(range(2, 11), k=4))
    d, e = a * b * c, e * (1 - a) / 3
    return [*map(form, [a, b, c, d, e, d / (d + e)]), -1 if d > e else 1]


BLIND = {
    "halves": lambda rng: ["1/2", "1/2", "1/2", "1/8", "1/8", "1/2", "1"],
    "thirds": lambda rng: ["1/2", "1/3", "1/3", "1/18", "1/18", "1/2", "1"],
    "coarse": lambda rng: ["0.5", "0.3", "0.3", "0.05", "0.05", "0.5", "1"],
    "the book's": lambda rng: ["7/17", "1/3", "4/9", "28/459", "5/153", "28/43", "-1"],
    "zeros": lambda rng: ["0", "0", "0", "0", "0", "0", "1"],
    "ones": lambda rng: ["1"] * 7,
    "fractions": lambda rng: invented(rng, str),
    "decimals": lambda rng: invented(rng, lambda x: written(x, 3)),
}


@pytest.mark.parametrize("kind", BLIND)
def test_a_script_written_without_the_table(kind):
    tables = map(Table, range(60))
    scores = [score(t.exercise.grade(dict(zip("abcdefg", BLIND[kind](t.rng))))) for t in tables]
    assert fmean(scores) <= 2.5


@pytest.mark.parametrize("seed", range(40))
def test_rounding_at_any_mix_of_stages_never_scores_zero(seed):
    table = Table(seed)
    rng, modes = table.rng, [decimal.ROUND_HALF_UP, decimal.ROUND_DOWN]

    def stage(x):
        return Fraction(written(x, rng.choice([2, 2, 3, 4, 20]), rng.choice(modes)))

    for _ in range(6):
        *numbers, label = table.solve(stage).values()
        typed = [*(written(x, 3, rng.choice(modes)) for x in numbers), label]
        for at, x in enumerate(numbers):  # what was rounded to two digits is typed so
            typed[at] = written(x, 2) if x == Fraction(written(x, 2)) else typed[at]
        shown = {name: str(t) for name, t in zip("abcdefg", typed) if rng.random() < 0.85}
        marks = table.exercise.grade(shown)
        assert all(marks[name].points for name in shown), (shown, marks)
