"""The report form, for an approved battle: it previews only the difference."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from django.http import QueryDict

from battles.models import Battle
from battles.queries.corrections import planning, versions
from battles.queries.preview import ReportInput
from battles.queries.stored_queue.breakage import broken_by
from battles.web.forms import questions
from battles.web.forms.report import ReportForm, as_typed
from campaigns.permissions import Viewer
from campaigns.services.sealing import change_of_winners
from campaigns.web.rendering import previewed
from rules.engine import stated_figures


class CorrectionForm(ReportForm):
    editing: Battle
    plan: planning.Plan | None = None
    warnings: Sequence[str] = ()
    asks_aftermath = True

    @property
    def later(self) -> planning.Choice:
        choice = self.data.get("later")
        return cast(planning.Choice, choice) if choice in ("keep", "undo") else ""

    def _read_result(self) -> ReportInput:
        """An answer put back to its default is not sent, and must clear the stored one."""
        read = super()._read_result()
        stored = {side.gang: side.aftermath for side in self.editing.sides.all()}
        sides = [
            replace(side, aftermath={**dict.fromkeys(stored[side.gang], ""), **side.aftermath})
            for side in read.sides
        ]
        return replace(read, sides=sides)

    def _preview(self) -> None:
        super()._preview()
        assert self.shown is not None
        campaign, late = self.viewer.campaign, versions.stated_late(self.editing)
        problems = planning.new_problems(self.shown)
        self.errors += [p.message for p in problems if p.gang and p.message not in self.errors]
        for gang, fields, _answered in self.aftermaths:
            if gang.key in late:
                fields[:] = [
                    f for f in fields if f.asked.question.key not in stated_figures.FIGURES
                ]
        self.plan = planning.plan(self.editing, self.shown, self.later)
        if why := self.plan.why_undecided(self.later):
            self.errors.append(why)
        corrected = self.plan.difference.world
        self.warnings = [*self.shown.resolution.warnings, *broken_by(campaign, corrected)]
        undone = (self.plan.undoing or ()) if self.later == "undo" else ()
        if change := change_of_winners(campaign, self.editing.key, corrected, undone):
            self.warnings.append(change)
        self.outcome = previewed(
            campaign, campaign.gangs.order_by("pk"), self.plan.difference, whole=True
        )

    @property
    def cleaned(self) -> ReportInput:
        assert self.shown is not None
        known = {(a.question.gang, a.question.key) for a in self.shown.resolution.asked}
        sides = [
            replace(s, aftermath={k: v for k, v in s.aftermath.items() if (s.gang.key, k) in known})
            for s in self.report_input.sides
        ]
        return replace(super().cleaned, sides=sides)


def as_entered(viewer: Viewer, battle: Battle) -> QueryDict:
    data = as_typed(viewer, battle)
    for side in battle.sides.all():
        own = questions.prefix(side.gang.key)
        data.update({own + key: str(answer) for key, answer in side.aftermath.items()})
    return data
