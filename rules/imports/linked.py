"""The books of a gang that is linked to a roster tool.

Its credits, rating and wealth are what the tool last said, and nothing else moves them. What the
campaign pays goes to `TO_ENTER` instead, until the player ticks it off. No sum ever holds both, so
nothing is counted twice, whenever the player enters it, ticks it off or has the roster read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.engine import named_fighters
from rules.engine.effects import Adjust
from rules.engine.named_fighters import LEFT, LONGEST_NAME
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import (
    DEAD,
    FIGHTER,
    LINKED,
    MARK,
    STASHED,
    TO_ENTER,
    GangState,
    HoldingState,
    World,
    tally,
)
from rules.imports.statement import StatedFighter, StatedGang

LINK = "roster-link"
"""The mark that holds the address. It is named after the tool."""
PURSE, REPUTATION = tally("linked", "credits"), tally("linked", "reputation")
"""What the tool is taken to show."""
GROWTH = tally("linked", "growth")
"""How far its wealth has grown in the tool, less what has been ticked off or accepted."""
LISTED = ("credits", "reputation")
"""The figures on the list that a player enters in the tool."""
FATES = {"dead": DEAD, "retired": LEFT}
ABSENT = (*FATES, "captured")
"""The roster tools leave these fighters out of the rating."""


@dataclass(frozen=True)
class ToEnter:
    credits: int
    reputation: int
    """The figure that the tool should show."""
    reputation_change: int
    money: str

    @property
    def figures(self) -> dict[str, int]:
        return {name: getattr(self, name) for name in LISTED}

    @property
    def lines(self) -> list[str]:
        said = [f"{self.credits:+,} {self.money}"] if self.credits else []
        if self.reputation_change:
            said.append(f"{self.reputation_change:+} Reputation (making {self.reputation})")
        return [line.replace("-", "−", 1) if line[0] == "-" else line for line in said]

    def __str__(self) -> str:
        return ", ".join(self.lines)


def link_of(world: World, gang: str) -> HoldingState | None:
    return next(iter(world.marks(gang, LINK)), None)


def to_enter(gang: GangState, money: str) -> ToEnter:
    change = gang["reputation"] - gang[REPUTATION] if gang[LINKED] else 0
    return ToEnter(gang[TO_ENTER], gang["reputation"], change, money)


def unexplained(gang: GangState) -> int:
    """How far its wealth has grown beyond what the campaign paid it, entered yet or not."""
    return max(0, gang[GROWTH] - gang[TO_ENTER]) if gang[LINKED] else 0


def _move(resolution: Resolution, gang: str, counter: str, amount: int, why: str = "") -> None:
    """With no floor, so that it never stands in the way of an undo."""
    if amount:
        resolution.write(Adjust(gang, counter, amount, why, None))


def _set(resolution: Resolution, gang: str, counter: str, value: int, why: str = "") -> None:
    _move(resolution, gang, counter, value - resolution[gang][counter], why)


def link(resolution: Resolution, gang: str, tool: str, address: str, campaign: str) -> None:
    """`campaign` is the address of the tool's own campaign that lists the gang, if any."""
    if old := link_of(resolution.world, gang):
        resolution.remove(old, "")
    else:
        _set(resolution, gang, LINKED, 1)
        _set(resolution, gang, PURSE, resolution[gang]["credits"])
        _set(resolution, gang, REPUTATION, resolution[gang]["reputation"])
    resolution.add(gang, MARK, LINK, tool, "", address=address, campaign=campaign)
    resolution.note(gang, f"Its fighters and purse are kept in {tool}.")


def unlink(resolution: Resolution, gang: str) -> None:
    if old := link_of(resolution.world, gang):
        resolution.remove(old, "")
        _set(resolution, gang, LINKED, 0)
        resolution.note(gang, "Turfbook keeps its purse again.")
        reconcile(resolution, gang)


def reconcile(resolution: Resolution, gang: str) -> None:
    """Put right an adjustment by hand, or the undoing of something from across a link's change."""
    state = resolution[gang]
    if state[LINKED]:
        stray, why = state["credits"] - state[PURSE], "to be entered in the roster tool"
        _move(resolution, gang, "credits", -stray, why)
        _move(resolution, gang, TO_ENTER, stray, why)
    elif owed := state[TO_ENTER]:
        # As much as its wealth has grown was entered, and so is in the last reading already.
        seen = max(0, min(owed, state[GROWTH]))
        _move(resolution, gang, GROWTH, -seen)
        _move(resolution, gang, TO_ENTER, -owed, "no longer linked")
        resolution.adjust(gang, "credits", owed - seen, "not entered in the roster tool")


