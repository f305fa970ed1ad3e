"""What each release stored opens whole. A release's samples are never changed."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from campaigns.services import house_rules
from campaigns.transfer.importing import import_campaign
from tests.releases.reading import facts
from tests.support.club import person
from tests.support.site import Site

HERE = Path(__file__).parent
READ = "from tests.releases.reading import print_the_site; print_the_site()"

pytestmark = pytest.mark.parametrize(
    "release", [path.parent for path in sorted(HERE.glob("*/facts.json"))], ids=lambda p: p.name
)


def stored_facts(release):
    return json.loads((release / "facts.json").read_text())


@pytest.fixture
def empty_site(tmp_path):
    return Site(tmp_path, DATABASE_URL="", PYTHONPATH=str(HERE.parents[1]))


def facts_on(site):
    return json.loads(site.run("shell", "--no-imports", "--command", READ).stdout)


@pytest.mark.processes
def test_its_database_opens(release, empty_site, tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data/turfbook.sqlite3")) as database:
        database.executescript(gzip.decompress((release / "site.sql.gz").read_bytes()).decode())
    assert facts_on(empty_site) == stored_facts(release)


@pytest.mark.processes
def test_its_backup_is_restored(release, empty_site):
    empty_site.run("restore", release / "site.backup")
    assert facts_on(empty_site) == stored_facts(release)


def test_its_campaign_file_is_imported(release, db):
    content = gzip.decompress((release / "campaign.json.gz").read_bytes())
    assert facts(import_campaign(person(), content)) == stored_facts(release)[0]


def test_its_rules_pack_takes_effect(release, club):
    house_rules.propose_pack(club.arbitrator, (release / "rules.toml").read_bytes())
    house_rules.enact(club.arbitrator)
    rules, slop = club.campaign.rules, club.approved(club.a)["slop"]
    [boltgun] = [offer for offer in rules.trading_post if offer.item == "boltgun"]
    assert (rules.budget, boltgun.cost, boltgun.rarity) == (1200, 45, None)
    assert rules.event["ash-storm"].hidden
    club.play(club.a, club.b, scenario="slop-run")
    assert club.approved(club.a)["slop"] == slop + 2
