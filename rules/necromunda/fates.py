"""Leaving a roster, by death or otherwise, and who leads afterwards."""

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fighters
from rules.necromunda.fighters import Fighter, gang_list, roster, rules_of
from rules.state import ITEM, HoldingState, tally

STASHED = "put in the stash"
CAPTIVITY = ("forfeit", "wanted", "full_price", "mine", "captor")
CORPSE = "corpse-price"
"""Tallies, on a critical fighter, what each gang's Corpse Farm will make if they die."""
AWAITS = "awaits"
"""Tallies, on a Bounty Hunter, the critical enemies of their last battle who may yet pay."""
OUTLAW = "outlaw"
"""Tallies, on a Bounty Hunter who awaits a death, the battle in which they found an outlaw."""
LOST_WITH = "lost with"


def up_to_five(credits: int, percent: int) -> int:
    return -(-credits * percent // 500) * 5


def release(books: Books, fighter: Fighter, reason: str = "") -> None:
    """A hired gun was paid for one battle, and does not come back."""
    _end_captivity(books, fighter, reason)
    if fighter.captor and fighter.rank in fighters.HIRED and not fighter.state.text("boon"):
        part(books, fighters.fighter(books, fighter.key), "left", "paid off")


def _end_captivity(books: Books, fighter: Fighter, reason: str = "") -> None:
    if fighter.captor:
        for field in CAPTIVITY:
            books.set(fighter.key, field, None, reason * (field == "captor"))
        books.tie(fighter.gang, fighter.captor, -1)


def end_crisis(books: Books, fighter: Fighter) -> None:
    """The fighter is no longer critical, one way or the other."""
    if claimant := fighter.state.text("claimant"):
        awaited = tally(AWAITS, fighter.key)
        for hunter in roster(books, claimant):
            books.count(hunter.key, awaited, -hunter[awaited])
        books.tie(fighter.gang, claimant, -1)
    for farmer, price in fighter.state.tallies(CORPSE).items():
        books.count(fighter.key, tally(CORPSE, farmer), -price)
        if farmer != fighter.gang:
            books.tie(fighter.gang, farmer, -1)
    for field in ("critical", "claimant", "bounty", "gear_safe"):
        books.set(fighter.key, field, None)


def with_fittings(books: Books, item: HoldingState) -> list[HoldingState]:
    """The fittings first, so that each can be removed in turn."""
    return [*(i for i in books.world.held(item.gang, ITEM) if i.text("fitted") == item.key), item]


def put_away(books: Books, item: HoldingState, reason: str = STASHED) -> None:
    """Gear that came free with a fighter is worth its list price once it leaves them."""
    assert item.gang is not None
    prices = {offer.item: offer.cost for offer in gang_list(books, item.gang).equipment}
    books.set(item.key, "fitted", None)
    for part in with_fittings(books, item):
        books.set(part.key, "bearer", None, reason if part.key == item.key else "")
        books.set(part.key, "cards", None)
        if not (part.count("value") or part.count("stated")):
            books.set(part.key, "value", prices.get(part.slug))


def destroy(books: Books, item: HoldingState, reason: str) -> None:
    for part in with_fittings(books, item):
        books.remove(part, reason)


def part(books: Books, fighter: Fighter, fate: str, cause: str, keep: str = "nothing") -> None:
    """Archive a fighter. `keep` is what reaches the stash: `all`, `unworn` or `nothing`.

    What is not kept stays on the archived card, outside rating and wealth.
    """
    gang, rules = fighter.gang, rules_of(books)
    _end_captivity(books, fighter)
    end_crisis(books, fighter)
    books.set(fighter.key, "fate", fate, cause)
    books.set(fighter.key, "cause", cause)
    books.set(fighter.key, "gone_in", books.cycle)
    # Creatures and specialists whose gear is fixed take it with them.
    if keep != "nothing" and fighter.rank in fighters.MEMBERS:
        lost = ("bionic", "armour") if keep == "unworn" else ("bionic",)
        for item in fighter.gear:
            if not item.text("fitted") and rules.item[item.slug].category not in lost:
                put_away(books, item, f"recovered from {fighter.name}")
    for beast in fighters.fighter(books, fighter.key).beasts:
        if (keep == "nothing" and not beast.captor) or beast.perk("reputation"):
            part(books, beast, "left", f"{LOST_WITH} {fighter.name}")
        else:
            books.set(beast.key, "owner", None)
            books.set(beast.key, "stabled", 1, "needs a new owner")
    books.adjust(gang, "reputation", -fighter.perk("reputation_lost"), f"lost {fighter.name}")


def bring_back_beasts(books: Books, owner: Fighter) -> None:
    """Those sold as the owner's wargear. One that follows Reputation has gone for good."""
    for beast in fighters.everyone(books, owner.gang):
        was_sold = beast.state.text("cause").startswith(LOST_WITH) and not beast.perk("reputation")
        if was_sold and beast.state.text("owner") == owner.key:
            books.set(beast.key, "cause", None)
            books.set(beast.key, "gone_in", None)
            books.set(beast.key, "fate", None, f"came back with {owner.name}")


def hunter_stays(books: Books, hunter: Fighter, paid_for_dead: bool, found_outlaw: bool) -> bool:
    """With neither kind of bounty they stay, with both they leave, and with one they roll."""
    stays = not (paid_for_dead or found_outlaw)
    if paid_for_dead != found_outlaw:
        needed = hunter.perk("stays_on")
        label = f"{hunter.name} stays on, on {needed}+"
        stays = (books.roll(hunter.gang, f"stays.{hunter.key}", "D6", label) or 6) >= needed
    if stays:
        books.note(hunter.gang, f"{hunter.name} stays for the next battle, for free.")
    else:
        part(books, hunter, "left", "paid off")
    return stays


def stop_awaiting(books: Books, hunter: Fighter) -> None:
    for patient, count in hunter.state.tallies(AWAITS).items():
        books.count(hunter.key, tally(AWAITS, patient), -count)


def kill(books: Books, key: str, cause: str, gear_safe: bool) -> None:
    fighter = fighters.fighter(books, key)
    if claimant := fighter.state.text("claimant"):
        bounty = up_to_five(fighter.value, fighter["bounty"])
        books.adjust(claimant, "credits", bounty, f"bounty on {fighter.name}")
        for hunter in roster(books, claimant):
            if hunter[tally(AWAITS, key)] and not hunter.captor:
                stop_awaiting(books, hunter)
                hunter_stays(books, hunter, True, bool(hunter[tally(OUTLAW, hunter["battles"])]))
    for farmer, price in fighter.state.tallies(CORPSE).items():
        books.adjust(farmer, "credits", price, f"the body of {fighter.name}")
    books.set(key, "corpse", 1)
    part(books, fighter, "dead", cause, "unworn" if gear_safe else "nothing")


def heirs(books: Books, gang: str) -> list[Fighter]:
    """Those with an equal claim to lead a gang that has no Leader."""
    members = roster(books, gang, *fighters.MEMBERS)
    if fighters.is_founding(books, gang) or any(each.rank == "leader" for each in members):
        return []
    for tier in gang_list(books, gang).succession:
        claims = {
            each: (each.stat("ld"), -each["advancements"])
            for each in members
            if each.kind.slug in tier or ("specialist" in tier and each["specialist"])
        }
        if claims:
            return [each for each, claim in claims.items() if claim == min(claims.values())]
    return []


def _crown(books: Books, heir: Fighter) -> None:
    rules = gang_list(books, heir.gang)
    kind = rules.third_arm.leader if rules.third_arm and heir["third_arm"] else rules.leader
    books.set(heir.key, "slug", kind, "now leads the gang")


def succeed(books: Books, gang: str) -> None:
    if len(claimants := heirs(books, gang)) == 1:
        _crown(books, claimants[0])


def crown(errand: Errand) -> None:
    claimants = errand.need(heirs(errand.books, errand.gang), "The gang needs no new Leader.")
    _crown(errand.books, errand.ask.one("heir", "Who leads now?", claimants) or claimants[0])


def retinue(books: Books, gang: str) -> tuple[list[Fighter], int]:
    """The hangers-on and brutes, and how many the gang's Reputation supports.

    Those who come with a Territory need no support.
    """
    limit = gang_list(books, gang).hangers_on.at(books[gang]["reputation"])
    kept = roster(books, gang, "hanger-on", "brute")
    return [each for each in kept if not each.state.text("boon")], limit


def shed(errand: Errand) -> None:
    kept, limit = retinue(errand.books, errand.gang)
    excess = errand.need(max(0, len(kept) - limit), "The gang can keep all its hangers-on.")
    cheapest = sorted(kept, key=lambda each: each.cost)[:excess]
    leaving = errand.ask.some("leaving", f"Which {excess} must go?", kept, cheapest, most=excess)
    errand.need(len(leaving) == excess, f"Choose {excess}.")
    for each in leaving:
        part(errand.books, each, "left", "left, as the gang's Reputation fell")


def retire(errand: Errand) -> None:
    fighter = fighters.subject(errand)
    errand.rule("A captive cannot retire." if fighter.captor else "")
    errand.rule("They need the Doc, not a pension." if fighter["critical"] else "")
    errand.need(errand.ask.flag("sure", f"Retire {fighter.name} for good?", True), "Nothing to do.")
    part(errand.books, fighter, "retired", "retired", keep="all")
