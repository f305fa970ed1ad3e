"""The Turf War itself, which a club can fight again and again with the same gangs."""

from dataclasses import replace

from rules.games.necromunda.formats.war import War
from rules.games.necromunda.roster import lineage


class TurfWar(War):
    slug = "turf-war"
    name = "Turf War"
    lineages = {"existing": lineage.EXISTING, "offshoot": lineage.OFFSHOOT}
    labels = replace(
        War.labels,
        family="Campaigns",
        summary=(
            "Gangs fight for Reputation over a run of Cycles, and draw income from their Turf."
        ),
        sequel="the next Turf War",
    )
