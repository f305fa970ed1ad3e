from importlib import import_module
from typing import Any

from django.apps import AppConfig


def _require_room(write: Any, **signal: Any) -> None:
    # Late, since it loads the games, which a command that writes to no campaign does not need.
    from campaigns.transfer.room import require_room

    require_room(write)


def _keep_sealed(write: Any, **signal: Any) -> None:
    from campaigns.services.sealing import keep_sealed

    keep_sealed(write)


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        import_module("campaigns.accounts.signals")
        import_module("campaigns.locking").committing.connect(_require_room)
        import_module("campaigns.locking").finished.connect(_keep_sealed)
