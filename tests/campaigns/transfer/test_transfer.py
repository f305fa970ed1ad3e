"""A campaign's journey to another site."""

import json
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import models, transaction

from battles.queries import queue
from battles.services import approval
from battles.simulator.season import Season
from campaigns.models import Campaign, Message
from campaigns.newsletter.composing import compose
from campaigns.permissions import viewer_of
from campaigns.queries.calendar import due_campaigns
from campaigns.queries.honours import Results
from campaigns.queries.newsletter import next_issue
from campaigns.services import cycles, founding, sequels
from campaigns.transfer.importing import import_campaign
from campaigns.transfer.shapes import SHAPES
from campaigns.transfer.tables import TABLES, target
from gangs import clock
from gangs.models import new_code
from gangs.replay import discrepancies
from tests.support.club import Club, api, browser, person
from tests.support.transfer import addresses, export, full_campaign, staged_file

pytestmark = pytest.mark.django_db


def upload(content):
    return {"file": SimpleUploadedFile("war.json", content)}


LEFT_OUT = {
    "campaigns.Member": "An import gives nobody access. Gangs and the history name the people.",
    "campaigns.Placeholder": "It is written as its gang's player.",
    "campaigns.Byline": "It belongs to an account.",
    "campaigns.Message": "It holds addresses.",
    "campaigns.ApiToken": "It belongs to an account.",
    "campaigns.ApiReceipt": "It belongs to an account.",
    "campaigns.Preferences": "They belong to an account.",
    "campaigns.Webhook": "Its address is a secret.",
    "campaigns.Notice": "It belongs to a member.",
    "campaigns.Watch": "The sweep works it out again.",
    "campaigns.Sync": "It is a job's state. The link itself is in the ledger.",
    "campaigns.Tally": "Rate limits are the site's.",
    "campaigns.Arrival": "It lasts only until the import is checked.",
    "campaigns.JobRun": "It is the site's.",
    "campaigns.SiteOwner": "It is the site's.",
    "campaigns.SiteSettings": "They are the site's.",
    "campaigns.OwnerLogEntry": "It is the site's.",
    "campaigns.SignInLink": "It belongs to an account.",
    "campaigns.OldAddress": "It belongs to an account.",
    "battles.StoredOutcome": "It is worked out again.",
    "battles.Draft": "It is its author's alone.",
}


def test_every_model_is_carried_or_named_as_left_out():
    ours = [m for m in apps.get_models() if m._meta.app_label in ("gangs", "campaigns", "battles")]
    carried = [table.model._meta.label for table in TABLES]
    listed = [*carried, "campaigns.RulesSnapshot", *LEFT_OUT]
    assert sorted(listed) == sorted(model._meta.label for model in ours)


def test_every_carried_field_is_fit_to_travel():
    fields = {f"{table.name}.{field.name}": field for table in TABLES for field in table.fields}
    assert {n for n, f in fields.items() if isinstance(f, models.JSONField)} == SHAPES.keys()
    for name, field in fields.items():
        assert field.default is not new_code, f"{name} gives access"
        assert not isinstance(field, models.EmailField | models.URLField), f"{name} is an address"
        assert field.is_relation or not field.unique, f"{name} would clash in a second import"
        assert target(field) != "campaign", f"{name} may lead to another campaign"
    assert [table.name for table in TABLES if table.model._meta.many_to_many] == []


def test_a_campaign_travels_whole_and_plays_on():
    club = full_campaign()
    source, importer = club.campaign, person("Newcomer")
    content = api(club.host).get(f"/api/v1/campaigns/{club.pk}/export/").getvalue()
    data = json.loads(content)
    assert next(iter(data.items())) == ("turfbook", 1)
    assert [name for name, rows in data.items() if not rows] == []
    stages = {battle["stage"] for battle in data["battles"]}
    assert stages == {"pending", "returned", "withdrawn", "approved", "rejected", "void"}
    secrets = [source.invite_code, source.source, "@", "form-token"]
    secrets += source.gangs.values_list("claim_code", flat=True)
    secrets += source.members.values_list("unsubscribe_code", flat=True)
    secrets += source.battles.values_list("token", flat=True)
    assert [secret for secret in secrets if secret.encode() in content] == []

    mail = Message.objects.count()
    answer = api(importer).post("/api/v1/campaigns/import/", upload(content), format="multipart")
    assert (answer.status_code, answer.data["visibility"]) == (201, "private")
    copy = Campaign.objects.get(pk=answer.data["id"])
    assert export(copy) == content == export(source)
    assert [(m.user, m.role) for m in copy.members.all()] == [(importer, "arbitrator")]
    assert (copy.status, Message.objects.count()) == ("running", mail)
    assert copy not in due_campaigns()
    assert compose(next_issue(copy)).content == compose(next_issue(source)).content
    pages, client = browser(importer), api(importer)
    for url in addresses(copy):
        assert (client if url.startswith("/api") else pages).get(url).status_code == 200, url

    report = copy.battles.get(stage="pending")
    digest, rolls = club.pending(club.pending_report).digest, copy.rolls.count()
    assert queue.resolve_queue(copy).report(report.pk).digest == digest
    approval.approve_report(viewer_of(copy, importer), report, digest)
    club.approve(club.pending_report)
    assert copy.rolls.count() == rolls
    assert {g.key: g.state for g in copy.gangs.all()} == {
        g.key: g.state for g in source.gangs.all()
    }
    assert list(discrepancies(copy.pk)) == []


