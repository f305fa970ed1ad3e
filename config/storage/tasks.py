"""The job that takes the daily backup."""

from threading import Thread

from django.db import connection
from django.dispatch import receiver

from campaigns.tasks import UNSTARTED_FOR, sweeping
from config.celery import app
from config.storage import automatic_backups


@receiver(sweeping)
def queue_backup_if_due(**signal: object) -> None:
    if automatic_backups.daily_is_due():
        back_up.apply_async(expires=UNSTARTED_FOR)


@app.task
def back_up() -> None:
    """On a thread of its own, since a large site or a slow disk must hold up no other job."""

    def take() -> None:
        try:
            automatic_backups.take_daily()
        finally:
            connection.close()

    Thread(target=take, daemon=True).start()
