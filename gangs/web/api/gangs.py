"""Gangs and territories."""

from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from battles.queries import queue
from campaigns.locating import fog_safe, shows_strangers
from campaigns.locking import writes
from campaigns.models import Campaign
from campaigns.permissions import Viewer, viewer_of
from campaigns.queries import maps
from campaigns.queries.events import new_resolution
from campaigns.queries.fog import by_name
from campaigns.queries.standings import ranked
from campaigns.rate_limits import limit_code_guesses
from campaigns.services import adjustments, founding, members, zones
from campaigns.services.front.writing import describe_gang
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import Reason, page_url, picture_url
from gangs.models import Gang, Holding
from rules.data.tables import require_on_offer
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, World
from rules.errors import Invalid
from rules.games.catalogue import GAMES

route = Router()

GAME_FIGURES = [counter for game in GAMES.values() for counter in game.api_counters]
FIGURES = ("rating", "wealth", "credits", *GAME_FIGURES, "wins", "draws", "losses", "takedowns")
PUBLIC = (
    "id",
    "url",
    "campaign",
    "name",
    "colour",
    "emblem",
    "retired",
    "arbitrated",
    "claimed",
    "motto",
    "backstory",
    "backstory_html",
)
"""All that the fog of war leaves of another gang."""


class Fighter(Fields):
    id = s.CharField(source="key", help_text="The `subject` of an order about them.")
    name = s.CharField()
    role = s.CharField()
    cost = s.IntegerField()
    xp = s.IntegerField()
    status = s.CharField(help_text="`active`, `recovery`, `critical`, `captured` and so on.")


class Figures(Fields):
    counters = s.DictField(child=s.IntegerField(), help_text="All that this format counts.")
    fighters = Fighter(many=True, help_text="Those on the roster.")
    gone = Fighter(many=True, help_text="The dead, retired and sold.")

    def get_fields(self) -> dict[str, Any]:
        return {counter: s.IntegerField() for counter in FIGURES} | super().get_fields()


class GangFigures(Figures):
    id = s.IntegerField()
    url = s.URLField()
    campaign = s.IntegerField(source="campaign_id")
    name = s.CharField()
    house = s.CharField()
    tracking = s.CharField()
    zone = s.IntegerField(source="zone_id", allow_null=True)
    colour = s.CharField()
    emblem = s.CharField()
    motto = s.CharField()
    backstory = s.CharField(help_text="Markdown.")
    backstory_html = s.CharField()
    portraits = s.DictField(child=s.URLField(), help_text="By fighter's `id`.")
    retired = s.BooleanField()
    arbitrated = s.BooleanField()
    claimed = s.BooleanField()
    claim_code = s.CharField(required=False, help_text="For arbitrators, until it is claimed.")
    provisional = Figures(help_text="As they would be were every pending report approved.")

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name in fields.keys() - PUBLIC:
            fields[name].required = False
        return fields

    @staticmethod
    def present(call: Call, rows: list[Gang]) -> list[dict[str, Any]]:
        if not rows:
            return []
        viewer = call.found or viewer_of(rows[0].campaign, call.user)
        fresh = viewer.campaign.gangs.in_bulk([row.pk for row in rows])
        resolved, shown = queue.resolve_queue(viewer.campaign, fresh.values()), []
        campaign = viewer.campaign
        approved, provisional = (
            new_resolution(campaign, w, []) for w in (resolved.approved, resolved.world)
        )
        for gang in (fresh[row.pk] for row in rows):
            state = vars(gang) | {"url": page_url(gang), "claimed": gang.player_id is not None}
            if not viewer.knows(gang):
                shown.append({k: state[k] for k in state if k.removesuffix("_id") in PUBLIC})
                continue
            state |= _figures(campaign, approved, gang)
            state["portraits"] = {
                key: picture_url(campaign.pk, digest) for key, digest in gang.portraits.items()
            }
            state["provisional"] = _figures(campaign, provisional, gang)
            if state["claimed"] or not viewer.arbitrates:
                del state["claim_code"]
            shown.append(state)
        return shown


