"""Small helpers that know nothing of naive Bayes: wording, numerals, files and dice."""
