from django.utils.translation import gettext as _

from battles.models import Battle, StoredOutcome
from campaigns.permissions import Viewer
from rules.errors import Conflict


def record_step(
    viewer: Viewer, battle: Battle, action: str, reason: str = "", result: list[str] | None = None
) -> None:
    battle.steps.create(
        version=battle.version,
        action=action[:200],
        reason=reason,
        result=result or [],
        by=viewer.user,
    )


def move_to(viewer: Viewer, battle: Battle, stage: str, action: str, reason: str = "") -> None:
    battle.stage = stage
    battle.save(update_fields=["stage", "batch"])
    if not battle.is_waiting:
        StoredOutcome.objects.filter(battle=battle).delete()
    record_step(viewer, battle, action, reason)


def require_waiting(battle: Battle) -> None:
    if not battle.is_waiting:
        raise Conflict(
            _("This report is already %(stage)s.") % {"stage": battle.get_stage_display().lower()}
        )


def require_version(battle: Battle, version: int | None) -> None:
    if version is not None and version != battle.version:
        raise Conflict(_("The report changed while you were looking. Check it again."), "version")
