import uuid
from datetime import timedelta
from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.stages import EmailVerificationStage
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.urls import Resolver404, resolve, reverse

from campaigns import rate_limits
from campaigns.accounts.sign_up import SignUp, sign_up_policy
from campaigns.delivery import outbox
from campaigns.models import Message
from campaigns.queries.invitations import invited_to
from campaigns.rate_limits import limit_code_guesses
from campaigns.services import users
from gangs import clock
from rules.errors import Invalid

LAST_MAIL = "last_account_mail"
"""The session's key for the mail that this visitor is waiting for."""

# Signing in or out needs no announcement, and the code's page says what became of the mail.
UNWANTED_MESSAGES = {
    f"account/messages/{name}.txt"
    for name in ("logged_in", "logged_out", "login_code_sent", "email_confirmation_sent")
}


def display_name(user: User) -> str:
    return user.first_name or user.email


def _may_sign_up(request: HttpRequest, next_page: str | None) -> bool:
    """An invitation is its link, which is the page that signing up will return to."""
    policy = sign_up_policy()
    if policy != SignUp.INVITED:
        return policy == SignUp.OPEN
    try:
        page = resolve(next_page or "/")
        if page.url_name == "join":
            with limit_code_guesses(request):
                invited_to(page.kwargs["code"])
    except (Resolver404, Invalid):
        return False
    return page.url_name == "join"


def _account(credentials: dict[str, Any]) -> str:
    return str(credentials.get("email", "")).lower()


class ConfirmNewAccountStage(EmailVerificationStage):  # type: ignore[misc]
    """An account that was in use before the site had mail keeps working with its password."""

    def handle(self) -> Any:
        if self.login.user and not users.is_unfinished_sign_up(self.login.user):
            return None, True
        return super().handle()


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def get_login_stages(self) -> list[str]:
        return [
            "allauth.account.stages.LoginByCodeStage",
            "campaigns.accounts.adapters.ConfirmNewAccountStage",
        ]

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return _may_sign_up(request, request.POST.get("next") or request.GET.get("next"))

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        rate_limits.WRONG_PASSWORDS.check(_account(credentials))

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        rate_limits.WRONG_PASSWORDS.count(_account(credentials))

    def populate_username(self, request: HttpRequest, user: User) -> None:
        user.username = user.username or uuid.uuid4().hex

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Someone is waiting for a code, so try at once. The outbox retries if that fails."""
        rate_limits.CODES.spend(email.lower())
        site = {"name": "Turfbook", "domain": self.request.get_host()}
        context = {"request": self.request, "email": email, "current_site": site, **context}
        mail = self.render_mail(template_prefix, email, context)
        message = Message.objects.create(
            key=f"account:{uuid.uuid4().hex}",
            recipient=email,
            subject=mail.subject,
            text=mail.body,
            expires_at=clock.now() + timedelta(seconds=settings.ACCOUNT_LOGIN_BY_CODE_TIMEOUT),
        )
        self.request.session[LAST_MAIL] = message.key
        transaction.on_commit(partial(outbox.hurry, message.pk))

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        template = args[2] if len(args) > 2 else kwargs.get("message_template", "")
        if template not in UNWANTED_MESSAGES:
            super().add_message(*args, **kwargs)


class DiscordAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, login: SocialLogin) -> bool:
        return _may_sign_up(request, login.state.get("next"))

    def populate_user(self, request: HttpRequest, login: SocialLogin, data: dict[str, Any]) -> Any:
        """A username here is random and unseen, and the name is asked for on the sign-up form."""
        return super().populate_user(request, login, {"email": data.get("email")})

    def get_signup_form_initial_data(self, login: SocialLogin) -> dict[str, Any]:
        profile = login.account.extra_data
        name = profile.get("global_name") or profile.get("username") or ""
        return {**super().get_signup_form_initial_data(login), "name": name[:40]}

    def get_connect_redirect_url(self, request: HttpRequest, account: SocialAccount) -> str:
        return reverse("account")
