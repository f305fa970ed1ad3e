"""Bounties, missions, awards and the arbitrator's own events, as anyone may know them."""

from collections.abc import Iterator

from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import AHEAD, RECORDS, Json, Piece, line, named, sentences
from campaigns.queries import offers
from campaigns.queries.offers import Posted
from rules.offers import AWARD, BOUNTY


def title_of(each: Posted) -> str:
    title = named(each)
    if each.gang and each.offer.kind != BOUNTY:
        title = f"{each.offer.kind.capitalize()} for {named(each.gang)}: {title}"
    return title


def _line(each: Posted, *parts: str) -> Json:
    return line(title_of(each), sentences(*parts), filter(None, [each.claimed_by or each.gang]))


def paid(chronicle: Chronicle) -> Iterator[Piece]:
    """Under the fog, a claim is public and its claimant is not."""
    campaign, lines = chronicle.campaign, []
    if not campaign.has_offers:
        return
    entries, facts = offers.entries(campaign), []
    for each in chronicle.claims:
        done = "Claimed" if each.offer.kind == BOUNTY else "Completed"
        by = f" by {named(each.claimed_by)}" if each.claimed_by and done == "Claimed" else ""
        lines.append(_line(each, done + by, each.reward and f"It paid {each.reward}"))
        facts += [] if campaign.is_fogged else entries[each.offer.key][-1:]
    for each, posting in chronicle.announced:
        pays = "It comes with {}" if each.offer.kind == AWARD else "For every gang: {}"
        lines.append(_line(each, each.terms, each.reward and pays.format(each.reward)))
        facts.append(posting)
    if lines:
        facts = sorted({chronicle.entry[pk] for pk in facts if pk in chronicle.entry})
        yield Piece("paid", RECORDS, "From the arbitrator's desk", lines=lines, facts=facts)


def on_offer(chronicle: Chronicle) -> Iterator[Piece]:
    campaign = chronicle.campaign
    lines = [
        _line(
            each,
            each.terms,
            each.reward and f"It pays {each.reward}",
            f"Open to the end of {campaign.cycle_name(each.offer.last)}" if each.offer.last else "",
        )
        for each in offers.open_offers(campaign)
    ]
    if lines:
        yield Piece("offers", AHEAD, "Bounties and missions", lines=lines)
