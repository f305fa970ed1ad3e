"""The pre-battle sequence. It changes no figure: it settles what is to be played, and by whom."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from rules.data.scenarios import Crew, Scenario, for_role
from rules.data.tables import look_up, on_offer
from rules.engine.asking import Asker
from rules.engine.contest import Terms
from rules.engine.questions import NOBODY, joined
from rules.engine.resolution import Resolution
from rules.engine.rolls import Undecided, known
from rules.engine.state import TERRITORY, tally
from rules.formats.battle_plan import DEALT, BattlePlan, CrewChoice
from rules.games.necromunda.battle import crews
from rules.games.necromunda.roster import fighters
from rules.games.necromunda.roster.fighters import Fighter, rules_of
from rules.games.necromunda.territories import Special
from rules.games.necromunda.territory import boons, tolls
from rules.games.necromunda.trade import market

T = TypeVar("T")

TERRITORY_RATING = 50
PER_CARD = 100
YES_NO = {"yes": "Yes", NOBODY: "No"}
RESCUE, OWN = "rescue-mission", "free-form"


@dataclass
class Preparation:
    resolution: Resolution
    ask: Asker
    terms: Terms
    gangs: list[str]
    """Once ranked, from the lowest rating to the highest."""
    plan: BattlePlan

    def say(self, title: str, *lines: str) -> None:
        self.plan.steps.append((title, [line for line in lines if line]))

    def name(self, gang: str) -> str:
        return self.resolution[gang].name

    def roll(self, gang: str | None, purpose: str, dice: str, label: str) -> int:
        return known(self.resolution.roll(gang, purpose, dice, label))

    def draw(self, gang: str | None, purpose: str, among: Sequence[T], count: int) -> list[T]:
        """Cards from a shuffled deck, which the server deals."""
        return known(self.resolution.pick_several(gang, DEALT + purpose, among, count, "A card"))

    def choose(self, key: str, label: str, options: Mapping[str, str]) -> str:
        chosen = self.ask.choice(key, label, options, None)
        if not (chosen or self.ask.answers.get(key) == NOBODY):
            raise Undecided
        return chosen


def prepare(
    resolution: Resolution,
    terms: Terms,
    answers: Mapping[str, object],
    choose_scenario: Callable[[Preparation], Scenario] | None = None,
) -> BattlePlan:
    """A format with a scenario table of its own also settles who attacks."""
    steps = Preparation(
        resolution, Asker(resolution, answers), terms, list(terms.gangs), BattlePlan()
    )
    with suppress(Undecided):
        _rank(steps)
        scenario = (choose_scenario or _scenario)(steps)
        _tactics(steps, scenario, _crews(steps, scenario))
        _remind(steps)
        steps.plan.is_complete = True
    return steps.plan


def _territory_rating(resolution: Resolution, gang: str) -> int:
    return TERRITORY_RATING * len(resolution.world.held(gang, TERRITORY))


def rating(resolution: Resolution, gang: str) -> int:
    if rules_of(resolution).options.gang_rating == "book":
        return resolution[gang].rating
    captives = sum(each.cost for each in fighters.roster(resolution, gang) if each.captor)
    return resolution[gang].rating - captives + _territory_rating(resolution, gang)


def _rank(steps: Preparation) -> None:
    resolution, house = steps.resolution, rules_of(steps.resolution).options.gang_rating == "house"
    scores = {
        gang: (
            rating(resolution, gang),
            *((resolution[gang].battles, resolution[gang]["reputation"]) if house else ()),
        )
        for gang in steps.gangs
    }
    steps.gangs = [
        gang
        for score in sorted(set(scores.values()))
        for gang in steps.draw(
            None, "roll-off", [g for g in scores if scores[g] == score], len(scores)
        )
    ]
    tied = "A roll-off broke the tie." if len(set(scores.values())) < len(scores) else ""
    lines = [f"{steps.name(gang)}: {scores[gang][0]:,}" for gang in steps.gangs]
    steps.say("Ratings, the lowest first", *lines, tied)


def _has_captive_held_by(resolution: Resolution, gang: str, foes: Collection[str]) -> bool:
    return any(each.captor in foes for each in fighters.roster(resolution, gang))


def may_rescue(resolution: Resolution, gang: str, foes: Collection[str]) -> bool:
    """Always true of a summary gang, whose captives are on paper, and in a skirmish."""
    is_unknown = not resolution[gang].has_roster or resolution.phase == "skirmish"
    return is_unknown or _has_captive_held_by(resolution, gang, foes)


def find_rescuer(steps: Preparation) -> str:
    resolution = steps.resolution
    if resolution.rules.scenario[RESCUE].hidden:
        return ""
    rescuers = [gang for gang in steps.gangs if _has_captive_held_by(resolution, gang, steps.gangs)]
    rescuers.sort(key=lambda gang: len(fighters.available(resolution, gang)))
    for gang in rescuers:
        label = f"Do {steps.name(gang)} attempt a rescue?"
        if steps.choose(f"rescue.{gang}", label, YES_NO):
            return gang
    return ""


def pick_scenario(steps: Preparation, label: str) -> str:
    options = {each.slug: each.name for each in on_offer(steps.resolution.rules.scenarios)}
    if not any(may_rescue(steps.resolution, gang, steps.gangs) for gang in steps.gangs):
        options.pop(RESCUE, None)
    return steps.choose("scenario", label, options)


def unless_hidden(steps: Preparation, slug: str) -> str:
    """The players agree on another in place of a scenario that the club does not play."""
    if not (scenario := steps.resolution.rules.scenario[slug]).hidden:
        return slug
    return pick_scenario(steps, f"{scenario.name} is not played here. Which scenario instead?")


def _by_the_book(steps: Preparation) -> tuple[str, str, str]:
    """The scenario, the gang that chose it, and how it came about."""
    if rescuer := find_rescuer(steps):
        return RESCUE, rescuer, "A rescue overrides the table."
    if steps.choose(
        "method",
        "How is the scenario decided?",
        {NOBODY: "Roll for it", "agreed": "We have agreed"},
    ):
        return pick_scenario(steps, "Which scenario?"), "", "Agreed between the players."
    roll = steps.roll(None, "scenario", "2D6", "The scenario table")
    row = look_up(rules_of(steps.resolution).careers.scenario_table, roll)
    if row.scenario:
        return unless_hidden(steps, row.scenario), "", f"Rolled {roll}."
    chooser = steps.gangs[-1 if row.chooser == "higher" else 0]
    label = f"Rolled {roll}: {steps.name(chooser)} choose the scenario."
    return (
        pick_scenario(steps, label),
        chooser,
        f"Rolled {roll}, and chosen by {steps.name(chooser)}.",
    )


def _by_house_rules(steps: Preparation) -> tuple[str, str, str]:
    resolution = steps.resolution
    if steps.choose("arbitrated", "Has the arbitrator set the scenario?", YES_NO):
        return pick_scenario(steps, "Which scenario?"), "", "Set by the arbitrator."
    if rescuer := find_rescuer(steps):
        return RESCUE, rescuer, "A rescue comes first."
    for gang in (gang for gang in steps.gangs if not resolution[gang]["turf"]):
        if steps.choose(f"struggle.{gang}", f"Do {steps.name(gang)} call a Turf Struggle?", YES_NO):
            return unless_hidden(steps, OWN), "", "A Turf Struggle, by your club's own scenario."
    if steps.choose("agreed", "Have you agreed on a scenario?", YES_NO):
        return pick_scenario(steps, "Which scenario?"), "", "Agreed between the players."
    roll = steps.roll(
        None, "scripted", "D6" if len(steps.gangs) == 2 else "D3", "Scripted scenario"
    )
    name = look_up(rules_of(resolution).careers.scripted_scenarios, roll).name
    return unless_hidden(steps, OWN), "", f"Rolled {roll}: {name}, by your club's own scenario."


def _scenario(steps: Preparation) -> Scenario:
    rules, plan = rules_of(steps.resolution), steps.plan
    if steps.terms.scenario:
        slug, chooser, how = steps.terms.scenario, steps.terms.challenger, "Set beforehand."
    elif rules.options.scenario_choice == "book":
        slug, chooser, how = _by_the_book(steps)
    else:
        slug, chooser, how = _by_house_rules(steps)
    scenario, plan.scenario, roles = rules.scenario[slug], slug, ""
    if scenario.roles:
        hint = f"{steps.name(steps.gangs[0])}, as the lower rated, decide."
        label = "Who attacks?" + (f" {hint}" if rules.options.scenario_choice == "house" else "")
        attacker = chooser or steps.choose(
            "attacker", label, {g: steps.name(g) for g in steps.gangs}
        )
        plan.attackers, roles = [attacker], f"{steps.name(attacker)} attack."
    steps.say(f"Scenario: {scenario.name}", how, scenario.summary, roles)
    return scenario


def _crews(steps: Preparation, scenario: Scenario) -> dict[str, int]:
    """Return each starting crew's rating."""
    resolution, worth = steps.resolution, {}
    sizes: dict[str, int] = {}
    for gang in steps.gangs:
        rule = for_role(scenario.crews, gang in steps.plan.attackers)
        size = None
        if rule.sizes and rule.size:
            sizes[rule.size] = sizes.get(rule.size) or steps.roll(
                None, "crew", rule.size, "Crew size"
            )
            size = look_up(rule.sizes, sizes[rule.size]).size
        elif rule.size:
            size = steps.roll(gang, f"crew-{rule.size}", rule.size, "Crew size")
        method = f"{rule.method.capitalize()} selection" + (
            f" of {size}." if size else ", with no limit."
        )
        lines = [method, rule.note, "The rest are reinforcements." if rule.reinforcements else ""]
        names = ""
        if resolution[gang].has_roster:
            crew, reserves = _select_crew(steps, scenario, gang, size, rule, lines)
            worth[gang] = sum(each.cost for each in crew)
            names = f"Crew: {', '.join(each.name for each in crew) or 'nobody'}."
            steps.plan.aftermath[gang] = {"crew": joined(each.key for each in crew + reserves)}
        else:
            label = f"What is the crew of {steps.name(gang)} worth?"
            worth[gang] = steps.ask.number(f"worth.{gang}", label, resolution[gang].rating)
        if rules_of(resolution).options.crew_rating == "house":
            worth[gang] += _territory_rating(resolution, gang)
        title = f"{steps.name(gang)}: a crew rated {worth[gang]:,}"
        if rule.method == "custom" and (names or rule.secret):
            cover = f"{steps.name(gang)}: a secret crew" if rule.secret else title
            face_down = cover, [*filter(None, lines), "Only their player sees who is in it."]
            key = f"crew.{gang}" if names else f"worth.{gang}"
            place = len(steps.plan.steps)
            steps.plan.crew_choices[gang] = CrewChoice(key, place, face_down, rule.secret)
        steps.say(title, *lines, names)
    return worth


