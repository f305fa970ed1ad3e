"""The arbitrator's page for changing a gang's figures and places by hand."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.db.models import Q
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from campaigns.models import Campaign
from campaigns.permissions import Viewer
from campaigns.queries import maps
from campaigns.services import adjustments
from campaigns.web.confirming import confirm_then
from campaigns.web.pages import campaign_view, redirect_saying, refusals_on, show
from gangs.models import Gang, Holding
from gangs.web.forms.gangs import AdjustForm, GrantForm, MoveForm, set_choices
from rules.data.tables import on_offer
from rules.engine.state import TERRITORY
from rules.errors import Invalid

FORMS = {"figure": AdjustForm, "grant": GrantForm, "move": MoveForm}


@campaign_view
def adjust(request: HttpRequest, viewer: Viewer, gang: Gang) -> HttpResponse:
    viewer.require_arbitrator()
    campaign, button = viewer.campaign, request.POST.get("do", "")
    places = campaign.holdings.filter(Q(gang=gang) | Q(gang=None), kind=TERRITORY, in_play=True)
    held = {str(place.pk): place for place in places}
    takers = campaign.gangs.filter(retired=False)
    if all(place.gang_id for place in held.values()):
        takers = takers.exclude(pk=gang.pk)
    gangs = {str(other.pk): other for other in takers}
    forms = {
        name: kind(request.POST if button == name else None, prefix=name)
        for name, kind in FORMS.items()
    }
    _offer_choices(forms, campaign, gang, held, gangs)
    if (form := forms.get(button)) and form.is_valid():
        cleaned, token = form.cleaned_data, request.POST.get("token", "")
        # After the Back button, the same form may bring another adjustment.
        token = token and f"{token} {cleaned}"
        title, undoing = _("Adjust %(gang)s") % {"gang": gang}, _("You can undo it from the log.")
        with refusals_on(form):
            act = partial(_act(button, cleaned, gang, held, gangs), token=token)
            confirm_then(request, viewer, act, title, undoing=undoing, only_if_grave=True)
            return redirect_saying(request, _("It is in the books."), gang)
    return show(request, viewer, "gangs/adjust.html", gang=gang, forms=forms, held=held)


def _offer_choices(
    forms: Mapping[str, Form],
    campaign: Campaign,
    gang: Gang,
    held: Mapping[str, Holding],
    gangs: Mapping[str, Gang],
) -> None:
    for name in ("grant", "move"):
        forms[name].fields["territory"].label = campaign.game_format.labels.territory.capitalize()
    rules = campaign.rules
    counters = [c for c in rules.counters if gang.state[c.slug] or not c.hidden]
    set_choices(forms["figure"], "counter", [(c.slug, c.name) for c in counters if not c.derived])
    set_choices(
        forms["grant"], "territory", [(t.slug, t.name) for t in on_offer(rules.territories)]
    )
    teams = {zone.key: zone.name for zone in campaign.zones.all()}
    called = maps.place_names(campaign)
    names = [
        (
            pk,
            called[p.key]
            + ("" if p.gang_id else f" ({teams.get(p.fields.get('team'), 'neutral')})"),
        )
        for pk, p in held.items()
    ]
    set_choices(forms["move"], "territory", names)
    fates = [("neutral", _("It becomes neutral")), ("destroy", _("It is destroyed"))]
    set_choices(
        forms["move"],
        "fate",
        fates + [(pk, _("It goes to %(gang)s") % {"gang": g}) for pk, g in gangs.items()],
    )


def _act(
    button: str,
    cleaned: Mapping[str, Any],
    gang: Gang,
    held: Mapping[str, Holding],
    gangs: Mapping[str, Gang],
) -> partial[None]:
    if button == "figure":
        return partial(adjustments.adjust, gang=gang, **cleaned)
    place, reason = cleaned["territory"], cleaned["reason"]
    if button == "grant":
        return partial(adjustments.grant_territory, gang=gang, slug=place, reason=reason)
    to, destroy = gangs.get(cleaned["fate"]), cleaned["fate"] == "destroy"
    if not destroy and to == held[place].gang and (to or not held[place].fields.get("team")):
        raise Invalid(_("That is where it is already."), "fate")
    return partial(
        adjustments.move_territory, place=held[place], to=to, reason=reason, destroy=destroy
    )
