"""What every Necromunda format shares. Each overrides the steps that it does its own way."""

from collections.abc import Collection, Mapping

from rules.data.schema import Ruleset
from rules.engine import stated_figures
from rules.engine.contest import Links, Terms
from rules.engine.facts import Facts
from rules.engine.order_handling import AvailableOrder
from rules.engine.reports import InForce, Order, Report, SideReport
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState
from rules.formats.battle_plan import BattlePlan
from rules.formats.events import RolledEvents
from rules.formats.format import Format
from rules.formats.game import MENTIONS, Game, Mention
from rules.formats.labels import Labels
from rules.formats.rosters import Rosters
from rules.formats.stakes import Stakes
from rules.games.necromunda import catch_up_limits, events, orders, stored_rules
from rules.games.necromunda.battle import (
    bounties,
    captives,
    casualties,
    experience,
    injuries,
    jobs,
    pre_battle,
    rewards,
    wrap_up,
)
from rules.games.necromunda.companions import HouseTemplate, Stockists
from rules.games.necromunda.content import Necromunda
from rules.games.necromunda.importer.gangs import NecromundaImporter
from rules.games.necromunda.roster import fighters, lineage
from rules.games.necromunda.roster.cards import Cards
from rules.games.necromunda.territory import income, turf
from rules.games.necromunda.trade import equipment_sets, market

MULTI_PLAYER = "Multi-player"
HOUSE_RULES = ("equipment_sets", "gang_rating", "crew_rating", "underdog", *catch_up_limits.OPTIONS)


GAME = Game(
    "necromunda-2017",
    Necromunda,
    "Turf War, Dominion and one-day events, with whole rosters or only each gang's figures.",
    companions={"houses": HouseTemplate, "items": Stockists},
    mentions=(
        Mention("reputation", "Rising star", "gained {} Reputation"),
        Mention("turf", "Biggest expansion", "took {} Turf"),
        *MENTIONS,
    ),
    api_counters=("reputation", "turf"),
    has_bottling=True,
    migrate=stored_rules.complete,
)


class NecromundaEvents(RolledEvents):
    roll_label = "Campaign event"

    def __init__(self, format: "NecromundaFormat") -> None:
        self.format = format

    def begin(self, resolution: Resolution, slug: str) -> InForce:
        state = events.begin(resolution, slug, self.format.shift_turf)
        self.format.reconcile(resolution)
        return state


class TerritoryStakes(Stakes):
    def is_stakeable(self, place: HoldingState) -> bool:
        return not place.text("within") and not place.count("home")

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        place = resolution.world.holdings.get(terms.stake or "")
        if place is None or place.kind != TERRITORY or place.gang not in (None, *terms.gangs):
            return "The stake must be a territory that is neutral or held by a gang in this battle."
        return "" if self.is_stakeable(place) else f"This {place.name} can never be staked."


