"""Taking one's data, and deleting one's account."""

import json

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection

from battles.services import aftermath, confirmation, reporting
from campaigns.accounts import erasure
from campaigns.delivery import outbox
from campaigns.models import Message
from campaigns.newsletter import issues
from campaigns.permissions import viewer_of
from campaigns.services import adjustments, members, pictures
from campaigns.transfer.importing import import_campaign
from gangs.services import register
from tests.support.club import api, browser, person
from tests.support.photos import phone_photo
from tests.support.transfer import export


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
    reporting.keep_draft(club.viewer(club.a), "report", "story=Half+told")
    api(user)
    answer = browser(user).get("/account/data/")
    data = json.loads(answer.content)
    (campaign,) = data["campaigns"]
    assert (data["account"]["email"], len(data["api_tokens"])) == (user.email, 1)
    assert campaign["gangs"][0]["battles"][0]["story"] == "We came by night"
    assert [step["action"] for step in campaign["acts"]["steps"]] == ["Reported"]
    assert campaign["writings"] == [{"kind": "story", "text": "We came by night"}]
    assert campaign["drafts"] == [{"page": "report", "form": "story=Half+told"}]
    private = [club.b.player.email, user.password, user.api_tokens.get().digest]
    private += [club.a.claim_code, club.viewer(club.a).member.unsubscribe_code]
    assert [each for each in private if each in answer.text] == []


def test_deleting_leaves_the_history_and_nothing_of_the_person(
    club, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.DATA_DIR, settings.EMAIL_BACKEND = tmp_path, "config.mail.files.EmailBackend"
    user, host = rename(club.a.player, "Quillon"), club.arbitrator
    members.set_role(host, club.viewer(user).member, "arbitrator")
    members.invite(club.viewer(user), ["friend@example.org"])
    battle = club.play(club.a, club.b, writings={"story": "Quillon led the charge"})
    photo = pictures.add_photo(
        club.viewer(user), club.a, battle.pk, phone_photo((60, 40)), "Quillon's own"
    )
    club.challenge(club.a, club.c, message="Quillon is coming")
    disputed = club.report(club.b, club.a, scenario="ambush", by=club.b)
    confirmation.dispute_report(club.viewer(user), disputed, "Quillon won that")
    copy = import_campaign(user, export(club.campaign))
    register.hand_over(copy.gangs.get(key=club.a.key), user)
    issues.edit_issue(club.viewer(user), f"Write to Quillon ({user.email.upper()}).")
    issues.send_issue(host)
    for address in (user.email, club.host.email):
        outbox.deliver(Message.objects.get(recipient=address).pk)
    reporting.keep_draft(club.viewer(user), "report", "story=Quillon")
    body = {"name": "Side Show", "format": "turf-war"}
    api(user).post("/api/v1/campaigns/", body, headers={"Idempotency-Key": "Quillon"})
    pages, _, other = browser(user), browser(user), browser(club.b.player)
    before = club.approved(club.a)

    assert "You sign in as" in pages.post("/account/delete/", {"email": "no@example.org"}).text
    with django_capture_on_commit_callbacks(execute=True):
        assert pages.post("/account/delete/", {"email": user.email.upper()}).url == "/"
    assert (tables_with("Quillon"), tables_with(user.email)) == ([], [])
    assert (Session.objects.count(), len(list(tmp_path.glob("mail/*.eml")))) == (1, 1)
    assert (club.approved(club.a), club.campaign.gangs.get(key="g1").player) == (before, None)
    assert "A former player" in other.get(battle.get_absolute_url()).text
    assert (club.side(battle, club.a).story, other.get(photo.get_absolute_url()).status_code) == (
        "",
        200,
    )
    assert Message.objects.get(recipient=club.b.player.email).text.endswith("/newsletter/1/")
    assert "Removed with its author" in other.get(f"/campaigns/{club.pk}/newsletter/1/").text


def ledger(club):
    batches = club.campaign.batches.order_by("pk", "entries__pk")
    return list(batches.values_list("pk", "title", "reason", "flags", "entries__effect"))


def test_what_others_wrote_and_the_ledger_stay_word_for_word(club):
    rob, words = rename(club.a.player, "Rob"), "Rob the dead, lads"
    battle = club.play(club.b, club.a, writings={"story": words})
    aftermath.write_up(club.arbitrator, club.side(battle, club.a), {"story": words})
    aftermath.write_up(
        club.viewer(rob), club.side(battle, club.a), {"story": words, "threat": "Soon"}
    )
    adjustments.adjust(club.arbitrator, club.a, "credits", 5, "Rob painted them")
    challenge = club.challenge(club.b, club.c, message=words)
    reporting.keep_draft(club.viewer(club.b), "report", "story=Rob")
    issues.edit_issue(club.arbitrator, words)
    issues.send_issue(club.arbitrator)
    before = ledger(club)
    erasure.delete_account(rob)
    assert ledger(club)[: len(before)] == before
    assert list(battle.sides.values_list("story", "threat")) == [(words, "")] * 2
    assert club.campaign.challenges.get(pk=challenge.pk).message == words
    assert club.campaign.drafts.get().form == "story=Rob"
    printed = [piece["text"] for piece in club.campaign.issues.get().content["pieces"]]
    assert (printed.count(words), "Soon" in printed) == (3, False)


@pytest.mark.parametrize("has_bylines", [True, False])
@pytest.mark.parametrize(("leaver", "left"), [(0, ["", "Second"]), (1, ["First", ""])])
def test_a_gang_that_changed_hands_keeps_its_other_players_story(club, has_bylines, leaver, left):
    players = [club.a.player, person()]
    first = club.play(club.a, club.b, writings={"story": "First"})
    members.leave(club.viewer(players[0]))
    members.join(players[1], club.campaign.invite_code)
    register.hand_over(club.a, players[1])
    second = club.play(club.a, club.c, writings={"story": "Second"})
    if not has_bylines:
        club.campaign.bylines.all().delete()
    erasure.delete_account(players[leaver])
    assert [club.side(battle, club.a).story for battle in (first, second)] == left


def test_a_namesake_in_an_imported_campaign_keeps_their_name(club):
    rename(club.a.player, "Rob")
    copy = import_campaign(namesake := person("Rob"), export(club.campaign))
    erasure.delete_account(namesake)
    assert str(copy.placeholders.get(gang__key=club.a.key)) == "Rob"


def test_a_last_arbitrator_is_told_what_will_happen(club):
    assert "last arbitrator" not in browser(club.a.player).get("/account/delete/").text
    pages = browser(club.host)
    assert "last arbitrator" in pages.get("/account/delete/").text
    pages.post("/account/delete/", {"email": club.host.email})
    assert not User.objects.filter(pk=club.host.pk).exists()
    assert club.confirm(club.report(club.a, club.b)).stage == "approved"
    viewer = viewer_of(club.campaign, club.a.player)
    members.set_role(viewer, viewer.member, "arbitrator")
    assert club.viewer(club.a).arbitrates
