"""A Chaos Cult's Dark Ritual, and the Spawn that a bad one makes."""

from rules.asking import Asker
from rules.books import Books
from rules.errands import Errand
from rules.necromunda import allowances, captives, fates, fighters, hiring, injuries
from rules.necromunda.content import Omen, Spawn
from rules.necromunda.fighters import Fighter, gang_list, rules_of
from rules.questions import NOBODY
from rules.state import MARK, HoldingState
from rules.tables import look_up, on_offer

FOCUS = "focus"


def read_omens(books: Books, gang: str, omens: list[Omen]) -> None:
    """Keep what this battle means for the one ritual that may follow it."""
    if ritual := gang_list(books, gang).ritual:
        bonus = sum(ritual.modifiers.get(omen, 0) for omen in omens)
        battle = fighters.battles_fought(books, gang)
        books.add(gang, MARK, "omens", "Omens", "", bonus=bonus, cycle=books.cycle, battle=battle)


def omens(books: Books, gang: str) -> HoldingState | None:
    """Those of the latest battle, while the Leader can still act on them."""
    leader, battle = fighters.leader_of(books, gang), fighters.battles_fought(books, gang)
    fresh = [
        m
        for m in fighters.marks(books, gang, "omens")
        if m.count("battle") == battle and allowances.is_fresh(books, m.count("cycle"))
    ]
    return fresh[0] if fresh and leader in captives.sellers(books, gang) else None


def lead_ritual(errand: Errand) -> None:
    books, gang, ask = errand.books, errand.gang, errand.ask
    own = gang_list(books, gang)
    ritual = errand.need(own.ritual, "Only a Chaos Cult holds rituals.")
    read = errand.need(omens(books, gang), "The Leader needs a post-battle action, once a battle.")
    favoured = next(iter(fighters.marks(books, gang, "favour")), None)
    gods = errand.need({god.slug: god for god in on_offer(ritual.gods)}, "No god is listening.")
    names = {slug: god.name for slug, god in gods.items()}
    last = favoured.text("god") if favoured else ""
    god = gods[ask.choice("god", "Which god?", names, last if last in gods else "")]
    victims = {captive.key: captive for captive in captives.forfeit(books, gang)}
    flock = [f for f in fighters.roster(books, gang, *fighters.MEMBERS[1:]) if not f.captor]
    offerings = {NOBODY: "Nothing"} | ({FOCUS: "A random cultist as its focus"} if flock else {})
    offerings |= {key: f"The captive {victim.name}" for key, victim in victims.items()}
    offering = ask.choice("offering", "What is offered?", offerings)
    bonus = read.count("bonus") + ritual.modifiers.get("sacrifice", 0) * (offering in victims)
    if favoured:
        is_same = favoured.text("god") == god.slug
        bonus += ritual.modifiers.get("same_god" if is_same else "other_god", 0)
    allowances.use(books, captives.sellers(books, gang)[0].key, "action")
    books.remove(read, "")
    if offering in victims:
        fates.part(books, victims[offering], "dead", f"sacrificed by {books[gang].name}")
    focus = errand.known(books.pick(gang, FOCUS, flock, "The focus")) if offering == FOCUS else None
    natural = errand.roll("ritual", ritual.dice, f"The ritual, at {bonus:+}")
    spurned = natural == 2 or natural + bonus <= ritual.spurned_on
    if not spurned and natural + bonus < ritual.favour_on:
        books.note(gang, f"{god.name} did not answer.")
        return
    if favoured:
        books.remove(favoured, "the cult was found unworthy" if spurned else "")
    if spurned:
        books.note(gang, f"{god.name} spurned the cult.")
        if focus and own.spawn:
            _make_spawn(errand, focus, own.spawn)
        return
    books.add(gang, MARK, "favour", f"Favour of {god.name}", god.text, god=god.slug, text=god.text)
    if focus:
        xp = errand.roll("gift", ritual.focus_xp, f"Experience for {focus.name}")
        injuries.earn_xp(books, focus, xp, "focus of the ritual")


def _make_spawn(errand: Errand, focus: Fighter, spawn: Spawn) -> None:
    books, rules = errand.books, rules_of(errand.books)
    kind, known = rules.fighter_type[spawn.fighter_type], rules.careers.characteristics
    profile = dict(kind.profiles[0])
    for stat in (stat for stat in known if stat in spawn.rows[0].stats):
        roll = errand.roll(f"spawn-{stat}", "D6", f"The Spawn's {known[stat].name}")
        profile[stat] = look_up(spawn.rows, roll).stats[stat]
    fates.part(books, focus, "dead", "became a Chaos Spawn")
    hiring.enlist(
        books, errand.gang, kind, "made by the ritual", f"What was {focus.name}"[:60], profile
    )


def restrain(books: Books, ask: Asker, beast: Fighter, unhurt: list[Fighter]) -> None:
    own = gang_list(books, beast.gang)
    if own.spawn is None:
        return
    most, gang = own.spawn.handlers, beast.gang
    troops = [f for f in unhurt if fighters.is_rank_and_file(books, gang, f.kind)]
    able = sorted(troops, key=lambda f: f.cost)
    label = f"Who restrains {beast.name}?"
    handlers = ask.some(
        f"restrain.{beast.key}", label, able, able[:most], most=most, forgiving=True
    )
    rolls = [
        books.roll(gang, f"restrain.{beast.key}", "D6", f"{each.name} restrains the Spawn")
        for each in handlers
    ]
    for handler, roll in zip(handlers, rolls, strict=True):
        if roll == own.spawn.hurt_on:
            injuries.roll_injury(books, handler.key, injuries.Blow(f"mauled by {beast.name}"))
    if None not in rolls and all((roll or 0) < own.spawn.held_on for roll in rolls):
        fates.part(books, beast, "left", "broke loose")
