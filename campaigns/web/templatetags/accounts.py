from django import template
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest

from campaigns.accounts import addresses, owners
from campaigns.accounts import sign_up as signing_up
from campaigns.accounts.adapters import LAST_MAIL
from campaigns.models import Message

register = template.Library()
register.filter(owners.is_owner)
register.simple_tag(signing_up.sign_up_policy)


@register.simple_tag
def mail_is_sent() -> bool:
    return settings.MAIL_IS_SENT


@register.filter
def should_confirm_address(user: User) -> bool:
    return settings.MAIL_IS_SENT and not addresses.is_confirmed(user)


@register.simple_tag
def code_delivery(request: HttpRequest) -> str:
    """What became of this visitor's last mail: `kept`, `sent`, `waiting` or `failed`."""
    if not settings.MAIL_IS_SENT:
        return "kept"
    mail = Message.objects.filter(key=request.session.get(LAST_MAIL, "")).first()
    return "failed" if mail is None or mail.error else mail.state
