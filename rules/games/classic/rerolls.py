"""The second roll that a Medic or a Fixer allows. The second result stands."""

from collections.abc import Sequence

from rules.engine.asking import Asker, Keyed
from rules.engine.questions import NOBODY
from rules.games.classic.fighters import Fighter

BAD = "bad"


class Rerolls:
    """One for each of these fighters. Unless told otherwise, it goes to the first bad result."""

    def __init__(
        self, ask: Asker, users: Sequence[Fighter], among: Sequence[Keyed], what: str, bad: str
    ) -> None:
        options = {BAD: bad, NOBODY: "None"} | {each.key: each.name for each in among}
        self.what, self.kept_for = what, {}
        hint = "You can choose after seeing the dice, until the report is approved."
        for user in users if among else ():
            label = f"Which {what} does {user.name} roll again?"
            # A stored reroll fixes the choice: nobody takes back a bad one.
            used = (
                e.key
                for e in among
                if ask.resolution.dice_source.peek(user.gang, self._purpose(user, e))
            )
            self.kept_for[user] = ask.choice(
                f"reroll-{what}.{user.key}",
                label,
                options,
                fixed=next(used, None),
                hint=hint,
                minor=True,
                forgiving=True,
            )

    def _purpose(self, user: Fighter, subject: Keyed) -> str:
        return f"reroll-{self.what}.{user.key}.{subject.key}"

    def after(self, subject: Keyed, dice: str, first: int, is_bad: bool) -> int | None:
        """The result that stands, or None while its roll is missing."""
        wishes = (subject.key, BAD) if is_bad else (subject.key,)
        able = {
            user: kept for user, kept in self.kept_for.items() if not (user.fate or user.captor)
        }
        user = next((u for w in wishes for u, kept in able.items() if kept == w), None)
        if user is None:
            return first
        del self.kept_for[user]
        user.resolution.note(user.gang, f"{user.name} rerolls the {first} for {subject.name}.")
        label = f"{subject.name}, {self.what} rerolled"
        return user.resolution.roll(user.gang, self._purpose(user, subject), dice, label)
