"""Necromunda's campaign formats, a module each."""

from rules.format import Format
from rules.necromunda.formats.dome_rush import DomeRush
from rules.necromunda.formats.dominion import Dominion, IntoTheUnknown, OldKingdoms
from rules.necromunda.formats.helmawrs_war import HelmawrsWar
from rules.necromunda.formats.hive_empires import HiveEmpires
from rules.necromunda.formats.house_war import HouseWar
from rules.necromunda.formats.last_gang_standing import LastGangStanding
from rules.necromunda.formats.map_event import MapEvent
from rules.necromunda.formats.nomads import Nomads
from rules.necromunda.formats.tournament import Tournament
from rules.necromunda.formats.turf_war import TurfWar

NECROMUNDA: tuple[Format, ...] = (
    TurfWar(),
    Dominion(),
    OldKingdoms(),
    IntoTheUnknown(),
    DomeRush(),
    LastGangStanding(),
    HiveEmpires(),
    Nomads(),
    HelmawrsWar(),
    Tournament(),
    HouseWar(),
    MapEvent(),
)
