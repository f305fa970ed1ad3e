"""Editing, scheduling and sending issues. `composing` writes what an issue says."""

from django.utils.translation import gettext

from campaigns.delivery import outbox
from campaigns.locking import writes
from campaigns.models import Campaign, Issue, PressDay
from campaigns.newsletter.composing import compose
from campaigns.newsletter.mailing import write_issue, write_test
from campaigns.newsletter.pieces import EDITORIAL
from campaigns.permissions import Viewer
from campaigns.queries.newsletter import next_issue, next_press
from campaigns.services import bylines
from campaigns.services.bookkeeping import source_from_token
from campaigns.services.front.derived import note_headline
from gangs import clock
from gangs.text import one_line, prose
from rules.errors import Conflict, Invalid

LONGEST_TEXT = 4000
LONGEST_TITLE = 300


def _issue_to_edit(viewer: Viewer, number: int | None = None) -> Issue:
    viewer.require_arbitrator()
    issue = next_issue(viewer.campaign)
    if number is not None and number != issue.number:
        message = gettext("The next issue is number %(number)d.") % {"number": issue.number}
        if 0 < number < issue.number:
            gone = gettext("Issue %(number)d has already gone out.") % {"number": number}
            message = f"{gone} {message}"
        raise Conflict(message, "number")
    return issue


def _set_editorial(viewer: Viewer, issue: Issue, text: str) -> None:
    if text != issue.editorial:
        issue.editorial = text
        # What was dropped was the old text.
        issue.dropped = [key for key in issue.dropped if key != EDITORIAL]
        bylines.sign(viewer, bylines.key(bylines.EDITORIAL, issue.number))


def _pieces_including(issue: Issue, key: str) -> dict[str, list[int]]:
    """The facts behind each piece, by its key and in running order."""
    pieces = {piece.key: piece.facts for piece in compose(issue).pieces}
    if key not in pieces:
        raise Conflict(
            gettext("That piece is not in the next issue. The books may have changed."), "key"
        )
    return pieces


@writes
def edit_issue(
    viewer: Viewer,
    editorial: str | None = None,
    held: bool | None = None,
    number: int | None = None,
) -> None:
    issue = _issue_to_edit(viewer, number)
    if editorial is not None:
        _set_editorial(viewer, issue, prose(editorial, "editorial", LONGEST_TEXT))
    if held is not None:
        issue.held = held
    issue.save()


@writes
def edit_piece(viewer: Viewer, key: str, title: str, text: str, number: int | None = None) -> None:
    """The edit is printed unless one of the ledger entries behind the piece is undone."""
    issue = _issue_to_edit(viewer, number)
    pieces = _pieces_including(issue, key)
    title = one_line(title, "title", LONGEST_TITLE, gettext("Give it a headline."))
    text = prose(text, "text", LONGEST_TEXT)
    if key == EDITORIAL:
        _set_editorial(viewer, issue, text)
        text = ""
    issue.edits[key] = {"title": title, "text": text, "facts": list(pieces[key])}
    issue.save()


@writes
def discard_edit(viewer: Viewer, key: str) -> None:
    issue = _issue_to_edit(viewer)
    issue.edits.pop(key, None)
    issue.save()


@writes
def drop_piece(viewer: Viewer, key: str, dropped: bool = True) -> None:
    issue = _issue_to_edit(viewer)
    _pieces_including(issue, key)
    issue.dropped = [each for each in issue.dropped if each != key]
    if dropped:
        issue.dropped.append(key)
    issue.save()


@writes
def move_piece(viewer: Viewer, key: str, position: int) -> None:
    """Positions count from 1, the lead, and include dropped pieces."""
    issue = _issue_to_edit(viewer)
    pieces = _pieces_including(issue, key)
    if not 1 <= position <= len(pieces):
        raise Invalid(
            gettext("Choose a position from 1 to %(number)s.") % {"number": len(pieces)}, "position"
        )
    issue.running_order = [each for each in pieces if each != key]
    issue.running_order.insert(position - 1, key)
    issue.save()


@writes
def send_test(viewer: Viewer, token: str = "") -> None:
    """Mail the next issue to this arbitrator alone. Nothing counts as printed."""
    issue, member = _issue_to_edit(viewer), viewer.require_member()
    if not member.user.email:
        raise Conflict(gettext("Your account has no email address to send it to."))
    message = write_test(issue, member)
    message.key = source_from_token(f"test-issue:{viewer.campaign.pk}", token)
    outbox.post([message])


@writes
def set_press_day(viewer: Viewer, weekday: int | None, hour: int | None) -> None:
    """With no weekday, issues go every seven days from the start."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if weekday is None:
        changed = bool(PressDay.objects.filter(campaign=campaign).delete()[0])
    elif weekday not in range(7):
        raise Invalid(gettext("Choose a weekday from 0, Monday, to 6."), "weekday")
    elif hour is None or not 0 <= hour < 24:
        raise Invalid(gettext("Choose an hour from 0 to 23."), "hour")
    else:
        chosen = {"weekday": weekday, "hour": hour}
        changed = not PressDay.objects.filter(campaign=campaign, **chosen).exists()
        PressDay.objects.update_or_create(campaign=campaign, defaults=chosen)
    if changed and campaign.newsletter_at:
        campaign.newsletter_at = next_press(campaign, campaign.cycle_set.get(number=1).opened_at)
        campaign.save()


@writes
def send_issue(viewer: Viewer, number: int | None = None, leave_copies: bool = False) -> None:
    """Send the next issue now. Naming its number makes a repeat harmless."""
    viewer.require_arbitrator()
    campaign = viewer.campaign
    if number is not None and number < next_issue(campaign).number:
        return
    issue = _issue_to_edit(viewer, number)
    issue.sent_at, issue.held = clock.now(), False
    outbox.post(write_issue(issue, leave_copies))
    issue.edits, issue.dropped, issue.running_order = {}, [], []
    issue.save()
    note_headline(campaign)
    if campaign.status == Campaign.Status.FINISHED:
        campaign.newsletter_at = None
    elif campaign.newsletter_at:
        campaign.newsletter_at = next_press(campaign, campaign.newsletter_at)
    campaign.save()


@writes
def send_issue_if_due(viewer: Viewer) -> None:
    """However many weeks were missed, one issue covers them."""
    campaign = viewer.campaign
    due = campaign.newsletter_at and campaign.newsletter_at <= clock.now()
    if due and campaign.status != Campaign.Status.PAUSED and not next_issue(campaign).held:
        send_issue(viewer, leave_copies=True)
