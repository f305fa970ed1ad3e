"""A Turf War in which half the gangs are outlaws, and the rest are paid to purge them."""

from dataclasses import replace

from rules.engine.contest import Honour, TeamRow, TeamTable
from rules.engine.facts import Facts
from rules.engine.order_handling import OrderContext, OrderType
from rules.engine.reports import SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, GangState, HoldingState, tally
from rules.games.necromunda import orders
from rules.games.necromunda.formats.war import ARBITRATED, War, WarStandings
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.territory import turf

OUTLAW_TURF, AID = 10, 250
FROM_THE_GUILDERS = "aid from the Guilders"

OUTLAW = turf.HEMMED_IN
"""A gang is an outlaw for just as long as it has its hideout."""
PURGED = tally("status", "purged")

CONSOLIDATION = "Consolidation"
"""The one loss of Turf that has a minimum of its own, and so never ends an outlaw."""


def _hideout(resolution: Resolution, gang: str) -> HoldingState | None:
    return next(
        (place for place in resolution.world.held(gang, TERRITORY) if place.count("home")), None
    )


def _began_outlawed(gang: GangState) -> bool:
    return bool(gang[OUTLAW] or gang[PURGED])


def _start_over(resolution: Resolution, gang: str, size: int, why: str) -> None:
    for place in resolution.world.held(gang, TERRITORY):
        resolution.remove(place, why)
    resolution.set_counter(gang, "turf", size, why)
    for status in (OUTLAW, PURGED):
        resolution.set_counter(gang, status, 0)


def _outlaw(resolution: Resolution, gang: str) -> str | None:
    """Return the hideout, unless its roll is missing."""
    _start_over(resolution, gang, OUTLAW_TURF, "outlawed")
    if hideout := turf.discover(resolution, gang, "their hideout", home=1):
        resolution.adjust(gang, OUTLAW, 1, "")
    return hideout


