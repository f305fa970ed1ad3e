"""What is waiting on one person."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.urls import reverse
from django.utils.formats import date_format
from django.utils.text import get_text_list

from battles.models import Battle, Challenge, Side
from battles.queries import queue
from battles.queries.orders import waiting_with
from battles.queries.preparation import preparing
from battles.queries.queue import Pending
from campaigns.permissions import Seat
from campaigns.queries.events import Happening, books_now
from gangs.models import Gang
from rules.books import Books
from rules.questions import NOBODY
from rules.rosters import Chore
from rules.state import FIGHTER


@dataclass(frozen=True)
class Todo:
    text: str
    action: str
    url: str
    side: Side | None = None
    """Set when it is this side's confirmation, which can be given on the spot."""
    facts: Sequence[str] = ()
    chore: Chore | None = None
    matter: str = ""
    """Tells apart the things that one report can ask of a side."""


def answerable(seat: Seat, battle: Battle) -> list[Side]:
    """The sides for which this person may confirm or dispute: their own, if it is to answer."""
    sides = [
        side
        for side in battle.sides.all()
        if side.word != Side.Word.REPORTED and seat.answers_for(side.gang, battle.gangs)
    ]
    return [side for side in sides if seat.plays(side.gang)] or sides


def todos(
    seat: Seat,
    mine: Gang | None,
    battles: Sequence[Battle],
    events: Sequence[Happening],
    challenges: Sequence[Challenge],
) -> Iterator[Todo]:
    """`battles` holds the whole queue and any recent others, newest first."""
    campaign = seat.campaign
    waiting = [battle for battle in reversed(battles) if battle.is_waiting]
    if seat.arbitrates and (count := sum(b.stage == Battle.Stage.PENDING for b in waiting)):
        text = f"{count} report{'s are' if count > 1 else ' is'} waiting for an arbitrator."
        yield Todo(text, "Open the dashboard", reverse("dashboard", args=[campaign.pk]))
    if mine is None:
        if seat.member and not seat.arbitrates and campaign.status != campaign.Status.FINISHED:
            url = reverse("found-gang", args=[campaign.pk])
            verb = "Register" if campaign.previous_id else "Found"
            yield Todo("You have no gang here yet.", f"{verb} your gang", url)
        return
    folded = queue.fold(campaign, [mine], waiting)
    sides = [side for battle in battles for side in battle.sides.all() if side.gang == mine]
    for side in sides:
        yield from for_battle(side, folded.reports.get(side.battle_id), side is sides[0])
    yield from (for_challenge(each, mine) for each in challenges if _is_for(each, mine))
    yield from _for_gang(mine, books_now(campaign, folded.standpoint(mine), events))
    for preparation in preparing(campaign, mine):
        yield Todo("You have a battle in preparation.", "Open it", preparation.get_absolute_url())


def _is_for(challenge: Challenge, gang: Gang) -> bool:
    is_accepted = challenge.state == Challenge.State.ACCEPTED
    return gang == challenge.opponent or (is_accepted and gang in challenge.gangs)


def for_challenge(challenge: Challenge, gang: Gang) -> Todo:
    if challenge.state == Challenge.State.PROPOSED:
        return Todo(
            f"{challenge.challenger} challenge you.", "Answer", challenge.get_absolute_url()
        )
    foes = [each for each in challenge.gangs if each != gang]
    foe = get_text_list([each.name for each in foes], "and")
    if all(each.retired for each in foes):
        text = f"{foe} have dropped out. Unless you are drawn again, you win by forfeit."
        return Todo(text, "See it", challenge.get_absolute_url())
    at_table = challenge.is_drawn and gang.campaign.play.has_draw
    where = f" at table {challenge.table}" if at_table else ""
    when = f" on {date_format(challenge.play_on, 'l j F')}" if challenge.play_on else ""
    url = f"{reverse('report', args=[challenge.campaign_id])}?challenge={challenge.pk}"
    return Todo(f"You fight {foe}{where}{when}.", "Report it", url)


def for_battle(side: Side, pending: Pending | None, latest: bool) -> Iterator[Todo]:
    battle, gang = side.battle, side.gang
    url, own_page = battle.get_absolute_url(), reverse("aftermath", args=[side.pk])
    problems = [p.message for p in pending.books.problems if p.gang == gang.key] if pending else []
    failed = [each for each in waiting_with(pending, gang) if each.failure] if pending else []
    if battle.stage == Battle.Stage.RETURNED:
        yield Todo(f"Sent back by the arbitrator: {battle}.", "Correct it", url, matter="correct")
    elif pending and side.word == Side.Word.NONE:
        text = f"{battle}, in the {battle.setting.name}. Is that right?"
        yield Todo(text, "See it all", url, side, _facts(pending, gang), matter="confirm")
    elif battle.status == "disputed" and side.word != Side.Word.DISPUTED:
        yield Todo(f"Disputed: {battle}.", "See why", url, matter="dispute")
    elif problems:
        yield Todo(problems[0], "Mend it", own_page, matter="aftermath")
    elif failed:
        text = f"An order no longer works. {failed[0].failure}"
        yield Todo(text, "Mend it", url, matter="order")
    elif (
        latest and battle.stage in Battle.STANDING and not (side.aftermath_given or gang.has_roster)
    ):
        text = f"After the {battle.setting.name}: your earnings, spending and rating."
        yield Todo(text, "Finish your books", own_page)


def _facts(pending: Pending, gang: Gang) -> list[str]:
    """All that a confirmation vouches for, with whatever was entered on this gang's behalf."""
    sides = pending.battle.sides.all()
    told = [f"{side.gang} attacked." for side in sides if side.attacker]
    told += [f"{side.gang} bottled out." for side in sides if side.bottled]
    for asked in pending.books.asked:
        question = asked.question
        telling = question.gang is None and question.kind == "choice" and asked.answer != NOBODY
        if telling or (question.gang in (None, gang.key) and asked.answer != question.likely):
            told.append(f"{question.label} {asked.words}")
    return told + [
        f"Entered for you: {each.order.title}."
        for each in waiting_with(pending, gang)
        if each.order.by_id != gang.player_id
    ]


def _for_gang(gang: Gang, books: Books) -> Iterator[Todo]:
    url, play = gang.get_absolute_url(), gang.campaign.play
    if gang.has_roster and not books.world.held(gang.key, FIGHTER):
        yield Todo("Your gang has no fighters yet.", "Build it", url)
        return
    chores = play.chores(books, gang.key)
    for chore in (each for each in chores if each.pressing):
        yield Todo(chore.detail, chore.label, url, chore=chore)
    optional = [chore for chore in chores if not (chore.pressing or chore.bar)]
    if sections := dict.fromkeys(chore.section.lower() for chore in optional):
        yield Todo(f"Your gang has things to do: {', '.join(sections)}.", "Open your gang", url)
