"""A refereed game: its board, a gang's turn, and the arbitrator's control of the stages."""

from dataclasses import asdict
from itertools import chain
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from battles.queries import turn_progress as queries
from battles.queries.boards import BoardView
from battles.services import turn_rulings
from battles.web.api.orders import Offered
from battles.web.api.shapes import Consequences, consequences, typed_dice
from campaigns.locating import fog_safe
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import Answers, Undo
from gangs.models import Gang
from rules.engine.resolution import digest
from rules.errors import Invalid

route = Router()

CAMPAIGN, GANG = "campaigns/<int:campaign>/", "gangs/<int:gang>/"


class BoardUnit(Fields):
    gang = s.IntegerField()
    names = s.ListField(child=s.CharField())
    doing = s.CharField()
    has_orders = s.BooleanField()


class BoardSite(Fields):
    name = s.CharField()
    gang = s.IntegerField(allow_null=True, help_text="Null while its owner is unknown.")
    detail = s.CharField()


class BoardSquare(Fields):
    key = s.CharField(help_text="The `subject` of an order that is carried out there.")
    name = s.CharField()
    row = s.IntegerField()
    column = s.IntegerField()
    plots = s.IntegerField()
    landmark = s.CharField()
    text = s.CharField()
    holders = s.ListField(child=s.IntegerField())
    units = BoardUnit(many=True)
    sites = BoardSite(many=True)
    notes = s.ListField(child=s.CharField())


class KnownBoard(Fields):
    rows = s.IntegerField()
    columns = s.IntegerField()
    squares = BoardSquare(many=True)


class BoardEdit(Fields):
    square = s.CharField(default="", allow_blank=True, help_text="None lays the board out afresh.")
    answers = Answers(help_text="By a preview's `questions`. The rest stay as they are.")


class PlannedOrder(Fields):
    key = s.CharField()
    text = s.CharField()
    cost = s.IntegerField()
    square = s.CharField()
    origin = s.CharField()
    warning = s.CharField(help_text="Why it will come to nothing, if it will.")
    cancel = Offered(help_text="The order that takes it back.")
    change = Offered(allow_null=True, help_text="Give it with other answers to replace this one.")


class DossierLine(Fields):
    heading = s.CharField()
    text = s.CharField()


class GangTurn(Fields):
    turn = s.IntegerField()
    deadline = s.DateTimeField(allow_null=True)
    can_order = s.BooleanField()
    cash_left = s.IntegerField()
    planned = PlannedOrder(many=True)
    offered = Offered(many=True, help_text="Orders that need no square.")
    dossier = DossierLine(many=True)


class TurnChapter(Fields):
    title = s.CharField()
    battle = s.IntegerField(allow_null=True)
    lines = s.ListField(child=s.CharField())


class TurnReport(Fields):
    turn = s.IntegerField()
    finished = s.BooleanField()
    chapters = TurnChapter(many=True)
    news = s.ListField(child=s.CharField(), help_text="What everybody hears.")


class TurnStage(Fields):
    slug = s.CharField()
    name = s.CharField()
    entry = s.IntegerField(allow_null=True, help_text="Its id in the log, once it has been run.")


class TurnProgress(Fields):
    turn = s.IntegerField()
    deadline = s.DateTimeField(allow_null=True)
    stages = TurnStage(many=True)
    coming = s.CharField(allow_null=True)
    held = s.BooleanField(help_text="The coming stage waits for an arbitrator.")
    awaited = s.ListField(child=s.IntegerField(), help_text="Challenges that are not settled.")
    ordered = s.ListField(child=s.IntegerField(), help_text="The gangs that have given orders.")
    last_entry = s.IntegerField(allow_null=True, help_text="The stage that can be undone.")


class StageRulings(Fields):
    rulings = Answers(help_text="By a preview's `questions`.")


class StageOverrules(StageRulings):
    dice = Answers(help_text="Faces by a roll's key. They replace even a roll that is made.")


class StageRun(StageOverrules):
    turn = s.IntegerField()
    stage = s.CharField(help_text="Its slug. Naming it makes a repeat harmless.")
    reason = s.CharField(default="", help_text="Needed with any overrule.")
    digest = s.CharField(default=None, help_text="A preview's, to enter only what that showed.")


class StagePreview(Consequences):
    digest = s.CharField()


class StageUndo(Undo):
    entry = s.IntegerField()


def _board(board_view: BoardView) -> dict[str, Any]:
    ids = dict(board_view.viewer.campaign.gangs.values_list("key", "pk"))
    shown = asdict(board_view.board)
    for square in shown["squares"]:
        square["holders"] = [ids[key] for key in square["holders"]]
        for each in (*square["units"], *square["sites"]):
            each["gang"] = ids.get(each["gang"])
    return shown


def _arbitrators_board(call: Call) -> BoardView:
    call.viewer.require_arbitrator()
    call.viewer.campaign.game_format.require_turns()
    return BoardView(call.viewer)


@route("GET", f"{CAMPAIGN}board/", gives=KnownBoard)
@fog_safe
def get_board(call: Call) -> Any:
    """What is public. An arbitrator gets everything, as does anybody once the campaign is over."""
    return _board(BoardView(call.viewer))


@route("GET", f"{GANG}board/", gives=KnownBoard)
@fog_safe
def get_gang_board(call: Call, gang: Gang) -> Any:
    """What that gang knows."""
    return _board(BoardView(call.viewer, gang))


