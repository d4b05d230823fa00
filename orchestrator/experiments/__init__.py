"""Experiments: a file of tasks and conditions goes in, and records and a report come out.

`design` reads the file. `store` holds its trials in Redis, `dispatch` sends them to the Celery
queue, and a `runner` plays each in a `trial` process. The `lab` keeps Redis and the runners going
and fills the results `folder`. `reader` is for whoever only wants to look.
"""
