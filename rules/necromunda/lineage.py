"""Gangs that come from earlier gangs: veterans of the last war, offshoots and splinters."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rules.books import Books
from rules.contest import Forebear, Lineage
from rules.effects import Add
from rules.errands import Errand, Verb
from rules.necromunda import equipment_sets, fates, fighters, hiring, market, turf
from rules.necromunda.brakes import over_cap
from rules.necromunda.content import FighterType
from rules.necromunda.fighters import HIRED, MEMBERS, WAITING, Fighter, gang_list, rules_of
from rules.rosters import Chore
from rules.state import FIGHTER, ITEM, MARK, TERRITORY, HoldingState, is_tally, tally

RATING_CAP, OVERLORD_CAP = 2000, 3000
MOST_JUVES = 2
DEFENDING, CAP = tally("title", "defending"), tally("cap", "rating")
IS_OFFSHOOT, FOLLOWERS = tally("lineage", "offshoot"), tally("lineage", "gangers")
REFERENCES = ("bearer", "fitted", "came_with", "owner", "fighter")
OF_THE_MOMENT = (*fates.CAPTIVITY, "claimant", "bounty", "paid", "perishes", "origin", "was")
LENT = ("boon", "fresh", "funded")


def _lasting(fields: Any) -> dict[str, Any]:
    """Without what was counted under a Cycle of the old campaign."""
    return {name: value for name, value in fields.items() if not name.split(":")[-1].isdigit()}


def _copy(books: Books, gang: str, old: list[HoldingState], reason: str, **more: Any) -> None:
    """`more` is set on each fighter."""
    keys = {held.key: f"{books.key}-old-{n}" for n, held in enumerate(old, 1)}
    copies = []
    for held in old:
        fields = {f: v for f, v in _lasting(held.fields).items() if f not in OF_THE_MOMENT + LENT}
        fields |= {name: keys.get(fields[name]) for name in REFERENCES if name in fields}
        if held.kind == FIGHTER:
            fields |= {"origin": held.key, "critical": min(1, held.count("critical")), **more}
        kept = {name: value for name, value in fields.items() if value}
        copy = replace(held, key=keys[held.key], gang=gang, fields=kept)
        copies.append(Add(copy, "" if held.text("bearer") else reason))
    books.write(*copies)


def _remaining(books: Books, forebear: Forebear) -> list[Fighter]:
    """Those who left with an offshoot are gone from the old gang for good."""
    left = {held.text("origin") for held in forebear.kin if held.text("fate") != WAITING}
    present = fighters.roster(forebear.books, forebear.gang)
    return [
        each
        for each in present
        if not left & {each.key, each.state.text("owner") or each.key}
        if each.rank not in HIRED and each.kind.slug in rules_of(books).fighter_type
    ]


def _with_gear(books: Books, gang: str, people: list[Fighter]) -> list[HoldingState]:
    held = [each.state for each in people]
    for item in (item for each in people for item in each.gear if not item.text("boon")):
        if item.slug in rules_of(books).item:
            held.append(item)
        else:
            books.note(gang, f"{item.name} is unknown to this campaign's rules, and stays behind.")
    return held


def carry_on(books: Books, gang: str, forebear: Forebear) -> None:
    equipment_sets.apply_option(books, gang)
    old, world = forebear.books[forebear.gang], forebear.books.world
    for counter, amount in old.counters.items():
        if not is_tally(counter) or counter.startswith(tally("met", "")):
            books.adjust(gang, counter, amount, "from the last war")
    for new in (c for c in books.rules.counters if c.slug not in forebear.books.rules.counter):
        books.adjust(gang, new.slug, new.start, "a new counter")
    held = _with_gear(books, gang, _remaining(books, forebear))
    held += [item for item in world.held(old.key, ITEM) if not item.text("bearer")]
    held += world.held(old.key, TERRITORY)
    held += [m for m in world.held(old.key, MARK) if m.slug in ("ranking", "favour")]
    held += [m for m in world.held(old.key, MARK) if m.slug == "voucher" and not m.text("fighter")]
    _copy(books, gang, held, "from the last war")
    if forebear.is_champion:
        books.adjust(gang, DEFENDING, 1, "")
        books.note(gang, "As Overlord, they keep their Turf and their Zone.")
    elif turf.holds_turf(books, gang):
        lost = books.roll(gang, "turf", "D6", "Turf lost in the Downtime") or 0
        books.adjust(gang, "turf", -lost, "lost in the Downtime")
    cap = OVERLORD_CAP if forebear.is_champion else RATING_CAP
    if books[gang].rating > cap:
        books.adjust(gang, CAP, cap, "")
        books.note(gang, f"The gang fractures: its rating must come below {cap:,}.")


def branch_off(books: Books, gang: str, forebear: Forebear, is_offshoot: bool) -> None:
    """The old gang's members wait to be hired, at their full cost."""
    old = forebear.books[forebear.gang]
    if not books[gang].has_roster:
        books.note(gang, f"Led by a Champion of {old.name}. Old hands cost their full value.")
        return
    people = [each for each in _remaining(books, forebear) if each.rank in MEMBERS[1:]]
    ranking = fighters.marks(forebear.books, forebear.gang, "ranking")
    waiting = {"fate": WAITING, "cause": f"of {old.name}", "recovery": None, "critical": None}
    _copy(books, gang, [*_with_gear(books, gang, people), *ranking], "", **waiting)
    if is_offshoot:
        books.adjust(gang, IS_OFFSHOOT, 1, "")
        books.adjust(gang, FOLLOWERS, sum(each.rank == "ganger" for each in people) // 2, "")


def _role(books: Books, veteran: Fighter) -> FighterType:
    """What an old hand is hired as."""
    own, types = gang_list(books, veteran.gang), rules_of(books).fighter_type
    if veteran["fractured"]:
        return veteran.kind
    if veteran.rank == "champion":
        three_armed = own.third_arm and veteran["third_arm"]
        return types[own.third_arm.leader if own.third_arm and three_armed else own.leader]
    promoted = veteran.rank == "juve" or veteran["specialist"]
    return (
        types[own.champion] if promoted and not books[veteran.gang][IS_OFFSHOOT] else veteran.kind
    )


def _for_hire(books: Books, gang: str) -> list[Fighter]:
    waiting = [each for each in fighters.everyone(books, gang) if each.fate == WAITING]
    founding = fighters.is_founding(books, gang)
    return [each for each in waiting if each.rank != "beast" and (founding or each["fractured"])]


def _objection(books: Books, veteran: Fighter) -> str:
    state, role = books[veteran.gang], _role(books, veteran)
    if veteran["fractured"] and not _has_fought_again(books, veteran):
        return "They can be bought back after the gang's next battle."
    followers = [
        f for f in fighters.roster(books, veteran.gang, role.rank) if f.state.text("origin")
    ]
    most = {"juve": MOST_JUVES, "ganger": state[FOLLOWERS]}.get(role.rank)
    if state[IS_OFFSHOOT] and most is not None and len(followers) >= most:
        return f"An offshoot takes {most} of the old gang's {role.name}s at most."
    return hiring.objection(books, veteran.gang, role, is_old_hand=True)


def _has_fought_again(books: Books, veteran: Fighter) -> bool:
    return fighters.battles_fought(books, veteran.gang) >= veteran["fractured"]


def veterans(books: Books, gang: str) -> Iterator[Chore]:
    for each in _for_hire(books, gang):
        role, count = _role(books, each), each["advancements"]
        detail = f"{each.kind.name} {each.state.text('cause')}, with {count} advancement"
        detail += "s" * (count != 1) + (f". Joins as {role.name}." if role != each.kind else ".")
        bar = _objection(books, each) or market.embargo(books, gang)
        yield Chore("rehire", each.name, each.key, detail, bar=bar, price=each.cost)


def rehire(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [each for each in _for_hire(books, gang) if each.key == errand.order.subject]
    veteran = errand.need(found, "That fighter is not to be had.")[0]
    errand.rule(_objection(books, veteran) or market.embargo(books, gang))
    errand.pay(veteran.cost, f"hired {veteran.name}")
    role, key = _role(books, veteran), veteran.key
    if veteran["fractured"]:
        books.count(key, "xp", -veteran["xp"], "starts afresh")
        books.set(key, "fractured", None)
    else:
        books.set(key, "was", veteran.kind.slug)
    books.set(key, "slug", role.slug, f"joins as {role.name}")
    books.set(key, "fate", None, "hired again")


def may_leave_behind(books: Books, fighter: Fighter) -> bool:
    return bool(fighter.state.text("was")) and fighters.is_founding(books, fighter.gang)


def leave_behind(errand: Errand) -> None:
    books, veteran = errand.books, fighters.subject(errand)
    errand.need(may_leave_behind(books, veteran), f"{veteran.name} is with the gang for good.")
    beasts = fighters.roster(books, errand.gang, "beast")
    errand.need(
        all(b.state.text("owner") != veteran.key for b in beasts), "Dismiss their beast first."
    )
    books.set(veteran.key, "slug", veteran.state.text("was"))
    books.set(veteran.key, "was", None)
    books.set(veteran.key, "fate", WAITING, "left with the old gang")
    books.adjust(errand.gang, "credits", veteran.cost, f"refund for {veteran.name}")


def over_the_cap(books: Books, gang: str) -> Iterator[Chore]:
    if cap := books[gang][CAP]:
        detail = f"The gang fractures: retire fighters until its rating is below {cap:,}."
        yield Chore("fracture", "Decide", "", detail, "To decide", pressing=True)


def fracture(errand: Errand) -> None:
    """Those who go keep their gear, and can be bought back."""
    books, gang = errand.books, errand.gang
    cap = errand.need(books[gang][CAP], "The gang need lose nobody.")
    books.adjust(gang, CAP, -cap, "")
    if not books[gang].has_roster:
        label, most = "The rating, once fighters have retired", min(cap - 1, books[gang].rating)
        rating = errand.ask.number("rating", label, most, least=1, most=most)
        books.adjust(gang, "rating", rating - books[gang].rating, "fighters retired")
        return
    among = [each for each in fighters.roster(books, gang) if not (each.captor or each["stabled"])]
    likely: list[Fighter] = []
    for each in sorted(among, key=lambda each: (each.rank == "leader", each.cost)):
        if books[gang].rating - sum(chosen.cost for chosen in likely) >= cap:
            likely.append(each)
    names = {each.key: f"{each.name} ({each.cost})" for each in among}
    label = f"Who retires? The rating is {books[gang].rating:,}."
    for key in errand.ask.choices("fighters", label, names, [each.key for each in likely]):
        _stand_down(books, fighters.fighter(books, key))
    errand.rule(f"The rating must come below {cap:,}." if books[gang].rating >= cap else "")


def _stand_down(books: Books, fighter: Fighter) -> None:
    for beast in fighters.roster(books, fighter.gang, "beast"):
        if beast.state.text("owner") == fighter.key:
            books.set(beast.key, "owner", None)
            books.set(beast.key, "stabled", 1, "needs a new owner")
    books.set(fighter.key, "cause", "retired between the wars")
    books.set(fighter.key, "fractured", fighters.battles_fought(books, fighter.gang) + 1)
    books.set(fighter.key, "fate", WAITING, "retired, and can be bought back")


VERBS = {
    "rehire": Verb("Hire an old hand", rehire, rating_check=over_cap),
    "leave-behind": Verb("Leave with the old gang", leave_behind),
    "fracture": Verb("The gang fractures", fracture, any_gang=True),
}

EXISTING = Lineage("Bring them back", "As they ended, with less Turf.", carry_on, is_same_gang=True)
OFFSHOOT = Lineage(
    "Start an offshoot",
    "A Champion leads a new gang, with a few old followers.",
    lambda books, gang, forebear: branch_off(books, gang, forebear, True),
)
SPLINTER = Lineage(
    "Found a splinter gang",
    "A Champion leads a new gang, with old comrades.",
    lambda books, gang, forebear: branch_off(books, gang, forebear, False),
    from_series=False,
)