@route("GET", f"{GANG}board/<slug:square>/", gives=Offered, many=True)
@fog_safe
def list_square_orders(call: Call, gang: Gang, square: str) -> Any:
    """The orders that the gang could give there now."""
    board_view = BoardView(call.viewer, gang)
    if square not in board_view.squares:
        raise Http404
    return list(chain(*board_view.offers(square).values()))


@route("POST", f"{CAMPAIGN}board/preview/", BoardEdit, Consequences)
def preview_board_edit(call: Call) -> Any:
    campaign = _arbitrators_board(call).viewer.campaign
    resolution = queries.preview_board(campaign, call.body["square"], call.body["answers"])
    return consequences(resolution, list(campaign.gangs.all()))


@route("POST", f"{CAMPAIGN}board/edit/", BoardEdit, KnownBoard, creates=True)
def edit_board(call: Call) -> Any:
    board_view = _arbitrators_board(call)
    turn_rulings.edit_board(call.viewer, call.body["square"], call.body["answers"])
    return _board(board_view)


@route("GET", f"{GANG}turn/", gives=GangTurn)
@fog_safe
def get_gang_turn(call: Call, gang: Gang) -> Any:
    """Its orders so far, and its private state of affairs."""
    board_view, campaign = BoardView(call.viewer, gang), call.viewer.campaign
    return {
        "planned": board_view.planned,
        "turn": campaign.cycle,
        "deadline": campaign.turns_at if campaign.cycle else None,
        "can_order": board_view.can_order,
        "cash_left": board_view.cash_left,
        "offered": list(chain(*board_view.offers().values())),
        "dossier": [{"heading": heading, "text": text} for heading, text in board_view.dossier],
    }


def _report(call: Call, gang: Gang | None, number: int) -> dict[str, Any]:
    campaign = call.viewer.campaign
    campaign.game_format.require_turns()
    if not 0 < number <= campaign.cycle:
        raise Http404
    report = queries.turn_report(campaign, gang, number)
    chapters = [
        {
            "title": each.title,
            "battle": each.battle and each.battle.pk,
            "lines": each.changes.sentences,
        }
        for each in report.chapters
    ]
    finished = number <= campaign.cycles_ended
    return {"turn": number, "finished": finished, "chapters": chapters, "news": report.news}


@route("GET", f"{GANG}turns/<int:number>/", gives=TurnReport)
@fog_safe
def get_turn_report(call: Call, gang: Gang, number: int) -> Any:
    """What the gang learnt in that turn."""
    call.viewer.require_acting_for(gang)
    return _report(call, gang, number)


@route("GET", f"{CAMPAIGN}turns/<int:number>/", gives=TurnReport)
@fog_safe
def get_turn_news(call: Call, number: int) -> Any:
    """Only the news."""
    return _report(call, None, number)


@route("GET", f"{CAMPAIGN}stages/", gives=TurnProgress)
def get_stages(call: Call) -> Any:
    """Where the turn stands."""
    board_view, campaign = _arbitrators_board(call), call.viewer.campaign
    campaign.refresh_from_db()
    now, last = board_view.progress, board_view.last_stage
    entered = {stage: batch.pk for stage, batch in now.done}
    return {
        "turn": now.turn,
        "deadline": campaign.turns_at if campaign.cycle else None,
        "stages": [
            vars(stage) | {"entry": entered.get(stage)} for stage in board_view.turns.stages
        ],
        "coming": now.coming and now.coming.slug,
        "held": now.is_held,
        "awaited": [table.pk for table in now.awaited],
        "ordered": [gang.pk for gang in board_view.ordered],
        "last_entry": last and last.pk,
    }


def _preview(call: Call, dice: dict[str, str]) -> dict[str, Any]:
    campaign = call.viewer.campaign
    resolution = queries.preview(campaign, call.body["rulings"], dice)
    return consequences(resolution, list(campaign.gangs.all())) | {"digest": digest([resolution])}


@route("POST", f"{CAMPAIGN}stages/preview/", StageOverrules, StagePreview)
def preview_stage(call: Call) -> Any:
    """What the coming stage would do. Nothing is stored and nothing is rolled."""
    _arbitrators_board(call)
    return _preview(call, typed_dice(call))


@route("POST", f"{CAMPAIGN}stages/roll/", StageRulings, StagePreview)
def roll_stage(call: Call) -> Any:
    """Roll the dice that the coming stage lacks, without entering it."""
    _arbitrators_board(call)
    turn_rulings.roll_stage(call.viewer, call.body["rulings"])
    return _preview(call, {})


@route("POST", f"{CAMPAIGN}stages/run/", StageRun, TurnProgress)
def run_stage(call: Call) -> Any:
    """It closes the orders, and calls off any battle that has not been fought."""
    _arbitrators_board(call)
    arguments: dict[str, Any] = call.body | {"dice": typed_dice(call)}
    turn_rulings.run_stage(call.viewer, **arguments)
    return get_stages(call)


@route("POST", f"{CAMPAIGN}stages/undo/", StageUndo, TurnProgress)
def undo_stage(call: Call) -> Any:
    """Its dice stand, and it then waits for an arbitrator."""
    campaign, body = _arbitrators_board(call).viewer.campaign, call.body
    if (batch := campaign.batches.filter(pk=body["entry"]).first()) is None:
        raise Invalid(_("This campaign has no such entry."), "entry")
    turn_rulings.undo_stage(call.viewer, batch, body["reason"], body["also"])
    return get_stages(call)
