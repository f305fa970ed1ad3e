"""A report as a player enters it, checked and resolved without saving anything."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge, Side
from battles.queries import challenges, holdups, queue
from battles.queries.battles import SAME_EVENING, earlier_reports, for_report, pairing
from battles.queries.corrections import versions
from battles.queries.resolving import report_of, resolve_following, resolve_late
from campaigns.models import Campaign, Cycle
from campaigns.queries import calendar
from campaigns.queries.events import conditions
from campaigns.queries.lineage import require_not_carried_over
from gangs.compiled import compiled
from gangs.models import Gang
from gangs.queries import stored_rolls, world_of
from rules.data.tables import require_on_offer
from rules.engine.reports import Report, Result, SideReport, check_sides
from rules.engine.resolution import Problem, Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import World
from rules.errors import Invalid


@dataclass(frozen=True)
class SideInput:
    gang: Gang
    result: Result
    bottled: bool = False
    attacker: bool = False
    aftermath: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class ReportInput:
    """What happened. Questions left out get their default answer; dice left out are rolled."""

    scenario: str
    sides: Sequence[SideInput]
    played_on: date | None = None
    cycle: int | None = None
    """Which of the two Cycles, on a day when one turned. The later unless given."""
    answers: Mapping[str, object] = field(default_factory=dict)
    stake: str | None = None
    dice: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Preview:
    report: Report
    played_on: date
    cycle: Cycle
    cycles: list[Cycle]
    before: World
    resolution: Resolution
    existing: Battle | None
    """The report that this one corrects or revives."""
    challenge: Challenge | None
    """The one that a new report settles."""
    challenges: list[Challenge]
    """These gangs' own, and others' that have a stake."""
    same_game: Battle | None
    """A report that counts already, and may be of this game."""
    previous: Resolution | None = None
    """The version that this replaces, if that is approved or has keys numbered by position."""
    overtaken: Battle | None = None
    """The waiting report that this one goes ahead of. It is otherwise the last."""


@dataclass(frozen=True)
class Ahead:
    """Reports that are not saved yet, and will be sent before this one."""

    world: World
    """Every gang, as the queue and then those reports leave it."""
    previews: Sequence[Preview] = ()


def preview(
    campaign: Campaign,
    report_input: ReportInput,
    editing: Battle | None = None,
    read: Sequence[Gang] = (),
    ahead: Ahead | None = None,
) -> Preview:
    """Gangs that the caller has just `read` with `playing` are not read again."""
    rules = editing.rules if editing else campaign.rules
    if report_input.scenario not in rules.scenario:
        require_on_offer(rules.scenarios, report_input.scenario, "scenario")
    gangs = _gangs(campaign, report_input, editing, read)
    day = report_input.played_on or (editing.played_on if editing else calendar.today(campaign))
    cycles = calendar.cycles_on(campaign, day)
    bearing = challenges.bearing_on(campaign, pairing(gangs))
    awaited = [] if editing else [each for each in bearing if each.pairing == pairing(gangs)]
    approved = editing if editing and editing.stage == Battle.Stage.APPROVED else None
    if campaign.game_format.turns:
        wanted = report_input.cycle
        cycles = [
            approved.cycle if approved else _turn_under_way(campaign, cycles, wanted, editing)
        ]
        awaited = [table for table in awaited if table.cycle == campaign.cycle]
        tables = [editing] if editing else awaited
        if not report_input.stake and len(tables) == 1:
            report_input = replace(report_input, stake=tables[0].stake or None)
    cycle = _cycle(cycles, report_input.cycle, editing, awaited)
    awaited.sort(
        key=lambda each: each.is_drawn and each.stake != (report_input.stake or each.stake)
    )
    awaited = _for_the_day(awaited, day)
    challenge = next((each for each in awaited if _settles(report_input, cycle, each)), None)
    agreed = [each.scenario for each in awaited] + ([editing.scenario] if editing else [])
    if report_input.scenario not in agreed:
        require_on_offer(rules.scenarios, report_input.scenario, "scenario")
    if editing:
        is_drawn = editing.is_drawn and editing.cycle == cycle
    else:
        is_drawn = bool(challenge and challenge.is_drawn)
    overtaken = None if editing else holdups.overtaken(campaign, cycle.number)
    if approved:
        before = versions.world_before(approved)
    elif ahead and not overtaken:
        before = ahead.world
    else:
        resolved = queue.resolve_queue(campaign, gangs, ahead_of=overtaken)
        before = resolved.report(editing.pk).before if editing else resolved.world
    roles = rules.scenario[report_input.scenario].roles
    pinned = {s.gang: s for s in report_of(editing).sides} if editing else {}
    sides = []
    for side, gang in zip(report_input.sides, gangs, strict=True):
        zone = (
            gang.zone.name
            if gang.zone and campaign.game_format.standings.grouping == "Zone"
            else ""
        )
        fresh = SideReport(gang.key, side.result, False, False, before.gangs[gang.key].rating, zone)
        base = pinned.get(gang.key, replace(fresh, aftermath=side.aftermath))
        if approved:
            base = replace(base, aftermath={**base.aftermath, **side.aftermath})
        attacker = roles and side.attacker
        bottled = side.bottled and campaign.game_format.game.has_bottling
        sides.append(replace(base, result=side.result, bottled=bottled, attacker=attacker))
    check_sides(sides, roles)
    if editing and editing.cycle == cycle:
        events = report_of(editing).events
    else:
        events = tuple(conditions(campaign, cycle.number))
    # A new report of the same game revives the withdrawn one, so withdrawing rerolls nothing.
    same_game, existing = (None, editing) if editing else earlier_reports(campaign, gangs, day)
    revived = [each.existing for each in ahead.previews] if ahead else []
    existing = None if existing in revived else existing
    number = vars(gangs[0])["report_count"] + revived.count(None) + 1
    key = existing.key if existing else f"b{number}"
    rolls = stored_rolls(campaign.pk, [key])[key] if existing else {}
    previous, keys = None, existing.keys if existing else {}
    if existing and (approved or keys is None):
        previous = versions.as_it_stands(existing, before, rolls)
        keys = previous.made if keys is None else keys
    report = Report(
        key,
        report_input.scenario,
        cycle.number,
        tuple(sides),
        report_input.answers,
        report_input.stake,
        events,
        is_drawn,
        keys,
    )
    if approved:
        report = versions.without_figures(report, versions.stated_late(approved))

    def run(version: Report) -> Resolution:
        dice_source = DiceSource(rolls, report_input.dice)
        return resolve_following(campaign, rules, before, version, dice_source)

    if existing and not editing:
        report = _with_earlier_answers(report, existing, run)
    resolution = run(report)
    if campaign.game_format.turns and not resolution.problems:
        _check_table(resolution, report_input.stake, editing or challenge)
    return Preview(
        report,
        day,
        cycle,
        cycles,
        before,
        resolution,
        existing,
        challenge,
        bearing,
        same_game,
        previous,
        overtaken,
    )


def _with_earlier_answers(
    report: Report, withdrawn: Battle, run: Callable[[Report], Resolution]
) -> Report:
    """Each side's own answers come back under any new ones, unless they no longer work."""
    earlier = {side.gang.key: side.aftermath for side in withdrawn.sides.all()}

    def without(gangs: Collection[str | None]) -> Report:
        sides = (
            s if s.gang in gangs else replace(s, aftermath={**earlier[s.gang], **s.aftermath})
            for s in report.sides
        )
        return replace(report, sides=tuple(sides))

    return without({problem.gang for problem in run(without(())).problems})


