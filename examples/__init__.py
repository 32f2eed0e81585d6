"""Runnable examples. From a checkout: `python3 -m examples.classroom`."""
