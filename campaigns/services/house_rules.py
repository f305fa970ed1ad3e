"""Changing a campaign's own rules."""

from campaigns.permissions import Seat
from campaigns.services.bookkeeping import give_notice
from campaigns.services.locking import writes
from campaigns.services.setup import pin
from rules import catalogue, layers


def adopt(seat: Seat, layer: layers.Data, title: str) -> None:
    """Add what an imported gang brings with it. The caller holds the lock, and hides each entry."""
    campaign = seat.campaign
    rules = catalogue.parse(layers.overlay(campaign.rules.model_dump(mode="json"), layer))
    campaign.snapshot_id = pin(rules)
    campaign.save()
    give_notice(seat, title)


@writes
def propose(seat: Seat, layer: layers.Data) -> None:
    """Add to the changes that wait for an arbitrator to put them in force."""
    seat.require_arbitrator()
    campaign = seat.campaign
    campaign.proposed_rules = layers.overlay(campaign.proposed_rules, layer)
    campaign.save()
