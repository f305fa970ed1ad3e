"""`python -m tests.releases.keep N` stores what this version writes, as release N's samples."""

import gzip
import os
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

PLAYED_BY_BOTS = (
    "dominion",
    "classic",
    "cod-league",
    "city-blocks",
    "campaign-2026",
    "dominion-2023",
)
HOUSE_RULES = b"""
budget = 1200
[pack]
version = 1
ruleset = "necromunda-2017"
[[counters]]
slug = "slop"
name = "Slop"
start = 3
[[scenarios]]
slug = "slop-run"
name = "Slop Run"
rewards = [{ when = "won", counter = "slop", amount = "2", why = "the haul" }]
[[trading_post]]
item = "boltgun"
cost = 45
unset = ["rarity"]
[[events]]
slug = "ash-storm"
hidden = true
"""


def keep(folder):
    from battles.simulator.season import Season
    from campaigns.queries.house_rules import rules_pack
    from campaigns.services import house_rules
    from config.storage import backups
    from tests.releases.own_campaign import own_campaign
    from tests.releases.reading import print_the_site
    from tests.support.transfer import export, full_campaign

    club = full_campaign()
    house_rules.propose_pack(club.arbitrator, HOUSE_RULES)
    house_rules.enact(club.arbitrator)
    for format in PLAYED_BY_BOTS:
        Season(1, lambda line: None).play(format, 4 if format == "cod-league" else 2, 2, None)
    own = own_campaign()
    folder.mkdir()
    for campaign, pack, file in (
        (club.campaign, "rules", "campaign"),
        (own.campaign, "own", "own"),
    ):
        (folder / f"{pack}.toml").write_text(rules_pack(campaign))
        (folder / f"{file}.json.gz").write_bytes(gzip.compress(export(campaign)))
    dump = "\n".join(connection.connection.iterdump())
    (folder / "site.sql.gz").write_bytes(gzip.compress(dump.encode()))
    backups.back_up(folder / "site.backup")
    with (folder / "facts.json").open("w") as file, redirect_stdout(file):
        print_the_site()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        for setting in ("DATABASE_URL", "EMAIL_URL", "TURFBOOK_URL"):
            os.environ.pop(setting, None)
        os.environ.update(DJANGO_SETTINGS_MODULE="config.settings", TURFBOOK_DATA_DIR=data)
        django.setup()
        call_command("migrate", verbosity=0)
        keep(Path(__file__).parent / sys.argv[1])
