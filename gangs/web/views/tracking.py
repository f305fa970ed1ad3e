"""Typing in a summary gang's roster, and going back to a summary."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from battles.queries import imports
from battles.services import tracking
from campaigns.permissions import Viewer
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import action, campaign_view, redirect_saying, show
from gangs.models import Gang
from gangs.web.forms.imports import FighterForm, StashForm, terms
from gangs.web.views.import_previews import PreviewPage
from rules.errors import Invalid


@campaign_view
def type_roster(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    """Fighters are keyed by position and name, so a form sent twice has its effect once."""
    viewer.require_acting_for(gang)
    if gang.has_roster:
        return redirect(gang)
    tracking.require_can_switch(viewer, gang)
    campaign, data, button = viewer.campaign, request.POST, request.POST.get("do")
    fighters, stash = imports.draft_of(campaign, gang)
    places = {f"{n}-{each.name}": n for n, each in enumerate(fighters)}
    place = places.get(data.get("remove") or request.GET.get("fighter", ""))
    known = None if place is None else fighters[place]
    form = FighterForm(
        data if button == "fighter" else None, terms(campaign).characteristics, known
    )
    stash_form = StashForm(
        data if button in ("stash", "complete") else None, initial={"stash": stash}
    )
    if form.is_valid() or stash_form.is_valid() or "remove" in data:
        if stash_form.is_bound:
            stash = stash_form.cleaned_data["stash"]
        elif place is not None:
            fighters[place : place + 1] = [form.fighter()] if form.is_bound else []
        elif form.is_bound and form.fighter() not in fighters:
            fighters.append(form.fighter())
        tracking.save_draft(viewer, gang, fighters, stash)
        if button != "complete":
            return redirect("type-roster", gang.pk)
        tracking.keep_roster(viewer, gang, fighters, stash)
        return redirect_saying(
            request, _("Turfbook now keeps the roster of %(gang)s.") % {"gang": gang}, gang
        )
    try:
        shown = PreviewPage(
            viewer, imports.preview_import(viewer, tracking.typed(gang, fighters, stash), gang)
        )
    except Invalid as refusal:
        shown = None
        if fighters:
            messages.error(request, refusal.message)
    return show(
        request,
        viewer,
        "gangs/imports/typing.html",
        gang=gang,
        form=form,
        stash_form=stash_form,
        known=known,
        fighters=list(zip(places, fighters, strict=True)),
        total=shown.import_preview.resolution[gang.key].rating if shown else 0,
        preview=shown,
        types=campaign.game_format.require_roster_importer().fighter_types(
            campaign.rules, gang.house
        ),
    )


@action
def keep_summary(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    confirm_then(
        request,
        viewer,
        partial(tracking.keep_summary, gang=gang),
        _("Archive the roster of %(gang)s") % {"gang": gang},
        undoing=_("Its fighters can be brought back."),
    )
    return _("Turfbook now keeps only the figures of %(gang)s.") % {"gang": gang}
