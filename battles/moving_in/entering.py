"""Entering where a campaign stands, and starting it there. It is all done or none of it is."""

import math
import uuid
from collections import Counter
from dataclasses import dataclass, replace

from django.db import transaction
from django.utils.translation import gettext as _

from battles.models import Battle, Side
from battles.moving_in.results import PastResult
from battles.moving_in.tables import Standing
from battles.queries.battles import pairing
from battles.queries.import_matches import GangMatcher
from battles.services import approval, fixtures, imports
from battles.services.history import record_step
from campaigns.locking import writes
from campaigns.models import Campaign, Cycle
from campaigns.permissions import Viewer
from campaigns.queries.checklist import can_move_in
from campaigns.queries.map_history import Place, map_state
from campaigns.services import cycles, house_rules, phases
from campaigns.services.bookkeeping import enter, enter_effects, resolve_step
from gangs import clock
from gangs.models import Batch, Gang
from gangs.readers import values
from gangs.services import register
from rules.data.schema import Ruleset
from rules.engine.resolution import Resolution
from rules.engine.state import RECORD, TERRITORY, World, tally
from rules.errors import Conflict, Invalid
from rules.imports.name_matching import Index, new_slug
from rules.imports.statement import StatedGang, StatedTerritory

UNNAMED = "A past battle"
ADDED_TO = ("houses", "territories", "scenarios")


@dataclass(frozen=True)
class GangRow:
    gang: Gang
    house: str
    figures: list[tuple[str, int]]
    record: list[int]
    places: list[Place]


@dataclass(frozen=True)
class Preview:
    gangs: list[GangRow]
    unclaimed: list[Place]
    added: dict[str, list[str]]
    """The names that are new to the rules, by their table."""
    warnings: list[str]


def require_unstarted(viewer: Viewer) -> None:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if campaign.status != Campaign.Status.SETUP:
        raise Conflict(_("The campaign has already started."))
    if not can_move_in(campaign):
        raise Conflict(
            _("%(format)s is played from its start.") % {"format": campaign.game_format.name}
        )


def preview(viewer: Viewer, standing: Standing) -> Preview:
    """The gangs are really entered, and then rolled back, so what is shown is what will be."""
    with transaction.atomic():
        found = _preview(viewer, standing)
        transaction.set_rollback(True)
    return found


@writes
def _preview(viewer: Viewer, standing: Standing) -> Preview:
    campaign, before = viewer.campaign, viewer.campaign.rules
    warnings, rules = _bring(viewer, standing), campaign.rules
    places, listed = list(map_state(campaign).places.values()), _listed(standing)
    stated = (counter for gang in standing.statement.gangs for counter in gang.figures)
    shown = {*campaign.game_format.require_importer().main_figures, *stated}
    counters = [c for c in rules.counters if c.slug in shown - {*RECORD.values()}]
    rows = [
        GangRow(
            gang,
            rules.house[gang.house].name,
            [(counter.name, gang.state[counter.slug]) for counter in counters],
            [max(gang.state[each], listed[gang.name, each]) for each in RECORD.values()],
            [p for p in places if p.holding and p.is_held_by(gang)],
        )
        for gang in campaign.gangs.filter(retired=False).select_related("player").order_by("pk")
    ]
    warnings += _still_to_deal(viewer)
    added = {table: _new_names(before, rules, table) for table in ADDED_TO}
    return Preview(rows, [place for place in places if not place.holder], added, warnings)


def _still_to_deal(viewer: Viewer) -> list[str]:
    """Only how many: these dice are rolled back, and the start rolls its own."""
    campaign = viewer.campaign
    dealt, _none = resolve_step(
        viewer, "deal", list(campaign.gangs.all()), campaign.game_format.deal
    )
    known = set(campaign.holdings.values_list("key", flat=True))
    count = sum(place.key not in known for place in dealt.world.places)
    message = _("Territories that the start will deal besides these: %(count)s.")
    return [message % {"count": count}] if count else []


def _new_names(before: Ruleset, after: Ruleset, table: str) -> list[str]:
    old = {each.slug for each in getattr(before, table)}
    return [e.name for e in getattr(after, table) if e.slug not in old and e.name != UNNAMED]


