import uuid
from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from campaigns.models import Message
from campaigns.services import outbox


def display_name(user: User) -> str:
    return user.first_name or user.email


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def populate_username(self, request: HttpRequest, user: User) -> None:
        user.username = user.username or uuid.uuid4().hex

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Someone is waiting for a code, so try at once. The outbox retries if that fails."""
        site = {"name": "Turfbook", "domain": self.request.get_host()}
        context = {"request": self.request, "email": email, "current_site": site, **context}
        mail = self.render_mail(template_prefix, email, context)
        message = Message.objects.create(
            key=f"account:{uuid.uuid4().hex}", recipient=email, subject=mail.subject, text=mail.body
        )
        transaction.on_commit(partial(outbox.hurry, message.pk))

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Arriving signed in, or signed out, needs no announcement."""
        template = args[2] if len(args) > 2 else kwargs.get("message_template", "")
        if "logged_" not in (template or ""):
            super().add_message(*args, **kwargs)


class DiscordAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def populate_user(self, request: HttpRequest, login: SocialLogin, data: dict[str, Any]) -> Any:
        """A username here is random and unseen, and the name is asked for on the sign-up form."""
        return super().populate_user(request, login, {"email": data.get("email")})

    def get_signup_form_initial_data(self, login: SocialLogin) -> dict[str, Any]:
        profile = login.account.extra_data
        name = profile.get("global_name") or profile.get("username") or ""
        return {**super().get_signup_form_initial_data(login), "name": name[:40]}

    def get_connect_redirect_url(self, request: HttpRequest, account: SocialAccount) -> str:
        return reverse("account")
