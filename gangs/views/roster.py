"""A roster's pages: hiring, the shop, each fighter's career, and the cards to print."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.queries import queue
from battles.queries.boards import Outlook
from battles.queries.orders import last_report, stands_in
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.permissions import Seat
from campaigns.queries.events import books_now
from campaigns.queries.memo import read_off
from campaigns.web import seated, show
from gangs import queries
from gangs.models import Gang
from rules import effects
from rules.books import Books
from rules.changes import summarise
from rules.errors import Conflict
from rules.rosters import Card, Chore, Roster, Shelves
from rules.state import TERRITORY

T = TypeVar("T")

MOST_BLANKS = 12


class GangView:
    """A gang as it stands provisionally, and what this visitor can do for it."""

    def __init__(self, seat: Seat, gang: Gang) -> None:
        self.seat, self.gang, self.play = seat, gang, seat.campaign.play
        self.folded = queue.fold(seat.campaign, [gang])
        self.books = books_now(seat.campaign, self.folded.world)
        # Other games have books to settle after the last battle, such as for the next war.
        is_over = bool(self.play.turns) and seat.campaign.status == Campaign.Status.FINISHED
        self.runs = seat.acts_for(gang) and not gang.retired and (seat.arbitrates or not is_over)

    def _read(self, ask: Callable[[Books, str], T]) -> T:
        return read_off(self.seat.campaign, self.books, self.gang.key, ask)

    @cached_property
    def roster(self) -> Roster | None:
        return self._read(self.play.require_rosters().roster) if self.gang.has_roster else None

    @property
    def purse(self) -> int:
        """What it can still spend. Orders for a refereed turn are paid for later."""
        if self.play.turns and self.runs:
            return Outlook(self.seat, self.gang).cash_left
        return self.books[self.gang.key]["credits"]

    def require_roster(self) -> Roster:
        if self.roster is None:
            raise Conflict(_("%(gang)s keep their roster elsewhere.") % {"gang": self.gang})
        return self.roster

    def card(self, key: str) -> Card:
        cards = [*self.roster.fighters, *self.roster.gone] if self.roster else []
        if found := [card for card in cards if card.key == key]:
            return found[0]
        raise Http404

    @cached_property
    def fighter_chores(self) -> dict[str, list[Chore]]:
        cards = [*self.roster.fighters, *self.roster.gone] if self.roster and self.runs else []
        return {
            card.key: self.play.require_rosters().fighter_chores(self.books, card.key)
            for card in cards
        }

    @property
    def chores(self) -> Shelves:
        shelves = defaultdict(list)
        if self.runs or stands_in(self.seat, self.gang, last_report(self.folded, self.gang)):
            for chore in self._read(self.play.chores):
                verb = self.play.verbs[chore.verb]
                is_in_time = self.seat.campaign.takes_orders or not verb.timed
                if is_in_time and (self.runs or verb.stand_in):
                    shelves[chore.section].append(chore)
        return dict(shelves)

    @property
    def always(self) -> dict[str, list[tuple[str, str]]]:
        """By page, the orders that this visitor can give at any time."""
        found = defaultdict(list)
        for slug, verb in self.play.verbs.items() if self.runs else ():
            allowed = self.seat.arbitrates or not verb.arbitrator_only
            if verb.always_on and allowed and (verb.any_gang or self.gang.has_roster):
                found[str(verb.always_on)].append((slug, verb.title))
        return dict(found)

    @property
    def first_recruits(self) -> list[Chore]:
        if not (self.runs and self.roster and self.roster.is_founding):
            return []
        return next(
            iter(self.play.require_rosters().recruits(self.books, self.gang.key).values()), []
        )

    def show(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return show(
            request,
            self.seat,
            template,
            view=self,
            gang=self.gang,
            runs=self.runs,
            roster=self.roster,
            pending=self.folded.of(self.gang),
            provisional=self.books[self.gang.key],
            **context,
        )


@seated
@fog_safe
def hire(request: HttpRequest, seat: Seat, gang: Gang) -> HttpResponse:
    seat.require_acting_for(gang)
    view = GangView(seat, gang)
    view.require_roster()
    shelves = view.play.require_rosters().recruits(view.books, gang.key)
    return view.show(request, "gangs/shop.html", shelves=shelves, hiring=True)


@seated
@fog_safe
def shop(request: HttpRequest, seat: Seat, gang: Gang) -> HttpResponse:
    seat.require_acting_for(gang)
    view, key = GangView(seat, gang), request.GET.get("for", "")
    view.require_roster()
    card = view.card(key) if key else None
    if card and not card.can_shop:
        raise Conflict(_("Nothing can be bought for %(name)s.") % {"name": card.name})
    shelves = view.play.require_rosters().wares(view.books, gang.key, key)
    return view.show(request, "gangs/shop.html", shelves=shelves, card=card)


@seated
@fog_safe
def fighter(request: HttpRequest, seat: Seat, gang: Gang, key: str) -> HttpResponse:
    view = GangView(seat, gang)
    card = view.card(key)

    def story(lines: list[effects.Line]) -> str:
        own = [effects.Line(line.effect) for line in lines if effects.is_about(line.effect, key)]
        changes = summarise(seat.campaign.rules, own).get(gang.key)
        told = [each.reason for each in changes.holdings] if changes else []
        return "; ".join(told + [what for _, what in (changes.fortunes if changes else [])])

    coming = [
        (pending.battle, story([line for step in pending.steps for line in step.lines]))
        for pending in reversed(view.folded.reports.values())
    ]
    career = [(batch, story(lines)) for batch, lines in queries.career(gang, key)]
    return view.show(
        request,
        "gangs/fighter.html",
        card=card,
        coming=[(battle, told) for battle, told in coming if told],
        career=[(batch, told) for batch, told in career if told],
    )


@seated
@fog_safe
def print_roster(request: HttpRequest, seat: Seat, gang: Gang) -> HttpResponse:
    view, wanted = GangView(seat, gang), request.GET.get("blanks", "")
    view.require_roster()
    blanks = min(MOST_BLANKS, int(wanted[:3])) if wanted.isdecimal() else 1
    context = {"blanks": range(blanks), "part": request.GET.get("part", "")}
    context["places"] = [place.name for place in view.books.world.held(gang.key, TERRITORY)]
    stats = view.play.require_rosters().characteristics(view.books)
    return view.show(request, "gangs/print.html", stats=stats, **context)
