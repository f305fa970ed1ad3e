"""A table's slip, whose code lets anybody report that one battle."""

from datetime import date

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from battles.models import Battle, Challenge, Night, NightTable
from battles.queries.preview import ReportInput, preview
from battles.services import reporting
from battles.services.history import record_step
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from rules.errors import Conflict


def address(table: NightTable) -> str:
    return settings.SITE_URL + reverse("slip", args=[table.code])


def last_day(night: Night) -> date:
    return night.day + Challenge.PAIRING_LASTS


def find(code: str) -> NightTable | None:
    """None if its gangs have changed, its battle is called off or its time has run out."""
    rows = NightTable.objects.filter(code=code, night__campaign__arrival=None)
    table = rows.select_related("night__campaign", "challenge__battle").first()
    if table is None or calendar.today(table.night.campaign) > last_day(table.night):
        return None
    challenge = table.challenge
    return table if challenge.battle_id or challenge.can_be_reported else None


def bearer(table: NightTable) -> Viewer:
    """Nobody in particular, whoever may be signed in."""
    return Viewer(table.night.campaign, slip=table.challenge.pairing)


def day_played(table: NightTable) -> date:
    """The night's own day, unless the table was only set after midnight or is reported early."""
    campaign = table.night.campaign
    opened = campaign.day_of(campaign.cycle_set.get(number=table.challenge.cycle).opened_at)
    return min(max(table.night.day, opened), calendar.today(campaign))


@writes
def send(viewer: Viewer, code: str, report_input: ReportInput, token: str) -> Battle:
    """Once the table has a report, that is returned, and nothing is entered or rolled."""
    table = find(code)
    if table is None or table.challenge.pairing != viewer.slip:
        raise Conflict(_("This slip no longer works."))
    if battle := table.challenge.battle or viewer.campaign.battles.filter(token=token).first():
        return battle
    if preview(viewer.campaign, report_input).challenge != table.challenge:
        raise Conflict(_("This slip reports its own table, for the stake that was agreed."))
    battle = reporting.submit_report(viewer, report_input, token=token)
    record_step(viewer, battle, f"Sent from the slip of table {table.number}")
    return battle
