"""What each release stored opens whole. A release's samples are never changed."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.services import house_rules
from campaigns.transfer.importing import import_campaign
from gangs.models import Entry
from tests.releases.reading import facts
from tests.support.club import Club, person
from tests.support.site import Site

HERE = Path(__file__).parent
READ = "from tests.releases.reading import print_the_site; print_the_site()"


def releases_with(sample):
    folders = [path.parent for path in sorted(HERE.glob(f"*/{sample}"))]
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def stored_facts(release):
    return json.loads((release / "facts.json").read_text())


def known_to(release, found):
    """Later releases record more facts, of which an earlier one says nothing."""
    return {name: found[name] for name in stored_facts(release)[0]}


def imported_facts(release, name):
    content = gzip.decompress((release / name).read_bytes())
    return known_to(release, facts(import_campaign(person(), content)))


@pytest.fixture
def empty_site(tmp_path):
    return Site(tmp_path, DATABASE_URL="", PYTHONPATH=str(HERE.parents[1]))


def facts_on(site, release):
    found = json.loads(site.run("shell", "--no-imports", "--command", READ).stdout)
    return [known_to(release, campaign) for campaign in found]


@pytest.mark.processes
@releases_with("site.sql.gz")
def test_its_database_opens(release, empty_site, tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/turfbook.sqlite3")) as database:
        database.executescript(gzip.decompress((release / "site.sql.gz").read_bytes()).decode())
    assert facts_on(empty_site, release) == stored_facts(release)


@pytest.mark.processes
@releases_with("site.backup")
def test_its_backup_is_restored(release, empty_site):
    empty_site.run("restore", release / "site.backup")
    assert facts_on(empty_site, release) == stored_facts(release)


@releases_with("campaign.json.gz")
def test_its_campaign_file_is_imported(release, db):
    assert imported_facts(release, "campaign.json.gz") == stored_facts(release)[0]


@releases_with("own.json.gz")
def test_its_file_of_a_clubs_own_campaign_is_imported(release, db):
    assert imported_facts(release, "own.json.gz") == stored_facts(release)[-1]


@releases_with("own.toml")
def test_its_pack_of_a_clubs_own_campaign_takes_effect(release, db):
    club = Club(format="custom", houses=(), start=False)
    house_rules.propose_pack(club.arbitrator, (release / "own.toml").read_bytes())
    house_rules.enact(club.arbitrator)
    gang, _rival = club.join("Ash Rats"), club.join("Bone Dogs")
    club.start()
    club.next_cycle()
    paid = Entry.objects.filter(gang=gang, batch__kind="closing", effect__counter="credits")
    amounts = {entry.effect["reason"]: entry.effect["amount"] for entry in paid}
    assert (amounts["Wage"], amounts["Settlement"]) == (25, 15)


@releases_with("rules.toml")
def test_its_rules_pack_takes_effect(release, club):
    house_rules.propose_pack(club.arbitrator, (release / "rules.toml").read_bytes())
    house_rules.enact(club.arbitrator)
    rules, slop = club.campaign.rules, club.approved(club.a)["slop"]
    [boltgun] = [offer for offer in rules.trading_post if offer.item == "boltgun"]
    assert (rules.budget, boltgun.cost, boltgun.rarity) == (1200, 45, None)
    assert rules.event["ash-storm"].hidden
    club.play(club.a, club.b, scenario="slop-run")
    assert club.approved(club.a)["slop"] == slop + 2
