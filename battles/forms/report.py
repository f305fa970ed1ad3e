"""The report form. It is read on every keystroke, so it must make sense half filled in."""

import uuid
from dataclasses import replace
from datetime import date, timedelta
from typing import cast

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.forms import sheet
from battles.models import Battle, Challenge, Side
from battles.queries import challenges
from battles.queries.battles import playing, same_game
from battles.queries.fog import seen_preview
from battles.queries.preparation import Table
from battles.queries.preview import Preview, SideTold, Told, answers_in, books_before
from campaigns.permissions import Seat
from campaigns.queries import calendar
from campaigns.rendering import foreseen
from gangs.models import Gang
from rules.errors import Invalid
from rules.questions import NOBODY
from rules.reports import Result

OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


class ReportForm:
    result_names = [(result, Side.Result(result).label) for result in ("win", "draw", "loss")]

    def __init__(self, seat: Seat, data: QueryDict, editing: Battle | None = None) -> None:
        self.seat, self.data, self.editing = seat, data, editing
        campaign = seat.campaign
        self.rules = editing.rules if editing else campaign.rules
        self.token = sheet.page_token(data) or uuid.uuid4().hex
        self.today = calendar.today(campaign)
        self.played_on = data.get("played_on") or self.today.isoformat()
        self.groups = list(self.rules.scenario_groups.items())
        self.scenario = self.rules.scenario.get(data.get("scenario", ""), self.groups[0][1][0])
        if self.scenario.hidden:
            self.groups.append((_("No longer on offer"), [self.scenario]))
        self._read_gangs()
        self.errors: list[str] = []
        self.stakes: list[challenges.Stake] = []
        self.shown: Preview | None = None
        try:
            self.told = self._read_result()
            self._look_ahead()
        except Invalid as refusal:
            self.errors.append(refusal.message)
            self.carried = sheet.carried(data)

    def _read_gangs(self) -> None:
        seat, data = self.seat, self.data
        gangs = self.editing.gangs if self.editing else playing(seat.campaign)
        self.reporters = sorted(filter(seat.acts_for, gangs), key=lambda g: not seat.plays(g))
        named = [gang for gang in self.reporters if gang.key == data.get("gang")]
        self.gang: Gang = (named or self.reporters)[0]
        self.rivals = [gang for gang in gangs if gang != self.gang]
        self.foes = [g for g in self.rivals if self.editing or g.key in data.getlist("foes")]
        self.sides = [self.gang, *self.foes]

    def _read_result(self) -> Told:
        data, keys = self.data, [gang.key for gang in self.sides]
        mine = data.get("result", "") if data.get("result") in OPPOSITE else "win"
        self.results = {self.gang.key: mine}
        for foe in self.foes:
            given = data.get(f"result.{foe.key}", "") if len(self.foes) > 1 else ""
            self.results[foe.key] = given if given in OPPOSITE else OPPOSITE[mine]
        self.bottled = data.getlist("bottled")
        self.attackers = [key for key in data.getlist("attackers") if key in keys] or keys[:1]
        if not self.foes:
            raise Invalid(_("Pick your opponent."))
        try:
            day = date.fromisoformat(self.played_on)
        except ValueError:
            raise Invalid(_("Give the day that you played.")) from None
        answers = sheet.typed_answers(data, None)
        sides = [
            SideTold(
                gang,
                cast(Result, self.results[gang.key]),
                gang.key in self.bottled,
                gang.key in self.attackers,
                sheet.typed_answers(data, gang.key),
            )
            for gang in self.sides
        ]
        cycles = calendar.cycles_on(self.seat.campaign, day)
        cycle = next((c.number for c in cycles if str(c.number) == data.get("cycle")), None)
        stake = None if data.get("stake") in ("", NOBODY) else data.get("stake")
        return Told(self.scenario.slug, sides, day, cycle, answers, stake, sheet.typed_dice(data))

    def _look_ahead(self) -> None:
        campaign, told = self.seat.campaign, self.told
        self.shown = shown = seen_preview(self.seat, told, self.editing)
        books, keys = shown.books, [gang.key for gang in self.sides]
        self.questions = sheet.blanks(books, None, told.answers)
        self.aftermaths = [
            (side.gang, sheet.blanks(books, side.gang.key, side.aftermath), bool(side.aftermath))
            for side in told.sides
        ]
        self.dice = sheet.die_blanks(books, told.dice, keys)
        self.outcome = foreseen(campaign, self.sides, books)
        self.errors += [p.message for p in books.problems if not (self.editing and p.gang)]
        before, scenario = books_before(shown), self.scenario
        self.expects_stake = campaign.play.stakes.is_expected(before, scenario.slug)
        if self.expects_stake or scenario.stake or told.stake:
            self.stakes = challenges.stakes(campaign, before, self.sides, scenario.slug)
        if self.expects_stake and self.stakes and not self.data.get("stake"):
            self.errors.append(_("Say what was at stake."))
        self.same_game = (
            None
            if self.editing or shown.challenge
            else same_game(campaign, self.sides, shown.played_on)
        )

    @property
    def is_set_up(self) -> bool:
        """A refereed turn has settled who fights, in which scenario and where."""
        if not self.shown or self.seat.campaign.play.draws.allows_challenges:
            return False
        table = self.shown.challenge
        terms = self.scenario.slug, self.data.get("stake")
        return table is not None and (table.scenario, table.stake) == terms

    @property
    def cleaned(self) -> Told:
        """Without the answers and dice left over from another scenario or result."""
        assert self.shown is not None
        books, sides = self.shown.books, []
        for side in self.told.sides:
            own = {} if self.editing else answers_in(books, side.gang.key)
            sides.append(replace(side, aftermath={k: own[k] for k in own if k in side.aftermath}))
        dice = sheet.still_wanted(books, self.told.dice)
        return replace(self.told, sides=sides, answers=answers_in(books, None), dice=dice)

    @property
    def writings(self) -> dict[str, str]:
        return writings_in(self.data)


