"""The worker program: one Celery worker that owns one bot."""