@pytest.mark.parametrize("format", ["dominion", "map-event", "campaign-2026"])
def test_a_played_format_arrives_as_it_left(format):
    def outcome(campaign):
        results = Results(campaign, list(campaign.gangs.order_by("key")))
        teams = results.board.teams if results.board else []
        return export(campaign), [(t.name, t.figures) for t in teams], len(results.awards)

    with transaction.atomic():
        before = outcome(Season(2, lambda line: None).play(format, 2, 1, None))
        transaction.set_rollback(True)
    # So that no row gets the id that it had.
    Club(zones=("One", "Two", "Three"), start=False)
    campaign = import_campaign(person(), before[0])
    assert outcome(campaign) == before
    assert campaign not in due_campaigns()


def test_players_are_names_until_they_claim_their_gangs():
    content, host, player = staged_file(), person(), person("Robin")
    pages, sent = browser(host), {"token": "once"}
    first, again = (pages.post("/campaigns/import/", upload(content) | sent) for _ in range(2))
    campaign = Campaign.objects.get()
    assert first.url == again.url == f"/campaigns/{campaign.pk}/members/"
    for user in User.objects.exclude(pk__in=[host.pk, player.pk]):
        assert (user.is_active, user.email, user.has_usable_password()) == (False, "", False)
    gang = campaign.gangs.get(name="Ash Rats")
    link = f"/join/{gang.claim_code}/"
    assert all(text in pages.get(first.url).text for text in ("Ash Rats player", link))

    assert browser(player).post(link).url == gang.get_absolute_url()
    seen = browser(player).get(first.url).text
    assert ("Ash Rats player" in seen, "Bone Dogs player" in seen) == (False, True)
    assert "/join/" not in seen
    assert "Ash Rats player" in pages.get(campaign.battles.first().get_absolute_url()).text
    data = json.loads(export(campaign))
    assert data["people"][data["gangs"][0]["player"] - 1]["name"] == "Robin"


def test_an_old_file_arrives_paused_and_resumes_with_the_days_it_had():
    content, host = staged_file(), person()
    with clock.at(later := clock.now() + timedelta(days=100)):
        campaign = import_campaign(host, content)
        assert (campaign.status, campaign.cycle) == ("paused", 2)
        assert not due_campaigns().exists()
        cycles.resume(viewer_of(campaign, host))
        campaign.refresh_from_db()
        assert (campaign.status, campaign.cycle) == ("running", 2)
        assert (campaign.day_of(campaign.turns_at) - campaign.day_of(later)).days == 7
        assert f"{campaign.newsletter_at.astimezone(campaign.tzinfo):%a %H:%M}" == "Fri 18:00"
        assert later < campaign.newsletter_at <= later + timedelta(days=14)
        assert not due_campaigns().exists()


def test_a_start_that_has_passed_is_left_to_the_arbitrator():
    club = Club(start=False, starts_at=clock.now() + timedelta(days=1))
    with clock.at(clock.now() + timedelta(days=3)):
        campaign = import_campaign(person(), export(club.campaign))
    assert (campaign.status, campaign.turns_at) == ("setup", None)


def test_a_sequel_travels_without_its_series_and_takes_new_gangs():
    club, host = Club(cycles=1), person()
    club.finish()
    sequel = sequels.open_sequel(club.arbitrator, "The Next War")
    founding.register_gang(viewer_of(sequel, club.b.player), club.b)
    campaign = import_campaign(host, export(sequel))
    assert (campaign.previous, campaign.gangs.get().forebear) == (None, None)
    assert founding.found_gang(viewer_of(campaign, host), "New Blood", "orlock").key == "g3"


def test_an_idempotency_key_knows_the_file_by_its_content():
    content, client = export(Club(start=False).campaign), api(person())

    def send(content):
        options = {"format": "multipart", "headers": {"Idempotency-Key": "k"}}
        return client.post("/api/v1/campaigns/import/", upload(content), **options)

    assert send(content).data["id"] == send(content).data["id"]
    assert send(content.replace(b"Test War", b"Other War")).status_code == 409
