"""Checks that Necromunda's records name only what exists, and hold all that the rules read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.data.tables import check_table, require_known

if TYPE_CHECKING:
    from rules.games.necromunda.content import FighterType, GangList, Necromunda, Offer

WEAPONS = ("basic", "close-combat", "pistol", "special", "heavy")
MOST_RANKED = 4
FACE_DOWN = "unknown"
SCENARIO_TABLE = "scenarios"
CHOOSERS = {"most-territories": max, "fewest-territories": min}
"""A row of the scenario table is tagged with one of these, or with its scenario."""


def check(rules: Necromunda) -> None:
    if sorted(gang.house for gang in rules.gang_lists) != sorted(rules.house):
        odd = ", ".join(sorted(rules.gang_list.keys() ^ rules.house.keys()))
        raise ValueError(f"Every House needs exactly one gang list: see {odd}.")
    _items(rules)
    for kind in rules.fighter_type.values():
        _fighter_type(rules, kind)
    _beasts(rules)
    for gang in rules.gang_lists:
        _gang_list(rules, gang)
    for place in rules.territories:
        require_known(place.name, "House", rules.house, place.house)
        if unknown := [named for named in place.references() if named not in rules.names]:
            raise ValueError("{}: There is no {} called “{}”.".format(place.name, *unknown[0]))
    cards = [place for place in rules.territories if place.slug != FACE_DOWN]
    if FACE_DOWN in rules.territory and all(card.hidden for card in cards):
        raise ValueError("At least one Territory must stay in the deck.")
    for group in rules.skill_set.values():
        require_known(group.name, "skill", rules.skill, *group.borrows)
    for card in rules.tactics_cards:
        require_known(card.name, "House", rules.house, card.house)
    for row in rules.careers.scenario_table:
        require_known("The scenario table", "scenario", rules.scenario, row.scenario)
    _work_and_events(rules)


def _offers(rules: Necromunda, owner: str, offers: tuple[Offer, ...]) -> None:
    for offer in offers:
        require_known(owner, "item", rules.item, offer.item)
        require_known(owner, "House", rules.house, *offer.houses, *offer.rarity_for)
        require_known(owner, "characteristic", rules.careers.characteristics, *offer.changes)


def _items(rules: Necromunda) -> None:
    weapons, careers = {*rules.item, *WEAPONS}, rules.careers
    for item in rules.items:
        name = item.name
        require_known(name, "weapon", weapons, *item.fits)
        require_known(name, "item", rules.item, *item.excludes)
        require_known(name, "injury", careers.injury, *item.damaged_by)
        require_known(name, "fighter type", rules.fighter_type, item.beast)
        require_known(name, "characteristic", careers.characteristics, *item.changes, *item.offsets)
    _offers(rules, "The Trading Post", rules.trading_post)


def _fighter_type(rules: Necromunda, kind: FighterType) -> None:
    name, stats = kind.name, rules.careers.characteristics
    _offers(rules, name, kind.options)
    require_known(name, "House", rules.house, kind.house, *kind.houses)
    require_known(name, "item", rules.item, *kind.gear)
    require_known(name, f"{name} gear", kind.gear, *(offer.replaces for offer in kind.options))
    require_known(name, "skill", rules.skill, *kind.skills, *kind.starting_extras)
    require_known(name, "skill set", rules.skill_set, *kind.primary, *kind.secondary)
    require_known(name, "power", rules.power, *kind.powers)
    if kind.skill_picks and {bool(picks.chosen) for picks in kind.skill_picks} != {True, False}:
        raise ValueError(f"{name}: give one way of training with a chosen skill, and one without.")
    for profile in kind.profiles:
        require_known(name, "characteristic", stats, *profile)
    if kind.hidden:
        return
    require_known(name, "discipline", {each.discipline for each in rules.powers}, kind.discipline)
    for stat in (each for each in stats.values() if each.usual is None and not each.hidden):
        if any(stat.slug not in profile for profile in kind.profiles):
            raise ValueError(
                f"{name} has no {stat.name}. Put it in the profile, or give it a usual value."
            )


def _beasts(rules: Necromunda) -> None:
    for beast in (rules.fighter_type[item.beast] for item in rules.items if item.beast):
        if any(rules.item[slug].beast for slug in beast.gear):
            raise ValueError(f"{beast.name}: a beast cannot come with a beast of its own.")


def _gang_list(rules: Necromunda, gang: GangList) -> None:
    name = f"The list of {rules.house[gang.house].name}"
    _offers(rules, name, gang.equipment)
    types = [gang.leader, gang.champion, gang.rank_and_file, gang.recruit, *gang.double_six]
    types += [slug for tier in gang.succession for slug in tier if slug != "specialist"]
    if gang.third_arm:
        types.append(gang.third_arm.leader)
    if spawn := gang.spawn:
        types.append(spawn.fighter_type)
        check_table("The Spawn table", "D6", spawn.rows)
        require_known(name, "characteristic", rules.careers.characteristics, *spawn.rows[0].stats)
        if any(row.stats.keys() != spawn.rows[0].stats.keys() for row in spawn.rows):
            raise ValueError(f"{name}: each row of the Spawn table needs the same characteristics.")
    if ranked := gang.ranked_skills:
        require_known(name, "skill set", rules.skill_set, *ranked.barred)
        if ranked.primary + ranked.secondary > MOST_RANKED:
            raise ValueError(f"{name}: a gang ranks {MOST_RANKED} skill sets at most.")
    require_known(name, "fighter type", rules.fighter_type, *types)
    require_known(
        name, "House", rules.house, *gang.counts_as, *gang.legacy.houses if gang.legacy else ()
    )


def _work_and_events(rules: Necromunda) -> None:
    jobs = [*rules.jobs, *(place.job for place in rules.territories if place.job)]
    for source in (rules.law, *rules.houses, *rules.territories, *rules.event.values()):
        jobs += source.jobs
    for event in rules.event.values():
        jobs += event.jobs_for_the_rest
        require_known(event.name, "item", rules.item, *event.wares)
    for job in jobs:
        require_known(job.name, "characteristic", rules.careers.characteristics, job.test)
    table = rules.table.get(SCENARIO_TABLE)
    for row in table.rows if table else ():
        if len(row.tags) != 1:
            raise ValueError(f"{row.name}: a row of the scenario table stands for one scenario.")
        require_known(row.name, "scenario", {*rules.scenario, *CHOOSERS}, *row.tags)
