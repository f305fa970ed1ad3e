"""Dominion and its two variants: gangs fight over a deck of Territories, for five Triumphs."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from rules.engine.asking import Asker
from rules.engine.contest import Honour, Links, Terms, WalkOver, leaders
from rules.engine.facts import Facts
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import GangState, HoldingState, World
from rules.formats.battle_plan import BattlePlan
from rules.formats.calendar import Calendar
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.games.necromunda import downtime, orders
from rules.games.necromunda.battle import debts, dominion_scenarios, pre_battle, rewards, wrap_up
from rules.games.necromunda.battle.pre_battle import RESCUE
from rules.games.necromunda.formats.base import HOUSE_RULES, NecromundaFormat, TerritoryStakes
from rules.games.necromunda.roster import fates, fighters, lineage
from rules.games.necromunda.territory import (
    boons,
    deck,
    dominion_income,
    dominion_orders,
    held_boons,
    tolls,
    windfalls,
)
from rules.games.necromunda.trade import recruiting_fund

OCCUPATION, DOWNTIME = "occupation", "downtime"
HOME = "settlement"

TRIUMPHS: dict[str, tuple[str, Callable[[GangState], int]]] = {
    "Dominator": ("Territories", lambda gang: gang["territories"]),
    "Slaughterer": ("Enemies taken out", lambda gang: gang["takedowns"]),
    "Creditor": ("Wealth", lambda gang: gang.wealth),
    "Warmonger": ("Battles fought", lambda gang: gang.battles),
    "Powerbroker": ("Reputation", lambda gang: gang["reputation"]),
}


class Triumphs(Standings):
    def honours(self, resolution: Resolution) -> list[Honour]:
        found = []
        for title, (measure, score) in TRIUMPHS.items():
            best = leaders(resolution.world.contenders, score)
            points = score(best[0]) if best else 0
            earned = (best[0].key,) if points and len(best) == 1 else ()
            detail = f"{measure}: {points:,}" + (", a tie" if points > 0 and not earned else "")
            found.append(Honour(title, earned, detail))
        return found


class DominionCalendar(Calendar):
    """Its `phase` is the one before the Downtime."""

    def schedule(self, cycles: int) -> list[str]:
        first = [self.phase] * (cycles // 2) + ([DOWNTIME] if cycles >= 3 else [])
        return first + [dominion_scenarios.TAKEOVER] * (cycles - len(first))


class DominionStakes(TerritoryStakes):
    def describe(self, resolution: Resolution, place: HoldingState) -> list[str]:
        house = place.gang and (
            boons.house_of(resolution, place.gang) or resolution[place.gang].house
        )
        return resolution.rules.describe_territory(place.slug, house or "")

    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        return resolution.phase != DOWNTIME and scenario != RESCUE

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        if resolution.phase == DOWNTIME:
            return "No Territory is at stake in the Downtime."
        if terms.scenario == RESCUE:
            return "No Territory is at stake in a Rescue Mission: the captives are."
        if objection := super().objection(resolution, terms, links):
            return objection
        holder = resolution.world.holdings[terms.stake or ""].gang
        if holder and resolution.phase == OCCUPATION:
            return "In the Occupation, the stake must be a Territory that nobody holds."
        if holder and holder == terms.challenger:
            return "A challenger cannot stake a Territory of their own."
        return ""

    def can_name_another(self, resolution: Resolution, gang: str) -> bool:
        return resolution.phase == OCCUPATION and bool(
            resolution.modifier(gang, "chooses_stake")[0]
        )


class Dominion(NecromundaFormat):
    slug = "dominion"
    name = "Dominion"
    layers: tuple[str, ...] = ("dominion",)
    options = HOUSE_RULES
    order_types = orders.ORDER_TYPES | dominion_orders.ORDER_TYPES
    lineages = {"splinter": lineage.SPLINTER}
    labels = replace(
        NecromundaFormat.labels,
        family="Campaigns",
        summary="Gangs claim a deck of Territories, each with its boons, then take them by force.",
        victory=(
            "Five Triumphs: for Territories, enemies taken out, Wealth, battles and Reputation."
        ),
        on_retiring=(
            "Its Territories, except its home, become unclaimed. If it returns, only the "
            "arbitrator can give them back. Its player can found another gang."
        ),
    )
    standings = Triumphs(
        ranked_by=("territories", "reputation", "wealth"),
        columns=("territories", "reputation", "rating", "wealth", "credits"),
    )
    calendar = DominionCalendar(usual_cycles=7, length="phases", phase=OCCUPATION)
    stakes = DominionStakes()
    map = Map()

    def seen_in_founding(self, world: World, gang: str) -> World:
        return world.around([gang])

    def found(self, resolution: Resolution, gang: str, rating: int, credits: int) -> None:
        super().found(resolution, gang, rating, credits)
        resolution.add_territory(gang, HOME, "the gang's hideout", home=1)
        self.reconcile(resolution)

    def deal(self, resolution: Resolution) -> None:
        deck.deal(resolution)

    def reconcile(self, resolution: Resolution) -> None:
        for place in resolution.world.contested:
            if place.gang and resolution[place.gang].retired:
                resolution.move(place, None, "given up on retiring")
        super().reconcile(resolution)
        held_boons.reconcile(resolution)

    def walk_over(self, resolution: Resolution, terms: Terms, how: WalkOver) -> None:
        """It is no battle, so it pays no income and counts towards no Triumph for fighting."""
        winner, why = terms.gangs[0], f"a challenge {how}"
        if terms.scenario == RESCUE:
            self._concede_rescue(resolution, terms, why)
        elif terms.stake and how != "bye":
            if objection := TerritoryStakes().objection(resolution, terms, None):
                resolution.note(winner, f"Nothing changes hands. {objection}")
            elif (place := resolution.world.holdings[terms.stake]).gang != winner:
                self.seize(resolution, place, winner, why)
        self.reconcile(resolution)

    def _concede_rescue(self, resolution: Resolution, terms: Terms, why: str) -> None:
        winner, rescuer = terms.gangs[0], terms.challenger or terms.gangs[0]
        if not resolution[rescuer].has_roster:
            fate = "go back on your roster" if rescuer == winner else "can now be sold"
            resolution.note(rescuer, f"The captives whom you meant to rescue {fate}: {why}.")
        for captive in (f for f in fighters.roster(resolution, rescuer) if f.captor in terms.gangs):
            if rescuer == winner:
                fates.release(resolution, captive, f"freed by {why}")
            elif not captive.state.text("mine"):
                resolution.set(captive.key, "forfeit", 1, "not rescued, and can now be sold")

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        return pre_battle.prepare(resolution, terms, answers, dominion_scenarios.choose)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        for side in report.sides:
            if not boons.house_of(resolution, side.gang):
                dominion_orders.ask_house(Asker(resolution, side.aftermath, side.gang), side.gang)
            tolls.use(resolution, side.gang, [each.gang for each in report.sides])
            windfalls.remind(resolution, side.gang)
        super().resolve(resolution, report)

    def pay_out(self, resolution: Resolution, facts: Facts) -> None:
        """The stake comes first, so a Territory pays after the battle that won it."""
        sides = facts.report.sides
        self.settle_stake(resolution, facts)
        self.reconcile(resolution)
        payout = rewards.ZonePayout(resolution, facts, self.change_turf)
        if resolution.phase == DOWNTIME:
            resolution.note(None, "A side battle pays no income, credits or Reputation.")
            payout.pay(only=lambda reward: reward.do == "note")
            return
        payout.pay(
            only=lambda each: each.counter != "turf" and each.do not in ("territory", "wreck")
        )
        fallen = dominion_income.fallen(resolution, [side.gang for side in sides])
        for side in (side for side in sides if side.gang not in resolution.unrewarded):
            wrap_up.pay_perk_income(resolution, side.gang, "fixer")
            dominion_income.collect(resolution, side.gang, side.aftermath, fallen)
            windfalls.receive(resolution, side.gang)

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        dominion_income.collect_late(resolution, side.gang, side.aftermath, left_open)
        super().resolve_late(resolution, side, left_open)

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return [
            *dominion_orders.pressing(resolution, gang),
            *super().pressing_orders(resolution, gang),
        ]

    def optional_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        found = [
            *dominion_orders.optional(resolution, gang),
            *super().optional_orders(resolution, gang),
        ]
        sections = (orders.AFTER, orders.BEFORE, orders.CAPTIVES)
        return sorted(found, key=lambda available: sections.index(available.section))

    def open_cycle(self, resolution: Resolution, new_phase: bool) -> None:
        if new_phase and resolution.phase == DOWNTIME:
            for gang in sorted(resolution.world.gangs):
                downtime.rest(resolution, gang)
                recruiting_fund.grant(resolution, gang)

    def reminders(self, resolution: Resolution, gang: str) -> list[str]:
        credits = recruiting_fund.left(resolution, gang)
        text = f"You have {credits} credits for new recruits and their gear, until Downtime ends."
        return [text] if credits else []

    def phase_is_over(self, resolution: Resolution) -> bool:
        places = resolution.world.contested
        return bool(places) and all(place.gang for place in places)

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        super().close_cycle(resolution, gained, coming)
        debts.settle(resolution)
        if coming != DOWNTIME or resolution.phase != DOWNTIME:
            for gang in sorted(resolution.world.gangs):
                resolution.set_counter(gang, recruiting_fund.FUND, 0, "not spent in time")
        self.reconcile(resolution)


class OldKingdoms(Dominion):
    slug = "old-kingdoms"
    name = "Old Kingdoms"
    labels = replace(
        Dominion.labels,
        summary=(
            "Dominion on settled ground: each gang is dealt two Territories, and must keep them."
        ),
    )
    calendar = replace(Dominion.calendar, phase=dominion_scenarios.TAKEOVER)

    def deal(self, resolution: Resolution) -> None:
        deck.deal(resolution, each_holds=2)


class FaceDownStakes(DominionStakes):
    is_face_down = staticmethod(deck.is_face_down)

    def reveal(self, resolution: Resolution, place: str) -> None:
        deck.reveal(resolution, place)
        Dominion().reconcile(resolution)


class IntoTheUnknown(Dominion):
    slug = "into-the-unknown"
    name = "Into the Unknown"
    layers = ("dominion", "into-the-unknown")
    labels = replace(
        Dominion.labels,
        summary="Dominion in the dark: nobody knows what a Territory is until it is fought over.",
    )
    stakes = FaceDownStakes()

    def deal(self, resolution: Resolution) -> None:
        deck.deal(resolution, face_down=True)
