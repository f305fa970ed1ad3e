"""Sending, correcting and withdrawing a report."""

import uuid
from collections.abc import Mapping
from dataclasses import replace

from django.db.models import Max
from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.models import Battle, Draft, Preparation, Side
from battles.queries import challenges
from battles.queries.battles import pairing, reread
from battles.queries.fog import seen_preview
from battles.queries.preparation import Table
from battles.queries.preview import Preview, Told, answers_in, books_before
from battles.services import fixtures
from battles.services.aftermath import write_up
from battles.services.approval import roll_for, set_aside, settle
from battles.services.history import note_step, require_version, require_waiting
from campaigns.models import Campaign
from campaigns.models.cycle import IN_FORCE
from campaigns.permissions import Seat
from campaigns.services import cycles
from campaigns.services.bookkeeping import refusal_in
from campaigns.services.locking import locks, writes
from gangs import text
from gangs.models import Gang
from rules.books import Books
from rules.contest import Terms
from rules.errors import Forbidden, Invalid

REPORT = "report"


@writes
def submit_report(
    seat: Seat,
    told: Told,
    writings: Mapping[str, str] | None = None,
    token: str = "",
    rematch: bool = False,
) -> Battle:
    """The writings go to the reporter's gang, or to the first if the reporter has none here."""
    campaign, gangs = seat.campaign, [side.gang for side in told.sides]
    seat.require_member()
    if token and (earlier := campaign.battles.filter(token=token).first()):
        return earlier
    cycles.catch_up(seat)
    shown = seen_preview(seat, told)
    for gang in gangs:
        gang.refresh_from_db(fields=["player"])
    seat.require_acting_for(*gangs)
    if refusal := refusal_in(shown.books):
        raise refusal
    _check_keys(told, shown.books)
    prepared = None if shown.existing else _preparation(campaign, gangs, shown.cycle.number)
    if hidden := _hidden_crews(seat, prepared, told.scenario):
        # A crew that the reporter names outranks it, as they have seen it on the table.
        whole = [
            replace(side, aftermath={**hidden.get(side.gang.key, {}), **side.aftermath})
            for side in told.sides
        ]
        shown = seen_preview(seat, replace(told, sides=whole))
    _check_stake(seat, told, shown, shown.challenge.stake if shown.challenge else "")
    battle = shown.existing or Battle(campaign=campaign, key=shown.report.key)
    battle.order = (campaign.battles.aggregate(last=Max("order"))["last"] or 0) + 1
    battle.token, battle.pairing = token or uuid.uuid4().hex, pairing(gangs)
    battle.reported_by, battle.rematch = seat.user, rematch or bool(shown.challenge)
    battle.snapshot_id = campaign.snapshot_id
    sides = _new_version(seat, battle, told, shown, "Reported")
    for side, given in zip(sides, told.sides, strict=True):
        side.aftermath = answers_in(shown.books, side.gang.key)
        side.aftermath_given = bool(given.aftermath) and seat.acts_for(side.gang)
        side.story = side.threat = side.obituary = ""
        side.save()
    if shown.challenge:
        fixtures.fought(shown.challenge, battle)
    if prepared:
        prepared.battle = battle
        prepared.save()
    write_up(seat, next((s for s in sides if seat.plays(s.gang)), sides[0]), writings or {})
    _drop_draft_of(seat, token)
    settle(seat)
    return battle


def _drop_draft_of(seat: Seat, token: str) -> None:
    """A report from the API or a phone's outbox may arrive while its author drafts another."""
    draft = seat.campaign.drafts.filter(user=seat.user, page=REPORT).first()
    if draft and token and QueryDict(draft.form).get("token") == token.partition(".")[0]:
        draft.delete()


def _check_stake(seat: Seat, told: Told, shown: Preview, agreed: str) -> None:
    """A newly named stake must suit the map, and be in no other challenge."""
    if told.stake and told.stake != agreed:
        terms = Terms(tuple(side.gang.key for side in told.sides), told.stake, told.scenario)
        challenges.require_stake(seat.campaign, books_before(shown), terms)


def _preparation(campaign: Campaign, gangs: list[Gang], cycle: int) -> Preparation | None:
    return campaign.preparations.filter(pairing=pairing(gangs), battle=None, cycle=cycle).first()


def _hidden_crews(
    seat: Seat, prepared: Preparation | None, scenario: str
) -> dict[str, dict[str, str]]:
    """The prepared answers that the reporter's form could not show, by gang."""
    if prepared is None:
        return {}
    table = Table.of(seat.campaign, prepared)
    _books, plan = table.preview(prepared.answers, {})
    if plan.scenario != scenario:
        return {}
    hidden = table.hidden_from(seat, plan)
    return {gang: answers for gang, answers in plan.aftermath.items() if gang in hidden}


