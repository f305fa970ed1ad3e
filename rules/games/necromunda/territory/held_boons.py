"""What a gang has only while it holds a Territory.

All of it is worked out afresh from who holds what, so it does not matter how a Territory moved.
A fighter or an item that a Territory provides names that Territory in its `boon` field.
"""

from collections import Counter
from dataclasses import dataclass

from rules.engine.effects import Add, Remove
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import APART, ITEM, TERRITORY, HoldingState, tally
from rules.games.necromunda.battle import captives
from rules.games.necromunda.content import FighterType
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import HIRED, rules_of
from rules.games.necromunda.territories import Equipment, Income, Recruit, Reputation
from rules.games.necromunda.territory import boons, tolls
from rules.games.necromunda.trade import market

VACANT = tally("vacant", "")
ON_PAPER = {"item": tally("lent-item", ""), "fighter type": tally("lent-fighter", "")}


@dataclass(frozen=True)
class Vacancy:
    place: HoldingState
    kind: FighterType
    count: int

    @property
    def key(self) -> str:
        return f"{self.place.key}.{self.kind.slug}"


def reconcile(resolution: Resolution) -> None:
    gangs = sorted(resolution.world.gangs)
    for gang in gangs:
        _move_miners(resolution, gang)
    for gang in gangs:
        _lend_reputation(resolution, gang)
        tolls.post(resolution, gang)
        if resolution[gang].has_roster:
            _lend_gear(resolution, gang)
            _lend_fighters(resolution, gang)
        else:
            _note_paper_changes(resolution, gang, "item", _gear_due(resolution, gang))
            _note_paper_changes(resolution, gang, "fighter type", _fighters_due(resolution, gang))


def _gear_due(resolution: Resolution, gang: str) -> Counter[tuple[str, str]]:
    """How many, by Territory and slug."""
    held = boons.held(resolution, gang, Equipment)
    return Counter((p.key, boon.item) for p, boon in held if boon.item for _ in range(boon.count))


def _fighters_due(resolution: Resolution, gang: str) -> Counter[tuple[str, str]]:
    held = boons.held(resolution, gang, Recruit)
    return Counter((p.key, b.fighter) for p, b in held if b.fighter for _ in range(b.count))


def _lend_reputation(resolution: Resolution, gang: str) -> None:
    due = sum(boon.amount for _, boon in boons.held(resolution, gang, Reputation))
    if change := due - resolution[gang][APART + "reputation"]:
        moved = [
            e.holding for e in resolution.effects if isinstance(e, Add | Remove) and e.gang == gang
        ]
        house = boons.house_of(resolution, gang)
        names = [
            place.name
            for place in moved
            if place.kind == TERRITORY
            if any(b.kind == "reputation" for b in boons.card(resolution, place).boons_for(house))
        ]
        resolution.lend(gang, "reputation", change, " and ".join(names) or "its Territories")
    # What was lent may have been lost in battle before it was taken back.
    floor = resolution.rules.floor("reputation")
    if floor is not None and (shortfall := floor - resolution[gang]["reputation"]) > 0:
        resolution.adjust(gang, "reputation", shortfall, f"it cannot fall below {floor}")


def _lend_gear(resolution: Resolution, gang: str) -> None:
    """The Territory makes good what is lost with a fighter."""
    due, holdings = _gear_due(resolution, gang), resolution.world.holdings
    for item in (each for each in resolution.world.held(gang, ITEM) if each.text("boon")):
        source, bearer = (item.text("boon"), item.slug), holdings.get(item.text("bearer"))
        if bearer and bearer.text("fate"):
            continue
        if due[source]:
            due[source] -= 1
        else:
            fates.destroy(resolution, item, "went with the Territory")
    for place, slug in due.elements():
        name, reason = rules_of(resolution).item[slug].name, f"from the {holdings[place].name}"
        value = market.list_price(resolution, gang, slug)
        resolution.add(gang, ITEM, slug, name, reason, value=value, boon=place)


