"""Scores, intervals and the report."""
