"""A roster's pages: hiring, the shop, each fighter's career, and the cards to print."""

from collections import defaultdict
from functools import cached_property, partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.queries import queue
from battles.queries.battles import latest_of
from battles.queries.boards import BoardView
from battles.queries.orders import stands_in, unless_too_early, waiting_with, with_overrules
from campaigns.locating import fog_safe
from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries.events import new_resolution
from campaigns.services import pictures
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action, campaign_view, own_page, show
from campaigns.web.rendering import waiting_orders
from campaigns.web.views.pictures import upload
from gangs import queries
from gangs.models import Gang
from gangs.web.shelves import arrange
from rules.engine import effects
from rules.engine.changes import summarise
from rules.engine.order_handling import AvailableOrder, dead_end, try_out
from rules.engine.state import TERRITORY
from rules.errors import Conflict
from rules.formats.rosters import TRADING, Card, OrdersBySection, Roster, Rosters

MOST_BLANKS = 12


class GangView:
    """A gang as it stands provisionally, and what this visitor can do for it."""

    def __init__(self, viewer: Viewer, gang: Gang, in_brief: bool = False) -> None:
        self.in_brief = in_brief
        self.viewer, self.gang, self.game_format = viewer, gang, viewer.campaign.game_format
        self.queue = queue.resolve_queue(viewer.campaign, [gang])
        self.resolution = new_resolution(viewer.campaign, self.queue.world)
        # Other games still take orders after the last battle, such as to prepare the next war.
        is_over = (
            bool(self.game_format.turns) and viewer.campaign.status == Campaign.Status.FINISHED
        )
        self.runs = (
            viewer.acts_for(gang) and not gang.retired and (viewer.arbitrates or not is_over)
        )

    @cached_property
    def roster(self) -> Roster | None:
        if not self.gang.has_roster:
            return None
        rosters = self.game_format.require_rosters()
        read = rosters.at_a_glance if self.in_brief else rosters.roster
        return read(self.resolution, self.gang.key)

    @property
    def gives_turn_orders(self) -> bool:
        is_in_play = self.viewer.campaign.is_under_way and not self.gang.arbitrated
        return bool(self.runs and self.game_format.turns and is_in_play)

    @property
    def can_import(self) -> bool:
        is_over = self.viewer.campaign.status == Campaign.Status.FINISHED
        return bool(self.runs and self.game_format.importer and not is_over)

    @property
    def purse(self) -> int:
        """What it can still spend. Orders for a refereed turn are paid for later."""
        if self.game_format.turns and self.runs:
            return BoardView(self.viewer, self.gang).cash_left
        return self.resolution[self.gang.key]["credits"]

    def require_rosters(self) -> Rosters:
        if not self.gang.has_roster:
            raise Conflict(_("%(gang)s keep their roster elsewhere.") % {"gang": self.gang})
        return self.game_format.require_rosters()

    def card(self, key: str) -> Card:
        cards = [*self.roster.fighters, *self.roster.gone] if self.roster else []
        if found := [card for card in cards if card.key == key]:
            return found[0]
        raise Http404

    @cached_property
    def fighter_orders(self) -> dict[str, list[AvailableOrder]]:
        cards = [*self.roster.fighters, *self.roster.gone] if self.roster and self.runs else []
        return {
            card.key: [
                self._checked(available)
                for available in self.require_rosters().fighter_orders(self.resolution, card.key)
            ]
            for card in cards
        }

    def _checked(self, available: AvailableOrder) -> AvailableOrder:
        return unless_too_early(self.queue, self.resolution, self.gang, available)

    @property
    def available_orders(self) -> OrdersBySection:
        sections = defaultdict(list)
        if self.runs or stands_in(self.viewer, self.gang, self.queue.last_report(self.gang)):
            for available in self.game_format.available_orders(self.resolution, self.gang.key):
                order_type = self.game_format.order_types[available.verb]
                is_in_time = self.viewer.campaign.is_in_time(available.verb)
                if is_in_time and (self.runs or order_type.stand_in):
                    sections[available.section].append(self._checked(available))
        return dict(sections)

    @property
    def post_battle_steps(self) -> OrdersBySection:
        """In the book's order. Shopping is a step of its own, with links in place of orders."""
        sections = self.available_orders
        if self.runs and self.roster:
            sections = sections | {TRADING: sections.get(TRADING, [])}
        in_order = dict.fromkeys([*self.game_format.post_battle, *sections])
        return {name: sections[name] for name in in_order if name in sections}

    @cached_property
    def always(self) -> dict[str, list[tuple[str, str]]]:
        """By page, the orders that this visitor can give at any time."""
        found = defaultdict(list)
        for slug, order_type in self.game_format.order_types.items() if self.runs else ():
            allowed = self.viewer.arbitrates or not order_type.arbitrator_only
            allowed = allowed and self.viewer.campaign.is_in_time(slug)
            if order_type.always_on and allowed and (order_type.any_gang or self.gang.has_roster):
                found[str(order_type.always_on)].append((slug, order_type.title))
        found["gang"] = [(slug, title) for slug, title in found["gang"] if self._can_begin(slug)]
        return dict(found)

    def always_for(self, fighter: str) -> list[AvailableOrder]:
        offers = self.always.get("fighter", ())
        return [self._checked(AvailableOrder(verb, title, fighter)) for verb, title in offers]

    def _can_begin(self, verb: str) -> bool:
        available, resolve = AvailableOrder(verb, ""), self.game_format.carry_out
        tried = try_out(self.resolution, self.gang.key, available, resolve)
        return not dead_end(tried, self.viewer.arbitrates)

    @property
    def first_recruits(self) -> list[AvailableOrder]:
        if not (self.runs and self.roster and self.roster.is_founding):
            return []
        sections = self.require_rosters().recruits(self.resolution, self.gang.key)
        return next(iter(sections.values()), [])

    def show(self, request: HttpRequest, template: str, **context: Any) -> HttpResponse:
        return show(
            request,
            self.viewer,
            template,
            view=self,
            gang=self.gang,
            runs=self.runs,
            roster=self.roster,
            pending=self.queue.outcomes_of(self.gang),
            provisional=self.resolution[self.gang.key],
            **context,
        )


