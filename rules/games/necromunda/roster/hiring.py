"""Who may join a gang, and bringing them in."""

from collections.abc import Sequence
from typing import Any
from zlib import crc32

from rules.data.tables import on_offer
from rules.engine.order_handling import LONGEST_NAME, OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, tally
from rules.games.necromunda.content import FighterType, Offer, Profile
from rules.games.necromunda.roster import fates, fighters, skills
from rules.games.necromunda.roster.fighters import HIRED, MEMBERS, gang_list, roster, rules_of
from rules.games.necromunda.trade import market, recruiting_fund


def hireable(resolution: Resolution, gang: str) -> list[FighterType]:
    house = resolution[gang].house
    return [
        kind
        for kind in on_offer(rules_of(resolution).fighter_types)
        if kind.rank not in ("beast", "spawn")
        and (kind.house == house if kind.house else house in (kind.houses or [house]))
    ]


def suggest_name(resolution: Resolution, gang: str, kind: FighterType) -> str:
    """The same on every resolution, so that a preview shows the name that will be given."""
    if kind.named:
        return kind.name[:LONGEST_NAME]
    names, known = gang_list(resolution, gang).names, fighters.everyone(resolution, gang)
    taken = {each.name for each in known}
    seed = crc32(f"{resolution[gang].key}{resolution[gang].house}{len(known)}".encode())
    stem = kind.name
    if kind.rank != "beast" and names.given:
        used = {name.partition(" ")[0] for name in taken}
        given = [name for name in names.given if name.partition(" ")[0] not in used]
        stem = (given or names.given)[seed % len(given or names.given)]
        if names.nicknames and (kind.rank in fighters.OFFICERS or not given):
            stem += f" {names.nicknames[seed // len(names.given) % len(names.nicknames)]}"
    stem = stem[: LONGEST_NAME - 5]
    numbered = (f"{stem} {n}" for n in range(2, len(known) + 2))
    return next(name for name in (stem, *numbered) if name not in taken)


def balance(resolution: Resolution, gang: str) -> tuple[int, int]:
    """The rank and file, and the other members whom they must at least equal."""
    members = roster(resolution, gang, *MEMBERS)
    troops = sum(fighters.is_rank_and_file(resolution, gang, each.kind) for each in members)
    return troops, len(members) - troops


def champions(resolution: Resolution, gang: str) -> tuple[int, int]:
    rules = gang_list(resolution, gang)
    held = sum(
        fighters.is_champion(resolution, gang, each.kind) for each in roster(resolution, gang)
    )
    return held, rules.champions.at(resolution[gang]["reputation"])


def advice(resolution: Resolution, gang: str) -> list[tuple[bool, str]]:
    rules, types = gang_list(resolution, gang), rules_of(resolution).fighter_type
    (troops, others), (held, most) = balance(resolution, gang), champions(resolution, gang)
    kept, room = fates.retinue(resolution, gang)
    return [
        (len(roster(resolution, gang, "leader")) == 1, "One Leader"),
        (held <= most, f"{types[rules.champion].name}s: {held} of {most} at most"),
        (
            troops >= others,
            f"{types[rules.rank_and_file].name}s: {troops}, and at least {others} needed",
        ),
        (len(kept) <= room, f"Hangers-on and brutes: {len(kept)} of {room} at most"),
    ]


def objection(
    resolution: Resolution, gang: str, kind: FighterType, is_old_hand: bool = False
) -> str:
    """At founding the rank and file may come last, so their number is only advice."""
    rules, founding = gang_list(resolution, gang), fighters.is_founding(resolution, gang)
    present = [each for each in roster(resolution, gang) if not each.state.text("boon")]
    if (barred := resolution.modifier(gang, "no_recruits")[1]) and (
        kind.rank in HIRED or not founding
    ):
        return f"{barred}: there is nobody to hire."
    if kind.most and sum(each.kind is kind for each in present) >= kind.most:
        return f"A gang can have only {kind.most} of those."
    if kind.rank == "leader" and any(each.rank == "leader" for each in present):
        return "A gang has one Leader."
    if kind.rank == "leader" and fates.heirs(resolution, gang):
        return "The new Leader comes from within the gang."
    if (
        kind.rank == "leader"
        and founding
        and not is_old_hand
        and _has_heir_waiting(resolution, gang)
    ):
        return "The Leader is a Champion of the old gang."
    held, most = champions(resolution, gang)
    if fighters.is_champion(resolution, gang, kind) and held >= most:
        return f"At this Reputation a gang can have only {most} {kind.name}s."
    troops, others = balance(resolution, gang)
    outranks = kind.rank in MEMBERS[1:] and not fighters.is_rank_and_file(resolution, gang, kind)
    if outranks and others >= troops and not founding:
        name = rules_of(resolution).fighter_type[rules.rank_and_file].name
        return f"Hire more {name}s first: they must make up at least half the gang."
    kept, room = fates.retinue(resolution, gang)
    if kind.rank in ("hanger-on", "brute") and len(kept) >= room:
        return f"No room for a hanger-on or a brute: this Reputation supports {room or 'none'}."
    if kind.rank in HIRED and "extra_hunter" not in kind.perks:
        limit = rules_of(resolution).hired_gun_limits.get(kind.rank)
        hired = sum(f.rank == kind.rank and not f.perk("extra_hunter") for f in present)
        if limit is not None and hired >= limit:
            return f"A gang can hire only {limit} of those at a time."
    harvest, cause = resolution.modifier(gang, "juve_harvest")
    if harvest and kind.rank == "juve" and not founding:
        return f"{cause}: there are no Juves to be had."
    return ""


