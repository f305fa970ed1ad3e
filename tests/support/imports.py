"""Invented gangs, as other tools would state them."""

import json
from dataclasses import replace

from django.core.files.uploadedfile import SimpleUploadedFile

from battles.services import imports
from campaigns.services import members
from rules.imports.statement import StatedFighter, StatedGang, Statement
from tests.support.club import person

STATS = ("m", "ws", "bs", "s", "t", "w", "i", "a", "ld", "cl", "wil", "int")


def profile(*values):
    return dict(zip(STATS, values, strict=True))


BOSS = StatedFighter(
    "Marl",
    "Leader",
    260,
    "1",
    profile(5, 2, 4, 3, 3, 3, 4, 2, 4, 5, 5, 5),
    xp=7,
    takedowns=3,
    advancements=1,
    gear=["BOLTGUN", "Mesh Armor", "Frag Grenade", "Sump Lantern"],
    skills=["overseer", "Rail Rider"],
    injuries=["Eye Injury", "Critical Injury"],
)
HAND = StatedFighter(
    "Tick", "Ganger", 90, "2", gear=["Stub Guns", "Stub gun", "Dum-Dum Ammo"], status="recovery"
)
STRAY = StatedFighter("Wick", "Sump Diver", 70, "3", profile(6, 4, 0, 3, 3, 1, 3, 1, 7, 8, 8, 8))
GHOST = StatedFighter("Old Pol", "Juve", 45, "4", gear=["Autopistol"], status="dead")
DRILLERS = StatedGang(
    "Rust Drillers",
    "Orlock (HoI)",
    "yaktribe:7",
    {"credits": 35, "reputation": 4, "meat": 2},
    [BOSS, HAND, STRAY, GHOST],
    stash=["Autogun"],
)


def newcomer(club):
    user = person("Newcomer")
    members.join(user, club.campaign.invite_code)
    return user


def import_gangs(club, who, stated=DRILLERS, gang=None, **changes):
    statement = Statement("Test file", [replace(stated, **changes)])
    return imports.enter_import(club.viewer(who), statement, gang)


def cards(club, gang):
    roster = club.campaign.game_format.rosters.roster(club.look(gang), gang.key)
    return {card.name: card for card in (*roster.fighters, *roster.gone)}


def yaktribe(credits=40, name="Rust Drillers"):
    ganger = {"ganger_id": "1", "name": "Marl &quot;Axle&quot;", "type": "Leader", "cost": "150"}
    ganger |= BOSS.profile | {"xp": "0", "status": "Alive", "skills": [], "injuries": []}
    ganger["equipment"] = [{"name": "Sump Lantern", "qty": "1"}]
    gang = {"gang_id": "7", "gang_name": name, "gang_type": "Orlock", "gang_rating": "165"}
    gang |= {"credits": str(credits), "reputation": "1", "gangers": [ganger]}
    return SimpleUploadedFile("gang.json", json.dumps({"gang": gang}).encode())
