"""A roster as the pages show it."""

from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine.order_handling import AvailableOrder
from rules.engine.resolution import Resolution
from rules.engine.state import TERRITORY, HoldingState
from rules.formats.rosters import Card, Gear, OrdersBySection, Roster, Rosters, Stat, common_fields
from rules.games.classic import fighters, orders
from rules.games.classic.content import LEADER, rules_of
from rules.games.classic.fighter_details import OWN_GEAR
from rules.games.classic.fighters import Fighter
from rules.games.classic.injuries import FINGERS


def _gear(resolution: Resolution, item: HoldingState, is_handy: bool) -> Gear:
    known, lines = rules_of(resolution).item.get(item.slug), []
    for profile in known.profiles if known else ():
        mode, *figures = profile.model_dump().values()
        lines.append([item.name + (f", {mode.lower()}" if mode else ""), *figures])
    word = "Return" if fighters.is_founding(resolution, item.gang or "") else "Sell"
    available_orders = (
        [
            AvailableOrder("move", "Move", item.key),
            AvailableOrder("discard", word, item.key),
        ]
        if is_handy
        else []
    )
    return Gear(
        item.key, item.name, item.count("value"), lines=lines, available_orders=available_orders
    )


def _stats(fighter: Fighter) -> list[Stat]:
    stats = []
    for each in fighter.rules.characteristics:
        change = fighter.change(each.slug)
        value = fighter.stat(each.slug) or (f"{change:+}" if change else "–")
        stats.append(Stat(each.short, each.name, str(value), change))
    return stats


def _card(fighter: Fighter) -> Card:
    resolution, rules, state = fighter.resolution, fighter.rules, fighter.state
    cause, is_here = state.text("cause"), not (fighter.fate or fighter.captor)
    held = fighter.captor and f"Held by {resolution[fighter.captor].name}"
    titles = [band.name for band in rules.reached(fighter["xp"])[-1:] if fighter.rank.is_member]
    texts = {skill.name: skill.text for skill in rules.skills}
    hands = [
        f"No use of the {side} hand"
        if lost >= FINGERS
        else f"{FINGERS - lost} of {FINGERS} {side} fingers left"
        for side, lost in state.tallies("fingers").items()
    ]
    return Card(
        **common_fields(fighter.state),
        role=" · ".join(titles if fighter.type in "".join(titles) else [fighter.type, *titles]),
        cost=fighter.cost,
        status=fighter.fate or ("captured" if held else "active"),
        condition=held or cause[:1].upper() + cause[1:],
        stats=_stats(fighter),
        gear=[_gear(resolution, item, is_here) for item in fighter.gear],
        skills=[
            (name, texts.get(name, "Not in this campaign's rules.")) for name in fighter.skills
        ],
        injuries=fighter.injuries + hands,
        notes=state.text("notes"),
        can_shop=is_here,
    )


def _exported(fighter: Fighter, card: Card) -> Card:
    """Without titles and counts of fingers. A change to an unknown value is not a value."""
    stats = [
        replace(stat, value=f"? ({stat.value})") if stat.value[0] in "+-" else stat
        for stat in card.stats
    ]
    return replace(card, role=fighter.type, stats=stats, injuries=fighter.injuries)


class Cards(Rosters):
    weapon_columns = ("Weapon", "Range", "To hit", "Str", "Dam", "Save", "Ammo", "Notes")

    def limits(self, resolution: Resolution, gang: str) -> list[tuple[bool, str]]:
        count, most = len(fighters.roster(resolution, gang)), orders.MOST_FIGHTERS
        return [(count <= most, f"Fighters: {count} of {most} at most")]

    def roster(self, resolution: Resolution, gang: str) -> Roster:
        order = [LEADER, "heavy", "ganger", "juve"]
        ranks = list(dict.fromkeys([*order, *rules_of(resolution).rank]))
        everyone = sorted(
            fighters.everyone(resolution, gang), key=lambda f: ranks.index(f.rank.slug)
        )
        present = [each for each in everyone if not each.fate]
        stats = len(rules_of(resolution).characteristics)
        return Roster(
            cards=[_card(each) for each in everyone],
            stash=[_gear(resolution, item, True) for item in resolution.world.gear(gang)],
            is_founding=fighters.is_founding(resolution, gang),
            advice=[
                (any(each.rank.slug == LEADER for each in present), "A Leader"),
                (all(len(each.profile) == stats for each in present), "A profile for everyone"),
                (bool(resolution.world.held(gang, TERRITORY)), "Territories, for an income"),
            ],
            extras=(),
        )

    def exported(self, resolution: Resolution, gang: str) -> Roster:
        roster = self.roster(resolution, gang)
        return replace(
            roster, cards=[_exported(Fighter(resolution, card.key), card) for card in roster.cards]
        )

    def characteristics(self, resolution: Resolution) -> list[str]:
        return [each.short for each in rules_of(resolution).characteristics]

    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        sections: OrdersBySection = {"The gang": []}
        for rank in on_offer(rules_of(resolution).ranks):
            blocked_reason = orders.why_not_hire(resolution, gang, rank)
            available = AvailableOrder(
                "hire", rank.name, rank.slug, blocked_reason=blocked_reason, price=rank.cost or None
            )
            sections.setdefault("The gang" if rank.is_member else "Others", []).append(available)
        return sections

    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        sections: OrdersBySection = {}
        for item in on_offer(rules_of(resolution).items):
            available = AvailableOrder(
                "buy", item.name, fighter, answers={"item": item.slug}, price=item.cost
            )
            sections.setdefault(item.section, []).append(available)
        other = AvailableOrder("buy", "Something else", fighter, answers={"item": OWN_GEAR})
        return sections | {"Not listed": [other]}

    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]:
        each = Fighter(resolution, fighter)
        available_orders = [
            AvailableOrder("edit", "Change", fighter),
            AvailableOrder("dismiss", "Remove", fighter),
        ]
        return [] if each.fate else available_orders[: 1 if each.captor else 2]
