"""The report form. It is read on every keystroke, so it must make sense half filled in."""

import uuid
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import cast

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.club_night.slips import day_played
from battles.models import Battle, Challenge, NightTable, Side
from battles.queries import challenges
from battles.queries.battles import playing, why_unable
from battles.queries.fog import seen_preview
from battles.queries.preparation import Table
from battles.queries.preview import Preview, ReportInput, SideInput, answers_in, resolution_before
from battles.queries.stored_queue.outcomes import WaitingOrder, orders_after
from battles.services.reporting import check_stake
from battles.web.forms import questions
from campaigns.permissions import Viewer
from campaigns.queries import calendar
from campaigns.queries.maps import place_names
from campaigns.web.rendering import Outcome, previewed
from gangs.models import Gang
from rules.engine.questions import NOBODY
from rules.engine.reports import Result
from rules.errors import Invalid, why_not

OPPOSITE = {"win": "loss", "loss": "win", "draw": "draw"}


class ReportForm:
    result_names = [(result, Side.Result(result).label) for result in ("win", "draw", "loss")]
    asks_aftermath = False

    def __init__(
        self,
        viewer: Viewer,
        data: QueryDict,
        editing: Battle | None = None,
        gangs: list[Gang] | None = None,
        is_sent: bool = False,
    ) -> None:
        """A caller that has read the `gangs` in play passes them, to save reading them again."""
        self.viewer, self.data, self.editing = viewer, data, editing
        self.is_sent = is_sent or data.get("do") == "send"
        campaign = viewer.campaign
        self.rules = editing.rules if editing else campaign.rules
        self.token = questions.page_token(data) or uuid.uuid4().hex
        self.writings = writings_in(data)
        self.today = calendar.today(campaign)
        self.played_on = data.get("played_on") or self.today.isoformat()
        self.groups = list(self.rules.scenario_groups.items())
        self.scenario = self.rules.scenario.get(data.get("scenario", ""), self.groups[0][1][0])
        if self.scenario.hidden:
            self.groups.append((_("No longer on offer"), [self.scenario]))
        self.playing = [] if editing else gangs or playing(campaign)
        self._read_gangs(
            editing.gangs if editing else [*self.playing, *challenges.dropouts(viewer)]
        )
        self.errors: list[str] = []
        self.stakes: list[challenges.Stake] = []
        self.dice: list[questions.DieField] = []
        self.shown: Preview | None = None
        self.outcome: Outcome | None = None
        self.same_game: Battle | None = None
        self.expects_stake = False
        self.unlisted_stake = ""
        """One that was chosen for other gangs or terms. It stays until another is chosen."""
        self.questions: list[questions.QuestionField] = []
        self.aftermaths: list[tuple[Gang, list[questions.QuestionField], bool]] = []
        try:
            self.report_input = self._read_result()
            self._preview()
        except Invalid as refusal:
            self.errors.append(refusal.message)

    @property
    def is_outdated(self) -> bool:
        """It was opened on an older version, and sending it would be refused."""
        opened = self.data.get("version")
        return bool(self.editing and opened and opened != str(self.editing.version))

    @property
    def carried(self) -> list[tuple[str, str]]:
        own = [field for _gang, fields, _answered in self.aftermaths for field in fields]
        hidden = [] if self.shown else ["stake", "cycle", "rematch"]
        hidden += [] if self.foes else ["attackers", "bottled"]
        return [
            *questions.carried(self.data, [*self.questions, *own, *self.dice]),
            *((name, value) for name in hidden for value in self.data.getlist(name)),
        ]

    def _overtaken(self, shown: Preview) -> dict[str, str]:
        """Crews, and whatever is counted from the casualties, go on following the casualties.

        While a report is corrected its numbers stay, and who did best follows the result.
        """
        answers, has_roster = self.report_input.answers, any(g.has_roster for g in self.sides)
        counted = {q.key for q in self.scenario.questions if has_roster and q.from_casualties}
        fields = [
            field
            for field in questions.question_fields(shown.resolution, None, answers)
            if (question := field.asked.question).key not in answers
            if question.kind != "several" and question.key.split(".")[0] not in counted
            if self.is_sent or question.kind == "number"
        ]
        return questions.overtaken(self.data, fields)

    def _read_gangs(self, gangs: list[Gang]) -> None:
        viewer, data = self.viewer, self.data
        self.reporters = sorted(
            filter(viewer.reports_for, gangs), key=lambda g: (g.retired, not viewer.plays(g))
        )
        named = [gang for gang in self.reporters if gang.key == data.get("gang")]
        self.gang: Gang = (named or self.reporters)[0]
        # One that was picked before it fell stays, so that the rules can say why it will not do.
        self.rivals = [
            gang
            for gang in gangs
            if gang != self.gang
            if self.editing
            or gang.key in data.getlist("foes")
            or not why_unable(viewer.campaign, gang)
        ]
        self.foes = [g for g in self.rivals if self.editing or g.key in data.getlist("foes")]
        self.sides = [self.gang, *self.foes]

    def _read_result(self) -> ReportInput:
        data, keys = self.data, [gang.key for gang in self.sides]
        mine = data.get("result", "") if data.get("result") in OPPOSITE else "win"
        self.results = {self.gang.key: mine}
        for foe in self.foes:
            result = data.get(f"result.{foe.key}", "") if len(self.foes) > 1 else ""
            self.results[foe.key] = result if result in OPPOSITE else OPPOSITE[mine]
        self.bottled = data.getlist("bottled")
        self.attackers = [key for key in data.getlist("attackers") if key in keys] or keys[:1]
        if not self.foes:
            raise Invalid(_("Pick your opponent."))
        try:
            day = date.fromisoformat(self.played_on)
        except ValueError:
            raise Invalid(_("Give the day that you played.")) from None
        answers = questions.typed_answers(data, None)
        sides = [
            SideInput(
                gang,
                cast(Result, self.results[gang.key]),
                gang.key in self.bottled,
                gang.key in self.attackers,
                questions.typed_answers(data, gang.key),
            )
            for gang in self.sides
        ]
        cycles = calendar.cycles_on(self.viewer.campaign, day) if data.get("cycle") else []
        cycle = next((c.number for c in cycles if str(c.number) == data.get("cycle")), None)
        stake = None if data.get("stake") in ("", NOBODY) else data.get("stake")
        return ReportInput(
            self.scenario.slug, sides, day, cycle, answers, stake, questions.typed_dice(data)
        )

    def _over(self, withdrawn: Battle) -> ReportInput:
        """An earlier answer that has been put back to its default must not return."""
        earlier, sides = {side.gang: side.aftermath for side in withdrawn.sides.all()}, []
        for side in self.report_input.sides:
            on_screen = questions.typed_answers(self.data, side.gang.key, all_of_them=True)
            cleared = dict.fromkeys(on_screen.keys() & earlier[side.gang].keys(), "")
            sides.append(replace(side, aftermath={**cleared, **side.aftermath}))
        return replace(self.report_input, sides=sides)

    @property
    def orders(self) -> list[WaitingOrder]:
        """Those of the report that this corrects or revives, as they would then stand."""
        shown = self.shown
        if not (shown and shown.existing) or shown.resolution.problems:
            return []
        orders = orders_after(shown.existing, shown.resolution.world, not self.editing)
        return [each for each in orders if self.viewer.knows(each.order.gang)]

    def _resolve(self) -> Preview:
        return seen_preview(self.viewer, self.report_input, self.editing, self.playing)

    def _preview(self) -> None:
        shown = self._resolve()
        if shown.existing and not self.editing:
            self.report_input = self._over(shown.existing)
            shown = self._resolve()
        # With no signal a likely answer cannot follow the result, so the one on screen counts.
        while (self.is_sent or self.editing) and (on_screen := self._overtaken(shown)):
            answers = {**self.report_input.answers, **on_screen}
            self.report_input = replace(self.report_input, answers=answers)
            shown = self._resolve()
        campaign, report_input, self.shown = self.viewer.campaign, self.report_input, shown
        resolution, keys = shown.resolution, [gang.key for gang in self.sides]
        self.questions = questions.question_fields(resolution, None, report_input.answers)
        self.aftermaths = [
            (
                side.gang,
                questions.question_fields(resolution, side.gang.key, side.aftermath),
                bool(side.aftermath),
            )
            for side in report_input.sides
        ]
        self.dice = questions.die_fields(resolution, report_input.dice, keys)
        # A side's own answers are not on an amendment's form, but its dice are.
        dice = {die.roll.key for die in self.dice}
        self.errors += [
            p.message
            for p in resolution.problems
            if p.question in dice or not (self.editing and p.gang)
        ]
        before, scenario = resolution_before(shown), self.scenario
        self.expects_stake = campaign.game_format.stakes.is_expected(before, scenario.slug)
        if self.expects_stake or scenario.stake or report_input.stake:
            self.stakes = challenges.stakes(
                campaign, before, self.sides, scenario.slug, shown.challenges
            )
        if report_input.stake and all(each.key != report_input.stake for each in self.stakes):
            self.unlisted_stake = report_input.stake
            earlier = self.editing or shown.challenge
            agreed = earlier.stake if earlier else ""
            why = why_not(check_stake, self.viewer, report_input, shown, agreed)
            self.errors += [why] if why and not self.errors else []
        is_renamed = any(each.is_renamed and each.key == report_input.stake for each in self.stakes)
        places = place_names(campaign) if is_renamed else None
        self.outcome = previewed(campaign, self.sides, resolution, places)
        if self.expects_stake and self.stakes and not self.data.get("stake"):
            self.errors.append(_("Say what was at stake."))
        self.same_game = None if shown.challenge else shown.same_game

    @property
    def is_set_up(self) -> bool:
        """A refereed turn has settled who fights, in which scenario and where."""
        if not self.shown or self.viewer.campaign.game_format.draws.allows_challenges:
            return False
        table = self.shown.challenge
        terms = self.scenario.slug, self.data.get("stake")
        return table is not None and (table.scenario, table.stake) == terms

    @property
    def cleaned(self) -> ReportInput:
        """Without the answers and dice left over from another scenario or result."""
        assert self.shown is not None
        resolution, sides = self.shown.resolution, []
        for side in self.report_input.sides:
            own = {} if self.editing else answers_in(resolution, side.gang.key)
            if self.shown.existing and not self.editing:
                asked = (each.question for each in resolution.asked)
                own = {each.key: "" for each in asked if each.gang == side.gang.key} | own
            sides.append(replace(side, aftermath={k: own[k] for k in own if k in side.aftermath}))
        dice = questions.dice_in_use(resolution, self.report_input.dice)
        return replace(
            self.report_input, sides=sides, answers=answers_in(resolution, None), dice=dice
        )


