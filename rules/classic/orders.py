"""Entering fighters and gear. The source has no lists, so the player says what each costs."""

from collections.abc import Mapping

from rules import accounts, gaps
from rules.books import Books
from rules.classic import advancement, captives, fighters, particulars, rating, territories
from rules.classic.content import LEADER, Rank, rules_of
from rules.classic.fighters import Fighter
from rules.classic.particulars import LONGEST_NAME, OWN_GEAR, listed
from rules.errands import Errand, Verb
from rules.questions import LONGEST_TEXT, NOBODY
from rules.rosters import DEAD
from rules.state import FIGHTER, ITEM, HoldingState

DEAREST, MOST_XP, MOST_FIGHTERS = 10_000, 10_000, 60
BY_HAND = "by hand"


def _pay(errand: Errand, price: int, why: str) -> int:
    """With no budget to spend, a gang is entered for nothing. Return what was paid."""
    if fighters.is_founding(errand.books, errand.gang) and not errand.books.rules.budget:
        return 0
    errand.pay(price, why)
    return price


def _flag(errand: Errand, what: str) -> None:
    if not fighters.is_founding(errand.books, errand.gang):
        errand.books.flags.append(f"Entered by hand. {what}")


def why_not(books: Books, gang: str, rank: Rank) -> str:
    present = fighters.roster(books, gang)
    if rank.slug == LEADER and any(each.rank.slug == LEADER for each in present):
        return "The gang has a Leader."
    return f"A gang has {MOST_FIGHTERS} fighters at most." * (len(present) >= MOST_FIGHTERS)


def _ask_profile(errand: Errand, likely: Mapping[str, int]) -> dict[str, int]:
    rules = rules_of(errand.books)
    order = " ".join(stat.short for stat in rules.characteristics)
    hint = f"{order}, with or without spaces. It can wait."
    text = errand.ask.text(
        "profile", "Profile", particulars.write_profile(rules, likely), hint=hint
    )
    profile = particulars.read_profile(rules, text) if text else {}
    if profile is None:
        count = len(rules.characteristics)
        errand.refuse("profile", f"Give {count} numbers from 1 to 10, in this order: {order}.")
    return profile


def _ask_list(errand: Errand, key: str, label: str, now: list[str]) -> list[str]:
    """A list too long for one answer is only added to."""
    if len(text := ", ".join(now)) > LONGEST_TEXT:
        return now + listed(errand.ask.text(key, f"{label} to add", hint="With commas between."))
    hint = "With commas between." + " Type “none” to clear them." * bool(now)
    answer = errand.ask.text(key, label, text, hint=hint)
    return now if answer == text else listed(answer)


def hire(errand: Errand) -> None:
    """The form opens on the last fighter of that rank, so a second is only a name away."""
    books, gang, ask, rules = errand.books, errand.gang, errand.ask, rules_of(errand.books)
    rank = errand.need(rules.rank.get(errand.order.subject), "There is no such kind of fighter.")
    errand.rule(f"No {rank.name} is on offer." if rank.hidden else why_not(books, gang, rank))
    peers = [each for each in fighters.everyone(books, gang) if each.state.text("as") == rank.slug]
    last = peers[-1].state if peers else None
    name = ask.text("name", f"The {rank.name}'s name")[:LONGEST_NAME]
    kind = "" if rank.is_member else ask.text("type", "What are they?")[:LONGEST_NAME]
    likely = last.count("hired_for") if last else rank.cost or None
    hint = "With any gear that you list below."
    cost = ask.number("cost", "Cost", likely, most=DEAREST, hint=hint)
    profile = _ask_profile(errand, rank.profile or (last.tallies("base") if last else {}))
    is_rolled = rank.starting_xp != "0"
    xp = 0 if is_rolled else ask.number("xp", "Experience", None, most=MOST_XP)
    gear, skills = _ask_list(errand, "gear", "Gear", []), _ask_list(errand, "skills", "Skills", [])
    name = name or f"{kind or rank.name} {len(peers) + 1}"
    paid = _pay(errand, cost, f"hired {name}")
    if is_rolled:
        xp = max(0, errand.roll("xp", rank.starting_xp, f"{name}, starting Experience"))
    figures = {"worth": cost, "hired_for": cost, "paid": paid, "xp": xp, "as": rank.slug}
    why = (
        f"hired as {kind or rank.name}"
        + f" ({particulars.write_profile(rules, profile)})" * bool(profile)
    )
    fighter = Fighter(books, books.add(gang, FIGHTER, rank.slug, name, why, type=kind, **figures))
    particulars.state_profile(fighter, profile, "")
    particulars.state_gear(books, gang, fighter.key, gear, "")
    particulars.state_skills(fighter, skills, "")
    advancement.promote(fighter)
    if rank.is_member and (skills or (xp and not is_rolled)):
        _flag(errand, f"{name} joins with {', '.join([f'{xp} Experience', *skills])}.")


