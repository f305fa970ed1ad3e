"""A campaign with something of everything, and the means to send it to another site."""

import json
from functools import cache
from io import BytesIO

from django.db import transaction

from battles.services import approval, challenges, confirmation, preparing, reporting, voiding
from campaigns.newsletter import issues
from campaigns.permissions import job_viewer
from campaigns.services import adjustments, events, founding, maps, pictures, setup
from campaigns.services.front import lore
from campaigns.services.offers import posting
from campaigns.transfer.exporting import export_campaign
from tests.support.club import Club
from tests.support.club_night import hold_night, pair_night
from tests.support.imports import BOSS, HAND, import_gangs, newcomer
from tests.support.photos import phone_photo


def full_campaign():
    club = Club(zones=("Sump", "Spire"), visibility="public", timezone="Europe/London")
    host, a, b, c = club.arbitrator, club.a, club.b, club.c
    club.d = d = club.muster("Deep Moles", "orlock", "leader", "ganger")
    founding.found_gang(host, "The Watch", "escher", arbitrated=True)
    events.choose_event(host, 12)
    adjustments.grant_territory(host, d, "workshop", "A gift")
    bounty = posting.post_bounty(host, b, {"credits": 50})
    posting.set_mission(host, d, "Pinch the mace", reward={"credits": 20}, secret=True)
    fire = club.play(
        a,
        b,
        answers={f"claim.{bounty}": a.key},
        writings={"story": "Fire in the sump, née Zoë's 🔥"},
    )
    pictures.add_photo(club.viewer(a), a, fire.pk, phone_photo((40, 30)), "The blaze")
    maps.set_picture(host, phone_photo((40, 30)))
    pictures.set_badge(club.viewer(b), b, phone_photo((40, 30)))
    issues.set_press_day(host, 4, 18)
    voiding.void_battle(host, club.play(b, c), "Wrong crews")
    issues.send_issue(host)
    setup.change_settings(host, {"across_zones": "full"})
    club.next_cycle()
    approval.reject_report(host, club.report(a, c), "Never played")
    reporting.withdraw_report(club.viewer(b), club.report(b, d))
    challenges.decline(club.viewer(c), club.challenge(a, c, accept=False, token="form-token"))
    club.pending_report = club.confirm(club.report(d, a))
    club.order(d, "accounts", spent=5)
    disputed = club.report(c, b, "draw")
    confirmation.dispute_report(club.viewer(b), disputed, "We won")
    approval.send_back(host, disputed, "Agree on it")
    club.challenge(c, d)
    preparing.begin(host, [c, d])
    lore.add_page(host, "The Sump", "It is *deep*.")
    hold_night(club)
    pair_night(club, a, b, c)
    issues.edit_issue(host, "Next week: more.")
    issues.drop_piece(host, "board:Sump")
    imported = import_gangs(club, newcomer(club), fighters=[BOSS, HAND])[0].gang
    import_gangs(club, imported, fighters=[BOSS, HAND], figures={"credits": 80})
    return club


def export(campaign):
    export_campaign(job_viewer(campaign), file := BytesIO())
    return file.getvalue()


@cache
def staged_file():
    """It leaves nothing in the database, so that what imports it is an empty site."""
    with transaction.atomic():
        content = export(full_campaign().campaign)
        transaction.set_rollback(True)
    return content


def encoded(data):
    return json.dumps(data).encode()


def addresses(campaign):
    """Every page and API route that reads the campaign."""
    pages = ["", "battles/", "challenges/", "honours/", "log/", "dashboard/", "settings/"]
    pages += ["members/", "memorial/", "newsletter/", "newsletter/next/", "report/", "prepare/"]
    pages += [
        "map/",
        "map/?cycle=1",
        "map/?view=table",
        "map/edit/?place=g1",
    ] * bool(campaign.game_format.map)
    pages += [f"downloads/{sheet}.xlsx" for sheet in ("standings", "battles", "rosters")]
    found = [campaign.get_absolute_url() + page for page in pages]
    routes = ["", "gangs/", "battles/", "challenges/", "territories/", "honours/", "log/"]
    routes += ["dashboard/", "newsletters/", "export/", *["map/"] * bool(campaign.game_format.map)]
    found += [f"/api/v1/campaigns/{campaign.pk}/{route}" for route in routes]
    for rows in (campaign.gangs, campaign.battles, campaign.challenges, campaign.preparations):
        found += [row.get_absolute_url() for row in rows.all()]
    found += [issue.get_absolute_url() for issue in campaign.issues.exclude(sent_at=None)]
    for gang in campaign.gangs.filter(tracking="roster"):
        fighters = gang.holdings.filter(kind="fighter", in_play=True)
        own = ["print/", "hire/", *(f"fighters/{fighter.key}/" for fighter in fighters)]
        own += [f"shop/?for={fighter.key}" for fighter in fighters]
        found += [gang.get_absolute_url() + page for page in own]
    return found
