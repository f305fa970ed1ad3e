"""What a gang adds to a battle that was approved with only its result."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import cast

from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.queries.battles import by_id
from battles.queries.preview import Preview, ReportInput, SideInput, preview
from campaigns.models import Campaign
from gangs.models import Gang
from rules.engine.questions import Asked, Question
from rules.engine.reports import Result
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY
from rules.errors import Conflict


def is_asked(battle: Battle) -> bool:
    """Its players are reminded until the next Cycle ends."""
    campaign = battle.campaign
    is_recent = campaign.is_under_way and battle.cycle.number >= campaign.cycle - 1
    return is_recent and battle.stage == Battle.Stage.APPROVED


def owing(campaign: Campaign, gangs: Collection[Gang]) -> list[Side]:
    """These gangs' sides that are asked for their part, oldest first."""
    rows = Side.objects.filter(gang__in=gangs, battle__cycle__number__gte=campaign.cycle - 1)
    ids = list(rows.exclude(owes="").values_list("battle", flat=True)) if gangs else []
    battles = reversed(by_id(campaign, ids).values()) if ids else ()
    return [s for b in battles if is_asked(b) for s in b.all_sides if s.owes and s.gang in gangs]


def require_owed(side: Side) -> None:
    battle = side.battle
    if battle.is_waiting:
        raise Conflict(_("This report still waits, so correct it to add its casualties."))
    if battle.stage != Battle.Stage.APPROVED or side.owes != Side.Owes.CASUALTIES:
        raise Conflict(_("No casualties are due for this battle. Ask for a correction instead."))
    if not battle.campaign.is_under_way:
        raise Conflict(_("The campaign is over, so only an arbitrator can correct this battle."))


def is_left_to_players(campaign: Campaign, resolution: Resolution, question: Question) -> bool:
    """A refereed turn runs on from its battles, so there nothing can wait."""
    holdings = [resolution.world.holdings.get(key) for key, _name in question.options]
    is_of_gangs = any(key in resolution.world.gangs for key, _name in question.options)
    is_of_places = any(each and each.kind == TERRITORY for each in holdings)
    names_fighters = question.kind == "several" and not (is_of_gangs or is_of_places)
    return (names_fighters or question.is_tally) and not campaign.game_format.turns


def _whose(before: Resolution, question: Question) -> str | None:
    """A shared question's key ends with the gang or the fighter that it is about."""
    if question.gang:
        return question.gang
    for part in question.key.split(".")[1:]:
        if part in before.world.gangs:
            return part
        if held := before.world.holdings.get(part):
            return held.gang
    return None


def still_open(campaign: Campaign, resolution: Resolution, gang: str) -> list[Question]:
    """The gang's questions about its fighters that nobody has answered."""
    return [
        asked.question
        for asked in resolution.asked
        if _whose(resolution, asked.question) == gang and not asked.fixed
        if is_left_to_players(campaign, resolution, asked.question)
        if asked.question.gang or asked.answer == asked.question.read(None)
    ]


@dataclass(frozen=True)
class Addition:
    shown: Preview
    asked: list[Asked]
    """All that this side may answer: what was left open, and whatever its answers lead to."""
    stray: list[str]
    """Answers that it gave to anything else. They are not in `shown`."""


def addition(side: Side, answers: Mapping[str, object], dice: Mapping[str, str]) -> Addition:
    """The battle with one side's answers added. The result, and the other sides' part, stay."""
    battle, gang = side.battle, side.gang.key
    campaign = battle.campaign
    as_entered = preview(campaign, _with(side, battle.answers, {}, {}), battle)
    old = as_entered.resolution
    is_open = {question.key for question in still_open(campaign, old, gang)}
    closed = {a.question.key for a in old.asked if a.question.gang in (None, gang)} - is_open
    counted = {each.key for each in battle.scenario_rules.questions if each.from_casualties}
    following = {
        asked.question.key
        for asked in old.asked
        if asked.question.key.partition(".")[0] in counted
        if asked.answer == asked.question.default
    }
    kept = {key: answer for key, answer in battle.answers.items() if key not in following}
    scenario = {each.key for each in battle.scenario_rules.questions}

    def may_answer(shown: Preview) -> list[Asked]:
        return [
            asked
            for asked in shown.resolution.asked
            if (question := asked.question).key not in closed and not question.can_wait
            if question.gang or question.key.partition(".")[0] not in scenario
            if _whose(shown.resolution, question) in (None, gang)
        ]

    given = {key: answer for key, answer in answers.items() if key not in closed}
    # Each answer may count only while it is asked, and dropping one may end the asking of another.
    while True:
        shown = as_entered
        if given or dice:
            shown = preview(campaign, _with(side, kept | given, given, dice), battle)
        asked = may_answer(shown)
        if given.keys() <= (keys := {each.question.key for each in asked}):
            return Addition(shown, asked, sorted(answers.keys() - keys))
        given = {key: answer for key, answer in given.items() if key in keys}


def _with(
    side: Side, shared: Mapping[str, object], own: Mapping[str, object], dice: Mapping[str, str]
) -> ReportInput:
    battle = side.battle
    sides = [
        SideInput(s.gang, cast(Result, s.result), s.bottled, s.attacker, own if s == side else {})
        for s in battle.all_sides
    ]
    when = battle.played_on, battle.cycle.number
    return ReportInput(battle.scenario, sides, *when, shared, battle.stake or None, dice)
