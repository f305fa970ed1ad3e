"""Sending, correcting and withdrawing a report."""

import uuid
from collections.abc import Mapping
from dataclasses import replace

from django.db import connection
from django.db.models import Max
from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.models import Battle, Draft, Preparation, Side
from battles.queries import challenges
from battles.queries.battles import pairing, reread
from battles.queries.fog import seen_preview
from battles.queries.preparation import Table
from battles.queries.preview import Preview, ReportInput, answers_in, resolution_before
from battles.services import fixtures
from battles.services.aftermath import write_up
from battles.services.approval import roll_for, set_aside, settle
from battles.services.history import record_step, require_version, require_waiting
from battles.services.order_entry import recall_orders
from campaigns.locking import writes
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Viewer
from campaigns.services import cycles
from campaigns.services.bookkeeping import refuse_problems
from gangs import text
from gangs.services import dice
from rules.engine.contest import Terms
from rules.engine.resolution import Resolution
from rules.errors import Forbidden, Invalid

_KEEP_DRAFT = r"""
    INSERT INTO battles_draft (campaign_id, user_id, page, form) SELECT %s, %s, %s, %s
    WHERE NOT EXISTS (
        SELECT 1 FROM battles_battle WHERE campaign_id = %s AND token LIKE %s ESCAPE '\'
    )
    ON CONFLICT (campaign_id, user_id, page) DO UPDATE SET form = excluded.form
"""

REPORT = "report"


@writes
def submit_report(
    viewer: Viewer,
    report_input: ReportInput,
    writings: Mapping[str, str] | None = None,
    token: str = "",
    rematch: bool = False,
) -> Battle:
    """The writings go to the reporter's gang, or to the first if the reporter has none here."""
    if not viewer.slip:
        viewer.require_member()
    if token and (earlier := viewer.campaign.battles.filter(token=token).first()):
        return earlier
    cycles.catch_up(viewer)
    preview = seen_preview(viewer, report_input)
    battle = add_to_queue(viewer, report_input, preview, writings, token, rematch)
    _drop_draft_of(viewer, token)
    settle(viewer)
    return battle


def add_to_queue(
    viewer: Viewer,
    report_input: ReportInput,
    preview: Preview,
    writings: Mapping[str, str] | None,
    token: str,
    rematch: bool,
) -> Battle:
    """The caller holds the lock, and settles the queue afterwards."""
    campaign, gangs = viewer.campaign, [side.gang for side in report_input.sides]
    for gang in gangs:
        gang.refresh_from_db(fields=["player"])
    viewer.require_reporting(gangs)
    refuse_problems(preview.resolution)
    check_keys(report_input, preview.resolution)
    unfought = campaign.preparations.filter(battle=None, cycle=preview.cycle.number)
    prepared = None if preview.existing else unfought.filter(pairing=pairing(gangs)).first()
    if hidden := _hidden_crews(viewer, prepared, report_input.scenario):
        # A crew that the reporter names replaces the prepared one, as they saw it on the table.
        whole = [
            replace(side, aftermath={**hidden.get(side.gang.key, {}), **side.aftermath})
            for side in report_input.sides
        ]
        preview = seen_preview(viewer, replace(report_input, sides=whole))
    check_stake(viewer, report_input, preview, preview.challenge.stake if preview.challenge else "")
    battle = preview.existing or Battle(campaign=campaign, key=preview.report.key)
    battle.order = (campaign.battles.aggregate(last=Max("order"))["last"] or 0) + 1
    battle.token, battle.pairing = token or uuid.uuid4().hex, pairing(gangs)
    battle.reported_by, battle.rematch = viewer.user, rematch or bool(preview.challenge)
    battle.snapshot_id = campaign.snapshot_id
    sides = _new_version(viewer, battle, report_input, preview, "Reported")
    for side, given, full in zip(sides, report_input.sides, preview.report.sides, strict=True):
        # The fog hides the other side's questions, but must not lose its earlier answers.
        is_known = viewer.knows(side.gang)
        answers = answers_in(preview.resolution, side.gang.key) if is_known else full.aftermath
        is_kept = side.aftermath_given and answers == side.aftermath
        side.aftermath_given = is_kept or (bool(given.aftermath) and viewer.acts_for(side.gang))
        side.aftermath = dict(answers)
        side.save()
    if preview.overtaken:
        _go_ahead(battle, preview.overtaken)
    if preview.challenge:
        fixtures.fought(preview.challenge, battle)
    if prepared:
        prepared.battle = battle
        prepared.save()
    if preview.existing:
        recall_orders(viewer, battle)
    if written := {kind: words for kind, words in (writings or {}).items() if words}:
        write_up(viewer, next((s for s in sides if viewer.plays(s.gang)), sides[0]), written)
    return battle


