"""Each reader's own box. It is worked out when shown or mailed, and is no part of an issue."""

from dataclasses import dataclass
from functools import cached_property

from django.contrib.humanize.templatetags.humanize import ordinal
from django.utils.text import Truncator
from django.utils.translation import gettext

from battles.models import Battle, Challenge
from battles.queries.battles import recent
from battles.queries.challenges import open_challenges
from battles.queries.todo import Todo, todos
from battles.queries.turn_progress import turn_report
from campaigns.models import Campaign, Member
from campaigns.newsletter.pieces import named
from campaigns.permissions import Viewer
from campaigns.queries import events, standings
from gangs.models import Gang

MOST_TODOS, MOST_DOINGS, LONGEST_DOING = 5, 6, 300


@dataclass(frozen=True)
class Box:
    gang: Gang | None
    place_and_figures: str
    todos: list[Todo]
    more: int
    doings: list[str]
    """From the reader's own report of the last refereed turn."""


class Boxes:
    """Reads what all the readers share only once."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.gangs = campaign, standings.ranked(campaign)
        self.battles: list[Battle] = recent(campaign, self.gangs, len(self.gangs))
        self.challenges: list[Challenge] = list(open_challenges(campaign))
        self.events = events.active_events(campaign)

    @cached_property
    def _places(self) -> dict[Gang, str]:
        return {
            place.gang: (
                gettext("%(rank)s of %(gangs)d in %(zone)s.")
                if zone
                else gettext("%(rank)s of %(gangs)d.")
            )
            % {"rank": ordinal(place.rank), "gangs": len(places), "zone": zone and named(zone)}
            + " "
            for zone, places in standings.by_zone(self.campaign, self.gangs)
            for place in places
        }

    def _place_and_figures(self, gang: Gang) -> str:
        names, slugs = (
            self.campaign.rules.counter,
            self.campaign.game_format.standings.columns_in_brief,
        )
        figures = ", ".join(f"{names[slug].name} {gang.state[slug]:,}" for slug in slugs)
        place = "" if self.campaign.is_fogged else self._places.get(gang, "")
        return f"{place}{figures}."

    def _doings(self, gang: Gang) -> list[str]:
        campaign = self.campaign
        turn = campaign.cycles_ended
        if not (campaign.game_format.turns and turn):
            return []
        return [
            f"{chapter.title}. {Truncator(chapter.changes.gist).chars(LONGEST_DOING)}"
            for chapter in turn_report(campaign, gang, turn).chapters
            if chapter.changes.gist
        ][-MOST_DOINGS:]

    def of(self, member: Member) -> Box | None:
        viewer = Viewer(self.campaign, member.user, member)
        mine = next((gang for gang in self.gangs if viewer.plays(gang) and not gang.retired), None)
        found = list(todos(viewer, mine, self.battles, self.events, self.challenges))
        if not (mine or found):
            return None
        figures = self._place_and_figures(mine) if mine else ""
        doings = self._doings(mine) if mine else []
        return Box(mine, figures, found[:MOST_TODOS], len(found[MOST_TODOS:]), doings)
