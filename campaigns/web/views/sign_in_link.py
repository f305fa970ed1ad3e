from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from campaigns.accounts import addresses, sign_in_links
from campaigns.accounts.signals import CAME_BY_LINK
from campaigns.web.pages import posted, redirect_saying


class NewPasswordForm(forms.Form):
    new_password = forms.CharField(
        label=gettext_lazy("New password (optional)"),
        help_text=gettext_lazy("Choose one if you have none, or have forgotten yours."),
        required=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@never_cache
@sensitive_post_parameters()
def sign_in_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, since chat apps and mail scanners fetch what they see."""
    form = NewPasswordForm(posted(request))
    password = form.cleaned_data["new_password"] if form.is_valid() else ""
    if form.is_valid() and (user := sign_in_links.use_link(token, password)):
        get_adapter(request).login(request, user)
        request.session[CAME_BY_LINK] = not password and not addresses.is_confirmed(user)
        return redirect_saying(
            request,
            gettext("You are signed in. The link is now used up."),
            "home" if user.has_usable_password() else "account",
        )
    account = sign_in_links.account_of(token)
    is_confirmed = account and addresses.is_confirmed(account)
    context = {"account": account, "form": form, "is_confirmed": is_confirmed}
    return render(request, "account/sign_in_link.html", context, status=200 if account else 410)