def _has_heir_waiting(resolution: Resolution, gang: str) -> bool:
    known = fighters.everyone(resolution, gang)
    return any(each.fate == fighters.WAITING and each.rank == "champion" for each in known)


def enlist(
    resolution: Resolution,
    gang: str,
    kind: FighterType,
    reason: str,
    name: str = "",
    profile: Profile | None = None,
    options: Sequence[Offer] = (),
    **fields: Any,
) -> str:
    """Add a fighter with the gear that comes with them, which adds nothing to their cost."""
    rules = rules_of(resolution)
    fields = {"worth": kind.cost, "profile": profile or kind.profiles[0]} | fields
    fields |= {tally("skill", slug): 1 for slug in (*kind.skills, *kind.powers)}
    fields |= {"skill_owed": kind.starting_skill, "hired_for": kind.cost}
    fields |= {"third_arm": 1} if kind.third_arm == "always" else {}
    key = resolution.add(
        gang, FIGHTER, kind.slug, name or suggest_name(resolution, gang, kind), reason, **fields
    )
    gear = [(slug, 0) for slug in kind.gear]
    for option in options:
        place = gear.index((option.replaces, 0)) if option.replaces else len(gear)
        gear[place : place + 1] = [(option.item, option.cost)]
        for stat, steps in option.changes.items():
            resolution.count(key, tally("raised" if steps > 0 else "lowered", stat), abs(steps))
    weapon = None
    for slug, value in gear:
        item = rules.item[slug]
        if item.beast:
            enlist(resolution, gang, rules.fighter_type[item.beast], reason, worth=0, owner=key)
            continue
        held = {"bearer": key, "came_with": key, "value": value, "fitted": item.fits and weapon}
        added = resolution.add(gang, ITEM, slug, item.name, "", **held)
        weapon = added if item.slots else weapon
    return key


def free_because(resolution: Resolution, gang: str, kind: FighterType) -> str:
    """The event that may send this hired gun for nothing."""
    plain = kind.rank == "bounty-hunter" and not kind.named
    return resolution.modifier(gang, "free_hunter")[1] if plain else ""


