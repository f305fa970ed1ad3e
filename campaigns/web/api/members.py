"""Members, invitations and Zones."""

from typing import Any

from rest_framework import serializers as s

from campaigns.locating import fog_safe
from campaigns.models import Member, Zone
from campaigns.services import members, zones
from campaigns.web.api.routing import Call, Fields, Router

route = Router()


class Role(Fields):
    role = s.ChoiceField(Member.Role.choices)


class Seated(Role):
    id = s.IntegerField()
    name = s.CharField(source="user.first_name")


class Addresses(Fields):
    emails = s.ListField(child=s.EmailField(max_length=254), allow_empty=False)


class NamedZone(Fields):
    id = s.IntegerField(read_only=True)
    name = s.CharField()


@route("GET", "campaigns/<int:campaign>/members/", gives=Seated, many=True)
@fog_safe
def list_members(call: Call) -> Any:
    call.viewer.require_member()
    active = call.viewer.campaign.members.active()
    return active.select_related("user").order_by("pk")


@route("PUT", "members/<int:member>/", Role, Seated)
@fog_safe
def set_role(call: Call, member: Member) -> None:
    members.set_role(call.viewer, member, call.body["role"])


@route("DELETE", "members/<int:member>/")
@fog_safe
def remove_member(call: Call, member: Member) -> None:
    """Remove a member, or leave if it is you. Gangs and history stay."""
    if member == call.viewer.member:
        members.leave(call.viewer)
    else:
        members.remove_member(call.viewer, member)


@route("POST", "campaigns/<int:campaign>/invitations/", Addresses)
def invite(call: Call) -> None:
    members.invite(call.viewer, call.body["emails"])


@route("GET", "campaigns/<int:campaign>/zones/", gives=NamedZone, many=True)
@fog_safe
def list_zones(call: Call) -> Any:
    return call.viewer.campaign.zones.all()


@route("POST", "campaigns/<int:campaign>/zones/", NamedZone, NamedZone, creates=True)
def add_zone(call: Call) -> Zone:
    return zones.add_zone(call.viewer, call.body["name"])


@route("POST", "campaigns/<int:campaign>/zones/draw/")
def draw_zones(call: Call) -> None:
    zones.draw_zones(call.viewer)
