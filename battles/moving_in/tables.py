"""From a club's tables to one statement of where its campaign stands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from battles.moving_in import places, results
from battles.moving_in.names import GangNames
from battles.moving_in.places import StatedPlace
from battles.moving_in.results import PastResult
from campaigns.models import Campaign
from gangs import clock, readers
from gangs.readers import Sheet
from gangs.readers.cells import Entry, entries
from gangs.readers.fields import fields
from rules.errors import Invalid
from rules.imports.name_matching import loosely
from rules.imports.statement import StatedGang, StatedTerritory, Statement

KINDS = ("gangs", "territories", "results")
MOST_PLACES, MOST_RESULTS = 300, 500


class Table:
    """One of the three, with the meaning of each column. A roster tool's export has none."""

    def __init__(
        self, campaign: Campaign, kind: str, read: Statement | Sheet, chosen: Sequence[str]
    ) -> None:
        self.kind, self.read = kind, read
        self.terms = campaign.game_format.require_importer().terms(campaign.rules)
        known = {"territories": places.FIELDS, "results": results.FIELDS}.get(kind)
        self.known = known or fields("gangs", self.terms)
        self.mapping = chosen or (
            readers.guess(read, self.known) if isinstance(read, Sheet) else []
        )
        self.columns = read.columns(self.mapping) if isinstance(read, Sheet) else []

    def rows(self, warnings: list[str]) -> list[Entry]:
        if not isinstance(self.read, Sheet):
            raise Invalid(_("This is a roster tool's export. Give it as the gangs."), self.kind)
        warnings += self.read.warnings
        return entries(self.read, self.known, self.mapping, warnings)


@dataclass
class Standing:
    """Where a campaign stands, as its club states it."""

    cycle: int
    statement: Statement = field(default_factory=lambda: Statement("Table of gangs"))
    """Its gangs, each with what it holds, and the unclaimed pool."""
    places: list[StatedPlace] = field(default_factory=list)
    results: list[PastResult] = field(default_factory=list)
    warnings: dict[str, list[str]] = field(default_factory=dict)
    """By the kind of table."""
    has_opened: bool = False
    """What the Cycle pays as it opens is in the gangs' figures already."""


def standing_of(
    campaign: Campaign, cycle: int, tables: Sequence[Table], pool: Sequence[str] = ()
) -> Standing:
    """`pool` names more unclaimed territories than the tables do. Gangs come first in `tables`."""
    if not 1 <= cycle <= len(campaign.schedule):
        message = _("Choose a Cycle from 1 to %(last)s.") % {"last": len(campaign.schedule)}
        raise Invalid(message, "cycle")
    found = Standing(cycle)
    for table in tables:
        try:
            _take(campaign, found, table, found.warnings.setdefault(table.kind, []))
        except Invalid as refusal:
            raise Invalid(refusal.message, table.kind) from None
    gangs, held = (
        _with_those_here(campaign, found.statement.gangs),
        dict[str, list[StatedTerritory]](),
    )
    for place in found.places:
        held.setdefault(place.holder, []).append(StatedTerritory(place.kind))
    unclaimed = [*held.get("", found.statement.unclaimed), *map(StatedTerritory, pool)]
    gangs = [replace(gang, territories=held.get(gang.name, gang.territories)) for gang in gangs]
    if len(unclaimed) + sum(len(gang.territories) for gang in gangs) > MOST_PLACES:
        message = _("Bring at most %(most)s territories.") % {"most": MOST_PLACES}
        raise Invalid(message, "territories")
    found.statement = replace(found.statement, gangs=gangs, unclaimed=unclaimed, warnings=())
    return found


def _with_those_here(campaign: Campaign, stated: Sequence[StatedGang]) -> list[StatedGang]:
    """Gangs that were founded here keep their names, and are listed even if no table has them."""
    left, found = list(stated), []
    for gang in campaign.gangs.filter(retired=False).select_related("player").order_by("pk"):
        same = [each for each in left if each.source_id and each.source_id == gang.source_id]
        same = same or [each for each in left if loosely(each.name) == loosely(gang.name)]
        own = left.pop(left.index(same[0])) if same else StatedGang(gang.name, "")
        house = campaign.rules.house[gang.house].name
        found.append(replace(own, name=gang.name, house=house, player=own.player or gang.played_by))
    return found + [replace(each, name=each.name[:60].strip()) for each in left]


def _take(campaign: Campaign, found: Standing, table: Table, warnings: list[str]) -> None:
    importer, terms = campaign.game_format.require_importer(), table.terms
    if table.kind == "gangs":
        read = table.read
        if isinstance(read, Sheet):
            read = readers.interpret(read, "gangs", table.mapping, terms)
        importer.check(campaign.rules, read)
        found.statement = read
        warnings += read.warnings
        return
    gangs = _with_those_here(campaign, found.statement.gangs)
    names, rows = GangNames((g.name, g.player, g.house) for g in gangs), table.rows(warnings)
    if table.kind == "territories":
        found.places = places.read(rows, names, terms.territories)
    elif len(rows) > MOST_RESULTS:
        raise Invalid(_("Bring at most %(most)s results.") % {"most": MOST_RESULTS})
    else:
        cycles = [campaign.cycle_name(number) for number in range(1, found.cycle + 1)]
        found.results = results.read(rows, names, cycles, campaign.day_of(clock.now()), warnings)
    if not (found.places if table.kind == "territories" else found.results):
        raise Invalid(" ".join([_("No row could be read. Check the columns."), *warnings[:3]]))
