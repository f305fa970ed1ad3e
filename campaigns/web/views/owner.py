"""The pages of the site's owner."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.accounts import directory, moderation, owners, site_mail
from campaigns.accounts.sign_up import SignUp, set_sign_up_policy, sign_up_policy
from campaigns.models import Message, OwnerLogEntry
from campaigns.queries.health import SiteHealth
from campaigns.web.confirming import ask_first
from campaigns.web.pages import (
    Interrupted,
    View,
    came_from,
    page_of,
    posted,
    redirect_saying,
    refusals_on,
)
from rules.errors import Forbidden, Invalid, Refusal

FAILURES_SHOWN = 20


class SignUpForm(forms.Form):
    policy = forms.TypedChoiceField(
        label=gettext_lazy("Who may sign up?"),
        choices=SignUp.choices,
        coerce=SignUp,
        widget=forms.RadioSelect,
        help_text=gettext_lazy("When it is closed, invitations work only for existing accounts."),
    )


class AddressForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("The right address"), max_length=254)


class SearchForm(forms.Form):
    q = forms.CharField(label=gettext_lazy("Search"), required=False, widget=forms.SearchInput)

    @property
    def text(self) -> str:
        return self.cleaned_data["q"] if self.is_valid() else ""


def owner_only(view: View) -> View:
    """Call the view with the owner, and show a refusal on the page that led to it."""

    @never_cache
    @login_required
    @wraps(view)
    def wrapper(request: HttpRequest, **ids: Any) -> HttpResponseBase:
        owner = cast(User, request.user)
        try:
            owners.require_owner(owner)
            return view(request, owner, **ids)
        except Interrupted as interruption:
            return interruption.page
        except Forbidden as error:
            raise PermissionDenied(error.message) from None
        except Refusal as refusal:
            messages.error(request, refusal.message)
            return redirect(came_from(request) or "owner")

    return wrapper


@owner_only
@require_safe
def overview(request: HttpRequest, owner: User) -> HttpResponse:
    failures = site_mail.failed_mail()
    context = {
        "health": SiteHealth(),
        # Not the subject or the text, which may hold a code or a campaign's secrets.
        "failures": failures.values("recipient", "error", "state", "key")[:FAILURES_SHOWN],
        "failure_count": failures.count(),
        "form": SignUpForm(initial={"policy": sign_up_policy()}),
    }
    return render(request, "owner/overview.html", context)


@owner_only
@require_POST
def change_sign_up(request: HttpRequest, owner: User) -> HttpResponse:
    form = SignUpForm(request.POST)
    if not form.is_valid():
        raise Invalid(gettext("Choose who may sign up."))
    set_sign_up_policy(owner, form.cleaned_data["policy"])
    return redirect_saying(request, gettext("Your choice is saved."), "owner")


@owner_only
@require_POST
def test_mail(request: HttpRequest, owner: User) -> HttpResponse:
    mail = site_mail.send_test_mail(owner)
    if mail.error:
        messages.error(request, gettext("The test mail failed: %(error)s") % {"error": mail.error})
    elif mail.state != Message.State.SENT:
        messages.info(request, gettext("The test mail is waiting in the outbox."))
    elif settings.MAIL_IS_SENT:
        text = gettext("The mail server took the test mail for %(email)s.")
        messages.success(request, text % {"email": mail.recipient})
    else:
        messages.info(request, gettext("Nothing was sent. The test mail is kept as a file."))
    return redirect("owner")


@owner_only
@require_POST
def failed_mail(request: HttpRequest, owner: User) -> HttpResponse:
    if "dismiss" in request.POST:
        site_mail.dismiss_mail(owner)
        return redirect_saying(
            request, gettext("The mail that was given up is dismissed."), "owner"
        )
    site_mail.retry_mail(owner)
    return redirect_saying(
        request, gettext("The mail will be tried again, except expired codes."), "owner"
    )


@owner_only
@require_safe
def account_list(request: HttpRequest, owner: User) -> HttpResponse:
    search = SearchForm(request.GET)
    page = page_of(request, directory.all_accounts(search.text))
    return render(request, "owner/accounts.html", {"search": search, "page": page})


@owner_only
def account_page(request: HttpRequest, owner: User, account: int) -> HttpResponse:
    user, doing = get_object_or_404(directory.all_accounts(), pk=account), request.POST.get("do")
    form = AddressForm(
        posted(request) if doing == "address" else None, initial={"email": user.email}
    )
    if form.is_valid():
        with refusals_on(form):
            moderation.correct_address(owner, user, form.cleaned_data["email"])
            return redirect_saying(request, gettext("The address is corrected."), request.path)
    buttons: dict[str | None, tuple[Callable[[User, User], None], str]] = {
        "suspend": (moderation.suspend, gettext("The account is suspended.")),
        "reinstate": (moderation.reinstate, gettext("The suspension is lifted.")),
        "reset": (moderation.reset_access, gettext("The account's access is reset.")),
    }
    if doing == "reset":
        moderation.require_managing(owner, user)
        ask_first(
            request,
            gettext("Reset the access of %(email)s") % {"email": user.email},
            gettext("Every way into this account is removed, but for a code sent to its address."),
            gettext("This cannot be undone."),
        )
    if doing in buttons:
        act, done = buttons[doing]
        act(owner, user)
        return redirect_saying(request, done, request.path)
    if doing == "remove":
        _require_confirmed(request)
        moderation.remove_account(owner, user)
        return redirect_saying(request, gettext("The account is removed."), "owner-accounts")
    memberships = user.memberships.active()
    context = {
        "link": moderation.make_sign_in_link(owner, user) if doing == "link" else "",
        "account": user,
        "form": form,
        "memberships": memberships.select_related("campaign").order_by("-campaign"),
        "solo_campaigns": moderation.solo_campaigns(user),
        "removal_blocked": moderation.account_removal_blocked(user),
        "entries": user.owner_log.select_related("actor", "account")[:10],
    }
    return render(request, "owner/account.html", context)


@owner_only
@require_safe
def campaign_list(request: HttpRequest, owner: User) -> HttpResponse:
    search = SearchForm(request.GET)
    page = page_of(request, directory.all_campaigns(search.text))
    return render(request, "owner/campaigns.html", {"search": search, "page": page})


@owner_only
def campaign_page(request: HttpRequest, owner: User, campaign: int) -> HttpResponse:
    found = get_object_or_404(directory.all_campaigns(), pk=campaign)
    if request.POST.get("do") == "remove":
        _require_confirmed(request)
        moderation.remove_campaign(owner, found)
        return redirect_saying(request, gettext("The campaign is removed."), "owner-campaigns")
    members = found.members.active()
    context = {
        # Under the name `campaign`, the layout would draw a member's tabs.
        "listed": found,
        "members": members.select_related("user").order_by("role", "pk"),
        "removal_blocked": moderation.campaign_removal_blocked(found),
    }
    return render(request, "owner/campaign.html", context)


def _require_confirmed(request: HttpRequest) -> None:
    if "confirmed" not in request.POST:
        raise Invalid(gettext("Tick the box to confirm. Nothing was removed."))


@owner_only
@require_safe
def log(request: HttpRequest, owner: User) -> HttpResponse:
    page = page_of(request, OwnerLogEntry.objects.select_related("actor", "account"))
    return render(request, "owner/log.html", {"page": page})
