"""The standings, the Triumphs, and the bonus that a Triumph earns in the next campaign."""

from collections import Counter
from dataclasses import dataclass, field

from rules.data.tables import on_offer
from rules.engine.contest import Forebear, Honour, Lineage, leaders
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, GangState
from rules.formats.standings import Standings
from rules.games.data_driven import grants
from rules.games.data_driven.clauses import Triumph
from rules.games.data_driven.content import CampaignRules, rules_of
from rules.games.data_driven.facts import GangFacts, allegiance_of

BONUS = "triumph-bonus"


def award(resolution: Resolution, triumph: Triumph) -> Honour:
    """Nobody wins a Triumph with a score of 0."""

    def score(gang: GangState) -> tuple[int, ...]:
        return tuple(
            map(GangFacts(resolution, gang.key).number, (triumph.score, *triumph.tie_breaks))
        )

    playing = resolution.world.contenders
    best = leaders((g for g in playing if GangFacts(resolution, g.key).holds(triumph.when)), score)
    points = score(best[0])[0] if best else 0
    is_tied = points > 0 and len(best) > 1
    is_won = points > 0 and not (is_tied and triumph.ties == "nobody")
    detail = f"{triumph.measure}: {points:,}" + (", a tie" if is_tied else "")
    return Honour(triumph.name, tuple(gang.key for gang in best) if is_won else (), detail)


@dataclass(frozen=True)
class Triumphs(Standings):
    rules: CampaignRules = field(kw_only=True, compare=False, repr=False)

    def label(self, gang: GangState) -> str:
        slug = allegiance_of(self.rules, gang)
        return self.rules.allegiance[slug].name if slug else ""

    @property
    def _has_sides(self) -> bool:
        """Allegiances are teams only where they can win something."""
        scoring = self.rules.standings
        return bool(self.rules.allegiances) and (scoring.sides_compete or scoring.has_ascendancy)

    @property
    def how_teams_are_set(self) -> str:
        return "Each side is a team. A gang joins one by its allegiance." if self._has_sides else ""

    def team_of(self, gang: GangState) -> str:
        if not self._has_sides:
            return super().team_of(gang)
        side = self.rules.allegiance.get(allegiance_of(self.rules, gang))
        return side.slug if side and side.is_side else ""

    def team_name(self, team: str) -> str:
        return self.rules.allegiance[team].name if self._has_sides else team

    def honours(self, resolution: Resolution) -> list[Honour]:
        rules = rules_of(resolution)
        found = [award(resolution, triumph) for triumph in on_offer(rules.triumphs)]
        return found + (_winning_side(resolution, found) if rules.standings.sides_compete else [])


def _winning_side(resolution: Resolution, honours: list[Honour]) -> list[Honour]:
    rules = rules_of(resolution)
    side_of = {gang.key: allegiance_of(rules, gang) for gang in resolution.world.contenders}
    sides = {each.slug for each in rules.allegiances if each.is_side}
    won = Counter(side for each in honours for side in sides & {side_of[g] for g in each.gangs})
    best = [side for side in won if won[side] == max(won.values())]
    if len(best) != 1:
        return [Honour("The winning side", (), "No side has the most Triumphs")]
    gangs = tuple(gang for gang, side in side_of.items() if side == best[0])
    detail = f"{rules.allegiance[best[0]].name}, with {won[best[0]]} of the Triumphs"
    return [Honour("The winning side", gangs, detail)]


def _inherit(resolution: Resolution, gang: str, forebear: Forebear) -> None:
    earlier = on_offer(rules_of(forebear.resolution).triumphs) if forebear.is_champion else []
    won = {t.slug for t in earlier if forebear.gang in award(forebear.resolution, t).gangs}
    if slugs := [t.slug for t in rules_of(resolution).triumphs if t.slug in won and t.bonus]:
        why = f"earned by {forebear.resolution[forebear.gang].name}"
        resolution.add(gang, MARK, BONUS, "A Triumph's bonus", why, triumphs=slugs)
    else:
        resolution.note(gang, "The earlier gang won no Triumph that earns a bonus.")


SUCCESSOR = Lineage(
    "Found their successors",
    "A new gang, of any type. If the old one won Triumphs, choose the bonus of one of them.",
    _inherit,
    keeps_house=False,
)


def claim_bonus(context: OrderContext) -> None:
    resolution, rules = context.resolution, rules_of(context.resolution)
    mark = context.subject(MARK, BONUS)
    won = {each.slug: each for each in rules.triumphs if each.slug in mark.fields["triumphs"]}
    options = {
        slug: f"{each.name}: {' and '.join(map(rules.describe, each.bonus))}"
        for slug, each in won.items()
    }
    triumph = won[context.ask.choice("triumph", "Which bonus?", options)]
    resolution.remove(mark, "claimed")
    facts = GangFacts(resolution, context.gang)
    grants.pay_all(grants.due(facts, triumph.bonus, triumph.name, triumph.slug))