def _figures(campaign: Campaign, resolution: Resolution, gang: Gang) -> dict[str, Any]:
    state = resolution[gang.key]
    roster = (
        campaign.game_format.require_rosters().roster(resolution, gang.key)
        if gang.has_roster
        else None
    )
    cards = {"fighters": roster.fighters if roster else [], "gone": roster.gone if roster else []}
    counters = {counter: state[counter] for counter in campaign.rules.counter}
    return {counter: state[counter] for counter in FIGURES} | {"counters": counters} | cards


class NewGang(Fields):
    name = s.CharField()
    house = s.CharField()
    tracking = s.ChoiceField(Gang.Tracking.choices, required=False)
    rating = s.IntegerField(required=False)
    credits = s.IntegerField(required=False)
    mine = s.BooleanField(
        default=None, allow_null=True, help_text="An arbitrator's gangs are unclaimed unless so."
    )
    arbitrated = s.BooleanField(default=False, help_text="The arbitrator runs it. It cannot win.")
    team = s.IntegerField(required=False, help_text="A Zone's id, in a format with teams.")
    forebear = s.IntegerField(required=False, help_text="The earlier gang that it branches from.")
    lineage = s.CharField(required=False, help_text="With `forebear`: `offshoot` or `splinter`.")


class Registration(Fields):
    forebear = s.IntegerField(help_text="The gang's id in an earlier war.")


class GangChange(Fields):
    name = s.CharField()
    colour = s.CharField()
    emblem = s.CharField()
    motto = s.CharField(allow_blank=True)
    backstory = s.CharField(allow_blank=True, help_text="Markdown.")
    retired = s.BooleanField()
    zone = s.IntegerField()
    member = s.IntegerField(allow_null=True, help_text="Hands the gang over.")


class Claim(Fields):
    claim_code = s.CharField()


class Adjustment(Reason):
    counter = s.CharField()
    amount = s.IntegerField()


class Grant(Reason):
    territory = s.CharField(help_text="Its slug.")


class Move(Reason):
    holder = s.IntegerField(allow_null=True, help_text="A gang, or null to make it neutral.")
    destroy = s.BooleanField(default=False)


class Territory(Fields):
    id = s.IntegerField()
    slug = s.CharField()
    name = s.CharField()
    holder = s.IntegerField(source="gang_id", allow_null=True)
    team = s.IntegerField(allow_null=True, help_text="The Zone id of a team that holds it.")
    within = s.IntegerField(allow_null=True, help_text="The territory that it goes with.")
    stakeable = s.BooleanField(help_text="False for one that is never fought over.")
    boons = s.ListField(child=s.CharField())

    @staticmethod
    def present(call: Call, rows: list[Holding]) -> list[dict[str, Any]]:
        campaign = call.viewer.campaign
        outer = campaign.holdings.filter(key__in=[row.fields.get("within") for row in rows])
        ids, names = dict(outer.values_list("key", "pk")), maps.place_names(campaign)
        resolution = Resolution(campaign.rules, World(), "")
        teams = dict(campaign.zones.values_list("key", "pk"))
        return [
            vars(row)
            | {"name": names.get(row.key, row.name), "team": teams.get(row.fields.get("team"))}
            | {"within": ids.get(row.fields.get("within"))}
            | {
                "stakeable": row.in_play
                and campaign.game_format.stakes.is_stakeable(row.state(None))
            }
            | {"boons": campaign.game_format.stakes.describe(resolution, row.state(None))}
            for row in rows
        ]


def gang_in(campaign: Campaign, pk: int, field: str) -> Gang:
    if (gang := campaign.gangs.filter(pk=pk).first()) is None:
        raise Invalid(_("This campaign has no gang %(id)s.") % {"id": pk}, field)
    return gang


def stake_in(campaign: Campaign, pk: int | None) -> str:
    if pk is None:
        return ""
    if (place := campaign.holdings.filter(pk=pk, kind=TERRITORY).first()) is None:
        raise Invalid(_("This campaign has no such territory."), "territory")
    return place.key


@route("GET", "campaigns/<int:campaign>/gangs/", gives=GangFigures, many=True)
@fog_safe
def list_gangs(call: Call) -> list[Gang]:
    """In standings order. Under the fog of war, by name, and other gangs have no figures."""
    gangs = ranked(call.viewer.campaign)
    return by_name(gangs) if call.viewer.in_fog else gangs