def tick_off(resolution: Resolution, gang: str, credits: int, reputation: int) -> None:
    """Take the list as its player saw it, since more may have been paid meanwhile."""
    _move(resolution, gang, TO_ENTER, -credits, "entered")
    _move(resolution, gang, GROWTH, -credits)
    if reputation != resolution[gang][REPUTATION]:
        _set(resolution, gang, REPUTATION, reputation)
        resolution.note(gang, f"Reputation {reputation} is entered.")


def accept_growth(resolution: Resolution, gang: str, amount: int) -> None:
    _move(resolution, gang, GROWTH, -amount)
    resolution.note(gang, f"Its wealth has rightly grown by {amount:,} more than it was paid.")


def count_at_once(resolution: Resolution, gang: str, amount: int) -> None:
    """For a campaign's last payments, which no later reading will bring in."""
    amount = max(amount, -resolution[gang]["credits"])
    for counter in ("credits", PURSE, GROWTH):
        _move(resolution, gang, counter, amount, "counted now, as the campaign is over")


def read(resolution: Resolution, gang: str, stated: StatedGang) -> None:
    """Take the fighters and the purse from a reading. The same reading again writes nothing."""
    mark = link_of(resolution.world, gang)
    why, before = f"as {mark.name if mark else 'the roster tool'} has it", resolution[gang].wealth
    state_figures(resolution, gang, stated.figures, why)
    _set(resolution, gang, PURSE, resolution[gang]["credits"])
    if "reputation" in stated.figures:
        _set(resolution, gang, REPUTATION, stated.figures["reputation"])
    lost = 0 if stated.fighters is None else name_fighters(resolution, gang, stated.fighters)
    _move(resolution, gang, GROWTH, resolution[gang].wealth - before + lost)


def state_figures(resolution: Resolution, gang: str, figures: Mapping[str, int], why: str) -> None:
    for counter in ("rating", "credits"):
        if counter in figures:
            _set(resolution, gang, counter, max(0, figures[counter]), why)
    if "wealth" in figures:
        spare = figures["wealth"] - resolution[gang].rating - resolution[gang]["credits"]
        _set(resolution, gang, STASHED, max(0, spare), why)


def name_fighters(resolution: Resolution, gang: str, listed: Sequence[StatedFighter]) -> int:
    """Return the worth that has left its wealth with the dead, the retired and the captured.

    It is negative when a captive returns. Losses thus hide no growth, and a rescue shows as none.
    """
    found = named_fighters.match(resolution.world, gang, [(f.source_id, f.name) for f in listed])
    for each in named_fighters.serving(resolution.world, gang):
        if each not in found:
            named_fighters.set_fate(resolution, each, LEFT)
    lost = 0
    for stated, known in zip(listed, found, strict=True):
        name, fate = stated.name[:LONGEST_NAME], FATES.get(stated.status, "")
        fields: dict[str, str | int] = {
            "source": stated.source_id,
            "role": stated.type[:LONGEST_NAME],
            "status": "" if fate or stated.status == "active" else stated.status,
            "absent": stated.cost if stated.status in ABSENT else 0,
        }
        if known is None:
            fields |= {"fate": fate, "joined": resolution[gang].battles}
            resolution.add(gang, FIGHTER, "fighter", name, "" if fate else "joined", **fields)
            continue
        lost += int(fields["absent"]) - known.count("absent")
        resolution.set(known.key, "name", name, f"now called {name}")
        for field, value in fields.items():
            is_news = field == "status" and value
            resolution.set(known.key, field, value, str(value) if is_news else "")
        named_fighters.set_fate(resolution, known, fate)
    return lost


def ask_figures(context: OrderContext) -> None:
    """A reading that the player types, for a tool that cannot be read."""
    state, ask = context.resolution[context.gang], context.ask
    hint = "Copy it from your roster tool, whether or not you have entered what you are owed."
    figures = {
        "rating": ask.number("rating", "Gang rating now", state.rating),
        "credits": ask.number(
            "credits",
            f"{context.resolution.rules.money.capitalize()} now",
            state["credits"],
            hint=hint,
        ),
    }
    stash = ask.number(STASHED, "Worth of the gear in the stash now", state[STASHED])
    figures["wealth"] = sum(figures.values()) + stash
    read(context.resolution, context.gang, StatedGang(state.name, "", figures=figures))
