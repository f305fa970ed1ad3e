"""Who took part in a battle, within what its scenario allows."""

import re
from collections.abc import Collection, Sequence

from rules.data.scenarios import Crew
from rules.engine.asking import Asker
from rules.engine.questions import keys_in
from rules.games.necromunda.roster.fighters import Fighter

DEEDS = re.compile(r"rallied|mentored|feat-[0-9]+")
"""The questions, asked after the crew, whose answers name fighters who must have been there."""


def selectable(rule: Crew, fit: Sequence[Fighter]) -> list[Fighter]:
    """Those who can fill the crew's places. Beasts follow their owners, and take no place."""
    pool = [each for each in fit if each.rank not in ("beast", "hanger-on", *rule.besides)]
    return [each for each in pool if not rule.ranks or each.rank in rule.ranks]


def with_beasts(crew: Sequence[Fighter], fit: Sequence[Fighter]) -> list[Fighter]:
    owners = {each.key for each in crew}
    return [*crew, *(f for f in fit if f.rank == "beast" and f.state.text("owner") in owners)]


def most_fielded(rule: Crew, fit: Sequence[Fighter]) -> int:
    """How many of these could have fought, leaving out beasts and hangers-on."""
    places = len(selectable(rule, fit))
    if rule.limits and not rule.reinforcements:
        places = min(places, rule.limits[1])
    return places + sum(each.rank in rule.besides for each in fit)


def _default(rule: Crew, fit: Sequence[Fighter], named: Collection[Fighter]) -> list[Fighter]:
    """Whoever is more likely than not to have fought."""
    pool = selectable(rule, fit)
    certain = [f for f in fit if f.rank != "beast" and (f in named or f.rank in rule.besides)]
    others = [each for each in pool if each not in named]
    if rule.limits and not rule.reinforcements:
        places = max(0, rule.limits[0] - sum(each.rank not in rule.besides for each in certain))
        others = others[:places] if 2 * places > len(others) else []
    return with_beasts([*certain, *others], fit)


def ask(
    own: Asker, rule: Crew, fit: list[Fighter], named: Collection[Fighter], prisoners: list[Fighter]
) -> list[Fighter]:
    """Those `named` elsewhere in the report fought, whatever the answer.

    A gang that fields `prisoners`, who were sold to the Guilders, fields nobody else.
    """
    resolution, able = own.resolution, [*fit, *prisoners]
    name = resolution[str(own.whose)].name
    breaking_out = [each for each in prisoners if each in named]
    deeds = {key for q in own.answers if DEEDS.fullmatch(q) for key in _listed(own.answers[q])}
    known_there = {*named, *(each for each in fit if each.key in deeds)}
    is_limited = rule.limits is not None and len(selectable(rule, fit)) > rule.limits[0]
    crew = own.some(
        "crew",
        f"Who fought for {name}?",
        able,
        breaking_out or _default(rule, fit, known_there),
        forgiving=True,
        minor=not is_limited,
        hint=_hint(rule) if is_limited else "",
    )
    crew = [each for each in able if each in crew or each in named]
    for key in sorted(_listed(own.answers.get("crew")) - {each.key for each in (*able, *named)}):
        known = resolution.world.holdings.get(key)
        who = known.name if known else "A fighter who has not been hired"
        resolution.flags.append(f"{who} could not have fought for {name}, and earns nothing.")
    size = len([each for each in crew if each.rank not in ("beast", *rule.besides)])
    if rule.limits and not any(each in prisoners for each in crew):
        if size > rule.limits[1] and not rule.reinforcements:
            resolution.flags.append(
                f"{name} list {size} fighters, and the scenario's crew is {_size(rule)}."
            )
        elif is_limited and size < (rule.limits[0] if rule.method == "random" else 1):
            resolution.flags.append(
                f"{name} list {size} of a crew of {_size(rule)}. Only those listed earn Experience."
            )
    return crew


def _listed(answer: object) -> set[str]:
    return set(keys_in(",".join(map(str, answer)) if isinstance(answer, list | tuple) else answer))


def _size(rule: Crew) -> str:
    least, most = rule.limits or (0, 0)
    return str(most) if least == most else f"{least} to {most}"


def _hint(rule: Crew) -> str:
    if rule.reinforcements:
        return "Untick any reinforcements who never arrived."
    return f"The scenario's crew is {_size(rule)}. Only those ticked earn Experience for it."
