"""What an event asks of each gang."""

from rules.books import Books
from rules.errands import Errand
from rules.necromunda import fates, favours, fighters, hiring, injuries, turf
from rules.necromunda.careers import Stat
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.questions import NOBODY
from rules.reports import InForce
from rules.schema import Event
from rules.state import TERRITORY, tally

NEW_BLOOD_GEAR = 20
TRIAL_STRENGTH = 4


def _candidates(books: Books, gang: str, fate: str | None) -> list[Fighter]:
    if fate == "retire":
        present = [each for each in fighters.roster(books, gang) if each.scars and not each.captor]
        return [each for each in present if each.scars == max(other.scars for other in present)]
    ranks = ("juve", "ganger") if fate == "trial" else fighters.MEMBERS
    return sorted(fighters.available(books, gang, *ranks), key=lambda each: each.cost)


def excuse(books: Books, event: Event) -> None:
    """A gang with nobody to retire when the event begins is not caught by later injuries."""
    if not (event.choice and event.choice.fighter == "retire"):
        return
    for gang in sorted(books.world.gangs):
        if books[gang].has_roster and not _candidates(books, gang, "retire"):
            books.adjust(gang, tally(f"answered-{event.slug}", books.cycle), 1, "")


def undecided(books: Books, gang: str) -> list[InForce]:
    found, roster = [], books[gang].has_roster
    for state in books.events:
        choice = books.rules.event[state.slug].choice
        if choice is None or books[gang][tally(f"answered-{state.slug}", books.cycle)]:
            continue
        if choice.territory and not turf.may_find(books, gang, choice.territory):
            continue
        if (
            _candidates(books, gang, choice.fighter)
            if roster and choice.fighter
            else not choice.rosters_only
        ):
            found.append(state)
    return found


def answer(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    asking = [state for state in undecided(books, gang) if state.slug == errand.order.subject]
    state = errand.need(asking, "That event is not waiting for this gang's answer.")[0]
    event = books.rules.event[state.slug]
    choice = errand.known(event.choice)
    options, label = (
        {"decline": choice.decline, "accept": choice.accept},
        f"{choice.ask} {state.detail}",
    )
    compulsory = choice.fighter == "retire"
    accept = (
        compulsory
        or errand.ask.choice("answer", label.strip(), options, hint=event.text) == "accept"
    )
    books.adjust(gang, tally(f"answered-{state.slug}", books.cycle), 1, "")
    if not accept:
        books.note(gang, choice.declined or f"{event.name}: {choice.decline.lower()}.")
        return
    if choice.fighter and not compulsory and books[gang].has_roster:
        late = books[gang][tally("fought", books.cycle)]
        errand.rule("A fighter can only be sent before the Cycle's first battle." if late else "")
    books.adjust(gang, tally(f"accepted-{state.slug}", books.cycle), 1, "")
    errand.pay(state.cost, event.name)
    if choice.territory:
        books.add(
            gang,
            TERRITORY,
            choice.territory,
            books.rules.territory[choice.territory].name,
            event.name,
        )
    if not (choice.fighter and books[gang].has_roster):
        books.note(gang, choice.accepted)
        return
    among = _candidates(books, gang, choice.fighter)
    fighter = errand.ask.one("fighter", choice.ask if compulsory else "Who?", among) or among[0]
    if choice.fighter == "away":
        books.count(fighter.key, tally("away", books.cycle), 1, f"away this Cycle ({event.name})")
    elif compulsory:
        _make_way(books, fighter, event.name)
    else:
        _trial(errand, fighter, event.name)


def _make_way(books: Books, veteran: Fighter, why: str) -> None:
    gang = veteran.gang
    fates.part(books, veteran, "retired", f"retired ({why})", keep="all")
    own = gang_list(books, gang)
    key = hiring.enlist(
        books, gang, rules_of(books).fighter_type[own.recruit or own.rank_and_file], why
    )
    favours.voucher(books, gang, f"{why} kit", NEW_BLOOD_GEAR, fighter=key)


def _trial(errand: Errand, fighter: Fighter, why: str) -> None:
    books, key, known = errand.books, fighter.key, fighter.rules.careers.characteristics
    tests: tuple[Stat, ...] = ("bs", "ws", "i", "s", "t")
    failures, save = 0, _ask_save(errand, fighter)
    for stat in tests:
        roll = errand.roll(stat, "D6", f"{known[stat].name} of {fighter.name}")
        is_target = known[stat].suffix == "+"
        failures += (
            roll < fighter.stat(stat) if is_target else roll == 6 or roll > fighter.stat(stat)
        )
    if not failures:
        books.adjust(errand.gang, "credits", fighter.cost, f"paid for {fighter.name}")
        fates.part(books, fighter, "left", f"judged worthy, and taken away ({why})")
        return
    if _is_felled(errand, fighter, failures, save):
        injuries.roll_injury(books, key, injuries.Blow(f"felled in the {why}"))
    if not (after := fighters.fighter(books, key)).fate:
        injuries.earn_xp(books, after, errand.roll("lesson", "2D6", "Experience"), why)


def _ask_save(errand: Errand, fighter: Fighter) -> int:
    """Saves are known only as an item's text, so the player reads theirs off it."""
    items = [fighter.rules.item[item.slug] for item in fighter.gear]
    worn = [f"{item.name}: {item.text}" for item in items if item.category.endswith("armour")]
    if not worn:
        return 0
    options = {str(n): f"{n}+" for n in range(6, 1, -1)} | {NOBODY: "None"}
    label = f"The armour save of {fighter.name}"
    return int(errand.ask.choice("save", label, options, hint=" ".join(worn)) or 0)


def _is_felled(errand: Errand, fighter: Fighter, hits: int, save: int) -> bool:
    """Each hit may wound. An Injury die shows a Flesh Wound on 1 or 2, and else fells."""
    toughness, wounds = fighter.stat("t"), fighter.stat("w")
    for _ in range(hits):
        ratio = TRIAL_STRENGTH / toughness
        needed = (
            2 if ratio >= 2 else 3 if ratio > 1 else 4 if ratio == 1 else 5 if ratio > 0.5 else 6
        )
        if errand.roll("wound", "D6", f"The blow wounds, on {needed}+") < needed:
            continue
        if save and errand.roll("save", "D6", f"The armour holds, on {save}+") >= save:
            continue
        if (wounds := wounds - 1) > 0:
            continue
        if errand.roll("harm", "D6", "Injury die: a Flesh Wound on 1 or 2") > 2:
            return True
        if not (toughness := toughness - 1):
            return True
    return False
