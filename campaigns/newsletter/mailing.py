import uuid

import css_inline
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse

from battles.services.aftermath import mark_printed
from campaigns.models import Issue, Member, Message
from campaigns.newsletter.composing import compose

INLINER = css_inline.CSSInliner(keep_at_rules=True, load_remote_stylesheets=False)


def write_issue(issue: Issue) -> list[Message]:
    """Fix the issue's content, and address one copy to each subscriber."""
    campaign, draft = issue.campaign, compose(issue)
    issue.content, issue.last_batch = draft.content, draft.last_batch
    mark_printed(draft.writings)
    readers = campaign.members.filter(standing=Member.Standing.ACTIVE, subscribed=True)
    # Rendered once, around a mark that no player's text can contain.
    mark = uuid.uuid4().hex
    context = {
        "paper": issue.content,
        "web": settings.SITE_URL + issue.get_absolute_url(),
        "home": settings.SITE_URL + campaign.get_absolute_url(),
        "unsubscribe": mark,
    }
    text = render_to_string("mail/newsletter.txt", context)
    html = INLINER.inline(render_to_string("mail/newsletter.html", context))
    messages = []
    for reader in readers.exclude(user__email="").select_related("user"):
        link = settings.SITE_URL + reverse("unsubscribe", args=[reader.unsubscribe_code])
        headers = {
            "List-Unsubscribe": f"<{link}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        }
        messages.append(
            Message(
                campaign=campaign,
                key=f"issue:{campaign.pk}:{issue.number}",
                recipient=reader.user.email,
                subject=f"{campaign}, issue {issue.number}: {issue.content['headline']}",
                text=text.replace(mark, link),
                html=html.replace(mark, link),
                headers=headers,
            )
        )
    return messages