def _turn_under_way(
    campaign: Campaign, on_the_day: list[Cycle], wanted: int | None, editing: Battle | None
) -> Cycle:
    """A refereed turn ends only once its battles are settled, so no report can come late."""
    if editing and editing.cycle.closed_at:
        raise Invalid(queue.ended_turn_message(), "played_on")
    if not campaign.is_under_way:
        raise Invalid(_("This campaign is over."), "played_on")
    turn = on_the_day[-1]
    if turn.number != campaign.cycle or wanted not in (None, turn.number):
        raise Invalid(
            _("Only the battles of %(turn)s can be reported now. Give a day in it.")
            % {"turn": campaign.cycle_name(campaign.cycle)},
            "played_on",
        )
    return turn


def _check_table(
    resolution: Resolution, stake: str | None, table: Battle | Challenge | None
) -> None:
    """The turn waits for each of its tables, so a report must settle one of them."""
    if table and (not stake or table.stake in ("", stake)):
        return
    if isinstance(table, Battle):
        message = _("A report's place cannot change. Withdraw it and report again.")
    else:
        message = _("This turn has no such battle. Name every gang at the table.")
    resolution.problems.append(Problem(message))


def _for_the_day(awaited: list[Challenge], day: date) -> list[Challenge]:
    """A club night's table that has lapsed is settled only by a report of that evening."""
    late = [each for each in awaited if each.is_paired and not each.is_open]
    own = [each for each in late if each.play_on and abs(each.play_on - day) <= SAME_EVENING]
    return [*own, *(each for each in awaited if each not in late)]


