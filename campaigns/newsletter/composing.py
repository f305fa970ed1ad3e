"""An issue's content, as plain data that is stored when it is sent.

It holds no database id and nothing of any player, so it can be exported and outlive an account.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

from django.utils.formats import date_format

from campaigns.models import Campaign, Issue
from campaigns.newsletter import (
    captives,
    columns,
    ground,
    happenings,
    offers,
    remarks,
    stories,
    under_fog,
    yearbook,
)
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import EDITORIAL, NEWS, Json, Piece
from campaigns.newsletter.wording import MEMORY, StoryWriter
from campaigns.queries import calendar
from campaigns.queries.newsletter import sent_issues


@dataclass(frozen=True)
class Draft:
    content: Json
    chronicle: Chronicle
    pieces: list[Piece]
    """In running order, the dropped ones too."""
    pulled: dict[str, Json]
    """The edits that are not printed, because an entry behind them was undone."""
    writings: list[columns.Writing]


def compose(issue: Issue) -> Draft:
    """Cover whatever reached the ledger since the last issue."""
    campaign = issue.campaign
    earlier = list(sent_issues(campaign).filter(number__lt=issue.number)[:MEMORY])
    recent = [each.content for each in earlier]
    last = recent[0] if recent else {"ranks": {}, "photos": []}
    chronicle = Chronicle(campaign, earlier[0].last_batch if earlier else 0, last["ranks"])
    writings = columns.unprinted(chronicle)
    lately = [piece for each in recent for piece in each["pieces"]]
    relied_on = {fact for piece in lately for fact in piece["facts"]}
    # Readers have had these lately. One that the arbitrator is at work on again counts as new.
    told = {piece["key"] for piece in lately}.difference(issue.edits)
    if campaign.is_fogged:
        photos, boards = [], []
        lead, *others = under_fog.pieces(chronicle, recent, writings, relied_on, told)
    else:
        photos, boards = columns.photos(chronicle, last["photos"]), chronicle.boards
        lead, *others = _write(issue, chronicle, recent, writings, relied_on, told, photos)
    editorial = Piece(EDITORIAL, NEWS, "From the arbitrator", issue.editorial)
    written = [lead, editorial, *others] if issue.editorial else [lead, *others]
    pieces, pulled = _edited(issue, chronicle, _arranged(written, issue.running_order))
    printed = [piece for piece in pieces if piece.key not in issue.dropped]
    content = {
        "campaign": campaign.name,
        "number": issue.number,
        "date": date_format(calendar.today(campaign), "j F Y"),
        "stage": _stage(campaign),
        "headline": printed[0].title if printed else "Nothing to print",
        "pieces": [*map(asdict, printed)],
        # What the next issue needs to know, whatever was dropped from this one.
        "ranks": {
            place.gang.key: [zone, place.rank] for zone, places in boards for place in places
        },
        "photos": last["photos"] + [each.photo["digest"] for each in photos if each.photo],
    }
    return Draft(content, chronicle, pieces, pulled, writings)


def _stage(campaign: Campaign) -> str:
    if campaign.is_under_way:
        return campaign.stage
    return "The yearbook" if campaign.cycle else "Before the start"


def _write(
    issue: Issue,
    chronicle: Chronicle,
    recent: Sequence[Json],
    writings: Sequence[columns.Writing],
    relied_on: set[int],
    told: set[str],
    photos: Sequence[Piece],
) -> Iterator[Piece]:
    is_over = issue.campaign.status == Campaign.Status.FINISHED
    last_lead = next((p["key"] for each in recent[:1] for p in each["pieces"]), "")
    kept = {*issue.edits, *issue.dropped, *issue.running_order}
    ranked = stories.rank(stories.find(chronicle), last_lead.partition(":")[0], kept, told)
    found = [remarks.added_to(chronicle, story) for story in ranked]
    changed = ground.Ground(chronicle)
    if is_over:
        found.insert(0, yearbook.lead(chronicle))
        # It lists every past headline, so it must echo none of them.
        recent = [each.content for each in sent_issues(issue.campaign)]
    # The columns tell of all these, so one is a story only for want of a lead, or if it was kept.
    lesser = happenings.find(chronicle, changed.counts)
    front = found or lesser[:1] or [stories.Story("quiet", "week", 1, [], [])]
    front = [*front, *(each for each in lesser if each.key in kept and each not in front)]
    writer = StoryWriter(recent, issue.campaign.name)
    yield writer.write(front[0])
    if is_over:
        yield from yearbook.honours(chronicle)
    # Many jokes look ahead, and after the end there is nothing to look ahead to.
    yield from (writer.write(story, jokes=not is_over) for story in front[1:])
    yield from ground.pieces(changed, is_over, told)
    yield from columns.writings(writings, tributes=False)
    yield from photos
    yield from columns.obituaries(chronicle)
    yield from columns.writings(writings, tributes=True)
    yield from columns.results(chronicle)
    yield from offers.paid(chronicle)
    yield from captives.pieces(chronicle)
    yield from columns.corrections(chronicle, relied_on)
    title = "Final standings" if is_over else "Leaderboard"
    yield from columns.leaderboards(chronicle, title, short=not found)
    if chronicle.news:
        yield from columns.gangs_of_note(chronicle)
    yield from columns.in_force(chronicle, told)
    yield from offers.on_offer(chronicle)
    yield from yearbook.looking_back(chronicle) if is_over else columns.fixtures(chronicle)


def _arranged(pieces: Sequence[Piece], chosen: Sequence[str]) -> list[Piece]:
    """A piece that the arbitrator has not placed follows the one it would have followed anyway.

    It never takes the lead from a piece that they put there.
    """
    by_key = {piece.key: piece for piece in pieces}
    order = [key for key in chosen if key in by_key]
    position = 1 if chosen and chosen[0] in by_key else 0
    for key in by_key:
        if key not in order:
            order.insert(position, key)
        position = order.index(key) + 1
    return [by_key[key] for key in order]


def _edited(
    issue: Issue, chronicle: Chronicle, pieces: Sequence[Piece]
) -> tuple[list[Piece], dict[str, Json]]:
    pulled, edited = dict(issue.edits), []
    for piece in pieces:
        edit = pulled.get(piece.key)
        if edit and chronicle.titles.keys() >= set(edit["facts"]):
            text = piece.text if piece.key == EDITORIAL else edit["text"]
            piece = replace(piece, title=edit["title"], text=text)
            del pulled[piece.key]
        edited.append(piece)
    pulled.pop(EDITORIAL, None)
    return edited, pulled
