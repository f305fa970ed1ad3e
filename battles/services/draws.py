"""The arbitrator's changes to a round's draw. A table that has been fought or forfeited stays."""

from collections.abc import Sequence
from functools import partial
from random import Random

from django.utils.translation import gettext as _

from battles.models import Challenge
from battles.queries import challenges as queries
from battles.queries import holdups
from battles.queries.battles import pairing
from battles.queries.challenges import State
from battles.services import fixtures
from battles.services.approval import settle
from campaigns.locking import writes
from campaigns.permissions import Viewer
from campaigns.queries.events import conditions
from campaigns.services.bookkeeping import (
    enter_effects,
    log_notice,
    resolve_and_reconcile,
    source_from_token,
)
from gangs.models import Batch, Gang, new_code
from rules.data.tables import require_on_offer
from rules.errors import Conflict, Invalid


def unplayed(viewer: Viewer) -> list[Challenge]:
    viewer.require_arbitrator()
    campaign = viewer.campaign
    is_drawn = campaign.cycle_set.filter(number=campaign.cycle, set_going=True).exists()
    if not (campaign.game_format.draws.every_cycle and campaign.is_under_way and is_drawn):
        raise Conflict(_("There is no draw to change just now."))
    rows = queries.draw_of(campaign, campaign.cycle)
    return list(rows.filter(state__in=(State.ACCEPTED, State.BYE), batch=None))


def can_redraw(viewer: Viewer) -> bool:
    """False once every battle is reported, unless somebody has since come or gone."""
    campaign, rows = viewer.campaign, unplayed(viewer)
    if any(row.is_open for row in rows):
        return True
    staying = [row for row in queries.draw_of(campaign, campaign.cycle) if row not in rows]
    matches = fixtures.matches_beside(campaign, campaign.cycle, staying, Random(0))
    return {tuple(match.gangs) for match in matches} != {(row.challenger.key,) for row in rows}


@writes
def redraw(viewer: Viewer) -> None:
    """Takes in latecomers, and leaves out those who have dropped out."""
    if not can_redraw(viewer):
        return
    campaign, rows = viewer.campaign, unplayed(viewer)
    scenario = next((row.scenario for row in rows if row.scenario), "")
    campaign.challenges.filter(pk__in=[row.pk for row in rows]).delete()
    fixtures.draw(viewer, campaign.cycle)
    if scenario:
        set_scenario(viewer, scenario)
    log_notice(viewer, f"{campaign.cycle_name(campaign.cycle)} was drawn again")


@writes
def swap(viewer: Viewer, one: Gang, other: Gang) -> None:
    campaign, places = viewer.campaign, {one: other, other: one}
    rows = [row for row in unplayed(viewer) if places.keys() & set(row.gangs)]
    if not campaign.game_format.draws.can_swap:
        raise Conflict(
            _("In %(format)s, the rules say who meets whom.")
            % {"format": campaign.game_format.name}
        )
    if len(rows) != 2:
        raise Invalid(_("Choose gangs from two tables that are still to be fought."), "gangs")
    for row in rows:
        row.challenger = places.get(row.challenger, row.challenger)
        row.opponent = places.get(row.opponent, row.opponent) if row.opponent else None
        row.pairing = pairing(row.gangs)
        if queries.objection(campaign, queries.resolution_for(campaign, row.gangs), row.terms):
            row.stake = ""
        row.save()
        fixtures.adopt_early_report(campaign, row)
        # A slip that was printed for other gangs must not report these.
        for table in row.night_tables.all():
            table.code = new_code()
            table.save()
    log_notice(viewer, f"{one} and {other} changed places in the draw")


@writes
def set_scenario(viewer: Viewer, scenario: str) -> None:
    rows = unplayed(viewer)
    if scenario:
        require_on_offer(viewer.campaign.rules.scenarios, scenario, "scenario")
    Challenge.objects.filter(pk__in=[row.pk for row in rows]).update(scenario=scenario)


@writes
def name_finalists(viewer: Viewer, gangs: Sequence[Gang]) -> None:
    """Name the two who fight a Zone's deciding battle, in place of any named before."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if not (finals := holdups.finals(campaign)):
        raise Conflict(_("No Showdown is waiting to be fought."))
    if len(set(gangs)) != 2 or not any(set(gangs) <= set(final.gangs) for final in finals):
        raise Invalid(_("Choose two gangs of a Zone whose Showdown is unreported."), "gangs")
    step = partial(campaign.game_format.name_finalists, gangs=[gang.key for gang in gangs])
    everyone, events = list(campaign.gangs.all()), conditions(campaign, campaign.cycle)
    # The opening's dice, so that undoing it and naming the same gangs rolls nothing again.
    resolution = resolve_and_reconcile(viewer, f"c{campaign.cycle}-open", everyone, step, events)
    title = f"{gangs[0]} and {gangs[1]} were named Top Dogs"
    enter_effects(viewer, resolution, source_from_token("finalists", ""), Batch.Kind.OPENING, title)
    fixtures.redraw_finals(viewer)
    settle(viewer)
