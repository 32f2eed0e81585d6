"""Example 4.1 of Li Hang's Statistical Learning Methods, for commands that are given no file."""

from pathlib import Path

LI_HANG = Path(__file__).with_name("li_hang.csv")
PRACTICE = Path(__file__).with_name("practice.ini")