def _go_ahead(battle: Battle, overtaken: Battle) -> None:
    """Move the rest of the queue, from `overtaken` on, behind the report that is now its last."""
    rest = battle.campaign.battles.filter(stage__in=Battle.WAITING, order__gte=overtaken.order)
    for place, each in enumerate(rest.exclude(pk=battle.pk).order_by("order"), battle.order + 1):
        each.order = place
        if not set(each.pairing.split()).isdisjoint(battle.pairing.split()):
            each.reworked = "Worked out again, with the same dice, after a late report."
        each.save(update_fields=["order", "reworked"])


def _drop_draft_of(viewer: Viewer, token: str) -> None:
    """A report from the API or a phone's outbox may arrive while its author drafts another."""
    draft = viewer.campaign.drafts.filter(user=viewer.user, page=REPORT).first()
    if draft and token and QueryDict(draft.form).get("token") == token.partition(".")[0]:
        draft.delete()


def check_stake(viewer: Viewer, report_input: ReportInput, preview: Preview, agreed: str) -> None:
    """A newly named stake must suit the map, and be in no other challenge."""
    if report_input.stake and report_input.stake != agreed:
        terms = Terms(
            tuple(side.gang.key for side in report_input.sides),
            report_input.stake,
            report_input.scenario,
        )
        challenges.require_stake(viewer.campaign, resolution_before(preview), terms)


def _hidden_crews(
    viewer: Viewer, prepared: Preparation | None, scenario: str
) -> dict[str, dict[str, str]]:
    """The prepared answers that the reporter's form could not show, by gang."""
    if prepared is None:
        return {}
    table = Table(viewer.campaign, prepared)
    _resolution, plan = table.preview(prepared.answers, {})
    if plan.scenario != scenario:
        return {}
    hidden = table.hidden_from(viewer, plan)
    return {gang: answers for gang, answers in plan.aftermath.items() if gang in hidden}


@writes
def amend_report(
    viewer: Viewer,
    battle: Battle,
    report_input: ReportInput,
    version: int | None = None,
    reason: str = "",
) -> None:
    """Make a new version, which the other sides must confirm afresh."""
    battle = reread(battle, viewer.campaign)
    viewer.require_acting_for(*battle.gangs)
    require_waiting(battle)
    preview = seen_preview(viewer, report_input, battle)
    # A correction may leave a gang overspent. That is flagged, and is no reason to refuse it.
    has_bad_die = any(roll.error for roll in preview.resolution.dice_source.rolls)
    for problem in preview.resolution.problems:
        if problem.gang is None or has_bad_die:
            raise Invalid(problem.message, problem.question)
    check_keys(report_input, preview.resolution)
    if battle.stage == Battle.Stage.PENDING and reads_the_same(battle, preview):
        if reason and not battle.steps.filter(version=battle.version, reason=reason).exists():
            record_step(viewer, battle, "Checked, and left as it was", text.reason(reason))
        return
    require_version(battle, version)
    if reason or not any(map(viewer.plays, battle.gangs)):
        reason = text.reason(reason)
    check_stake(viewer, report_input, preview, battle.stake)
    _new_version(viewer, battle, report_input, preview, "Amended", reason)
    viewer.campaign.challenges.filter(battle=battle).update(stake=battle.stake)
    settle(viewer)


def check_keys(report_input: ReportInput, resolution: Resolution) -> None:
    known = {(asked.question.gang, asked.question.key) for asked in resolution.asked}
    answered: list[tuple[str | None, str]] = [(None, key) for key in report_input.answers]
    answered += [(side.gang.key, key) for side in report_input.sides for key in side.aftermath]
    for gang, key in answered:
        if (gang, key) not in known:
            raise Invalid(_("This report has no question “%(key)s”.") % {"key": key}, "answers")
    if stray := report_input.dice.keys() - {roll.key for roll in resolution.dice_source.rolls}:
        raise Invalid(_("This report has no roll “%(key)s”.") % {"key": min(stray)}, "dice")


