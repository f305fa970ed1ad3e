"""Whether the rows of a file make sense together: the keys and slugs by which they refer."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from typing import Any

from django.utils.translation import gettext

from battles.models import Battle, Challenge
from campaigns.models import Campaign, Import
from campaigns.models.imports import STATEMENT
from campaigns.models.map import PICTURE_SIDE, WHOLE
from campaigns.services.images import is_shrunk
from campaigns.services.setup import LONGEST_CYCLE, time_zones
from campaigns.transfer.parsing import refuse
from campaigns.transfer.reading import YEARS, check_shape, explain
from campaigns.transfer.rows import Row, RowList, Rows
from campaigns.transfer.shapes import PAPER
from campaigns.transfer.tables import MOST_WAITING
from gangs.models import COLOURS, EMBLEMS
from gangs.text import one_line
from rules.dice import parse
from rules.engine import effects
from rules.engine.reports import SideReport, check_sides
from rules.errors import Invalid
from rules.games.catalogue import FORMATS

FARTHEST_LANDMARK = 500


def check(rows: Rows) -> None:
    [campaign] = rows["campaign"]
    for check_part in (
        *(_campaign, _gangs, _ledger, _battles, _orders, _fixtures, _nights, _map),
        *(_newsletters, _pictures, _pages, _imports),
    ):
        check_part(rows, campaign)


def _require_known(row: Row, what: str, values: Iterable[Any], known: Collection[Any]) -> None:
    for value in values:
        if value not in known:
            raise row.fault(f"there is no {what} “{str(value)[:60]}”")


def _require(row: Row, holds: object, cause: str) -> None:
    if not holds:
        raise row.fault(cause)


def _keys(rows: Rows, name: str) -> set[str]:
    return {row.key for row in rows[name]}


def _require_key_pattern(rows: RowList, pattern: str, example: str) -> None:
    for row in rows:
        _require(row, re.fullmatch(pattern, row.key), f"“key” must be like “{example}”")


def _require_numbered_keys(rows: RowList, letter: str) -> None:
    """The next row's key is made by counting, and must be free."""
    for number, row in enumerate(rows, 1):
        _require(row, row.key == f"{letter}{number}", f"“key” must be “{letter}{number}”")


def _require_known_events(
    row: Row, events: Iterable[dict[str, Any]], known: Collection[str]
) -> None:
    _require_known(row, "event", [event["slug"] for event in events], known)


def _slugs(rows: Rows, kind: str) -> dict[int, set[str]]:
    """For each set of rules, which is too slow to load for every row that pins it."""
    return {row.id: set(getattr(row.data, kind)) for row in rows["rules"]}


def _campaign(rows: Rows, campaign: Row) -> None:
    rules, cycles = campaign.snapshot.data, rows["cycles"]
    _require_known(campaign, "format", [campaign.format], FORMATS)
    game_format = FORMATS[campaign.format]
    for row in rows["rules"]:
        _require(
            row,
            row.data.slug == game_format.game.slug,
            f"these are not rules for {game_format.name}",
        )
    _require_known(campaign, "counter", game_format.standings.columns, rules.counter)
    _require_known(campaign, "time zone", [campaign.timezone], time_zones())
    _require_known(campaign, "phase", campaign.schedule, rules.phase)
    length, status = len(campaign.schedule), campaign.status
    _require(campaign, 1 <= campaign.cycle_days <= LONGEST_CYCLE, "“cycle_days” is out of range")
    _require(
        campaign, max(1, campaign.cycle) <= length <= 200, "“schedule” does not fit its Cycles"
    )
    is_unstarted, is_paused = status == Campaign.Status.SETUP, status == Campaign.Status.PAUSED
    _require(campaign, is_unstarted == (not campaign.cycle), "“status” does not fit “cycle”")
    _require(campaign, is_paused == bool(campaign.paused_at), "“status” does not fit “paused_at”")
    if [cycle.number for cycle in cycles] != list(range(1, campaign.cycle + 1)):
        raise refuse(f"“cycles” must have each Cycle up to number {campaign.cycle}, in order.")
    for row in chain([campaign], rows["zones"], rows["gangs"], cycles):
        is_tidy = row.name and one_line(row.name, "name", len(row.name)) == row.name
        _require(row, is_tidy, "“name” must be one line of text")
    for row in rows["events"]:
        _require_known_events(row, [row.details], rules.event)


