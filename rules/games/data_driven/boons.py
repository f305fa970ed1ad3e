"""What a gang's territories and sets give it, and its choice between income and a boon."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from rules.data.tables import on_offer
from rules.dice import parse
from rules.engine.asking import Asker
from rules.engine.effects import Add, Remove
from rules.engine.resolution import Resolution
from rules.engine.state import APART, TERRITORY, HoldingState
from rules.games.data_driven import grants, roads
from rules.games.data_driven.clauses import Boon, LinkedSet
from rules.games.data_driven.facts import GangFacts

INCOME = "income"


@dataclass(frozen=True)
class Source:
    """A territory or a set, as its holder has it."""

    facts: GangFacts
    key: str
    name: str
    boons: tuple[Boon, ...]

    def alternatives(self, *moments: str) -> dict[int, Boon]:
        """What can be taken in place of the income, numbered from 1 by its place in the list."""
        numbered = enumerate(self.boons, 1)
        return {n: b for n, b in numbered if b.instead and b.at in moments and self.facts.earns(b)}

    def ask_which(self, ask: Asker, moments: Collection[str], default: int = 0) -> int:
        """The number of the boon chosen, or 0 for the income."""
        if not (others := self.alternatives(*moments)):
            return 0
        describe = self.facts.rules.describe
        income = [b for b in self.boons if b.at in moments and _is_income(b)]
        words = " and ".join(describe(boon) for boon in income if self.facts.earns(boon))
        options = {INCOME: words or "Nothing"} | {f"boon-{n}": describe(others[n]) for n in others}
        usual = f"boon-{default}" if default in others else INCOME
        answer = ask.choice(f"takes.{self.key}", f"{self.name} gives", options, usual)
        return 0 if answer == INCOME else int(answer.removeprefix("boon-"))

    def due(self, at: str, chosen: int = 0) -> list[grants.Due]:
        taken = self.alternatives(at).get(chosen)
        boons = [b for b in self.boons if b.at == at and not (b.instead or b.ask)]
        if taken:
            boons = [taken, *(boon for boon in boons if not _is_income(boon))]
        return grants.due(self.facts, boons, self.name, self.key)

    def asked(
        self, answers: Mapping[str, object], only: Collection[str] | None
    ) -> Iterator[grants.Due]:
        """The boons that hang on the holder's answer, which can wait until after approval."""
        resolution, gang = self.facts.resolution, self.facts.gang
        ask = Asker(resolution, answers, gang)
        for number, boon in enumerate(self.boons, 1):
            key = f"boon-{number}.{self.key}"
            if not boon.ask or (only is not None and key not in only):
                continue
            if not self.facts.given(answer=boon.most).earns(boon):
                continue
            # Stored dice fix their number, so a double cannot be dodged.
            thrown = resolution.dice_source.peek(gang, grants.gamble_purpose(key))
            fixed = len(thrown.faces) // max(1, parse(boon.amount).count) if thrown else None
            label, limits = f"{self.name}: {boon.ask}", {"least": boon.least, "most": boon.most}
            if answer := ask.number(key, label, None, fixed=fixed, can_wait=True, **limits):
                yield from grants.due(self.facts.given(answer=answer), [boon], self.name, key)


def _is_income(boon: Boon) -> bool:
    return (boon.do, boon.counter, boon.instead) == ("gain", "credits", False)


def source_of(facts: GangFacts, place: HoldingState) -> Source:
    boons = facts.rules.place[place.slug].boons
    return Source(facts.given(ruined=place.count("ruined")), place.key, place.name, boons)


def _is_whole(facts: GangFacts, linked: LinkedSet) -> bool:
    wanted = set(linked.territories)
    if len(wanted & {place.slug for place in facts.held}) < (linked.least or len(wanted)):
        return False
    return not linked.joins or roads.connects(facts.roads, linked.joins)


def sources(facts: GangFacts, closed_too: bool = False) -> list[Source]:
    """An event can close a territory, which then pays nothing."""
    places = [p for p in facts.held if closed_too or not facts.resolution.closed_by(p)]
    sets = [linked for linked in on_offer(facts.rules.sets) if _is_whole(facts, linked)]
    return [source_of(facts, place) for place in places] + [
        Source(facts.given(ruined=0), f"set-{each.slug}", each.name, each.boons) for each in sets
    ]


def lend(resolution: Resolution, gang: str) -> None:
    """Bring what the gang has only while it holds something into line with what it holds."""
    facts, owed = GangFacts(resolution, gang), Counter[str]()
    dues = [each for source in sources(facts, closed_too=True) for each in source.due("held")]
    for each in (each for each in dues + grants.payments(facts, "held") if each.grant.do == "gain"):
        owed[each.grant.counter] += parse(each.grant.amount).plus * each.times
    for counter in facts.rules.counters:
        if change := owed[counter.slug] - resolution[gang][APART + counter.slug]:
            resolution.lend(gang, counter.slug, change, _cause(facts, counter.slug))
            # What was lent may have been lost before it was taken back.
            floor, left = counter.floor, resolution[gang][counter.slug]
            if floor is not None and left < floor:
                resolution.adjust(gang, counter.slug, floor - left, f"it cannot fall below {floor}")


def _cause(facts: GangFacts, counter: str) -> str:
    moved = [e.holding for e in facts.resolution.effects if isinstance(e, Add | Remove)]
    names = [
        place.name
        for place in moved
        if (place.kind, place.gang) == (TERRITORY, facts.gang)
        if any(
            (boon.at, boon.do, boon.counter) == ("held", "gain", counter)
            for boon in facts.rules.place[place.slug].boons
        )
    ]
    return " and ".join(names) or f"its {facts.rules.words.territories}"
