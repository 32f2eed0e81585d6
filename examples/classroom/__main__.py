"""Set the exercise, then grade the synthetic answers: `python3 -m examples.classroom [FOLDER]`."""

import os
import shlex
import sys

from naive_bayes_tools.cli import main

here = os.path.relpath(os.path.dirname(__file__))
out = sys.argv[1] if sys.argv[1:] else "out"
exercise, roster, answers = (f"{here}/{n}" for n in ["exercise.ini", "roster.csv", "responses.csv"])

for command in (
    ["generate", exercise, roster, "--secret", "an example", "--output", f"{out}/set"],
    ["grade", exercise, answers, "--keys", f"{out}/set/keys", "--output", f"{out}/marks"],
):
    print(f"$ naive-bayes {shlex.join(command)}", flush=True)
    if status := main(command):
        raise SystemExit(status)
