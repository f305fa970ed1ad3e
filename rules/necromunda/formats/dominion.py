"""Dominion and its two variants: gangs fight over a deck of Territories, for five Triumphs."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Literal

from rules.asking import Asker
from rules.books import Books
from rules.contest import Honour, Links, Terms, leaders
from rules.facts import Facts
from rules.formats.calendar import Calendar
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.necromunda import (
    boons,
    chores,
    debts,
    deck,
    dominion_chores,
    dominion_scenarios,
    downtime,
    fates,
    fighters,
    fund,
    lineage,
    pre_battle,
    rewards,
    takings,
    tenure,
    tolls,
    windfalls,
    wrap_up,
)
from rules.necromunda.dominion_scenarios import TAKEOVER
from rules.necromunda.formats.base import HOUSE_RULES, NecromundaFormat, TerritoryStakes
from rules.necromunda.pre_battle import RESCUE
from rules.reports import Report, SideReport
from rules.rosters import Chore, Plan
from rules.scenarios import Reward
from rules.state import TERRITORY, GangState, HoldingState

OCCUPATION, DOWNTIME = "occupation", "downtime"
HOME = "settlement"

TRIUMPHS: dict[str, tuple[str, Callable[[GangState], int]]] = {
    "Dominator": ("Territories", lambda gang: gang["territories"]),
    "Slaughterer": ("Enemies taken out", lambda gang: gang["takedowns"]),
    "Creditor": ("Wealth", lambda gang: gang.wealth),
    "Warmonger": ("Battles fought", lambda gang: gang["wins"] + gang["draws"] + gang["losses"]),
    "Powerbroker": ("Reputation", lambda gang: gang["reputation"]),
}


def _is_about_ground(reward: Reward) -> bool:
    return reward.counter == "turf" or reward.do in ("territory", "wreck")


class Triumphs(Standings):
    def honours(self, books: Books) -> list[Honour]:
        found = []
        for title, (measure, score) in TRIUMPHS.items():
            best = leaders(books.world.contenders, score)
            points = score(best[0]) if best else 0
            earned = (best[0].key,) if points and len(best) == 1 else ()
            detail = f"{measure}: {points:,}" + ", a tie" * (points > 0 and not earned)
            found.append(Honour(title, earned, detail))
        return found


class DominionCalendar(Calendar):
    """Its `phase` is the one before the Downtime."""

    def schedule(self, cycles: int) -> list[str]:
        first = [self.phase] * (cycles // 2) + [DOWNTIME] * (cycles >= 3)
        return first + [TAKEOVER] * (cycles - len(first))


class DominionStakes(TerritoryStakes):
    def describe(self, books: Books, place: HoldingState) -> list[str]:
        house = place.gang and (boons.house_of(books, place.gang) or books[place.gang].house)
        return books.rules.describe_territory(place.slug, house or "")

    def is_expected(self, books: Books, scenario: str) -> bool:
        return books.phase != DOWNTIME and scenario != RESCUE

    def objection(self, books: Books, terms: Terms, links: Links | None) -> str:
        if books.phase == DOWNTIME:
            return "No Territory is at stake in the Downtime."
        if terms.scenario == RESCUE:
            return "No Territory is at stake in a Rescue Mission: the captives are."
        if objection := super().objection(books, terms, links):
            return objection
        holder = books.world.holdings[terms.stake or ""].gang
        if holder and books.phase == OCCUPATION:
            return "In the Occupation, the stake must be a Territory that nobody holds."
        if holder and holder == terms.challenger:
            return "A challenger cannot stake a Territory of their own."
        return ""

    def can_name_another(self, books: Books, gang: str) -> bool:
        return books.phase == OCCUPATION and bool(books.modifier(gang, "chooses_stake")[0])


class Dominion(NecromundaFormat):
    slug = "dominion"
    name = "Dominion"
    layers: tuple[str, ...] = ("dominion",)
    options = HOUSE_RULES
    verbs = chores.VERBS | dominion_chores.VERBS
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

    def found(self, books: Books, gang: str, rating: int, credits: int) -> None:
        super().found(books, gang, rating, credits)
        name = books.rules.territory[HOME].name
        books.add(gang, TERRITORY, HOME, name, "the gang's hideout", home=1)
        self.reconcile(books)

    def deal(self, books: Books) -> None:
        deck.deal(books)

    def reconcile(self, books: Books) -> None:
        for place in deck.in_play(books):
            if place.gang and books[place.gang].retired:
                books.move(place, None, "given up on retiring")
        super().reconcile(books)
        tenure.reconcile(books)

    def walk_over(
        self, books: Books, terms: Terms, how: Literal["declined", "forfeited", "bye"]
    ) -> None:
        """It is no battle, so it pays no income and counts towards no Triumph for fighting."""
        winner, why = terms.gangs[0], f"a challenge {how}"
        if terms.scenario == RESCUE:
            self._concede_rescue(books, terms, why)
        elif terms.stake and how != "bye":
            if objection := TerritoryStakes().objection(books, terms, None):
                books.note(winner, f"Nothing changes hands. {objection}")
            elif (place := books.world.holdings[terms.stake]).gang != winner:
                self.seize(books, place, winner, why)
        self.reconcile(books)

    def _concede_rescue(self, books: Books, terms: Terms, why: str) -> None:
        winner, rescuer = terms.gangs[0], terms.challenger or terms.gangs[0]
        if not books[rescuer].has_roster:
            fate = "go back on your roster" if rescuer == winner else "can now be sold"
            books.note(rescuer, f"The captives whom you meant to rescue {fate}: {why}.")
        for captive in (f for f in fighters.roster(books, rescuer) if f.captor in terms.gangs):
            if rescuer == winner:
                fates.release(books, captive, f"freed by {why}")
            elif not captive.state.text("mine"):
                books.set(captive.key, "forfeit", 1, "not rescued, and can now be sold")

    def prepare(self, books: Books, terms: Terms, answers: Mapping[str, object]) -> Plan:
        return pre_battle.prepare(books, terms, answers, dominion_scenarios.choose)

    def resolve(self, books: Books, report: Report) -> None:
        for side in report.sides:
            if not boons.house_of(books, side.gang):
                dominion_chores.ask_house(Asker(books, side.aftermath, side.gang), side.gang)
            tolls.use(books, side.gang, [each.gang for each in report.sides])
            windfalls.remind(books, side.gang)
        super().resolve(books, report)

    def pay_out(self, books: Books, facts: Facts) -> None:
        """The stake comes first, so a Territory pays after the battle that won it."""
        sides = facts.report.sides
        self.settle_stake(books, facts)
        self.reconcile(books)
        if books.phase == DOWNTIME:
            books.note(None, "A side battle pays no income, credits or Reputation.")
            rewards.receive(books, facts, self.change_turf, lambda reward: reward.do == "note")
            return
        rewards.receive(books, facts, self.change_turf, lambda each: not _is_about_ground(each))
        fallen = takings.fallen(books, [side.gang for side in sides])
        for side in (side for side in sides if side.gang not in books.unrewarded):
            wrap_up.perks_pay(books, side.gang, "fixer")
            takings.collect(books, side.gang, side.aftermath, fallen)
            windfalls.receive(books, side.gang)

    def resolve_late(self, books: Books, side: SideReport, left_open: Collection[str]) -> None:
        takings.collect_late(books, side.gang, side.aftermath, left_open)
        super().resolve_late(books, side, left_open)

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        return [*dominion_chores.pressing(books, gang), *super().pressing(books, gang)]

    def optional(self, books: Books, gang: str) -> list[Chore]:
        found = [*dominion_chores.optional(books, gang), *super().optional(books, gang)]
        sections = (chores.AFTER, chores.BEFORE, chores.CAPTIVES)
        return sorted(found, key=lambda chore: sections.index(chore.section))

    def open_cycle(self, books: Books, new_phase: bool) -> None:
        if new_phase and books.phase == DOWNTIME:
            for gang in sorted(books.world.gangs):
                downtime.rest(books, gang)
                fund.grant(books, gang)

    def phase_is_over(self, books: Books) -> bool:
        places = deck.in_play(books)
        return bool(places) and all(place.gang for place in places)

    def close_cycle(
        self, books: Books, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        super().close_cycle(books, gained, coming)
        debts.settle(books)
        if coming != DOWNTIME or books.phase != DOWNTIME:
            for gang in sorted(books.world.gangs):
                fund.lapse(books, gang)
        self.reconcile(books)


class OldKingdoms(Dominion):
    slug = "old-kingdoms"
    name = "Old Kingdoms"
    labels = replace(
        Dominion.labels,
        summary=(
            "Dominion on settled ground: each gang is dealt two Territories, and must keep them."
        ),
    )
    calendar = replace(Dominion.calendar, phase=TAKEOVER)

    def deal(self, books: Books) -> None:
        deck.deal(books, each_holds=2)


class FaceDownStakes(DominionStakes):
    def reveal(self, books: Books, place: str) -> None:
        deck.reveal(books, place)
        Dominion().reconcile(books)


class IntoTheUnknown(Dominion):
    slug = "into-the-unknown"
    name = "Into the Unknown"
    layers = ("dominion", "into-the-unknown")
    labels = replace(
        Dominion.labels,
        summary="Dominion in the dark: nobody knows what a Territory is until it is fought over.",
    )
    stakes = FaceDownStakes()

    def deal(self, books: Books) -> None:
        deck.deal(books, face_down=True)
