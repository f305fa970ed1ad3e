"""The grid of an evening's results."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from battles.club_night import results
from battles.models import Battle
from battles.services.reporting import keep_draft
from battles.web.forms import questions
from battles.web.forms.drafts import sent_or_draft
from battles.web.forms.results import Grid
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, show
from rules.errors import Conflict, Invalid

GRID = "results"


@campaign_view
def grid(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, is_sending = viewer.campaign, request.POST.get("do") == "send"
    if not campaign.cycle:
        raise Conflict(_("Battles can be reported once the campaign has started."))
    token = questions.sending_token(request.POST)
    if is_sending and (sent := results.sent_with(campaign, token)):
        return _done(request, viewer, sent, 0)
    data, is_draft = sent_or_draft(request, viewer, GRID)
    if is_draft and results.sent_with(campaign, questions.page_token(data)):
        # A last preview was kept just as the grid was sent.
        data, is_draft = QueryDict(), False
    form = Grid(viewer, data)
    if is_sending and form.has_lost_a_row:
        form.errors.append(_("Nothing is entered yet. Check the rest, and send it again."))
    elif is_sending and not form.faults:
        approving, shown = form.evening.approving, data.get("digest", "")
        try:
            entered = results.enter(viewer, form.entries, approving, token, shown)
            return _done(request, viewer, entered, len(approving))
        except results.RowRefused as refusal:
            form.filled[refusal.row].errors.append(refusal.message)
        except (Invalid, Conflict) as refusal:
            form.errors.append(refusal.message)
    context = {"form": form, "draft": is_draft and form.filled, "is_refused": is_sending}
    return show(request, viewer, "club_night/results.html", most=results.MOST_ROWS, **context)


def _done(request: HttpRequest, viewer: Viewer, entered: list[Battle], also: int) -> HttpResponse:
    keep_draft(viewer, GRID, "")
    own = viewer.campaign.battles.filter(pk__in=[b.pk for b in entered], stage__in=Battle.WAITING)
    waiting = list(own)
    if count := len(entered) - len(waiting) + also:
        words = ngettext("%d result is in the books.", "%d results are in the books.", count)
        messages.success(request, words % count)
    for battle in waiting:
        text = _("%(battle)s: it is your own battle, so it waits for your opponent to confirm it.")
        if any(gang.player_id is None for gang in battle.gangs):
            text += " " + _("On the dashboard, you can confirm for a gang that has no player.")
        messages.info(request, text % {"battle": battle})
    return redirect("battles", viewer.campaign.pk)
