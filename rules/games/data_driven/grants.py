"""Carrying out grants. Every payment is an ordinary effect with its reason."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from rules.data.tables import look_up
from rules.dice import MOST_DICE, Dice, parse
from rules.engine.rewards import MOST_PAID
from rules.engine.state import MARK
from rules.games.data_driven import territories
from rules.games.data_driven.clauses import Boon, Grant, Table
from rules.games.data_driven.content import rules_of
from rules.games.data_driven.facts import ALLEGIANCE, GangFacts, set_mark

RANSOM, CAPTIVE = "ransom", "captive"


@dataclass(frozen=True)
class Due:
    """A grant that a gang has earned."""

    facts: GangFacts
    grant: Grant
    source: str
    """The name of the rule or territory that gives it."""
    key: str
    """Names its dice, so that an amended report finds them again."""
    times: int

    @property
    def why(self) -> str:
        return f"{self.source}, {self.grant.why}" if self.grant.why else self.source

    @property
    def note(self) -> str:
        return f"{self.source}: {self.grant.text.replace('{count}', str(self.times))}"


def due(
    facts: GangFacts, grants: Iterable[Grant], source: str, key: str, times: int = 1
) -> list[Due]:
    earned = (grant for grant in grants if facts.earns(grant))
    found = (Due(facts, grant, source, key, times * facts.number(grant.per)) for grant in earned)
    return [each for each in found if each.times > 0]


def pay_all(dues: Iterable[Due]) -> None:
    """Gains come before losses, which matters at a counter's floor."""
    for each in sorted(dues, key=lambda each: each.grant.do == "lose"):
        pay(each)


def pay(each: Due) -> None:
    resolution, gang, grant = each.facts.resolution, each.facts.gang, each.grant
    if grant.do == "note":
        resolution.note(gang, each.note)
    elif _is_too_large(each):
        # No problem is raised, since nobody could mend it in time for a Cycle to close.
        resolution.note(gang, f"{each.why}: too large to be paid. An arbitrator can adjust it.")
    elif grant.do in ("gain", "lose"):
        if not resolution.rules.counter[grant.counter].hidden:
            sign = 1 if grant.do == "gain" else -1
            resolution.adjust(gang, grant.counter, sign * _amount(each), each.why)
    elif grant.do == "allegiance":
        declare(each.facts, str(grant.allegiance), each.why)
    else:
        for _ in range(each.times):
            _REPEATED[grant.do](each)


def _is_too_large(each: Due) -> bool:
    dice = parse(each.grant.amount)
    largest = max(abs(dice.total((face,) * dice.count)) for face in (1, dice.sides))
    steps = dice.count if each.grant.do in ("gain", "lose") else 1
    return largest * each.times > MOST_PAID or steps * each.times > MOST_DICE


def _roll(each: Due, dice: Dice) -> int | None:
    resolution = each.facts.resolution
    label = f"{resolution.rules.counter[each.grant.counter].name}, {each.why}"
    purpose = f"{each.key}.{replace(dice, times=1, plus=0)}"
    return resolution.roll(each.facts.gang, purpose, dice, label)


def gamble_purpose(key: str) -> str:
    """It leaves out the number of dice, which the player chose and the stored roll then fixes."""
    return f"{key}.gamble"


def _amount(each: Due) -> int:
    resolution, grant, dice = each.facts.resolution, each.grant, parse(each.grant.amount)
    if not dice.count:
        return dice.plus * each.times
    if not grant.on_double:
        totals = [_roll(each, dice) for _ in range(each.times)]
        return 0 if None in totals else sum(total or 0 for total in totals)
    dice, is_asked = dice.repeated(each.times), isinstance(grant, Boon) and grant.ask
    purpose = gamble_purpose(each.key) if is_asked else f"{each.key}.{dice.count}D{dice.sides}"
    roll = resolution.throw(each.facts.gang, purpose, dice, each.why)
    if roll.thrown and len(set(roll.thrown.faces)) < len(roll.thrown.faces):
        resolution.note(each.facts.gang, f"{each.source}: a double. {grant.on_double}")
        if not grant.double_pays:
            return 0
    return roll.total or 0


