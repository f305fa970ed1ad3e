"""A pre-battle sequence, worked out on the gangs as they stand provisionally."""

from collections.abc import Mapping
from dataclasses import replace

from django.db.models import Exists, OuterRef, QuerySet

from battles.models import Preparation, Side
from battles.queries.challenges import open_challenges, resolution_for
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.standings import newest_first
from gangs.compiled import compiled
from gangs.models import Gang
from gangs.queries import stored_rolls
from rules.engine.contest import Terms
from rules.engine.resolution import Resolution
from rules.engine.rolls import DiceSource
from rules.formats.battle_plan import BattlePlan, CrewChoice

SEALED = "sealed."
"""Among a preparation's answers, it names the crew question that a gang's player answered."""


def open_preparations(campaign: Campaign) -> QuerySet[Preparation]:
    """One that is not fought in its Cycle lapses."""
    return campaign.preparations.filter(battle=None, cycle=campaign.cycle).order_by("-pk")


@compiled
def _open_in(campaign: int, cycle: int) -> QuerySet[Preparation]:
    return Preparation.objects.filter(campaign=campaign, battle=None, cycle=cycle).order_by("-pk")


@compiled
def gangs_with_hint(campaign: int, cycle: int) -> QuerySet[Gang]:
    """For the standings. Each says whether `preparing` and `owing` need look for it."""
    rows = Preparation.objects.filter(campaign=campaign, battle=None, cycle=cycle)
    own = rows.filter(pairing__contains=OuterRef("key"))
    owing = Side.objects.filter(gang=OuterRef("pk"))
    return newest_first(campaign).annotate(
        may_be_preparing=Exists(own), may_owe=Exists(owing.exclude(owes=""))
    )


def preparing(campaign: Campaign, gang: Gang) -> list[Preparation]:
    if not getattr(gang, "may_be_preparing", True):
        return []
    return [each for each in _open_in(campaign, campaign.cycle) if gang.key in each.pairing.split()]


class Table:
    """What a preparation is worked out on."""

    def __init__(self, campaign: Campaign, preparation: Preparation) -> None:
        self.preparation, pairing = preparation, preparation.pairing
        self.gangs = list(campaign.gangs.filter(key__in=pairing.split()).order_by("pk"))
        self.challenge = open_challenges(campaign).filter(pairing=pairing).first()
        self.start = resolution_for(campaign, self.gangs)

    def resolve(
        self, answers: Mapping[str, object], dice_source: DiceSource
    ) -> tuple[Resolution, BattlePlan]:
        start, game_format = self.start, self.preparation.campaign.game_format
        resolution = Resolution(
            start.rules, start.world, "", dice_source, start.events, start.cycle
        )
        terms = self.challenge.terms if self.challenge else Terms(())
        terms = replace(terms, gangs=tuple(gang.key for gang in self.gangs))
        return resolution, game_format.prepare(resolution, terms, answers)

    def preview(
        self, answers: Mapping[str, object], dice: Mapping[str, str]
    ) -> tuple[Resolution, BattlePlan]:
        key = self.preparation.key
        stored = stored_rolls(self.preparation.campaign_id, [key])[key]
        return self.resolve(answers, DiceSource(stored, dice))

    def hidden_from(self, viewer: Viewer, plan: BattlePlan) -> dict[str, CrewChoice]:
        """The crews that this person can neither see nor change, by gang.

        So that one phone is enough, a rival may enter a crew until its own player does, unless the
        scenario keeps it secret.
        """
        return {
            gang.key: choice
            for gang in self.gangs
            if (choice := plan.crew_choices.get(gang.key))
            if gang.player_id and not viewer.answers_for(gang, self.gangs)
            if choice.is_secret or SEALED + gang.key in self.preparation.answers
        }

    def merged(
        self, viewer: Viewer, answers: Mapping[str, object], dice: Mapping[str, str]
    ) -> dict[str, object]:
        """The stored answers, with those of the new ones that this person may give."""
        stored = self.preparation.answers
        _resolution, plan = self.preview({**stored, **answers}, dice)
        hidden_questions = {choice.question for choice in self.hidden_from(viewer, plan).values()}
        return {**stored, **{key: answers[key] for key in answers if key not in hidden_questions}}

    def hidden_gangs(self, viewer: Viewer) -> list[Gang]:
        hidden = self.hidden_from(viewer, self.preview(self.preparation.answers, {})[1])
        return [gang for gang in self.gangs if gang.key in hidden and gang.has_roster]
