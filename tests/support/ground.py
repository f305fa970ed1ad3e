"""Territories put into play by hand, as a format would deal them."""

from battles.models import Challenge
from campaigns.services import adjustments, bookkeeping
from campaigns.services.locking import writes
from gangs.models import Batch, Holding
from rules.state import TERRITORY


@writes
def write(seat, step, kind=Batch.Kind.FOUNDING):
    scope = f"t{seat.campaign.batches.count()}"
    books, outcome = bookkeeping.work_out(seat, scope, list(seat.campaign.gangs.all()), step)
    bookkeeping.enter(seat, books, Batch(source=scope, kind=kind, title="Territories dealt"))
    return outcome


def add(books, gang, slug, **fields):
    name = books.rules.territory[slug].name if slug in books.rules.territory else "Unexplored"
    return books.add(gang and gang.key, TERRITORY, slug, name, "dealt", **fields)


def deal(club, gang, *slugs, **fields):
    """Return the new places' keys."""
    return write(club.arbitrator, lambda books: [add(books, gang, s, **fields) for s in slugs])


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