def _select_crew(
    steps: Preparation,
    scenario: Scenario,
    gang: str,
    size: int | None,
    rule: Crew,
    lines: list[str],
) -> tuple[list[Fighter], list[Fighter]]:
    """The starting crew, and the reinforcements."""
    resolution, fit = steps.resolution, fighters.available(steps.resolution, gang)
    if resolution.modifier(gang, "arrests")[0]:
        held = [
            f
            for f in fit
            if steps.roll(gang, f"questioned.{f.key}", "D6", f"{f.name} is questioned, on a 6") == 6
        ]
        label = f"Held for questioning. Whom do {steps.name(gang)} field anyway, as wanted?"
        wanted = steps.ask.some(f"defiant.{gang}", label, held)
        fit = [each for each in fit if each not in held or each in wanted]
        lines += [f"Held for questioning: {each.name}." for each in held if each not in wanted]
    at_random = rule.method == "random"
    at_home = scenario.home_turf and gang not in steps.plan.attackers
    caught = [
        each
        for each in fit
        if at_home and (needed := each.perk("home_defence"))
        if steps.roll(
            gang, f"home.{each.key}", "D6", f"{each.name} is caught up, on {needed} or less"
        )
        <= needed
    ]
    extra = [each for each in fit if each.rank in rule.besides]
    pool = crews.selectable(rule, fit)
    room = max(0, (size or len(fit)) - len(caught))
    if at_random:
        crew = steps.draw(gang, "crew", pool, room)
    else:
        label = f"Who is in the crew of {steps.name(gang)}?"
        crew = steps.ask.some(f"crew.{gang}", label, pool, pool[:room], most=room, forgiving=True)
    crew = [*extra, *crew]
    for each in (f for f in crew if at_random and f.state.text("cards")):
        (card,) = steps.draw(gang, f"set.{each.key}", each.state.text("cards"), 1)
        lines.append(f"{each.name} uses card {card}.")
    reserves = [each for each in pool if rule.reinforcements and each not in crew]
    return crews.with_beasts([*crew, *caught], fit), crews.with_beasts(reserves, fit)


