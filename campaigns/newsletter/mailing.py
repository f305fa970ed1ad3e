import uuid
from typing import NamedTuple

import css_inline
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext

from battles.services.aftermath import mark_printed
from campaigns.models import Campaign, Issue, Member, Message
from campaigns.newsletter.composing import Draft, compose
from campaigns.newsletter.personal import Boxes
from campaigns.newsletter.pieces import OBITUARIES, VOICES, Json, laid_out

INLINER = css_inline.CSSInliner(keep_at_rules=True, load_remote_stylesheets=False)

MOST_BYTES = 72_000
"""Leaves room for a reader's box within 80 KB. Gmail hides the end of a much longer mail."""


class Cut(NamedTuple):
    letters: int
    pieces: int
    lines: int


CUTS = (Cut(600, 24, 200), Cut(300, 12, 64), Cut(200, 6, 32), Cut(120, 3, 12), Cut(80, 1, 4))
"""Ever shorter HTML, tried in turn. The plain text and the web page are always whole."""


def photo_addresses(campaign: Campaign) -> dict[str, str]:
    digests = campaign.pictures.exclude(battle=None).values_list("digest", flat=True)
    return {
        digest: settings.SITE_URL + reverse("picture", args=[campaign.pk, digest])
        for digest in digests
    }


def _shortened(paper: Json, cut: Cut) -> Json:
    def short(piece: Json, is_players: bool) -> Json:
        less = {part: piece[part][: cut.lines] for part in ("lines", "rows")}
        for part in ("text", "quote") if is_players else ():
            less[part] = Truncator(piece[part]).chars(cut.letters)
        return piece | less | {"is_cut": any(len(less[part]) < len(piece[part]) for part in less)}

    sections = []
    for section in paper["sections"]:
        is_players = section["name"] in (VOICES, OBITUARIES)
        kept = section["pieces"][: cut.pieces if is_players else None]
        pieces = [short(piece, is_players) for piece in kept]
        sections.append(section | {"pieces": pieces, "more": len(section["pieces"]) - len(kept)})
    return paper | {"sections": sections}


class Edition:
    """An issue rendered once, with random placeholders for each reader's box and link."""

    def __init__(self, issue: Issue, draft: Draft, page: str) -> None:
        self.issue, self.draft, campaign = issue, draft, issue.campaign
        self.boxes = Boxes(campaign)
        self.box_mark, self.link_mark = uuid.uuid4().hex, uuid.uuid4().hex
        paper = laid_out(draft.content, photo_addresses(campaign))
        context = {
            "paper": paper,
            "web": settings.SITE_URL + page,
            "home": settings.SITE_URL + campaign.get_absolute_url(),
            # A mail client has no session, so it could not fetch a private campaign's photo.
            "embeds": campaign.visibility == Campaign.Visibility.PUBLIC,
            "box": self.box_mark,
            "unsubscribe": self.link_mark,
        }
        self.text = render_to_string("mail/newsletter.txt", context)
        for cut in (None, *CUTS):
            context["paper"] = _shortened(paper, cut) if cut else paper
            self.html = INLINER.inline(render_to_string("mail/newsletter.html", context))
            if len(self.html.encode()) <= MOST_BYTES:
                break

    def copy_for(self, reader: Member) -> Message:
        campaign, number = self.issue.campaign, self.issue.number
        link = settings.SITE_URL + reverse("unsubscribe", args=[reader.unsubscribe_code])
        pulled = [edit["title"] for edit in self.draft.pulled.values()]
        own = {
            "box": self.boxes.of(reader),
            "site": settings.SITE_URL,
            "pulled": pulled if reader.role == Member.Role.ARBITRATOR else [],
        }
        text, html = (
            body.replace(self.link_mark, link).replace(self.box_mark, render_to_string(box, own))
            for body, box in (
                (self.text, "mail/newsletter.txt#box"),
                (self.html, "mail/newsletter.html#box"),
            )
        )
        return Message(
            campaign=campaign,
            key=self.issue.mail_key,
            recipient=reader.user.email,
            subject=gettext("%(campaign)s, issue %(number)s: %(headline)s")
            % {"campaign": campaign, "number": number, "headline": self.draft.content["headline"]},
            text=text,
            html=html,
            headers={
                "List-Unsubscribe": f"<{link}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
            },
        )


def write_issue(issue: Issue) -> list[Message]:
    """Fix the issue's content, and address one copy to each subscriber."""
    draft = compose(issue)
    issue.content, issue.last_batch = draft.content, draft.chronicle.last_batch
    mark_printed((side, kind) for _, side, kind in draft.writings)
    members = issue.campaign.members.active().filter(subscribed=True, user__is_active=True)
    if not (readers := list(members.exclude(user__email="").select_related("user"))):
        return []
    edition = Edition(issue, draft, issue.get_absolute_url())
    return [*map(edition.copy_for, readers)]


def write_test(issue: Issue, reader: Member) -> Message:
    desk = reverse("newsletter-desk", args=[issue.campaign_id])
    message = Edition(issue, compose(issue), desk).copy_for(reader)
    message.subject = gettext("Test: %(subject)s") % {"subject": message.subject}
    return message
