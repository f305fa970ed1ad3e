"""The last stage: plunder, takings and interest, and then clearing up for the next turn."""

from rules.engine.asking import Asker
from rules.engine.named_fighters import serving
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, FIGHTER, ITEM, tally
from rules.games.city_blocks import entries, score
from rules.games.city_blocks.board import grid, knowledge, premises
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import plans
from rules.games.city_blocks.roster import people
from rules.games.city_blocks.roster.people import LEADER, MERCENARY
from rules.games.city_blocks.stages import fixer, meetings, raids
from rules.games.city_blocks.stages.takings import Takings

ENDED = tally("turns", "ended")
"""It trails `PLAYED` while a turn is being resolved."""


def _mourn(resolution: Resolution, gang: str) -> bool:
    """Return whether a leader has died, in which case no business earns."""
    everyone = resolution.world.held(gang, FIGHTER)
    dead = [
        f
        for f in everyone
        if f.slug == LEADER and f.text("fate") == DEAD and not f.count("mourned")
    ]
    for each in dead:
        resolution.set(each.key, "mourned", 1)
        resolution.note(gang, f"With {each.name} dead, no business earns this turn.")
        for business in (b for b in premises.opened(resolution, gang) if not b.text("parent")):
            with entries.step():
                label = f"The {premises.title(business)}, without its leader"
                die = entries.roll(resolution, gang, f"succession.{business.key}", "D6", label)
                if die <= rules_of(resolution).trade.closes_on:
                    premises.close(resolution, business, "closed on the leader's death")
    return bool(dead)


def _crown(resolution: Resolution, gang: str) -> None:
    heirs = [
        f for f in serving(resolution.world, gang) if f.slug != MERCENARY and not f.count("jailed")
    ]
    if heirs and not people.leader(resolution, gang):
        heir = max(
            heirs,
            key=lambda f: (people.is_free(f), f.count("heir"), f.count("rep"), f.count("xp")),
        )
        resolution.set(heir.key, "slug", LEADER, "now leads the gang")


def _end_turn_for_people(resolution: Resolution, gang: str) -> None:
    rules = rules_of(resolution)
    for each in serving(resolution.world, gang):
        for field in ("out", "hid"):
            resolution.set(each.key, field, None)
        away, owes_bail = each.count("away"), each.count("bail")
        is_back = away == 1 and not (owes_bail or each.text("charge"))
        resolution.count(each.key, "away", -min(1, away), "is back" if is_back else "")
        bail = f"bail for {each.name}"
        if owes_bail and away <= 1 and entries.pay(resolution, gang, rules.crime.bail, bail):
            resolution.set(each.key, "bail", None, "released on bail")
        is_between_contracts = not each.count("paid") % rules.crews.contract
        if each.slug == MERCENARY and is_between_contracts and not each.count("retained"):
            people.lose(resolution, each, people.LEFT, "contract ended")
    for chip in (item for item in resolution.world.held(gang, ITEM) if item.text("test")):
        if chip.text("test") in ("short", "close"):
            entries.drop(resolution, chip, "ruined")
        else:
            resolution.set(chip.key, "test", None)


def _end_turn_for_businesses(resolution: Resolution, gang: str) -> None:
    for each in premises.owned(resolution, gang):
        if left := each.count("building"):
            opens = f"ready to open in {grid.label(each.text('block'))}" if left == 1 else ""
            resolution.count(each.key, "building", -1, opens)
        if each.count("looted"):
            resolution.set(each.key, "looted", None)
            resolution.set(each.key, "repairs", 1)


def run(ask: Asker) -> None:
    resolution, gangs = ask.resolution, entries.players(ask.resolution)
    for gang in gangs:
        for clash in resolution.world.held(gang, meetings.CLASH):
            if not clash.text("result"):
                resolution.note(
                    gang, f"The battle in {grid.label(clash.text('block'))} was not fought."
                )
        raids.plunder(ask, gang)
    for gang in gangs:
        is_mourning = _mourn(resolution, gang)
        raids.earn(resolution, gang, is_mourning)
        takings = Takings(resolution, gang)
        if not is_mourning:
            takings.collect()
        takings.mark_running()
        meetings.plan_attacks(resolution, gang)
        fixer.charge_interest(resolution, gang)
    for gang in gangs:
        _end_turn_for_people(resolution, gang)
        _end_turn_for_businesses(resolution, gang)
        _crown(resolution, gang)
        resolution.set_counter(gang, ENDED, resolution[gang][grid.PLAYED], "a turn")
    for gang in sorted(resolution.world.gangs):
        for spent in (*plans.of(resolution, gang), *resolution.world.held(gang, meetings.CLASH)):
            entries.drop(resolution, spent)
    grid.replace_retired_rivals(resolution)
    knowledge.publish_malls(resolution)
    knowledge.publish_gangs(resolution)
    score.declare_winners(resolution)
