"""Territories put into play by hand, as a format would deal them."""

from battles.models import Challenge
from campaigns.locking import writes
from campaigns.services import adjustments, bookkeeping
from gangs.models import Batch, Holding
from rules.engine.state import TERRITORY


@writes
def write(viewer, step, kind=Batch.Kind.FOUNDING):
    scope = f"t{viewer.campaign.batches.count()}"
    resolution, outcome = bookkeeping.resolve_step(
        viewer, scope, list(viewer.campaign.gangs.all()), step
    )
    bookkeeping.enter(viewer, resolution, Batch(source=scope, kind=kind, title="Territories dealt"))
    return outcome


def add(resolution, gang, slug, **fields):
    name = (
        resolution.rules.territory[slug].name
        if slug in resolution.rules.territory
        else "Unexplored"
    )
    return resolution.add(gang and gang.key, TERRITORY, slug, name, "dealt", **fields)


def deal(club, gang, *slugs, **fields):
    """Return the new places' keys."""
    return write(
        club.arbitrator, lambda resolution: [add(resolution, gang, s, **fields) for s in slugs]
    )


def give(club, key, gang, destroy=False):
    place = Holding.objects.get(campaign=club.pk, key=key)
    adjustments.move_territory(club.arbitrator, place, gang, "Agreed", destroy=destroy)


def challenge(club, one, other, stake, **more):
    return Challenge.objects.create(
        campaign_id=club.pk,
        token=f"{stake} {Challenge.objects.count()}",
        cycle=club.campaign.cycle,
        challenger=one,
        opponent=other,
        stake=stake,
        **more,
    )
