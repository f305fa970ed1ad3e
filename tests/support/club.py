"""A campaign with an arbitrator and some players, driven through the real services."""

import itertools

from django.test import Client
from rest_framework.test import APIClient

from battles.queries import queue
from battles.queries.battles import reread
from battles.queries.challenges import draw_of
from battles.queries.orders import OrderInput
from battles.queries.preview import ReportInput, SideInput
from battles.queries.stored_queue import store
from battles.services import approval, challenges, confirmation, orders, reporting
from campaigns.models import Campaign
from campaigns.permissions import Viewer, viewer_of
from campaigns.queries.events import new_resolution
from campaigns.queries.honours import Results
from campaigns.services import adjustments, cycles, founding, members, setup, users
from gangs.models import Gang
from gangs.replay import discrepancies
from rules.engine.effects import Add

OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}

_numbers = itertools.count(1)


def person(name="Someone"):
    return users.verified_account(f"person{next(_numbers)}@example.org", name)


def browser(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def api(user):
    headers = {"HTTP_AUTHORIZATION": f"Bearer {users.issue_token(user, '')}"} if user else {}
    client = APIClient()
    client.credentials(**headers)
    return client


NAMES, HOUSES = ("Ash Rats", "Bone Dogs", "Cold Eels"), ("orlock", "goliath", "escher")


class Club:
    """Gangs `a`, `b` and `c` each have a player, a rating of 900 and 100 credits."""

    def __init__(self, zones=(), start=True, format="turf-war", houses=HOUSES, **settings):
        self.host = person("Host")
        settings = {"name": "Test War", "events": "none"} | settings
        self.pk = setup.create_campaign(self.host, format, settings, zones).pk
        known = self.campaign.rules.house
        houses = [house if house in known else next(iter(known)) for house in houses]
        founded = [self.join(name, house) for name, house in zip(NAMES, houses, strict=False)]
        self.a, self.b, self.c = [*founded, None, None, None][:3]
        if start:
            self.start()

    def start(self):
        cycles.start(self.arbitrator)
        approval.settle(self.arbitrator)

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.pk)

    @property
    def arbitrator(self):
        return self.viewer(self.host)

    def viewer(self, who):
        if isinstance(who, Viewer):
            return who
        return viewer_of(self.campaign, who.player if isinstance(who, Gang) else who)

    def join(self, name, house="orlock", **figures):
        user = person(f"{name} player")
        members.join(user, self.campaign.invite_code)
        figures = figures or {"rating": 900, "credits": 100}
        return founding.found_gang(self.viewer(user), name, house, **figures)

    def muster(self, name, house, *kinds):
        """A roster gang, with its fighters' keys in `crew`."""
        gang = self.join(name, house, tracking="roster")
        kinds = kinds or ("leader", "champion", "ganger", "ganger", "ganger")
        gang.crew = [self.add(gang, "hire", f"{house}-{kind}") for kind in kinds]
        return gang

    def order(self, gang, verb, subject="", by=None, token="", dice=None, overrule="", **answers):
        order_input = OrderInput(verb, subject, answers, dice or {}, overrule)
        return orders.give_order(self.viewer(by or gang), gang, order_input, token)

    def add(self, *args, **answers):
        """Give an order, and return the key of the first thing that it added."""
        _, resolution = self.order(*args, **answers)
        return next(effect.holding.key for effect in resolution.effects if isinstance(effect, Add))

    def look(self, gang):
        world = queue.resolve_queue(self.campaign, [Gang.objects.get(pk=gang.pk)]).world
        return new_resolution(self.campaign, world)

    def card(self, gang, key):
        roster = self.campaign.game_format.rosters.roster(self.look(gang), gang.key)
        return next(card for card in (*roster.fighters, *roster.gone) if card.key == key)

    def available_orders(self, gang):
        return [
            available.verb
            for available in self.campaign.game_format.available_orders(self.look(gang), gang.key)
        ]

    def report_input(self, one, other, result="win", scenario="stand-off", bottled=False, **more):
        own = more.pop("aftermath", {})
        sides = [
            SideInput(one, result, False, True, own),
            SideInput(other, OPPOSITE[result], bottled),
        ]
        return ReportInput(scenario, sides, **more)

    def report(self, one, other, *args, by=None, writings=None, **more):
        report_input = self.report_input(one, other, *args, **more)
        return self.fresh(reporting.submit_report(self.viewer(by or one), report_input, writings))

    def challenge(self, one, other, stake="", accept=True, **terms):
        challenge = challenges.issue(self.viewer(one), one, other, stake, **terms)
        if accept:
            challenges.accept(self.viewer(other), challenge)
        challenge.refresh_from_db()
        return challenge

    def draw(self):
        return list(draw_of(self.campaign, self.campaign.cycle))

    def adjust(self, gang, **changes):
        for counter, amount in changes.items():
            adjustments.adjust(self.arbitrator, gang, counter, amount, "For the test")

    def places(self, gang=None):
        found = self.campaign.holdings.filter(kind="territory", in_play=True, gang=gang)
        return list(found.order_by("pk"))

    def honours(self):
        awards = Results(self.campaign, list(self.campaign.gangs.all())).awards
        return {each.title: each.gangs for each in awards}

    def finish(self):
        while self.campaign.is_under_way:
            self.next_cycle()

    def confirm(self, battle, by=None):
        confirmation.confirm_report(self.viewer(by or battle.gangs[1]), battle)
        return self.fresh(battle)

    def approve(self, battle, digest=None):
        approval.approve_report(self.arbitrator, battle, digest)
        return self.fresh(battle)

    def play(self, *args, **more):
        return self.approve(self.report(*args, **more))

    def next_cycle(self):
        cycles.next_cycle(self.arbitrator)
        approval.settle(self.arbitrator)

    def fresh(self, battle):
        return reread(battle, self.campaign)

    def pending(self, battle):
        return queue.resolve_queue(self.campaign).report(battle.pk)

    def approved(self, gang):
        return Gang.objects.get(pk=gang.pk).state

    def provisional(self, gang):
        return queue.resolve_queue(self.campaign, [Gang.objects.get(pk=gang.pk)]).world.gangs[
            gang.key
        ]

    def side(self, battle, gang):
        return battle.sides.get(gang=gang)

    def faults(self):
        return [*discrepancies(self.pk), *store.discrepancies(self.campaign)]
