"""Each gang's own part of a battle report: its post-battle answers and its stories."""

from collections.abc import Iterable, Mapping
from functools import partial

from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries import queue
from battles.queries.battles import reread
from battles.queries.fog import gangs_rolling_own_dice
from battles.queries.orders import stands_in
from battles.queries.preview import answers_in, preview_aftermath, with_aftermath
from battles.queries.resolving import resolve_late
from battles.services.approval import roll_for, settle
from campaigns.locking import RefusalKeepingDice, writes
from campaigns.permissions import Viewer
from campaigns.services import bylines
from campaigns.services.bookkeeping import enter, refusal_in, refuse_problems, resolve_with_dice
from gangs.models import Batch, Gang
from gangs.queries import world_of
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid, Refusal

LONGEST_WRITING = 2000


def require_may_answer(viewer: Viewer, side: Side) -> None:
    if side.aftermath_given or not stands_in(viewer, side.gang, side.battle):
        viewer.require_acting_for(side.gang)
    if side.battle.stage not in Battle.COUNTED:
        stage = side.battle.get_stage_display().lower()
        raise Conflict(_("This report is %(stage)s.") % {"stage": stage})


@writes
def write_up(viewer: Viewer, side: Side, writings: Mapping[str, str]) -> None:
    """Set a side's story, threat or obituary. Those left out stay as they are."""
    viewer.require_acting_for(Gang.objects.get(pk=side.gang_id))
    for kind, words in writings.items():
        if len(words) > LONGEST_WRITING:
            raise Invalid(
                _("Keep it to %(limit)s characters.") % {"limit": f"{LONGEST_WRITING:,}"}, kind
            )
    cleaned = {kind: writings[kind].strip() for kind in Side.WRITINGS if kind in writings}
    row = Side.objects.filter(pk=side.pk)
    before = row.values("battle__key", "gang__key", *Side.WRITINGS).get()
    for kind, words in cleaned.items():
        # A form sends back what it showed, with a browser's line endings.
        if words and words.split() != before[kind].split():
            key = bylines.key(kind, before["battle__key"], before["gang__key"])
            bylines.sign(viewer, key)
    row.update(**cleaned)


@writes
def give_aftermath(
    viewer: Viewer,
    side: Side,
    answers: Mapping[str, object],
    typed: Mapping[str, str] | None = None,
) -> None:
    """Replace a side's answers while its report waits, or enter the late ones after approval."""
    battle, typed = reread(side.battle, viewer.campaign), typed or {}
    side = next(each for each in battle.all_sides if each == side)
    require_may_answer(viewer, side)
    closed = [key for key in answers if answers[key] and key not in side.left_open]
    if not battle.is_waiting and any(str(answers[k]) != str(side.aftermath.get(k)) for k in closed):
        raise Conflict(_("Part of this is already in the books. Check what is still open."))
    refuse_problems(preview_aftermath(side, answers, typed), side.gang.key)
    refusal = (_revise if battle.is_waiting else _add_late)(viewer, side, answers, typed)
    if refusal is None and viewer.acts_for(side.gang):
        side.aftermath_given = True
        side.owes = "" if side.owes == Side.Owes.STORY else side.owes
    side.save()
    settle(viewer)
    if refusal:
        raise RefusalKeepingDice(refusal)


def _revise(
    viewer: Viewer, side: Side, answers: Mapping[str, object], typed: Mapping[str, str]
) -> Refusal | None:
    before = queue.resolve_queue(viewer.campaign).report(side.battle_id).before
    held = gangs_rolling_own_dice(viewer.campaign, side.battle) - {side.gang.key}
    resolution = roll_for(viewer, side.battle, before, with_aftermath(side, answers), typed, held)
    refusal = refusal_in(resolution, side.gang.key)
    if refusal is None:
        side.aftermath = answers_in(resolution, side.gang.key)
    return refusal


def _add_late(
    viewer: Viewer, side: Side, answers: Mapping[str, object], typed: Mapping[str, str]
) -> Refusal | None:
    battle, world = side.battle, world_of(viewer.campaign.pk, [side.gang])

    def roll(late_answers: Mapping[str, object]) -> Resolution:
        resolve = partial(resolve_late, side, late_answers, world)
        return resolve_with_dice(viewer, battle.key, resolve, typed)

    resolution = roll(answers)
    if refusal := refusal_in(resolution):
        # What was rolled stands, though the rest is refused.
        resolution = roll({})
    late_answers = answers_in(resolution, side.gang.key)
    if resolution.effects:
        batch = Batch(
            source=f"late:{battle.key}:{side.gang.key}:{len(side.left_open)}:{battle.version}",
            group=battle.key,
            kind=Batch.Kind.AFTERMATH,
            title=f"{side.gang}, after the {battle.scenario_rules.name}",
            cycle=battle.cycle.number,
        )
        enter(viewer, resolution, batch)
    side.aftermath |= late_answers
    side.left_open = [key for key in side.left_open if key not in late_answers]
    return refusal


def mark_printed(writings: Iterable[tuple[Side, str]]) -> None:
    """Note that a newsletter carried these, so that the next does not."""
    for side, kind in writings:
        side.printed.append(kind)
        side.save(update_fields=["printed"])
