"""What students type, and how it is read."""

import random
from fractions import Fraction
from statistics import NormalDist

import pytest
from support import assert_exact

from naive_bayes_tools.answers.chains import read_answer, read_label
from naive_bayes_tools.answers.expressions import Unreadable

EXACT = {
    "1/15": [
        *["1/15", "6 / 90", "１／１５", "1÷15", "1⁄15", "¹⁄₁₅", "15分之1", "١/١٥", " 1/15. "],
        *["'1/15", "=1/15", '"1/15"', "1\u00a0/\u200b15", "+1/15", "(1/15)", "15^-1", "15⁻¹"],
        *["6/15 * 2/6 * 3/6", "6/15×2/6×3/6", "6/15·2/6·3/6", "6/15 x 1/6", "(2/5)(1/6)"],
        *[r"\frac{1}{15}", r"$\frac{2}{5}\frac{1}{6}$", r"\frac25\frac16", r"\(\frac1{15}\)"],
        *[r"$\dfrac{6}{15}\cdot\frac16$", r"\left(\frac{2}{5}\right)\times\tfrac{1}{6}"],
        *["0.0(6)", r"0.0\overline{6}", "0,0(6)", "0.06\u0305", "6.(6)%", "1-14/15", "1/15*100%"],
    ],
    "1/3": ["(2+1)/(6+3)", "⅓", r"\frac13", "0.(3)", r"0.\dot{3}", "[2+1]/{6+3}"],
    "27/343": ["(3/7)^3", "(3/7)³", "(3/7)**3", r"(\frac37)^{3}", "3^3/7^3"],
    "3/4": ["(1/15)/(1/15+1/45)", "1/15/(4/45)", "¾", "0.5(3/2)"],
    "3/2": ["1½", "1 ½", "1+1/2"],
    "33/500": ["0.4*0.33*0.5", "0,4 × 0,33 × 0,5", "(0.4)(0.33)(0.5)"],
    "1/4": ["(0.5)(0.5)", "2^-2", "5%/20%"],
    "-4": ["-2^2", "−4/1"],
    "800": ["2^3*10^2"],
}


@pytest.mark.parametrize(("text", "value"), [(t, v) for v, some in EXACT.items() for t in some])
def test_exact_forms(text, value):
    [reading] = read_answer(text)
    assert_exact(reading.value, value)
    assert reading.unit is None


DECIMALS = {
    ("0.067", "0.001", 2): [
        *["0.067", ".067", "0,067", "6.7%", "6,7 %", "6.7e-2", "6.7E-02", "67e-3", "０．０６７"],
        *[
            "6.7×10^-2",
            "6.7*(10^-2)",
            "6.7(10^-2)",
            "6.7×0.01",
            "6.7/10^2",
            "0·067",
            "6·7%",
            "6.7*10-2",
            "6.7×10 −2",
            "6.7x10⁻²",
            "6.7*10^(-2)",
            r"$6.7\times10^{-2}$",
            "6.7·10**−2",
            "(0.067)",
        ],
        *["≈0.067", "~0.067", "about 0.067", "0.067.", "0{,}067", "百分之6.7", "P(Y=-1) = 0.067"],
    ],
    ("0.0670", "0.0001", 3): ["0.0670", "6.70%", "6.70e-2"],
    ("0.41", "0.01", 2): [r"41\%", "41％"],
    ("0.06667", "0.00001", 4): ["6,667%", "6,667e-2"],
    ("0.001", "0.001", 1): ["1×10⁻³", "1e-3"],
    ("0.0666", "0.0001", 3): ["0.0666...", "0.0666…", r"0.0666\ldots", "6.66...%"],
}


@pytest.mark.parametrize(("text", "parts"), [(t, v) for v, some in DECIMALS.items() for t in some])
def test_decimals_remember_their_digits(text, parts):
    [reading] = read_answer(text)
    assert_exact(reading.value, parts[0])
    assert (reading.unit, reading.digits) == (Fraction(parts[1]), parts[2])
    assert reading.cut == (parts[0] == "0.0666")


@pytest.mark.parametrize(
    "name",
    [
        "",
        "P =",
        "P(X=(2,S)|Y=-1)P(Y=-1) =",
        "joint=",
        r"\hat{P}(c) \approx",
        "P_1 =",
        "后验=",
        "P(-1) x P(2|-1) x P(S|-1) =",
        "score for class -1 =",
        "Prob. of -1 ->",
        "P(-1|x) ∝",
        "class -1:",
        "the joint is",
        "Wahrscheinlichkeit für -1 ⇒",
    ],
)
def test_a_chain(name):
    values = [reading.value for reading in read_answer(f"{name} 6/15*1/6 = 1/15 ≈ 0.067")]
    assert values == [Fraction(1, 15), Fraction(1, 15), Fraction(67, 1000)]


@pytest.mark.parametrize(
    "text",
    ["1/15 (0.067)", "1/15(0.067)", "1/15 or 0.067", "6/90 => 0.067", r"\frac{1}{15} (≈ 0.067)"],
)
def test_a_second_form(text):
    assert [reading.value for reading in read_answer(text)] == [Fraction(1, 15), Fraction("0.067")]


