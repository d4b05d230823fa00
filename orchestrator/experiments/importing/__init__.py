"""Turns the task files of other benchmarks into experiment files."""
