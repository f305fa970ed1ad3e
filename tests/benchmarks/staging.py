"""The campaigns that are measured, played through the real services."""

from io import BytesIO
from itertools import cycle, islice
from random import Random

from battles.queries.preview import SideTold, Told
from battles.services import approval, confirmation, reporting
from battles.simulator.season import with_casualties
from campaigns.services import setup
from campaigns.transfer import importing
from campaigns.transfer.reading import read
from gangs import clock
from tests.support.club import Club, person
from tests.support.travel import export

HOUSES = ("orlock", "goliath", "escher", "van-saar", "cawdor", "delaque")
CREW = ("leader", "champion", "champion", *["ganger"] * 7)
CYCLES = 3


class League(Club):
    """Gangs of ten fighters, each with three pieces of equipment."""

    def __init__(self, gangs, battles):
        self.random, self.host, self.is_staged = Random(9), person("Host"), False
        settings = {"name": f"{gangs} gangs, {battles} battles", "events": "roll", "cycles": 6}
        zones = [f"Zone {n + 1}" for n in range(gangs // 8)]
        self.pk = setup.create_campaign(self.host, "turf-war", settings, zones).pk
        with clock.rolling_with(Random(9)):
            houses = islice(cycle(HOUSES), gangs)
            self.gangs = [self.equipped(f"Gang {n + 1}", house) for n, house in enumerate(houses)]
            self.start()
            self.pairs = self._pairs()
            for number in range(CYCLES):
                if number:
                    self.next_cycle()
                for _ in range(battles // CYCLES):
                    approval.approve_report(self.arbitrator, self.fight())
            self.leave_waiting(3)

    def equipped(self, name, house):
        gang = self.join(name, house, tracking="roster")
        self.adjust(gang, credits=3000)
        rosters = self.campaign.play.rosters
        for kind in CREW:
            fighter = self.add(gang, "hire", f"{house}-{kind}")
            shelves = rosters.wares(self.look(gang), gang.key, fighter).values()
            wares = [next((ware for ware in shelf if not ware.bar), None) for shelf in shelves]
            for ware in sorted(filter(None, wares), key=lambda ware: ware.price or 0)[:3]:
                self.order(gang, ware.verb, ware.subject, **ware.answers)
        return gang

    def _pairs(self):
        zone = dict(self.campaign.gangs.values_list("pk", "zone"))
        while True:
            came = sorted(self.random.sample(self.gangs, len(self.gangs)), key=lambda g: zone[g.pk])
            yield from zip(came[::2], came[1::2], strict=True)

    def fight(self):
        one, other = next(self.pairs)
        told = Told("stand-off", [SideTold(one, "win", False, True), SideTold(other, "loss")])
        # Casualties in every battle would leave a long campaign's gangs too small to compare.
        if self.campaign.battles.count() < 3 * len(self.gangs) or self.is_staged:
            told = with_casualties(self.campaign, told, self.random)
        battle = reporting.submit_report(self.seat(one), told, {"story": "A close thing."})
        confirmation.confirm_report(self.seat(other), battle)
        return battle

    def write_something(self):
        """A change to the books of the gang that reported last."""
        self.adjust(self.bystander, credits=1)

    def leave_waiting(self, count):
        self.is_staged = True
        for _ in range(count):
            self.bystander = self.fight().gangs[0]


def crowd(count):
    """Other campaigns under way, each a copy of one with three gangs and two battles."""
    club = Club()
    club.play(club.a, club.b)
    club.play(club.b, club.c)
    content = BytesIO(export(club.campaign))
    for number in range(count - 1):
        importing._store(read(content, "", BytesIO()), f"crowd {number}")