@campaign_view
@fog_safe
def post_battle(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    view = GangView(viewer, gang)
    if not stands_in(viewer, gang, view.queue.last_report(gang)):
        viewer.require_acting_for(gang)
    given = [order for pending in view.queue.of(gang) for order in waiting_with(pending, gang)]
    fought = (each for each in latest_of(viewer.campaign, gang) if each.stage in each.COUNTED)
    return view.show(
        request,
        "gangs/post_battle.html",
        battle=next(fought, None),
        steps=view.post_battle_steps,
        trading=TRADING,
        orders=waiting_orders(viewer, given),
    )


@campaign_view
@fog_safe
def hire(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    viewer.require_acting_for(gang)
    view = GangView(viewer, gang)
    sections = view.require_rosters().recruits(view.resolution, gang.key)
    done = gang.get_absolute_url()
    return _show_shop(request, view, sections, heading=_("Hire"), hiring=True, done=done)


@campaign_view
@fog_safe
def shop(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    viewer.require_acting_for(gang)
    view, key = GangView(viewer, gang), request.GET.get("for", "")
    rosters, card = view.require_rosters(), view.card(key) if key else None
    if card and not card.can_shop:
        raise Conflict(_("Nothing can be bought for %(name)s.") % {"name": card.name})
    sections = rosters.wares(view.resolution, gang.key, key)
    done = own_page(request, request.GET.get("next", ""))
    done = done or f"{gang.get_absolute_url()}#{key or 'stash'}"
    heading = _("Equip %(name)s") % {"name": card.name} if card else _("Buy for the stash")
    return _show_shop(request, view, sections, heading=heading, card=card, done=done)


def _show_shop(
    request: HttpRequest, view: GangView, sections: OrdersBySection, **context: Any
) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    aisles = arrange(with_overrules(view.viewer, view.resolution, view.gang, sections), search)
    context |= {"search": search, "has_match": any(aisle.matches for aisle in aisles)}
    return view.show(request, "gangs/shop.html", aisles=aisles, **context)


@campaign_view
@fog_safe
def fighter(request: HttpRequest, viewer: Viewer, gang: Gang, key: str) -> HttpResponse:
    view = GangView(viewer, gang)
    card = view.card(key)

    def story(lines: list[effects.Line]) -> str:
        own = [effects.Line(line.effect) for line in lines if effects.is_about(line.effect, key)]
        changes = summarise(viewer.campaign.rules, own).get(gang.key)
        reasons = [each.reason for each in changes.holdings] if changes else []
        return "; ".join(
            reasons + [what for _, what in (changes.holding_summaries if changes else [])]
        )

    bearing = [pk for pk, each in view.queue.outcomes.items() if gang.key in each.summary.read]
    coming = [
        (pending.battle, story([line for step in pending.steps for line in step.lines]))
        for pending in reversed(view.queue.load(bearing))
    ]
    career = [(batch, story(lines)) for batch, lines in queries.career(gang, key)]
    return view.show(
        request,
        "gangs/fighter.html",
        card=card,
        rulings=view.always_for(key),
        coming=[(battle, text) for battle, text in coming if text],
        career=[(batch, text) for batch, text in career if text],
    )


@action
@fog_safe
def set_portrait(request: HttpRequest, viewer: Viewer, gang: Gang, key: str) -> str:
    viewer.require_acting_for(gang)
    card = GangView(viewer, gang).card(key)
    if "remove" not in request.POST:
        pictures.set_portrait(viewer, gang, card.key, upload(request))
        return _("The portrait is up.")
    act = partial(pictures.set_portrait, gang=gang, fighter=card.key, upload=None)
    title = _("Remove the portrait of %(name)s") % {"name": card.name}
    confirm_then(request, viewer, act, title, undoing=_("You can upload it again."))
    return _("The portrait is gone.")


@campaign_view
@fog_safe
def print_roster(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    view, wanted = GangView(viewer, gang), request.GET.get("blanks", "")
    blanks = min(MOST_BLANKS, int(wanted[:3])) if wanted.isdecimal() else 1
    context = {"blanks": range(blanks), "part": request.GET.get("part", "")}
    context["places"] = [place.name for place in view.resolution.world.held(gang.key, TERRITORY)]
    stats = view.require_rosters().characteristics(view.resolution)
    return view.show(request, "gangs/print.html", stats=stats, **context)
