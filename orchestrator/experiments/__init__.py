"""Experiments: run a file of tasks and conditions, and write records and a report.

`spec` reads the file, and `store` holds its trials in Redis. In `execution`, a daemon keeps Redis
and the runners going, and each runner plays a trial in its own process. `analysis` makes the
report from the `results_folder`. `results_reader` is for callers that only read, and `replay`
plays a recorded trial again.
"""