class SlipForm(ReportForm):
    """Whoever holds a slip may be on either side, so it starts with no winner."""

    @property
    def sides_in_words(self) -> Sequence[SideInput]:
        return self.report_input.sides if self.shown else ()

    def _read_result(self) -> ReportInput:
        report_input = super()._read_result()
        if self.data.get("result") not in OPPOSITE:
            self.results = {}
            raise Invalid(_("Say how %(gang)s did.") % {"gang": self.gang})
        return report_input


def writings_in(data: QueryDict) -> dict[str, str]:
    return {
        kind: str(data[kind]).replace("\0", "").replace("\r\n", "\n")
        for kind in Side.WRITINGS
        if kind in data
    }


def as_typed(viewer: Viewer, battle: Battle) -> QueryDict:
    """A report as its form would have sent it."""
    sides = list(battle.sides.all())
    first = next((side for side in sides if viewer.plays(side.gang)), sides[0])
    data = QueryDict(mutable=True)
    data.update({"gang": first.gang.key, "result": first.result, "scenario": battle.scenario})
    data.update({"played_on": str(battle.played_on), "cycle": str(battle.cycle.number)})
    data.update({"stake": battle.stake or NOBODY, "version": str(battle.version)})
    data.update({f"result.{side.gang.key}": side.result for side in sides})
    data.update({questions.SHARED + key: str(answer) for key, answer in battle.answers.items()})
    data.setlist("bottled", [side.gang.key for side in sides if side.bottled])
    data.setlist("attackers", [side.gang.key for side in sides if side.attacker])
    return data


