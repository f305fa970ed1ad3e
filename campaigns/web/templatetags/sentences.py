"""The sentences that pages choose between, by how a campaign or a challenge stands."""

from datetime import datetime

from django import template
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.timezone import localtime
from django.utils.translation import gettext as _

from battles.models import Challenge
from battles.queries.boards import BoardView
from campaigns.links.status import Link
from campaigns.models import Campaign, Issue
from campaigns.permissions import Viewer
from gangs.models import Gang

register = template.Library()


def _when(moment: datetime | None, pattern: str = "l j F, H:i T") -> str:
    return date_format(localtime(moment), pattern) if moment else ""


@register.simple_tag
def order_deadline(campaign: Campaign) -> str:
    if not campaign.cycle:
        return _("Orders open when the campaign starts.")
    if not campaign.is_under_way:
        return _("The campaign is over.")
    if not campaign.takes_orders:
        return _("Orders have closed, and the turn is being played out.")
    if campaign.paused_at:
        return _("Orders stay open while the campaign is paused.")
    return format_html(_("Orders close on <strong>{}</strong>."), _when(campaign.turns_at))


@register.simple_tag
def what_happens_next(campaign: Campaign) -> str:
    if campaign.paused_at:
        since = _when(campaign.paused_at, "j F")
        return _("Paused since %s. The Cycle gets its lost days back.") % since
    if campaign.game_format.turns and campaign.is_under_way:
        return order_deadline(campaign)
    if campaign.turns_at:
        if campaign.next_cycle_name:
            sentence = _("{cycle} opens on <strong>{when}</strong>{unless}.")
        else:
            sentence = _("The campaign ends on <strong>{when}</strong>{unless}.")
        may_end_early = campaign.phase and campaign.phase.ends_early
        unless = _(", unless this phase is settled sooner") if may_end_early else ""
        when = _when(campaign.turns_at)
        return format_html(sentence, cycle=campaign.next_cycle_name, when=when, unless=unless)
    if campaign.is_under_way:
        sentence = _('You close each {cycle} yourself, from <a href="{url}">the draw</a>.')
        url = reverse("draw", args=[campaign.pk])
        return format_html(sentence, cycle=campaign.game_format.labels.cycle, url=url)
    return _(
        "The campaign is over. Once its result is sealed, a late report changes it only if you "
        "say so."
    )


@register.simple_tag
def clock_controls(campaign: Campaign, board: BoardView | None) -> str:
    if not board:
        return _("Advance, extend or pause")
    if board.progress.done:
        return _("Pause")
    if campaign.takes_orders:
        return _("Move the deadline, or pause")
    return _("Reopen the orders, or pause")


@register.simple_tag
def how_it_starts(campaign: Campaign) -> str:
    if campaign.turns_at:
        return _("It starts by itself on %s, or sooner if you like.") % _when(campaign.turns_at)
    if campaign.game_format.turns:
        return _("From then on, players give their orders. You need not wait for everyone.")
    return _("From then on, players report their battles. You need not wait for everyone.")


@register.simple_tag
def when_it_goes(campaign: Campaign, issue: Issue) -> str:
    if issue.held:
        waits = _("It waits until you release or send it.")
        return format_html("<strong>{}</strong> {}", _("Held."), waits)
    if campaign.newsletter_at and not campaign.paused_at:
        goes = _("It goes by itself on <strong>{}</strong>, with whatever is approved by then.")
        return format_html(goes, _when(campaign.newsletter_at, "l j F, H:i"))
    return _("No issue is scheduled, but you can send one now.")


@register.simple_tag
def challenge_kicker(campaign: Campaign, challenge: Challenge) -> str:
    if not challenge.is_drawn:
        return _("Club night") if challenge.is_paired else _("A challenge")
    cycle = campaign.cycle_name(challenge.cycle)
    if campaign.game_format.draws.every_cycle:
        return _("%(cycle)s · table %(table)s") % {"cycle": cycle, "table": challenge.table}
    return cycle


@register.simple_tag
def giving_way(viewer: Viewer, gang: Gang, is_answering: bool) -> str:
    if viewer.plays(gang):
        return _("Decline") if is_answering else _("Forfeit")
    return (_("Decline for %s") if is_answering else _("Forfeit for %s")) % gang


@register.simple_tag
def table_result(campaign: Campaign, table: Challenge) -> str:
    if battle := table.battle:
        return _("%s, awaiting approval.") % battle if battle.is_waiting else f"{battle}."
    if table.conceded_by:
        return _("%s forfeited.") % table.conceded_by
    if not table.opponent and table.batch_id:
        return _("A bye.")
    if not table.opponent:
        return _("A bye, scored when the %s closes.") % campaign.game_format.labels.cycle
    return "" if table.is_open else _("Not reported.")


@register.simple_tag
def why_no_draw(campaign: Campaign) -> str:
    if not campaign.cycle:
        return _("The first draw is made at the start.")
    if campaign.is_under_way:
        return _("The draw is made as soon as the last reports are settled.")
    return _("Nobody was drawn.")


@register.simple_tag
def last_reading(link: Link) -> str:
    if link.is_due:
        return _("It is about to be read.")
    if link.sync and link.sync.read_at:
        return _("Last read on %s.") % _when(link.sync.read_at, "j F, H:i")
    return "" if link.can_be_read else _("It has no export, so the figures are typed in.")


@register.filter
def table_number(table: Challenge) -> str:
    return str(table.table) if table.opponent else "–"
