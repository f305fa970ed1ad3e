"""Correcting an approved battle, and asking for that."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from battles.models import Battle
from battles.services import correcting
from battles.web.forms.correction import CorrectionForm, as_entered
from campaigns.locating import fog_safe
from campaigns.permissions import Viewer
from campaigns.web.pages import action, campaign_view, number, redirect_saying, show
from rules.errors import Conflict, Invalid


@campaign_view
def correct(request: HttpRequest, viewer: Viewer, battle: Battle) -> HttpResponse:
    viewer.require_arbitrator()
    correcting.require_approved(battle)
    sending = request.POST.get("do") == "send"
    data = request.POST if request.method == "POST" else as_entered(viewer, battle)
    form = CorrectionForm(viewer, data, battle)
    if sending and not form.errors:
        try:
            is_changed = correcting.correct_battle(
                viewer,
                battle,
                form.cleaned,
                data.get("reason", ""),
                form.later,
                number(request, "version"),
                data.get("digest", ""),
            )
            done = _("Corrected.") if is_changed else _("The battle already says that.")
            return redirect_saying(request, done, battle)
        except (Invalid, Conflict) as refusal:
            # A refusal keeps the dice that it rolled, and the preview must show them.
            form = CorrectionForm(viewer, data, battle)
            if not (refusal.field == "later" and form.errors):
                form.errors = list(dict.fromkeys([*form.errors, refusal.message]))
    context = {"form": form, "refused": sending, "must_explain": True}
    return show(request, viewer, "battles/correct.html", **context)


@action
@fog_safe
def ask(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    correcting.ask_for_correction(viewer, battle, request.POST.get("reason", ""))
    return _("The arbitrators have your request.")


@action
def decline(request: HttpRequest, viewer: Viewer, battle: Battle) -> str:
    correcting.decline_correction(viewer, battle, request.POST.get("reason", ""))
    return _("The battle stays as it is.")
