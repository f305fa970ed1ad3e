"""The campaigns that are measured, played through the real services."""

from copy import copy
from io import BytesIO
from itertools import cycle, islice
from random import Random
from uuid import uuid4

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max

from battles.queries import challenges
from battles.queries.preview import ReportInput, SideInput
from battles.services import approval, confirmation, reporting
from battles.simulator.season import with_casualties
from campaigns.links import addresses, linking
from campaigns.models import Arrival, Sync
from campaigns.services import setup
from campaigns.transfer import arrivals
from campaigns.transfer.reading import read
from campaigns.transfer.storing import store
from campaigns.transfer.tables import TABLES
from gangs import clock
from gangs.models import Gang
from rules.imports.statement import StatedFighter, StatedGang, Statement
from tests.support.club import Club, person
from tests.support.transfer import export

HOUSES = ("orlock", "goliath", "escher", "van-saar", "cawdor", "delaque")
CREW = ("leader", "champion", "champion", *["ganger"] * 7)
CYCLES = 3


class League(Club):
    """Gangs of ten fighters, each with three pieces of equipment."""

    format, more_settings = "turf-war", {"events": "roll", "cycles": 6}

    def __init__(self, gangs, battles):
        self.random, self.host, self.is_staged = Random(9), person("Host"), False
        settings = {"name": f"{gangs} gangs, {battles} battles"} | self.more_settings
        zones = [f"Zone {n + 1}" for n in range(gangs // 8)]
        self.pk = setup.create_campaign(self.host, self.format, settings, zones).pk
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
        rosters = self.campaign.game_format.rosters
        for kind in CREW:
            fighter = self.add(gang, "hire", f"{house}-{kind}")
            shelves = rosters.wares(self.look(gang), gang.key, fighter).values()
            wares = [
                next((ware for ware in shelf if not ware.blocked_reason), None) for shelf in shelves
            ]
            for ware in sorted(filter(None, wares), key=lambda ware: ware.price or 0)[:3]:
                self.order(gang, ware.verb, ware.subject, **ware.answers)
        return gang

    def _pairs(self):
        zone = dict(self.campaign.gangs.values_list("pk", "zone"))
        while True:
            came = sorted(
                self.random.sample(self.gangs, len(self.gangs)), key=lambda g: zone[g.pk] or 0
            )
            yield from zip(came[::2], came[1::2], strict=True)

    def terms(self, one, other):
        return {"scenario": "stand-off"}

    def fight(self):
        one, other = next(self.pairs)
        sides = [SideInput(one, "win", False, True), SideInput(other, "loss")]
        report_input = ReportInput(sides=sides, **self.terms(one, other))
        # Casualties in every battle would leave a long campaign's gangs too small to compare.
        if self.campaign.battles.count() < 3 * len(self.gangs) or self.is_staged:
            report_input = with_casualties(self.campaign, report_input, self.random)
        battle = reporting.submit_report(
            self.viewer(one), report_input, {"story": "A close thing."}
        )
        confirmation.confirm_report(self.viewer(other), battle)
        return battle

    def write_something(self):
        """A change to the books of the gang that reported last."""
        self.adjust(self.bystander, credits=1)

    def leave_waiting(self, count):
        self.is_staged = True
        for _ in range(count):
            self.bystander = self.fight().gangs[0]


class LinkedLeague(League):
    """A format that is data. Each gang is linked to a roster of ten, and stakes what it can."""

    def __init__(self, gangs, battles, format):
        self.format = format
        # A blank campaign has no territories or payments, and would be the easiest to show.
        self.more_settings = {"start_from": "campaign-2026"} if format == "custom" else {}
        super().__init__(gangs, battles)

    def equipped(self, name, house):
        known = self.campaign.rules.house
        gang = self.join(name, house if house in known else next(iter(known)))
        address = addresses.parse(f"{addresses.MUNDA_MANAGER.origin}/gang/{uuid4()}")
        crew = [StatedFighter(f"Fighter {n}", kind, 90, str(n)) for n, kind in enumerate(CREW)]
        stated = StatedGang(name, house, address.source_id, {"rating": 900, "credits": 100}, crew)
        linking.link_gang(self.viewer(gang), gang, str(address))
        linking.enter_reading(self.viewer(gang), gang, address, Statement("A roster", [stated]))
        # Nothing may ask the real tool.
        Sync.objects.filter(gang=gang).update(due_at=None)
        return gang

    def terms(self, one, other):
        campaign, gangs = self.campaign, list(Gang.objects.filter(pk__in=[one.pk, other.pk]))
        scenario = next(each.slug for each in campaign.rules.scenarios if not each.hidden)
        resolution = challenges.resolution_for(campaign, gangs)
        stakes = challenges.stakes(campaign, resolution, gangs, scenario, challenger=one.key)
        return {"scenario": scenario, "stake": stakes[0].key if stakes else None}


class Imported(Club):
    """A league from its campaign file, with people of its own."""

    def __init__(self, content):
        with transaction.atomic():
            self.host = person("Host")
            campaign = unchecked_copy(content, self.host)
            self.pk = campaign.pk
            for gang in campaign.gangs.all():
                gang.player = person(f"Player {gang.key}")
                gang.save(update_fields=["player"])
                campaign.members.create(user=gang.player)

    def write_something(self):
        """A change to the books of the gang that reported last."""
        self.adjust(self.campaign.battles.latest("order").gangs[0], credits=1)


def clones(league, count):
    """It and more of it, `count` in all, with the same people. The rows are copied in SQL."""
    campaign = league.campaign
    sources = [table.of(campaign) for table in TABLES] + [campaign.members.all()]
    models = [rows.model for rows in sources]
    step = max(model.objects.aggregate(last=Max("pk", default=0))["last"] for model in models)

    def copied(field, shift):
        if field.primary_key or field.related_model in models:
            return f'"{field.column}" + {shift}'
        return f'"{field.column}"' + (f" || '.{shift}'" if field.unique else "")

    found = [league]
    with transaction.atomic(), connection.cursor() as cursor:
        for shift in range(step, step * count, step):
            for rows in sources:
                meta, (ids, values) = rows.model._meta, rows.values("pk").query.sql_with_params()
                names = ", ".join(f'"{field.column}"' for field in meta.concrete_fields)
                columns = ", ".join(copied(field, shift) for field in meta.concrete_fields)
                cursor.execute(
                    f"INSERT INTO {meta.db_table} ({names}) "
                    f"SELECT {columns} FROM {meta.db_table} WHERE id IN ({ids})",
                    values,
                )
            found.append(copy(league))
            found[-1].pk += shift
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
    return found


def crowd(count):
    """Other campaigns under way, each a copy of one with three gangs and two battles."""
    club = Club()
    club.play(club.a, club.b)
    club.play(club.b, club.c)
    content = export(club.campaign)
    for _ in range(count - 1):
        unchecked_copy(content, club.host)


def unchecked_copy(content, host):
    arrival = Arrival.objects.create(user=host, source=uuid4().hex, due_at=clock.now())
    store(read(BytesIO(content), "", BytesIO()), arrival, lambda: None)
    return arrivals.show(arrival)
