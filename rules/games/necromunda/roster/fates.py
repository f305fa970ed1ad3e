"""Leaving a roster, by death or otherwise, and who leads afterwards."""

from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, HoldingState, tally
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import Fighter, gang_list, roster, rules_of

STASHED = "put in the stash"
CAPTIVITY = ("forfeit", "wanted", "full_price", "mine", "captor")
CORPSE = "corpse-price"
"""Tallies, on a critical fighter, what each gang's Corpse Farm will make if they die."""
AWAITS = "awaits"
"""Tallies, on a Bounty Hunter, the critical enemies of their last battle who may yet pay."""
OUTLAW = "outlaw"
"""Tallies, on a Bounty Hunter who awaits a death, the battle in which they found an outlaw."""
LOST_WITH = "lost with"


def percent_rounded_up(credits: int, percent: int) -> int:
    """A percentage of the credits, rounded up to a multiple of 5."""
    return -(-credits * percent // 500) * 5


def release(resolution: Resolution, fighter: Fighter, reason: str = "") -> None:
    """A hired gun was paid for one battle, and does not come back."""
    end_captivity(resolution, fighter, reason)
    if fighter.captor and fighter.rank in fighters.HIRED and not fighter.state.text("boon"):
        remove_fighter(resolution, fighters.fighter(resolution, fighter.key), "left", "paid off")


def end_captivity(resolution: Resolution, fighter: Fighter, reason: str = "") -> None:
    if fighter.captor:
        for field in CAPTIVITY:
            resolution.set(fighter.key, field, None, reason if field == "captor" else "")
        resolution.tie(fighter.gang, fighter.captor, -1)


def clear_critical(resolution: Resolution, fighter: Fighter) -> None:
    """The fighter is no longer critical, one way or the other."""
    if claimant := fighter.state.text("claimant"):
        awaited = tally(AWAITS, fighter.key)
        for hunter in roster(resolution, claimant):
            resolution.count(hunter.key, awaited, -hunter[awaited])
        resolution.tie(fighter.gang, claimant, -1)
    for farmer, price in fighter.state.tallies(CORPSE).items():
        resolution.count(fighter.key, tally(CORPSE, farmer), -price)
        if farmer != fighter.gang:
            resolution.tie(fighter.gang, farmer, -1)
    for field in ("critical", "claimant", "bounty", "gear_safe"):
        resolution.set(fighter.key, field, None)


def with_fittings(resolution: Resolution, item: HoldingState) -> list[HoldingState]:
    """The fittings first, so that each can be removed in turn."""
    return [
        *(i for i in resolution.world.held(item.gang, ITEM) if i.text("fitted") == item.key),
        item,
    ]


def move_to_stash(resolution: Resolution, item: HoldingState, reason: str = STASHED) -> None:
    """Gear that came free with a fighter is worth its list price once it leaves them."""
    assert item.gang is not None
    prices = {offer.item: offer.cost for offer in gang_list(resolution, item.gang).equipment}
    resolution.set(item.key, "fitted", None)
    for part in with_fittings(resolution, item):
        resolution.set(part.key, "bearer", None, reason if part.key == item.key else "")
        resolution.set(part.key, "cards", None)
        if not (part.count("value") or part.count("stated")):
            resolution.set(part.key, "value", prices.get(part.slug))


def destroy(resolution: Resolution, item: HoldingState, reason: str) -> None:
    for part in with_fittings(resolution, item):
        resolution.remove(part, reason)


def record_fate(resolution: Resolution, fighter: Fighter, fate: str, cause: str) -> None:
    """Mark a fighter as gone, and change nothing else on the roster."""
    clear_critical(resolution, fighter)
    resolution.set(fighter.key, "fate", fate, cause)
    resolution.set(fighter.key, "cause", cause)
    resolution.set(fighter.key, "gone_in", resolution.cycle)


def restore_fighter(resolution: Resolution, fighter: Fighter, reason: str) -> None:
    resolution.set(fighter.key, "cause", None)
    resolution.set(fighter.key, "gone_in", None)
    resolution.set(fighter.key, "fate", None, reason)


def remove_fighter(
    resolution: Resolution, fighter: Fighter, fate: str, cause: str, keep: str = "nothing"
) -> None:
    """Archive a fighter. `keep` is what reaches the stash: `all`, `unworn` or `nothing`.

    What is not kept stays on the archived card, outside rating and wealth.
    """
    gang, rules = fighter.gang, rules_of(resolution)
    end_captivity(resolution, fighter)
    record_fate(resolution, fighter, fate, cause)
    # Creatures and specialists whose gear is fixed take it with them.
    if keep != "nothing" and fighter.rank in fighters.MEMBERS:
        lost = ("bionic", "armour") if keep == "unworn" else ("bionic",)
        for item in fighter.gear:
            if not item.text("fitted") and rules.item[item.slug].category not in lost:
                move_to_stash(resolution, item, f"recovered from {fighter.name}")
    for beast in fighters.fighter(resolution, fighter.key).beasts:
        if (keep == "nothing" and not beast.captor) or beast.perk("reputation"):
            remove_fighter(resolution, beast, "left", f"{LOST_WITH} {fighter.name}")
        else:
            resolution.set(beast.key, "owner", None)
            resolution.set(beast.key, "stabled", 1, "needs a new owner")
    resolution.adjust(gang, "reputation", -fighter.perk("reputation_lost"), f"lost {fighter.name}")


def bring_back_beasts(resolution: Resolution, owner: Fighter) -> None:
    """Those sold as the owner's wargear. One that follows Reputation has gone for good."""
    for beast in fighters.everyone(resolution, owner.gang):
        was_sold = beast.state.text("cause").startswith(LOST_WITH) and not beast.perk("reputation")
        if was_sold and beast.state.text("owner") == owner.key:
            restore_fighter(resolution, beast, f"came back with {owner.name}")


def hunter_stays(
    resolution: Resolution, hunter: Fighter, paid_for_dead: bool, found_outlaw: bool
) -> bool:
    """With neither kind of bounty they stay, with both they leave, and with one they roll."""
    stays = not (paid_for_dead or found_outlaw)
    if paid_for_dead != found_outlaw:
        needed = hunter.perk("stays_on")
        label = f"{hunter.name} stays on, on {needed}+"
        stays = (resolution.roll(hunter.gang, f"stays.{hunter.key}", "D6", label) or 6) >= needed
    if stays:
        resolution.note(hunter.gang, f"{hunter.name} stays for the next battle, for free.")
    else:
        remove_fighter(resolution, hunter, "left", "paid off")
    return stays


def stop_awaiting(resolution: Resolution, hunter: Fighter) -> None:
    for patient, count in hunter.state.tallies(AWAITS).items():
        resolution.count(hunter.key, tally(AWAITS, patient), -count)


def kill(resolution: Resolution, key: str, cause: str, gear_safe: bool) -> None:
    fighter = fighters.fighter(resolution, key)
    if claimant := fighter.state.text("claimant"):
        bounty = percent_rounded_up(fighter.value, fighter["bounty"])
        resolution.adjust(claimant, "credits", bounty, f"bounty on {fighter.name}")
        for hunter in roster(resolution, claimant):
            if hunter[tally(AWAITS, key)] and not hunter.captor:
                stop_awaiting(resolution, hunter)
                hunter_stays(
                    resolution, hunter, True, bool(hunter[tally(OUTLAW, hunter["battles"])])
                )
    for farmer, price in fighter.state.tallies(CORPSE).items():
        resolution.adjust(farmer, "credits", price, f"the body of {fighter.name}")
    resolution.set(key, "corpse", 1)
    remove_fighter(resolution, fighter, "dead", cause, "unworn" if gear_safe else "nothing")


def heirs(resolution: Resolution, gang: str) -> list[Fighter]:
    """Those with an equal claim to lead a gang that has no Leader."""
    members = roster(resolution, gang, *fighters.MEMBERS)
    if fighters.is_founding(resolution, gang) or any(each.rank == "leader" for each in members):
        return []
    for tier in gang_list(resolution, gang).succession:
        claims = {
            each: (each.stat("ld"), -each["advancements"])
            for each in members
            if each.kind.slug in tier or ("specialist" in tier and each["specialist"])
        }
        if claims:
            return [each for each, claim in claims.items() if claim == min(claims.values())]
    return []


def _make_leader(resolution: Resolution, heir: Fighter) -> None:
    rules = gang_list(resolution, heir.gang)
    kind = rules.third_arm.leader if rules.third_arm and heir["third_arm"] else rules.leader
    resolution.set(heir.key, "slug", kind, "now leads the gang")


def step_down(resolution: Resolution, leader: Fighter) -> None:
    champion = gang_list(resolution, leader.gang).champion
    resolution.set(leader.key, "slug", champion, "serves under the new Leader")


def make_room(resolution: Resolution, returning: Fighter) -> None:
    """A Leader who had gone comes back as a Champion, if another now leads."""
    is_lost_leader = returning.fate and returning.rank == "leader"
    if is_lost_leader and fighters.leader_of(resolution, returning.gang):
        step_down(resolution, returning)


def promote_sole_heir(resolution: Resolution, gang: str) -> None:
    if len(claimants := heirs(resolution, gang)) == 1:
        _make_leader(resolution, claimants[0])


def choose_leader(context: OrderContext) -> None:
    claimants = context.need(
        heirs(context.resolution, context.gang), "The gang needs no new Leader."
    )
    _make_leader(
        context.resolution, context.ask.one("heir", "Who leads now?", claimants) or claimants[0]
    )


def retinue(resolution: Resolution, gang: str) -> tuple[list[Fighter], int]:
    """The hangers-on and brutes, and how many the gang's Reputation supports.

    Those who come with a Territory need no support.
    """
    limit = gang_list(resolution, gang).hangers_on.at(resolution[gang]["reputation"])
    kept = roster(resolution, gang, "hanger-on", "brute")
    return [each for each in kept if not each.state.text("boon")], limit


def dismiss_excess_retinue(context: OrderContext) -> None:
    kept, limit = retinue(context.resolution, context.gang)
    excess = context.need(max(0, len(kept) - limit), "The gang can keep all its hangers-on.")
    cheapest = sorted(kept, key=lambda each: each.cost)[:excess]
    leaving = context.ask.some("leaving", f"Which {excess} must go?", kept, cheapest, most=excess)
    context.need(len(leaving) == excess, f"Choose {excess}.")
    for each in leaving:
        remove_fighter(context.resolution, each, "left", "left, as the gang's Reputation fell")


def retire(context: OrderContext) -> None:
    fighter = fighters.subject(context)
    context.rule("A captive cannot retire." if fighter.captor else "")
    context.rule("They need the Doc, not a pension." if fighter["critical"] else "")
    context.confirm(f"Retire {fighter.name} for good?")
    remove_fighter(context.resolution, fighter, "retired", "retired", keep="all")
