"""Munda Manager's JSON: a campaign's gangs with their figures, or one gang with its fighters."""

from collections import Counter, defaultdict
from dataclasses import replace

from gangs.readers import limits, records, values
from gangs.readers.limits import refusal
from gangs.readers.records import Record
from rules.errors import Invalid
from rules.imports.statement import (
    JSON_EDITION,
    StatedFighter,
    StatedGang,
    StatedTerritory,
    Statement,
    Status,
)

_BATTLES_EXPORTED = 100
_PREFIX = "mundamanager:"
_STATUSES: dict[str, Status] = {
    "killed": "dead",
    "retired": "retired",
    "enslaved": "retired",
    "captured": "captured",
    "recovery": "recovery",
}


def gang_from_json(data: object) -> Statement:
    whole = Record(data, "The file", [], escaped=False)
    if not isinstance(whole.data.get("fighters"), list):
        raise refusal(f"The gang has no list of fighters. {records.AGAIN}")
    stash = list(whole.each("stash_items"))
    gang = replace(
        _gang(whole.child("gang"), "", {}),
        fighters=[_fighter(each) for each in whole.each("fighters", limits.FIGHTERS)],
        stash=[each.need("name", values.name) for each in stash],
        stash_value=sum(each.get("cost", values.number) or 0 for each in stash),
        lists_stash="stash_items" in whole.data,
    )
    return Statement("Munda Manager gang", [gang], warnings=whole.warnings, ruleset=JSON_EDITION)


def _fighter(fighter: Record) -> StatedFighter:
    """The cost counts their gear, which is not listed."""
    flagged = (_STATUSES[key] for key in _STATUSES if _is_set(fighter, key))
    return StatedFighter(
        name=fighter.name("name") or "Nameless",
        type=fighter.name("type"),
        cost=fighter.need("cost", values.number),
        source_id=fighter.name("id"),
        xp=fighter.get("xp", values.number) or 0,
        takedowns=fighter.get("kills", values.number) or 0,
        status=next(flagged, "active"),
        given=["xp", "takedowns", "status"],
    )


def _is_set(record: Record, key: str) -> bool:
    return record.text(key).casefold() in ("true", "1")


def from_json(data: object) -> Statement:
    campaign = Record(data, "The campaign", [], escaped=False)
    held: defaultdict[str, dict[str, StatedTerritory]] = defaultdict(dict)
    for entry in campaign.each("available_territories", limits.ROWS):
        held[entry.name("gang_id")] |= _territory(entry)
    unclaimed = list(held.pop("", {}).values())
    results = _results(campaign)
    gangs: dict[str, StatedGang] = {}
    for member in campaign.each("members"):
        player = member.child("user_info").name("username")
        member.place = f"Player {player}" if player else member.place
        entries = list(member.each("gangs"))
        if not entries:
            campaign.warnings.append(f"{member.place} has no gang, and is left out.")
        for entry in entries:
            key = entry.name("id")
            if key in gangs:
                entry.warn(f"{gangs[key].name} is listed twice, and read once")
                continue
            gang = _gang(entry, player, held.pop(key, {}))
            if results:
                record = {name: results[key, name] for name in ("wins", "draws", "losses")}
                gang = replace(gang, figures={**gang.figures, **record})
            gangs[key or f"#{len(gangs)}"] = gang
            limits.GANGS.check(len(gangs))
    if not gangs:
        raise refusal("This Munda Manager campaign has no gangs yet.")
    for place in (place for places in held.values() for place in places.values()):
        campaign.warnings.append(f"{place.name} is unclaimed, as its holder is not in the file.")
        unclaimed.append(place)
    return Statement(
        "Munda Manager campaign",
        list(gangs.values()),
        unclaimed=unclaimed,
        warnings=campaign.warnings,
        ruleset=JSON_EDITION,
    )


def _gang(gang: Record, player: str, held: dict[str, StatedTerritory]) -> StatedGang:
    name = gang.place = gang.need("name", values.name)
    figures = gang.figures("rating", "wealth", "credits", "reputation")
    for resource in gang.each("resources"):
        key = values.slug(resource.name("resource_name", "name"))
        quantity = resource.get("quantity", values.balance)
        if key and key not in figures and quantity is not None:
            figures[key] = quantity
        else:
            resource.warn(
                f"{values.quoted(key)} needs a quantity and a name of its own, so it is left out"
            )
    own: dict[str, StatedTerritory] = {}
    for entry in gang.each("territories"):
        own |= _territory(entry)
    # Without ids, the two lists can only be matched by name.
    nameless = Counter(place.name for key, place in own.items() if key not in held)
    for key, place in held.items():
        if key not in own:
            nameless[place.name] -= 1
            if nameless[place.name] < 0:
                own[key] = place
    if gang.get("territory_count", values.number) not in (None, len(own)):
        gang.warn(
            f"the file states {gang.text('territory_count')} territories, but lists {len(own)}"
        )
    if (status := gang.name("status").casefold()) not in ("", "accepted"):
        gang.warn(f"its place in the campaign is {values.quoted(status)}, not accepted")
    return StatedGang(
        name=name,
        house=gang.name("type"),
        source_id=_PREFIX + gang.name("id") if gang.name("id") else "",
        figures=figures,
        territories=list(own.values()),
        player=player,
        colour=gang.get("colour", values.colour) or "",
    )


def _territory(entry: Record) -> dict[str, StatedTerritory]:
    if not (name := entry.name("name", "territory_name")):
        entry.warn("it has no name, so it is left out")
        return {}
    ruined = _is_set(entry, "ruined")
    return {entry.name("id") or entry.place: StatedTerritory(name, ruined=ruined)}


def _results(campaign: Record) -> Counter[tuple[str, str]]:
    """Each gang's wins, draws and losses. What the battles earned is in its figures already."""
    results: Counter[tuple[str, str]] = Counter()
    battles = list(campaign.each("battle_logs", limits.ROWS))
    for battle in battles:
        try:
            if isinstance(text := battle.data.get("participants"), str) and text:
                battle.data["participants"] = records.from_json(text)
            winners = {gang.name("id", "gang_id") for gang in battle.each("winners")}
            winners = (winners or {battle.child("winner").name("id")}) - {""}
            sides = {side.name("gang_id") for side in battle.each("participants")}
            sides |= {battle.child(role).name("id") for role in ("attacker", "defender")}
        except Invalid:
            battle.warn("its gangs cannot be read, so its result is not counted")
            continue
        for gang in (sides | winners) - {""}:
            results[gang, "wins" if gang in winners else "losses" if winners else "draws"] += 1
    if len(battles) >= _BATTLES_EXPORTED:
        campaign.warnings.append(
            f"Munda Manager exports only the newest {_BATTLES_EXPORTED} battles, "
            "so wins, draws and losses may be too low."
        )
    return results
