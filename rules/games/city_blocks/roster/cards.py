"""A roster as the pages show it."""

from functools import partial

from rules.data.tables import on_offer
from rules.engine.order_handling import AvailableOrder, carry_out, unless_dead_ends
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, HoldingState
from rules.formats.rosters import Card, Gear, OrdersBySection, Roster, Rosters, Stat, common_fields
from rules.games.city_blocks import entries
from rules.games.city_blocks.board import grid
from rules.games.city_blocks.content import rules_of
from rules.games.city_blocks.orders import plans, shopping, types
from rules.games.city_blocks.roster import equipment, people
from rules.games.city_blocks.roster.people import CHIP, GANGER, LEADER, MERCENARY
from rules.games.city_blocks.stages import courts

TO_HIT = 6
ONE_LEG = 2
"""Off the melee of whoever has lost a leg."""
STATS = {"Hit": "Score to hit", "HTH": "Melee", "Rep": "Reputation", "Load": "Encumbrance"}


def _tried(
    resolution: Resolution, held: HoldingState, found: list[AvailableOrder]
) -> list[AvailableOrder]:
    resolve = partial(carry_out, order_types=types.ORDER_TYPES)
    return unless_dead_ends(resolution, held.gang or "", found, resolve)


def _gear(resolution: Resolution, item: HoldingState) -> Gear:
    known = None if item.slug == CHIP else rules_of(resolution).item[item.slug]
    is_custom = item.text("custom") and item.text("custom") == item.text("bearer")
    text = (known.text if known else "") + (
        " Customised: a bonus of 1 to shoot." if is_custom else ""
    )
    lines = [[item.name, *known.profile]] if known and known.profile else []
    is_founding = shopping.is_founding(resolution, item.gang or "")
    available_orders = (
        [AvailableOrder("hand-over", "Move", item.key)]
        if not types.is_fitted(resolution, item)
        else []
    )
    if available_orders or is_founding:
        available_orders.append(
            AvailableOrder("discard", "Return" if is_founding else "Discard", item.key)
        )
    return Gear(
        item.key,
        item.name,
        item.count("value"),
        text,
        lines=lines,
        available_orders=_tried(resolution, item, available_orders),
    )


def _condition(resolution: Resolution, figure: HoldingState) -> tuple[str, str]:
    if fate := figure.text("fate"):
        return fate, figure.text("cause").capitalize()
    if figure.count("away"):
        back = resolution.cycle + figure.count("away")
        return "away", f"{figure.text('absence').capitalize()}, until turn {back}"
    if charge := figure.text("charge"):
        return (
            "captured",
            f"Awaits trial: {entries.lower(rules_of(resolution).charge[charge].name)}",
        )
    if figure.count("jailed") or figure.count("bail"):
        return "captured", "In jail" if figure.count("jailed") else "Held until bail is paid"
    return "active", ""


def _card(resolution: Resolution, figure: HoldingState) -> Card:
    rules, held, wounds = (
        rules_of(resolution),
        people.gear(resolution, figure),
        figure.tallies("wound"),
    )
    hired = rules.mercenary.get(figure.text("type"))
    aim = figure.count("shooting") - wounds.get("major-shooting", 0)
    melee = (
        figure.count("melee") - wounds.get("major-melee", 0) - (ONE_LEG if "leg" in wounds else 0)
    )
    carried, most = equipment.load(resolution, figure, held)
    values = [
        (f"{(hired.base if hired else TO_HIT) - aim}+", aim),
        (f"{melee:+}", melee),
        (str(figure.count("rep")), 0),
        (f"{carried / 2:g}/{most // 2}", 0),
    ]
    status, condition = _condition(resolution, figure)
    where = (
        [f"in {grid.label(figure.text('block'))}"] if figure.text("block") and not condition else []
    )
    return Card(
        **common_fields(figure),
        role=" · ".join([figure.slug.capitalize(), *where]),
        cost=figure.count("worth") + sum(item.count("value") for item in held),
        status=status,
        condition=condition,
        stats=[Stat(*names, *value) for names, value in zip(STATS.items(), values, strict=True)],
        gear=[_gear(resolution, item) for item in held],
        skills=[
            (people.skill_name(resolution, skill, level), rules.skill[skill.partition(".")[0]].text)
            for skill, level in figure.tallies("skill").items()
        ],
        injuries=[people.WOUNDS[wound] for wound, count in wounds.items() for _ in range(count)],
        notes=figure.text("notes") or (hired.kit if hired else ""),
        can_shop=people.is_free(figure) and not hired,
    )


