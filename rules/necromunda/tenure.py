"""What a gang has only while it holds a Territory.

All of it is worked out afresh from who holds what, so it does not matter how a Territory moved.
A fighter or an item that a Territory provides names that Territory in its `boon` field.
"""

from collections import Counter
from dataclasses import dataclass

from rules.books import Books
from rules.effects import Add, Remove
from rules.errands import Errand
from rules.necromunda import boons, captives, fates, fighters, hiring, market, tolls
from rules.necromunda.content import FighterType
from rules.necromunda.fighters import HIRED, rules_of
from rules.necromunda.territories import Equipment, Income, Recruit, Reputation
from rules.state import APART, ITEM, TERRITORY, HoldingState, tally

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


def reconcile(books: Books) -> None:
    gangs = sorted(books.world.gangs)
    for gang in gangs:
        _move_miners(books, gang)
    for gang in gangs:
        _lend_reputation(books, gang)
        tolls.post(books, gang)
        if books[gang].has_roster:
            _lend_gear(books, gang)
            _lend_fighters(books, gang)
        else:
            _tell(books, gang, "item", _gear_due(books, gang))
            _tell(books, gang, "fighter type", _fighters_due(books, gang))


def _gear_due(books: Books, gang: str) -> Counter[tuple[str, str]]:
    """How many, by Territory and slug."""
    held = boons.held(books, gang, Equipment)
    return Counter((p.key, boon.item) for p, boon in held if boon.item for _ in range(boon.count))


def _fighters_due(books: Books, gang: str) -> Counter[tuple[str, str]]:
    held = boons.held(books, gang, Recruit)
    return Counter((p.key, b.fighter) for p, b in held if b.fighter for _ in range(b.count))


def _lend_reputation(books: Books, gang: str) -> None:
    due = sum(boon.amount for _, boon in boons.held(books, gang, Reputation))
    if change := due - books[gang][APART + "reputation"]:
        moved = [e.holding for e in books.effects if isinstance(e, Add | Remove) and e.gang == gang]
        house = boons.house_of(books, gang)
        names = [
            place.name
            for place in moved
            if place.kind == TERRITORY
            if any(b.kind == "reputation" for b in boons.card(books, place).boons_for(house))
        ]
        books.lend(gang, "reputation", change, " and ".join(names) or "its Territories")
    # What was lent may have been lost in battle before it was taken back.
    floor = books.rules.floor("reputation")
    if floor is not None and (shortfall := floor - books[gang]["reputation"]) > 0:
        books.adjust(gang, "reputation", shortfall, f"it cannot fall below {floor}")


def _lend_gear(books: Books, gang: str) -> None:
    """The Territory makes good what is lost with a fighter."""
    due, holdings = _gear_due(books, gang), books.world.holdings
    for item in (each for each in books.world.held(gang, ITEM) if each.text("boon")):
        source, bearer = (item.text("boon"), item.slug), holdings.get(item.text("bearer"))
        if bearer and bearer.text("fate"):
            continue
        if due[source]:
            due[source] -= 1
        else:
            fates.destroy(books, item, "went with the Territory")
    for place, slug in due.elements():
        name, reason = rules_of(books).item[slug].name, f"from the {holdings[place].name}"
        value = market.list_price(books, gang, slug)
        books.add(gang, ITEM, slug, name, reason, value=value, boon=place)


def _lend_fighters(books: Books, gang: str) -> None:
    due = _fighters_due(books, gang)
    for each in (f for f in fighters.roster(books, gang) if f.state.text("boon")):
        # A captor keeps their prize until the captivity ends.
        if not (due[each.state.text("boon"), each.kind.slug] or each.captor):
            fates.part(books, each, "left", "left with the Territory")
    # Kept in the ledger so that a recruit stands in the way of voiding the battle that won them.
    _keep_counts(books, gang, VACANT, Counter({v.key: v.count for v in vacancies(books, gang)}))


def _keep_counts(books: Books, gang: str, stem: str, wanted: Counter[str]) -> dict[str, int]:
    """Bring the tallies under a stem to these figures, and return the changes."""
    kept = [name.removeprefix(stem) for name in books[gang].counters if name.startswith(stem)]
    changes = {key: wanted[key] - books[gang][stem + key] for key in sorted({*wanted, *kept})}
    return {key: n for key, n in changes.items() if books.adjust(gang, stem + key, n, "")}


def _tell(books: Books, gang: str, kind: str, due: Counter[tuple[str, str]]) -> None:
    wanted = Counter(slug for _, slug in due.elements())
    for slug, change in _keep_counts(books, gang, ON_PAPER[kind], wanted).items():
        what = f"{rules_of(books).names[kind, slug]} ×{abs(change)}"
        if change > 0:
            books.note(gang, f"Add to your roster, free while you hold the Territory: {what}.")
        else:
            books.note(gang, f"Take off your roster, as the Territory is lost: {what}.")


def vacancies(books: Books, gang: str) -> list[Vacancy]:
    if not (books[gang].has_roster and (due := _fighters_due(books, gang))):
        return []
    due -= Counter((f.state.text("boon"), f.kind.slug) for f in fighters.roster(books, gang))
    kinds = rules_of(books).fighter_type
    return [Vacancy(books.world.holdings[p], kinds[slug], n) for (p, slug), n in due.items()]


def fill(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [each for each in vacancies(books, gang) if each.key == errand.order.subject]
    vacancy = errand.need(found, "That Territory has nobody more to give.")[0]
    kind, place = vacancy.kind, vacancy.place
    name = errand.name(hiring.suggest_name(books, gang, kind), minor=True)
    options = hiring.ask_options(errand, kind)
    errand.pay(sum(option.cost for option in options), f"options for {name}")
    reason, gratis = f"from the {place.name}", int(kind.rank in HIRED)
    hiring.enlist(books, gang, kind, reason, name, None, options, boon=place.key, gratis=gratis)


def mines(books: Books, gang: str) -> list[HoldingState]:
    return [place for place, boon in boons.held(books, gang, Income) if boon.mine]


def minable(books: Books, gang: str) -> list[fighters.Fighter]:
    ready = captives.forfeit(books, gang) if mines(books, gang) else []
    return [captive for captive in ready if not captive.perk("cannot_work")]


def send_to_mine(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    found = [each for each in minable(books, gang) if each.key == errand.order.subject]
    captive, mine = errand.need(found, "That captive cannot be put to work.")[0], mines(books, gang)
    label = f"Put {captive.name} to work? They can never be sold afterwards."
    errand.need(errand.ask.flag("sure", label, True), "Nothing to do.")
    books.set(captive.key, "mine", mine[0].key, f"put to work in the {mine[0].name}")


def _move_miners(books: Books, gang: str) -> None:
    """Miners stay with the mine. They go free if it falls to their own gang, or to nobody."""
    for miner in (f for f in fighters.roster(books, gang) if f.state.text("mine")):
        mine = books.world.holdings.get(miner.state.text("mine"))
        if miner.captor not in books.world.gangs or (mine and mine.gang == miner.captor):
            continue
        if mine is None or mine.gang is None or mine.gang == gang:
            fates.release(books, miner, "freed from the mine")
        else:
            books.tie(gang, miner.captor, -1)
            books.tie(gang, mine.gang, 1)
            books.set(miner.key, "captor", mine.gang, f"now works for {books[mine.gang].name}")