@writes
def move_in(viewer: Viewer, standing: Standing) -> None:
    campaign = viewer.campaign
    _bring(viewer, standing)
    _make_room_in_records(viewer, standing)
    cycles.turn_now(viewer, skipped=standing.cycle - 1)
    _enter_results(viewer, standing.results)
    if standing.has_opened:
        phases.open_cycle(viewer, campaign.cycle_set.get(number=campaign.cycle), pays=False)
        fixtures.draw(viewer, campaign.cycle)
    approval.settle(viewer)


def _bring(viewer: Viewer, standing: Standing) -> list[str]:
    """Everything that comes before the start. Returns warnings."""
    require_unstarted(viewer)
    campaign, statement, warnings = viewer.campaign, standing.statement, list[str]()
    if not statement.gangs:
        raise Invalid(_("There are no gangs yet. Give a table of them."), "gangs")
    here = {gang.name: gang for gang in campaign.gangs.filter(retired=False)}
    if new := [gang for gang in statement.gangs if gang.name not in here]:
        if untyped := [gang.name for gang in new if not gang.house]:
            message = _("Give a House or gang type for %(gangs)s.") % {
                "gangs": values.listed(untyped)
            }
            raise Invalid(message, "gangs")
        if standing.cycle > 1:
            new = [_without_founding_change(gang, warnings) for gang in new]
        _sent, entered = imports.enter_import(viewer, replace(statement, gangs=new))
        assert entered is not None
        if len(entered.arrivals) < len(new):
            raise Invalid(" ".join(entered.warnings), "gangs")
        warnings += entered.warnings
    if old := {here[gang.name]: gang for gang in statement.gangs if gang.name in here}:
        warnings += _restate(viewer, old, standing)
    _name_places(campaign, standing)
    _add_scenarios(viewer, standing.results)
    return list(dict.fromkeys(warnings))


def _without_founding_change(gang: StatedGang, warnings: list[str]) -> StatedGang:
    """Once a gang has played, what its rating lacks of the budget is no guide to its purse."""
    if "rating" not in gang.figures or {"credits", "wealth"} & gang.figures.keys():
        return gang
    warnings.append(_("No credits are given for %(gang)s, so they have 0.") % {"gang": gang.name})
    return replace(gang, figures={**gang.figures, "credits": 0})


def _restate(viewer: Viewer, gangs: dict[Gang, StatedGang], standing: Standing) -> list[str]:
    """For gangs that were founded here. One that no table gives a territory keeps its own."""
    campaign, unclaimed = viewer.campaign, standing.statement.unclaimed
    importer, stated, warnings = campaign.game_format.require_importer(), {}, list[str]()
    is_tracked = unclaimed or any(gang.territories for gang in standing.statement.gangs)
    for gang, told in gangs.items():
        held = gang.holdings.filter(kind=TERRITORY, in_play=True) if is_tracked else ()
        kept = [StatedTerritory(campaign.rules.territory[each.slug].name) for each in held]
        told = replace(told, territories=told.territories or kept)
        [match] = GangMatcher(viewer).admit(
            replace(standing.statement, gangs=[told]), gang, False, warnings
        )
        stated[gang.key] = match.stated
        register.await_player(gang, told.player)
    if layer := importer.additions(campaign.rules, list(stated.values()), unclaimed).layer:
        house_rules.adopt(viewer, layer, "Custom entries added for the campaign so far")
    scope = f"i{campaign.batches.count()}"
    resolution, more = resolve_step(
        viewer,
        scope,
        list(campaign.gangs.all()),
        lambda resolution: importer.restate(resolution, stated, unclaimed, ()),
    )
    enter_effects(viewer, resolution, scope, Batch.Kind.IMPORT, "The campaign so far")
    return warnings + more


def _name_places(campaign: Campaign, standing: Standing) -> None:
    """Each row's name and note go to a territory of its kind and holder. Homes are taken first."""
    slugs = Index((place.name, place.slug) for place in campaign.rules.territories)
    left = sorted(map_state(campaign).places.values(), key=lambda place: not place.is_home)
    for stated in standing.places:
        for place in left:
            is_alike = place.holding and place.holding.slug == slugs.find(stated.kind)
            if is_alike and str(place.holder or "") == stated.holder:
                landmark = place.landmark
                landmark.name, landmark.note = (
                    stated.name or landmark.name,
                    stated.note or landmark.note,
                )
                landmark.save(update_fields=["name", "note"])
                left.remove(place)
                break


