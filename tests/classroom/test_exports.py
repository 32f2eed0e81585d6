"""Each course system's export. The students in tests/data/exports are synthetic."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import DATA, ROOT, as_csv, read_csv

EXPORTS = DATA / "exports"
KEYS = ["7/17", "1/3", "4/9", "28/459", "5/153", "28/43", "-1"]


def grade(run, path, *more):
    run("grade --output out", EXPORTS / "exercise.ini", path, *more)
    rows = read_csv("out/marks.csv")
    return {row["student"].partition("@")[0].removeprefix("student"): row["total"] for row in rows}


def edited(run, name, old, new):
    return run.write(name, (EXPORTS / name).read_text("utf-8").replace(old, new))


MOODLE = {"01": "10", "02": "", "03": "", "04": "10", "05": "10", "06": "7", "07": "0", "08": "0"}
TOTALS = {
    "moodle_shortanswer.csv": MOODLE,
    "moodle_sorted_by_grade.csv": MOODLE,
    "moodle_with_nonattempters.csv": {**MOODLE, "09": ""},
    "moodle_cloze.csv": {"01": "10", "02": "7", "03": "0", "04": "", "05": "10", "06": ""},
    "moodle_essay.csv": {"01": "10", "02": ""},
    "moodle_de.csv": {"a": "10"},
    "moodle_custom_numbers.csv": {"a": "10"},
    "canvas_one_group.csv": {"101": "10"},
    "canvas_multiblank.csv": {"101": "10"},
    "canvas_text_block.csv": {"101": "10"},
    "canvas_new_quizzes_html.csv": {"101": "10"},
    "google_quiz.csv": {"a": "10"},
    "msforms.csv": {"a": "10", "b": "0"},
}


@pytest.mark.parametrize("name", TOTALS)
def test_totals(run, name):
    assert grade(run, EXPORTS / name) == TOTALS[name]
    assert len(read_csv("out/moodle.csv")) == sum(map(bool, TOTALS[name].values()))


def test_a_flattened_power_is_no_silent_zero(run):
    grade(run, EXPORTS / "moodle_essay.csv")
    assert read_csv("out/marks.csv")[1]["d"] == "1"  # right, with two digits of three


def test_new_quizzes_ids_are_canvas_ids(run):
    grade(run, edited(run, "canvas_new_quizzes_html.csv", "28/459", "6.10×10<sup>-2</sup>"))
    assert Path("out/canvas.csv").read_text("utf-8").endswith("\nStudent 1,101,S1,,A,10\n")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("moodle_adaptive_alltries.csv", "", "", '"Last try"'),
        ("msforms_anonymous.csv", "", "", "pass --student COL"),
        ("moodle_sorted_by_grade.csv", "December", "Joulukuu", "which attempt of student04"),
        ("canvas_one_group.csv", "Question ", "Work out ", "set 'column'"),
    ],
)
def test_what_is_in_doubt_is_refused(run, name, old, new, message):
    path = edited(run, name, old, new)
    assert message in run.refuses("grade --output out", EXPORTS / "exercise.ini", path)


def test_moodle_in_any_language(run):
    text = (EXPORTS / "moodle_with_nonattempters.csv").read_text("utf-8")
    for english, other in [("Response", "Vastaus"), ("Completed", "Valmis"), ("State", "Tila")]:
        text = text.replace(english, other)
    run.write("fi.csv", text.replace("Email address", "Sähköposti").replace("Grade", "Arvosana"))
    assert grade(run, "fi.csv") == {**MOODLE, "09": ""}


def test_a_dash_in_german_is_not_the_class(run):
    run.write("t.csv", "x,y\na,-\na,-\nb,+\n")
    run.write("e.ini", "[exercise]\ntable = t.csv\nquery = a\n[question g]\nask = prediction\n")
    run.write("de.csv", "E-Mail-Adresse,Antwort 1\na@example.org,-\n")
    run("grade e.ini de.csv --output out")
    assert read_csv("out/marks.csv")[0]["total"] == ""


def test_ids_stay_as_the_course_system_has_them(run):
    grade(run, run.write("a.csv", as_csv([["id", *"abcdefg"], ["2021-00123", *KEYS]])))
    assert read_csv("out/moodle.csv")[0]["id"] == "2021-00123"
    assert read_csv("out/canvas.csv")[1]["SIS User ID"] == "2021-00123"


def test_keys_by_email_meet_an_export_by_sis_id(run):
    run.write("r.csv", "email,sis_id\na@example.org,S1\n")
    run("generate --secret hush --output set", EXPORTS / "exercise.ini", "r.csv")
    assert list(grade(run, EXPORTS / "canvas_one_group.csv", "--keys", "set/keys")) == ["a"]
    assert read_csv("out/canvas.csv")[1]["ID"] == "101"


def test_quote_marks_lose_no_student(run):
    rows = [["id", *"abcdefg"], ["s1", '"7/17', *KEYS[1:]], ["s2", *KEYS], ["s3", *KEYS[:6], '-1"']]
    run.write("a.tsv", "".join("\t".join(row) + "\n" for row in rows))
    assert grade(run, "a.tsv") == {"s1": "10", "s2": "10", "s3": "10"}


def test_an_id_that_the_locale_cannot_name(run):
    run.write("a.csv", as_csv([["id", *"abcdefg"], ["张三", *KEYS]]))
    ascii_only = {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONPATH": str(ROOT),
    }
    command = [
        "-m",
        "naive_bayes_tools",
        "grade",
        EXPORTS / "exercise.ini",
        "a.csv",
        "--output",
        "out",
    ]
    subprocess.run([sys.executable, *command], check=True, env={**os.environ, **ascii_only})
    assert read_csv("out/moodle.csv")[0]["id"] == "张三"
