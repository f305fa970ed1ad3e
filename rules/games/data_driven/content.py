"""A whole campaign format as rule data."""

from collections.abc import Iterator, Set
from functools import cached_property
from typing import ClassVar, Self, cast

from pydantic import model_validator

from rules.data import formulas
from rules.data.schema import Ruleset
from rules.data.tables import Named, Slug, SlugIndex, by_slug, on_offer, require_known, rollable
from rules.dice import parse
from rules.engine.resolution import Resolution
from rules.games.data_driven import names
from rules.games.data_driven.clauses import (
    Action,
    Allegiance,
    Boon,
    Challenges,
    Counter,
    Deal,
    Grant,
    LinkedSet,
    Payment,
    Phase,
    Question,
    Standings,
    Table,
    Territory,
    Triumph,
    Words,
)
from rules.games.data_driven.design import phrases

MOST_CYCLES = 104
MOMENTS = {
    "battle": "After each battle",
    "opening": "As each Cycle opens",
    "closing": "As each Cycle closes",
    "held": "While it is held",
    "stake": "To each side of a battle over it",
}


class CampaignRules(Ruleset):
    counters: tuple[Counter, ...]
    phases: tuple[Phase, ...]
    phase_order: tuple[Slug, ...] = ()
    territories: tuple[Territory, ...] = ()
    tables: tuple[Table, ...] = ()
    deal: Deal = Deal()
    challenges: Challenges = Challenges()
    questions: tuple[Question, ...] = ()
    payments: tuple[Payment, ...] = ()
    sets: tuple[LinkedSet, ...] = ()
    actions: tuple[Action, ...] = ()
    allegiances: tuple[Allegiance, ...] = ()
    standings: Standings = Standings()
    triumphs: tuple[Triumph, ...] = ()
    words: Words = Words()
    choices_stand: bool = False
    """A boon chosen in place of income stays chosen. Otherwise it is for one Cycle."""

    place: ClassVar[SlugIndex[Territory]] = SlugIndex("Territories", "territories")
    chart: ClassVar[SlugIndex[Table]] = SlugIndex("Tables", "tables")
    allegiance: ClassVar[SlugIndex[Allegiance]] = SlugIndex("Allegiances", "allegiances")

    def in_words(self, amount: object, counter: str) -> str:
        return cast(Counter, self.counter[counter]).worded(amount)

    @cached_property
    def counter_spelt(self) -> dict[str, str]:
        return {names.spelt(slug): slug for slug in self.counter}

    @cached_property
    def deck(self) -> list[Territory]:
        """The territories that can be dealt. A deck may hold more of the gangs' home."""
        if self.deal.method == "rolled":
            return rollable(self.territories)
        return on_offer(self.territories)

    @property
    def usual_schedule(self) -> list[str]:
        lengths = {phase.slug: phase.cycles for phase in self.phases}
        order = dict.fromkeys([*self.phase_order, *lengths])
        return [slug for slug in order for _ in range(lengths[slug])]

    def offers(self, kind: str) -> dict[str, str]:
        return phrases.offers(kind, self.counters, self.questions, self.phases, self.allegiances)

    def describe_territory(self, slug: str, house: str = "") -> list[str]:
        place = self.place[slug]
        lines = [place.text] if place.text else []
        for boon in sorted(place.boons, key=lambda boon: boon.instead):
            for_houses = boon.only_for and self.house.keys() >= set(boon.only_for)
            if not (house in boon.not_for or (house and for_houses and house not in boon.only_for)):
                moment = "Or, in place of the income" if boon.instead else MOMENTS[boon.at]
                lines.append(f"{moment}{self._whose(boon)}: {self.describe(boon)}.")
        return lines

    def _whose(self, grant: Grant) -> str:
        known: dict[str, Named] = {**self.house, **self.allegiance}
        return "".join(
            f", {word} {' or '.join(known[slug].name for slug in slugs)}"
            for word, slugs in (("for", grant.only_for), ("except for", grant.not_for))
            if slugs
        )

    def describe(self, grant: Grant) -> str:
        amount = self.in_words(parse(grant.amount), grant.counter)
        place = self.words.territory
        said = {
            "gain": amount,
            "lose": f"lose {amount}",
            "note": grant.text.replace("{count}", "some").rstrip("."),
            "roll": grant.table and f"a roll on {self.table[grant.table].name}",
            "ransom": f"a ransom of {amount}",
            "captive": "a fighter is held by the foe",
            "territory": self.territory[grant.territory].name if grant.territory else f"a {place}",
            "seize": f"a {place} of the foe's",
            "ruin": f"a {place} is ruined",
            "allegiance": grant.allegiance and f"become {self.allegiance[grant.allegiance].name}",
        }[grant.do]
        return f"{said} ({grant.why})" if grant.why else str(said)

    @model_validator(mode="after")
    def _names_only_what_it_has(self) -> Self:
        for title in ("questions", "payments", "sets", "actions", "triumphs"):
            by_slug(title.capitalize(), getattr(self, title))
        require_known("The order of phases", "phase", self.phase, *self.phase_order)
        if not 1 <= len(self.usual_schedule) <= MOST_CYCLES:
            raise ValueError(f"The phases must last 1 to {MOST_CYCLES} Cycles in all.")
        if sum(each.is_default for each in on_offer(self.allegiances)) > 1:
            raise ValueError("Gangs can start with only one allegiance.")
        shown = (*self.standings.ranked_by, *self.standings.columns)
        require_known("The standings", "counter", self.counter, *shown)
        if hidden := [self.counter[slug].name for slug in shown if self.counter[slug].hidden]:
            raise ValueError(f"{hidden[0]} is in the standings, so it cannot be hidden.")
        require_known("The deal", "territory", self.territory, self.deal.home)
        if self.deal.method == "rolled" and self.territories and not self.deck:
            raise ValueError("The deal is rolled, so give the territories their D66 rolls.")
        for counter in self.counters:
            if counter.derived and (counter.lapses, counter.spending) != ("never", "none"):
                raise ValueError(f"{counter.name} is worked out, so it cannot lapse or be spent.")
        for question in self.questions:
            if (name := names.spelt(question.slug)) in names.RESERVED | set(self.counter_spelt):
                raise ValueError(f"{question.name}: formulas already read “{name}”. Rename it.")
        for payment in self.payments:
            require_known(payment.name, "phase or event", self.event, *payment.during)
        for place in self.territories:
            require_known(place.name, "gang type", self.house, place.house)
        ends = {end for place in self.territories for end in place.joins}
        for linked in self.sets:
            require_known(linked.name, "territory", self.territory, *linked.territories)
            require_known(linked.name, "end of a road", ends, *linked.joins)
        for table in self.tables:
            for row in table.rows:
                require_known(table.name, "scenario", self.scenario, *row.scenarios)
        return self

    @model_validator(mode="after")
    def _reads_only_known_facts(self) -> Self:
        always = names.ALWAYS | set(self.counter_spelt)
        places = {names.spelt(slug) for slug in self.territory}

        def check(owner: str, formula: str, more: Set[str] = frozenset(), sum: bool = True) -> None:
            names.check(owner, formula, always | more, places, sum)

        check("Declining", self.challenges.concedes, names.MEETING | names.DECLINING, False)
        asked: set[str] = set()
        for question in self.questions:
            check(question.name, question.when, names.RESULT | asked, False)
            asked.add(names.spelt(question.slug))
        for action in self.actions:
            check(action.name, action.when, sum=False)
        for table in self.tables:
            check(table.name, table.rolls, names.MEETING)
        for triumph in self.triumphs:
            check(triumph.name, triumph.when, sum=False)
            for formula in (triumph.score, *triumph.tie_breaks):
                check(triumph.name, formula)
        facts = {
            "battle": names.RESULT | asked,
            "stake": names.RESULT | asked,
            "declined": names.RESULT,
            "before": names.MEETING,
            "opening": names.OPENING,
        }
        for owner, grant, at in self._grants():
            more = facts.get(at, frozenset())
            if isinstance(grant, Boon):
                # Its answer may come after approval, when the battle's facts are gone.
                more = names.BOON | ({names.ANSWER} if grant.ask else more)
            check(owner, grant.when, more, False)
            check(owner, grant.per, more)
            self._check_grant(owner, grant, at)
        return self

    def _grants(self) -> Iterator[tuple[str, Grant, str]]:
        """Every grant, with its owner's name and its moment."""
        holders: list[Territory | LinkedSet] = [*self.territories, *self.sets]
        yield from ((each.name, each, each.at) for each in self.payments)
        yield from ((each.name, boon, boon.at) for each in holders for boon in each.boons)
        yield from ((each.name, grant, "") for each in self.actions for grant in each.grants)
        yield from ((each.name, grant, "") for each in self.triumphs for grant in each.bonus)
        for table in self.tables:
            at = "row" if table.use in ("payments", "request") else "before"
            yield from ((table.name, grant, at) for row in table.rows for grant in row.grants)

    def _check_grant(self, owner: str, grant: Grant, at: str) -> None:
        require_known(owner, "counter", self.counter, grant.counter)
        require_known(owner, "table", self.table, grant.table)
        require_known(owner, "territory", self.territory, grant.territory)
        require_known(owner, "allegiance", self.allegiance, grant.allegiance)
        kinds = {*self.house, *self.allegiance}
        require_known(owner, "gang type or allegiance", kinds, *grant.only_for, *grant.not_for)
        counter, dice = self.counter[grant.counter], parse(grant.amount)
        if counter.derived:
            raise ValueError(f"{owner}: {counter.name} is worked out, so it cannot be paid.")
        if grant.do in ("ransom", "captive", "seize") and at not in (
            "battle",
            "stake",
            "declined",
            "row",
        ):
            raise ValueError(f"{owner}: that needs a foe, so it must follow a battle.")
        if at == "before" and grant.do != "note":
            raise ValueError(f"{owner}: before a battle, a gang can only be left a note.")
        if grant.on_double and dice.as_digits:
            raise ValueError(f"{owner}: dice that can show a double are added up, unlike a D66.")
        if at == "held" and grant.do != "note":
            if grant.do != "gain" or dice.count or dice.plus < 0:
                raise ValueError(f"{owner}: what lasts while held is a note, or a fixed gain.")
            read = formulas.names(grant.when) | formulas.names(grant.per)
            changing = set(self.counter_spelt) - {"territories"} | {"phase", "cycle"}
            if found := sorted(read & changing):
                raise ValueError(f"{owner}: what lasts while held cannot depend on “{found[0]}”.")


def rules_of(resolution: Resolution) -> CampaignRules:
    return cast(CampaignRules, resolution.rules)


def phase_of(resolution: Resolution) -> Phase | None:
    """None before the start, and after the end."""
    return cast(Phase | None, resolution.rules.phase.get(resolution.phase))
