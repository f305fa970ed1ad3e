"""Battle reports and the dashboard."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from battles.club_night import casualties, results
from battles.models import Battle, Side
from battles.queries import queue, silence
from battles.queries.battles import battles_of, duplicates, pairing
from battles.queries.challenges import open_challenges
from battles.queries.corrections import versions
from battles.queries.fog import known_battles, seen_preview
from battles.queries.preview import ReportInput, SideInput
from battles.queries.review import DashboardState, review
from battles.services import aftermath, approval, confirmation, correcting, reporting, voiding
from battles.web.api.shapes import Consequences, consequences, typed_dice
from campaigns.locating import fog_safe
from campaigns.queries import fog
from campaigns.web.api import shapes
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import Answers, Reason, Undo
from gangs.models import Gang
from gangs.web.api.gangs import gang_in, stake_in
from rules.engine.reports import MOST_SIDES
from rules.errors import Invalid

route = Router()


class SideResult(Fields):
    gang = s.IntegerField()
    result = s.ChoiceField(Side.Result.choices)
    bottled = s.BooleanField(default=False)
    attacker = s.BooleanField(default=False, help_text="The first side, if none is named.")


class Writings(Fields):
    story = s.CharField(required=False, allow_blank=True)
    threat = s.CharField(required=False, allow_blank=True)
    obituary = s.CharField(required=False, allow_blank=True)


class BattleResult(Fields):
    scenario = s.CharField()
    sides = s.ListField(child=SideResult(), min_length=2, max_length=MOST_SIDES)
    played_on = s.DateField(required=False)
    cycle = s.IntegerField(required=False, help_text="On a day that two Cycles share.")
    territory = s.IntegerField(
        required=False,
        allow_null=True,
        help_text="The stake. Left out, that of an accepted challenge.",
    )
    answers = Answers(help_text="By a preview's `questions`. The rest follow the result.")
    dice = Answers(help_text="Faces rolled at the table, by a preview's `needed`, such as [3, 5].")


class NewReport(BattleResult, Writings):
    rematch = s.BooleanField(default=False, help_text="Not a duplicate of that day's report.")


class Results(Fields):
    results = s.ListField(child=NewReport(), min_length=1, max_length=results.MOST_ROWS)


class Amendment(BattleResult):
    version = s.IntegerField(required=False)
    reason = s.CharField(default="")


class CorrectedSide(SideResult):
    aftermath = Answers(help_text="Its own answers, where those must change too.")


class Correction(NewReport, Reason):
    sides = s.ListField(child=CorrectedSide(), min_length=2, max_length=MOST_SIDES)
    territory = s.IntegerField(
        required=False, allow_null=True, help_text="The stake. Left out, it stays as it is."
    )
    later = s.ChoiceField(
        ["keep", "undo"],
        required=False,
        help_text="What to do with the later entries that an earlier 409 named.",
    )
    version = s.IntegerField(required=False)


class Word(Fields):
    gang = s.IntegerField(required=False, help_text="For an arbitrator who speaks for one side.")
    version = s.IntegerField(required=False)


class Dispute(Word, Reason):
    pass


class Approval(Fields):
    digest = s.CharField(required=False)


class Aftermath(Writings):
    gang = s.IntegerField()
    answers = Answers()
    dice = Answers()


class SideState(SideResult, Writings):
    gang = s.IntegerField(source="gang_id")
    word = s.CharField(help_text="`none`, `reported`, `confirmed`, `silent` or `disputed`.")
    silence_confirms_at = s.DateTimeField(allow_null=True, help_text="Unless it answers first.")
    dispute = s.CharField()
    correction_asked = s.CharField(help_text="Why it wants the approved battle corrected.")
    left_open = s.ListField(child=s.CharField(), help_text="Answers still taken after approval.")
    owes = s.CharField(help_text="After a grid of results: `casualties`, `story` or nothing.")


class BattleState(Consequences):
    id = s.IntegerField()
    url = s.URLField()
    scenario = s.CharField()
    played_on = s.DateField()
    cycle = s.IntegerField()
    status = s.CharField(
        help_text="`submitted`, `confirmed`, `disputed`, `returned`, `withdrawn`, `approved`, "
        "`rejected` or `void`."
    )
    version = s.IntegerField()
    territory = s.IntegerField(allow_null=True)
    sides = SideState(many=True)
    set_aside = shapes.RollMade(many=True, help_text="Dice rolled for it that do not count.")
    flags = s.ListField(child=s.CharField())
    duplicate_of = s.IntegerField(allow_null=True)
    digest = s.CharField(allow_null=True, help_text="Of a pending report's effects.")

    @staticmethod
    def present(call: Call, rows: list[Battle]) -> list[dict[str, Any]]:
        campaign = call.viewer.campaign
        found = (
            battles_of(campaign).prefetch_related("batch__entries").in_bulk([r.pk for r in rows])
        )
        battles, shown = [found[row.pk] for row in rows], list[dict[str, Any]]()
        resolved = queue.resolve_queue(campaign, battles=[b for b in battles if b.is_waiting])
        reports = resolved.load([pk for pk in resolved.outcomes if pk in found])
        reviews = {each.battle.pk: each for each in review(call.viewer, reports)}
        duplicate_of = duplicates(campaign, battles)
        staked = campaign.holdings.filter(key__in=[battle.stake for battle in battles])
        stakes = dict(staked.values_list("key", "pk"))
        entered = versions.entered_dice(call.viewer, battles)
        for battle in battles:
            state = vars(battle) | {"url": shapes.page_url(battle), "status": battle.status}
            state["cycle"] = battle.cycle.number
            state["sides"] = [
                vars(side) | {"silence_confirms_at": silence.confirms_at(side)}
                for side in battle.sides.all()
            ]
            state |= {
                "territory": stakes.get(battle.stake),
                "duplicate_of": None if battle.rematch else duplicate_of.get(battle.pk),
            }
            state |= {"digest": None} | dict.fromkeys([*Consequences().fields, "flags"], ())
            if each := reviews.get(battle.pk):
                state |= consequences(each.pending.resolution, battle.gangs)
                state["flags"] = each.flags
                state["digest"] = None if call.viewer.in_fog else each.pending.digest
                state["problems"] = each.pending.brief.problems
            elif batch := battle.batch:
                ids, read = shapes.gang_ids(battle.gangs), fog.record(call.viewer, batch)
                state |= {"rolls": shapes.rolls_made(entered[battle.key], ids), "flags": read.flags}
                corrected = versions.corrected_lines(call.viewer, battle)
                state["effects"] = shapes.effects_made(corrected or read.lines, ids)
            shown.append(state)
        counting = {state["key"]: [roll["key"] for roll in state["rolls"]] for state in shown}
        aside = versions.set_aside(call.viewer, counting)
        for battle, state in zip(battles, shown, strict=True):
            state["set_aside"] = shapes.rolls_made(aside[battle.key], shapes.gang_ids(battle.gangs))
        return shown


class Entered(Fields):
    results = BattleState(many=True, help_text="In the order that they were sent.")


class Dashboard(Fields):
    queue = s.ListField(child=s.IntegerField(), help_text="Battles, in order.")
    not_played = s.ListField(child=s.IntegerField(), help_text="Gangs, in this Cycle.")
    owe_confirmation = s.ListField(child=s.IntegerField(), help_text="Gangs.")
    turns_at = s.DateTimeField(allow_null=True)
    newsletter_at = s.DateTimeField(allow_null=True)
    failures = s.ListField(child=s.CharField(), help_text="Of jobs and mail.")


class Approved(Fields):
    approved = s.ListField(child=s.IntegerField())


def _writings(call: Call) -> dict[str, str]:
    return {kind: call.body[kind] for kind in Side.WRITINGS if kind in call.body}


def _report_input(call: Call) -> ReportInput:
    campaign, body = call.viewer.campaign, call.body
    named = any(side["attacker"] for side in body["sides"])
    sides = [
        SideInput(
            gang_in(campaign, side["gang"], "sides"),
            side["result"],
            side["bottled"],
            side["attacker"] if named else position == 0,
        )
        for position, side in enumerate(body["sides"])
    ]
    stake = stake_in(campaign, body.get("territory")) or None
    if "territory" not in body and call.request.method == "POST":
        agreed = open_challenges(campaign).filter(pairing=pairing(side.gang for side in sides))
        stake = next((each.stake for each in agreed.filter(state="accepted") if each.stake), None)
    when = body.get("played_on"), body.get("cycle")
    return ReportInput(body["scenario"], sides, *when, body["answers"], stake, typed_dice(call))


def _side_named(call: Call, battle: Battle) -> Side:
    if (side := battle.sides.filter(gang=call.body["gang"]).first()) is None:
        raise Invalid(_("That gang did not fight in this battle."), "gang")
    return side


def acting_gang(call: Call) -> Gang | None:
    return gang_in(call.viewer.campaign, call.body["gang"], "gang") if "gang" in call.body else None


@route("GET", "campaigns/<int:campaign>/battles/", gives=BattleState, many=True)
@fog_safe
def list_battles(call: Call) -> Any:
    """Newest first."""
    return known_battles(call.viewer, call.viewer.campaign.battles.order_by("-order"))


@route("POST", "campaigns/<int:campaign>/battles/", NewReport, BattleState, creates=True)
@fog_safe
def report_battle(call: Call) -> Battle:
    """The server rolls the dice not supplied, and optional actions are skipped."""
    return reporting.submit_report(
        call.viewer, _report_input(call), _writings(call), "", call.body["rematch"]
    )


@route("POST", "campaigns/<int:campaign>/results/", Results, Entered, creates=True)
def enter_results(call: Call) -> dict[str, Any]:
    """Enter and approve them all, or none. A battle of your own waits for its opponent."""
    call.viewer.require_arbitrator()
    rows = []
    try:
        for place, body in enumerate(call.body["results"]):
            row = replace(call, body=body)
            with results.about_row(place):
                rows.append(results.Row(_report_input(row), body["rematch"], _writings(row)))
        battles = results.enter(call.viewer, rows)
    except results.RowRefused as refusal:
        named = _("Row %(row)s: %(why)s") % {"row": refusal.row + 1, "why": refusal.message}
        fault = {refusal.field or "non_field_errors": [named]}
        raise s.ValidationError({"results": {str(refusal.row): fault}}) from None
    return {"results": BattleState.present(call, battles)}


@route("POST", "campaigns/<int:campaign>/battles/preview/", BattleResult, Consequences)
@fog_safe
def preview_battle(call: Call) -> dict[str, Any]:
    """What a report would do. Nothing is stored and nothing is rolled."""
    report = _report_input(call)
    return consequences(
        seen_preview(call.viewer, report).resolution, [s.gang for s in report.sides]
    )


@route("POST", "campaigns/<int:campaign>/approve-confirmed/", gives=Approved)
def approve_confirmed(call: Call) -> dict[str, Any]:
    return {"approved": list(approval.approve_in_turn(call.viewer))}


@route("GET", "campaigns/<int:campaign>/dashboard/", gives=Dashboard)
def get_dashboard(call: Call) -> dict[str, Any]:
    state, campaign = DashboardState(call.viewer), call.viewer.campaign
    failures = [
        _("Mail to %(recipient)s: %(error)s") % {"recipient": mail.recipient, "error": mail.error}
        for mail in state.failed_mail
    ]
    if campaign.job_error:
        failures.append(campaign.job_error)
    if state.jobs_are_late:
        failures.append(_("The jobs are not running."))
    return vars(campaign) | {
        "queue": [battle.pk for battle in state.queue],
        "not_played": [gang.pk for gang in state.idle],
        "owe_confirmation": sorted(state.owing),
        "failures": failures,
    }


@route("GET", "battles/<int:battle>/", gives=BattleState)
@fog_safe
def get_battle(call: Call, battle: Battle) -> Battle:
    return battle


@route("PUT", "battles/<int:battle>/", Amendment, BattleState)
@fog_safe
def amend_battle(call: Call, battle: Battle) -> None:
    """Make a new version between the same gangs. Dice already rolled stay."""
    version, reason = call.body.get("version"), call.body["reason"]
    reporting.amend_report(call.viewer, battle, _report_input(call), version, reason)


@route("POST", "battles/<int:battle>/aftermath/", Aftermath, BattleState)
@fog_safe
def give_aftermath(call: Call, battle: Battle) -> None:
    """One gang's own answers and writings. While the report waits, they replace the last."""
    side = _side_named(call, battle)
    if "answers" in call.request.data:
        aftermath.give_aftermath(call.viewer, side, call.body["answers"], typed_dice(call))
    aftermath.write_up(call.viewer, side, _writings(call))