def take_result(battle: Battle, preview: Preview) -> None:
    """Make the previewed result the battle's next version, without saving it."""
    report = preview.report
    battle.version, battle.keys = battle.version + 1, report.keys
    battle.scenario, battle.stake = report.scenario, report.stake or ""
    battle.played_on, battle.cycle, battle.reworked = preview.played_on, preview.cycle, ""
    battle.answers, battle.is_drawn = answers_in(preview.resolution, None), report.is_drawn
    battle.events = [IN_FORCE.dump_python(event, mode="json") for event in report.events]


def _new_version(
    viewer: Viewer,
    battle: Battle,
    report_input: ReportInput,
    preview: Preview,
    action: str,
    reason: str = "",
) -> list[Side]:
    report = preview.report
    battle.stage = Battle.Stage.PENDING
    take_result(battle, preview)
    battle.save()
    if preview.previous:
        dice.relabel(viewer.campaign.pk, battle.key, preview.previous.dice_source.rolls)
    sides = []
    for side_input, side in zip(report_input.sides, report.sides, strict=True):
        values = {
            "result": side.result,
            "bottled": side.bottled,
            "attacker": side.attacker,
            "rating": side.rating,
            "zone": side.zone,
            "word": Side.Word.REPORTED if viewer.plays(side_input.gang) else Side.Word.NONE,
            "dispute": "",
            **Side.UNTOLD,
        }
        sides.append(Side.objects.update_or_create(values, battle=battle, gang=side_input.gang)[0])
    held = [side.gang.key for side in sides if side.gang.player_id and not viewer.knows(side.gang)]
    roll_for(viewer, battle, preview.before, report, report_input.dice, held)
    record_step(viewer, battle, action, reason, describe(preview))
    return sides


def reads_the_same(battle: Battle, preview: Preview) -> bool:
    """The order of the answers does not count, as it depends on which side fills in the form."""
    current = battle.steps.exclude(result=[]).last()
    return current is not None and sorted(current.result) == sorted(describe(preview))


def describe(preview: Preview) -> list[str]:
    """A version in words, which stay true when names and rules change."""
    report, resolution = preview.report, preview.resolution
    lines = [
        f"{resolution.rules.scenario[report.scenario].name}, {preview.played_on}, {preview.cycle}"
    ]
    for side in sorted(report.sides, key=lambda side: side.gang):
        facts = [Side.Result(side.result).label.lower()]
        if side.attacker:
            facts.append("attacked")
        if side.bottled:
            facts.append("bottled out")
        lines.append(f"{resolution[side.gang].name}: {', '.join(facts)}")
    shared = [asked for asked in resolution.asked if not asked.question.gang]
    notable = [a for a in shared if not (a.question.minor and a.answer == a.question.default)]
    lines += [f"{asked.question.label} {asked.words}" for asked in notable]
    if report.stake:
        lines.append(f"At stake: {preview.before.holdings[report.stake].name}")
    return lines


@writes
def withdraw_report(viewer: Viewer, battle: Battle) -> None:
    battle = reread(battle, viewer.campaign)
    if viewer.require_member().user_id != battle.reported_by_id:
        raise Forbidden(_("Only whoever sent this report can withdraw it."))
    if battle.stage != Battle.Stage.WITHDRAWN:
        require_waiting(battle)
        set_aside(viewer, battle, Battle.Stage.WITHDRAWN, "Withdrawn")


def keep_draft(viewer: Viewer, page: str, form: str, token: str = "") -> None:
    """Keep the form as typed, unless it has been sent meanwhile. An empty form drops the draft.

    It runs at each change to a form and touches no books, so it is one statement with no lock.
    """
    user_id, campaign = viewer.require_member().user_id, viewer.campaign
    if not form:
        campaign.drafts.filter(user=user_id, page=page).delete()
        return
    sent = connection.ops.prep_for_like_query(token) + "%" if token else None
    with connection.cursor() as cursor:
        cursor.execute(_KEEP_DRAFT, [campaign.pk, user_id, page, form, campaign.pk, sent])
        if not cursor.rowcount:
            _drop_draft_of(viewer, token)


def draft_report(viewer: Viewer) -> Draft | None:
    """On PostgreSQL, a form's last draft may be kept just as the form is sent. That is none."""
    draft = viewer.campaign.drafts.filter(user=viewer.user, page=REPORT).first()
    token = QueryDict(draft.form).get("token") if draft else ""
    is_sent = token and viewer.campaign.battles.filter(token__startswith=f"{token}.").exists()
    return None if is_sent else draft
