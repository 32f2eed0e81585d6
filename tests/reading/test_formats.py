"""ARFF, Orange, Markdown, plain TSV and workbooks."""

import datetime
import json
import sys

import pytest
from support import LI_HANG_CSV, extra

ROWS = [line.split(",") for line in LI_HANG_CSV.splitlines()]
ARFF_HEAD = """% a comment
@RELATION 'Li Hang'
@attribute X1 {1, 2, 3}
@Attribute 'X2' {S,'M',"L"} % sizes
@attribute Y {-1,1}

@data
"""


def lines(rows, separator):
    return "".join(separator.join(row) + "\n" for row in rows)


def sparse(row):
    kept = [f"{i} {cell}" for i, cell in enumerate(row) if cell != ["1", "S", "-1"][i]]
    return "{" + ", ".join(kept) + "}\n"


HEAD, BODY = lines(ROWS[:1], "\t"), lines(ROWS[1:], "\t")
FILES = {
    "dense.arff": ARFF_HEAD + lines(ROWS[1:], ", "),
    "sparse.txt": ARFF_HEAD + "".join(map(sparse, ROWS[1:])),
    "long.tab": f"{HEAD}discrete\tS M L\tdiscrete\n\t\tclass\n{BODY}",
    "short.tsv": lines(
        [["Y", "X2", "X1"], "ddd", ["c", "", ""], *(r[::-1] for r in ROWS[1:])], "\t"
    ),
    "prefixed.csv": "X1,D#X2,cD#Y,mS#who\n" + lines([[*row, "x"] for row in ROWS[1:]], ","),
    "pipes.md": "# Title\n\n| **X1** | X2 | Y |\n|:-|---|--:|\n"
    + lines(ROWS[1:], " | ")
    + "\nEnd.\n",
    "rule.txt": f"X1  X2  Y\n---  ---  ---\n{lines(ROWS[1:], '  ')}",
    "rule.csv": f"X1,X2,Y\n-----\n{lines(ROWS[1:], ',')}",
    "units.csv": f"X1,X2,Y\n(cm),(size),(class)\n{lines(ROWS[1:], ',')}",
    "bare_units.csv": f"X1,X2,Y\ncm,,sign\n{lines(ROWS[1:], ',')}",
}


def joints(run, name):
    working = json.loads(run("explain --query X1=2,X2=S --format json", name).out)
    return {each["label"]: each["joint"] for each in working["classes"]}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_answer(run, name):
    assert joints(run, run.write(name, FILES[name])) == {"-1": "28/459", "1": "5/153"}


def test_arff_declares_kinds_and_domains(run):
    head = (
        "@relation r\n@attribute n numeric\n@attribute v {NA,'it\\'s, ok',z}\n@attribute y {B,A}\n"
    )
    run.write("t.arff", head + "@data\n1,NA,A\n2,'it\\'s, ok',B\n?,NA,B\n")
    outcome = run("explain t.arff --query v=NA --format json")
    assert "Gaussian: n (as the file says)" in outcome.err
    found = [
        (c["label"], c["factors"][0]["probability"]) for c in json.loads(outcome.out)["classes"]
    ]
    assert found == [("B", "2/5"), ("A", "1/2")]


@pytest.mark.parametrize(
    ("content", "count"),
    [
        ('text\tlabel\n"cheap pills\tspam\nlunch?\tham\nscreen is 15"\tham\n', "3 rows"),
        ('text\tlabel\n"Hi" she said\tham\n', "1 row"),
        ('label\ttext\nham\t"two\nlines"\n', "1 row"),
    ],
)
def test_quote_marks_in_tabs(run, content, count):
    assert f": {count};" in run("train --output m --label label", run.write("t.tsv", content)).err


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.arff", ARFF_HEAD + "1,S\n", "ARFF line 8: the row has 2 values for 3"),
        ("t.arff", ARFF_HEAD + "1,Z,1\n", "ARFF line 8: 'Z' is not a declared value of 'X2'"),
        ("t.arff", ARFF_HEAD + "1,'S,1\n", "ARFF line 8: a quote mark is never closed"),
        ("t.arff", ARFF_HEAD + "{7 S}\n", "ARFF line 8: '7' is no index"),
        ("t.arff", ARFF_HEAD + "1,S,1,{2}\n", "ARFF line 8: a row's {weight}"),
        ("t.arff", "@relation r\n@attribute x relational\n", "ARFF line 2: the type"),
        ("t.arff", "@relation r\n@attribute x real\n", "ARFF line 2: the file ends"),
        ("t.tab", f"{HEAD}discrete\tdiscreet\td\n\t\tclass\n{BODY}", "Orange line 2: 'discreet'"),
        ("t.md", "a | b\n-|-\n1 | 2 | 3\n", "Markdown line 3: the row has 3 cells"),
        ("t.md", "a | b\n-|-\n1 | 2\n\nc | d\n-|-\n", "Markdown line 6: a second table"),
        ("t.tsv", 'a\tb\n"x\ty\nz\nw"\tv\n', "line 2: a quote mark here takes in the rows"),
    ],
)
def test_a_malformed_file_names_its_format_and_line(run, name, content, message):
    assert message in run.refuses("train --output m", run.write(name, content))


def workbook(rows, name="t.xlsx"):
    book = extra("openpyxl").Workbook()
    for row in rows:
        book.active.append(row)
    book.save(name)
    return name


def test_a_workbook(run):
    rows = [["A title"], [], ROWS[0], *([int(a), b, float(c)] for a, b, c in ROWS[1:])]
    assert joints(run, workbook(rows)) == {"-1": "28/459", "1": "5/153"}
    assert "workbook line 19: the formula in A19" in run.refuses(
        "evaluate", workbook([*rows, ["=1+1", "S", 1]])
    )
    assert "not a whole .xlsx" in run.refuses("evaluate", run.write("t.xlsx", b"PK\x03\x04"))


def test_a_date_in_a_workbook_goes_to_review(run):
    run.write("t.csv", LI_HANG_CSV)
    run.write("e.ini", "[exercise]\ntable=t.csv\nquery=2,S\n[question d]\nask=joint\nclass=-1\n")
    workbook([["student", "d"], [1, datetime.date(2026, 1, 15)], [2, 28 / 459]])
    run("grade e.ini t.xlsx --output out --roster", workbook([["id"], [1], [2]], "r.xlsx"))
    with open("out/marks.csv") as marks:
        assert marks.read() == "student,d,total\n1,,\n2,1,1\n"


def test_without_openpyxl(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    assert "pip install openpyxl" in run.refuses("evaluate", run.write("t.xlsx", b"PK\x03\x04"))
