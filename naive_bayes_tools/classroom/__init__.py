"""A whole class: set individual exercises, grade a course system's export, return the marks."""
