"""Entering fighters and gear. The source has no lists, so the player says what each costs."""

from collections.abc import Mapping

from rules.engine import gaps, stated_figures
from rules.engine.order_handling import OrderContext, OrderType
from rules.engine.questions import LONGEST_TEXT, NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, FIGHTER, ITEM, HoldingState
from rules.games.classic import (
    advancement,
    captives,
    fighter_details,
    fighters,
    rating,
    territories,
)
from rules.games.classic.content import LEADER, Rank, rules_of
from rules.games.classic.fighter_details import LONGEST_NAME, OWN_GEAR, listed

DEAREST, MOST_XP, MOST_FIGHTERS = 10_000, 10_000, 60
BY_HAND = "by hand"


def _pay(context: OrderContext, price: int, why: str) -> int:
    """With no budget to spend, a gang is entered for nothing. Return what was paid."""
    if (
        fighters.is_founding(context.resolution, context.gang)
        and not context.resolution.rules.budget
    ):
        return 0
    context.pay(price, why)
    return price


def why_not_hire(resolution: Resolution, gang: str, rank: Rank) -> str:
    present = fighters.roster(resolution, gang)
    if rank.slug == LEADER and any(each.rank.slug == LEADER for each in present):
        return "The gang has a Leader."
    return f"A gang has {MOST_FIGHTERS} fighters at most." if len(present) >= MOST_FIGHTERS else ""


def _ask_profile(context: OrderContext, default: Mapping[str, int]) -> dict[str, int]:
    rules = rules_of(context.resolution)
    order = " ".join(stat.short for stat in rules.characteristics)
    hint = f"{order}, with or without spaces. It can wait."
    text = context.ask.text(
        "profile", "Profile", fighter_details.write_profile(rules, default), hint=hint
    )
    profile = fighter_details.read_profile(rules, text) if text else {}
    if profile is None:
        count = len(rules.characteristics)
        context.refuse("profile", f"Give {count} numbers from 1 to 10, in this order: {order}.")
    return profile


def _ask_list(context: OrderContext, key: str, label: str, now: list[str]) -> list[str]:
    """A list too long for one answer is only added to."""
    if len(text := ", ".join(now)) > LONGEST_TEXT:
        return now + listed(context.ask.text(key, f"{label} to add", hint="With commas between."))
    hint = "With commas between." + (" Type “none” to clear them." if now else "")
    answer = context.ask.text(key, label, text, hint=hint)
    return now if answer == text else listed(answer)


def hire(context: OrderContext) -> None:
    """The form opens on the last fighter of that rank, so a second is only a name away."""
    resolution, gang, ask, rules = (
        context.resolution,
        context.gang,
        context.ask,
        rules_of(context.resolution),
    )
    rank = context.need(rules.rank.get(context.order.subject), "There is no such kind of fighter.")
    context.rule(
        f"No {rank.name} is on offer." if rank.hidden else why_not_hire(resolution, gang, rank)
    )
    peers = [
        each for each in fighters.everyone(resolution, gang) if each.state.text("as") == rank.slug
    ]
    last = peers[-1].state if peers else None
    name = ask.text("name", f"The {rank.name}'s name")[:LONGEST_NAME]
    kind = "" if rank.is_member else ask.text("type", "What are they?")[:LONGEST_NAME]
    default = last.count("hired_for") if last else rank.cost or None
    hint = "With any gear that you list below."
    cost = ask.number("cost", "Cost", default, most=DEAREST, hint=hint)
    profile = _ask_profile(context, rank.profile or (last.tallies("base") if last else {}))
    is_rolled = rank.starting_xp != "0"
    xp = 0 if is_rolled else ask.number("xp", "Experience", None, most=MOST_XP)
    gear, skills = (
        _ask_list(context, "gear", "Gear", []),
        _ask_list(context, "skills", "Skills", []),
    )
    name = name or f"{kind or rank.name} {len(peers) + 1}"
    paid = _pay(context, cost, f"hired {name}")
    if is_rolled:
        xp = max(0, context.roll("xp", rank.starting_xp, f"{name}, starting Experience"))
    figures = {"worth": cost, "hired_for": cost, "paid": paid, "xp": xp, "as": rank.slug}
    why = f"hired as {kind or rank.name}" + (
        f" ({fighter_details.write_profile(rules, profile)})" if profile else ""
    )
    fighter = fighters.Fighter(
        resolution, resolution.add(gang, FIGHTER, rank.slug, name, why, type=kind, **figures)
    )
    fighter_details.state_profile(fighter, profile, "")
    fighter_details.state_gear(resolution, gang, fighter.key, gear, "")
    fighter_details.state_skills(fighter, skills, "")
    advancement.promote(fighter)
    if rank.is_member and (skills or (xp and not is_rolled)):
        fighters.flag_entry(
            context, f"{name} joins with {', '.join([f'{xp} Experience', *skills])}."
        )