def _settles(report_input: ReportInput, cycle: Cycle, challenge: Challenge) -> bool:
    if challenge.is_drawn:
        return challenge.cycle == cycle.number
    return challenge.is_paired or challenge.stake in ("", report_input.stake)


def resolution_before(shown: Preview) -> Resolution:
    """The gangs as the battle found them."""
    report = shown.report
    return Resolution(
        shown.resolution.rules, shown.before, "", events=report.events, cycle=report.cycle
    )


def _gangs(
    campaign: Campaign, report_input: ReportInput, editing: Battle | None, read: Sequence[Gang]
) -> list[Gang]:
    """The sides' gangs, as they are now."""
    wanted, found = [side.gang.pk for side in report_input.sides], {g.pk: g for g in read}
    if not found.keys() >= set(wanted):
        found = {gang.pk: gang for gang in _read_again(campaign, wanted)}
    if not found.keys() >= set(wanted):
        raise Invalid(_("Every gang must belong to this campaign."), "sides")
    gangs = [found[pk] for pk in wanted]
    if editing and pairing(gangs) != editing.pairing:
        raise Invalid(_("A report's gangs cannot change. Withdraw it and report again."), "sides")
    retired = [] if editing else [gang for gang in gangs if gang.retired]
    # A gang may drop out between playing its drawn game and that being reported.
    tables = challenges.bearing_on(campaign, pairing(gangs)) if retired else []
    if retired and not any(each.is_drawn and each.pairing == pairing(gangs) for each in tables):
        raise Invalid(_("%(gang)s have retired.") % {"gang": retired[0]}, "sides")
    if not editing:
        require_not_carried_over(campaign, *gangs)
    return gangs


@compiled
def _read_again(campaign: int, wanted: list[int]) -> QuerySet[Gang]:
    return for_report(campaign).filter(pk__in=wanted)


def _cycle(
    cycles: list[Cycle], wanted: int | None, editing: Battle | None, awaited: list[Challenge]
) -> Cycle:
    if wanted is None and editing and editing.cycle in cycles:
        return editing.cycle
    if wanted is None:
        drawn_for = {each.cycle for each in awaited if each.is_drawn}
        return ([cycle for cycle in cycles if cycle.number in drawn_for] or cycles)[-1]
    for cycle in cycles:
        if cycle.number == wanted:
            return cycle
    raise Invalid(
        _("That day was in %(names)s.") % {"names": " and ".join(map(str, cycles))}, "cycle"
    )


def preview_aftermath(
    side: Side, answers: Mapping[str, object], dice: Mapping[str, str]
) -> Resolution:
    """What one side's own answers would do, before or after approval."""
    battle = side.battle
    campaign = battle.campaign
    dice_source = DiceSource(stored_rolls(campaign.pk, [battle.key])[battle.key], dice)
    if not battle.is_waiting:
        return resolve_late(side, answers, world_of(campaign.pk, [side.gang]), dice_source)
    before = queue.resolve_queue(campaign).report(battle.pk).before
    return resolve_following(
        campaign, battle.rules, before, with_aftermath(side, answers), dice_source
    )


def with_aftermath(side: Side, answers: Mapping[str, object]) -> Report:
    report = report_of(side.battle)
    sides = (replace(s, aftermath=answers) if s.gang == side.gang.key else s for s in report.sides)
    return replace(report, sides=tuple(sides))


def answers_in(resolution: Resolution, gang: str | None) -> dict[str, object]:
    """The answers worth storing: all the shared ones, or those that one gang really gave."""
    asked = [asked for asked in resolution.asked if asked.question.gang == gang]
    return {a.question.key: a.answer for a in asked if gang is None or a.is_given}
