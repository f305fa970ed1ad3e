"""A campaign's standings, battles and rosters as CSV and xlsx."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import get_args

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy

from battles.models import Battle
from battles.queries.battles import battles_of
from campaigns.models import Campaign
from campaigns.queries import maps, standings
from campaigns.queries.events import new_resolution
from campaigns.queries.invitations import awaited
from gangs.models import Gang
from gangs.queries import world_of
from gangs.readers.values import written
from rules.engine.resolution import Resolution
from rules.formats.rosters import Card, Gear, Rosters
from rules.imports.statement import Status

Cell = str | int | date | None
Row = Sequence[Cell]

UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
FORMULA = re.compile(r"""(^|;)(?='*[ "]*[=+\-@＝＋－＠])""")
"""Where a formula could begin. Some spreadsheets split at a semicolon, even between quotes."""
GUARDED = re.compile(r"""(^|;)(?='+[ "]*[=+\-@＝＋－＠])""")
"""An import takes one apostrophe from there, so text that has its own needs another."""
WIDEST = 50


def _standings(campaign: Campaign) -> Iterator[Row]:
    game_format, rules, gangs = campaign.game_format, campaign.rules, standings.ranked(campaign)
    counters = list(
        dict.fromkeys(
            [*game_format.standings.columns, *(counter.slug for counter in rules.counters)]
        )
    )
    places = {p.gang: p for _, table in standings.by_zone(campaign, gangs) for p in table}
    ranks = {gang: place.rank for gang, place in places.items()}
    players = {each.gang_id: str(each) for each in awaited(campaign)}
    grouping = [game_format.standings.grouping] if game_format.standings.grouping else []
    names = [rules.counter[slug].name for slug in counters]
    yield ["Rank", "Gang", "House", "Player", *grouping, *names, "Status"]
    for gang in [*ranks, *(gang for gang in gangs if gang not in ranks)]:
        state = places[gang].state if gang in places else gang.state
        yield [
            ranks.get(gang),
            gang.name,
            rules.house[gang.house].name,
            gang.player.first_name if gang.player else players.get(gang.pk),
            *[gang.zone.name if gang.zone else None for _ in grouping],
            *[state[slug] for slug in counters],
            "Retired"
            if gang.retired
            else "Adversary"
            if gang.arbitrated
            else game_format.standings.label(state),
        ]


def _battles(campaign: Campaign) -> Iterator[Row]:
    """One row for each side, so that any number can fight and a column can be summed."""
    places = maps.place_names(campaign)
    yield [
        *(
            "Battle",
            "Date",
            campaign.game_format.labels.cycle,
            "Scenario",
            "Status",
            "Gang",
            "Result",
        ),
        *("Against", "Rating before", "Attacked", "Bottled out", "Stake", "Story"),
    ]
    for battle in battles_of(campaign).exclude(stage=Battle.Stage.WITHDRAWN).reverse():
        about = battle.order, battle.played_on, battle.cycle.number, battle.scenario_rules.name
        for side in battle.sides.all():
            yield [
                *about,
                battle.status.capitalize(),
                side.gang.name,
                side.get_result_display(),
                ", ".join(gang.name for gang in battle.gangs if gang != side.gang),
                side.rating,
                "Yes" if side.attacker else "No",
                "Yes" if side.bottled else "No",
                places.get(battle.stake),
                side.story,
            ]


def _rosters(campaign: Campaign) -> Iterator[Row]:
    """As approved, like the standings."""
    gangs = list(campaign.gangs.filter(tracking=Gang.Tracking.ROSTER).order_by("name"))
    uses = Counter(gang.name.casefold() for gang in gangs)
    # A retired gang's name can be taken again, and two rosters must not read as one.
    names = {
        gang.key: f"{gang.name} (retired, {gang.key})"
        if gang.retired and uses[gang.name.casefold()] > 1
        else gang.name
        for gang in gangs
    }
    resolution = new_resolution(campaign, world_of(campaign.pk, gangs))
    if campaign.game_format.rosters:
        yield from roster_rows(resolution, campaign.game_format.rosters, names)


def roster_rows(
    resolution: Resolution, rosters: Rosters, names: Mapping[str, str]
) -> Iterator[Row]:
    """Each gang's stash follows its fighters. `names` gives the gangs' names by their keys."""
    stats = rosters.characteristics(resolution)
    yield [
        *("Gang", "House", "Name", "Type", "Status", "Cost", "XP", *stats, "Equipment", "Skills"),
        *("Injuries", "Advancements", "Battles", "Takedowns", "Notes"),
    ]
    for gang, name in names.items():
        about = name, resolution.rules.house[resolution[gang].house].name
        roster = rosters.exported(resolution, gang)
        for card in (*roster.fighters, *roster.gone):
            yield [*about, *_fighter(card, stats)]
        if roster.stash:
            worth, blanks = sum(item.value for item in roster.stash), [None] * len(stats)
            yield [*about, "Stash", None, None, worth, None, *blanks, _list(roster.stash)]


def _fighter(card: Card, stats: Sequence[str]) -> Row:
    profile = {s.short: int(s.value) if s.value.isdecimal() else s.value for s in card.stats}
    return [
        *(card.name, card.role, _status(card), card.cost, card.xp),
        *map(profile.get, stats),
        _list(card.gear),
        written(name for name, _ in card.skills),
        written(card.injuries),
        *(card.advancements, card.battles, card.takedowns, card.notes),
    ]


def _status(card: Card) -> str:
    """A word that an import reads, and then the details."""
    status = (
        card.status if card.status in get_args(Status) else "retired" if card.is_gone else "active"
    )
    return status.capitalize() + (f": {card.condition}" if card.condition else "")


def _list(gear: Sequence[Gear]) -> str:
    return written(item.name for item in gear)


@dataclass(frozen=True)
class Sheet:
    title: Promise
    about: Promise
    make: Callable[[Campaign], Iterator[Row]]

    def rows(self, campaign: Campaign) -> list[Row]:
        """All of one width, with each text on one line."""
        rows = [[_tidy(cell) for cell in row] for row in self.make(campaign)]
        return [row + [None] * (len(rows[0]) - len(row)) for row in rows]


def _tidy(cell: Cell) -> Cell:
    return UNPRINTABLE.sub(" ", cell).strip() or None if isinstance(cell, str) else cell


SHEETS = {
    "standings": Sheet(
        gettext_lazy("Standings"), gettext_lazy("Every gang and its figures."), _standings
    ),
    "battles": Sheet(
        gettext_lazy("Battles"), gettext_lazy("One row for each side of each battle."), _battles
    ),
    "rosters": Sheet(
        gettext_lazy("Rosters"),
        gettext_lazy("Every fighter and stash that is kept here."),
        _rosters,
    ),
}


def as_csv(sheet: Sheet, campaign: Campaign) -> bytes:
    """The byte-order mark is how Excel knows that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row]
        for row in sheet.rows(campaign)
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(sheet: Sheet, campaign: Campaign) -> bytes:
    # Imported late, as it is large and seldom used.
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book, file = Workbook(), io.BytesIO()
    page = book.worksheets[0]
    page.title, page.freeze_panes = str(sheet.title), "A2"
    for row in sheet.rows(campaign):
        page.append(list(row))
    for column in page.columns:
        column[0].font = Font(bold=True)
        width = max(len(str(cell.value or "")) for cell in column)
        page.column_dimensions[column[0].column_letter].width = min(WIDEST, width + 4)  # type: ignore[union-attr]
        for cell in column:
            if isinstance(cell.value, str):
                cell.value = GUARDED.sub(r"\1'", cell.value)
                # The prefix keeps it text even after someone edits the cell.
                cell.data_type, cell.quotePrefix = "s", True
    page.auto_filter.ref = page.dimensions
    book.save(file)
    return file.getvalue()


KINDS = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "xlsx": (as_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
