"""A gang adds its casualties to a result that is in the books already, as a new version of it."""

from collections.abc import Mapping
from functools import partial

from django.utils.translation import gettext as _

from battles.models import Side
from battles.queries.battles import reread
from battles.queries.corrections import casualties, planning
from battles.queries.preview import Preview, answers_in
from battles.services import correcting
from battles.services.aftermath import write_up
from battles.services.history import record_step
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over
from rules.errors import Invalid


@writes
def add(
    viewer: Viewer,
    side: Side,
    answers: Mapping[str, object],
    dice: Mapping[str, str] | None = None,
    writings: Mapping[str, str] | None = None,
) -> None:
    """Once for each side. Whatever has been done since the battle stands."""
    # This checks who may, and comes before the side is read, as a new version saves it whole.
    write_up(viewer, side, writings or {})
    battle, dice = reread(side.battle, viewer.campaign), dice or {}
    side = next(each for each in battle.all_sides if each == side)
    casualties.require_owed(side)
    require_not_carried_over(viewer.campaign, *battle.gangs)
    added = casualties.addition(side, answers, dice)
    shown = added.shown
    if added.stray:
        text = _("%(gang)s have no question “%(key)s” to answer.")
        raise Invalid(text % {"gang": side.gang, "key": added.stray[0]}, "answers")
    correcting.refuse_problems(shown)
    if stray := dice.keys() - {roll.key for roll in shown.resolution.dice_source.rolls}:
        raise Invalid(_("This report has no roll “%(key)s”.") % {"key": min(stray)}, "dice")
    assert shown.previous is not None
    versions = shown.previous, shown.resolution
    old, new = ([answers_in(each, whose) for whose in (None, side.gang.key)] for each in versions)
    if old == new:
        record_step(viewer, battle, f"{side.gang} had no casualties to add")
    else:
        correcting.enter_version(viewer, battle, shown, partial(_enter, viewer, side))
    Side.objects.filter(pk=side.pk).update(owes="")


def _enter(viewer: Viewer, side: Side, shown: Preview) -> None:
    plan = planning.plan(side.battle, shown, "keep")
    plan.difference.flags += [f"{clash.what} {clash.if_kept}" for _batch, clash in plan.clashes]
    action = f"Casualties of {side.gang}"
    correcting.enter_difference(viewer, side.battle, shown, plan.difference, action, "")
