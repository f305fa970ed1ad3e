"""Serious Injuries. An Officer's second roll waits as a mark while its table is missing."""

from dataclasses import dataclass

from rules.data.tables import Row, look_up_nearest
from rules.engine import gaps
from rules.engine.asking import Asker
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import DEAD, MARK, HoldingState
from rules.games.cities_of_death import members
from rules.games.cities_of_death.content import CHARACTERISTICS, rules_of
from rules.games.cities_of_death.members import DUE, INJURY, Member

DOCTOR_TREATS, EGO, MOST_IN_A_ROW = 3, "ego-injury", 4
RECOVERY = "full-recovery"
FATES = {"gone": "left", "dead": DEAD, "stripped": DEAD}


@dataclass
class Injuries:
    """One gang's injuries from one battle."""

    resolution: Resolution
    gang: str
    forgives: bool = False

    def __post_init__(self) -> None:
        self.treatments = (
            DOCTOR_TREATS if members.has_perk(self.resolution, self.gang, "doctor") else 0
        )

    def _row(self, table: str, roll: int) -> Row:
        known = self.resolution.rules.table[table]
        return look_up_nearest(known.rows, known.dice, roll)

    def _roll(self, table: str, member: Member, label: str) -> int | None:
        dice = self.resolution.rules.table[table].dice
        return self.resolution.roll(self.gang, f"injury.{member.key}", dice, label)

    def _treat(self) -> int:
        if not self.treatments:
            return 0
        self.treatments -= 1
        return 1

    def officer(self, member: Member, is_drugged: bool) -> None:
        shift = (
            1 if is_drugged and not members.has_perk(self.resolution, self.gang, "chemist") else 0
        )
        care, table = self._treat(), "officer-injuries"
        if (roll := self._roll(table, member, f"{member.name}: Injury Type")) is None:
            return
        row = self._row(table, roll + shift - care)
        self.resolution.count(member.key, "falls", 1, f"Knocked Out: {row.name}")
        if care and roll + shift - care == 1 and RECOVERY in row.tags:
            self.resolution.note(self.gang, f"The Doctor sees {member.name} to a full recovery.")
        elif row.tags:
            roll_sub_table(member, row.tags[0], shift - care, self.forgives)

    def left_behind(self, member: Member) -> None:
        self.resolution.count(member.key, "falls", 1, "left behind: Ego Injury")
        roll_sub_table(member, EGO, -self._treat(), self.forgives)

    def rank_and_file(self, group: Member, count: int, shift: int = 0) -> None:
        """The Doctor steps in only where that saves somebody."""
        table = "enlisted-injuries" if group.is_group else "hangaround-injuries"
        for n in range(count):
            if (roll := self._roll(table, group, f"{group.name}: casualty {n + 1}")) is None:
                continue
            tags = self._row(table, roll + shift).tags
            if "dies" not in tags or group.fate:
                self.resolution.count(group.key, "falls", 1, "one recovered")
            elif "dies" not in self._row(table, roll + shift - 1).tags and self._treat():
                self.resolution.count(group.key, "falls", 1, "one was saved by the Doctor")
            elif self.forgives:
                self.resolution.count(group.key, "falls", 1, "one loss was set aside")
            elif group.is_group:
                members.lose_one(group, "one died")
                members.earn_xp(group, 1 if "teaches" in tags else 0, "learned from a death")
            else:
                members.earn_xp(group, -1, "one was not seen again")


def roll_sub_table(
    member: Member, table: str, shift: int = 0, forgives: bool = False, depth: int = 0
) -> None:
    """Roll on a sub-table, or leave it for the player to enter."""
    resolution, gap = member.resolution, member.rules.gap[table]
    if not gap.rows:
        fields = {"bearer": member.key, "table": table, "shift": shift, "forgiven": int(forgives)}
        resolution.add(
            member.gang, MARK, DUE, f"{gap.name} of {member.name}", "to be entered", **fields
        )
    elif depth < MOST_IN_A_ROW:
        _suffer(Asker(resolution, {}, member.gang), member, table, shift, forgives, depth)


def _suffer(
    ask: Asker, member: Member, table: str, shift: int, forgives: bool, depth: int = 0
) -> None:
    resolution, gap = ask.resolution, member.rules.gap[table]
    key = f"wound.{member.key}" if gap.rows else "result"
    label = f"{member.name}, {gap.name}" if gap.rows else gap.name
    if (found := gaps.consult(ask, gap, key, label, shift, CHARACTERISTICS)) is None:
        return
    name = found.name or gap.name
    resolution.adjust(member.gang, "credits", found.amount, f"{member.name}: {name}")
    changes = {stat: change for stat, change in found.changes.items() if change}
    if forgives and found.outcome in (*FATES, "misses"):
        resolution.note(member.gang, f"{member.name}: {name}, which is set aside while learning.")
    elif found.outcome in FATES:
        cause = found.name or ("left the gang" if found.outcome == "gone" else "died of wounds")
        members.remove_from_gang(member, FATES[found.outcome], cause, found.outcome == "stripped")
        return
    elif found.outcome == "misses":
        resolution.set(member.key, "misses", 1, f"{name}: misses the next battle")
    if changes or (found.is_stated and found.name) or "lasting" in found.tags:
        resolution.add(
            member.gang,
            MARK,
            INJURY,
            name[:80],
            f"suffered by {member.name}",
            bearer=member.key,
            **changes,
        )
    elif found.outcome in ("", "well"):
        resolution.note(member.gang, f"{member.name}: {name}, with no lasting effect.")
    if found.outcome == "more":
        roll_sub_table(member, table, shift, forgives, depth + 1)


def due(resolution: Resolution, gang: str) -> list[HoldingState]:
    return resolution.world.marks(gang, DUE)


def enter(context: OrderContext) -> Member:
    resolution, mark = context.resolution, context.subject(MARK, DUE)
    resolution.remove(mark, "")
    member, table = Member(resolution, mark.text("bearer")), mark.text("table")
    _suffer(context.ask, member, table, mark.count("shift"), bool(mark.count("forgiven")))
    if not (context.order.answers or rules_of(resolution).gap[table].rows):
        resolution.flags.append(f"{mark.name}: no result was entered, so the likely one stands.")
    return member