def edit(context: OrderContext) -> None:
    resolution, ask, fighter = context.resolution, context.ask, fighters.subject(context)
    name = ask.text("name", "Name", fighter.name)[:LONGEST_NAME]
    fighter.set("name", name, f"now called {name}")
    was = fighter.state.text("notes")
    notes = ask.text(
        "notes", "Notes", was[:LONGEST_TEXT], hint="Type “none” to clear them." if was else ""
    )
    if notes != was[:LONGEST_TEXT]:
        fighter.set("notes", "" if notes.lower() == NOBODY else notes, "notes changed")
    before = len(resolution.effects)
    ranks = {r.slug: r.name for r in fighter.rules.ranks if r == fighter.rank or not r.hidden}
    rank = fighter.rules.rank[ask.choice("rank", "Rank", ranks, fighter.rank.slug)]
    cost = ask.number("cost", "Cost, with gear", fighter.cost, most=max(DEAREST, fighter.cost))
    hint = "A change here brings no advance roll."
    xp = ask.number("xp", "Experience", fighter["xp"], most=max(MOST_XP, fighter["xp"]), hint=hint)
    profile = _ask_profile(context, fighter.profile)
    skills = _ask_list(context, "skills", "Skills", fighter.skills)
    injuries = _ask_list(context, "injuries", "Injuries", fighter.injuries)
    if rank != fighter.rank:
        context.rule(why_not_hire(resolution, context.gang, rank) if rank.slug == LEADER else "")
        fighter.set("slug", rank.slug, f"now a {rank.name}")
        fighter.set("type", None)
    fighter_details.state_cost(fighter, cost, BY_HAND)
    fighter.count("xp", xp - fighter["xp"], BY_HAND)
    fighter_details.state_profile(fighter, profile, BY_HAND)
    fighter_details.state_skills(fighter, skills, BY_HAND)
    fighter_details.state_injuries(fighter, injuries, BY_HAND)
    advancement.promote(fighter)
    if len(resolution.effects) > before:
        fighters.flag_entry(context, f"The card of {name} was changed.")


def dismiss(context: OrderContext) -> None:
    resolution, gang, fighter = (
        context.resolution,
        context.gang,
        fighters.subject(context, free=True),
    )
    if fighters.is_founding(resolution, gang):
        refund = fighter["paid"] + sum(item.count("paid") for item in fighter.gear)
        resolution.adjust(gang, "credits", refund, f"refund for {fighter.name}")
        for item in fighter.gear:
            resolution.remove(item, "")
        resolution.remove(fighter.state, "taken off the roster")
        return
    ways = {
        "retired": "Leaves, and the gang keeps their gear",
        DEAD: "Has died, and their gear is lost",
    }
    fate = context.ask.choice("fate", f"What becomes of {fighter.name}?", ways)
    for item in fighter.gear if fate != DEAD else ():
        resolution.set(item.key, "bearer", None, "stashed")
    captives.remove_from_gang(fighter, fate, "died" if fate == DEAD else "left the gang")


def restore(context: OrderContext) -> None:
    fighter = fighters.Fighter(context.resolution, context.subject(FIGHTER).key)
    context.need(fighter.fate or fighter.captor, f"{fighter.name} is with the gang, and free.")
    reason = context.ask.text("reason", "Reason", hint="Everyone sees it in the log.")
    context.resolution.note(context.gang, f"Reason: {context.need(reason, 'Give a reason.')}")
    captives.release(fighter, "freed by the arbitrator")
    is_led = any(
        each.rank.slug == LEADER for each in fighters.roster(context.resolution, context.gang)
    )
    if fighter.fate and fighter.rank.slug == LEADER and is_led:
        fighter.set("slug", "ganger", "serves under the new Leader")
    fighter.set("fate", None, "restored by the arbitrator")
    fighter.set("cause", None)