def hire(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    rules = rules_of(resolution)
    kinds = {kind.slug: kind for kind in hireable(resolution, gang)}
    kind = context.need(kinds.get(context.order.subject), "This gang cannot hire that.")
    own = gang_list(resolution, gang)
    name = context.name(suggest_name(resolution, gang, kind), minor=True)
    stats, stated = on_offer(rules.careers.stats), rules.careers.stated
    profiles = {
        str(n): " ".join(f"{s.short} {stated(s.slug, profile)}{s.suffix}" for s in stats)
        for n, profile in enumerate(kind.profiles)
    }
    profile = int(ask.choice("profile", "Profile", profiles)) if len(profiles) > 1 else 0
    options, fields, extra = ask_options(context, kind), {}, 0
    if own.third_arm and kind.third_arm == "optional":
        label = f"An early generation, with a third arm, for {own.third_arm.cost} credits more?"
        if ask.flag("third_arm", label):
            fields, extra = {"third_arm": 1}, own.third_arm.cost
    legacy = ""
    if own.legacy and kind.rank in MEMBERS:
        houses = {NOBODY: "None"} | {
            h.slug: h.name for h in on_offer(rules.house[s] for s in own.legacy.houses)
        }
        legacy = ask.choice(
            "legacy", f"A House Legacy, for {own.legacy.cost} credits more?", houses
        )
        extra += own.legacy.cost if legacy else 0
    first = skills.starting_options(resolution, gang, kind) if kind.starting_skill else {}
    skill = ask.choice("skill", "Starting skill", first) if first else ""
    price = market.hiring_price(resolution, gang, kind.rank, kind.cost) + extra
    price += sum(option.cost for option in options)
    if cause := free_because(resolution, gang, kind):
        fields["gratis"] = ask.flag("gratis", f"{cause}: is your foe's wanted fighter playing?")
        price = 0 if fields["gratis"] else price
    context.rule(objection(resolution, gang, kind) or market.embargo(resolution, gang))
    fields |= recruiting_fund.pay_for_recruit(context, kind.rank, price, f"hired {name}")
    held: dict[str, Any] = {"worth": kind.cost + extra, "legacy": legacy, **fields}
    key = enlist(
        resolution,
        gang,
        kind,
        f"hired as {kind.name}",
        name,
        kind.profiles[profile],
        options,
        **held,
    )
    if skill:
        skills.give_starting(resolution, key, skill)
    if kind.skill_picks:
        _train(context, key, kind)


def ask_options(context: OrderContext, kind: FighterType) -> list[Offer]:
    items = rules_of(context.resolution).item
    labels = {
        str(n): (offer.name or items[offer.item].name)
        + (f" instead of {items[offer.replaces].name.lower()}" if offer.replaces else "")
        + (f", +{offer.cost} credits" if offer.cost else "")
        for n, offer in enumerate(kind.options)
        if not (offer.hidden or items[offer.item].hidden)
    }
    chosen = [kind.options[int(n)] for n in context.ask.choices("options", "Options", labels)]
    swapped = [offer.replaces for offer in chosen if offer.replaces]
    for slug in swapped:
        enough = swapped.count(slug) <= kind.gear.count(slug)
        context.need(enough, f"Only one option can replace the {items[slug].name}.")
    return chosen


def _train(context: OrderContext, key: str, kind: FighterType) -> None:
    """A Bounty Hunter's skills: all at random, or fewer with one of them chosen."""
    resolution = context.resolution
    options = {NOBODY: "None: all three at random"} | skills.choosable(
        resolution, context.gang, kind, []
    )
    chosen = context.ask.choice("skill", "A chosen skill", options)
    picks = next(p for p in kind.skill_picks if bool(p.chosen) == bool(chosen))
    if chosen:
        skills.learn(resolution, key, chosen)
    hunter = fighters.fighter(resolution, key)
    sets = [
        skills.ask_set(
            context, hunter, kind, "primary", f"set-{n}", f"Random skill {n + 1}: which set?"
        )
        for n in range(picks.random)
    ]
    for group in sets:
        skills.learn_at_random(context, key, group)


def may_dismiss(resolution: Resolution, fighter: fighters.Fighter) -> bool:
    """Changes are free until the gang's first battle, or a hired gun's.

    Free fighters and those with rolled skills stay, as do all while the House is owed one.
    """
    settled = fighter["battles"] or fighter["advancements"] or fighter.kind.skill_picks
    early = fighter.rank in HIRED or fighters.is_founding(resolution, fighter.gang)
    owing = resolution.world.marks(fighter.gang, "displeasure")
    return bool(early and fighter["paid"] and not (settled or owing or fighter.captor))


def dismiss(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    free = may_dismiss(resolution, fighter)
    context.rule("" if free else f"{fighter.name} can no longer be dismissed for a refund.")
    _take_back(resolution, fighter)


def _take_back(resolution: Resolution, fighter: fighters.Fighter) -> None:
    gang = fighter.gang
    for beast in fighter.beasts:
        _take_back(resolution, beast)
    for item in fighter.gear:
        gift = not item.count("paid") and item.text("came_with") != fighter.key
        if gift and item.key in resolution.world.holdings:
            fates.move_to_stash(resolution, item)
    bought = [fighter.state]
    items = sorted(resolution.world.held(gang, ITEM), key=lambda item: not item.text("fitted"))
    for item in (i for i in items if fighter.key in (i.text("bearer"), i.text("came_with"))):
        bought.append(item)
        resolution.remove(item, "")
    resolution.remove(resolution.world.holdings[fighter.key], "dismissed")
    recruiting_fund.refund(resolution, gang, bought, f"refund for {fighter.name}")
