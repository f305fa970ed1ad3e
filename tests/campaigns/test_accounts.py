"""Taking one's data, and deleting one's account."""

import json

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection

from battles.services import reporting
from campaigns import erasure
from campaigns.models import Message
from campaigns.newsletter.mailing import write_issue
from campaigns.permissions import seat_at
from campaigns.services import adjustments, founding, issues, members, outbox
from campaigns.transfer.importing import import_campaign
from tests.support.club import api, browser
from tests.support.travel import export


def rename(user, name):
    user.first_name = name
    user.save()
    return user


def tables_with(text):
    with connection.cursor() as cursor:
        return [
            table
            for table in connection.introspection.table_names()
            if text.lower() in str(cursor.execute(f"SELECT * FROM {table}").fetchall()).lower()
        ]


def test_the_download_has_their_data_and_nobody_elses(club):
    user = club.a.player
    club.play(club.a, club.b, writings={"story": "We came by night"})
    reporting.keep_draft(club.seat(club.a), "report", "story=Half+told")
    api(user)
    answer = browser(user).get("/account/data/")
    data = json.loads(answer.content)
    (campaign,) = data["campaigns"]
    assert (data["account"]["email"], len(data["api_tokens"])) == (user.email, 1)
    assert campaign["gangs"][0]["battles"][0]["story"] == "We came by night"
    assert [step["action"] for step in campaign["acts"]["steps"]] == ["Reported"]
    assert campaign["drafts"] == [{"page": "report", "form": "story=Half+told"}]
    private = [club.b.player.email, user.password, user.api_tokens.get().digest]
    private += [club.a.claim_code, club.seat(club.a).member.unsubscribe_code]
    assert [each for each in private if each in answer.text] == []


def test_deleting_leaves_the_history_and_nothing_of_the_person(
    club, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.DATA_DIR, settings.EMAIL_BACKEND = tmp_path, "config.mail_files.EmailBackend"
    user, host = rename(club.a.player, "Quillon"), club.arbitrator
    members.set_role(host, club.seat(user).member, "arbitrator")
    members.invite(club.seat(user), ["friend@example.org"])
    battle = club.play(club.a, club.b, writings={"story": "Quillon led the charge"})
    adjustments.adjust(host, club.a, "credits", 5, "Quillon painted them")
    issues.edit_issue(host, f"Thanks to Quillon ({user.email.upper()}).")
    issues.send_issue(host, write_issue)
    for address in (user.email, club.host.email):
        outbox.deliver(Message.objects.get(recipient=address).pk)
    reporting.keep_draft(club.seat(user), "report", "story=Quillon")
    body = {"name": "Side Show", "format": "turf-war"}
    api(user).post("/api/v1/campaigns/", body, headers={"Idempotency-Key": "Quillon"})
    import_campaign(user, export(club.campaign))
    pages, _, other = browser(user), browser(user), browser(club.b.player)
    before = club.approved(club.a)

    assert "You sign in as" in pages.post("/account/delete/", {"email": "no@example.org"}).text
    with django_capture_on_commit_callbacks(execute=True):
        assert pages.post("/account/delete/", {"email": user.email.upper()}).url == "/"
    assert (tables_with("Quillon"), tables_with(user.email)) == ([], [])
    assert (Session.objects.count(), len(list(tmp_path.glob("mail/*.eml")))) == (1, 1)
    assert (club.approved(club.a), club.campaign.gangs.get(key="g1").player) == (before, None)
    assert "A former player" in other.get(battle.get_absolute_url()).text
    assert club.side(battle, club.a).story == "a former player led the charge"


def test_a_name_that_could_mean_something_else_stays_in_what_others_wrote(club):
    story = "Ash beat Bone Dogs for the credits, said Bone."
    battle = club.play(club.c, club.b, writings={"story": story})
    erasure.delete_account(rename(club.a.player, "credits"))
    assert club.side(battle, club.c).story == story
    founding.restyle_gang(club.arbitrator, club.b, "Vexley Dogs", "rust", "skull")
    battle = club.play(club.c, club.b, writings={"story": "Vexley Dogs fled, and so did Vexley."})
    erasure.delete_account(rename(club.b.player, "Vexley"))
    assert club.side(battle, club.c).story == "Vexley Dogs fled, and so did a former player."


def test_a_last_arbitrator_is_told_what_will_happen(club):
    assert "last arbitrator" not in browser(club.a.player).get("/account/delete/").text
    pages = browser(club.host)
    assert "last arbitrator" in pages.get("/account/delete/").text
    pages.post("/account/delete/", {"email": club.host.email})
    assert not User.objects.filter(pk=club.host.pk).exists()
    assert club.confirm(club.report(club.a, club.b)).stage == "approved"
    seat = seat_at(club.campaign, club.a.player)
    members.set_role(seat, seat.member, "arbitrator")
    assert club.seat(club.a).arbitrates