def _tactics(steps: Preparation, scenario: Scenario, worth: dict[str, int]) -> None:
    resolution, rules, lines = steps.resolution, rules_of(steps.resolution), []
    fields = {"zone-mortalis": "Zone Mortalis", "sector-mechanicus": "Sector Mechanicus"}
    field = steps.choose("battlefield", "Which kind of battlefield?", fields)
    for gang in steps.gangs:
        rule = for_role(scenario.tactics, gang in steps.plan.attackers)
        by_crew = rules.options.underdog == "house" and rule.underdog != "none"
        basis = "crew" if by_crew else rule.underdog
        values = (
            worth if basis == "crew" else {each: rating(resolution, each) for each in steps.gangs}
        )
        extra = 0 if basis == "none" else (max(values.values()) - values[gang]) // PER_CARD
        funded = not market.embargo(resolution, gang) and any(
            market.embargo(resolution, other) for other in steps.gangs
        )
        chosen = rule.chosen + (extra if rule.underdog_chooses else 0)
        drawn = rule.drawn + (0 if rule.underdog_chooses else extra) + (1 if funded else 0)
        deck = [
            card.name
            for card in rules.tactics_cards
            if card.house in (None, resolution[gang].house) and card.only in (None, field)
        ]
        steps.plan.hands[gang] = steps.draw(gang, "tactics", deck, drawn)
        why = [f"{extra} for the lower {basis} rating"] if extra else []
        if funded:
            why.append("1 from the Guilders")
        line = f"{steps.name(gang)} choose {chosen} and draw {drawn}"
        lines += [line + (f", counting {' and '.join(why)}." if why else "."), rule.note]
    steps.say("Tactics cards", *dict.fromkeys(lines))