def buy(context: OrderContext) -> None:
    """The subject is the fighter, or nobody for the stash."""
    resolution, gang, ask, rules = (
        context.resolution,
        context.gang,
        context.ask,
        rules_of(context.resolution),
    )
    bearer = fighters.subject(context, free=True) if context.order.subject else None
    items = {OWN_GEAR: "Something else"} | {i.slug: i.name for i in rules.items if not i.hidden}
    slug = ask.choice("item", "What?", items)
    name = items[slug]
    if slug == OWN_GEAR:
        name = ask.text("name", "What is it called?")[:LONGEST_NAME]
        slug = fighter_details.item_slug(rules, name)
    if slug not in rules.item or (price := rules.item[slug].cost) is None:
        paid = [i.count("value") for i in resolution.world.held(gang, ITEM) if i.name == name]
        price = ask.number("price", "Price", max(paid, default=0) or None, most=DEAREST)
    if not name:
        context.refuse("name", "Name the item.")
    figures = {"value": price, "paid": _pay(context, price, f"bought {name}")}
    why = f"bought for {bearer.name if bearer else 'the stash'}"
    resolution.add(gang, ITEM, slug, name, why, bearer=bearer and bearer.key, **figures)


def _within_reach(context: OrderContext) -> HoldingState:
    item = context.subject(ITEM)
    free = ["", *(each.key for each in fighters.at_liberty(context.resolution, context.gang))]
    context.need(item.text("bearer") in free, f"The {item.name} is out of the gang's reach.")
    return item


def move(context: OrderContext) -> None:
    resolution, item = context.resolution, _within_reach(context)
    others = [
        f for f in fighters.at_liberty(resolution, context.gang) if f.key != item.text("bearer")
    ]
    stash = "The stash" if item.text("bearer") else ""
    context.need(others or stash, "There is nobody to carry it.")
    to = context.ask.one("to", f"Where does the {item.name} go?", others, stash)
    resolution.set(
        item.key, "bearer", to.key if to else None, f"given to {to.name}" if to else "stashed"
    )


def discard(context: OrderContext) -> None:
    resolution, gang, item = context.resolution, context.gang, _within_reach(context)
    if fighters.is_founding(resolution, gang):
        resolution.adjust(gang, "credits", item.count("paid"), f"refund for {item.name}")
        resolution.remove(item, "returned")
        return
    hint = "0 if it was lost or destroyed."
    price = context.ask.number(
        "price", f"What does the {item.name} fetch?", most=DEAREST, hint=hint
    )
    resolution.adjust(gang, "credits", price, f"sold {item.name}")
    resolution.remove(item, "sold" if price else "lost")
    if price > item.count("value"):
        fighters.flag_entry(context, f"{resolution[gang].name} sell a {item.name} for {price:,}.")


def invent(context: OrderContext) -> None:
    resolution, fighter = context.resolution, fighters.subject(context)
    context.need(fighter["inventions"], f"{fighter.name} has built nothing.")
    gap, label = fighter.rules.gap["rare-trade"], f"{fighter.name}'s invention"
    name = context.known(gaps.consult(context.ask, gap, "item", label)).name[:LONGEST_NAME]
    fighter.count("inventions", -1)
    slug, why = fighter_details.item_slug(fighter.rules, name), f"built by {fighter.name}"
    resolution.add(context.gang, ITEM, slug, name or "An invention", why)


def update_figures(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    stated_figures.update(context)
    if resolution[gang].has_roster and rating.is_entered(resolution):
        present = fighters.roster(resolution, gang)
        cost, xp = sum(each.cost for each in present), sum(each["xp"] for each in present)
        hint = (
            f"It is {resolution[gang].rating:,}. "
            f"The fighters cost {cost:,} and have {xp:,} Experience."
        )
        if stated := context.ask.number("rating", "Gang rating now", None, least=1, hint=hint):
            rating.state(resolution, gang, stated, "as stated by the player")


ORDER_TYPES = {
    "accounts": OrderType("Update the figures", update_figures, any_gang=True, always_on="gang"),
    "add-territory": OrderType("Add a territory", territories.add, any_gang=True, always_on="gang"),
    "change-territory": OrderType(
        "Change a territory", territories.change, any_gang=True, always_on="gang"
    ),
    "hire": OrderType("Hire", hire),
    "edit": OrderType("Change the card", edit),
    "dismiss": OrderType("Take off the roster", dismiss),
    "buy": OrderType("Buy", buy),
    "move": OrderType("Move gear", move),
    "discard": OrderType("Part with gear", discard),
    "learn": OrderType("Learn a skill", advancement.learn, stand_in=True),
    "invent": OrderType("An invention", invent, stand_in=True),
    "name-ransom": OrderType("Name a ransom", captives.name_ransom, at_once=True, any_gang=True),
    "pay-ransom": OrderType("Pay a ransom", captives.pay_ransom, at_once=True),
    "sell-captive": OrderType("Sell a captive", captives.sell, at_once=True, any_gang=True),
    "release": OrderType("Release a captive", captives.let_go, at_once=True, any_gang=True),
    "restore": OrderType(
        "Bring back", restore, at_once=True, arbitrator_only=True, always_on="fighter"
    ),
}
