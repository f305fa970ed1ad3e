"""Who may challenge, for what, and what declining costs."""

from collections.abc import Sequence

from rules.engine.contest import Call, Links, Terms
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState, tally
from rules.formats.battle_plan import DEALT
from rules.formats.challenges import Challenges
from rules.formats.stakes import Stakes
from rules.games.data_driven import grants, territories
from rules.games.data_driven.content import phase_of, rules_of
from rules.games.data_driven.facts import GangFacts, meeting

TURN = tally("challenge", "turn")
"""The gang's place in this Cycle's order of challenges, from 1."""


class PhaseStakes(Stakes):
    def describe(self, resolution: Resolution, place: HoldingState) -> list[str]:
        house = resolution[place.gang].house if place.gang else ""
        ruin = ["It is ruined."] if place.count("ruined") else []
        return ruin + resolution.rules.describe_territory(place.slug, house)

    def is_stakeable(self, place: HoldingState) -> bool:
        return not place.count("home")

    def is_expected(self, resolution: Resolution, scenario: str) -> bool:
        phase = phase_of(resolution)
        return bool(phase and phase.stakes != "none" and resolution.rules.territories)

    def objection(self, resolution: Resolution, terms: Terms, links: Links | None) -> str:
        phase, word = phase_of(resolution), rules_of(resolution).words.territory
        if phase is None or phase.stakes == "none":
            return f"No {word} is at stake {f'in {phase.name}' if phase else 'now'}."
        if objection := self.impossible(resolution, terms):
            return objection
        place = resolution.world.holdings[terms.stake or ""]
        if place.gang and place.gang == terms.challenger:
            return f"A challenger cannot stake a {word} of their own."
        if place.gang is None and phase.stakes == "held":
            return f"In {phase.name}, the stake must be a {word} that the other gang holds."
        has_pool = phase.stakes == "unclaimed-first" and territories.unclaimed(resolution)
        if place.gang and (phase.stakes == "unclaimed" or has_pool):
            return f"In {phase.name}, the stake must be a {word} that nobody holds."
        takers = [terms.challenger] if terms.challenger else set(terms.gangs) - {place.gang}
        ground = {p.key for gang in takers for p in resolution.world.held(gang, TERRITORY)}
        if links is not None and ground and not ground & set(links.get(place.key, ())):
            return f"{place.name} touches no {word} of the challenger's."
        return ""

    def impossible(self, resolution: Resolution, terms: Terms) -> str:
        """Why the place could not change hands between these gangs in any phase."""
        place = resolution.world.holdings.get(terms.stake or "")
        if place is None or place.kind != TERRITORY or place.gang not in (None, *terms.gangs):
            return "The stake must be unclaimed, or held by a gang in this battle."
        return "" if self.is_stakeable(place) else f"This {place.name} can never be staked."


class OrderedChallenges(Challenges):
    may_object = True

    def order(self, resolution: Resolution) -> list[str]:
        phase = phase_of(resolution)
        if rules_of(resolution).challenges.order == "none" or not (phase and phase.battles):
            return []
        # A latecomer has no place yet, and goes last.
        gangs = sorted(resolution.world.contenders, key=lambda gang: (not gang[TURN], gang[TURN]))
        return [gang.key for gang in gangs]

    def objection(self, resolution: Resolution, gang: str, calls: Sequence[Call]) -> str:
        rules, phase = rules_of(resolution).challenges, phase_of(resolution)
        name = resolution[gang].name
        if phase and not phase.battles:
            return f"There are no battles in {phase.name}."
        if 0 < rules.per_cycle <= sum(call.challenger == gang for call in calls):
            if not rules.again_when_played:
                return f"{name} have no challenge left in this Cycle."
            if any(call.is_open for call in calls if gang in (call.challenger, call.opponent)):
                return f"{name} can challenge again once they have played this Cycle's battles."
        order, done = self.order(resolution), {call.challenger for call in calls}
        ahead = order[: order.index(gang)] if rules.in_turn and gang in order else []
        if waiting := [each for each in ahead if each not in done]:
            return f"It is the turn of {resolution[waiting[0]].name} to challenge."
        return ""


def set_order(resolution: Resolution) -> None:
    """Fix the Cycle's order of challenges. Gangs of equal rating go at random."""
    method, phase = rules_of(resolution).challenges.order, phase_of(resolution)
    left, order = resolution.world.contenders, []
    if method == "none" or not (phase and phase.battles and left):
        return
    while left:
        lowest = min(gang.rating for gang in left)
        is_rated = method == "rating" and resolution.cycle > 1
        level = [gang for gang in left if gang.rating == lowest or not is_rated]
        if (gang := resolution.pick(None, f"{DEALT}order", level, "Who challenges next")) is None:
            return
        left.remove(gang)
        order.append(gang)
    for turn, gang in enumerate(order, 1):
        resolution.set_counter(gang.key, TURN, turn)
    resolution.note(None, f"The order of challenges: {', '.join(gang.name for gang in order)}.")


def hand_over_stake(sides: Sequence[GangFacts], stake: str | None, why: str) -> None:
    """Only a lone winner takes it. Each side learns whether it won or lost a territory."""
    resolution = sides[0].resolution
    place = resolution.world.holdings.get(stake or "")
    winners = [side.gang for side in sides if side.known["won"]]
    moves = place is not None and len(winners) == 1 and winners[0] != place.gang
    for side in sides:
        side.known["territory_won"] = moves and side.gang in winners
        side.known["territory_lost"] = bool(moves and place and side.gang == place.gang)
    if place and moves:
        resolution.move(place, winners[0], why)
    elif place:
        resolution.note(place.gang, f"{place.name} was at stake and does not change hands.")


def concede(resolution: Resolution, terms: Terms, how: str) -> None:
    """The second gang declines or forfeits. It is no battle, so it goes in no record."""
    winner, loser = terms.gangs[:2]
    known = {
        gang: {
            "won": gang == winner,
            "lost": gang == loser,
            "drew": False,
            "attacker": gang == terms.challenger,
            "defender": gang != terms.challenger,
            "issued": sum(call.challenger == gang for call in terms.calls),
            "received": sum(call.opponent == gang and call.is_earlier for call in terms.calls),
        }
        for gang in (winner, loser)
    }
    sides = meeting(resolution, terms.stake, known)
    if how == "declined" and not sides[1].holds(rules_of(resolution).challenges.concedes):
        resolution.note(loser, "This challenge can be declined at no cost.")
        return
    objection = PhaseStakes().impossible(resolution, terms) if terms.stake else ""
    if objection:
        resolution.note(winner, f"Nothing changes hands. {objection}")
    hand_over_stake(sides, None if objection else terms.stake, f"a challenge {how}")
    grants.pay_all([each for side in sides for each in grants.payments(side, "declined")])