def edit(errand: Errand) -> None:
    books, ask, fighter = errand.books, errand.ask, fighters.subject(errand)
    name = ask.text("name", "Name", fighter.name)[:LONGEST_NAME]
    fighter.set("name", name, f"now called {name}")
    was = fighter.state.text("notes")
    notes = ask.text(
        "notes", "Notes", was[:LONGEST_TEXT], hint="Type “none” to clear them." * bool(was)
    )
    if notes != was[:LONGEST_TEXT]:
        fighter.set("notes", "" if notes.lower() == NOBODY else notes, "notes changed")
    before = len(books.effects)
    ranks = {r.slug: r.name for r in fighter.rules.ranks if r == fighter.rank or not r.hidden}
    rank = fighter.rules.rank[ask.choice("rank", "Rank", ranks, fighter.rank.slug)]
    cost = ask.number("cost", "Cost, with gear", fighter.cost, most=max(DEAREST, fighter.cost))
    hint = "A change here brings no advance roll."
    xp = ask.number("xp", "Experience", fighter["xp"], most=max(MOST_XP, fighter["xp"]), hint=hint)
    profile = _ask_profile(errand, fighter.profile)
    skills = _ask_list(errand, "skills", "Skills", fighter.skills)
    injuries = _ask_list(errand, "injuries", "Injuries", fighter.injuries)
    if rank != fighter.rank:
        errand.rule(why_not(books, errand.gang, rank) if rank.slug == LEADER else "")
        fighter.set("slug", rank.slug, f"now a {rank.name}")
        fighter.set("type", None)
    particulars.state_cost(fighter, cost, BY_HAND)
    fighter.count("xp", xp - fighter["xp"], BY_HAND)
    particulars.state_profile(fighter, profile, BY_HAND)
    particulars.state_skills(fighter, skills, BY_HAND)
    particulars.state_injuries(fighter, injuries, BY_HAND)
    advancement.promote(fighter)
    if len(books.effects) > before:
        _flag(errand, f"The card of {name} was changed.")


def dismiss(errand: Errand) -> None:
    books, gang, fighter = errand.books, errand.gang, fighters.subject(errand, free=True)
    if fighters.is_founding(books, gang):
        refund = fighter["paid"] + sum(item.count("paid") for item in fighter.gear)
        books.adjust(gang, "credits", refund, f"refund for {fighter.name}")
        for item in fighter.gear:
            books.remove(item, "")
        books.remove(fighter.state, "taken off the roster")
        return
    ways = {
        "retired": "Leaves, and the gang keeps their gear",
        DEAD: "Has died, and their gear is lost",
    }
    fate = errand.ask.choice("fate", f"What becomes of {fighter.name}?", ways)
    for item in fighter.gear if fate != DEAD else ():
        books.set(item.key, "bearer", None, "stashed")
    captives.part(fighter, fate, "died" if fate == DEAD else "left the gang")


def restore(errand: Errand) -> None:
    fighter = Fighter(errand.books, errand.subject(FIGHTER).key)
    errand.need(fighter.fate or fighter.captor, f"{fighter.name} is with the gang, and free.")
    reason = errand.ask.text("reason", "Reason", hint="Everyone sees it in the log.")
    errand.books.note(errand.gang, f"Reason: {errand.need(reason, 'Give a reason.')}")
    captives.release(fighter, "freed by the arbitrator")
    fighter.set("fate", None, "restored by the arbitrator")
    fighter.set("cause", None)


def buy(errand: Errand) -> None:
    """The subject is the fighter, or nobody for the stash."""
    books, gang, ask, rules = errand.books, errand.gang, errand.ask, rules_of(errand.books)
    bearer = fighters.subject(errand, free=True) if errand.order.subject else None
    items = {OWN_GEAR: "Something else"} | {i.slug: i.name for i in rules.items if not i.hidden}
    slug = ask.choice("item", "What?", items)
    name = items[slug]
    if slug == OWN_GEAR:
        name = ask.text("name", "What is it called?")[:LONGEST_NAME]
        slug = particulars.item_slug(rules, name)
    if slug not in rules.item or (price := rules.item[slug].cost) is None:
        paid = [i.count("value") for i in books.world.held(gang, ITEM) if i.name == name]
        price = ask.number("price", "Price", max(paid, default=0) or None, most=DEAREST)
    if not name:
        errand.refuse("name", "Name the item.")
    figures = {"value": price, "paid": _pay(errand, price, f"bought {name}")}
    why = f"bought for {bearer.name if bearer else 'the stash'}"
    books.add(gang, ITEM, slug, name, why, bearer=bearer and bearer.key, **figures)


