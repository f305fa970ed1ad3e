from datetime import timedelta

from campaigns.newsletter import issues
from campaigns.newsletter.composing import compose
from campaigns.queries.newsletter import next_issue
from campaigns.tasks import tick
from gangs import clock


def tick_in(**span):
    with clock.at(clock.now() + timedelta(**span)):
        tick()


def draft(club):
    return compose(next_issue(club.campaign))


def send(club):
    issues.send_issue(club.arbitrator)
    return club.campaign.issues.latest("number").content


def pieces(content):
    return {piece["key"]: piece for piece in content["pieces"]}


def titles(entries):
    return [entry["title"] for entry in entries]


def photo(club, battle, digest, caption="", data=b""):
    return club.campaign.pictures.create(
        gang=battle.gangs[0],
        battle=battle,
        digest=digest,
        caption=caption,
        width=800,
        height=450,
        data=data,
    )
