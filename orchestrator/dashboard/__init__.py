"""The dashboard: a page, the HTTP API behind it, and the metrics endpoint."""