def _within_reach(errand: Errand) -> HoldingState:
    item = errand.subject(ITEM)
    free = ["", *(each.key for each in fighters.at_liberty(errand.books, errand.gang))]
    errand.need(item.text("bearer") in free, f"The {item.name} is out of the gang's reach.")
    return item


def move(errand: Errand) -> None:
    books, item = errand.books, _within_reach(errand)
    others = [f for f in fighters.at_liberty(books, errand.gang) if f.key != item.text("bearer")]
    stash = "The stash" if item.text("bearer") else ""
    errand.need(others or stash, "There is nobody to carry it.")
    to = errand.ask.one("to", f"Where does the {item.name} go?", others, stash)
    books.set(
        item.key, "bearer", to.key if to else None, f"given to {to.name}" if to else "stashed"
    )


def discard(errand: Errand) -> None:
    books, gang, item = errand.books, errand.gang, _within_reach(errand)
    if fighters.is_founding(books, gang):
        books.adjust(gang, "credits", item.count("paid"), f"refund for {item.name}")
        books.remove(item, "returned")
        return
    hint = "0 if it was lost or destroyed."
    price = errand.ask.number("price", f"What does the {item.name} fetch?", most=DEAREST, hint=hint)
    books.adjust(gang, "credits", price, f"sold {item.name}")
    books.remove(item, "sold" if price else "lost")
    if price > item.count("value"):
        _flag(errand, f"{books[gang].name} sell a {item.name} for {price:,}.")


def invent(errand: Errand) -> None:
    books, fighter = errand.books, fighters.subject(errand)
    errand.need(fighter["inventions"], f"{fighter.name} has built nothing.")
    gap, label = fighter.rules.gap["rare-trade"], f"{fighter.name}'s invention"
    name = errand.known(gaps.consult(errand.ask, gap, "item", label)).name[:LONGEST_NAME]
    fighter.count("inventions", -1)
    slug, why = particulars.item_slug(fighter.rules, name), f"built by {fighter.name}"
    books.add(errand.gang, ITEM, slug, name or "An invention", why)


def update_figures(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    if not books[gang].has_roster:
        accounts.keep(books, gang, errand.order.answers)
        return
    accounts.keep(books, gang, errand.order.answers, accounts.CASH)
    if rating.is_entered(books):
        present = fighters.roster(books, gang)
        cost, xp = sum(each.cost for each in present), sum(each["xp"] for each in present)
        hint = (
            f"It is {books[gang].rating:,}. The fighters cost {cost:,} and have {xp:,} Experience."
        )
        if stated := errand.ask.number("rating", "Gang rating now", None, least=1, hint=hint):
            rating.state(books, gang, stated, "as stated by the player")


VERBS = {
    "accounts": Verb("Update the figures", update_figures, any_gang=True, always_on="gang"),
    "add-territory": Verb("Add a territory", territories.add, any_gang=True, always_on="gang"),
    "change-territory": Verb(
        "Change a territory", territories.change, any_gang=True, always_on="gang"
    ),
    "hire": Verb("Hire", hire),
    "edit": Verb("Change the card", edit),
    "dismiss": Verb("Take off the roster", dismiss),
    "buy": Verb("Buy", buy),
    "move": Verb("Move gear", move),
    "discard": Verb("Part with gear", discard),
    "learn": Verb("Learn a skill", advancement.learn, stand_in=True),
    "invent": Verb("An invention", invent, stand_in=True),
    "name-ransom": Verb("Name a ransom", captives.name_ransom, at_once=True, any_gang=True),
    "pay-ransom": Verb("Pay a ransom", captives.pay_ransom, at_once=True),
    "sell-captive": Verb("Sell a captive", captives.sell, at_once=True, any_gang=True),
    "release": Verb("Release a captive", captives.let_go, at_once=True, any_gang=True),
    "restore": Verb("Bring back", restore, at_once=True, arbitrator_only=True, always_on="fighter"),
}
