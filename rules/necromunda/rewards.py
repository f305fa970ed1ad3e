"""Rewards, for gangs that cannot all hold every territory."""

from functools import partial

from rules import rewards
from rules.necromunda import turf

receive = partial(rewards.receive, may_find=turf.may_find)
