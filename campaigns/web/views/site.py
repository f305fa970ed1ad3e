"""Pages that belong to no campaign."""

from typing import cast

from allauth.account.adapter import get_adapter
from django import forms
from django.conf import settings
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from battles.simulator.demo import DEMO_ACCOUNTS
from campaigns.accounts import erasure
from campaigns.accounts.personal_data import personal_data
from campaigns.accounts.sign_up import sign_up_policy
from campaigns.models import Campaign, Member
from campaigns.queries.health import SiteHealth
from campaigns.services import users
from campaigns.web.campaign_files import attachment
from campaigns.web.forms.common import NameForm
from campaigns.web.pages import posted, redirect_saying


def home(request: HttpRequest) -> HttpResponse:
    own = Member.objects.active().filter(user=request.user.pk)
    public = Campaign.objects.filter(visibility=Campaign.Visibility.PUBLIC)
    context = {
        "memberships": own.select_related("campaign").order_by("-campaign"),
        "public": public.exclude(pk__in=own.values("campaign")).order_by("-pk")[:10],
        "sign_up": sign_up_policy(),
        "demo": DEMO_ACCOUNTS if settings.DEMO else (),
    }
    return render(request, "home.html", context)


def healthz(request: HttpRequest) -> HttpResponse:
    """It says only that pages can be served."""
    try:
        Campaign.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is not ready.\n", "text/plain", 503)
    return HttpResponse("ok\n", "text/plain")


@require_safe
@never_cache
def statusz(request: HttpRequest) -> HttpResponse:
    """Anyone may ask, so it names the checks that fail and gives no details."""
    try:
        failing = sorted({problem.check for problem in SiteHealth().problems})
    except DatabaseError:
        failing = ["database"]
    return JsonResponse({"ok": not failing, "failing": failing}, status=503 if failing else 200)


@require_POST
def demo_sign_in(request: HttpRequest, role: str) -> HttpResponse:
    if not settings.DEMO or role not in DEMO_ACCOUNTS:
        raise Http404
    user = get_object_or_404(User, email=DEMO_ACCOUNTS[role])
    get_adapter(request).login(request, user)
    member = user.memberships.active().first()
    return redirect(member.campaign if member else "home")


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, doing = cast(User, request.user), request.POST.get("do")
    form = NameForm(posted(request) if doing == "name" else None, initial={"name": user.first_name})
    token = None
    if form.is_valid():
        form.signup(request, user)
        return redirect_saying(request, gettext("Your name is saved."), "account")
    if doing == "token":
        token = users.issue_token(user, request.POST.get("label", "")[:60])
    if doing == "revoke" and (token_id := request.POST.get("token", "")).isdecimal():
        users.revoke_token(user, int(token_id[:18]))
        return redirect_saying(request, gettext("That token no longer works."), "account")
    context = {
        "form": form,
        "token": token,
        "tokens": user.api_tokens.order_by("pk"),
        "entries": user.owner_log.select_related("actor", "account")[:10],
    }
    return render(request, "account.html", context)


@login_required
def account_data(request: HttpRequest) -> HttpResponse:
    content = personal_data(cast(User, request.user))
    return attachment(content, "application/json", "my turfbook data", "json")


class DeleteAccountForm(forms.Form):
    email = forms.CharField(
        label=gettext_lazy("Type your email address to confirm"),
        widget=forms.EmailInput({"autocomplete": "off"}),
    )


@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    user, form = cast(User, request.user), DeleteAccountForm(posted(request))
    form.fields["email"].required = bool(user.email)
    if form.is_valid():
        if settings.DEMO and user.email in DEMO_ACCOUNTS.values():
            form.add_error(None, gettext("The demo needs this account."))
        elif form.cleaned_data["email"].lower() != user.email.lower():
            form.add_error("email", gettext("You sign in as %(email)s.") % {"email": user.email})
        else:
            erasure.delete_account(user)
            logout(request)
            return redirect_saying(request, gettext("Your account is deleted."), "home")
    context = {"form": form, "effects": erasure.effects_of_leaving(user), "former": erasure.FORMER}
    return render(request, "delete_account.html", context)