@pytest.mark.parametrize(
    "text",
    [
        "1/sqrt(2*pi*2.5)*exp(-0.2)",
        r"\frac{1}{\sqrt{2\pi \cdot 2.5}} e^{-0.2}",
        r"$\frac{1}{\sqrt{5\pi}}\exp\left(-\frac{1}{5}\right)$",
        "p(x|A) = e^(-0.2)/√(2π×2.5)",
        "(2*PI*2.5)^-0.5 * EXP(-(4-3)^2/(2*2.5))",
        "1/sqrt(5pi) exp(-0.2) (the density)",
    ],
)
def test_a_density(text):
    [reading] = read_answer(text)
    assert reading.value == pytest.approx(NormalDist(3, 2.5**0.5).pdf(4), rel=1e-14)


def test_typed_factors_stay_unreduced():
    [reading] = read_answer(r"6/15 * (2+1)/(6+3) × \frac{3}{6} * (1/2)^2")
    assert [each.ratio for each in reading.factors] == [(6, 15), (3, 9), (3, 6), (1, 2), (1, 2)]


REVIEW = {
    "date": [
        *[
            "15-Jan",
            "Jan-45",
            "15. Jan",
            "1月15日",
            "2026-01-15",
            "1/15/2026",
            "15.01.2026",
            "1-15",
        ],
        *["46037", "2026-01-15 00:00:00", "15-janv.", "Jan 15, 2026", "1945年1月"],
    ],
    "divides by zero": ["1/0", "0/0", "0^-1", r"\frac{1}{1-1}"],
    "not arithmetic": [
        *["no idea", "=cmd|' /C calc'!A0", "<script>", r"\input{x}", "nan", "inf"],
        *["1:15", "P != 1/15", "P <= 0.07", "1-P = 1/15", "it is not = 1/15", "P/2 = 1/15"],
        *["__import__('os')", "1_0", "1/15)", "①", "1/15?", "1e", "\ud800", "\0"],
    ],
    "unfinished": ["1/", "-", "2^", r"\frac{1}"],
    "never closed": ["(1/15"],
    "no number": ["=", "$$", "''"],
    "two numbers": ["1 1/2", "0.066 667", "0.1.2", r"\frac115"],
    "decimals or thousands": ["1,234", "1/1,000"],
    "divided by what": ["1/15 / 4/45", "1/2×10^-2"],
    "% applies to": ["20/3%"],
    "mixed number": [r"2\frac13", "1/2(3)", "1/15 (0.5)"],
    "same number again": ["(0.067)(1/15)"],
    "disagree": ["1/15 = 0.07 = 0.071", "1/15 or 1/45", "1/15, 1/45", "1/15 ≈ 0.068", "1/15 ≈ 0"],
    "exponent": ["9^9^9^9", "1e99999999", "1e-5001", "exp(9999)", "10^10^10"],
    "bits": ["(9^5000)^5000", "9^5000*9^5000", "1/9^5000+1/7^5000"],
    "nested": ["(" * 900 + "1" + ")" * 900, "-" * 1000 + "1", "1^" * 900 + "1", r"\frac{" * 300],
    "longer than": ["(" * 5000 + "1" + ")" * 5000, "1" * 2**20],
    "negative number": ["sqrt(-1)"],
    "steps": ["1=" * 30 + "1"],
}
CASES = [(text, reason) for reason, texts in REVIEW.items() for text in texts]


@pytest.mark.parametrize(("text", "reason"), CASES, ids=lambda text: ascii(text[:20]))
def test_what_is_in_doubt_says_why(text, reason):
    with pytest.raises(Unreadable, match=reason):
        read_answer(text)


def test_random_symbols_never_crash():
    rng, read = random.Random(0), 0
    pieces = [*"0123456789" * 2, *"./*+-^()[]{}%=,e ×½²…", r"\frac", r"\overline", "分之", "P"]
    for _ in range(5000):
        try:
            chain = read_answer("".join(rng.choices(pieces, k=rng.randint(1, 9))))
        except Unreadable:
            continue
        read += all(type(reading.value) is Fraction for reading in chain)
    assert read > 500


@pytest.mark.parametrize(
    "text",
    [
        "-1",
        "-1 (larger)",
        "so the class is -1",
        "predict -1",
        "'-1",
        "−1",
        "–1",
        "Y=-1",
        "y = - 1",
        "$-1$",
        "-1.0",
        "class -1",
        "－１",
        "-1.",
    ],
)
def test_a_numeric_label(text):
    assert read_label(text, [-1, 1]) == -1
    assert read_label(text, ["-1", "1"]) == "-1"


def test_other_labels():
    assert read_label("+1", [-1, 1]) == 1
    assert read_label(' "Yes". '.strip(". "), ["no", "yes"]) == "yes"
    assert read_label("Play: YES", ["no", "yes"]) == "yes"
    assert read_label("<=50K", ["<=50K", ">50K"]) == "<=50K"
    assert read_label("A", ["a", "A"]) == "A"
    for text in "0", "1 or -1", "Y != 1", "not 1", "1" * 3000:
        with pytest.raises(Unreadable):
            read_label(text, [-1, 1])
