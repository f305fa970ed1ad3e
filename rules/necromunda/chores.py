"""Every order a gang can give, and which of them make sense just now."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from rules import accounts, errands
from rules.books import Books
from rules.errands import Verb
from rules.format import Format
from rules.necromunda import (
    actions,
    advancement,
    allowances,
    captives,
    choices,
    corrections,
    fates,
    favours,
    fighters,
    hiring,
    injuries,
    lineage,
    market,
    rituals,
    skills,
    trading,
)
from rules.necromunda.brakes import over_cap
from rules.reports import Order
from rules.rosters import Chore
from rules.state import ITEM, TERRITORY

VERBS = {
    "accounts": Verb(
        "Update the figures",
        partial(accounts.update, caution=market.embargo),
        any_gang=True,
        always_on="gang",
        rating_check=over_cap,
    ),
    "event": Verb("Answer the event", choices.answer, any_gang=True),
    **lineage.VERBS,
    "hire": Verb("Hire", hiring.hire, rating_check=over_cap),
    "copy": Verb("Hire another like this", trading.copy, rating_check=over_cap),
    "dismiss": Verb("Dismiss", hiring.dismiss),
    "rename": Verb("Name and notes", errands.rename),
    "retire": Verb("Retire a fighter", fates.retire),
    "starting-skill": Verb("Starting skill", skills.pick_starting),
    "rank-skills": Verb("Rank the skill sets", skills.rank_sets),
    "buy": Verb("Buy", trading.buy, rating_check=over_cap),
    "return": Verb("Return", trading.send_back),
    "sell": Verb("Sell", trading.sell),
    "give": Verb("Hand out", trading.give, rating_check=over_cap),
    "stash": Verb("Stash", trading.take_off),
    "lose": Verb("Lost in use", trading.lose),
    "sets": Verb("Equipment sets", trading.arrange_sets),
    "adopt": Verb("A new owner", trading.adopt, rating_check=over_cap),
    "advance": Verb("Advance", advancement.advance),
    "petition": Verb("House Favours", favours.petition),
    "displeasure": Verb("The House's displeasure", favours.displeasure),
    "trainer": Verb("The House's trainer", favours.trainer),
    "feed": Verb("Feed the wounded", injuries.feed),
    "escort": Verb("Medical Escort", injuries.escort, stand_in=True),
    "work": Verb("Work", actions.work, stand_in=True),
    "recruit": Verb("Take the recruit", actions.recruit, stand_in=True, rating_check=over_cap),
    "trade": Verb("Trade", actions.trade, stand_in=True),
    "pray": Verb("Pray", actions.pray, stand_in=True),
    "sell-fighter": Verb("Sell a fighter", actions.sell_fighter),
    "sell-corpse": Verb("Sell a body", actions.sell_corpse),
    "ritual": Verb("Dark Ritual", rituals.lead_ritual, stand_in=True),
    "crown": Verb("A new Leader", fates.crown),
    "shed": Verb("Too many hangers-on", fates.shed),
    "sell-captives": Verb("Sell to the Guilders", captives.sell_to_guilders, any_gang=True),
    "keep-captive": Verb("Keep a captive", captives.keep, rating_check=over_cap),
    "release": Verb("Release a captive", captives.release, at_once=True, any_gang=True),
    "offer": Verb("Offer terms", captives.offer, at_once=True, any_gang=True),
    "deal": Verb("Answer an offer", captives.answer_deal, at_once=True, any_gang=True),
    "correct": Verb(
        "Correct a fighter",
        corrections.correct,
        at_once=True,
        arbitrator_only=True,
        always_on="fighter",
    ),
    "grant": Verb(
        "Grant an item", corrections.grant, at_once=True, arbitrator_only=True, always_on="gang"
    ),
}

NOW, AFTER, BEFORE, CAPTIVES = "To decide", "After the battle", "Before the next battle", "Captives"


def carry_out(
    books: Books,
    order: Order,
    verbs: Mapping[str, Verb] = VERBS,
    reconcile: Callable[[Books], None] = lambda books: None,
) -> Books:
    def tidy(own: Books, gang: str) -> None:
        reconcile(own)
        for touched in sorted({effect.gang for effect in own.effects if effect.gang}):
            if own[touched].has_roster:
                fates.succeed(own, touched)

    return errands.carry_out(books, order, verbs, tidy)


def tried(books: Books, gang: str, chore: Chore, verbs: Mapping[str, Verb] = VERBS) -> Chore:
    return errands.tried(books, gang, chore, partial(carry_out, verbs=verbs))


def pressing(books: Books, gang: str) -> Iterator[Chore]:
    """Each has a default, which is its order given with no answers."""

    def chore(verb: str, detail: str, subject: str = "", label: str = "Decide") -> Chore:
        return Chore(verb, label, subject, detail, NOW, pressing=True)

    yield from lineage.over_the_cap(books, gang)
    for state in choices.undecided(books, gang):
        event = books.rules.event[state.slug]
        ask = event.choice.ask if event.choice else ""
        yield chore("event", f"{event.name}. {ask} {state.detail}".strip(), state.slug)
    for deal in captives.open_deals(books, gang):
        yield chore("deal", f"{deal.name}.", deal.key, "Answer")
    if not books[gang].has_roster:
        return
    for patient in (each for each in fighters.roster(books, gang) if each["critical"]):
        yield chore(
            "escort", f"{patient.name} will die without the Doc.", patient.key, "See the Doc"
        )
    if fates.heirs(books, gang):
        yield chore("crown", "Several fighters have an equal claim to lead.")
    kept, room = fates.retinue(books, gang)
    if len(kept) > room:
        yield chore("shed", "Your Reputation no longer supports all your hangers-on.")
    for mark in fighters.marks(books, gang, "displeasure"):
        yield chore("displeasure", "Your House demands a Juve or a Ganger.", mark.key)
    for mark in fighters.marks(books, gang, "trainer"):
        yield chore("trainer", f"A trainer awaits {mark.count('pupils')} pupils.", mark.key)


def _after(books: Books, gang: str) -> Iterator[Chore]:
    for key, opening in actions.openings(books, gang).items():
        job = opening.job
        yield Chore(
            "work",
            "Work it" if opening.place else "Do it",
            key,
            f"{job.name[0].upper()}{job.name[1:]}: {job.hint}",
            AFTER,
        )
    for place in books.world.held(gang, TERRITORY):
        if allowances.left(books, gang, f"recruit.{place.key}"):
            yield Chore(
                "recruit",
                "Recruit",
                place.key,
                f"{place.name}: a free recruit, in place of its fee.",
                AFTER,
            )
    if actions.traders(books, gang):
        yield Chore("trade", "Trade", "", "Look for rare equipment.", AFTER)
    if rituals.omens(books, gang):
        yield Chore("ritual", "Lead it", "", "A Dark Ritual, for a god's favour.", AFTER)
    if books.modifier(gang, "feast")[0] and any(
        f.rank == "leader" for f in captives.sellers(books, gang)
    ):
        yield Chore("pray", "Pray", "", "The Leader may pray for a sign.", AFTER)
    for body in actions.corpses(books, gang):
        yield Chore("sell-corpse", "Sell", body.key, f"The body of {body.name} has a price.", AFTER)


def _before(books: Books, gang: str) -> Iterator[Chore]:
    present = fighters.roster(books, gang)
    unsettled = fighters.is_founding(books, gang) or not skills.ranking(books, gang)
    if fighters.gang_list(books, gang).ranked_skills and unsettled:
        yield Chore("rank-skills", "Rank them", "", "Your gang's four skill sets.", BEFORE)
    for each in present:
        if each["skill_owed"]:
            yield Chore(
                "starting-skill",
                "Choose",
                each.key,
                f"{each.name} has no starting skill yet.",
                BEFORE,
            )
        if advancement.is_due(books, each):
            yield Chore(
                "advance", "Advance", each.key, f"{each.name} can take an advancement.", BEFORE
            )
    if favours.may_petition(books, gang):
        yield Chore(
            "petition",
            "Petition",
            "",
            "Ask your House for a favour. A roll of 2 costs you a fighter.",
            BEFORE,
        )
    if injuries.slopper_roll(books, gang) and any(
        f.status(books.cycle) == "recovery" for f in present
    ):
        yield Chore("feed", "Feed them", "", "Good food may end a Recovery early.", BEFORE)


def _captives(books: Books, gang: str) -> Iterator[Chore]:
    for own in (each for each in fighters.roster(books, gang) if each.captor):
        yield Chore(
            "offer",
            "Offer terms",
            own.key,
            f"{own.name} is held by {books[own.captor].name}.",
            CAPTIVES,
        )
    for held in fighters.captives_of(books, gang):
        detail = f"You hold {held.name} of {books[held.gang].name}, worth {held.value}."
        yield Chore("offer", "Name a ransom", held.key, detail, CAPTIVES)
        yield Chore("release", "Release", held.key, f"Let {held.name} go.", CAPTIVES)
        if held["forfeit"] and held.perk("captor_may_keep") and books[gang].has_roster:
            yield Chore("keep-captive", "Keep", held.key, f"Put {held.name} to work.", CAPTIVES)
    if captives.forfeit(books, gang) and fighters.gang_list(books, gang).captives.startswith(
        "sell"
    ):
        yield Chore("sell-captives", "Sell", "", "Sell captives who were not rescued.", CAPTIVES)


def optional(books: Books, gang: str) -> list[Chore]:
    found = [*_after(books, gang), *_before(books, gang)] if books[gang].has_roster else []
    return [*found, *_captives(books, gang)]


def lapse(books: Books, gang: str, play: Format) -> None:
    """A Cycle has closed. What it asked takes its default; a critical fighter gets one more."""
    for patient in fighters.roster(books, gang):
        if 0 < patient["critical"] < books.cycle:
            fates.kill(books, patient.key, "died untreated", bool(patient["gear_safe"]))
    fates.succeed(books, gang)
    for n, chore in enumerate(play.pressing(books, gang)):
        if chore.verb not in ("escort", "deal"):
            errands.by_default(books, gang, chore, n, play.carry_out)
    for item in books.world.held(gang, ITEM):
        if 0 < item.count("perishes") <= books.cycle:
            fates.destroy(books, item, "fell apart")
