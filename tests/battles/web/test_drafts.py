import pytest

from battles.services import reporting
from tests.support.club import api

DRAFT = "token=abc123&story=Half+told"


@pytest.fixture
def drafts(club):
    reporting.keep_draft(club.viewer(club.a), "report", DRAFT)
    return club.campaign.drafts.values_list("form", flat=True)


def test_a_report_by_api_leaves_the_browsers_draft(club, drafts):
    sides = [{"gang": club.a.pk, "result": "win"}, {"gang": club.b.pk, "result": "loss"}]
    body = {"scenario": "stand-off", "sides": sides}
    answer = api(club.a.player).post(f"/api/v1/campaigns/{club.pk}/battles/", body)
    assert (answer.status_code, list(drafts)) == (201, [DRAFT])


@pytest.mark.parametrize(("page", "left"), [("abc123", []), ("abc", [DRAFT]), ("Half", [DRAFT])])
def test_a_report_takes_only_the_draft_of_its_own_form(club, drafts, page, left):
    reporting.submit_report(
        club.viewer(club.a), club.report_input(club.a, club.b), token=f"{page}.digest"
    )
    assert list(drafts) == left


def test_a_draft_that_was_kept_as_its_form_was_sent_is_not_offered(club, drafts):
    viewer = club.viewer(club.a)
    assert reporting.draft_report(viewer).form == DRAFT
    reporting.submit_report(viewer, club.report_input(club.a, club.b), token="abc123.digest")
    reporting.keep_draft(viewer, "report", DRAFT)
    assert (list(drafts), reporting.draft_report(viewer)) == ([DRAFT], None)


def test_a_late_preview_of_a_sent_form_leaves_the_next_draft(club, drafts):
    viewer = club.viewer(club.a)
    reporting.submit_report(viewer, club.report_input(club.a, club.b), token="sent.digest")
    reporting.keep_draft(viewer, "report", "token=sent&story=Told", "sent")
    assert list(drafts) == [DRAFT]
