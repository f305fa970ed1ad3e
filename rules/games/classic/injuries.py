"""The serious injury table."""

from dataclasses import dataclass

from rules.data.tables import look_up
from rules.engine.state import DEAD, tally
from rules.games.classic import captives
from rules.games.classic.content import Injury
from rules.games.classic.fighters import Fighter, injury_name
from rules.games.classic.rerolls import Rerolls

SIDES = ("left", "right")
FINGERS = 5
MOST_ROLLS = 60
"""A club's table may have nothing that Multiple Injuries can settle on."""


@dataclass
class Casualty:
    fighter: Fighter
    foe: str
    bonus_xp: int = 0

    def roll(self, medics: Rerolls) -> bool:
        """Return whether their fate is known."""
        fighter, table = self.fighter, self.fighter.rules.injuries
        if roll := fighter.roll("injury", "D66", "serious injury"):
            roll = medics.after(fighter, "D66", roll, look_up(table, roll).outcome == "death")
        if not roll:
            return False
        injury = look_up(table, roll)
        return self._multiple() if injury.outcome == "multiple" else self._suffer(injury)

    def _multiple(self) -> bool:
        fighter = self.fighter
        due = fighter.roll("injuries", "D6", "how many injuries")
        for _ in range(MOST_ROLLS):
            if not due or fighter.fate:
                break
            if not (roll := fighter.roll("further-injury", "D66", "one of Multiple Injuries")):
                return False
            injury = look_up(fighter.rules.injuries, roll)
            if injury.outcome == "multiple":
                more = fighter.roll("injuries", "D6", "how many more injuries")
                due = more and due + more - 1
            elif injury.outcome not in ("death", "recovery"):
                due = due - 1 if self._suffer(injury) else None
        return due is not None

    def _suffer(self, injury: Injury) -> bool:
        fighter = self.fighter
        if injury.outcome == "death":
            captives.remove_from_gang(
                fighter, DEAD, f"killed by {fighter.resolution[self.foe].name}"
            )
        elif injury.outcome == "capture" and fighter.knows("escape-artist"):
            fighter.count("scrapes", 1, "captured, and escaped with all their gear")
        elif injury.outcome == "capture":
            captives.capture(fighter, self.foe)
        elif injury.outcome in ("recovery", "experience"):
            fighter.count("scrapes", 1, injury.name)
            if injury.outcome == "experience":
                self.bonus_xp += fighter.roll("odds", "D6", "Experience for surviving") or 0
        elif (detail := self._detail(injury)) is None:
            return False
        else:
            self._mark(injury, detail)
        return True

    def _detail(self, injury: Injury) -> str | None:
        fighter, foe = self.fighter, self.fighter.resolution[self.foe]
        if injury.outcome == "enmity":
            house = f"every {fighter.rules.house[foe.house].name} gang"
            attacker, leader = f"their attacker from {foe.name}", f"the Leader of {foe.name}"
            roll = fighter.roll("enmity", "D6", "whom they hate")
            return [attacker, attacker, leader, leader, foe.name, house][roll - 1] if roll else None
        if injury.sided:
            roll = fighter.roll("side", "D6", f"{injury.name}: left on 1-3, right on 4-6")
            return SIDES[0 if roll <= 3 else 1] if roll else None
        return ""

    def _mark(self, injury: Injury, detail: str) -> None:
        fighter, stats = self.fighter, self.fighter.rules.characteristic
        entry = injury.slug + (f"/{detail}" if detail else "")
        name, earlier = injury_name(fighter.rules, entry), fighter.suffered(injury.slug)
        if injury.outcome == "eye" and fighter[tally("injury", entry)]:
            fighter.count("scrapes", 1, f"{name} again, to no effect")
            return
        fighter.count(tally("injury", entry), 1, name + (f", {injury.text}" if injury.text else ""))
        if injury.outcome == "eye" and earlier:
            if not fighter.captor:
                for item in fighter.gear:
                    fighter.resolution.set(item.key, "bearer", None)
            captives.remove_from_gang(fighter, "retired", "left the gang, blind in both eyes")
            return
        if (stat := injury.lowers) and (earlier or not injury.first_is_free):
            fighter.count(
                tally("lowered", stat),
                0 if fighter.stat(stat) == 1 else 1,
                f"{stats[stat].name} −1",
            )
        if (stat := injury.raises) and not earlier:
            fighter.count(
                tally("raised", stat), 1 if fighter.can_rise(stat) else 0, f"{stats[stat].name} +1"
            )
        if injury.outcome == "fingers":
            left = FINGERS - fighter[tally("fingers", detail)]
            lost = min(left, fighter.roll("fingers", "D3", "fingers lost") or 0)
            reason = "the hand is useless" if lost == left else f"lost {lost} of its fingers"
            fighter.count(tally("fingers", detail), lost, reason)
