"""An issue's content, as plain data that is stored when it is sent."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Max, Q
from django.template.defaultfilters import pluralize
from django.utils.formats import date_format

from battles.models import Battle, Side
from battles.queries.battles import battles_of
from campaigns.models import Campaign, Issue
from campaigns.queries import calendar, events, standings
from campaigns.queries.honours import Laurel, Reckoning
from campaigns.queries.memorial import fallen
from gangs.models import COLOURS, Gang
from gangs.queries import gains, standing
from rules.rosters import Card

NOTABLE = (
    ("reputation", "Rising star", "gained {} Reputation"),
    ("turf", "Biggest expansion", "took {} Turf"),
    ("territories", "Biggest expansion", "ended up with {} more held"),
    ("takedowns", "Most feared", "put {} out of action"),
    ("wins", "Most victories", "won {}"),
)


@dataclass(frozen=True)
class Draft:
    content: dict[str, Any]
    last_batch: int
    writings: list[tuple[Side, str]]


def compose(issue: Issue) -> Draft:
    """Cover whatever reached the ledger since the last issue."""
    campaign = issue.campaign
    previous = campaign.issues.filter(number=issue.number - 1).first()
    since = previous.last_batch if previous else 0
    gangs = standings.ranked(campaign)
    battles = battles_of(campaign).reverse()
    results = list(battles.filter(stage=Battle.Stage.APPROVED, batch__gt=since))
    struck = battles.filter(batch__lte=since, batch__undone_by__gt=since)
    gained = gains(standing(campaign.pk).filter(pk__gt=since))
    writings = _unprinted(campaign)
    boards = _boards(campaign, gangs, previous.content["boards"] if previous else [])
    laurels = (
        Reckoning(campaign, gangs).laurels if campaign.status == Campaign.Status.FINISHED else []
    )
    in_force = [(each.event, each.state.detail) for each in events.happenings(campaign)]
    if campaign.phase and campaign.phase_is_notable:
        in_force.insert(0, (campaign.phase, ""))
    content = {
        "campaign": campaign.name,
        "number": issue.number,
        "date": date_format(calendar.today(campaign), "j F Y"),
        "stage": _stage(campaign),
        "headline": _headline(campaign, boards, len(results), laurels),
        "honours": [
            {"title": each.title, "gangs": [*map(_gang, each.gangs)], "text": _laurel(each)}
            for each in laurels
        ],
        "editorial": issue.editorial,
        "results": [_result(battle) for battle in results],
        "corrections": [f"Struck from the record: {battle}." for battle in struck],
        "waiting": campaign.battles.filter(stage__in=Battle.WAITING).count(),
        "columns": [campaign.rules.counter[slug].name for slug in campaign.play.columns[:3]],
        "boards": boards,
        "notable": list(_notable(gangs, gained)),
        "obituaries": [_obituary(gang, card) for gang, card in fallen(campaign, gangs, since)],
        "writings": [
            {"kind": kind, "gang": _gang(side.gang), "text": getattr(side, kind)}
            for side, kind in writings
        ],
        "events": [
            {"name": event.name, "text": event.text, "detail": detail} for event, detail in in_force
        ],
    }
    return Draft(content, campaign.batches.aggregate(last=Max("pk"))["last"] or 0, writings)


def _gang(gang: Gang) -> dict[str, Any]:
    look = [gang.colour, gang.emblem]
    return {"key": gang.key, "name": gang.name, "look": look, "colour": COLOURS[gang.colour]}


def _obituary(gang: Gang, card: Card) -> dict[str, Any]:
    battles = f"{card.battles} battle{pluralize(card.battles)}"
    takedowns = f" and {card.takedowns} takedown{pluralize(card.takedowns)}" * bool(card.takedowns)
    text = f"{card.role} of {gang}. {card.condition}, after {battles}{takedowns}."
    return {"name": card.name, "gang": _gang(gang), "text": text, "epitaph": card.notes}


def _stage(campaign: Campaign) -> str:
    if campaign.is_under_way:
        return campaign.stage
    return "Final standings" if campaign.cycle else "Before the start"


def _laurel(laurel: Laurel) -> str:
    return f"{' and '.join(map(str, laurel.gangs)) or 'Nobody'}. {laurel.detail}".strip()


def _headline(
    campaign: Campaign, boards: list[dict[str, Any]], fought: int, laurels: list[Laurel]
) -> str:
    leaders = [row for board in boards for row in board["rows"] if row["rank"] == 1]
    clear = len(leaders) == len(boards) and 1 <= len(leaders) <= 2
    names = " and ".join(row["gang"]["name"] for row in leaders)
    if campaign.status == Campaign.Status.FINISHED:
        sole = next((each for each in laurels if len(each.gangs) == 1), None)
        return f"{sole.title}: {sole.gangs[0]}" if sole else "The fighting is over"
    if not fought:
        return "A quiet week in the underhive"
    if not clear:
        return f"{fought} battle{'s' if fought > 1 else ''}, and all to fight for"
    if climbers := [row["gang"]["name"] for row in leaders if row["move"]]:
        return f"{' and '.join(climbers)} seize the top spot"
    return f"{names} lead the pack"


def _result(battle: Battle) -> dict[str, Any]:
    sides = sorted(battle.sides.all(), key=lambda side: side.result != Side.Result.WIN)
    bottled = " and ".join(side.gang.name for side in sides if side.bottled)
    return {
        "title": str(battle),
        "gangs": [_gang(side.gang) for side in sides],
        "detail": f"{battle.setting.name}, {date_format(battle.played_on, 'j F')}"
        + (f". {bottled} bottled out" if bottled else ""),
    }


def _boards(campaign: Campaign, gangs: list[Gang], last: list[dict[str, Any]]) -> list[Any]:
    was = {(b["zone_id"], row["gang"]["key"]): row["rank"] for b in last for row in b["rows"]}
    boards = []
    for zone, places in standings.by_zone(campaign, gangs):
        zone_id = zone.pk if zone else None
        rows = [
            {
                "rank": place.rank,
                "move": was.get((zone_id, place.gang.key), place.rank) - place.rank,
                "gang": _gang(place.gang),
                "figures": [place.gang.state[slug] for slug in campaign.play.columns[:3]],
            }
            for place in places
        ]
        boards.append({"zone": zone.name if zone else "", "zone_id": zone_id, "rows": rows})
    return boards


def _notable(gangs: list[Gang], gained: dict[str, Counter[str]]) -> Iterator[dict[str, Any]]:
    for counter, title, deed in NOTABLE:
        best = max((gained[gang.key][counter] for gang in gangs), default=0)
        tied = [gang for gang in gangs if gained[gang.key][counter] == best]
        if best > 0 and len(tied) <= 2:
            text = f"{' and '.join(gang.name for gang in tied)} {deed.format(best)}"
            text += " each." if len(tied) > 1 else "."
            yield {"title": title, "gangs": [_gang(gang) for gang in tied], "text": text}


def _unprinted(campaign: Campaign) -> list[tuple[Side, str]]:
    """A story written after its battle was in the paper goes in the next one."""
    sides = Side.objects.filter(battle__campaign=campaign, battle__stage=Battle.Stage.APPROVED)
    written = sides.exclude(Q(story="", threat="", obituary="")).select_related("gang")
    found = list(written)
    return [
        (side, kind)
        for kind in Side.WRITINGS
        for side in found
        if getattr(side, kind) and kind not in side.printed
    ]
