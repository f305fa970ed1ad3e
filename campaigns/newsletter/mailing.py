import uuid
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import NamedTuple

import css_inline
from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext

from battles.services.aftermath import mark_printed
from campaigns.delivery import inline_pictures, outbox
from campaigns.locking import writes
from campaigns.models import Campaign, Issue, Member, Message
from campaigns.newsletter import map_picture
from campaigns.newsletter.composing import compose
from campaigns.newsletter.personal import Boxes
from campaigns.newsletter.pieces import OBITUARIES, VOICES, Json, laid_out, map_in
from campaigns.permissions import Viewer
from campaigns.queries.newsletter import subscribers

INLINER = css_inline.CSSInliner(keep_at_rules=True, load_remote_stylesheets=False)

COPIES_AT_ONCE = 20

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
        if piece.get("map") and cut != CUTS[0]:
            # The key stays, without the names that the picture has.
            less["lines"] = [line | {"text": ""} for line in less["lines"]]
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

    def __init__(self, issue: Issue, content: Json, page: str, pulled: Iterable[Json] = ()) -> None:
        self.issue, self.content, campaign = issue, content, issue.campaign
        self.boxes, self.pulled = Boxes(campaign), [edit["title"] for edit in pulled]
        self.box_mark, self.link_mark = uuid.uuid4().hex, uuid.uuid4().hex
        map_mark = uuid.uuid4().hex
        paper = laid_out(content, photo_addresses(campaign))
        context = {
            "paper": paper,
            "web": settings.SITE_URL + page,
            "home": settings.SITE_URL + campaign.get_absolute_url(),
            # A mail client has no session, so it could not fetch a private campaign's photo.
            "embeds": campaign.visibility == Campaign.Visibility.PUBLIC,
            "map": map_mark,
            "box": self.box_mark,
            "unsubscribe": self.link_mark,
        }
        self.text = render_to_string("mail/newsletter.txt", context)
        for cut in (None, *CUTS):
            context["paper"] = _shortened(paper, cut) if cut else paper
            self.html = INLINER.inline(render_to_string("mail/newsletter.html", context))
            if len(self.html.encode()) <= MOST_BYTES:
                break
        if plan := map_in(content):
            drawn = map_picture.picture(campaign, plan)
            self.html = self.html.replace(map_mark, inline_pictures.address(*drawn))

    def copy_for(self, reader: Member) -> Message:
        campaign, number, headline = (
            self.issue.campaign,
            self.issue.number,
            self.content["headline"],
        )
        link = settings.SITE_URL + reverse("unsubscribe", args=[reader.unsubscribe_code])
        own = {
            "box": self.boxes.of(reader),
            "site": settings.SITE_URL,
            "pulled": self.pulled if reader.role == Member.Role.ARBITRATOR else [],
        }
        text, html = (
            body.replace(self.link_mark, link).replace(self.box_mark, render_to_string(box, own))
            for body, box in (
                (self.text, "mail/newsletter.txt#box"),
                (self.html, "mail/newsletter.html#box"),
            )
        )
        subject = gettext("%(campaign)s, issue %(number)s: %(headline)s")
        return Message(
            campaign=campaign,
            key=self.issue.mail_key,
            recipient=reader.user.email,
            subject=subject % {"campaign": campaign, "number": number, "headline": headline},
            text=text,
            html=html,
            headers=outbox.unsubscribe_headers(link),
        )


def write_issue(issue: Issue, leave_copies: bool) -> list[Message]:
    """Fix the issue's content, and address its copies, or leave those to `mail_the_rest`."""
    draft = compose(issue)
    issue.content, issue.last_batch = draft.content, draft.chronicle.last_batch
    mark_printed((side, kind) for _, side, kind in draft.writings)
    readers = subscribers(issue.campaign)
    if leave_copies or readers.count() > COPIES_AT_ONCE:
        issue.mailed_to = 0
        # Only now is it known which edits were pulled, and the arbitrators' copies say so.
        readers = readers.filter(role=Member.Role.ARBITRATOR) if draft.pulled else readers.none()
    if not readers:
        return []
    edition = Edition(issue, draft.content, issue.get_absolute_url(), draft.pulled.values())
    return [*map(edition.copy_for, readers)]


def mail_the_rest(viewer: Viewer) -> None:
    """Copies are written outside the lock. The outbox drops one that a reader has had already."""
    for issue in viewer.campaign.issues.filter(mailed_to__isnull=False).order_by("number"):
        issue.campaign = Campaign.objects.get(pk=issue.campaign_id)
        edition = cache(partial(Edition, issue, issue.content, issue.get_absolute_url()))
        readers = subscribers(issue.campaign)
        while issue.mailed_to is not None:
            some = readers.filter(pk__gt=issue.mailed_to)[:COPIES_AT_ONCE]
            if not _post(viewer, issue, {each.pk: edition().copy_for(each) for each in some}):
                break


@writes
def _post(viewer: Viewer, issue: Issue, copies: Mapping[int, Message]) -> bool:
    """Post nothing if another job has been quicker, or somebody's words have been erased since."""
    stored = Issue.objects.get(pk=issue.pk)
    if (stored.mailed_to, stored.content) != (issue.mailed_to, issue.content):
        return False
    still = subscribers(viewer.campaign).filter(pk__in=copies).values_list("pk", flat=True)
    outbox.post(copies[pk] for pk in still)
    issue.mailed_to = max(copies, default=None)
    issue.save(update_fields=["mailed_to"])
    return True


def write_test(issue: Issue, reader: Member) -> Message:
    draft, desk = compose(issue), reverse("newsletter-desk", args=[issue.campaign_id])
    message = Edition(issue, draft.content, desk, draft.pulled.values()).copy_for(reader)
    message.subject = gettext("Test: %(subject)s") % {"subject": message.subject}
    return message
