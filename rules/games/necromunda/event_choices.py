"""What an event asks of each gang."""

from rules.data.schema import Event
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.reports import InForce
from rules.engine.resolution import Resolution
from rules.engine.state import tally
from rules.games.necromunda.battle import favours, injuries
from rules.games.necromunda.careers import Stat
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of
from rules.games.necromunda.territory import turf

NEW_BLOOD_GEAR = 20
TRIAL_STRENGTH = 4


def _candidates(resolution: Resolution, gang: str, fate: str | None) -> list[Fighter]:
    if fate == "retire":
        present = [
            each for each in fighters.roster(resolution, gang) if each.scars and not each.captor
        ]
        return [each for each in present if each.scars == max(other.scars for other in present)]
    ranks = ("juve", "ganger") if fate == "trial" else fighters.MEMBERS
    return sorted(fighters.available(resolution, gang, *ranks), key=lambda each: each.cost)


def exempt_gangs(resolution: Resolution, event: Event) -> None:
    """A gang with nobody to retire when the event begins is not caught by later injuries."""
    if not (event.choice and event.choice.fighter == "retire"):
        return
    for gang in sorted(resolution.world.gangs):
        if resolution[gang].has_roster and not _candidates(resolution, gang, "retire"):
            resolution.adjust(gang, tally(f"answered-{event.slug}", resolution.cycle), 1, "")


def undecided(resolution: Resolution, gang: str) -> list[InForce]:
    found, roster = [], resolution[gang].has_roster
    for state in resolution.events:
        choice = resolution.rules.event[state.slug].choice
        if choice is None or resolution[gang][tally(f"answered-{state.slug}", resolution.cycle)]:
            continue
        if choice.territory and not turf.may_find(resolution, gang, choice.territory):
            continue
        if (
            _candidates(resolution, gang, choice.fighter)
            if roster and choice.fighter
            else not choice.rosters_only
        ):
            found.append(state)
    return found


def answer(context: OrderContext) -> None:
    resolution, gang = context.resolution, context.gang
    asking = [state for state in undecided(resolution, gang) if state.slug == context.order.subject]
    state = context.need(asking, "That event is not waiting for this gang's answer.")[0]
    event = resolution.rules.event[state.slug]
    choice = context.known(event.choice)
    options = {"decline": choice.decline, "accept": choice.accept}
    label = f"{choice.ask} {state.detail}"
    compulsory = choice.fighter == "retire"
    accept = (
        compulsory
        or context.ask.choice("answer", label.strip(), options, hint=event.text) == "accept"
    )
    resolution.adjust(gang, tally(f"answered-{state.slug}", resolution.cycle), 1, "")
    if not accept:
        resolution.note(gang, choice.declined or f"{event.name}: {choice.decline.lower()}.")
        return
    if choice.fighter and not compulsory and resolution[gang].has_roster:
        late = resolution[gang][tally("fought", resolution.cycle)]
        context.rule("A fighter can only be sent before the Cycle's first battle." if late else "")
    resolution.adjust(gang, tally(f"accepted-{state.slug}", resolution.cycle), 1, "")
    context.pay(state.cost, event.name)
    if choice.territory:
        resolution.add_territory(gang, choice.territory, event.name)
    if not (choice.fighter and resolution[gang].has_roster):
        resolution.note(gang, choice.accepted)
        return
    among = _candidates(resolution, gang, choice.fighter)
    fighter = context.ask.one("fighter", choice.ask if compulsory else "Who?", among) or among[0]
    if choice.fighter == "away":
        resolution.count(
            fighter.key, tally("away", resolution.cycle), 1, f"away this Cycle ({event.name})"
        )
    elif compulsory:
        _replace_with_recruit(resolution, fighter, event.name)
    else:
        _trial(context, fighter, event.name)


def _replace_with_recruit(resolution: Resolution, veteran: Fighter, why: str) -> None:
    gang = veteran.gang
    fates.remove_fighter(resolution, veteran, "retired", f"retired ({why})", keep="all")
    own = gang_list(resolution, gang)
    key = hiring.enlist(
        resolution, gang, rules_of(resolution).fighter_type[own.recruit or own.rank_and_file], why
    )
    favours.voucher(resolution, gang, f"{why} kit", NEW_BLOOD_GEAR, fighter=key)


def _trial(context: OrderContext, fighter: Fighter, why: str) -> None:
    resolution, key, known = context.resolution, fighter.key, fighter.rules.careers.characteristics
    tests: tuple[Stat, ...] = ("bs", "ws", "i", "s", "t")
    failures, save = 0, _ask_save(context, fighter)
    for stat in tests:
        roll = context.roll(stat, "D6", f"{known[stat].name} of {fighter.name}")
        is_target = known[stat].suffix == "+"
        if roll < fighter.stat(stat) if is_target else roll == 6 or roll > fighter.stat(stat):
            failures += 1
    if not failures:
        resolution.adjust(context.gang, "credits", fighter.cost, f"paid for {fighter.name}")
        fates.remove_fighter(resolution, fighter, "left", f"judged worthy, and taken away ({why})")
        return
    if _is_felled(context, fighter, failures, save):
        injuries.roll_injury(resolution, key, injuries.InjuryCause(f"felled in the {why}"))
    if not (after := fighters.fighter(resolution, key)).fate:
        injuries.earn_xp(resolution, after, context.roll("lesson", "2D6", "Experience"), why)


def _ask_save(context: OrderContext, fighter: Fighter) -> int:
    """Saves are known only as an item's text, so the player reads theirs off it."""
    items = [fighter.rules.item[item.slug] for item in fighter.gear]
    worn = [f"{item.name}: {item.text}" for item in items if item.category.endswith("armour")]
    if not worn:
        return 0
    options = {str(n): f"{n}+" for n in range(6, 1, -1)} | {NOBODY: "None"}
    label = f"The armour save of {fighter.name}"
    return int(context.ask.choice("save", label, options, hint=" ".join(worn)) or 0)


def _is_felled(context: OrderContext, fighter: Fighter, hits: int, save: int) -> bool:
    """Each hit may wound. An Injury die shows a Flesh Wound on 1 or 2, and else fells."""
    toughness, wounds = fighter.stat("t"), fighter.stat("w")
    for _ in range(hits):
        ratio = TRIAL_STRENGTH / toughness
        needed = (
            2 if ratio >= 2 else 3 if ratio > 1 else 4 if ratio == 1 else 5 if ratio > 0.5 else 6
        )
        if context.roll("wound", "D6", f"The blow wounds, on {needed}+") < needed:
            continue
        if save and context.roll("save", "D6", f"The armour holds, on {save}+") >= save:
            continue
        if (wounds := wounds - 1) > 0:
            continue
        toughness -= 1
        if context.roll("harm", "D6", "Injury die: a Flesh Wound on 1 or 2") > 2 or not toughness:
            return True
    return False
