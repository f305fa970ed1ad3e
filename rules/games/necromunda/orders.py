"""Every order that a gang can give, and which of them are available now."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from rules.engine import order_handling, stated_figures
from rules.engine.order_handling import AvailableOrder, OrderType
from rules.engine.reports import Order
from rules.engine.resolution import Resolution
from rules.engine.state import ITEM, TERRITORY
from rules.formats.format import Format
from rules.formats.rosters import TRADING
from rules.games.necromunda import event_choices
from rules.games.necromunda.battle import actions, allowances, captives, favours, injuries, rituals
from rules.games.necromunda.catch_up_limits import over_cap
from rules.games.necromunda.roster import (
    advancement,
    corrections,
    fates,
    fighters,
    hiring,
    lineage,
    skills,
)
from rules.games.necromunda.trade import market, trading

ORDER_TYPES = {
    "accounts": OrderType(
        "Update the figures",
        partial(stated_figures.update, caution=market.embargo),
        any_gang=True,
        always_on="gang",
        rating_check=over_cap,
    ),
    "event": OrderType("Answer the event", event_choices.answer, any_gang=True),
    **lineage.ORDER_TYPES,
    "hire": OrderType("Hire", hiring.hire, rating_check=over_cap),
    "copy": OrderType("Hire another like this", trading.copy, rating_check=over_cap),
    "dismiss": OrderType("Dismiss", hiring.dismiss),
    "rename": OrderType("Name and notes", order_handling.rename),
    "retire": OrderType("Retire a fighter", fates.retire),
    "starting-skill": OrderType("Starting skill", skills.pick_starting),
    "rank-skills": OrderType("Rank the skill sets", skills.rank_sets),
    "buy": OrderType("Buy", trading.buy, rating_check=over_cap),
    "return": OrderType("Return", trading.send_back),
    "sell": OrderType("Sell", trading.sell),
    "give": OrderType("Hand out", trading.give, rating_check=over_cap),
    "stash": OrderType("Stash", trading.take_off),
    "lose": OrderType("Lost in use", trading.lose),
    "sets": OrderType("Equipment sets", trading.arrange_sets),
    "adopt": OrderType("A new owner", trading.adopt, rating_check=over_cap),
    "advance": OrderType("Advance", advancement.advance, works_if_offered=True),
    "petition": OrderType("House Favours", favours.petition),
    "displeasure": OrderType("The House's displeasure", favours.displeasure),
    "trainer": OrderType("The House's trainer", favours.trainer),
    "feed": OrderType("Feed the wounded", injuries.feed),
    "escort": OrderType("Medical Escort", injuries.escort),
    "work": OrderType("Work", actions.work, stand_in=True),
    "recruit": OrderType("Take the recruit", actions.recruit, stand_in=True, rating_check=over_cap),
    "trade": OrderType("Trade", actions.trade, stand_in=True),
    "pray": OrderType("Pray", actions.pray, stand_in=True),
    "sell-fighter": OrderType("Sell a fighter", actions.sell_fighter),
    "sell-corpse": OrderType("Sell a body", actions.sell_corpse),
    "ritual": OrderType("Dark Ritual", rituals.lead_ritual, stand_in=True),
    "crown": OrderType("A new Leader", fates.choose_leader),
    "shed": OrderType("Too many hangers-on", fates.dismiss_excess_retinue),
    "sell-captives": OrderType("Sell to the Guilders", captives.sell_to_guilders, any_gang=True),
    "keep-captive": OrderType("Keep a captive", captives.keep, rating_check=over_cap),
    "release": OrderType("Release a captive", captives.release, at_once=True, any_gang=True),
    "offer": OrderType("Offer terms", captives.offer, at_once=True, any_gang=True),
    "deal": OrderType("Answer an offer", captives.answer_deal, at_once=True, any_gang=True),
    "correct": OrderType(
        "Correct a fighter",
        corrections.correct,
        at_once=True,
        arbitrator_only=True,
        always_on="fighter",
    ),
    "grant": OrderType(
        "Grant an item", corrections.grant, at_once=True, arbitrator_only=True, always_on="gang"
    ),
}

DOC, AFTER, CAPTIVES = "The Doc", "Post-battle actions", "Captives"
NOW, BEFORE = "To decide", "Before the next battle"
SEQUENCE = (DOC, AFTER, CAPTIVES, NOW, TRADING, BEFORE)


def carry_out(
    resolution: Resolution,
    order: Order,
    order_types: Mapping[str, OrderType],
    reconcile: Callable[[Resolution], None],
) -> Resolution:
    def tidy(own: Resolution, gang: str) -> None:
        reconcile(own)
        for touched in sorted({effect.gang for effect in own.effects if effect.gang}):
            if own[touched].has_roster:
                fates.promote_sole_heir(own, touched)

    own = order_handling.carry_out(resolution, order, order_types, tidy)
    before = replace(own, world=resolution.world)
    # A visit to the Doc still has its patient while its dice are unrolled.
    may_neglect = own[order.gang].has_roster and not (order.verb == "escort" and own.needed)
    if may_neglect and (warning := injuries.neglect(before, own, order.gang)):
        own.warnings.append(warning)
    return own


def with_blocked_reason(
    resolution: Resolution,
    gang: str,
    available: AvailableOrder,
    order_types: Mapping[str, OrderType] = ORDER_TYPES,
) -> AvailableOrder:
    """Neither tidying up nor a warning can refuse an order, so the trial does without them."""
    if (known := order_types.get(available.verb)) and known.works_if_offered:
        return available
    trial = partial(order_handling.carry_out, order_types=order_types)
    return order_handling.with_blocked_reason(resolution, gang, available, trial)


def pressing(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    """The decisions that the gang must make. Each has a default, used when it is not answered."""

    def available(
        verb: str, detail: str, subject: str = "", label: str = "Decide"
    ) -> AvailableOrder:
        return AvailableOrder(verb, label, subject, detail, NOW, pressing=True)

    for patient in injuries.patients(resolution, gang) if resolution[gang].has_roster else ():
        detail = f"{patient.name} will die without the Doc."
        yield AvailableOrder("escort", "See the Doc", patient.key, detail, DOC, pressing=True)
    yield from lineage.over_the_cap(resolution, gang)
    for state in event_choices.undecided(resolution, gang):
        event = resolution.rules.event[state.slug]
        ask = event.choice.ask if event.choice else ""
        yield available("event", f"{event.name}. {ask} {state.detail}".strip(), state.slug)
    for deal in captives.open_deals(resolution, gang):
        yield available("deal", f"{deal.name}.", deal.key, "Answer")
    if not resolution[gang].has_roster:
        return
    if fates.heirs(resolution, gang):
        yield available("crown", "Several fighters have an equal claim to lead.")
    kept, room = fates.retinue(resolution, gang)
    if len(kept) > room:
        yield available("shed", "Your Reputation no longer supports all your hangers-on.")
    for mark in resolution.world.marks(gang, "displeasure"):
        yield available("displeasure", "Your House demands a Juve or a Ganger.", mark.key)
    for mark in resolution.world.marks(gang, "trainer"):
        yield available("trainer", f"A trainer awaits {mark.count('pupils')} pupils.", mark.key)


def _after(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for key, offered in actions.available_jobs(resolution, gang).items():
        job = offered.job
        yield AvailableOrder(
            "work",
            "Work it" if offered.place else "Do it",
            key,
            f"{job.name[0].upper()}{job.name[1:]}: {job.hint}",
            AFTER,
        )
    for place in resolution.world.held(gang, TERRITORY):
        if allowances.left(resolution, gang, f"recruit.{place.key}"):
            yield AvailableOrder(
                "recruit",
                "Recruit",
                place.key,
                f"{place.name}: a free recruit, in place of its fee.",
                AFTER,
            )
    if actions.traders(resolution, gang):
        yield AvailableOrder("trade", "Trade", "", "Look for rare equipment.", AFTER)
    if rituals.omens(resolution, gang):
        yield AvailableOrder("ritual", "Lead it", "", "A Dark Ritual, for a god's favour.", AFTER)
    if resolution.modifier(gang, "feast")[0] and any(
        f.rank == "leader" for f in captives.officers_with_action(resolution, gang)
    ):
        yield AvailableOrder("pray", "Pray", "", "The Leader may pray for a sign.", AFTER)
    for body in actions.corpses(resolution, gang):
        yield AvailableOrder(
            "sell-corpse", "Sell", body.key, f"The body of {body.name} has a price.", AFTER
        )


def _before(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    present = fighters.roster(resolution, gang)
    unsettled = fighters.is_founding(resolution, gang) or not skills.ranking(resolution, gang)
    if fighters.gang_list(resolution, gang).ranked_skills and unsettled:
        yield AvailableOrder("rank-skills", "Rank them", "", "Your gang's four skill sets.", BEFORE)
    for each in present:
        if each["skill_owed"]:
            yield AvailableOrder(
                "starting-skill",
                "Choose",
                each.key,
                f"{each.name} has no starting skill yet.",
                BEFORE,
            )
        if advancement.is_due(resolution, each):
            yield AvailableOrder(
                "advance", "Advance", each.key, f"{each.name} can take an advancement.", BEFORE
            )
    if not favours.objection(resolution, gang):
        yield AvailableOrder(
            "petition",
            "Petition",
            "",
            "Ask your House for a favour. A roll of 2 costs you a fighter.",
            BEFORE,
        )
    if injuries.slopper_roll(resolution, gang) and any(
        f.status(resolution.cycle) == "recovery" for f in present
    ):
        yield AvailableOrder("feed", "Feed them", "", "Good food may end a Recovery early.", BEFORE)


def _captives(resolution: Resolution, gang: str) -> Iterator[AvailableOrder]:
    for own in (each for each in fighters.roster(resolution, gang) if each.captor):
        yield AvailableOrder(
            "offer",
            "Offer terms",
            own.key,
            f"{own.name} is held by {resolution[own.captor].name}.",
            CAPTIVES,
        )
    for held in fighters.captives_of(resolution, gang):
        detail = f"You hold {held.name} of {resolution[held.gang].name}, worth {held.value}."
        yield AvailableOrder("offer", "Offer terms", held.key, detail, CAPTIVES)
        yield AvailableOrder("release", "Release", held.key, f"Let {held.name} go.", CAPTIVES)
        if held["forfeit"] and held.perk("captor_may_keep") and resolution[gang].has_roster:
            yield AvailableOrder(
                "keep-captive", "Keep", held.key, f"Put {held.name} to work.", CAPTIVES
            )
    if captives.sellable(resolution, gang) and fighters.gang_list(
        resolution, gang
    ).captives.startswith("sell"):
        yield AvailableOrder(
            "sell-captives", "Sell", "", "Sell captives who were not rescued.", CAPTIVES
        )


def optional(resolution: Resolution, gang: str) -> list[AvailableOrder]:
    found = (
        [*_after(resolution, gang), *_before(resolution, gang)]
        if resolution[gang].has_roster
        else []
    )
    return [*found, *_captives(resolution, gang)]


def lapse(resolution: Resolution, gang: str, game_format: Format) -> None:
    """When a Cycle closes, open decisions take their defaults.

    A critically injured fighter has one more Cycle in which to see the Doc.
    """
    for patient in fighters.roster(resolution, gang):
        if 0 < patient["critical"] < resolution.cycle:
            fates.kill(resolution, patient.key, "died untreated", bool(patient["gear_safe"]))
    fates.promote_sole_heir(resolution, gang)
    for n, available in enumerate(game_format.pressing_orders(resolution, gang)):
        if available.verb not in ("escort", "deal"):
            order_handling.give_with_defaults(resolution, gang, available, n, game_format.carry_out)
    for item in resolution.world.held(gang, ITEM):
        if 0 < item.count("perishes") <= resolution.cycle:
            fates.destroy(resolution, item, "fell apart")
