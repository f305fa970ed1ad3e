"""Serious Injuries. An Officer's second roll waits as a mark while its table is missing."""

from dataclasses import dataclass

from rules import gaps
from rules.asking import Asker
from rules.books import Books
from rules.cities_of_death import members
from rules.cities_of_death.content import CHARACTERISTICS, rules_of
from rules.cities_of_death.members import DUE, INJURY, Member
from rules.dice import parse
from rules.errands import Errand
from rules.rosters import DEAD
from rules.state import MARK, HoldingState
from rules.tables import Row, look_up

DOCTOR_TREATS, EGO, MOST_IN_A_ROW = 3, "ego-injury", 4
RECOVERY = "full-recovery"
PARTINGS = {"gone": "left", "dead": DEAD, "stripped": DEAD}


@dataclass
class Ward:
    """One gang's injuries from one battle."""

    books: Books
    gang: str
    forgives: bool = False

    def __post_init__(self) -> None:
        self.treatments = DOCTOR_TREATS * members.has_perk(self.books, self.gang, "doctor")

    def _row(self, table: str, roll: int) -> Row:
        known = self.books.rules.table[table]
        results = parse(known.dice).results()
        return look_up(known.rows, min(results, key=lambda result: abs(result - roll)))

    def _roll(self, table: str, member: Member, label: str) -> int | None:
        dice = self.books.rules.table[table].dice
        return self.books.roll(self.gang, f"injury.{member.key}", dice, label)

    def _treat(self) -> int:
        if not self.treatments:
            return 0
        self.treatments -= 1
        return 1

    def officer(self, member: Member, is_drugged: bool) -> None:
        shift = is_drugged and not members.has_perk(self.books, self.gang, "chemist")
        care, table = self._treat(), "officer-injuries"
        if (roll := self._roll(table, member, f"{member.name}: Injury Type")) is None:
            return
        row = self._row(table, roll + shift - care)
        self.books.count(member.key, "falls", 1, f"Knocked Out: {row.name}")
        if care and roll + shift - care == 1 and RECOVERY in row.tags:
            self.books.note(self.gang, f"The Doctor sees {member.name} to a full recovery.")
        elif row.tags:
            follow(member, row.tags[0], shift - care, self.forgives)

    def left_behind(self, member: Member) -> None:
        self.books.count(member.key, "falls", 1, "left behind: Ego Injury")
        follow(member, EGO, -self._treat(), self.forgives)

    def rank_and_file(self, group: Member, count: int, shift: int = 0) -> None:
        """The Doctor steps in only where that saves somebody."""
        table = "enlisted-injuries" if group.is_group else "hangaround-injuries"
        for n in range(count):
            if (roll := self._roll(table, group, f"{group.name}: casualty {n + 1}")) is None:
                continue
            tags = self._row(table, roll + shift).tags
            if "dies" not in tags or group.fate:
                self.books.count(group.key, "falls", 1, "one recovered")
            elif "dies" not in self._row(table, roll + shift - 1).tags and self._treat():
                self.books.count(group.key, "falls", 1, "one was saved by the Doctor")
            elif self.forgives:
                self.books.count(group.key, "falls", 1, "one loss was set aside")
            elif group.is_group:
                members.lose_one(group, "one died")
                members.earn(group, "teaches" in tags, "learned from a death")
            else:
                members.earn(group, -1, "one was not seen again")


def follow(
    member: Member, table: str, shift: int = 0, forgives: bool = False, depth: int = 0
) -> None:
    """Roll on a sub-table, or leave it for the player to enter."""
    books, gap = member.books, member.rules.gap[table]
    if not gap.rows:
        fields = {"bearer": member.key, "table": table, "shift": shift, "forgiven": int(forgives)}
        books.add(member.gang, MARK, DUE, f"{gap.name} of {member.name}", "to be entered", **fields)
    elif depth < MOST_IN_A_ROW:
        _suffer(Asker(books, {}, member.gang), member, table, shift, forgives, depth)


def _suffer(
    ask: Asker, member: Member, table: str, shift: int, forgives: bool, depth: int = 0
) -> None:
    books, gap = ask.books, member.rules.gap[table]
    key = f"wound.{member.key}" if gap.rows else "result"
    label = f"{member.name}, {gap.name}" if gap.rows else gap.name
    if (found := gaps.consult(ask, gap, key, label, shift, CHARACTERISTICS)) is None:
        return
    name = found.name or gap.name
    books.adjust(member.gang, "credits", found.amount, f"{member.name}: {name}")
    changes = {stat: change for stat, change in found.changes.items() if change}
    if forgives and found.outcome in (*PARTINGS, "misses"):
        books.note(member.gang, f"{member.name}: {name}, which is set aside while learning.")
    elif found.outcome in PARTINGS:
        cause = found.name or ("left the gang" if found.outcome == "gone" else "died of wounds")
        members.part(member, PARTINGS[found.outcome], cause, found.outcome == "stripped")
        return
    elif found.outcome == "misses":
        books.set(member.key, "misses", 1, f"{name}: misses the next battle")
    if changes or (found.is_stated and found.name) or "lasting" in found.tags:
        books.add(
            member.gang,
            MARK,
            INJURY,
            name[:80],
            f"suffered by {member.name}",
            bearer=member.key,
            **changes,
        )
    elif found.outcome in ("", "well"):
        books.note(member.gang, f"{member.name}: {name}, with no lasting effect.")
    if found.outcome == "more":
        follow(member, table, shift, forgives, depth + 1)


def due(books: Books, gang: str) -> list[HoldingState]:
    return members.marks(books, gang, DUE)


def enter(errand: Errand) -> Member:
    books, mark = errand.books, errand.subject(MARK, DUE)
    books.remove(mark, "")
    member, table = Member(books, mark.text("bearer")), mark.text("table")
    _suffer(errand.ask, member, table, mark.count("shift"), bool(mark.count("forgiven")))
    if not (errand.order.answers or rules_of(books).gap[table].rows):
        books.flags.append(f"{mark.name}: no result was entered, so the likely one stands.")
    return member
