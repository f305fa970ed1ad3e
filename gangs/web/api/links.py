"""Gangs that are linked to a roster tool."""

from typing import Any

from rest_framework import serializers as s

from campaigns.links import linking, status
from campaigns.links.status import Link
from campaigns.models import Sync
from campaigns.web.api.routing import Call, Fields, Router
from campaigns.web.api.shapes import Reason
from gangs.models import Gang

route = Router()


class RosterAddress(Fields):
    url = s.CharField(max_length=1000, help_text="The page of a gang, or of a campaign.")


class Reading(Fields):
    due = s.BooleanField(help_text="A job is about to read it.")
    read_at = s.DateTimeField(allow_null=True)
    error = s.CharField(help_text="Why the last try failed. The figures are the last good ones.")
    warnings = s.ListField(child=s.CharField())


class ListToEnter(Fields):
    number = s.IntegerField(min_value=0, help_text="A list is ticked off once.")
    credits = s.IntegerField(help_text="To add in the roster tool, or to take off.")
    reputation = s.IntegerField(help_text="What the roster tool should show.")


class RosterLink(Reading):
    gang = s.IntegerField()
    tool = s.CharField()
    url = s.CharField(help_text="Empty if the gang is not linked.")
    to_enter = ListToEnter(allow_null=True)
    to_enter_text = s.CharField(help_text="Empty if there is nothing to enter.")
    unexplained = s.IntegerField(help_text="Its growth in wealth beyond what it was paid.")


class Growth(Reason):
    amount = s.IntegerField(help_text="The link's `unexplained`, as it was seen.")


class GangsWanted(RosterAddress):
    mine = s.BooleanField(default=False, help_text="An arbitrator's gang is unclaimed unless so.")


def _reading(sync: Sync | None) -> dict[str, Any]:
    sync = sync or Sync()
    return vars(sync) | {"due": sync.due_at is not None}


def _shown(link: Link) -> dict[str, Any]:
    return _reading(link.sync) | {
        "gang": link.gang.pk,
        "tool": link.address.tool.name,
        "url": str(link.address),
        "to_enter": vars(link.to_enter) | {"number": link.number},
        "to_enter_text": str(link.to_enter),
        "unexplained": link.unexplained,
    }


@route("GET", "gangs/<int:gang>/link/", gives=RosterLink)
def get_link(call: Call, gang: Gang) -> dict[str, Any]:
    gang.refresh_from_db()
    call.viewer.require_acting_for(gang)
    if link := status.link_of(call.viewer.campaign, gang):
        return _shown(link)
    unlinked = {"tool": "", "url": "", "to_enter": None, "to_enter_text": "", "unexplained": 0}
    return _reading(None) | unlinked | {"gang": gang.pk}


@route("PUT", "gangs/<int:gang>/link/", RosterAddress, RosterLink)
def link_gang(call: Call, gang: Gang) -> Any:
    """From now on the roster tool keeps its fighters and purse. A job reads them."""
    linking.link_gang(call.viewer, gang, call.body["url"])
    return get_link(call, gang)


@route("DELETE", "gangs/<int:gang>/link/")
def unlink_gang(call: Call, gang: Gang) -> None:
    linking.unlink_gang(call.viewer, gang)


@route("POST", "gangs/<int:gang>/sync/", gives=RosterLink)
def sync_gang(call: Call, gang: Gang) -> Any:
    """Ask a job to read it. `due` is true until it has tried."""
    linking.request_reading(call.viewer, gang)
    return get_link(call, gang)


@route("POST", "gangs/<int:gang>/link/entered/", ListToEnter, RosterLink)
def tick_off_list(call: Call, gang: Gang) -> Any:
    """Send the link's `to_enter` back, once it has been entered in the roster tool."""
    linking.tick_off(call.viewer, gang, **call.body)
    return get_link(call, gang)


@route("POST", "gangs/<int:gang>/link/accept/", Growth, RosterLink)
def accept_growth(call: Call, gang: Gang) -> Any:
    linking.accept_growth(call.viewer, gang, **call.body)
    return get_link(call, gang)


@route("GET", "campaigns/<int:campaign>/gangs/fetch/", gives=Reading)
def get_fetch(call: Call) -> dict[str, Any]:
    """How the caller's last request went."""
    return _reading(Sync.objects.filter(member=call.viewer.require_member()).first())


@route("POST", "campaigns/<int:campaign>/gangs/fetch/", GangsWanted, Reading)
def fetch_gangs(call: Call) -> Any:
    """Ask a job to found and link a gang or, for an arbitrator, a Munda Manager campaign's."""
    linking.request_gangs(call.viewer, **call.body)
    return get_fetch(call)


@route("GET", "campaigns/<int:campaign>/sync/", gives=RosterLink, many=True)
def list_links(call: Call) -> list[dict[str, Any]]:
    """Every linked gang, for arbitrators."""
    call.viewer.require_arbitrator()
    return [_shown(link) for link in status.all_links(call.viewer.campaign)]


@route("POST", "campaigns/<int:campaign>/sync/", gives=RosterLink, many=True)
def sync_campaign(call: Call) -> Any:
    """Ask a job to read them all, as before `next-cycle/`, which does not wait for a reading."""
    linking.request_all_readings(call.viewer)
    return list_links(call)
