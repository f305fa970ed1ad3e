"""Club night for a `Club`, held today."""

from datetime import time

from battles.club_night import nights, scheduling, seating
from tests.support.club import browser
from tests.support.forms import Fields


def hold_night(club, place="The Sump Tap"):
    """Returns the day that names it."""
    today = nights.tonight(club.campaign)
    scheduling.set_regular(club.arbitrator, today.weekday(), time(19), place)
    return today


def pair_night(club, *gangs, **options):
    """Pairs these gangs, or all, and returns the night's tables."""
    day = nights.next_night(club.campaign).usual_day
    seating.pair(club.arbitrator, day, gangs or list(club.campaign.gangs.all()), **options)
    return night_tables(club)


def night_tables(club):
    return nights.tables_of(nights.next_night(club.campaign))


def fill_grid(client, address, typed):
    """What the grid of results would send, once it has previewed these changes."""

    def fields(page):
        html = page.text[page.text.index('<div id="live"') :]
        return dict(Fields('<form class="live">' + html[: html.index("</form>")], "live").sent)

    return fields(client.post(address, fields(client.get(address)) | typed))


def slip_form(table):
    """As a stranger sees it, once they have said that its first gang won."""
    phone, address = browser(None), f"/slip/{table.code}/"
    opened = dict(phone.get(address).context["form"].data.lists())
    return phone.post(address, opened | {"result": "win"}).context["form"]