def _lend_fighters(resolution: Resolution, gang: str) -> None:
    due = _fighters_due(resolution, gang)
    for each in (f for f in fighters.roster(resolution, gang) if f.state.text("boon")):
        # A captor keeps their prize until the captivity ends.
        if not (due[each.state.text("boon"), each.kind.slug] or each.captor):
            fates.remove_fighter(resolution, each, "left", "left with the Territory")
    # Vacancies are in the ledger, so filling one blocks voiding the battle that won the Territory.
    _keep_counts(
        resolution, gang, VACANT, Counter({v.key: v.count for v in vacancies(resolution, gang)})
    )


def _keep_counts(
    resolution: Resolution, gang: str, stem: str, wanted: Counter[str]
) -> dict[str, int]:
    """Bring the tallies under a stem to these figures, and return the changes."""
    kept = [name.removeprefix(stem) for name in resolution[gang].counters if name.startswith(stem)]
    changes = {key: wanted[key] - resolution[gang][stem + key] for key in sorted({*wanted, *kept})}
    return {key: n for key, n in changes.items() if resolution.adjust(gang, stem + key, n, "")}


def _note_paper_changes(
    resolution: Resolution, gang: str, kind: str, due: Counter[tuple[str, str]]
) -> None:
    wanted = Counter(slug for _, slug in due.elements())
    for slug, change in _keep_counts(resolution, gang, ON_PAPER[kind], wanted).items():
        what = f"{rules_of(resolution).names[kind, slug]} ×{abs(change)}"
        if change > 0:
            resolution.note(gang, f"Add to your roster, free while you hold the Territory: {what}.")
        else:
            resolution.note(gang, f"Take off your roster, as the Territory is lost: {what}.")


def vacancies(resolution: Resolution, gang: str) -> list[Vacancy]:
    if not (resolution[gang].has_roster and (due := _fighters_due(resolution, gang))):
        return []
    due -= Counter((f.state.text("boon"), f.kind.slug) for f in fighters.roster(resolution, gang))
    kinds = rules_of(resolution).fighter_type
    return [Vacancy(resolution.world.holdings[p], kinds[slug], n) for (p, slug), n in due.items()]


def fill(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    found = [each for each in vacancies(resolution, gang) if each.key == context.order.subject]
    vacancy = context.need(found, "That Territory has nobody more to give.")[0]
    kind, place = vacancy.kind, vacancy.place
    name = context.name(hiring.suggest_name(resolution, gang, kind), minor=True)
    options = hiring.ask_options(context, kind)
    context.pay(sum(option.cost for option in options), f"options for {name}")
    reason, gratis = f"from the {place.name}", int(kind.rank in HIRED)
    hiring.enlist(
        resolution, gang, kind, reason, name, None, options, boon=place.key, gratis=gratis
    )


def mines(resolution: Resolution, gang: str) -> list[HoldingState]:
    return [place for place, boon in boons.held(resolution, gang, Income) if boon.mine]


def minable(resolution: Resolution, gang: str) -> list[fighters.Fighter]:
    ready = captives.sellable(resolution, gang) if mines(resolution, gang) else []
    return [captive for captive in ready if not captive.perk("cannot_work")]


def send_to_mine(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    captive = context.subject_among(
        minable(resolution, gang), "That captive cannot be put to work."
    )
    mine = mines(resolution, gang)[0]
    label = f"Put {captive.name} to work? They can never be sold afterwards."
    context.confirm(label)
    resolution.set(captive.key, "mine", mine.key, f"put to work in the {mine.name}")


def _move_miners(resolution: Resolution, gang: str) -> None:
    """Miners stay with the mine. They go free if it falls to their own gang, or to nobody."""
    for miner in (f for f in fighters.roster(resolution, gang) if f.state.text("mine")):
        mine = resolution.world.holdings.get(miner.state.text("mine"))
        if miner.captor not in resolution.world.gangs or (mine and mine.gang == miner.captor):
            continue
        if mine is None or mine.gang is None or mine.gang == gang:
            fates.release(resolution, miner, "freed from the mine")
        else:
            resolution.tie(gang, miner.captor, -1)
            resolution.tie(gang, mine.gang, 1)
            resolution.set(
                miner.key, "captor", mine.gang, f"now works for {resolution[mine.gang].name}"
            )