@writes
def amend_report(
    seat: Seat, battle: Battle, told: Told, version: int | None = None, reason: str = ""
) -> None:
    """Make a new version, which the other sides must confirm afresh."""
    battle = reread(battle, seat.campaign)
    seat.require_acting_for(*battle.gangs)
    require_waiting(battle)
    shown = seen_preview(seat, told, battle)
    if problem := next((p for p in shown.books.problems if _is_shared(p.gang, shown)), None):
        raise Invalid(problem.message, problem.question)
    _check_keys(told, shown.books)
    current = battle.steps.exclude(result=[]).last()
    if battle.stage == Battle.Stage.PENDING and current and current.result == _describe(shown):
        if reason and not battle.steps.filter(version=battle.version, reason=reason).exists():
            note_step(seat, battle, "Checked, and left as it was", text.reason(reason))
        return
    require_version(battle, version)
    if reason or not any(map(seat.plays, battle.gangs)):
        reason = text.reason(reason)
    _check_stake(seat, told, shown, battle.stake)
    _new_version(seat, battle, told, shown, "Amended", reason)
    seat.campaign.challenges.filter(battle=battle).update(stake=battle.stake)
    settle(seat)


def _is_shared(gang: str | None, shown: Preview) -> bool:
    """A correction may leave a gang overspent. That is flagged, and is no reason to refuse it."""
    return gang is None or any(roll.error for roll in shown.books.tray.rolls)


def _check_keys(told: Told, books: Books) -> None:
    known = {(asked.question.gang, asked.question.key) for asked in books.asked}
    given = [(None, key) for key in told.answers]
    for gang, key in [*given, *((s.gang.key, key) for s in told.sides for key in s.aftermath)]:
        if (gang, key) not in known:
            raise Invalid(_("This report has no question “%(key)s”.") % {"key": key}, "answers")
    if stray := told.dice.keys() - {roll.key for roll in books.tray.rolls}:
        raise Invalid(_("This report has no roll “%(key)s”.") % {"key": min(stray)}, "dice")


def _new_version(
    seat: Seat, battle: Battle, told: Told, shown: Preview, action: str, reason: str = ""
) -> list[Side]:
    report = shown.report
    battle.stage, battle.version = Battle.Stage.PENDING, battle.version + 1
    battle.scenario, battle.stake = report.scenario, report.stake or ""
    battle.played_on, battle.cycle, battle.reworked = shown.played_on, shown.cycle, ""
    battle.answers, battle.is_drawn = answers_in(shown.books, None), report.is_drawn
    battle.events = [IN_FORCE.dump_python(event, mode="json") for event in report.events]
    battle.save()
    sides = []
    for given, side in zip(told.sides, report.sides, strict=True):
        values = {
            "result": side.result,
            "bottled": side.bottled,
            "attacker": side.attacker,
            "rating": side.rating,
            "zone": side.zone,
            "word": Side.Word.REPORTED if seat.plays(given.gang) else Side.Word.NONE,
            "dispute": "",
        }
        sides.append(Side.objects.update_or_create(values, battle=battle, gang=given.gang)[0])
    held = [side.gang.key for side in sides if side.gang.player_id and not seat.knows(side.gang)]
    roll_for(seat, battle, shown.before, report, told.dice, held)
    note_step(seat, battle, action, reason, _describe(shown))
    return sides


def _describe(shown: Preview) -> list[str]:
    """A version in words, which stay true when names and rules change."""
    report, books = shown.report, shown.books
    lines = [f"{books.rules.scenario[report.scenario].name}, {shown.played_on}, {shown.cycle}"]
    for side in sorted(report.sides, key=lambda side: side.gang):
        told = [Side.Result(side.result).label.lower()]
        told += ["attacked"] * side.attacker + ["bottled out"] * side.bottled
        lines.append(f"{books[side.gang].name}: {', '.join(told)}")
    shared = [asked for asked in books.asked if not asked.question.gang]
    told_of = [a for a in shared if not (a.question.minor and a.answer == a.question.likely)]
    lines += sorted(f"{asked.question.label} {asked.words}" for asked in told_of)
    if report.stake:
        lines.append(f"At stake: {shown.before.holdings[report.stake].name}")
    return lines


@writes
def withdraw_report(seat: Seat, battle: Battle) -> None:
    battle = reread(battle, seat.campaign)
    if seat.require_member().user_id != battle.reported_by_id:
        raise Forbidden(_("Only whoever sent this report can withdraw it."))
    if battle.stage != Battle.Stage.WITHDRAWN:
        require_waiting(battle)
        set_aside(seat, battle, Battle.Stage.WITHDRAWN, "Withdrawn")


@locks
def keep_draft(seat: Seat, page: str, form: str, token: str = "") -> None:
    """Keep the form as typed, unless it has been sent meanwhile. An empty form drops the draft."""
    user_id, campaign = seat.require_member().user_id, seat.campaign
    draft = Draft.objects.filter(campaign=campaign, user=user_id, page=page)
    if form and token and campaign.battles.filter(token__startswith=token).exists():
        _drop_draft_of(seat, token)
    elif not form:
        draft.delete()
    elif not draft.update(form=form):
        Draft.objects.create(campaign=campaign, user_id=user_id, page=page, form=form)
