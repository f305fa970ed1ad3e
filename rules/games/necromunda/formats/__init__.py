"""Necromunda's campaign formats, a module each."""

from rules.formats.format import Format
from rules.games.necromunda.formats.dome_rush import DomeRush
from rules.games.necromunda.formats.dominion import Dominion, IntoTheUnknown, OldKingdoms
from rules.games.necromunda.formats.helmawrs_war import HelmawrsWar
from rules.games.necromunda.formats.hive_empires import HiveEmpires
from rules.games.necromunda.formats.house_war import HouseWar
from rules.games.necromunda.formats.last_gang_standing import LastGangStanding
from rules.games.necromunda.formats.map_event import MapEvent
from rules.games.necromunda.formats.nomads import Nomads
from rules.games.necromunda.formats.tournament import Tournament
from rules.games.necromunda.formats.turf_war import TurfWar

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
