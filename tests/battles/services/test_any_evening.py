"""Reports, shopping, edits, rejections and voids in any order. The books always hold."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from django.db import transaction
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from battles.queries import queue
from battles.queries.battles import battles_of
from battles.queries.preview import ReportInput, SideInput
from battles.services import approval, orders, reporting, voiding
from battles.simulator.player import Bot
from battles.simulator.season import with_casualties
from campaigns.queries.events import new_resolution
from campaigns.services import setup
from gangs import clock
from gangs.services import undo
from rules.errors import Conflict, Invalid

which = st.integers(0, 5)


def pick(among, n):
    among = list(among)
    return among[n % len(among)] if among else None


class Evening(RuleBasedStateMachine):
    """Each run starts from the same club, and is rolled back."""

    club = None

    def __init__(self):
        super().__init__()
        self.random, self.gangs = Random(1), [*self.club.rosters, self.club.a]
        self.contexts = [transaction.atomic(), clock.rolling_with(Random(2))]
        for context in self.contexts:
            context.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        for context in reversed(self.contexts):
            context.__exit__(None, None, None)

    def battles(self, *stages):
        return battles_of(self.club.campaign).filter(stage__in=stages).reverse()

    @rule(one=which, other=which, scenario=st.sampled_from(["stand-off", "looters", "ambush"]))
    def report(self, one, other, scenario):
        gang = pick(self.gangs, one)
        foe = pick([each for each in self.gangs if each != gang], other)
        told = self.club.report_input(gang, foe, scenario=scenario)
        told = with_casualties(self.club.campaign, told, self.random)
        reporting.submit_report(self.club.viewer(gang), told)

    @rule(n=which)
    def shop(self, n):
        gang = pick(self.club.rosters, n)
        bot = Bot(self.club.viewer(gang), gang, self.random)
        bot.give_orders(0.5)
        bot.shop()

    @rule(n=which)
    def spend_everything(self, n):
        gang = pick(self.gangs, n)
        with suppress(Conflict):
            self.club.order(gang, "accounts", spent=self.club.provisional(gang)["credits"])

    @rule(n=which)
    def reverse_the_result(self, n):
        if battle := pick(self.battles("pending"), n):
            sides = [SideInput(s.gang, s.result, False, s.attacker) for s in battle.sides.all()]
            sides = [replace(s, result="loss" if s.result == "win" else "win") for s in sides]
            with suppress(Invalid):
                report_input = ReportInput(battle.scenario, sides)
                reporting.amend_report(self.club.arbitrator, battle, report_input, reason="Misread")

    @rule(n=which)
    def reject(self, n):
        if battle := pick(self.battles("pending"), n):
            approval.reject_report(self.club.arbitrator, battle, "No")

    @rule()
    def approve(self):
        if not (battle := self.battles("pending").first()):
            return
        for each in self.club.pending(battle).orders:
            if each.failure:
                orders.cancel_order(self.club.arbitrator, each.order)
        shown, last = self.club.pending(battle), self.club.campaign.batches.latest("pk")
        if shown.obstacle:
            with pytest.raises(Conflict):
                self.club.approve(battle)
            return
        self.club.approve(battle, shown.digest)
        entered = self.club.campaign.batches.filter(pk__gt=last.pk).exclude(kind="closing")
        done = [line for batch in entered.order_by("pk") for line in batch.lines]
        assert done == [line for step in shown.steps for line in step.lines]

    @rule(n=which)
    def void(self, n):
        if (battle := pick(self.battles("approved"), n)) and (
            plan := undo.plan(battle.batch)
        ).possible:
            voiding.void_battle(self.club.arbitrator, battle, "No", [b.pk for b in plan.in_the_way])

    @rule()
    def next_cycle(self):
        self.club.next_cycle()

    @invariant()
    def the_books_hold(self):
        campaign = self.club.campaign
        assert self.club.faults() == []
        folded = queue.resolve_queue(campaign, list(campaign.gangs.all()))
        for world in (folded.approved, folded.world):
            assert min(gang["credits"] for gang in world.gangs.values()) >= 0
            for gang in self.club.rosters:
                cards = campaign.game_format.rosters.roster(
                    new_resolution(campaign, world, []), gang.key
                ).fighters
                rated = sum(card.cost for card in cards if card.status != "stabled")
                assert world.gangs[gang.key].rating == rated


def test_any_evening(club):
    setup.change_settings(club.arbitrator, {"cycles": 50, "events": "roll"})
    club.rosters = [club.muster(house.title(), house) for house in ("orlock", "escher", "cawdor")]
    Evening.club = club
    run_state_machine_as_test(Evening, settings=settings(max_examples=8, stateful_step_count=30))
