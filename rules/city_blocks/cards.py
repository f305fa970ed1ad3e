"""A roster as the pages show it."""

from rules.books import Books
from rules.city_blocks import (
    city,
    clerk,
    courts,
    equipment,
    figures,
    orders,
    plans,
    shopping,
)
from rules.city_blocks.content import rules_of
from rules.city_blocks.figures import CHIP, GANGER, LEADER, MERCENARY
from rules.rosters import Card, Chore, Gear, Roster, Rosters, Shelves, Stat
from rules.state import FIGHTER, ITEM, HoldingState
from rules.tables import on_offer

TO_HIT = 6
ONE_LEG = 2
"""Off the melee of whoever has lost a leg."""
STATS = {"Hit": "Score to hit", "HTH": "Melee", "Rep": "Reputation", "Load": "Encumbrance"}


def _gear(books: Books, item: HoldingState) -> Gear:
    known = None if item.slug == CHIP else rules_of(books).item[item.slug]
    is_custom = item.text("custom") and item.text("custom") == item.text("bearer")
    text = (known.text if known else "") + " Customised: a bonus of 1 to shoot." * bool(is_custom)
    lines = [[item.name, *known.profile]] if known and known.profile else []
    is_founding = shopping.is_founding(books, item.gang or "")
    chores = [Chore("hand-over", "Move", item.key)] * (not orders.is_fitted(books, item))
    if chores or is_founding:
        chores.append(Chore("discard", "Return" if is_founding else "Discard", item.key))
    return Gear(item.key, item.name, item.count("value"), text, lines=lines, chores=chores)


def _condition(books: Books, figure: HoldingState) -> tuple[str, str]:
    if fate := figure.text("fate"):
        return fate, figure.text("cause").capitalize()
    if figure.count("away"):
        back = books.cycle + figure.count("away")
        return "away", f"{figure.text('absence').capitalize()}, until turn {back}"
    if charge := figure.text("charge"):
        return "captured", f"Awaits trial: {clerk.lower(rules_of(books).charge[charge].name)}"
    if figure.count("jailed") or figure.count("bail"):
        return "captured", "In jail" if figure.count("jailed") else "Held until bail is paid"
    return "active", ""


def _card(books: Books, figure: HoldingState) -> Card:
    rules, held, wounds = rules_of(books), figures.gear(books, figure), figure.tallies("wound")
    hired = rules.mercenary.get(figure.text("type"))
    aim = figure.count("shooting") - wounds.get("major-shooting", 0)
    melee = figure.count("melee") - wounds.get("major-melee", 0) - ONE_LEG * ("leg" in wounds)
    carried, most = equipment.load(books, figure, held)
    values = [
        (f"{(hired.base if hired else TO_HIT) - aim}+", aim),
        (f"{melee:+}", melee),
        (str(figure.count("rep")), 0),
        (f"{carried / 2:g}/{most // 2}", 0),
    ]
    status, condition = _condition(books, figure)
    where = (
        [f"in {city.label(figure.text('block'))}"] if figure.text("block") and not condition else []
    )
    return Card(
        key=figure.key,
        name=figure.name,
        role=" · ".join([figure.slug.capitalize(), *where]),
        cost=figure.count("worth") + sum(item.count("value") for item in held),
        xp=figure.count("xp"),
        status=status,
        condition=condition,
        stats=[Stat(*names, *value) for names, value in zip(STATS.items(), values, strict=True)],
        cards="A",
        gear=[_gear(books, item) for item in held],
        fittings=(),
        skills=[
            (figures.skill_name(books, skill, level), rules.skill[skill.partition(".")[0]].text)
            for skill, level in figure.tallies("skill").items()
        ],
        injuries=[figures.WOUNDS[wound] for wound, count in wounds.items() for _ in range(count)],
        advancements=figure.count("advancements"),
        battles=figure.count("battles"),
        takedowns=figure.count("takedowns"),
        notes=figure.text("notes") or (hired.kit if hired else ""),
        is_gone=bool(figure.text("fate")),
        can_shop=figures.is_free(figure) and not hired,
    )


def _bar(cost: int, left: int) -> str:
    return f"You have ${max(0, left):,} to spend." if cost > left else ""


class Cards(Rosters):
    is_required = True
    weapon_columns = ("Weapon", "Short", "Medium", "Long", "ROF", "Ammo", "Notes")

    def roster(self, books: Books, gang: str) -> Roster:
        everyone = sorted(books.world.held(gang, FIGHTER), key=lambda each: each.slug != LEADER)
        cards = [
            _card(books, f)
            for f in everyone
            if f.slug != MERCENARY or f.text("fate") != figures.LEFT
        ]
        return Roster(
            fighters=[card for card in cards if not card.is_gone],
            gone=[card for card in cards if card.is_gone],
            stash=[_gear(books, i) for i in books.world.held(gang, ITEM) if not i.text("bearer")],
            is_founding=shopping.is_founding(books, gang),
            advice=[(bool(books.world.held(gang, ITEM)), "Something to fight with")],
            extras=[mark.name for mark in clerk.marks(books, gang, courts.FAVOUR)],
        )

    def characteristics(self, books: Books) -> list[str]:
        return list(STATS)

    def recruits(self, books: Books, gang: str) -> Shelves:
        left = plans.unspent(books, gang)

        def recruit(label: str, skill: str) -> Chore:
            cost = figures.price(books, gang, shopping.recruit_price(books, skill), "recruits")
            answers = {"skill": skill or "none"}
            return Chore("hire", label, answers=answers, bar=_bar(cost, left), price=cost)

        cost = rules_of(books).crews.mercenary
        bar = _bar(cost, left) if books.cycle else "That waits for the first turn."
        return {
            "Gangers": [recruit("Ganger", ""), recruit("With a random skill", shopping.RANDOM)],
            "Mercenaries": [
                Chore(
                    MERCENARY, m.name, detail=m.kit, answers={"kind": m.slug}, bar=bar, price=cost
                )
                for m in on_offer(rules_of(books).mercenaries)
            ],
            "With a chosen skill": [
                recruit(name, skill) for skill, name in figures.skills_on_offer(books).items()
            ],
        }

    def wares(self, books: Books, gang: str, fighter: str) -> Shelves:
        shelves: Shelves = {}
        figure, left = books.world.holdings.get(fighter), plans.unspent(books, gang)
        held = shopping.planned_gear(books, figure) if figure else []
        for ware, item in equipment.on_sale(books).items():
            if figure or item.kind != "cyberware":
                cost = figures.price(books, gang, equipment.list_price(figure, item), item.area)
                more = [*held, equipment.unowned(ware, item)]
                bar = equipment.objection(books, figure, more) if figure else ""
                chore = Chore(
                    "buy",
                    item.name,
                    fighter,
                    item.text,
                    answers={"item": ware},
                    bar=bar or _bar(cost, left),
                    price=cost,
                )
                shelves.setdefault(item.section, []).append(chore)
        return shelves

    def fighter_chores(self, books: Books, fighter: str) -> list[Chore]:
        figure = books.world.holdings[fighter]
        can_advance = figure.count("xp") >= min(orders.advance_prices(books, figure).values())
        offered = {
            "advance": can_advance,
            courts.DEFEND: courts.is_due(figure) and not figure.count("appealing"),
            "heir": figure.slug == GANGER and not figure.count("heir"),
            "dismiss": figure.slug == GANGER or figure.count("retained"),
        }
        verbs = [verb for verb, is_open in offered.items() if is_open and not figure.text("fate")]
        return [Chore(verb, orders.VERBS[verb].title, fighter) for verb in verbs]