@route("POST", "battles/<int:battle>/casualties/", Aftermath, BattleState)
@fog_safe
def add_casualties(call: Call, battle: Battle) -> None:
    """Once, for a side that `owes` them. Its `answers` take the keys of a report's questions."""
    side = _side_named(call, battle)
    casualties.add(call.viewer, side, call.body["answers"], typed_dice(call), _writings(call))


@route("POST", "battles/<int:battle>/confirm/", Word, BattleState)
@fog_safe
def confirm_battle(call: Call, battle: Battle) -> None:
    confirmation.confirm_report(call.viewer, battle, acting_gang(call), call.body.get("version"))


@route("POST", "battles/<int:battle>/dispute/", Dispute, BattleState)
@fog_safe
def dispute_battle(call: Call, battle: Battle) -> None:
    reason, version = call.body["reason"], call.body.get("version")
    confirmation.dispute_report(call.viewer, battle, reason, acting_gang(call), version)


@route("POST", "battles/<int:battle>/withdraw/", gives=BattleState)
@fog_safe
def withdraw_battle(call: Call, battle: Battle) -> None:
    reporting.withdraw_report(call.viewer, battle)


@route("POST", "battles/<int:battle>/approve/", Approval, BattleState)
def approve_battle(call: Call, battle: Battle) -> None:
    approval.approve_report(call.viewer, battle, call.body.get("digest"))


