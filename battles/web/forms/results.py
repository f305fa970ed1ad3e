"""The grid of an evening's results. Each row that has a result is a report form in small."""

import uuid
from dataclasses import dataclass, field, replace

from django.http import QueryDict
from django.utils.translation import gettext as _

from battles.club_night import nights, results, sheets, slips
from battles.club_night.results import Evening
from battles.models import Battle, Challenge, NightTable
from battles.queries import challenges
from battles.queries.battles import why_unable
from battles.queries.corrections.casualties import is_left_to_players
from battles.queries.preview import Preview
from battles.queries.review import review
from battles.web.forms import questions
from battles.web.forms.questions import QuestionField
from battles.web.forms.report import ReportForm, as_challenged, as_seated
from battles.web.waiting_cards import Card
from campaigns.permissions import Viewer
from campaigns.queries import calendar, maps
from gangs.models import Gang
from rules.engine.changes import weighty
from rules.errors import Refusal, why_not
from rules.offers import CLAIM

DRAW = "draw"
BLANK_ROWS = 4


class RowForm(ReportForm):
    def __init__(self, evening: Evening, data: QueryDict) -> None:
        self.evening = evening
        super().__init__(evening.viewer, data, gangs=[g for g in evening.gangs if not g.retired])

    def _resolve(self) -> Preview:
        return self.evening.preview(self.report_input)


@dataclass
class GridRow:
    prefix: str
    title: str
    data: QueryDict
    """Without the prefix, and with the table's terms for whatever was not sent."""
    challenge: Challenge | None = None
    terms: str = ""
    gangs: list[Gang] = field(default_factory=list)
    winner: str = ""
    form: RowForm | None = None
    errors: list[str] = field(default_factory=list)
    same_game: str = ""
    is_own: bool = False
    weighty: str = ""
    asked: list[QuestionField] = field(default_factory=list)
    """Those with no likely answer, which are in plain sight."""
    folded: list[QuestionField] = field(default_factory=list)
    tallies: list[QuestionField] = field(default_factory=list)
    """Folded too. Each gang adds its own afterwards, unless they are given here."""

    @property
    def is_filled(self) -> bool:
        return bool(self.winner or self.errors)

    @property
    def others(self) -> list[Gang]:
        """Of more than two, those who may share a win or miss a draw."""
        return [g for g in self.gangs if g.key != self.winner] if len(self.gangs) > 2 else []

    @property
    def odd_ones(self) -> list[str]:
        return self.data.getlist("behind" if self.winner == DRAW else "shared")

    @property
    def has_set_scenario(self) -> bool:
        return bool(self.challenge and self.challenge.scenario)

    @property
    def has_set_stake(self) -> bool:
        is_expected = self.form and self.form.shown and self.form.expects_stake
        return bool(self.challenge and self.challenge.stake) or not is_expected

    @property
    def assumed(self) -> str:
        """What the fold holds, so that nothing is assumed out of sight."""
        if not (self.form and self.form.shown):
            return ""
        has_roles = self.form.scenario.roles and self.has_set_scenario
        attackers = [g for g in self.gangs if has_roles and g.key in self.form.attackers]
        answered = [each.asked for each in self.folded if not each.asked.question.minor]
        answered += [each.asked for each in self.tallies if each.asked.is_given]
        return " ".join(
            [_("%(gang)s attacked.") % {"gang": gang} for gang in attackers]
            + [f"{asked.question.label} {asked.words}." for asked in answered]
        )

    @property
    def figures(self) -> str:
        """How each gang's counters move, before any die."""
        changed = self.form.outcome.changes if self.form and self.form.outcome else []
        return " ".join(
            f"{gang}: {', '.join(f'{each.name} {each.change:+,}' for each in changes.figures)}."
            for gang, changes in changed
            if gang and changes.figures
        )


@dataclass(frozen=True)
class Waiting:
    card: Card
    title: str
    is_ticked: bool
    picked: str = ""
    """The winner that the grid had for its table, if the report says otherwise."""


