"""A Chaos Cult's Dark Ritual, and the Spawn that a bad one makes."""

from rules.data.tables import look_up, on_offer
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.questions import NOBODY
from rules.engine.resolution import Resolution
from rules.engine.state import MARK, HoldingState
from rules.games.necromunda.battle import allowances, captives, injuries
from rules.games.necromunda.content import Omen, Spawn
from rules.games.necromunda.roster import fates, fighters, hiring
from rules.games.necromunda.roster.fighters import Fighter, gang_list, rules_of

FOCUS = "focus"


def read_omens(resolution: Resolution, gang: str, omens: list[Omen]) -> None:
    """Keep what this battle means for the one ritual that may follow it."""
    if ritual := gang_list(resolution, gang).ritual:
        bonus = sum(ritual.modifiers.get(omen, 0) for omen in omens)
        resolution.add(
            gang,
            MARK,
            "omens",
            "Omens",
            "",
            bonus=bonus,
            cycle=resolution.cycle,
            battle=resolution[gang].battles,
        )


def omens(resolution: Resolution, gang: str) -> HoldingState | None:
    """The latest battle's omens, while the Leader can still hold a ritual."""
    leader, battle = fighters.leader_of(resolution, gang), resolution[gang].battles
    fresh = [
        m
        for m in resolution.world.marks(gang, "omens")
        if m.count("battle") == battle and allowances.is_fresh(resolution, m.count("cycle"))
    ]
    return fresh[0] if fresh and leader in captives.officers_with_action(resolution, gang) else None


def lead_ritual(context: OrderContext) -> None:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    own = gang_list(resolution, gang)
    ritual = context.need(own.ritual, "Only a Chaos Cult holds rituals.")
    read = context.need(
        omens(resolution, gang), "The Leader needs a post-battle action, once a battle."
    )
    favoured = next(iter(resolution.world.marks(gang, "favour")), None)
    gods = context.need({god.slug: god for god in on_offer(ritual.gods)}, "No god is listening.")
    names = {slug: god.name for slug, god in gods.items()}
    last = favoured.text("god") if favoured else ""
    god = gods[ask.choice("god", "Which god?", names, last if last in gods else "")]
    victims = {captive.key: captive for captive in captives.sellable(resolution, gang)}
    flock = [f for f in fighters.roster(resolution, gang, *fighters.MEMBERS[1:]) if not f.captor]
    offerings = {NOBODY: "Nothing"} | ({FOCUS: "A random cultist as its focus"} if flock else {})
    offerings |= {key: f"The captive {victim.name}" for key, victim in victims.items()}
    offering = ask.choice("offering", "What is offered?", offerings)
    bonus = read.count("bonus") + (
        ritual.modifiers.get("sacrifice", 0) if offering in victims else 0
    )
    if favoured:
        bonus += ritual.modifiers.get("same_god" if last == god.slug else "other_god", 0)
    allowances.use(resolution, captives.officers_with_action(resolution, gang)[0].key, "action")
    resolution.remove(read, "")
    if offering in victims:
        fates.remove_fighter(
            resolution, victims[offering], "dead", f"sacrificed by {resolution[gang].name}"
        )
    focus = (
        context.known(resolution.pick(gang, FOCUS, flock, "The focus"))
        if offering == FOCUS
        else None
    )
    natural = context.roll("ritual", ritual.dice, f"The ritual, at {bonus:+}")
    spurned = natural == 2 or natural + bonus <= ritual.spurned_on
    if not spurned and natural + bonus < ritual.favour_on:
        resolution.note(gang, f"{god.name} did not answer.")
        return
    if favoured:
        resolution.remove(favoured, "the cult was found unworthy" if spurned else "")
    if spurned:
        resolution.note(gang, f"{god.name} spurned the cult.")
        if focus and own.spawn:
            _make_spawn(context, focus, own.spawn)
        return
    resolution.add(
        gang, MARK, "favour", f"Favour of {god.name}", god.text, god=god.slug, text=god.text
    )
    if focus:
        xp = context.roll("gift", ritual.focus_xp, f"Experience for {focus.name}")
        injuries.earn_xp(resolution, focus, xp, "focus of the ritual")


def roll_spawn_profile(context: OrderContext, spawn: Spawn) -> dict[str, int]:
    rules = rules_of(context.resolution)
    profile = dict(rules.fighter_type[spawn.fighter_type].profiles[0])
    for stat, data in rules.careers.characteristics.items():
        if stat in spawn.rows[0].stats:
            roll = context.roll(f"spawn-{stat}", "D6", f"The Spawn's {data.name}")
            profile[stat] = look_up(spawn.rows, roll).stats[stat]
    return profile


def _make_spawn(context: OrderContext, focus: Fighter, spawn: Spawn) -> None:
    resolution, rules = context.resolution, rules_of(context.resolution)
    kind, profile = rules.fighter_type[spawn.fighter_type], roll_spawn_profile(context, spawn)
    fates.remove_fighter(resolution, focus, "dead", "became a Chaos Spawn")
    hiring.enlist(
        resolution, context.gang, kind, "made by the ritual", f"What was {focus.name}"[:60], profile
    )


def restrain(resolution: Resolution, ask: Asker, beast: Fighter, unhurt: list[Fighter]) -> None:
    own = gang_list(resolution, beast.gang)
    if own.spawn is None:
        return
    most, gang = own.spawn.handlers, beast.gang
    troops = [f for f in unhurt if fighters.is_rank_and_file(resolution, gang, f.kind)]
    able = sorted(troops, key=lambda f: f.cost)
    label = f"Who restrains {beast.name}?"
    handlers = ask.some(
        f"restrain.{beast.key}", label, able, able[:most], most=most, forgiving=True
    )
    rolls = [
        resolution.roll(gang, f"restrain.{beast.key}", "D6", f"{each.name} restrains the Spawn")
        for each in handlers
    ]
    for handler, roll in zip(handlers, rolls, strict=True):
        if roll == own.spawn.hurt_on:
            injuries.roll_injury(
                resolution, handler.key, injuries.InjuryCause(f"mauled by {beast.name}")
            )
    if None not in rolls and all((roll or 0) < own.spawn.held_on for roll in rolls):
        fates.remove_fighter(resolution, beast, "left", "broke loose")
