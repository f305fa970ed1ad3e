"""The Turf War itself, which a club can fight again and again with the same gangs."""

from rules.necromunda import lineage
from rules.necromunda.formats.war import War


class TurfWar(War):
    slug = "turf-war"
    name = "Turf War"
    family = "Campaigns"
    summary = "Gangs fight for Reputation over a run of Cycles, and draw income from their Turf."
    sequel_name = "the next Turf War"
    lineages = {"existing": lineage.EXISTING, "offshoot": lineage.OFFSHOOT}
