"""Tools built on the public API of naive_bayes: tables, solutions, evaluation and grading."""