def change_side(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    context.need(fighters.is_founding(resolution, gang), "A gang that has fought keeps its side.")
    context.need(
        turf.holds_turf(resolution, gang), "A gang that holds no Turf cannot be an outlaw."
    )
    was_outlaw = _began_outlawed(resolution[gang])
    label = f"{'Deputise' if was_outlaw else 'Outlaw'} {resolution[gang].name}?"
    hint = f"Deputies have {AID} more credits. Outlaws have Turf {OUTLAW_TURF} and a hideout."
    context.need(context.ask.flag("sure", label, True, hint=hint), "Nothing to do.")
    if was_outlaw:
        _start_over(resolution, gang, resolution.rules.counter["turf"].start, "deputised")
        resolution.adjust(gang, "credits", AID, FROM_THE_GUILDERS)
    else:
        owing = f"They must first have {AID} credits to give back to the Guilders."
        context.need(resolution[gang]["credits"] >= AID, owing)
        context.pay(AID, f"{FROM_THE_GUILDERS}, given back")
        context.known(_outlaw(resolution, gang))


CHANGE_SIDE = OrderType(
    "Change sides", change_side, at_once=True, arbitrator_only=True, any_gang=True, always_on="gang"
)


class PurgeStandings(WarStandings):
    how_teams_are_set = "The outlaws are one team, and the deputised gangs are the other."

    def team_of(self, gang: GangState) -> str:
        return "outlaws" if gang[OUTLAW] else "deputised"

    def label(self, gang: GangState) -> str:
        side, title = "Outlaw" if gang[OUTLAW] else "Deputised", super().label(gang)
        return f"{side} {title}".strip()

    def honours(self, resolution: Resolution) -> list[Honour]:
        if not (gangs := resolution.world.contenders):
            return []
        if outlaws := tuple(gang.key for gang in gangs if gang[OUTLAW]):
            verdict = Honour("Outlasted the Purge", outlaws, "The purge has failed")
        else:
            deputies = tuple(gang.key for gang in gangs if not gang[PURGED])
            verdict = Honour("Carried Out the Purge", deputies, "No outlaw is left")
        return [verdict, *super().honours(resolution)]

    def team_table(self, resolution: Resolution) -> TeamTable:
        """The outlaws lead for as long as there are any."""
        gangs = resolution.world.contenders
        outlaws = [gang for gang in gangs if gang[OUTLAW]]
        sides = [("Outlaws", outlaws), ("Deputised", [g for g in gangs if not g[OUTLAW]])]
        rows = [
            TeamRow(
                rank,
                tuple(gang.key for gang in side),
                (len(side), *(sum(g[c] for g in side) for c in ("turf", "reputation", "wins"))),
                name,
            )
            for rank, (name, side) in enumerate(sides if outlaws else reversed(sides), 1)
        ]
        return TeamTable("The purge", ("Gangs", "Turf", "Reputation", "Wins"), rows)


class HelmawrsWar(War):
    slug = "helmawrs-war"
    joins_midway = False
    name = "Helmawr's War"
    layers = ("turf-war", "helmawrs-war")
    order_types = orders.ORDER_TYPES | {"change-side": CHANGE_SIDE}
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Half the gangs are outlaws with a hideout. The rest are deputised to drive them out."
        ),
        victory="The purge fails if any outlaw lasts to the end. A Showdown decides the Overlord.",
    )
    standings = PurgeStandings(War.standings.ranked_by, War.standings.columns, "Zone")

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        others = [other for other in resolution.world.contenders if other.key != gang]
        is_short = 2 * sum(map(_began_outlawed, others)) <= len(others)
        if is_short and resolution[gang].contends and turf.holds_turf(resolution, gang):
            super().found(resolution, gang, rating, credits)
            _outlaw(resolution, gang)
            return
        # Figures above the budget already count the aid, so it is not paid twice.
        counted = min(AID, max(0, rating + credits - resolution.rules.budget))
        spent = min(counted, rating)
        super().found(resolution, gang, rating - spent, credits - (counted - spent))
        resolution.adjust(gang, "rating", spent, FROM_THE_GUILDERS)
        resolution.adjust(gang, "credits", AID - spent, FROM_THE_GUILDERS)

    def reconcile(self, resolution: Resolution) -> None:
        super().reconcile(resolution)
        for gang in sorted(resolution.world.gangs):
            if resolution[gang][OUTLAW] and not _hideout(resolution, gang):
                resolution.adjust(gang, OUTLAW, -1, "")
                resolution.adjust(gang, PURGED, 1, "")
                resolution.note(
                    gang, "With their hideout gone, they are outlaws no more: deputised."
                )

    def change_turf(
        self, resolution: Resolution, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        gang = side.gang
        if not resolution[gang][OUTLAW]:
            super().change_turf(resolution, facts, side, amount, why)
        elif amount > 0 and not all(resolution[foe.gang][OUTLAW] for foe in facts.foes(side)):
            resolution.note(gang, f"Turf unchanged ({why}): outlaws gain none against deputies.")
        elif why == CONSOLIDATION:
            resolution.adjust(gang, "turf", max(amount, min(0, 1 - resolution[gang]["turf"])), why)
        else:
            self.shift_turf(resolution, gang, *turf.with_bonus(resolution, gang, amount, why))

    def shift_turf(self, resolution: Resolution, gang: str, amount: int, why: str) -> None:
        """An outlaw who loses the last of their Turf carries on with a deputy's minimum."""
        size, is_outlaw = resolution[gang]["turf"], resolution[gang][OUTLAW]
        if is_outlaw and amount > (room := max(0, OUTLAW_TURF - size)):
            resolution.note(gang, f"An outlaw's Turf stops at {OUTLAW_TURF} ({why}).")
            amount = room
        resolution.adjust(gang, "turf", amount, why)
        if is_outlaw and amount <= -size and (hideout := _hideout(resolution, gang)):
            resolution.remove(hideout, "went with the last of their Turf")
