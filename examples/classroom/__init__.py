"""A whole class, with synthetic students and answers."""
