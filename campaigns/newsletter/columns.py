"""The regular columns: everything in an issue that is not a story."""

from collections.abc import Collection, Iterator, Sequence

from django.utils.formats import date_format

from battles.club_night import nights
from battles.models import Battle, Challenge, Night, NightTable, Side
from battles.queries.battles import battles_of
from battles.queries.challenges import open_challenges
from campaigns.newsletter.chronicle import WIN, ApprovedBattle, Chronicle, Death, entries
from campaigns.newsletter.pieces import (
    AHEAD,
    OBITUARIES,
    RECORDS,
    VOICES,
    Json,
    Piece,
    badge,
    counted,
    line,
    listed,
    named,
)
from campaigns.queries import calendar, events
from campaigns.services import bylines
from gangs import clock
from gangs.models import Batch, Gang
from gangs.queries import gains
from rules.formats.standings import BRIEF

SHORT_BOARD = 5
NOTABLE = 2
"""One win, or one of anything, says no more than the results do."""
WRITINGS = {
    "story": "As told by {}",
    "threat": "A warning from {}",
    "obituary": "A tribute from {}",
}

Writing = tuple[ApprovedBattle, Side, str]


def unprinted(chronicle: Chronicle) -> list[Writing]:
    """A story written after its battle was in the paper goes in the next one."""
    return [
        (approved, side, kind)
        for kind in Side.WRITINGS
        for approved in chronicle.approved_battles
        for side in approved.sides.values()
        if getattr(side, kind) and kind not in side.printed
    ]


def writings(found: Sequence[Writing], tributes: bool) -> Iterator[Piece]:
    for approved, side, kind in found:
        if (kind == "obituary") == tributes:
            yield Piece(
                bylines.key(kind, approved.battle.key, side.gang.key),
                OBITUARIES if tributes else VOICES,
                WRITINGS[kind].format(named(side.gang)),
                getattr(side, kind),
                approved.occasion,
                gangs=[badge(side.gang)],
                facts=[approved.entry],
            )


def photos(chronicle: Chronicle, printed: Collection[str]) -> list[Piece]:
    approved_battles = {approved.battle.pk: approved for approved in chronicle.approved_battles}
    pictures = chronicle.campaign.pictures.exclude(battle=None).select_related("gang")
    found = {
        picture.digest: Piece(
            bylines.key(bylines.PHOTO, picture.digest),
            VOICES,
            f"Pictured: {approved}",
            picture.caption,
            f"A photo by {named(picture.gang)}",
            gangs=[badge(picture.gang)],
            photo={"digest": picture.digest, "width": picture.width, "height": picture.height},
            facts=[approved.entry],
        )
        for picture in pictures.defer("data")
        if picture.gang
        and picture.digest not in printed
        and (approved := approved_battles.get(picture.battle_id or 0))
    }
    return list(found.values())


def life_of(death: Death) -> str:
    card = death.card
    record = counted(card.battles, "battle")
    if card.takedowns:
        record += f" and {counted(card.takedowns, 'takedown')}"
    return f"{card.role} of {named(death.gang)}, with {record} on the books. {card.condition}."


def obituaries(chronicle: Chronicle) -> Iterator[Piece]:
    for death in chronicle.deaths:
        yield Piece(
            f"death:{death.card.key}",
            OBITUARIES,
            death.card.name,
            life_of(death),
            quote=death.card.notes,
            gangs=[badge(death.gang)],
            facts=[death.logged.entry],
        )


def awaited(count: int) -> str:
    return f"{counted(count, 'report')} {'awaits' if count == 1 else 'await'} approval."


def results(chronicle: Chronicle) -> Iterator[Piece]:
    lines, facts = [], entries(chronicle.news)
    for approved in chronicle.news:
        bottled = listed(gang for gang, side in approved.sides.items() if side.bottled)
        gangs = sorted(approved.sides, key=lambda gang: gang not in approved.who(WIN))
        detail = f"{approved.occasion}. {bottled} bottled out" if bottled else approved.occasion
        lines.append(line(str(approved), f"{detail}.", gangs))
    unfought = chronicle.batches_in_force.filter(pk__gt=chronicle.since, kind=Batch.Kind.WALK_OVER)
    for batch in unfought.order_by("pk"):
        lines.append(line(batch.title, "No battle was fought."))
        facts.append(chronicle.entry[batch.pk])
    if lines or chronicle.waiting:
        text = awaited(chronicle.waiting) if chronicle.waiting else ""
        yield Piece("results", RECORDS, "Results", text, lines=lines, facts=facts)


def corrections(chronicle: Chronicle, relied_on: Collection[int]) -> Iterator[Piece]:
    """Battles that earlier issues covered, and whatever else they relied on, since undone."""
    campaign, since = chronicle.campaign, chronicle.since
    undone = campaign.batches.filter(pk__lte=since, undone_by__gt=since).order_by("pk")
    void = battles_of(campaign).filter(stage=Battle.Stage.VOID, batch__in=undone)
    battles = {battle.batch_id: str(battle) for battle in void}
    lines = [
        line(battles.get(batch.pk, batch.title), "Struck from the record.")
        for batch in undone
        if batch.pk in battles or chronicle.entry[batch.pk] in relied_on
    ]
    printed = campaign.batches.filter(kind=Batch.Kind.BATTLE, pk__lte=since).values("group")
    mended = chronicle.batches_in_force.filter(
        kind=Batch.Kind.CORRECTION, pk__gt=since, group__in=printed
    )
    lines += [line(batch.title, batch.reason) for batch in mended.order_by("pk")]
    if lines:
        text = "The books have changed since we printed them."
        yield Piece("corrections", RECORDS, "Corrections", text, lines=lines)


