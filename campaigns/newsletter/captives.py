"""Who is held, and what became of those who no longer are."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils.formats import date_format
from django.utils.text import capfirst

from campaigns.captives import captivities
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import RECORDS, Json, Piece, line, named, sentences
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from gangs.models import Gang
from rules.engine.effects import Remove, Set
from rules.engine.state import MARK, World

Ending = tuple[int, Json]
"""A ledger entry, and the line that tells of it."""


def _line(name: str, gang: Gang, captor: Gang | None, text: str) -> Json:
    return line(f"{named(name)}, of {named(gang)}", text, filter(None, [gang, captor]))


def _ended(name: str, gang: Gang, captor: Gang | None, how: str) -> Json:
    is_said = captor is None or captor.name in how
    held = "" if is_said else f"Was held by {named(captor)}"
    return _line(name, gang, captor, sentences(held, capfirst(how) or "No longer a captive"))


def _held(chronicle: Chronicle) -> Iterator[Json]:
    for each in captivities(Viewer(chronicle.campaign)):
        if each.since and each.day:
            captor = f" by {named(each.captor)}" if each.captor else ""
            text = f"Held{captor} since {date_format(each.day, 'j F')}."
            yield _line(each.captive.name, each.gang, each.captor, text)


def _fighters_fates(chronicle: Chronicle) -> Iterator[Ending]:
    """A captivity that ends in death or a sale has no reason of its own, but the fate has."""
    which = Q(effect__field__in=("captor", "fate")) | Q(effect__old="captured")
    changes = [
        (logged.entry, logged.effect)
        for logged in chronicle.logged_effects(which)
        if isinstance(logged.effect, Set)
    ]
    fates = {(entry, each.key): each.reason for entry, each in changes if each.field == "fate"}
    for entry, each in changes:
        gang, how = chronicle.gang[each.gang], fates.get((entry, each.key), "")
        if each.field == "captor" and each.old and not each.new:
            captor = chronicle.gang.get(str(each.old))
            yield entry, _ended(each.name, gang, captor, each.reason or how)
        elif each.field == "status":
            yield entry, _ended(each.name, gang, None, how)


def _marks_fates(chronicle: Chronicle) -> Iterator[Ending]:
    """Where rosters are kept elsewhere, a mark stands for a captive. The format knows which do."""
    campaign = chronicle.campaign
    latest = {
        logged.effect.holding.key: (logged.entry, logged.effect)
        for logged in chronicle.logged_effects(Q(effect__op="remove", effect__holding__kind=MARK))
        if isinstance(logged.effect, Remove)
    }
    if not latest:
        return
    gangs = {key: gang.state for key, gang in chronicle.gang.items()}
    gone = World(gangs, {key: removal.holding for key, (_, removal) in latest.items()})
    for each in campaign.game_format.captives(new_resolution(campaign, gone, [])):
        entry, removal = latest[each.key]
        how = f"{removal.holding.name}: {removal.reason}" if each.ransom else removal.reason
        gang, captor = chronicle.gang[each.gang], chronicle.gang.get(each.captor)
        yield entry, _ended(each.name, gang, captor, how)


def pieces(chronicle: Chronicle) -> Iterator[Piece]:
    if not chronicle.campaign.game_format.has_captives:
        return
    if lines := list(_held(chronicle)):
        yield Piece("captives", RECORDS, "In captivity", lines=lines)
    if ended := [*_fighters_fates(chronicle), *_marks_fates(chronicle)]:
        lines, facts = [each for _, each in ended], sorted({entry for entry, _ in ended})
        yield Piece("fates", RECORDS, "What became of the captives", lines=lines, facts=facts)