@route("POST", "battles/<int:battle>/send-back/", Reason, BattleState)
def send_battle_back(call: Call, battle: Battle) -> None:
    approval.send_back(call.viewer, battle, call.body["reason"])


@route("POST", "battles/<int:battle>/reject/", Reason, BattleState)
def reject_battle(call: Call, battle: Battle) -> None:
    approval.reject_report(call.viewer, battle, call.body["reason"])


@route("POST", "battles/<int:battle>/correct/", Correction, BattleState)
def correct_battle(call: Call, battle: Battle) -> None:
    """Enter the difference from an approved battle, which keeps its id and dice."""
    call.viewer.require_arbitrator()
    body, report = call.body, _report_input(call)
    sides = [
        replace(side, aftermath=sent["aftermath"])
        for side, sent in zip(report.sides, body["sides"], strict=True)
    ]
    stake = report.stake if "territory" in body else battle.stake or None
    report, later = replace(report, sides=sides, stake=stake), body.get("later", "")
    correcting.correct_battle(
        call.viewer, battle, report, body["reason"], later, body.get("version")
    )
    if writings := _writings(call):
        rows = battle.sides.all()
        reporter = next((r for r in rows if r.gang.player_id == battle.reported_by_id), rows[0])
        aftermath.write_up(call.viewer, reporter, writings)


@route("POST", "battles/<int:battle>/ask-correction/", Reason, BattleState)
@fog_safe
def ask_for_correction(call: Call, battle: Battle) -> None:
    correcting.ask_for_correction(call.viewer, battle, call.body["reason"])


@route("POST", "battles/<int:battle>/decline-correction/", Reason, BattleState)
def decline_correction(call: Call, battle: Battle) -> None:
    correcting.decline_correction(call.viewer, battle, call.body["reason"])


@route("POST", "battles/<int:battle>/void/", Undo, BattleState)
def void_battle(call: Call, battle: Battle) -> None:
    voiding.void_battle(call.viewer, battle, **call.body)
