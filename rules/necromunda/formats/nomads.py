"""Gangs with no Turf fight over Special Territories, of which there are ever fewer."""

from collections.abc import Mapping
from dataclasses import replace

from rules.asking import Asker
from rules.books import Books
from rules.contest import Honour
from rules.effects import Add
from rules.errands import Errand, Verb
from rules.facts import Facts
from rules.formats.calendar import Calendar
from rules.formats.map import Map
from rules.formats.standings import Standings
from rules.necromunda import chores, income, jobs, turf
from rules.necromunda.formats.base import HOUSE_RULES
from rules.necromunda.formats.war import ARBITRATED, War, honour
from rules.reports import SideReport
from rules.rosters import Chore
from rules.state import TERRITORY, GangState, HoldingState, tally

YIELD, SCAVENGING = "D6x20", "D6x10"
KEEP = "keep-territory"
TITLE = "Holder of the Last Territory"

ABANDONS = tally("abandons", "")
"""With a territory's key, a gang's choice. On the holding it would block the capture's void."""


def _wanted(books: Books, gang: str) -> list[HoldingState]:
    return [p for p in books.world.held(gang, TERRITORY) if not books[gang][ABANDONS + p.key]]


def _kept(books: Books, gang: str) -> HoldingState:
    return (_wanted(books, gang) or books.world.held(gang, TERRITORY))[0]


def _has_several(books: Books, gang: str) -> bool:
    return len(books.world.held(gang, TERRITORY)) > 1


def _holders(books: Books) -> list[GangState]:
    return [gang for gang in books.world.contenders if books.world.held(gang.key, TERRITORY)]


def _left(books: Books) -> int:
    return sum(len(books.world.held(gang.key, TERRITORY)) for gang in _holders(books))


def keep_territory(errand: Errand) -> None:
    books, gang = errand.books, errand.gang
    errand.need(_has_several(books, gang), "The gang has no Territory to give up.")
    held, likely = books.world.held(gang, TERRITORY), _kept(books, gang)
    hint = "The rest are lost for good when the next Cycle opens."
    kept = errand.ask.one("territory", "Which do you keep?", held, likely=likely.key, hint=hint)
    kept = errand.known(kept)
    for place in held:
        choice = ABANDONS + place.key
        books.adjust(gang, choice, (place != kept) - books[gang][choice], "")
    books.note(gang, f"They will keep the {kept.name}.")


class Holders(Standings):
    def honours(self, books: Books) -> list[Honour]:
        if not (holders := _holders(books)):
            return [Honour(TITLE, (), "Nobody holds one")] if books.world.contenders else []
        detail = "The only holder" if len(holders) == 1 else f"The best of {len(holders)} holders"
        level = "The best holders are level"
        return [honour(TITLE, holders, self.sort_key, lambda gang: detail, level)]


class Nomads(War):
    slug = "nomads"
    name = "Nomads of the Underhive"
    layers = ("no-new-territories", "nomads")
    options = ("recovery", *HOUSE_RULES)
    verbs = chores.VERBS | {KEEP: Verb("Keep a Territory", keep_territory, any_gang=True)}
    labels = replace(
        War.labels,
        family=ARBITRATED,
        summary=(
            "Gangs capture each other's Special Territories, and can keep only one each Cycle."
        ),
        victory="The gang with the last Territory wins, or the best placed holder at the end.",
    )
    standings = Holders(
        ranked_by=("territories", "reputation", "rating", "wins"),
        columns=("territories", "reputation", "rating", "credits"),
    )
    calendar = Calendar(phase="wandering")
    map = Map()

    def deal(self, books: Books) -> None:
        for gang in turf.newcomers(books):
            turf.discover(books, gang, "held at the start")

    def open_cycle(self, books: Books, new_phase: bool) -> None:
        for gang in sorted(books.world.gangs):
            for place in books.world.held(gang, TERRITORY):
                if place != _kept(books, gang):
                    books.remove(place, "abandoned")
            for choice in sorted(c for c in books[gang].counters if c.startswith(ABANDONS)):
                books.adjust(gang, choice, -books[gang][choice], "")

    def collect_income(
        self, books: Books, gang: str, cycle: int, answers: Mapping[str, object]
    ) -> None:
        for place in books.world.held(gang, TERRITORY) * income.is_due(books, gang, cycle):
            if not books.closed_by(place):
                credits = books.roll(gang, f"yield.{place.key}", YIELD, f"Yield of {place.name}")
                jobs.earn(books, gang, credits or 0, f"living off the {place.name}")
        super().collect_income(books, gang, cycle, answers)

    def pay_out(self, books: Books, facts: Facts) -> None:
        super().pay_out(books, facts)
        for gang in (side.gang for side in facts.report.sides):
            if not books.world.held(gang, TERRITORY):
                credits = books.roll(gang, "scavenging", SCAVENGING, "Scavenging")
                books.adjust(gang, "credits", credits or 0, "scavenging, with no Territory")

    def change_turf(
        self, books: Books, facts: Facts, side: SideReport, amount: int, why: str
    ) -> None:
        """Any gain captures one Territory. None changes hands twice in a battle."""
        if amount < 0:
            return
        moved = {effect.holding.key for effect in books.effects if isinstance(effect, Add)}
        held = [p for foe in facts.foes(side) for p in books.world.held(foe.gang, TERRITORY)]
        options = {p.key: f"{p.name} of {books[p.gang or ''].name}" for p in held}
        options = {key: name for key, name in options.items() if key not in moved}
        if not options:
            books.note(side.gang, f"There was no Territory to capture ({why}).")
            return
        key = next(iter(options))
        if len(options) > 1:
            label = f"Which Territory do {books[side.gang].name} capture?"
            key = Asker(books, facts.report.answers).choice(f"capture.{side.gang}", label, options)
        self.seize(books, books.world.holdings[key], side.gang, f"captured ({why})")

    def pressing(self, books: Books, gang: str) -> list[Chore]:
        found = super().pressing(books, gang)
        if _has_several(books, gang) and len(_wanted(books, gang)) != 1:
            detail = "You can take only one Territory into the next Cycle."
            found.append(Chore(KEEP, "Choose", "", detail, chores.NOW, pressing=True))
        return found

    def optional(self, books: Books, gang: str) -> list[Chore]:
        found = super().optional(books, gang)
        if _has_several(books, gang) and len(_wanted(books, gang)) == 1:
            detail = f"You will keep the {_kept(books, gang).name}."
            found.append(Chore(KEEP, "Choose again", "", detail, chores.BEFORE))
        return found

    def phase_is_over(self, books: Books) -> bool:
        dealt = sum(turf.was_dealt(gang) for gang in books.world.gangs.values())
        return dealt > 1 and _left(books) <= 1