@route("POST", "campaigns/<int:campaign>/gangs/", NewGang, GangFigures, creates=True)
@fog_safe
def found_gang(call: Call) -> Gang:
    if call.body["mine"] is None:
        call.body["mine"] = not call.viewer.arbitrates
    if "forebear" in call.body:
        call.body["forebear"] = _forebear(call)
    elif call.viewer.campaign.game_format.follows_rules:
        call.body["gang_type"] = call.body["house"]
    else:
        require_on_offer(call.viewer.campaign.rules.houses, call.body["house"], "house")
    return founding.found_gang(call.viewer, **call.body)


def _forebear(call: Call) -> Gang:
    if (gang := Gang.objects.filter(pk=call.body["forebear"]).first()) is None:
        raise Invalid(_("That gang cannot be brought into this campaign."), "forebear")
    return gang


@route("POST", "campaigns/<int:campaign>/gangs/register/", Registration, GangFigures, creates=True)
def register_gang(call: Call) -> Gang:
    """Bring a gang of an earlier war into this one."""
    forebear = _forebear(call)
    return founding.register_gang(call.viewer, forebear, mine=forebear.player_id is not None)


@route("POST", "gangs/claim/", Claim, GangFigures)
def claim_gang(call: Call) -> Gang:
    """Join the gang's campaign as its player."""
    code = call.body["claim_code"]
    with limit_code_guesses(call.request):
        if (gang := Gang.objects.filter(claim_code=code).first()) is None:
            raise Invalid(_("No gang is waiting for that code."), "claim_code")
    return founding.claim_gang(Viewer(gang.campaign, call.user), code)


@route("POST", "gangs/<int:gang>/new-claim-code/", gives=GangFigures)
def renew_claim_code(call: Call, gang: Gang) -> None:
    members.renew_claim_link(call.viewer, gang)


@route("GET", "gangs/<int:gang>/", gives=GangFigures)
@shows_strangers
def get_gang(call: Call, gang: Gang) -> Gang:
    return gang


@route("PATCH", "gangs/<int:gang>/", GangChange, GangFigures)
@fog_safe
def change_gang(call: Call, gang: Gang) -> None:
    save_changes(call.viewer, gang, call.body)


@writes
def save_changes(viewer: Viewer, gang: Gang, body: dict[str, Any]) -> None:
    """All of it or none. The page that edits a gang sends the same fields."""
    gang.refresh_from_db()
    look = {name: body.get(name, getattr(gang, name)) for name in ("name", "colour", "emblem")}
    founding.restyle_gang(viewer, gang, **look)
    describe_gang(viewer, gang, body.get("motto"), body.get("backstory"))
    if "retired" in body:
        founding.retire_gang(viewer, gang, body["retired"])
    if "zone" in body:
        zones.arrange_zones(viewer, {}, {gang.pk: body["zone"]})
    if "member" in body:
        member = viewer.campaign.members.filter(pk=body["member"]).first()
        if member is None and body["member"] is not None:
            raise Invalid(_("That person is not a member of this campaign."), "member")
        founding.hand_over(viewer, gang, member)


@route("POST", "gangs/<int:gang>/adjustments/", Adjustment, GangFigures, creates=True)
def adjust_gang(call: Call, gang: Gang) -> None:
    adjustments.adjust(call.viewer, gang, **call.body)


@route("POST", "gangs/<int:gang>/territories/", Grant, GangFigures, creates=True)
def grant_territory(call: Call, gang: Gang) -> None:
    adjustments.grant_territory(call.viewer, gang, call.body["territory"], call.body["reason"])


@route("GET", "campaigns/<int:campaign>/territories/", gives=Territory, many=True)
@fog_safe
def list_territories(call: Call) -> Any:
    places = call.viewer.campaign.holdings.filter(kind=TERRITORY, in_play=True).order_by("pk")
    if call.viewer.in_fog:
        return places.filter(Q(gang=None) | Q(gang__in=call.viewer.own_gangs))
    return places


@route("POST", "territories/<int:territory>/move/", Move, Territory)
def move_territory(call: Call, territory: Holding) -> None:
    holder = call.body["holder"]
    to = None if holder is None else gang_in(call.viewer.campaign, holder, "holder")
    adjustments.move_territory(
        call.viewer, territory, to, call.body["reason"], "", call.body["destroy"]
    )
    territory.refresh_from_db()
