"""What is waiting on one person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.urls import reverse

from battles.models import Battle, Side
from battles.queries import queue
from campaigns.permissions import Seat
from gangs.models import Gang


@dataclass(frozen=True)
class Todo:
    text: str
    action: str
    url: str


def answerable(seat: Seat, battle: Battle) -> list[Side]:
    """The sides for which this person may confirm or dispute: their own, if it is to answer."""
    sides = [
        side
        for side in battle.sides.all()
        if side.word != Side.Word.REPORTED and seat.answers_for(side.gang, battle.gangs)
    ]
    return [side for side in sides if seat.plays(side.gang)] or sides


def todos(seat: Seat, gangs: Sequence[Gang], battles: Sequence[Battle]) -> Iterator[Todo]:
    """`battles` holds the whole queue and any recent others, newest first."""
    campaign = seat.campaign
    waiting = [battle for battle in reversed(battles) if battle.is_waiting]
    if seat.arbitrates and (count := sum(b.stage == Battle.Stage.PENDING for b in waiting)):
        text = f"{count} report{'s are' if count > 1 else ' is'} waiting for an arbitrator."
        yield Todo(text, "Open the dashboard", reverse("dashboard", args=[campaign.pk]))
    mine = next((gang for gang in gangs if seat.plays(gang) and not gang.retired), None)
    if mine is None:
        if seat.member and not seat.arbitrates and campaign.status != campaign.Status.FINISHED:
            url = reverse("found-gang", args=[campaign.pk])
            yield Todo("You have no gang here yet.", "Found your gang", url)
        return
    sides = [side for battle in battles for side in battle.sides.all() if side.gang == mine]
    spending = any(side.battle.is_waiting and side.aftermath for side in sides)
    folded = queue.fold(campaign, battles=waiting).reports if spending else {}
    for side in sides:
        battle = side.battle
        url, problems = battle.get_absolute_url(), []
        if battle.pk in folded:
            problems = [p for p in folded[battle.pk].books.problems if p.gang == mine.key]
        if battle.stage == Battle.Stage.RETURNED:
            yield Todo(f"Sent back by the arbitrator: {battle}.", "Correct it", url)
        elif battle.is_waiting and side.word == Side.Word.NONE:
            yield Todo(f"Reported: {battle}. Is that right?", "Check and confirm", url)
        elif battle.status == "disputed" and side.word != Side.Word.DISPUTED:
            yield Todo(f"Disputed: {battle}.", "See why", url)
        elif problems:
            yield Todo(problems[0].message, "Mend it", reverse("aftermath", args=[side.pk]))
        elif side is sides[0] and battle.stage in Battle.STANDING and not side.aftermath_given:
            text = f"After the {battle.setting.name}: your earnings, spending and rating."
            yield Todo(text, "Finish your books", reverse("aftermath", args=[side.pk]))
