"""The veterans, in a Dominion campaign."""

from rules.engine.contest import Terms
from rules.engine.state import TERRITORY
from rules.games.necromunda.formats.dominion import Dominion
from rules.games.necromunda.roster import fighters
from tests.support.benches.resolving import run
from tests.support.benches.rosters import RosterBench

DOMINION = Dominion()


class DominionBench(RosterBench):
    """Homes are left out unless asked for, so that a battle rolls only the dice under test.

    Without one a gang's Reputation is 1.
    """

    def __init__(
        self, *houses, phase="takeover", homes=False, game_format=DOMINION, events=(), **more
    ):
        super().__init__(*houses, game_format=game_format, events=[phase, *events], **more)
        if not homes:
            self.reconciled(
                lambda resolution: [resolution.remove(p, "") for p in resolution.world.places]
            )

    def muster(self, gang):
        return super().muster(gang) if self[gang].has_roster else [None] * 5

    def reconciled(self, step, *faces, rest=None):
        return self.do(
            lambda resolution: (step(resolution), self.game_format.reconcile(resolution)),
            faces,
            rest,
        )

    def hold(self, gang, slug):
        name, known = self.rules.territory[slug].name, set(self.world.holdings)
        self.reconciled(lambda resolution: resolution.add(gang, TERRITORY, slug, name, ""))
        return next(place.key for place in self.world.places if place.key not in known)

    def move(self, place, gang):
        return self.reconciled(
            lambda resolution: resolution.move(resolution.world.holdings[place], gang, "")
        )

    def holder(self, place):
        return self.world.holdings[place].gang

    def roster(self, gang, *ranks):
        return fighters.roster(self.resolution, gang, *ranks)

    def available(self, gang, verb):
        return next(
            c for c in self.game_format.available_orders(self.resolution, gang) if c.verb == verb
        )

    def take_order(self, gang, verb, *faces, **answers):
        return self.order(gang, verb, self.available(gang, verb).subject, faces, **answers)

    def turn(self, phase, *faces):
        """Close this Cycle, and open one of that phase."""
        gained, is_new = {gang: {} for gang in self.world.gangs}, phase != self.events[0]
        self.do(lambda resolution: self.game_format.close_cycle(resolution, gained, phase), faces)
        self.cycle, self.events = self.cycle + 1, [phase]
        return self.reconciled(lambda resolution: self.game_format.open_cycle(resolution, is_new))

    def prepare(self, answers, *faces, **terms):
        answers = {"method": "none", "battlefield": "zone-mortalis"} | answers

        def step(resolution):
            return self.game_format.prepare(resolution, Terms(("a", "b"), **terms), answers)

        return run(step, self.world, faces, 1, self.in_force, self.rules)[1]


def own(**answers):
    return {"aftermath": answers}


def plan_text(plan):
    return " ".join(line for title, lines in plan.steps for line in (title, *lines))