def _gangs(rows: Rows, campaign: Row) -> None:
    _require_key_pattern(rows["zones"], "z[1-9][0-9]{0,5}", "z1")
    _require_key_pattern(rows["gangs"], "g[1-9][0-9]{0,5}", "g1")
    for gang in rows["gangs"]:
        _require_known(gang, "House", [gang.house], campaign.snapshot.data.house)
        _require_known(gang, "colour", [gang.colour], COLOURS)
        _require_known(gang, "emblem", [gang.emblem], EMBLEMS)
        zone = gang.zone.key if gang.zone else ""
        _require(gang, gang.zone_key == zone, "“zone_key” is not the key of its Zone")


def _ledger(rows: Rows, campaign: Row) -> None:
    """That the figures add up is left to the replay."""
    _require_key_pattern(rows["holdings"], "[-a-zA-Z0-9_]+", "o1-g1-1")
    gang_keys = {None: None} | {gang.id: gang.key for gang in rows["gangs"]}
    gangs, holdings = set(gang_keys.values()), {"", *_keys(rows, "holdings")}
    for batch in rows["batches"]:
        _require(batch, batch.schema_version == effects.SCHEMA_VERSION, "its version is unknown")
        _require(batch, not batch.undoes or batch.undoes.id < batch.id, "it undoes a later entry")
        _require_known(batch, "gang", [roll["gang"] for roll in batch.rolls], gangs)
    for entry in rows["entries"]:
        _require(entry, "op" in entry.effect, "“effect” has no “op”")
        effect = effects.load(entry.effect)
        subject = (effects.holding_of(effect) or [""])[0]
        is_filed = (effect.gang, subject) == (gang_keys[entry.values["gang"]], entry.holding)
        _require(entry, is_filed, "its effect is about another gang or holding")
        _require_known(entry, "holding", [subject], holdings)
    for roll in rows["rolls"]:
        _require_known(roll, "origin of dice", [roll.origin], ("server", "table"))
        _require(roll, roll.key.count("/") > 1, "“key” is not that of a roll")
        _require(roll, _fit(roll.dice, roll.faces), "“dice” does not fit “faces”")


def _fit(dice: str, faces: list[int]) -> bool:
    try:
        return not dice or not parse(dice).as_digits or len(faces) == 2
    except Invalid:
        return False


def _battles(rows: Rows, campaign: Row) -> None:
    _require_numbered_keys(rows["battles"], "b")
    sides, stakes = defaultdict(list), {"", *_keys(rows, "holdings")}
    for side in rows["sides"]:
        sides[side.battle.id].append(SideReport(side.gang.key, side.result))
    described = {step.battle.id for step in rows["steps"] if step.result}
    sources = {b.source: b.id for b in rows["batches"] if b.source.startswith("battle:")}
    scenarios, events = _slugs(rows, "scenario"), _slugs(rows, "event")
    if sum(battle.stage in Battle.WAITING for battle in rows["battles"]) > MOST_WAITING:
        raise refuse(
            gettext("A campaign file has at most %(most_waiting)s reports waiting.")
            % {"most_waiting": MOST_WAITING}
        )
    for battle in rows["battles"]:
        try:
            check_sides(sides[battle.id], roles=False)
        except Invalid as refusal:
            raise battle.fault(refusal.message) from None
        pairing = " ".join(sorted(side.gang for side in sides[battle.id]))
        _require(battle, battle.pairing == pairing, "“pairing” is not the keys of its sides")
        _require(battle, battle.id in described, "no step of its history gives its result")
        _require(battle, battle.played_on.year in YEARS, "“played_on” is out of range")
        is_entered = battle.stage in (Battle.Stage.APPROVED, Battle.Stage.VOID)
        is_filed = battle.values["batch"] == sources.get(f"battle:{battle.key}")
        _require(battle, is_filed and is_entered == bool(battle.batch), "“batch” is not its own")
        _require_known(battle, "scenario", [battle.scenario], scenarios[battle.snapshot.id])
        _require_known(battle, "stake", [battle.stake], stakes)
        _require_known_events(battle, battle.events, events[battle.snapshot.id])


def _orders(rows: Rows, campaign: Row) -> None:
    _require_numbered_keys(rows["orders"], "o")
    events = _slugs(rows, "event")
    for order in rows["orders"]:
        _require_known(order, "kind of order", [order.verb], FORMATS[campaign.format].order_types)
        _require_known_events(order, order.events, events[order.snapshot.id])


