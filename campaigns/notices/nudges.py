"""The mail that tells a person what needs them, and the signed links in it."""

import uuid
from collections.abc import Sequence
from datetime import timedelta
from textwrap import shorten

from django.conf import settings
from django.core import signing
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, ngettext

from campaigns.delivery import outbox
from campaigns.models import Member, Message, Notice, Preferences
from campaigns.notices.needs.survey import Need
from gangs import clock
from rules.errors import Conflict

LINK_LASTS = timedelta(days=7)
SALT = "nudge"


def _address_hash(member: Member) -> str:
    """Ties a link to the mailbox that it went to, without naming that."""
    return salted_hmac(SALT, member.user.email).hexdigest()[:12]


def link_to(need: Need) -> str:
    """It lets one member press one button, while the need is as it was mailed."""
    until = int((clock.now() + LINK_LASTS).timestamp())
    payload = [need.member.pk, _address_hash(need.member), need.key, need.stamp, until]
    return reverse("tap", args=[signing.Signer(salt=SALT).sign_object(payload)])


def read_link(signed: str) -> tuple[Member, str, str]:
    """Its member, and its need's key and stamp. A forgery raises BadSignature."""
    pk, mark, key, stamp, until = signing.Signer(salt=SALT).unsign_object(signed)
    members = Member.objects.active().filter(user__is_active=True)
    member = members.select_related("campaign", "user").filter(pk=pk).first()
    if member is None or mark != _address_hash(member) or clock.now().timestamp() > until:
        raise Conflict(gettext("This link has expired."))
    return member, key, stamp


def _label(need: Need) -> str:
    if need.tap is None:
        return need.action
    if need.kind == Notice.Kind.NIGHT:
        return need.button
    return gettext("Check and %(answer)s") % {"answer": need.button.lower()}


def write_nudge(preferences: Preferences, needs: Sequence[Need]) -> Message:
    site, campaigns = settings.SITE_URL, {need.member.campaign for need in needs}
    only = next(iter(campaigns)) if len(campaigns) == 1 else None
    several = ngettext("%(count)d thing needs you", "%(count)d things need you", len(needs)) % {
        "count": len(needs)
    }
    gist = shorten(needs[0].text, 90) if len(needs) == 1 else several
    subject = f"{only or 'Turfbook'}: {gist}"
    unsubscribe = site + reverse("stop-nudges", args=[preferences.unsubscribe_code])
    context = {
        "subject": subject,
        "items": [
            {
                "campaign": need.member.campaign,
                "need": need,
                "label": _label(need),
                "link": site + (link_to(need) if need.tap else need.url),
            }
            for need in needs
        ],
        "inbox": site + reverse("inbox"),
        "preferences": site + reverse("preferences"),
        "unsubscribe": unsubscribe,
    }
    return Message(
        # Arbitrators see their campaign's failed mail, and may not learn of another's.
        campaign=only,
        key=f"nudge:{uuid.uuid4().hex}",
        recipient=preferences.user.email,
        subject=subject,
        text=render_to_string("mail/nudge.txt", context),
        html=render_to_string("mail/nudge.html", context),
        headers=outbox.unsubscribe_headers(unsubscribe) | {"Auto-Submitted": "auto-generated"},
    )
