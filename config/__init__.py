"""Settings, URLs, Celery and the `turfbook` command."""
