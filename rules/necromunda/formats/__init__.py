"""Necromunda's campaign formats, a module each."""

from rules.format import Format
from rules.necromunda.formats.turf_war import TurfWar

NECROMUNDA: tuple[Format, ...] = (TurfWar(),)