def _remind(steps: Preparation) -> None:
    resolution = steps.resolution
    lines = [
        f"{event.name}: {event.text} {state.detail}"
        for state in resolution.events
        if (event := resolution.rules.event[state.slug]).text
    ]
    for gang in steps.gangs:
        name = steps.name(gang)
        for place in resolution.world.held(gang, TERRITORY):
            card = boons.card(resolution, place)
            is_kept_here = card.job or card.income or card.modifiers or card.boons
            if not (is_kept_here or resolution.closed_by(place)):
                lines.append(f"{name}, {place.name}: {card.text}")
        lines += [
            f"{name}, {place.name}: {boon.text}"
            for place, boon in boons.working(resolution, gang, Special)
            if boon.is_for_the_table
        ]
        lines += [
            f"{each.name} of {name} must see the Doc before this battle, or die."
            for each in fighters.roster(resolution, gang)
            if each["critical"]
        ]
        if tolls.pass_for(resolution, gang, steps.gangs):
            lines.append(f"{name} have paid the toll, and take Priority in round one.")
        lines += [
            f"{name}, {m.name}: {m.text('text')}" for m in resolution.world.marks(gang, "favour")
        ]
        for each in fighters.available(resolution, gang):
            reminders = {
                f"{each.name} has a price on their head.": each[tally("hunted", resolution.cycle)],
                f"{name} take 2 off their Bottle tests.": each["inspired"],
                f"{each.name} has +1 Strength, Toughness and Wounds.": each["boosted"],
                f"{name}, {each.kind.name}: {each.kind.text}": each.rank == "hanger-on",
            }
            lines += [line for line, applies in reminders.items() if applies]
    steps.say("Remember", *lines or ["Nothing else applies."])
