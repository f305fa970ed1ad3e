"""A compiled query gives what the queryset itself gives."""

import pytest
from django.db.models import Count

from battles.models import Battle, Side
from campaigns.models import Campaign, Cycle
from gangs.compiled import attach, compiled, related
from gangs.models import Gang


def sides(campaign, keys):
    rows = Side.objects.filter(battle__campaign=campaign, gang__key__in=keys)
    return rows.select_related("battle__batch__undone_by", "gang__zone")


def columns(row):
    return row and [getattr(row, field.attname) for field in row._meta.concrete_fields]


def test_rows_and_their_joins_are_the_querysets(club, django_assert_num_queries):
    club.play(club.a, club.b)
    club.report(club.b, club.c)
    run = compiled(sides)

    def read(found):
        batches = [side.battle.batch for side in found]
        assert not any(hasattr(batch, "undone_by") for batch in batches)
        joined = [row for side in found for row in (side, side.battle, side.gang, side.gang.zone)]
        return [columns(row) for row in (*joined, *batches)]

    for gangs, count in (([club.a], 1), ([club.b], 2), ([club.b, club.c], 3)):
        keys = [gang.key for gang in gangs]
        with django_assert_num_queries(1):
            found = read(run(club.pk, keys))
        assert len(found) == 5 * count
        assert found == read(list(sides(club.pk, keys)))
    assert run(club.pk, []) == run(club.pk + 1, [club.a.key]) == []


def test_a_row_is_built_as_django_builds_it(club):
    """A new Django that keeps more on a row, or converts its columns elsewhere, fails this."""

    def build(campaign):
        return Campaign.objects.filter(pk=campaign).defer("schedule")

    ours, theirs = (vars(rows[0]) for rows in (compiled(build)(club.pk), build(club.pk)))
    states = [{"fields_cache": {}} | vars(each.pop("_state")) for each in (ours, theirs)]
    assert states[0] == states[1]
    assert [(k, type(v), v) for k, v in ours.items()] == [
        (k, type(v), v) for k, v in theirs.items()
    ]


def test_attached_rows_answer_as_prefetched_ones_do(club, django_assert_num_queries):
    battle = Battle.objects.get(pk=club.report(club.a, club.b).pk)
    first, _second = related(battle, "sides")
    attach(battle, "sides", [first])
    with django_assert_num_queries(0):
        assert list(battle.sides.all()) == related(battle, "sides") == [first]
    assert battle.sides.filter(result="loss").count() == 1
    battle.refresh_from_db()
    assert len(related(battle, "sides")) == 2


def test_every_call_reads_the_database(club):
    run = compiled(lambda gang: Gang.objects.filter(pk=gang).values_list("name", "counters"))
    assert run(club.a)[0][1]["credits"] == 100
    club.adjust(club.a, credits=5)
    assert run(club.a)[0][1]["credits"] == 105


def test_a_row_that_is_passed_is_shared_and_annotations_are_set(club):
    campaign = club.campaign
    run = compiled(lambda pk: Gang.objects.filter(campaign=pk).annotate(fought=Count("sides")))
    assert [(gang.campaign is campaign, gang.fought) for gang in run(campaign)] == [(True, 0)] * 3


def test_a_number_can_be_compared_with_a_small_column(club):
    run = compiled(lambda pk, most: Cycle.objects.filter(campaign=pk, number__lte=most))
    assert [len(run(club.pk, most)) for most in (0, 1)] == [0, 1]


def test_an_argument_that_is_changed_or_unused_is_refused(db):
    with pytest.raises(TypeError, match="unchanged"):
        compiled(lambda name: Gang.objects.filter(name__startswith=name))("Ash")
    with pytest.raises(TypeError, match="unchanged"):
        compiled(lambda pk: Gang.objects.filter(pk=pk + 1))(1)