def _fixtures(rows: Rows, campaign: Row) -> None:
    _require_numbered_keys(rows["preparations"], "p")
    gangs, stakes = _keys(rows, "gangs"), {"", *_keys(rows, "holdings")}
    for row in rows["preparations"]:
        _require_known(row, "gang", row.pairing.split(" "), gangs)
        _require(row, len(set(row.pairing.split())) > 1, "“pairing” needs two gangs")
    for row in rows["challenges"]:
        keys = sorted({gang.key for gang in (row.challenger, row.opponent) if gang})
        # A larger table names the rest of its gangs only in its pairing.
        rest = set(row.pairing.split()) & gangs if row.table or row.is_paired else set()
        is_whole = row.pairing == " ".join(sorted({*keys, *rest}))
        _require(row, is_whole, "“pairing” is not the keys of its gangs")
        _require(row, len(keys) == 2 or row.state not in Challenge.OPEN, "it has no opponent")
        _require_known(row, "Cycle", [row.cycle], range(1, campaign.cycle + 1))
        _require_known(row, "scenario", [row.scenario], {"", *campaign.snapshot.data.scenario})
        _require_known(row, "stake", [row.stake], stakes)


def _nights(rows: Rows, campaign: Row) -> None:
    _require(campaign, campaign.night_weekday in (None, *range(7)), "“night_weekday” is no weekday")
    for row in rows["nights"]:
        _require(
            row, row.day.year in YEARS and row.usual_day.year in YEARS, "its day is too far off"
        )
    for row in rows["night_tables"]:
        _require(row, row.challenge.opponent, "its challenge has no opponent")


def _map(rows: Rows, campaign: Row) -> None:
    landmarks, places = _keys(rows, "landmarks"), _keys(rows, "holdings") | _keys(rows, "gangs")
    for row in rows["landmarks"]:
        _require_known(row, "place", [row.key], places)
        _require_known(row, "landmark", row.links, landmarks)
        _require(row, row.key not in row.links, "it is linked to itself")
        _require(row, max(abs(row.q), abs(row.r)) <= FARTHEST_LANDMARK, "it is off the map")
        _require(row, max(row.across or 0, row.down or 0) <= WHOLE, "it is off the picture")
    for row in rows["map_picture"]:
        _require(row, re.fullmatch("[0-9a-f]{32}", row.digest), "“digest” must be 32 hex digits")
        is_whole = is_shrunk(row.data, row.width, row.height, PICTURE_SIDE)
        _require(row, is_whole, "it is not a JPEG of that size")


def _newsletters(rows: Rows, campaign: Row) -> None:
    for number, row in enumerate(rows["newsletters"], 1):
        _require(row, row.number == number, f"“number” must be {number}")
        _require(row, row.sent_at or number == len(rows["newsletters"]), "only the last is unsent")
        try:
            if row.sent_at or row.content:
                check_shape(PAPER, row.content)
        except ValueError as error:
            raise row.fault(f"“content” {explain(error)}") from None
    for row in rows["press_day"]:
        _require_known(row, "hour", [row.hour], range(24))


def _pictures(rows: Rows, campaign: Row) -> None:
    for row in rows["pictures"]:
        _require(row, re.fullmatch("[0-9a-f]{32}", row.digest), "“digest” must be 32 hex digits")
        _require(row, is_shrunk(row.data, row.width, row.height), "it is not a JPEG of that size")
        _require(row, row.gang or not (row.battle or row.fighter), "it has no “gang”")
        _require(row, not (row.battle and row.fighter), "it has both “battle” and “fighter”")
    badges = {
        (row.gang.id, row.digest)
        for row in rows["pictures"]
        if row.gang and not (row.battle or row.fighter)
    }
    for gang in rows["gangs"]:
        _require(gang, not gang.badge or (gang.id, gang.badge) in badges, "its emblem is missing")


def _pages(rows: Rows, campaign: Row) -> None:
    for row in rows["pages"]:
        _require(row, re.fullmatch("[-a-z0-9_]+", row.slug), "“slug” must be like “house-rules”")
        _require(row, row.title.strip() and row.text.strip(), "it needs a “title” and a “text”")


def _imports(rows: Rows, campaign: Row) -> None:
    for row in rows["imports"]:
        if row.stage in (Import.Stage.DRAFT, Import.Stage.WAITING):
            _require(row, row.gang, "it has no “gang”")
            try:
                check_shape(STATEMENT, row.stated)
            except ValueError as error:
                raise row.fault(f"“stated” {explain(error)}") from None
