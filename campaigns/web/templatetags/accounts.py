from dataclasses import dataclass
from typing import Any

from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from campaigns.accounts import addresses, owners
from campaigns.accounts import sign_up as signing_up
from campaigns.accounts.adapters import LAST_MAIL
from campaigns.models import Campaign, Message, Placeholder
from campaigns.permissions import listed_notices
from campaigns.queries.invitations import awaited

register = template.Library()
register.filter(owners.is_owner)
register.simple_tag(signing_up.sign_up_policy)


@register.simple_tag
def mail_is_sent() -> bool:
    return settings.MAIL_IS_SENT


@register.simple_tag
def discord_signs_in() -> bool:
    return bool(settings.DISCORD_SIGNS_IN)


@register.inclusion_tag("notices/link.html", takes_context=True)
def inbox_link(context: template.RequestContext) -> dict[str, Any]:
    """The inbox's own page has counted already, and so has the query that found a member."""
    member = getattr(context.get("viewer"), "member", None)
    known = context.get("inbox_count", getattr(member, "inbox_count", None))
    return {"count": listed_notices(context["user"].pk).count() if known is None else known}


@register.filter
def should_confirm_address(user: User) -> bool:
    return settings.MAIL_IS_SENT and not addresses.is_confirmed(user)


@dataclass(frozen=True)
class Delivery:
    text: str
    hint: str = ""
    style: str = ""
    has_failed: bool = False


@register.simple_tag
def code_delivery(request: HttpRequest, email: str) -> Delivery:
    """What became of this visitor's last mail."""
    if not settings.MAIL_IS_SENT:
        text = _(
            "This site sends no mail. Ask whoever runs this site for the code, which works for 15 "
            "minutes, or for a sign-in link."
        )
        return Delivery(text, style="notice")
    mail = Message.objects.filter(key=request.session.get(LAST_MAIL, "")).first()
    if mail is None or mail.error or mail.state == Message.State.FAILED:
        text = _(
            "The code could not be sent to %s. If that address is right, ask whoever runs this "
            "site for a sign-in link. They can see why the mail failed."
        )
        return Delivery(text % email, style="notice error", has_failed=True)
    if mail.state == Message.State.WAITING:
        text = _("A code for %s is waiting to be sent. It works for 15 minutes.")
        hint = _("If it does not come, ask whoever runs this site for a sign-in link.")
    else:
        text = _("We've sent a code to %s. It works for 15 minutes.")
        hint = _(
            "If it does not come, look in your spam folder, then ask whoever runs this site for a "
            "sign-in link."
        )
    return Delivery(text % email, hint)


@register.simple_tag
def awaited_players(campaign: Campaign) -> list[tuple[Placeholder, str]]:
    """Each with their gang's claim link."""
    return [
        (each, settings.SITE_URL + reverse("join", args=[each.claim_code]))
        for each in awaited(campaign).filter(gang__retired=False)
    ]
