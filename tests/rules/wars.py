"""A war of any kind, on a bench that checks that every step can be previewed and undone."""

from dataclasses import replace

from rules.books import Books
from rules.necromunda import hiring
from rules.state import TERRITORY, World
from tests.rules.veterans import assert_reversible
from tests.support.bench import Bench


class Campaign(Bench):
    """Gangs keep no roster unless named in `rosters`. The format's first phase is in force."""

    def __init__(self, play, *houses, rosters="", phase=None, **more):
        a, b, *others = houses or ("orlock", "goliath")
        summary = [key for key in "abcdefghijklmnop" if key not in rosters]
        events = [phase or play.calendar.schedule(6)[0]]
        super().__init__(a, b, play=play, others=others, summary=summary, events=events, **more)

    def do(self, step, faces=(), rest=None):
        before = self.world
        step(Books(self.rules, before, "preview", events=self.in_force, cycle=self.cycle))
        books = super().do(step, faces, rest)
        # A founding cannot be undone, since Reputation has a floor.
        if all(gang.counters for gang in before.gangs.values()):
            assert_reversible(before, books)
        return books

    def change(self, key, **fields):
        gangs = {**self.world.gangs, key: replace(self[key], **fields)}
        self.world = World(gangs, self.world.holdings)

    def join(self, key, house="orlock", rating=900, credits=100, rest=2, **fields):
        gang = replace(self["a"], key=key, name=key.upper(), house=house, counters={}, **fields)
        self.world = World({**self.world.gangs, key: gang}, self.world.holdings)
        return self.do(lambda books: self.play.found(books, key, rating, credits), rest=rest)

    def reconciled(self, step, faces=(), rest=None):
        def both(books):
            step(books)
            self.play.reconcile(books)

        return self.do(both, faces, rest)

    def deal(self, *faces, rest=None):
        return self.reconciled(self.play.deal, faces, rest)

    def open(self, *faces, phase=None, rest=None):
        self.cycle, self.events = self.cycle + 1, [phase or self.events[0]]
        return self.reconciled(lambda books: self.play.open_cycle(books, bool(phase)), faces, rest)

    def close(self, coming="more", rest=None):
        gained = {gang.key: {} for gang in self.world.contenders}
        return self.do(lambda books: self.play.close_cycle(books, gained, coming), rest=rest)

    def event(self, slug, *faces, rest=None):
        self.events.append(slug)
        return self.do(lambda books: self.play.events.begin(books, slug), faces, rest)

    def turf(self, *faces, a=0, b=0, **more):
        """A wins a battle that changes only Turf, and the `answers` given."""
        answers = {"turf.a": a, "turf.b": b} | more.pop("answers", {})
        return self.fight("free-form", answers=answers, faces=faces, **more)

    def enlist(self, gang, kind, **fields):
        kind, known = self.rules.fighter_type[kind], set(self.world.holdings)
        self.do(lambda books: hiring.enlist(books, gang, kind, "", **fields))
        return next(key for key in self.world.holdings if key not in known)

    def places(self, gang):
        return self.world.held(gang, TERRITORY)

    def held(self, gang):
        return [place.slug for place in self.places(gang)]

    def figures(self, counter):
        return [gang[counter] for gang in self.world.gangs.values()]

    def labels(self):
        return [self.play.standings.label(gang) for gang in self.world.gangs.values()]

    def honours(self):
        return {honour.title: honour.gangs for honour in self.play.standings.honours(self.books)}

    @property
    def is_over(self):
        return self.play.phase_is_over(self.books)
