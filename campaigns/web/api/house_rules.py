"""A campaign's house rules, as a pack and in words."""

from typing import Any

from rest_framework import serializers as s

from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.queries import house_rules as queries
from campaigns.services import house_rules, sequels
from campaigns.web.api.campaigns import CampaignState
from campaigns.web.api.routing import Call, Fields, Router

route = Router()

RULES = "campaigns/<int:campaign>/rules/"


class RuleEntry(Fields):
    section = s.CharField(source="section.slug")
    key = s.CharField(help_text="The record's slug, or empty for a whole table.")
    title = s.CharField()
    verb = s.CharField()
    lines = s.ListField(child=s.CharField())


class RuleChange(Fields):
    id = s.CharField()
    entries = RuleEntry(many=True)


class HouseRules(Fields):
    pack = s.CharField(help_text="The rules in force, as TOML.")
    in_force = RuleChange(many=True)


class WaitingRules(Fields):
    digest = s.CharField(help_text="Stands for all of the changes.")
    changes = RuleChange(many=True)


class PackGiven(Fields):
    pack = s.CharField(help_text="TOML.", trim_whitespace=False)


class ChangeSeen(Fields):
    change = s.CharField(default="", help_text="One change's id, or the digest. By default, all.")


class CopyName(Fields):
    name = s.CharField()


@route("GET", RULES, gives=HouseRules)
@fog_safe
def get_house_rules(call: Call) -> Any:
    campaign = call.viewer.campaign
    return {"pack": queries.rules_pack(campaign), "in_force": queries.in_force(campaign)}


@route("GET", f"{RULES}waiting/", gives=WaitingRules)
def get_waiting_rules(call: Call) -> Any:
    call.viewer.require_arbitrator()
    call.viewer.campaign.refresh_from_db()
    waiting = queries.waiting(call.viewer.campaign)
    return {"digest": queries.digest(waiting), "changes": waiting}


@route("POST", f"{RULES}propose/", PackGiven, WaitingRules)
def propose_rules(call: Call) -> Any:
    """Adds a pack to the changes that wait."""
    house_rules.propose_pack(call.viewer, call.body["pack"].encode())
    return get_waiting_rules(call)


@route("POST", f"{RULES}enact/", ChangeSeen, WaitingRules)
def enact_rules(call: Call) -> Any:
    """Puts changes in force, and answers with those that still wait."""
    house_rules.enact(call.viewer, call.body["change"])
    return get_waiting_rules(call)


@route("POST", f"{RULES}discard/", ChangeSeen, WaitingRules)
def discard_rules(call: Call) -> Any:
    house_rules.discard(call.viewer, call.body["change"])
    return get_waiting_rules(call)


@route("POST", "campaigns/<int:campaign>/copy/", CopyName, CampaignState, creates=True)
def copy_campaign(call: Call) -> Campaign:
    """A new campaign with this one's settings, Zones and rules, and nobody in it."""
    return sequels.copy_campaign(call.viewer, call.body["name"])
