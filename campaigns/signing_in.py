import uuid
from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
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
        transaction.on_commit(partial(outbox.deliver, message.pk))

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Arriving signed in, or signed out, needs no announcement."""
        template = args[2] if len(args) > 2 else kwargs.get("message_template", "")
        if "logged_" not in (template or ""):
            super().add_message(*args, **kwargs)
