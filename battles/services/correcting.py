"""Correcting an approved battle, and a player's asking for that."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.battles import reread
from battles.queries.corrections import planning, versions
from battles.queries.corrections.planning import Choice
from battles.queries.preview import Preview, ReportInput, answers_in, preview
from battles.queries.resolving import resolve_following
from battles.services import fixtures, reporting
from battles.services.approval import settle
from battles.services.history import record_step, require_version
from battles.services.voiding import undo_entry
from campaigns.locking import RefusalKeepingDice, writes
from campaigns.permissions import Viewer
from campaigns.queries.lineage import require_not_carried_over
from campaigns.services import phases
from campaigns.services.bookkeeping import enter, refusal_in
from gangs import clock, text
from gangs.models import Batch
from gangs.services import dice
from rules import offers
from rules.engine import effects, stated_figures
from rules.engine.resolution import Resolution, resolve_and_roll
from rules.errors import Conflict, Refusal


def require_approved(battle: Battle) -> None:
    if battle.stage != Battle.Stage.APPROVED:
        raise Conflict(_("Only an approved battle can be corrected this way."))
    if battle.is_past:
        raise Conflict(_("A past result pays nothing, so it cannot be corrected. Void it instead."))


@writes
def correct_battle(
    viewer: Viewer,
    battle: Battle,
    report_input: ReportInput,
    reason: str,
    later: Choice = "",
    version: int | None = None,
    digest: str | None = None,
) -> bool:
    """Enter the difference as one batch, and return whether there was any to enter.

    With a digest, enter only what that preview showed.
    """
    viewer.require_arbitrator()
    campaign = viewer.campaign
    battle, reason = reread(battle, campaign), text.reason(reason)
    require_approved(battle)
    shown = preview(campaign, report_input, battle)
    refuse_problems(shown)
    reporting.check_keys(report_input, shown.resolution)
    if _is_unchanged(battle, shown):
        return False
    require_version(battle, version)
    require_not_carried_over(campaign, *battle.gangs)
    reporting.check_stake(viewer, report_input, shown, battle.stake)
    if digest is not None and digest != planning.plan(battle, shown, later).digest:
        raise Conflict(_("Check what this correction changes, and send it again."), "digest")
    enter_version(viewer, battle, shown, partial(_correct, viewer, battle, reason, later))
    return True


def enter_version(
    viewer: Viewer, battle: Battle, shown: Preview, enter_it: Callable[[Preview], None]
) -> None:
    """Roll what the new version lacks, and then enter it or nothing."""
    campaign, source = viewer.campaign, shown.resolution.dice_source
    resolution, _none, _fresh = resolve_and_roll(
        lambda dice_source: (
            resolve_following(campaign, battle.rules, shown.before, shown.report, dice_source),
            None,
        ),
        source.stored,
        source.typed,
        clock.random(),
    )
    try:
        with transaction.atomic():
            rolled = replace(shown, resolution=resolution)
            refuse_problems(rolled)
            enter_it(rolled)
    except Refusal as refusal:
        # The battle stands as it was, so no die moves, but those just rolled are kept.
        fresh = [r for r in resolution.dice_source.rolls if r.key not in source.stored]
        dice.store(campaign.pk, battle.key, fresh, viewer.user)
        raise RefusalKeepingDice(refusal) from None


def refuse_problems(shown: Preview) -> None:
    if refusal := refusal_in(replace(shown.resolution, problems=planning.new_problems(shown))):
        raise refusal


def _is_unchanged(battle: Battle, shown: Preview) -> bool:
    assert shown.previous is not None
    old, new = shown.previous, shown.resolution
    if not reporting.reads_the_same(battle, shown):
        return False
    if offers.in_play(old.world) != offers.in_play(new.world):
        # It claims a bounty that was another's then, and is open now.
        return False
    return all(answers_in(old, g.key) == answers_in(new, g.key) for g in battle.gangs)


def _correct(viewer: Viewer, battle: Battle, reason: str, later: Choice, shown: Preview) -> None:
    plan = planning.plan(battle, shown, later)
    if why := plan.why_undecided(later):
        raise Conflict(f"{plan.clashes_in_words} {why}", "later")
    if later == "undo" and plan.undoing:
        for batch in plan.undoing:
            if batch.can_be_undone:
                undo_entry(viewer, batch, reason, [each.pk for each in plan.undoing])
        plan = planning.plan(battle, shown, "keep")
    difference = plan.difference
    if any(map(viewer.plays, battle.gangs)):
        difference.flags.append("An arbitrator corrected their own battle.")
    battle.sides.update(dispute="", correction_asked="")
    enter_difference(
        viewer, reread(battle, viewer.campaign), shown, difference, "Corrected", reason
    )


def enter_difference(
    viewer: Viewer, battle: Battle, shown: Preview, difference: Resolution, action: str, reason: str
) -> None:
    assert shown.previous is not None
    assert battle.batch is not None
    campaign, resolution = viewer.campaign, shown.resolution
    dice.relabel(campaign.pk, battle.key, shown.previous.dice_source.rolls)
    dice.keep(campaign.pk, battle.key, resolution.dice_source, viewer.user)
    _save(battle, shown)
    batch = Batch(
        source=f"correction:{battle.key}:{battle.version}",
        group=battle.key,
        kind=Batch.Kind.CORRECTION,
        title=f"{action}. {battle.scenario_rules.name}: {battle}",
        reason=reason,
        cycle=battle.batch.cycle,
    )
    enter(viewer, difference, batch)
    record_step(viewer, battle, action, reason, reporting.describe(shown))
    campaign.challenges.filter(battle=battle).update(stake=battle.stake)
    fixtures.reveal_stake(viewer, battle)
    touched = {effect.gang for effect in difference.effects}
    phases.reconcile(viewer, touched, "What the correction led to")
    settle(viewer)


def _save(battle: Battle, shown: Preview) -> None:
    resolution, late = shown.resolution, versions.stated_late(battle)
    reporting.take_result(battle, shown)
    battle.corrected = [
        vars(line) | {"effect": effects.dump(line.effect)} for line in resolution.lines
    ]
    battle.save()
    reported = {side.gang: side for side in shown.report.sides}
    for side in battle.sides.all():
        gang = side.gang.key
        figures = stated_figures.FIGURES if gang in late else ()
        stated = {key: answer for key, answer in side.aftermath.items() if key in figures}
        side.aftermath = answers_in(resolution, gang) | stated
        waiting = (a.question for a in resolution.asked if a.question.can_wait)
        side.left_open = [q.key for q in waiting if q.gang == gang and q.key not in side.aftermath]
        side.result, side.bottled = reported[gang].result, reported[gang].bottled
        side.attacker = reported[gang].attacker
        side.save()


@writes
def ask_for_correction(viewer: Viewer, battle: Battle, reason: str) -> None:
    battle = reread(battle, viewer.campaign)
    viewer.require_acting_for(*battle.gangs)
    require_approved(battle)
    if not (sides := [side for side in battle.sides.all() if viewer.plays(side.gang)]):
        raise Conflict(_("You did not fight in this battle. Correct it yourself instead."))
    side, reason = sides[0], text.reason(reason)
    if side.correction_asked != reason:
        Side.objects.filter(pk=side.pk).update(correction_asked=reason)
        record_step(viewer, battle, f"Correction asked for by {side.gang}", reason)


@writes
def decline_correction(viewer: Viewer, battle: Battle, reason: str) -> None:
    viewer.require_arbitrator()
    battle, reason = reread(battle, viewer.campaign), text.reason(reason)
    if battle.sides.exclude(correction_asked="").update(correction_asked=""):
        record_step(viewer, battle, "Checked, and left as it was", reason)