class NecromundaFormat(Format):
    order_types = orders.ORDER_TYPES
    post_battle = orders.SEQUENCE
    has_captives = True
    rosters: Rosters = Cards()
    labels = Labels(
        before_battle=(
            "First take any advancements and House Favours, and hire any guns. They count in the "
            "ratings."
        )
    )
    game = GAME
    ground_counters = ("turf",)
    stakes: Stakes = TerritoryStakes()
    apply_options = staticmethod(equipment_sets.apply_option)
    captives = staticmethod(captives.listed)

    def __init__(self) -> None:
        self.events, self.importer = NecromundaEvents(self), NecromundaImporter(self)

    def starts_with(self, resolution: Resolution, gang: str, counter: str) -> bool:
        return counter != "turf" or turf.holds_turf(resolution, gang)

    def scenario_objection(self, resolution: Resolution, terms: Terms) -> str:
        gang = terms.challenger
        if terms.scenario != pre_battle.RESCUE or pre_battle.may_rescue(
            resolution, gang, terms.gangs
        ):
            return ""
        return f"There is nobody to rescue: that gang holds no fighter of {resolution[gang].name}."

    def usual_scenarios(self, rules: Ruleset, gangs: int) -> list[str]:
        own = rules.scenario_groups.get(MULTI_PLAYER, []) if gangs > 2 else []
        return [each.slug for each in own] or super().usual_scenarios(rules, gangs)

    def prepare(
        self, resolution: Resolution, terms: Terms, answers: Mapping[str, object]
    ) -> BattlePlan:
        return pre_battle.prepare(resolution, terms, answers)

    def resolve(self, resolution: Resolution, report: Report) -> None:
        for side in report.sides:
            bounties.begin_battle(resolution, side.gang)
        rosters = [side for side in report.sides if resolution[side.gang].has_roster]
        for side in rosters:
            injuries.settle_critical(resolution, side)
        facts = Facts(resolution, report, lists_casualties=bool(rosters))
        catch_up_limits.before_battle(resolution, report)
        participants = casualties.ask_participants(resolution, facts)
        field = casualties.ask_field(resolution, facts, participants)
        for each in participants.values():
            self.check_founding(resolution, each.gang)
            wrap_up.free_rescued(resolution, each)
            wrap_up.recover(resolution, each, "early")
            experience.award(resolution, facts, each, participants)
        for each in participants.values():
            wrap_up.injure(resolution, facts, each, participants, field)
            wrap_up.end_rescue_chance(resolution, facts, each)
        taken = wrap_up.take_captives(resolution, facts, participants, field.holder)
        paid = bounties.pay_for_summary_dead(resolution, facts, participants)
        self.pay_out(resolution, facts)
        self.reconcile(resolution)
        for side in report.sides:
            if cap := resolution[side.gang][lineage.CAP]:
                resolution.flags.append(
                    f"{resolution[side.gang].name} have not cut their rating to {cap:,}."
                )
            facts.count_battle(side)
            if side.gang in participants:
                wrap_up.finish(resolution, participants[side.gang], taken, side.gang in paid)
                continue
            for job in jobs.open_jobs(resolution, side.gang):
                jobs.work(resolution, side.gang, job, side.aftermath)
            experience.count_takedowns(resolution, facts, side, participants)
            self._keep_accounts(resolution, side, None)

    def _keep_accounts(
        self, resolution: Resolution, side: SideReport, only: Collection[str] | None
    ) -> None:
        before = resolution[side.gang].rating
        stated_figures.ask_and_record(resolution, side.gang, side.aftermath, only, market.embargo)
        resolution.flags += filter(None, [catch_up_limits.over_cap(resolution, side.gang, before)])

    def check_founding(self, resolution: Resolution, gang: str) -> None:
        if fighters.is_founding(resolution, gang) and resolution[gang].contends:
            advice = self.rosters.roster(resolution, gang).advice
            resolution.flags += [
                f"{resolution[gang].name} begin outside the rules. {rule}."
                for kept, rule in advice
                if not kept
            ]

    def pay_out(self, resolution: Resolution, facts: Facts) -> None:
        """Income, rewards and the stake, in the order that this format takes them."""
        for side in facts.report.sides:
            self.collect_income(resolution, side.gang, facts.report.cycle, side.aftermath)
        rewards.ZonePayout(resolution, facts, self.change_turf).pay()
        self.settle_stake(resolution, facts)
        for side in (side for side in facts.report.sides if side.gang not in resolution.unrewarded):
            wrap_up.pay_perk_income(resolution, side.gang, "fixer")

    def collect_income(
        self, resolution: Resolution, gang: str, cycle: int, answers: Mapping[str, object]
    ) -> None:
        if income.collect(resolution, gang, cycle, answers):
            wrap_up.pay_perk_income(resolution, gang, "raiments")

    def change_turf(
        self, resolution: Resolution, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        turf.change_turf(resolution, side.gang, amount, why)

    def shift_turf(self, resolution: Resolution, gang: str, amount: int, why: str) -> None:
        """What an event's change of Turf means here. No territory comes or goes with it."""
        resolution.adjust(gang, "turf", amount, why)

    def settle_stake(self, resolution: Resolution, facts: Facts) -> None:
        """Only a lone winner can take the stake."""
        report = facts.report
        if (place := self.stakes.of_report(resolution, report)) is None:
            return
        if not self.stakes.is_expected(resolution, report.scenario):
            resolution.flags.append(f"Agreed by the players: {place.name} was at stake.")
        winners = [side.gang for side in report.sides if side.result == "win"]
        if len(winners) != 1 or winners[0] == place.gang:
            resolution.note(place.gang, f"{place.name} was at stake and does not change hands.")
        else:
            self.seize(resolution, place, winners[0], "the stake")

    def seize(self, resolution: Resolution, place: HoldingState, gang: str, why: str) -> None:
        turf.hand_over(resolution, place, gang, why)

    def resolve_late(
        self, resolution: Resolution, side: SideReport, left_open: Collection[str]
    ) -> None:
        gang, answers = side.gang, side.aftermath
        for holding in resolution.world.held(gang, TERRITORY):
            job = resolution.rules.territory[holding.slug].job
            if job and jobs.job_key(job, holding) in left_open:
                jobs.work(resolution, gang, job, answers, holding)
        for job in jobs.open_jobs(resolution, gang):
            if jobs.job_key(job) in left_open:
                jobs.work(resolution, gang, job, answers)
        if stated_figures.TAKEDOWNS.key in left_open:
            stated_figures.count_takedowns(resolution, gang, answers)
        self._keep_accounts(resolution, side, left_open)

    def carry_out(self, resolution: Resolution, order: Order) -> Resolution:
        return orders.carry_out(resolution, order, self.order_types, self.reconcile)

    def pressing_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return list(orders.pressing(resolution, gang))

    def optional_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        return orders.optional(resolution, gang)

    def available_orders(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        offered = [
            available
            for available in self.optional_orders(resolution, gang)
            if available.verb in self.order_types
        ]
        checked = [
            orders.with_blocked_reason(resolution, gang, each, self.order_types) for each in offered
        ]
        return [*self.pressing_orders(resolution, gang), *checked]

    def orders_in_brief(self, resolution: Resolution, gang: str) -> list[AvailableOrder]:
        first: dict[str, AvailableOrder] = {}
        for each in self.optional_orders(resolution, gang):
            if each.verb in self.order_types and each.section not in first:
                tried = orders.with_blocked_reason(resolution, gang, each, self.order_types)
                if not tried.blocked_reason:
                    first[each.section] = tried
        return [*self.pressing_orders(resolution, gang), *first.values()]

    def close_cycle(
        self, resolution: Resolution, gained: Mapping[str, Mapping[str, int]], coming: str
    ) -> None:
        for state in (
            each for each in resolution.events if resolution.rules.event[each.slug].prize
        ):
            events.award(resolution, state, gained)
        for gang in sorted(gained):
            orders.lapse(resolution, gang, self)
