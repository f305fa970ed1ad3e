"""The teams that an arbitrator makes, and what each person may know of any team."""

from collections.abc import Collection
from dataclasses import replace

from django.utils.translation import gettext as _

from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import fog
from campaigns.queries.honours import Results, TeamResults
from campaigns.queries.standings import ranked
from campaigns.services.bookkeeping import enter_effects, resolve_step, source_from_token
from gangs.models import Batch, Gang
from gangs.text import one_line
from rules.engine.resolution import Resolution
from rules.errors import Conflict, Invalid
from rules.formats import teams

LONGEST_NAME = 40


def known_table(viewer: Viewer) -> TeamResults | None:
    """Under the fog, a player knows their own team's name and gangs, and no figures."""
    board = Results(viewer.campaign, ranked(viewer.campaign)).board
    if board is None or not viewer.in_fog:
        return board
    own = [
        replace(team, rank=0, gangs=fog.by_name(team.gangs), figures=[])
        for team in board.teams
        if any(map(viewer.plays, team.gangs))
    ]
    return TeamResults(_("Your team"), (), own) if own else None


def table_for(viewer: Viewer, gang: Gang) -> TeamResults | None:
    """For its own page. A gang with no team takes no query."""
    is_in_one = gang.contends and viewer.campaign.game_format.standings.team_of(gang.state)
    return known_table(viewer) if is_in_one else None


def why_fixed(campaign: Campaign) -> str:
    """Why an arbitrator cannot arrange the teams."""
    if campaign.status == Campaign.Status.FINISHED:
        return _("The campaign is over, so its teams stay as they were.")
    return campaign.game_format.standings.how_teams_are_set


@writes
def set_team(viewer: Viewer, name: str, gangs: Collection[int], was: str = "") -> dict[Gang, str]:
    """The team is just these gangs, which leave any other. With none, it is disbanded.

    `was` is its name until now, and is empty for a new team. It returns the gangs that it took
    from other teams, each with the team that it left.
    """
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if why := why_fixed(campaign):
        raise Conflict(why)
    everyone = list(campaign.gangs.order_by("pk"))
    chosen = [gang for gang in everyone if gang.pk in gangs and gang.contends]
    if len(chosen) != len(set(gangs)):
        raise Invalid(_("Only gangs that are playing in this campaign can be in a team."), "gangs")
    if not (chosen or was):
        raise Invalid(_("Choose the gangs of the team."), "gangs")
    name = one_line(name, "name", LONGEST_NAME, _("Give the team a name.")) if chosen else ""
    now = {gang: teams.joined(gang.state) for gang in everyone}
    playing = {gang: team for gang, team in now.items() if team and gang.contends}
    if was not in playing.values() and [g for g in playing if playing[g] == name] == chosen:
        return {}  # The same form again.
    if was and was not in playing.values():
        raise Conflict(_("There is no longer a team called %(name)s.") % {"name": was})
    if any(team != was and team.casefold() == name.casefold() for team in playing.values()):
        raise Invalid(_("There is already a team called %(name)s.") % {"name": name}, "name")
    moves = {gang: "" for gang in everyone if was and now[gang] == was}
    moves |= dict.fromkeys(chosen, name)

    def step(resolution: Resolution) -> None:
        for gang, team in moves.items():
            teams.move(resolution, gang.key, team)

    resolution, _none = resolve_step(viewer, f"a{campaign.batches.count()}", list(moves), step)
    deed = "disbanded" if not name else "changed" if was else "formed"
    # It names no gang, since under the fog a gang may read it without the others' lines.
    title = f"The team {name or was} was {deed}"
    enter_effects(viewer, resolution, source_from_token("team"), Batch.Kind.ADJUSTMENT, title)
    return {gang: now[gang] for gang in chosen if now[gang] not in ("", was)}
