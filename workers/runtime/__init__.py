"""The worker process: its Celery app, its lease, and the execution of jobs."""
