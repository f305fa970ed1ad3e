"""A campaign's rules in plain sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rules.data.tables import Named, on_offer
from rules.dice import parse
from rules.editing.glossary import Glossary
from rules.engine.changes import in_words
from rules.formats.design import Sentence, Topic
from rules.games.data_driven.clauses import Boon, Counter, Grant, Payment, Phase, Triumph
from rules.games.data_driven.content import CampaignRules

KEPT_BY_TURFBOOK = ("wins", "draws", "losses")


def _lower(text: str) -> str:
    return text[:1].lower() + text[1:]


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ".”")) else ".")


def _about(record: Named, *parts: str) -> Sentence:
    return Sentence(" ".join(map(_sentence, filter(None, parts))), record.slug, record.name)


class Outline:
    def __init__(self, rules: CampaignRules, schedule: Sequence[str]) -> None:
        self.rules, self.schedule, self.glossary = rules, schedule, Glossary(rules)
        self.one, self.many = rules.words.territory, rules.words.territories

    def topics(self) -> list[Topic]:
        rules = self.rules
        places = [
            _about(
                place,
                place.text,
                f"It joins {in_words(place.joins)}" if place.joins else "",
                *map(self._boon, place.boons),
            )
            for place in on_offer(rules.territories)
        ]
        questions = [
            _about(each, each.label.replace("{gang}", "the gang").rstrip(":"))
            for each in on_offer(rules.questions)
        ]
        payments = [_about(each, self._payment(each)) for each in on_offer(rules.payments)]
        actions = [
            _about(
                each,
                each.label,
                *(f"For each, the gang {self._grant(grant)}" for grant in each.grants),
            )
            for each in on_offer(rules.actions)
        ]
        sides = [
            _about(each, each.text, "Gangs start with it" if each.is_default else "")
            for each in on_offer(rules.allegiances)
        ]
        tables = [
            _about(each, f"{parse(each.dice)}, rolled {self._words('uses', each.use)}")
            for each in on_offer(rules.tables)
        ]
        phases = list(self._phases())
        run = ", then ".join(each.name for each in phases)
        types = in_words(house.name for house in on_offer(rules.houses))
        scenarios = in_words(scenario.name for scenario in on_offer(rules.scenarios))
        return [
            Topic("phases", phases),
            *([Topic("phase-order", [Sentence(f"{run}.")])] if len(phases) > 1 else []),
            Topic("counters", list(self._counters())),
            Topic("territories", places, "Nothing is held or fought over."),
            Topic("words", [Sentence(f"What gangs hold is called “{self.many}”.")]),
            Topic("deal", list(self._deal()), "Nothing is dealt."),
            Topic("challenges", [Sentence(text) for text in self._challenges()]),
            Topic("scenarios", [Sentence(_sentence(scenarios))]),
            Topic("questions", questions, "A report asks nothing more than who won."),
            Topic("payments", payments, "Nothing is paid for a battle or for a Cycle."),
            Topic("actions", actions, "Gangs have no work to choose as a Cycle ends."),
            Topic("sets", list(self._sets()), f"{self.many} give no more when held together."),
            Topic("allegiances", sides, "Gangs take no sides."),
            Topic("tables", tables, "There are none."),
            Topic("standings", [Sentence(text) for text in self._standings()]),
            Topic(
                "triumphs",
                [self._triumph(each) for each in on_offer(rules.triumphs)],
                "The gang at the top of the standings wins.",
            ),
            Topic("houses", [Sentence(f"{types}. A player can type in any other.")]),
            Topic("basics", [Sentence(text) for text in self._basics()]),
        ]

    def _words(self, kind: str, value: str) -> str:
        """As the editor puts it, or else the formula itself."""
        known = self.glossary.offered(kind)
        return _lower(known[value]) if value in known else ""

    def _when(self, formula: str) -> str:
        if formula == "1":
            return ""
        return self._words("circumstances", formula) or f"when “{formula}”"

    def _times(self, formula: str) -> str:
        terms = [self._words("multiples", term.strip()) for term in formula.split("+")]
        return in_words(terms) if all(terms) else f"times “{formula}”"

    def _grant(self, grant: Grant) -> str:
        rules, kinds = self.rules, {**self.rules.house, **self.rules.allegiance}
        amount = rules.in_words(parse(grant.amount), grant.counter)
        gained = rules.territory[grant.territory].name if grant.territory else f"a new {self.one}"
        done = {
            "gain": f"gains {amount}",
            "lose": f"loses {amount}",
            "note": f"is told “{grant.text.replace('{count}', 'so many')}”",
            "roll": grant.table and f"rolls on {rules.table[grant.table].name}",
            "captive": "has a fighter held by its foe",
            "ransom": f"owes its foe a ransom of {amount}",
            "territory": f"gains {gained}",
            "seize": f"takes a random {self.one} from its foe",
            "ruin": f"has a random {self.one} ruined",
            "allegiance": grant.allegiance and f"becomes {rules.allegiance[grant.allegiance].name}",
        }[grant.do]
        parts = [str(done), self._when(grant.when)]
        if grant.per != "1":
            parts.insert(1, self._times(grant.per))
        for word, slugs in (("if it is", grant.only_for), ("unless it is", grant.not_for)):
            if slugs:
                parts.append(f"{word} {in_words((kinds[slug].name for slug in slugs), 'or')}")
        return ", ".join(filter(None, parts))

    def _boon(self, boon: Boon) -> str:
        if boon.instead:
            return f"Or, in place of the income, its holder {self._grant(boon)}"
        if boon.at == "stake":
            return f"Each side of a battle over it {self._grant(boon)}"
        moment = "while it is held" if boon.at == "held" else self._words("moments", boon.at)
        return f"{moment}, its holder {self._grant(boon)}"

    def _payment(self, payment: Payment) -> str:
        during = in_words((self.rules.event[slug].name for slug in payment.during), "or")
        moment = self._words("moments", payment.at) + (f" in {during}" if during else "")
        return f"{moment}, a gang {self._grant(payment)}"

    def _phases(self) -> Iterator[Sentence]:
        first = 1
        for slug, run in groupby(self.schedule):
            phase, last = self.rules.phase[slug], first + len(list(run)) - 1
            assert isinstance(phase, Phase)
            span = f"Cycle {first}" if first == last else f"Cycles {first} to {last}"
            battles = "Nothing is at stake"
            if phase.stakes != "none" and on_offer(self.rules.territories):
                stake = self._words("stakes", phase.stakes).replace("territory", self.one)
                battles = f"Battles are for {stake}"
            yield _about(
                phase,
                span,
                battles if phase.battles else "There are no battles",
                "" if phase.pays_boons else f"{self.many} pay nothing",
                "It ends once none is left unclaimed" if phase.ends_early else "",
            )
            first = last + 1

    def _counters(self) -> Iterator[Sentence]:
        counters = [c for c in on_offer(self.rules.counters) if c.slug not in KEPT_BY_TURFBOOK]
        yield Sentence(f"Each gang keeps {in_words(each.name for each in counters)}.")
        for counter in counters:
            if parts := list(self._counter(counter)):
                yield _about(counter, *parts)

    def _counter(self, counter: Counter) -> Iterator[str]:
        if counter.start:
            yield f"It starts at {counter.start}"
        if counter.spending != "none":
            yield "Players spend it" + (" on their rating" if counter.spending == "rating" else "")
        if counter.lapses != "never":
            yield f"What is left lapses {self._words('lapses', counter.lapses)}"

    def _deal(self) -> Iterator[Sentence]:
        rules, deal = self.rules, self.rules.deal
        if deal.home:
            home = rules.place[deal.home].name
            yield Sentence(f"Each gang has its own {home}, which is never staked.")
        if deal.each_holds:
            yield Sentence(f"Each gang is dealt {deal.each_holds} at the start.")
        if deal.pool_per_gang:
            yield Sentence(f"The unclaimed pool has {deal.pool_per_gang} for each gang.")
        if deal.each_holds or deal.pool_per_gang:
            yield Sentence(f"They are {self._words('deals', deal.method)}.")
        if deal.whole_deck:
            yield Sentence(f"Every {self.one} that is not dealt starts unclaimed.")
        is_dealt = deal.each_holds or deal.pool_per_gang or deal.whole_deck
        if not is_dealt and any(card.slug != deal.home for card in rules.deck):
            text = f"Your {self.many} are not dealt, so there are none to fight over."
            yield Sentence(text, is_warning=True)

    def _challenges(self) -> Iterator[str]:
        rules = self.rules.challenges
        waits = ", and each waits for its turn" if rules.in_turn and rules.order != "none" else ""
        yield f"Gangs challenge {self._words('orders', rules.order)}{waits}."
        if rules.per_cycle:
            again = ", and more once it has played its battles" if rules.again_when_played else ""
            yield f"A gang may issue {rules.per_cycle} in a Cycle{again}."
        if rules.adjacent:
            yield f"The stake must touch one of the challenger's {self.many} on the map."
        if rules.concedes in ("0", "1"):
            yield "Declining gives up the stake." if int(rules.concedes) else "Declining is free."
        else:
            which = self._words("declining", rules.concedes) or f"when “{rules.concedes}”"
            yield f"Declining a challenge gives up the stake: {which}."

    def _sets(self) -> Iterator[Sentence]:
        for linked in on_offer(self.rules.sets):
            names = in_words(self.rules.territory[slug].name for slug in linked.territories)
            some = f"any {linked.least} of " if linked.least else ""
            yield _about(
                linked,
                f"Hold {some}{names}" if names else "",
                f"Hold roads that connect {in_words(linked.joins)}" if linked.joins else "",
                *map(self._boon, linked.boons),
            )

    def _basics(self) -> Iterator[str]:
        budget, money = self.rules.budget, self.rules.money
        yield f"A gang is founded with {budget:,} {money}." if budget else "There is no budget."
        if self.rules.choices_stand:
            yield "A boon chosen in place of income stays chosen."

    def _standings(self) -> Iterator[str]:
        standings = self.rules.standings
        names = (self.rules.counter[slug].name for slug in standings.ranked_by)
        yield f"Gangs are ranked by {', then '.join(names)}."
        if standings.has_ascendancy:
            yield "The allegiance that won the most battles in a Cycle is ascendant."
        if standings.sides_compete:
            yield "The allegiance with the most Triumphs wins."

    def _triumph(self, triumph: Triumph) -> Sentence:
        scores = self.glossary.offered("scores")
        breaks = ", then ".join(scores.get(each, f"“{each}”") for each in triumph.tie_breaks)
        when = self._when(triumph.when)
        return _about(
            triumph,
            f"The most {triumph.measure}" + (f", {when}" if when else ""),
            f"A tie goes by {breaks}" if breaks else "",
            f"If gangs are level, {self._words('ties', triumph.ties)}",
            *(f"In the next campaign, the winner {self._grant(each)}" for each in triumph.bonus),
        )
