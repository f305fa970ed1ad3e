"""The inbox, a person's preferences, and the pages that mail and calendars open."""

from typing import cast

from django import forms
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.signing import BadSignature
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from campaigns.locating import fog_safe
from campaigns.models import Notice, Preferences
from campaigns.notices import notifying, preferences
from campaigns.notices.calendar_feed import feed, feed_address
from campaigns.notices.inbox import inbox
from campaigns.notices.needs.finding import Needs
from campaigns.notices.nudges import read_link
from campaigns.permissions import Viewer
from campaigns.web.pages import campaign_view, posted, redirect_saying
from rules.errors import Refusal


class PreferencesForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label=gettext_lazy("Email me about"),
        choices=Notice.Kind.choices,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    pace = forms.ChoiceField(
        label=gettext_lazy("How soon?"),
        choices=Preferences.Pace.choices,
        widget=forms.RadioSelect,
        help_text=gettext_lazy("Gathered mail waits for two quiet hours, and for six at most."),
    )


@login_required
@require_safe
def inbox_page(request: HttpRequest) -> HttpResponse:
    needs = inbox(cast(User, request.user))
    return render(request, "notices/inbox.html", {"needs": needs, "inbox_count": len(needs)})


@require_POST
@campaign_view
@fog_safe
def answer(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    key, stamp = request.POST.get("key", ""), request.POST.get("stamp", "")
    return redirect_saying(request, notifying.answer(viewer, key, stamp), "inbox")


@login_required
@never_cache
def preferences_page(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    chosen = preferences.preferences_of(user)
    kinds = [] if chosen.by_email is False else chosen.kinds
    form = PreferencesForm(posted(request), initial={"kinds": kinds, "pace": chosen.pace})
    if form.is_valid():
        preferences.choose(user, True, **form.cleaned_data)
        return redirect_saying(request, gettext("Your choices are saved."), "preferences")
    stopped = user.memberships.active().filter(subscribed=False)
    address = feed_address(chosen)
    context = {
        "form": form,
        "silent": [member.campaign for member in stopped.select_related("campaign")]
        if chosen.by_email is None
        else (),
        "feed": address,
        "webcal": address and f"webcal:{address.partition(':')[2]}",
    }
    return render(request, "notices/preferences.html", context)


@require_POST
@login_required
def change_calendar(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    if "revoke" in request.POST:
        preferences.revoke_calendar(user)
        return redirect_saying(request, gettext("That address no longer works."), "preferences")
    preferences.renew_calendar(user)
    return redirect_saying(
        request, gettext("Your calendar has a new address. No other works."), "preferences"
    )


@require_safe
@never_cache
def calendar(request: HttpRequest, feed_code: str) -> HttpResponse:
    owner = get_object_or_404(Preferences, calendar_code=feed_code, user__is_active=True).user
    return HttpResponse(feed(owner), "text/calendar; charset=utf-8")


@csrf_exempt
def stop_nudges(request: HttpRequest, stop_code: str) -> HttpResponse:
    """RFC 8058: a mail client posts here with no cookie. Fetching the page changes nothing."""
    chosen = get_object_or_404(Preferences, unsubscribe_code=stop_code)
    if request.method == "POST":
        chosen = preferences.choose(chosen.user, by_email="again" in request.POST)
    return render(request, "notices/stop.html", {"stopped": chosen.by_email is False})


@csrf_exempt
@never_cache
def tap(request: HttpRequest, signed: str) -> HttpResponse:
    """The link is the only credential, so no cookie is needed and nobody is signed in by it."""
    context: dict[str, object]
    try:
        member, key, stamp = read_link(signed)
        if request.method == "POST":
            context = {"done": notifying.answer(Viewer(member.campaign, member.user), key, stamp)}
        else:
            context = {"need": Needs(member.campaign, member).require(key, stamp)}
    except BadSignature:
        raise Http404 from None
    except Refusal as refusal:
        return render(request, "notices/tap.html", {"refusal": refusal.message}, status=410)
    return render(request, "notices/tap.html", context)
