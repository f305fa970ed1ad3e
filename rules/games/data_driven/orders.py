"""What a gang does between battles."""

from dataclasses import replace

from rules.data.tables import on_offer
from rules.engine import stated_figures
from rules.engine.order_handling import AvailableOrder, OrderContext, OrderType
from rules.engine.resolution import Resolution
from rules.engine.state import LINKED, tally
from rules.games.data_driven import captives, cycles, grants, triumphs
from rules.games.data_driven.clauses import Counter, Table
from rules.games.data_driven.content import CampaignRules, phase_of, rules_of
from rules.games.data_driven.facts import ALLEGIANCE, GangFacts, set_mark
from rules.imports import linked

NOW, AT_THE_CLOSE, TO_SPEND = "To decide", "The end of the Cycle", "Spending"


def _spendable(resolution: Resolution, gang: str) -> dict[str, tuple[Counter, int]]:
    counters = [each for each in on_offer(rules_of(resolution).counters) if each.spending != "none"]
    spare = {
        each.slug: (each, resolution[gang][each.slug] - (each.floor or 0)) for each in counters
    }
    return {slug: found for slug, found in spare.items() if found[1] > 0}


def spend(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    found = _spendable(resolution, gang).get(context.order.subject)
    counter, spare = context.need(found, "There is none of that to spend.")
    hint = "It adds to your rating." if counter.spending == "rating" else ""
    amount = context.ask.number(
        "amount", f"{counter.name} spent", spare, least=1, most=spare, hint=hint
    )
    note = context.ask.text("note", "What on?")
    why = f"spent: {note}" if note else "spent"
    resolution.adjust(gang, counter.slug, -amount, why)
    if counter.spending == "rating":
        # A roster tool takes the price from its purse, and raises the rating itself.
        paid_into = "credits" if resolution[gang][LINKED] else "rating"
        resolution.adjust(gang, paid_into, amount, f"{counter.name} {why}")


def update_figures(context: OrderContext) -> None:
    is_linked = context.resolution[context.gang][LINKED]
    (linked.ask_figures if is_linked else stated_figures.update)(context)


def declare(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    facts, phase = GangFacts(resolution, gang), phase_of(resolution)
    old = str(facts.fact("allegiance"))
    others = {a.slug: a for a in on_offer(facts.rules.allegiances) if a.slug != old}
    context.need(others, "There is no other allegiance to take.")
    if old and phase and not phase.can_switch:
        context.rule(f"No gang changes its allegiance in {phase.name}.")
    options = {s: f"{a.name}: {a.text}" if a.text else a.name for s, a in others.items()}
    slug = context.ask.choice("allegiance", "Which allegiance?", options)
    if resolution.cycle:
        grants.declare(facts, slug, "declared")
    else:
        set_mark(resolution, gang, ALLEGIANCE, slug)
        resolution.note(gang, f"Now {others[slug].name} (declared before the start).")


def _on_request(rules: CampaignRules) -> dict[str, Table]:
    return {table.slug: table for table in on_offer(rules.tables) if table.use == "request"}


def roll(context: OrderContext) -> None:
    rules = rules_of(context.resolution)
    tables = context.need(_on_request(rules), "This campaign has no table to roll on.")
    options = {
        slug: f"{table.name} ({table.cost} {rules.money})" if table.cost else table.name
        for slug, table in tables.items()
    }
    table = tables[context.ask.choice("table", "Which table?", options)]
    context.pay(table.cost, table.name)
    grants.roll_on(GangFacts(context.resolution, context.gang), table)


ORDER_TYPES = {
    "accounts": OrderType("Update the figures", update_figures, always_on="gang"),
    "end-of-cycle": OrderType("Plan the end of the Cycle", cycles.fill_in, always_on="gang"),
    "late-actions": OrderType("Give the last Cycle's actions", cycles.fill_in_late),
    "end-captivity": OrderType("End a captivity", captives.end),
    "spend": OrderType("Spend", spend),
    "declare": OrderType("Declare an allegiance", declare, always_on="gang"),
    "roll": OrderType("Roll on a table", roll, always_on="gang"),
    "claim-bonus": OrderType("Claim a Triumph's bonus", triumphs.claim_bonus),
}


def order_types(rules: CampaignRules) -> dict[str, OrderType]:
    """A gang's page offers only those that the rules have a use for."""
    boons = [boon for place in rules.territories for boon in place.boons]
    boons += [boon for linked in rules.sets for boon in linked.boons]
    is_used = {
        "end-of-cycle": on_offer(rules.actions) or any(boon.instead for boon in boons),
        "declare": on_offer(rules.allegiances),
        "roll": _on_request(rules),
    }
    return {
        verb: replace(
            each, any_gang=True, always_on=each.always_on if is_used.get(verb, True) else None
        )
        for verb, each in ORDER_TYPES.items()
    }


def pressing(resolution: Resolution, gang: str) -> list[AvailableOrder]:
    facts, due = GangFacts(resolution, gang), []
    for mark in resolution.world.marks(gang, triumphs.BONUS):
        due.append(("claim-bonus", mark.key, "Your last gang's Triumph has earned a bonus."))
    if on_offer(facts.rules.allegiances) and not facts.fact("allegiance"):
        due.append(("declare", "", "Your gang has no allegiance yet."))
    if phase_of(resolution) and cycles.is_owed_actions(facts):
        detail = f"Cycle {resolution.cycle - 1} has closed. What did your fighters do at its end?"
        due.append(("late-actions", "", detail))
    return [
        AvailableOrder(verb, "Decide", key, text, NOW, pressing=True) for verb, key, text in due
    ]


def optional(resolution: Resolution, gang: str) -> list[AvailableOrder]:
    found = list(captives.available_orders(resolution, gang))
    if phase_of(resolution) and cycles.has_form(GangFacts(resolution, gang)):
        owed = [f"{each.name} is due." for each in cycles.ransoms(resolution, gang)]
        if owed or not resolution[gang][tally(cycles.FILLED, resolution.cycle)]:
            detail = " ".join([*owed, "Say what your gang does as this Cycle closes."])
            found.append(
                AvailableOrder("end-of-cycle", "Fill in the form", "", detail, AT_THE_CLOSE)
            )
    for slug, (counter, spare) in _spendable(resolution, gang).items():
        until = "" if counter.lapses == "never" else f", until this {counter.lapses} ends"
        detail = f"{counter.name}: {spare:,} to spend{until.replace('cycle', 'Cycle')}."
        found.append(AvailableOrder("spend", "Spend", slug, detail, TO_SPEND))
    return found