class Grid:
    def __init__(self, viewer: Viewer, data: QueryDict) -> None:
        self.viewer, self.campaign, self.data = viewer, viewer.campaign, data
        self.token = questions.page_token(data) or uuid.uuid4().hex
        self.evening = Evening(viewer)
        self.places = maps.place_names(self.campaign)
        self.able = [g for g in self.evening.gangs if not why_unable(self.campaign, g)]
        self.errors: list[str] = []
        night = nights.last_paired(self.campaign)
        is_recent = night and nights.tonight(self.campaign) - night.day < nights.WEEK
        self.night = night if is_recent else None
        self.tables = nights.tables_of(self.night) if self.night else []
        self.rows = self._table_rows()
        self.rows += self._blank_rows()
        self.waiting = self._waiting()
        self.evening.approving = [each.card.pk for each in self.waiting if each.is_ticked]
        self.filled = [row for row in self.rows if row.is_filled]
        self.entries: list[results.Row] = []
        self.count = len(self.filled) + len(self.evening.approving)
        self.errors += filter(None, [why_not(results.require_few, self.count)])
        if not self.count:
            self.errors.append(_("Give at least one result."))
        for row in self.filled:
            if not row.errors:
                self._preview(row)

    @property
    def faults(self) -> list[str]:
        return [*self.errors, *(f"{r.title}: {error}" for r in self.rows for error in r.errors)]

    @property
    def has_fields(self) -> bool:
        return bool(self.rows) or not all(each.card.refusal for each in self.waiting)

    @property
    def carried(self) -> list[tuple[str, str]]:
        """What was typed into a row that cannot show it just now."""
        found = []
        for row in (row for row in self.rows if not (row.form and row.form.shown)):
            found += [(row.prefix + name, value) for name, value in questions.carried(row.data)]
            hidden = () if row.form else ("stake", "attackers", "bottled", "played_on")
            names = [row.prefix + name for name in hidden]
            found += [(name, value) for name in names for value in self.data.getlist(name)]
        return found

    def _part(self, prefix: str, defaults: QueryDict) -> QueryDict:
        part = defaults.copy()
        for name, values in self.data.lists():
            twin = questions.DEFAULT if name.startswith(questions.DEFAULT) else ""
            if name.startswith(twin + prefix):
                part.setlist(twin + name.removeprefix(twin + prefix), values)
        # Dice and each gang's own answers are not the grid's to give.
        for name in [name for name in part if name.startswith((questions.OWN, questions.DIE))]:
            del part[name]
        return part

    def _table_rows(self) -> list[GridRow]:
        """The night's tables, and then whatever else is drawn or agreed and could be played."""
        today, seated = calendar.today(self.campaign), {t.challenge_id: t for t in self.tables}
        due = [table.challenge for table in self.tables if table.challenge.can_be_reported]
        due += [
            each
            for each in challenges.arranged(self.campaign)
            if each.state == Challenge.State.ACCEPTED and each.pk not in seated
            if (each.play_on or today) <= today
        ]
        rows = [self._table_row(each, seated.get(each.pk)) for each in due]
        picked = {name.removesuffix("winner") for name in self.data if self.data[name]}
        gone = {p for p in picked if p.startswith("t") and p.endswith("-")}
        self.has_lost_a_row = bool(gone - {row.prefix for row in rows})
        return rows

    def _table_row(self, challenge: Challenge, table: NightTable | None) -> GridRow:
        defaults = as_seated(self.viewer, table) if table else as_challenged(self.viewer, challenge)
        prefix = f"t{challenge.pk}-"
        number = table.number if table else challenge.table
        title = _("Table %(table)s") % {"table": number} if number else str(challenge)
        scenario = self.campaign.rules.scenario.get(challenge.scenario)
        terms = sheets.terms_in_words(scenario, self.places.get(challenge.stake, ""))
        row = GridRow(prefix, title, self._part(prefix, defaults), challenge, terms)
        row.gangs, picked = challenge.gangs, row.data.get("winner", "")
        row.winner = picked if picked in (DRAW, *(gang.key for gang in row.gangs)) else ""
        return row

    def _blank_rows(self) -> list[GridRow]:
        """Always one more than are in use. A refereed turn has only the battles that it set."""
        if self.campaign.game_format.turns:
            return []
        rows = [self._blank_row(number) for number in range(1, results.MOST_ROWS + 1)]
        used = max((place + 1 for place, row in enumerate(rows) if row.is_filled), default=0)
        return rows[: max(used + 1, 1 if self.rows or self.tables else BLANK_ROWS)]

    def _blank_row(self, number: int) -> GridRow:
        defaults, prefix = QueryDict(mutable=True), f"n{number}-"
        if any(table.challenge.can_be_reported for table in self.tables):
            defaults["played_on"] = slips.day_played(self.tables[0]).isoformat()
        title = _("Other game %(number)s") if self.rows or self.tables else _("Game %(number)s")
        title %= {"number": number}
        row = GridRow(prefix, title, self._part(prefix, defaults))
        keys = [row.data.get(name, "") for name in ("first", "second", "third")]
        able = {gang.key: gang for gang in self.able}
        row.gangs = [able[key] for key in dict.fromkeys(keys) if key in able]
        if len(row.gangs) == len([*filter(None, keys)]) and all(keys[:2]):
            row.winner = DRAW if "drawn" in row.data else keys[0]
        elif any(keys):
            row.errors.append(_("Choose a different gang for each side."))
        return row

    def _waiting(self) -> list[Waiting]:
        """The night's reports, and any other that a result here could be held up by."""
        resolved = self.evening.queue
        seated = {table.challenge.battle_id: str(table) for table in self.tables}
        keys = {gang.key for row in self.rows for gang in row.gangs}
        keys |= {row.data.get("stake") or "" for row in self.rows}
        wanted = [
            pk for pk, o in resolved.outcomes.items() if pk in seated or o.summary.touches & keys
        ]
        ids = {*wanted, *(earlier for pk in wanted for earlier in resolved.behind(pk))}
        found: list[Waiting] = []
        for each in review(
            self.viewer, resolved.load([pk for pk in resolved.outcomes if pk in ids])
        ):
            pk, ticked = each.battle.pk, {other.card.pk for other in found if other.is_ticked}
            if (behind := resolved.behind(pk)) and ticked >= set(behind):
                [each] = review(self.viewer, [replace(each.pending, behind=[])])
            is_likely = not each.flags and (pk in seated or each.battle.status == "confirmed")
            picked = self._contradicted(each.battle)
            is_likely = is_likely and not picked and len(ticked) < results.MOST_ROWS
            if str(pk) in self.data.getlist("listed"):
                is_likely = f"approve-{pk}" in self.data
            title = seated.get(pk, _("Reported earlier"))
            card = Card(self.viewer, each, self.places)
            found.append(Waiting(card, title, is_likely and not each.refusal, picked))
        return found

    def _contradicted(self, battle: Battle) -> str:
        """What was picked for its table before this report came in, unless the two agree."""
        challenge = next(
            (t.challenge for t in self.tables if t.challenge.battle_id == battle.pk), None
        )
        picked = self.data.get(f"t{challenge.pk}-winner") if challenge else ""
        picked = picked or self.data.get(f"picked-{battle.pk}", "")
        winners = [side.gang.key for side in battle.sides.all() if side.result == "win"]
        return "" if picked in (winners or [DRAW]) else picked

    def _preview(self, row: GridRow) -> None:
        data = row.data
        if not data.get("scenario"):
            row.errors.append(_("Choose the scenario."))
            return
        if data["scenario"] not in self.campaign.rules.scenario:
            row.errors.append(_("The campaign no longer has that scenario."))
            return
        best, odd = ("draw", "loss") if row.winner == DRAW else ("loss", "win")
        outcome = {
            g.key: odd if g in row.others and g.key in row.odd_ones else best for g in row.gangs
        }
        if row.winner != DRAW:
            outcome[row.winner] = "win"
        data["gang"], data["result"] = row.gangs[0].key, outcome[row.gangs[0].key]
        data.setlist("foes", [gang.key for gang in row.gangs[1:]])
        data.update({f"result.{key}": result for key, result in outcome.items()})
        data.pop("do", None)
        form = row.form = RowForm(self.evening, data)
        row.errors += form.errors
        if set(form.sides) != set(row.gangs):
            row.form, row.errors = None, [_("One of these gangs can no longer fight.")]
        elif form.shown:
            self._check(row, form, form.shown)

    def _check(self, row: GridRow, form: RowForm, shown: Preview) -> None:
        likely = {q.key for q in form.scenario.questions if q.likely != "0" or q.from_casualties}
        for each in form.questions:
            question = each.asked.question
            named = replace(each, name=row.prefix + each.name)
            is_likely = question.minor or question.key.partition(".")[0] in likely
            if each.error or question.key.startswith(CLAIM):
                row.asked.append(named)
            elif not is_left_to_players(self.campaign, shown.resolution, question):
                (row.folded if is_likely else row.asked).append(named)
            elif question.is_tally:
                row.tallies.append(named)
        names, ground = (
            {g.key: g.name for g in row.gangs},
            self.campaign.game_format.ground_counters,
        )
        gravest = weighty(form.rules, shown.resolution.effects, names, ground)
        row.weighty = " ".join(each.told(self.places) for each in gravest)
        row.is_own = self.evening.is_own(form.report_input)
        row.same_game = self.evening.same_game(shown)
        entry = results.Row(form.cleaned, bool(row.same_game) and "rematch" in row.data)
        try:
            if not row.errors:
                self.evening.take(entry, shown)
                self.entries.append(entry)
        except Refusal as refusal:
            row.errors.append(refusal.message)
