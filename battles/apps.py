from typing import Any

from django.apps import AppConfig


def _refresh_queue(write: Any, **signal: object) -> None:
    # Imported late, since many commands never need the rules.
    from battles.queries.stored_queue import store
    from battles.services.approval import roller
    from campaigns.permissions import Viewer

    store.refresh_before_commit(write, roller(Viewer(write.campaign, is_job=True, locked=True)))


def _reserved(sender: Any, **signal: object) -> object:
    from battles.queries.queue import resolve_queue

    return resolve_queue(sender).reserved()


class BattlesConfig(AppConfig):
    name = "battles"

    def ready(self) -> None:
        from campaigns.locking import committing, levying

        committing.connect(_refresh_queue)
        levying.connect(_reserved)
