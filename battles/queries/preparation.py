"""A pre-battle sequence, worked out on the gangs as they stand provisionally."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.db.models import QuerySet

from battles.models import Challenge, Preparation
from battles.queries.challenges import books_for, open_challenges
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.queries.memo import remembered
from gangs.models import Gang
from gangs.queries import stored_rolls
from rules.books import Books
from rules.contest import Terms
from rules.rolls import Tray
from rules.rosters import CrewChoice, Plan

SEALED = "sealed."
"""Among a preparation's answers, it names the crew question that a gang's player answered."""


def open_preparations(campaign: Campaign) -> QuerySet[Preparation]:
    """One that is not fought in its Cycle lapses."""
    return campaign.preparations.filter(battle=None, cycle=campaign.cycle).order_by("-pk")


@remembered
def preparing(campaign: Campaign, gang: Gang) -> list[Preparation]:
    return [each for each in open_preparations(campaign) if gang.key in each.pairing.split()]


@dataclass(frozen=True)
class Table:
    """What a preparation is worked out on."""

    preparation: Preparation
    gangs: list[Gang]
    start: Books
    challenge: Challenge | None

    @classmethod
    def of(cls, campaign: Campaign, preparation: Preparation) -> "Table":
        gangs = list(campaign.gangs.filter(key__in=preparation.pairing.split()).order_by("pk"))
        challenge = open_challenges(campaign).filter(pairing=preparation.pairing).first()
        return cls(preparation, gangs, books_for(campaign, gangs), challenge)

    def resolve(self, answers: Mapping[str, object], tray: Tray) -> tuple[Books, Plan]:
        start, play = self.start, self.preparation.campaign.play
        books = Books(start.rules, start.world, "", tray, start.events, start.cycle)
        terms = self.challenge.terms if self.challenge else Terms(())
        terms = replace(terms, gangs=tuple(gang.key for gang in self.gangs))
        return books, play.prepare(books, terms, answers)

    def preview(self, answers: Mapping[str, object], dice: Mapping[str, str]) -> tuple[Books, Plan]:
        key = self.preparation.key
        stored = stored_rolls(self.preparation.campaign_id, [key])[key]
        return self.resolve(answers, Tray(stored, dice))

    def hidden_from(self, seat: Seat, plan: Plan) -> dict[str, CrewChoice]:
        """The crews that this person can neither see nor change, by gang.

        So that one phone is enough, a rival may enter a crew until its own player does, unless the
        scenario keeps it secret.
        """
        return {
            gang.key: choice
            for gang in self.gangs
            if (choice := plan.crew_choices.get(gang.key))
            if gang.player_id and not seat.answers_for(gang, self.gangs)
            if choice.is_secret or SEALED + gang.key in self.preparation.answers
        }

    def merged(
        self, seat: Seat, answers: Mapping[str, object], dice: Mapping[str, str]
    ) -> dict[str, object]:
        """The stored answers, with those of the new ones that this person may give."""
        stored = self.preparation.answers
        _books, plan = self.preview({**stored, **answers}, dice)
        barred = {choice.question for choice in self.hidden_from(seat, plan).values()}
        return {**stored, **{key: answers[key] for key in answers if key not in barred}}

    def hidden_gangs(self, seat: Seat) -> list[Gang]:
        hidden = self.hidden_from(seat, self.preview(self.preparation.answers, {})[1])
        return [gang for gang in self.gangs if gang.key in hidden and gang.has_roster]