def writings_in(data: QueryDict) -> dict[str, str]:
    return {
        kind: str(data[kind]).replace("\0", "").replace("\r\n", "\n")
        for kind in Side.WRITINGS
        if kind in data
    }


def as_typed(seat: Seat, battle: Battle) -> QueryDict:
    """A report as its form would have sent it."""
    sides = list(battle.sides.all())
    first = next((side for side in sides if seat.plays(side.gang)), sides[0])
    data = QueryDict(mutable=True)
    data.update({"gang": first.gang.key, "result": first.result, "scenario": battle.scenario})
    data.update({"played_on": str(battle.played_on), "cycle": str(battle.cycle.number)})
    data.update({"stake": battle.stake or NOBODY, "version": str(battle.version)})
    data.update({f"result.{side.gang.key}": side.result for side in sides})
    data.update({sheet.SHARED + key: str(answer) for key, answer in battle.answers.items()})
    data.setlist("bottled", [side.gang.key for side in sides if side.bottled])
    data.setlist("attackers", [side.gang.key for side in sides if side.attacker])
    return data


def _between(seat: Seat, gangs: list[Gang], scenario: str, attackers: list[str]) -> QueryDict:
    first, *foes = sorted(gangs, key=lambda gang: not seat.plays(gang))
    data = QueryDict(mutable=True)
    data.update({"gang": first.key, "scenario": scenario})
    data.setlist("foes", [gang.key for gang in foes])
    data.setlist("attackers", attackers)
    return data


def as_challenged(seat: Seat, challenge: Challenge) -> QueryDict:
    """The form of a report that settles a challenge."""
    campaign = seat.campaign
    data = _between(seat, challenge.gangs, challenge.scenario, [challenge.challenger.key])
    data["stake"], day = challenge.stake, challenge.play_on
    if challenge.is_drawn:
        data["cycle"] = str(challenge.cycle)
        closed = campaign.cycle_set.get(number=challenge.cycle).closed_at
        day = campaign.day_of(closed - timedelta(microseconds=1)) if closed else day
    if day and day <= calendar.today(campaign):
        data["played_on"] = day.isoformat()
    return data


def as_prepared(seat: Seat, table: Table) -> QueryDict:
    """The form of a report that follows a pre-battle sequence."""
    _books, plan = table.preview(table.preparation.answers, {})
    data = _between(seat, table.gangs, plan.scenario, plan.attackers)
    data["stake"] = table.challenge.stake if table.challenge else ""
    hidden = table.hidden_from(seat, plan)
    for gang, answers in plan.aftermath.items():
        if gang not in hidden:
            data.update({sheet.prefix(gang) + key: answer for key, answer in answers.items()})
    return data
