"""A roster as the pages show it."""

from dataclasses import replace

from rules.books import Books
from rules.classic import fighters, orders
from rules.classic.content import LEADER, rules_of
from rules.classic.fighters import Fighter
from rules.classic.injuries import FINGERS
from rules.classic.particulars import OWN_GEAR
from rules.fighters import carried
from rules.rosters import Card, Chore, Gear, Roster, Rosters, Shelves, Stat
from rules.state import TERRITORY, HoldingState


def _gear(books: Books, item: HoldingState, is_handy: bool) -> Gear:
    known, lines = rules_of(books).item.get(item.slug), []
    for profile in known.profiles if known else ():
        mode, *figures = profile.model_dump().values()
        lines.append([item.name + f", {mode.lower()}" * bool(mode), *figures])
    word = "Return" if fighters.is_founding(books, item.gang or "") else "Sell"
    chores = [Chore("move", "Move", item.key), Chore("discard", word, item.key)] * is_handy
    return Gear(item.key, item.name, item.count("value"), lines=lines, chores=chores)


def _stats(fighter: Fighter) -> list[Stat]:
    stats = []
    for each in fighter.rules.characteristics:
        change = fighter.change(each.slug)
        value = fighter.stat(each.slug) or (f"{change:+}" if change else "–")
        stats.append(Stat(each.short, each.name, str(value), change))
    return stats


def _card(fighter: Fighter) -> Card:
    books, rules, state = fighter.books, fighter.rules, fighter.state
    cause, is_here = state.text("cause"), not (fighter.fate or fighter.captor)
    held = fighter.captor and f"Held by {books[fighter.captor].name}"
    titles = [band.name for band in rules.reached(fighter["xp"])[-1:] if fighter.rank.is_member]
    texts = {skill.name: skill.text for skill in rules.skills}
    hands = [
        f"No use of the {side} hand"
        if lost >= FINGERS
        else f"{FINGERS - lost} of {FINGERS} {side} fingers left"
        for side, lost in state.tallies("fingers").items()
    ]
    return Card(
        key=fighter.key,
        name=fighter.name,
        role=" · ".join(titles if fighter.type in "".join(titles) else [fighter.type, *titles]),
        cost=fighter.cost,
        xp=fighter["xp"],
        status=fighter.fate or ("captured" if held else "active"),
        condition=held or cause[:1].upper() + cause[1:],
        stats=_stats(fighter),
        cards="A",
        gear=[_gear(books, item, is_here) for item in fighter.gear],
        fittings=(),
        skills=[
            (name, texts.get(name, "Not in this campaign's rules.")) for name in fighter.skills
        ],
        injuries=fighter.injuries + hands,
        advancements=fighter["advancements"],
        battles=fighter["battles"],
        takedowns=0,
        notes=state.text("notes"),
        is_gone=bool(fighter.fate),
        can_shop=is_here,
    )


def _exported(fighter: Fighter) -> Card:
    """Without titles and counts of fingers. A change to an unknown value is not a value."""
    stats = [
        replace(stat, value=f"? ({stat.value})") if stat.value[0] in "+-" else stat
        for stat in _stats(fighter)
    ]
    return replace(_card(fighter), role=fighter.type, stats=stats, injuries=fighter.injuries)


class Cards(Rosters):
    weapon_columns = ("Weapon", "Range", "To hit", "Str", "Dam", "Save", "Ammo", "Notes")

    def roster(self, books: Books, gang: str) -> Roster:
        order = [LEADER, "heavy", "ganger", "juve"]
        ranks = list(dict.fromkeys([*order, *rules_of(books).rank]))
        everyone = sorted(fighters.everyone(books, gang), key=lambda f: ranks.index(f.rank.slug))
        present = [each for each in everyone if not each.fate]
        stats = len(rules_of(books).characteristics)
        return Roster(
            fighters=[_card(each) for each in present],
            gone=[_card(each) for each in everyone if each.fate],
            stash=[_gear(books, item, True) for item in carried(books, gang)],
            is_founding=fighters.is_founding(books, gang),
            advice=[
                (any(each.rank.slug == LEADER for each in present), "A Leader"),
                (all(len(each.profile) == stats for each in present), "A profile for everyone"),
                (bool(books.world.held(gang, TERRITORY)), "Territories, for an income"),
            ],
            extras=(),
        )

    def exported(self, books: Books, gang: str) -> Roster:
        roster = self.roster(books, gang)
        return replace(
            roster,
            fighters=[_exported(Fighter(books, card.key)) for card in roster.fighters],
            gone=[_exported(Fighter(books, card.key)) for card in roster.gone],
        )

    def characteristics(self, books: Books) -> list[str]:
        return [each.short for each in rules_of(books).characteristics]

    def recruits(self, books: Books, gang: str) -> Shelves:
        shelves: Shelves = {"The gang": []}
        for rank in (rank for rank in rules_of(books).ranks if not rank.hidden):
            bar = orders.why_not(books, gang, rank)
            chore = Chore("hire", rank.name, rank.slug, bar=bar, price=rank.cost or None)
            shelves.setdefault("The gang" if rank.is_member else "Others", []).append(chore)
        return shelves

    def wares(self, books: Books, gang: str, fighter: str) -> Shelves:
        shelves: Shelves = {}
        for item in (item for item in rules_of(books).items if not item.hidden):
            chore = Chore("buy", item.name, fighter, answers={"item": item.slug}, price=item.cost)
            shelves.setdefault(item.section, []).append(chore)
        other = Chore("buy", "Something else", fighter, answers={"item": OWN_GEAR})
        return shelves | {"Not listed": [other]}

    def fighter_chores(self, books: Books, fighter: str) -> list[Chore]:
        each = Fighter(books, fighter)
        chores = [Chore("edit", "Change", fighter), Chore("dismiss", "Remove", fighter)]
        return [] if each.fate else chores[: 1 if each.captor else 2]
