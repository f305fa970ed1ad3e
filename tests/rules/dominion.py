"""The veterans, in a Dominion campaign."""

from rules.contest import Terms
from rules.necromunda import fighters
from rules.necromunda.formats.dominion import Dominion
from rules.state import TERRITORY
from tests.rules.veterans import Veterans
from tests.support.table import run

DOMINION = Dominion()


class Dominions(Veterans):
    """Homes are left out unless asked for, so that a battle rolls only the dice under test.

    Without one a gang's Reputation is 1.
    """

    def __init__(self, *houses, phase="takeover", homes=False, play=DOMINION, events=(), **more):
        super().__init__(*houses, play=play, events=[phase, *events], **more)
        if not homes:
            self.settled(lambda books: [books.remove(p, "") for p in books.world.places])

    def muster(self, gang):
        return super().muster(gang) if self[gang].has_roster else [None] * 5

    def settled(self, step, *faces, rest=None):
        return self.do(lambda books: (step(books), self.play.reconcile(books)), faces, rest)

    def hold(self, gang, slug):
        name, known = self.rules.territory[slug].name, set(self.world.holdings)
        self.settled(lambda books: books.add(gang, TERRITORY, slug, name, ""))
        return next(place.key for place in self.world.places if place.key not in known)

    def move(self, place, gang):
        return self.settled(lambda books: books.move(books.world.holdings[place], gang, ""))

    def holder(self, place):
        return self.world.holdings[place].gang

    def roster(self, gang, *ranks):
        return fighters.roster(self.books, gang, *ranks)

    def chore(self, gang, verb):
        return next(c for c in self.play.chores(self.books, gang) if c.verb == verb)

    def press(self, gang, verb, *faces, **answers):
        return self.order(gang, verb, self.chore(gang, verb).subject, faces, **answers)

    def turn(self, phase, *faces):
        """Close this Cycle, and open one of that phase."""
        gained, is_new = {gang: {} for gang in self.world.gangs}, phase != self.events[0]
        self.do(lambda books: self.play.close_cycle(books, gained, phase), faces)
        self.cycle, self.events = self.cycle + 1, [phase]
        return self.settled(lambda books: self.play.open_cycle(books, is_new))

    def prepare(self, answers, *faces, **terms):
        answers = {"method": "none", "battlefield": "zone-mortalis"} | answers

        def step(books):
            return self.play.prepare(books, Terms(("a", "b"), **terms), answers)

        return run(step, self.world, faces, 1, self.in_force, self.rules)[1]


def own(**answers):
    return {"aftermath": answers}


def told(plan):
    return " ".join(line for title, lines in plan.steps for line in (title, *lines))
