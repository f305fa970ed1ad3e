"""A club's own campaign, with what `full_campaign` has no place for."""

from uuid import uuid4

from battles.club_night import results, scheduling
from battles.moving_in import entering
from battles.moving_in.tables import Table, standing_of
from battles.services import correcting
from battles.simulator.dressing import dress
from campaigns import teams
from campaigns.links import addresses, linking
from campaigns.models import Sync
from campaigns.newsletter import issues
from campaigns.services import house_rules, maps
from campaigns.services.offers import posting, scheduled_events
from gangs import readers
from rules.imports.statement import StatedFighter, StatedGang, Statement
from tests.support.club import Club
from tests.support.club_night import hold_night
from tests.support.under_way import GANGS, RESULTS, TERRITORIES, map_picture

WAGE = {"payments": [{"slug": "wage", "name": "Wage", "at": "closing", "amount": "25"}]}


def _link(host, gang):
    address = addresses.parse(f"{addresses.MUNDA_MANAGER.origin}/gang/{uuid4()}")
    crew = [StatedFighter("Vex", "Leader", 120, "1")]
    stated = StatedGang(gang.name, "Orlock", address.source_id, {"rating": 1240}, crew)
    linking.link_gang(host, gang, str(address))
    linking.enter_reading(host, gang, address, Statement("A roster", [stated]))
    # Nothing may ask the real tool.
    Sync.objects.filter(gang=gang).update(due_at=None)


def own_campaign():
    club = Club(format="custom", start_from="campaign-2026", houses=(), start=False)
    house_rules.propose(club.arbitrator, WAGE)
    house_rules.enact(club.arbitrator)
    typed = {"gangs": GANGS, "territories": TERRITORIES, "results": RESULTS}
    tables = [Table(club.campaign, k, readers.read(t.encode()), ()) for k, t in typed.items()]
    entering.move_in(club.arbitrator, standing_of(club.campaign, 5, tables, ()))
    host, (a, b, c, *_) = club.arbitrator, club.campaign.gangs.order_by("pk")
    stake = club.campaign.landmarks.get(name="Old Sparky").key
    maps.set_picture(host, map_picture((60, 40)))
    maps.mark(host, {stake: {"note": "It hums.", "pin": (500, 250)}})
    dress(host)
    _link(host, a)
    teams.set_team(host, "The Pact", [a.pk, c.pk])
    posting.give_award(host, b, "Best painted", reward={"credits": 10})
    scheduled_events.schedule_event(host, 7, name="The tithe", reward={"credits": -20})
    scheduling.answer(host, hold_night(club), a, coming=True)
    terms = {"scenario": "turf-war", "stake": stake}
    [battle] = results.enter(host, [results.Row(club.report_input(a, b, "loss", **terms))])
    correcting.correct_battle(host, battle, club.report_input(a, b, **terms), "Wrong winner")
    club.next_cycle()
    issues.send_issue(club.arbitrator)
    return club
