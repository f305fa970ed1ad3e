"""Bots play a whole campaign on the rules alone. Nothing is stored."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from rules.data.tables import on_offer
from rules.engine.contest import Call, Terms
from rules.engine.effects import Adjust, Note
from rules.engine.questions import Question
from rules.engine.reports import InForce, Order, Report, Result, SideReport
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.engine.state import GangState, World, is_tally
from rules.formats.design import Payment, Trial
from rules.formats.format import Format
from rules.games.data_driven.content import CampaignRules, phase_of

MOST_CYCLES, MOST_HOLDINGS, MOST_EFFECTS = 24, 400, 20_000
"""They bound the work, whatever the rules ask for."""
LARGEST_COUNT = 100
"""A question that allows more asks for a sum from the table, which a bot cannot guess."""
FOLLOW_UPS = 3
CHALLENGES, DECLINES, SWITCHES, ROLLS = 0.7, 0.1, 0.05, 0.3
RESULTS: list[tuple[Result, Result]] = [("win", "loss"), ("loss", "win"), ("draw", "draw")]

Answers = Mapping[str | None, Mapping[str, object]]
"""By the gang that gives them. Those that both sides share are under None."""
Step = Callable[[Resolution], object]


class _TooLarge(Exception):
    pass


class Season:
    def __init__(self, game_format: Format, rules: CampaignRules, seed: int) -> None:
        self.format, self.rules, self.random = game_format, rules, Random(seed)
        self.world, self.trial = World(), Trial()
        self.cycle = self.steps = self.effects = 0
        self.events: tuple[InForce, ...] = ()
        self.gained: dict[str, Counter[str]] = {}

    def play(self, schedule: Sequence[str], gangs: int, events: bool) -> Trial:
        left = list(schedule)
        try:
            self._found(gangs)
            while left and self.cycle < MOST_CYCLES:
                self._play_cycle(left, events)
        except _TooLarge:
            self._caveat("These rules do too much for a trial, so it stopped early.")
        else:
            if left:
                self._caveat(f"A trial plays only the first {MOST_CYCLES} Cycles.")
        standings = self.format.standings
        self.trial.gangs = sorted(self.world.contenders, key=standings.sort_key, reverse=True)
        self.trial.honours = standings.honours(self._resolution())
        return self.trial

    def _caveat(self, text: str) -> None:
        if text not in self.trial.caveats:
            self.trial.caveats.append(text)

    def _resolution(self, rolls: bool = False) -> Resolution:
        dice = DiceSource(random=self.random if rolls else None)
        return Resolution(self.rules, self.world, f"s{self.steps}", dice, self.events, self.cycle)

    def _do(self, step: Step, counts: bool = True) -> Resolution:
        """A step that has problems is not entered. An order returns a resolution of its own."""
        self.steps += 1
        done = self._take(step, rolls=True)
        if done.problems:
            self._caveat(f"A bot was refused: {done.problems[0].message}")
            return done
        self.world, self.effects = done.world, self.effects + len(done.lines)
        for effect in done.effects if counts else ():
            if isinstance(effect, Adjust) and not is_tally(effect.counter):
                self._record(effect)
        if self.effects > MOST_EFFECTS or len(self.world.holdings) > MOST_HOLDINGS:
            raise _TooLarge
        return done

    def _take(self, step: Step, rolls: bool) -> Resolution:
        resolution = self._resolution(rolls)
        own = step(resolution)
        return own if isinstance(own, Resolution) else resolution

    def _record(self, effect: Adjust) -> None:
        self.gained[effect.gang][effect.counter] += effect.amount
        source = re.sub(r" \(cannot fall below -?\d+\)$", "", effect.reason)
        source = "Ransoms received" if source.startswith("a ransom from") else source
        source = "Ransoms paid" if source == "a ransom" else self._card(source)
        paid = Payment(effect.gang, self.cycle, source, effect.counter, effect.amount)
        self.trial.payments.append(paid)

    def _card(self, text: str) -> str:
        """A second Bullet Den is called Bullet Den 2, and is counted with the first."""
        for place in self.world.places:
            if text == place.name or text.startswith((f"{place.name},", f"{place.name}:")):
                return self.rules.place[place.slug].name + text.removeprefix(place.name)
        return text

    def _answered(self, step: Callable[[Answers, Resolution], object]) -> None:
        """Answer what the step asks, and then what those answers lead it to ask."""
        answers: dict[str | None, dict[str, object]] = {None: {}}
        answers |= {gang: {} for gang in self.world.gangs}
        self.steps += 1  # Under the last step's key, a new holding could clash with one of its.
        for _ in range(FOLLOW_UPS):
            asked = [each.question for each in self._take(partial(step, answers), False).asked]
            if not (new := [each for each in asked if each.key not in answers[each.gang]]):
                break
            for question in new:
                answers[question.gang][question.key] = self._answer(question)
        self._do(partial(step, answers))

    def _answer(self, question: Question) -> object:
        if question.kind == "flag":
            return int(self.random.random() < 0.5)
        if question.kind == "choice":
            keeps = question.default is not None and self.random.random() < 0.5
            return question.default if keeps else self.random.choice(question.options)[0]
        if question.kind != "number":
            return None
        if question.most <= LARGEST_COUNT and not question.key.startswith("amount"):
            most = min(question.most, question.least + (3 if question.gang else 2))
            return self.random.randint(question.least, most)
        if question.gang is None:
            self._caveat("Bots leave at 0 the sums that players type in, such as rewards.")
        return None

    def _order(self, gang: str, verb: str, subject: str = "") -> None:
        def step(answers: Answers, resolution: Resolution) -> Resolution:
            order = Order(resolution.key, gang, verb, subject, answers[gang], self.cycle)
            return self.format.carry_out(resolution, replace(order, events=self.events))

        self._answered(step)

    def _found(self, count: int) -> None:
        houses, budget = on_offer(self.rules.houses), self.rules.budget
        houses = self.random.sample(houses, len(houses))
        for n in range(count):
            key, house = f"g{n + 1}", houses[n % len(houses)].slug
            gangs = {**self.world.gangs, key: GangState(key, f"Bot {n + 1}", house)}
            self.world = World(gangs, self.world.holdings)
            self._do(partial(self.format.found, gang=key, rating=budget, credits=0), False)
            sides = on_offer(self.rules.allegiances)
            has_one = any(side.is_default for side in sides)
            if sides and not (has_one and (len(sides) == 1 or self.random.random() < 0.5)):
                self._order(key, "declare")
        self._do(self.format.deal, False)
        self._do(self.format.reconcile, False)

    def _play_cycle(self, left: list[str], events: bool) -> None:
        slug, before = left.pop(0), self._resolution().phase
        self.cycle, self.events = self.cycle + 1, (InForce(slug),)
        self.gained = {gang: Counter() for gang in self.world.gangs}
        self.trial.phases.append(self.rules.phase[slug].name)
        if events:
            self.events += (*map(InForce, self.format.events.draw(self._resolution(True), 1)),)
        self._turn(partial(self.format.open_cycle, new_phase=slug != before))
        self._do(self.format.reconcile)
        phase = phase_of(self._resolution())
        assert phase is not None
        if phase.battles:
            self._challenge()
        for gang in self.world.gangs:
            self._give_orders(gang, phase.can_switch)
        if phase.ends_early and self.format.phase_is_over(self._resolution()):
            while left and left[0] == slug:
                left.pop(0)
        coming = left[0] if left else ""
        self._turn(partial(self.format.close_cycle, gained=self.gained, coming=coming))
        self._do(self._spend, False)

    def _turn(self, step: Step) -> None:
        for effect in self._do(step).effects:
            if isinstance(effect, Note) and effect.gang:
                self.trial.notes[self._card(effect.reason)] += 1

    def _challenge(self) -> None:
        gangs, calls = list(self.world.gangs), list[Call]()
        order = self.format.challenges.order(self._resolution())
        for gang in order or self.random.sample(gangs, len(gangs)):
            if self.random.random() > CHALLENGES:
                continue
            terms = self._terms(gang, [each for each in gangs if each != gang])
            if self.random.random() < DECLINES:
                self.trial.declined += 1
                declined = replace(terms, calls=tuple(calls))
                self._do(partial(self.format.walk_over, terms=declined, how="declined"))
            else:
                self._fight(terms)
            calls.append(Call(gang, terms.gangs[1], False))

    def _terms(self, gang: str, foes: list[str]) -> Terms:
        """A bot prefers a foe against whom there is something to fight for."""
        resolution, stakes = self._resolution(), self.format.stakes
        self.random.shuffle(foes)
        for foe in foes if stakes.is_expected(resolution, "") else ():
            places = [place for place in self.world.places if place.gang in (None, foe)]
            for place in self.random.sample(places, len(places)):
                terms = Terms((gang, foe), place.key, "", gang)
                if not stakes.objection(resolution, terms, None):
                    return terms
        return Terms((gang, foes[0]), None, "", gang)

    def _fight(self, terms: Terms) -> None:
        scenario = self.random.choice(on_offer(self.rules.scenarios))
        results = self.random.choices(RESULTS, (4, 4, 1))[0]

        def step(answers: Answers, resolution: Resolution) -> None:
            sides = tuple(
                SideReport(
                    gang,
                    result,
                    attacker=scenario.roles and gang == terms.challenger,
                    rating=resolution[gang].rating,
                    aftermath=answers[gang],
                )
                for gang, result in zip(terms.gangs, results, strict=True)
            )
            report = Report(
                resolution.key, scenario.slug, self.cycle, sides, answers[None], terms.stake
            )
            self.format.resolve(resolution, replace(report, events=self.events))

        self._answered(step)
        self.trial.battles = sum(gang.battles for gang in self.world.contenders) // 2

    def _give_orders(self, gang: str, can_switch: bool) -> None:
        for available in self.format.available_orders(self._resolution(), gang):
            self._order(gang, available.verb, available.subject)
        costs = [table.cost for table in on_offer(self.rules.tables) if table.use == "request"]
        can_pay = costs and max(costs) <= self.world.gangs[gang]["credits"]
        if can_pay and self.random.random() < ROLLS:
            self._order(gang, "roll")
        has_choice = can_switch and len(on_offer(self.rules.allegiances)) > 1
        if has_choice and self.random.random() < SWITCHES:
            self._order(gang, "declare")

    def _spend(self, resolution: Resolution) -> None:
        """Each bot puts about half of its purse into its roster, so that ratings drift apart."""
        for gang in self.world.contenders:
            spent = max(0, gang["credits"]) * self.random.randint(3, 7) // 50 * 5
            resolution.adjust(gang.key, "credits", -spent, "spent")
            resolution.adjust(gang.key, "rating", spent, "spent")
            self.trial.spent[gang.key] += spent