def declare(facts: GangFacts, allegiance: str, why: str) -> None:
    """A gang that leaves one allegiance for another has the payments for switching."""
    old, rules = facts.fact("allegiance"), facts.rules
    if old == allegiance:
        return
    set_mark(facts.resolution, facts.gang, ALLEGIANCE, allegiance)
    facts.resolution.note(facts.gang, f"Now {rules.allegiance[allegiance].name} ({why}).")
    if old and not facts.is_switching:
        pay_all(payments(replace(facts, is_switching=True), "switching"))


def payments(facts: GangFacts, at: str) -> list[Due]:
    """What the campaign's own payments owe the gang at that moment."""
    in_force = {event.slug for event in facts.resolution.events}
    return [
        each
        for payment in facts.rules.payments
        if payment.at == at and not payment.hidden
        if not payment.during or in_force & set(payment.during)
        for each in due(facts, [payment], payment.name, payment.slug)
    ]


def roll_on(facts: GangFacts, table: Table) -> None:
    resolution, purpose = facts.resolution, f"table.{table.slug}"
    if (roll := resolution.roll(facts.gang, purpose, table.dice, table.name)) is None:
        return
    if not table.rows:
        resolution.note(facts.gang, f"{table.name}: rolled {roll}. Look it up in your rulebook.")
        return
    row = look_up(table.rows, roll)
    resolution.note(facts.gang, f"{table.name}, {roll}: {row.name}. {row.text}".strip())
    pay_all(due(facts, row.grants, row.name, purpose))


def _roll_on_table(each: Due) -> None:
    if not (table := each.facts.rules.chart[str(each.grant.table)]).hidden:
        roll_on(each.facts, table)


def _foe(facts: GangFacts, result: str) -> GangFacts | None:
    """Among several, the first with that result."""
    return max(facts.foes, key=lambda foe: bool(foe.known.get(result)), default=None)


def _owe_ransom(each: Due) -> None:
    resolution, grant = each.facts.resolution, each.grant
    if (amount := _roll(each, parse(grant.amount))) is None or amount <= 0:
        return
    captor = _foe(each.facts, "won")
    price = rules_of(resolution).in_words(amount, grant.counter)
    resolution.add(
        each.facts.gang,
        MARK,
        RANSOM,
        f"A ransom of {price}" + (f" to {resolution[captor.gang].name}" if captor else ""),
        "due as the Cycle closes",
        amount=amount,
        counter=grant.counter,
        to=captor and captor.gang,
        cycle=resolution.cycle,
        otherwise=grant.text,
    )


def _lose_a_captive(each: Due) -> None:
    resolution, gang = each.facts.resolution, each.facts.gang
    if captor := _foe(each.facts, "won"):
        name, outlook = f"A fighter is held by {resolution[captor.gang].name}", each.grant.text
        resolution.add(gang, MARK, CAPTIVE, name, "", to=captor.gang, outlook=outlook)
        resolution.note(gang, f"{name}.")


def _gain_territory(each: Due) -> None:
    resolution, gang, slug = each.facts.resolution, each.facts.gang, each.grant.territory
    if card := each.facts.rules.place[slug] if slug else territories.draw(resolution, gang):
        territories.bring_into_play(resolution, gang, card, each.why)


def _seize(each: Due) -> None:
    resolution, foe = each.facts.resolution, _foe(each.facts, "lost")
    places = [place for place in foe.held if not place.count("home")] if foe else []
    label = f"Which is taken ({', '.join(f'{n} {p.name}' for n, p in enumerate(places, 1))})"
    if foe and places and (place := resolution.pick(each.facts.gang, "seized", places, label)):
        resolution.move(place, each.facts.gang, each.why)


def _ruin(each: Due) -> None:
    resolution = each.facts.resolution
    places = [place for place in each.facts.held if not place.count("ruined")]
    if places and (place := resolution.pick(each.facts.gang, "ruined", places, "Which is ruined")):
        resolution.set(place.key, "ruined", 1, f"ruined ({each.why})")


_REPEATED = {
    "roll": _roll_on_table,
    "ransom": _owe_ransom,
    "captive": _lose_a_captive,
    "territory": _gain_territory,
    "seize": _seize,
    "ruin": _ruin,
}
