import os
from pathlib import Path

from celery import Celery, signals
from kombu.transport import virtual

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
app = Celery("turfbook", include=["campaigns.tasks", "config.storage.tasks"])
# A shared task goes to the current app, which is otherwise known only to this thread.
app.set_default()
app.config_from_object("django.conf:settings", namespace="CELERY")

# A busy worker that loses Redis would try to hand its waiting tasks back, and die of it.
virtual.Channel.do_restore = False


@signals.setup_logging.connect
def keep_our_log(**signal: object) -> None:
    """Celery leaves logging alone if anything listens to this."""


@signals.heartbeat_sent.connect
@signals.after_task_publish.connect
def touch_pulse_file(**signal: object) -> None:
    """For a health check. A worker and a beat each do one of these while they reach the broker."""
    if path := os.environ.get("TURFBOOK_PULSE_FILE"):
        Path(path).touch()