def _row(rank: int, name: str, figures: Sequence[float], gang: Gang | None, move: int) -> Json:
    look = badge(gang) if gang else None
    return {"rank": rank, "name": name, "figures": list(figures), "gang": look, "move": move}


def leaderboards(chronicle: Chronicle, title: str, short: bool) -> Iterator[Piece]:
    campaign, facts = chronicle.campaign, entries(chronicle.news)
    if campaign.cycle and (board := chronicle.results.board):
        rows = [
            _row(team.rank, team.name, [n for _, n in team.figures[:BRIEF]], None, 0)
            for team in board.teams
        ]
        heads = list(board.columns[:BRIEF])
        yield Piece("teams", RECORDS, board.title, columns=heads, rows=rows, facts=facts)
    slugs = campaign.game_format.standings.columns_in_brief
    for zone, places in chronicle.boards:
        rows = []
        for place in places[: SHORT_BOARD if short else None]:
            gang, rank = place.gang, place.rank
            move = (chronicle.former_rank(zone, gang) or rank) - rank
            rows.append(_row(rank, gang.name, [place.state[slug] for slug in slugs], gang, move))
        yield Piece(
            f"board:{zone}",
            RECORDS,
            f"{title}: {zone}" if zone else title,
            f"The first {len(rows)} of {len(places)}." if len(rows) < len(places) else "",
            columns=[campaign.rules.counter[slug].name for slug in slugs],
            rows=rows,
            facts=facts,
        )


def gangs_of_note(chronicle: Chronicle) -> Iterator[Piece]:
    gained, lines = gains(chronicle.batches_in_force.filter(pk__gt=chronicle.since)), []
    for mention in chronicle.campaign.game_format.game.mentions:
        counter = mention.counter
        best = max((gained[gang.key][counter] for gang in chronicle.gangs), default=0)
        tied = [gang for gang in chronicle.gangs if gained[gang.key][counter] == best]
        if best >= NOTABLE and len(tied) <= 2:
            text = f"{listed(tied)} {mention.text.format(best)}{' each' if len(tied) > 1 else ''}."
            lines.append(line(mention.title, text, tied))
    if lines:
        yield Piece("notable", RECORDS, "Gangs of note", lines=lines, facts=entries(chronicle.news))


def in_force(chronicle: Chronicle, told: Collection[str]) -> Iterator[Piece]:
    """A phase, or an event that is here to stay, is not explained again every week."""
    campaign = chronicle.campaign
    if (phase := campaign.phase) and campaign.phase_is_notable:
        piece = Piece(f"phase:{phase.slug}", AHEAD, phase.name, phase.text, "This phase")
        if piece.key not in told:
            yield piece
    for each in events.active_events(campaign):
        entry = chronicle.entry.get(each.batch.pk)
        if entry and not (each.is_permanent and f"event:{entry}" in told):
            text = f"{each.event.text} {each.state.detail}".strip()
            kicker = (
                "Here to stay" if each.is_permanent else f"This {campaign.game_format.labels.cycle}"
            )
            yield Piece(f"event:{entry}", AHEAD, each.event.name, text, kicker, facts=[entry])


def _fixture(chronicle: Chronicle, challenge: Challenge, table: NightTable | None = None) -> Json:
    campaign, is_agreed = chronicle.campaign, challenge.state == Challenge.State.ACCEPTED
    is_numbered = challenge.is_drawn and campaign.game_format.draws.every_cycle
    number = table.number if table else is_numbered and challenge.table
    # A stake may lie face down until the challenge is accepted.
    stake = chronicle.places.get(challenge.stake) if is_agreed else None
    scenario = campaign.rules.scenario.get(challenge.scenario)
    day = None if table else challenge.play_on
    is_overdue = day and day < calendar.today(campaign)
    details = [
        number and f"Table {number}.",
        day and f"{'Was set for ' if is_overdue else ''}{date_format(day, 'l j F')}.",
        scenario and f"{scenario.name}.",
        stake and f"At stake: {named(stake)}.",
        not is_agreed and "No answer yet.",
    ]
    first, *others = challenge.gangs
    title = f"{named(first)} {'meet' if is_agreed else 'challenge'} {listed(others)}"
    text = " ".join(detail for detail in details if detail) or "No day is fixed."
    return line(title if others else f"{named(first)} have a bye", text, challenge.gangs)


def coming_night(chronicle: Chronicle) -> Night | None:
    """One that has begun is not the next, though it lasts into the small hours."""
    ahead = (each for each in nights.to_come(chronicle.campaign) if each.starts_at > clock.now())
    return next((night for night in ahead if not night.skipped), None)


def club_night(night: Night, tables: list[Json]) -> Piece:
    where = f"Where: {named(night.place)}" if night.place else ""
    return Piece("night", AHEAD, night.when, where, "Next club night", lines=tables)


def fixtures(chronicle: Chronicle) -> Iterator[Piece]:
    """The next night's tables, and then the games that have none."""
    seated = []
    if night := coming_night(chronicle):
        seated = [table for table in nights.tables_of(night) if table.challenge.is_open]
        yield club_night(night, [_fixture(chronicle, each.challenge, each) for each in seated])
    taken = {table.challenge_id for table in seated}
    others = [each for each in open_challenges(chronicle.campaign) if each.pk not in taken]
    if lines := [_fixture(chronicle, each) for each in others]:
        yield Piece(
            "fixtures", AHEAD, "Other fixtures" if seated else "Coming fixtures", lines=lines
        )
