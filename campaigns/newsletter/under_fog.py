"""The paper under the fog of war: what is public, and what players chose to tell it."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from campaigns.newsletter import columns, happenings, offers
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import AHEAD, NEWS, RECORDS, Json, Piece, line, listed
from campaigns.newsletter.stories import Story
from campaigns.newsletter.wording import StoryWriter
from campaigns.queries.fog import by_name, public_news
from gangs.models import Batch


def _stories(chronicle: Chronicle, recent: Sequence[Json]) -> list[Piece]:
    """The latest news leads."""
    campaign, found = chronicle.campaign, []
    stages = chronicle.batches_in_force.filter(kind=Batch.Kind.STAGE, pk__gt=chronicle.since)
    for stage in stages.order_by("-pk"):
        entry, kicker = chronicle.entry[stage.pk], campaign.cycle_name(stage.cycle)
        found += [
            Piece(f"news:{entry}:{n}", NEWS, text.rstrip("."), kicker=kicker, facts=[entry])
            for n, text in enumerate(public_news(stage))
        ]
    if found:
        return found
    # Events and awards are announced to all. Changes of ground are not.
    lead = happenings.find(chronicle, Counter())[:1] or [Story("hush", "week", 1, [], [])]
    return [*map(StoryWriter(recent, campaign.name).write, lead)]


def pieces(
    chronicle: Chronicle,
    recent: Sequence[Json],
    writings: Sequence[columns.Writing],
    relied_on: Collection[int],
    told: Collection[str],
) -> Iterator[Piece]:
    """It shares no list of columns with the open paper, so that a new column starts out secret."""
    yield from _stories(chronicle, recent)
    for tributes in (False, True):
        # Neither the occasion nor the order of these may tell who fought whom.
        words = [replace(piece, kicker="") for piece in columns.writings(writings, tributes)]
        yield from sorted(words, key=lambda piece: piece.title)
    yield from _corrections(chronicle, relied_on)
    yield from _gangs(chronicle)
    yield from offers.paid(chronicle)
    yield from columns.in_force(chronicle, told)
    yield from offers.on_offer(chronicle)
    if night := columns.coming_night(chronicle):
        yield columns.club_night(night, [])
    yield from _deadline(chronicle)


def _corrections(chronicle: Chronicle, relied_on: Collection[int]) -> Iterator[Piece]:
    since = chronicle.since
    undone = chronicle.campaign.batches.filter(kind=Batch.Kind.STAGE, undone_by__gt=since)
    lines = [
        line(text.rstrip("."), _("Struck from the record."))
        for stage in undone.filter(pk__lte=since).order_by("pk")
        if chronicle.entry[stage.pk] in relied_on
        for text in public_news(stage)
    ]
    if lines:
        yield Piece("corrections", RECORDS, _("Corrections"), lines=lines)


def _gangs(chronicle: Chronicle) -> Iterator[Piece]:
    if gangs := by_name(gang for gang in chronicle.gangs if gang.contends):
        text = _("%(gangs)s. Who leads is secret until the end.") % {"gangs": listed(gangs)}
        yield Piece("gangs", RECORDS, _("In the running"), text)


def _deadline(chronicle: Chronicle) -> Iterator[Piece]:
    campaign = chronicle.campaign
    if campaign.is_under_way and campaign.turns_at and not campaign.paused_at:
        when = date_format(campaign.turns_at.astimezone(campaign.tzinfo), "l j F, H:i T")
        text = _("Orders close on %(when)s.") % {"when": when}
        yield Piece("deadline", AHEAD, campaign.cycle_name(campaign.cycle), text)
