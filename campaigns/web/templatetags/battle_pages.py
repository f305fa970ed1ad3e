"""The words, classes and conditions that the pages of battles and turns choose between."""

from collections.abc import Iterable, Mapping

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.models import Challenge, Side
from battles.queries import silence
from battles.queries.battles import why_unable
from battles.queries.boards import BoardView
from battles.queries.challenges import dropouts
from battles.web.board_drawing import Cell, Token
from battles.web.forms.questions import DieField
from campaigns.models import Campaign, Picture
from campaigns.newsletter.pieces import signed
from campaigns.permissions import Viewer
from campaigns.queries.lineage import sequel_of
from campaigns.services.founding import require_may_found
from campaigns.services.sequels import require_ready_for_sequel
from gangs.models import Batch, Gang
from rules.engine.effects import Add, Remove
from rules.engine.state import MARK
from rules.errors import why_not

register = template.Library()
register.filter(sequel_of)


@register.filter
def any_typed(dice: Iterable[DieField]) -> bool:
    return any(die.value for die in dice)


@register.filter
def dice_hint(die: DieField) -> str:
    dice = die.roll.dice
    hint = ngettext("%(count)s die, 1 to %(sides)s", "%(count)s dice, 1 to %(sides)s", dice.count)
    return hint % {"count": dice.count, "sides": dice.sides}


@register.filter
def trend(change: int) -> str:
    if not change:
        return ""
    return "up" if change > 0 else "down"


@register.filter
def why(steps: Mapping[str, int]) -> SafeString:
    reasons = ", ".join(f"{reason} {signed(amount)}" for reason, amount in steps.items())
    return format_html('<span class="why">: {}</span>', reasons)


@register.simple_tag
def holding_change(campaign: Campaign, gang: Gang | None, effect: Add | Remove) -> str:
    name = effect.holding.name
    # A mark may be a debt, which is no gain.
    if campaign.game_format.turns or (gang and effect.holding.kind == MARK):
        return name
    if gang and isinstance(effect, Add):
        return format_html(_('<span class="up">Gains</span> {name}'), name=name)
    if gang:
        return format_html(_('<span class="down">Loses</span> {name}'), name=name)
    return name if isinstance(effect, Add) else _("Out of play: %(name)s") % {"name": name}


@register.simple_tag(takes_context=True)
def tells(context: template.RequestContext, side: object) -> str:
    """For a form that confirms a report. Once it is on the screen, its player has been told."""
    if not (isinstance(side, Side) and side.gang.player_id == context.request.user.pk):
        return ""
    address = reverse("report-seen", args=[side.battle_id])
    marks = format_html('data-seen="{}" data-version="{}"', address, side.battle.version)
    return marks if silence.is_untold(side) else ""


@register.filter
def challenge_status(challenge: Challenge) -> str:
    if challenge.is_open and not challenge.is_issued:
        return _("To be fought")
    if not challenge.conceded_by:
        return challenge.get_state_display()
    if challenge.state == Challenge.State.DECLINED:
        return _("Declined by %(gang)s") % {"gang": challenge.conceded_by}
    return _("Forfeited by %(gang)s") % {"gang": challenge.conceded_by}


@register.filter
def may_report(viewer: Viewer) -> bool:
    """From a blank form. A refereed turn's battles are reported from their own pages."""
    campaign = viewer.campaign
    if not (viewer.member and campaign.cycle and campaign.game_format.draws.allows_challenges):
        return False
    if viewer.arbitrates:
        return True
    return any(can_fight(gang, campaign) for gang in viewer.own_gangs) or bool(dropouts(viewer))


@register.filter
def may_found(viewer: Viewer, kind: str) -> bool:
    """A gang that is `mine`, `unclaimed` or `arbitrated`."""
    return not why_not(require_may_found, viewer, kind == "mine", kind == "arbitrated")


@register.filter
def is_ready_for_sequel(campaign: Campaign) -> bool:
    return not why_not(require_ready_for_sequel, campaign)


@register.filter
def can_fight(gang: Gang | None, campaign: Campaign) -> bool:
    return gang is not None and not why_unable(campaign, gang)


@register.filter
def may_undo(viewer: Viewer, batch: Batch) -> bool:
    return viewer.arbitrates and batch.can_be_undone and not hasattr(batch, "undone_by")


@register.filter
def may_remove(viewer: Viewer, photo: Picture) -> bool:
    return viewer.acts_for(photo.gang) if photo.gang else viewer.arbitrates


@register.filter
def square_classes(cell: Cell) -> str:
    classes = ["square"]
    if cell.square.picture:
        classes.append("landmark")
    if cell.holder:
        classes += ["held", f"of-{cell.holder.colour}"]
    if cell.has_battle:
        classes.append("fought")
    return " ".join(classes)


@register.filter
def token_class(token: Token, board_view: BoardView) -> str:
    if token.is_hearsay:
        return "hearsay"
    return "idle" if token.is_idle and not board_view.progress.done else ""