def _shortfall(cost: int, left: int) -> str:
    return f"You have ${max(0, left):,} to spend." if cost > left else ""


class Cards(Rosters):
    is_required = True
    weapon_columns = ("Weapon", "Short", "Medium", "Long", "ROF", "Ammo", "Notes")

    def roster(self, resolution: Resolution, gang: str) -> Roster:
        everyone = sorted(
            resolution.world.held(gang, FIGHTER), key=lambda each: each.slug != LEADER
        )
        cards = [
            _card(resolution, f)
            for f in everyone
            if f.slug != MERCENARY or f.text("fate") != people.LEFT
        ]
        return Roster(
            cards=cards,
            stash=[_gear(resolution, i) for i in resolution.world.gear(gang)],
            is_founding=shopping.is_founding(resolution, gang),
            advice=[(bool(resolution.world.held(gang, ITEM)), "Something to fight with")],
            extras=[mark.name for mark in entries.marks(resolution, gang, courts.FAVOUR)],
        )

    def characteristics(self, resolution: Resolution) -> list[str]:
        return list(STATS)

    def recruits(self, resolution: Resolution, gang: str) -> OrdersBySection:
        left = plans.unspent(resolution, gang)

        def recruit(label: str, skill: str) -> AvailableOrder:
            cost = people.price(
                resolution, gang, shopping.recruit_price(resolution, skill), "recruits"
            )
            answers = {"skill": skill or "none"}
            return AvailableOrder(
                "hire", label, answers=answers, blocked_reason=_shortfall(cost, left), price=cost
            )

        cost = rules_of(resolution).crews.mercenary
        blocked_reason = (
            _shortfall(cost, left) if resolution.cycle else "That waits for the first turn."
        )
        return {
            "Gangers": [recruit("Ganger", ""), recruit("With a random skill", shopping.RANDOM)],
            "Mercenaries": [
                AvailableOrder(
                    MERCENARY,
                    m.name,
                    detail=m.kit,
                    answers={"kind": m.slug},
                    blocked_reason=blocked_reason,
                    price=cost,
                )
                for m in on_offer(rules_of(resolution).mercenaries)
            ],
            "With a chosen skill": [
                recruit(name, skill) for skill, name in people.skills_on_offer(resolution).items()
            ],
        }

    def wares(self, resolution: Resolution, gang: str, fighter: str) -> OrdersBySection:
        sections: OrdersBySection = {}
        figure, left = resolution.world.holdings.get(fighter), plans.unspent(resolution, gang)
        held = shopping.planned_gear(resolution, figure) if figure else []
        for ware, item in equipment.on_sale(resolution).items():
            if figure or item.kind != "cyberware":
                cost = people.price(resolution, gang, equipment.list_price(figure, item), item.area)
                more = [*held, equipment.unowned(ware, item)]
                blocked_reason = equipment.objection(resolution, figure, more) if figure else ""
                available = AvailableOrder(
                    "buy",
                    item.name,
                    fighter,
                    item.text,
                    answers={"item": ware},
                    blocked_reason=blocked_reason or _shortfall(cost, left),
                    price=cost,
                )
                sections.setdefault(item.section, []).append(available)
        return sections

    def fighter_orders(self, resolution: Resolution, fighter: str) -> list[AvailableOrder]:
        figure = resolution.world.holdings[fighter]
        offered = {
            "advance": types.can_advance(resolution, figure),
            courts.DEFEND: courts.is_due(figure) and not figure.count("appealing"),
            "heir": figure.slug == GANGER and not figure.count("heir"),
            "dismiss": figure.slug == GANGER or figure.count("retained"),
        }
        verbs = [verb for verb, is_open in offered.items() if is_open and not figure.text("fate")]
        found = [AvailableOrder(verb, types.ORDER_TYPES[verb].title, fighter) for verb in verbs]
        return _tried(resolution, figure, found)
