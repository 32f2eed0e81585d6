#!/usr/bin/env bash
# The grader needs only Python. Zip this folder with naive_bayes.py, naive_bayes_tools/,
# estimators/, an exercise.ini and its table.
set -e
apt-get install -y python3
