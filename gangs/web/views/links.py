"""Linking gangs to their roster tools."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from campaigns.links import linking, status
from campaigns.models import Sync
from campaigns.permissions import Viewer
from campaigns.web.pages import (
    action,
    campaign_view,
    number,
    posted,
    redirect_saying,
    refusals_on,
    show,
)
from gangs.models import Gang
from rules.errors import Invalid
from rules.imports.linked import LISTED


class AddressForm(forms.Form):
    url = forms.CharField(
        label=gettext_lazy("Address"),
        max_length=1000,
        widget=forms.TextInput({"inputmode": "url", "autocapitalize": "none"}),
        help_text=gettext_lazy("Open its page in the roster tool, and copy the whole address."),
    )


@campaign_view
def link_page(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    linking.require_may_link(viewer, gang)
    link = status.link_of(viewer.campaign, gang)
    form = AddressForm(posted(request), initial={"url": str(link.address) if link else ""})
    if form.is_valid():
        with refusals_on(form):
            linking.link_gang(viewer, gang, form.cleaned_data["url"])
            return redirect_saying(request, _("%(gang)s are linked.") % {"gang": gang}, gang)
    return show(request, viewer, "gangs/links/link.html", gang=gang, link=link, form=form)


@campaign_view
def fetch_page(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    member, form = viewer.require_member(), AddressForm(posted(request))
    linking.require_links(viewer.campaign)
    if form.is_valid():
        with refusals_on(form):
            linking.request_gangs(viewer, form.cleaned_data["url"], "mine" in request.GET)
            return redirect(request.get_full_path())
    sync = Sync.objects.filter(member=member).first()
    links = [each for each in status.all_links(viewer.campaign) if viewer.acts_for(each.gang)]
    return show(request, viewer, "gangs/links/fetch.html", form=form, sync=sync, links=links)


@campaign_view
def before_close(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Where an arbitrator waits for the readings that closing a Cycle by hand has asked for."""
    viewer.require_arbitrator()
    links = [each for each in status.all_links(viewer.campaign) if each.can_be_read]
    if not (links and viewer.campaign.is_under_way):
        return redirect("dashboard", viewer.campaign.pk)
    due = sum(each.is_due for each in links)
    return show(request, viewer, "gangs/links/before_close.html", links=links, due=due)


@action
def unlink(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    linking.unlink_gang(viewer, gang)
    return _("Turfbook keeps the purse of %(gang)s again.") % {"gang": gang}


@action
def sync_gang(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    linking.request_reading(viewer, gang)
    return ""


@action
def sync_all(request: HttpRequest, viewer: Viewer) -> str:
    linking.request_all_readings(viewer)
    return _("The rosters will be read over the next few minutes.")


@action
def tick_off(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    viewer.require_acting_for(gang)
    form = forms.Form(request.POST)
    form.fields = {name: forms.IntegerField() for name in ("number", *LISTED)}
    if not form.is_valid():
        raise Invalid(_("That is not the list that was shown."))
    linking.tick_off(viewer, gang, **form.cleaned_data)
    return _("It is ticked off. The purse here follows when the roster is next read or updated.")


@action
def accept_growth(request: HttpRequest, viewer: Viewer, gang: Gang) -> str:
    amount, reason = number(request, "amount") or 0, request.POST.get("reason", "")
    linking.accept_growth(viewer, gang, amount, reason)
    return _("It is in the books.")