def _scenarios(rules: Ruleset) -> Index[str]:
    return Index((scenario.name, scenario.slug) for scenario in rules.scenarios)


def _add_scenarios(viewer: Viewer, results: list[PastResult]) -> None:
    known, taken = _scenarios(viewer.campaign.rules), set(viewer.campaign.rules.scenario)
    rows = []
    for name in (result.scenario or UNNAMED for result in results):
        if not known.find(name):
            taken.add(slug := new_slug(name[:30], taken))
            known.add(name, slug)
            rows.append({"slug": slug, "name": name, "hidden": True})
    if rows:
        house_rules.adopt(viewer, {"scenarios": rows}, "Scenarios added for the past results")


def _listed(standing: Standing) -> Counter[tuple[str, str]]:
    sides = (side for result in standing.results for side in result.sides.items())
    return Counter((gang, RECORD[result]) for gang, result in sides)


def _make_room_in_records(viewer: Viewer, standing: Standing) -> None:
    """A stated number of wins already counts those that are listed."""
    gangs = {gang.name: gang.state for gang in viewer.campaign.gangs.filter(retired=False)}
    resolution = Resolution(viewer.campaign.rules, World({g.key: g for g in gangs.values()}), "")
    for (name, counter), count in _listed(standing).items():
        counted = min(count, gangs[name][counter])
        resolution.adjust(gangs[name].key, counter, -counted, "now listed battle by battle")
    title = "The past results replace their totals"
    enter_effects(viewer, resolution, "past-totals", Batch.Kind.NOTICE, title)


def _cycle_of(campaign: Campaign, result: PastResult) -> int:
    """Without a number, it goes by its date, or else in the last Cycle that was skipped."""
    ago = (campaign.day_of(clock.now()) - result.day).days if result.day else 1
    return result.cycle or max(1, campaign.cycle - math.ceil(ago / campaign.cycle_days))


def _enter_results(viewer: Viewer, results: list[PastResult]) -> None:
    campaign = viewer.campaign
    gangs = {gang.name: gang for gang in campaign.gangs.filter(retired=False)}
    rounds: dict[int, Cycle] = {cycle.number: cycle for cycle in campaign.cycle_set.all()}
    world, scenarios = World({g.key: g.state for g in gangs.values()}), _scenarios(campaign.rules)
    for number, result in enumerate(sorted(results, key=lambda r: _cycle_of(campaign, r)), 1):
        cycle, sides = (
            rounds[_cycle_of(campaign, result)],
            {gangs[g]: r for g, r in result.sides.items()},
        )
        battle = Battle.objects.create(
            campaign=campaign,
            key=f"b{number}",
            order=number,
            token=uuid.uuid4().hex,
            pairing=pairing(sides),
            stage=Battle.Stage.APPROVED,
            reported_by=viewer.user,
            version=1,
            scenario=scenarios.find(result.scenario or UNNAMED) or "",
            played_on=result.day or campaign.day_of(cycle.opened_at),
            cycle=cycle,
            snapshot_id=campaign.snapshot_id,
            is_past=True,
        )
        name, resolution = battle.scenario_rules.name, Resolution(campaign.rules, world, battle.key)
        for gang, own in sides.items():
            battle.sides.create(
                gang=gang, result=own, word=Side.Word.CONFIRMED, aftermath_given=True
            )
            resolution.adjust(gang.key, RECORD[own], 1, name)
            resolution.adjust(gang.key, tally("fought", cycle.number), 1, "")
            for foe in (
                other for other in sides if other != gang and (sides[other] != own or own == "draw")
            ):
                resolution.adjust(gang.key, tally("met", foe.key), 1, "")
        batch = Batch(source=f"battle:{battle.key}", group=battle.key, kind=Batch.Kind.BATTLE)
        batch.title, batch.cycle = f"{name}: {result}", cycle.number
        battle.batch, world = enter(viewer, resolution, batch), resolution.world
        battle.save(update_fields=["batch"])
        lines = [f"{name}, {battle.played_on}, {cycle}", *(f"{g}: {r}" for g, r in sides.items())]
        record_step(viewer, battle, "Brought in as a past result", result=lines + result.facts)