def _between(viewer: Viewer, gangs: list[Gang], scenario: str, attackers: list[str]) -> QueryDict:
    first, *foes = sorted(gangs, key=lambda gang: not viewer.plays(gang))
    data = QueryDict(mutable=True)
    data.update({"gang": first.key, "scenario": scenario})
    data.setlist("foes", [gang.key for gang in foes])
    data.setlist("attackers", attackers)
    return data


def as_challenged(viewer: Viewer, challenge: Challenge) -> QueryDict:
    """The form of a report that settles a challenge."""
    campaign = viewer.campaign
    data = _between(viewer, challenge.gangs, challenge.scenario, [challenge.challenger.key])
    data["stake"], day = challenge.stake, challenge.play_on
    if challenge.is_drawn:
        data["cycle"] = str(challenge.cycle)
        closed = campaign.cycle_set.get(number=challenge.cycle).closed_at
        day = campaign.day_of(closed - timedelta(microseconds=1)) if closed else day
    if day and day <= calendar.today(campaign):
        data["played_on"] = day.isoformat()
    return data


def as_seated(viewer: Viewer, table: NightTable) -> QueryDict:
    """The same for a club night's table. A drawn battle is never dated after its Cycle."""
    data, day = as_challenged(viewer, table.challenge), day_played(table).isoformat()
    data["played_on"] = min(day, data.get("played_on", day)) if table.challenge.is_drawn else day
    return data


def as_prepared(viewer: Viewer, table: Table) -> QueryDict:
    """The form of a report that follows a pre-battle sequence."""
    _resolution, plan = table.preview(table.preparation.answers, {})
    data = _between(viewer, table.gangs, plan.scenario, plan.attackers)
    data["stake"] = table.challenge.stake if table.challenge else ""
    hidden = table.hidden_from(viewer, plan)
    for gang, answers in plan.aftermath.items():
        if gang not in hidden:
            data.update({questions.prefix(gang) + key: answer for key, answer in answers.items()})
    return data
