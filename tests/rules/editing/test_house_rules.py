"""Packs, their limits, and playing with whatever is accepted.

RANDOM_RULES_SEEDS makes the search wider.
"""

import os
import re
from contextlib import suppress
from random import Random

import pytest

from rules import dice
from rules.data import formulas
from rules.editing import pack
from rules.editing.amending import amend, edit, extend
from rules.editing.differences import changes
from rules.editing.glossary import Glossary
from rules.editing.shapes import sections, shape_of
from rules.engine.contest import Terms
from rules.errors import Invalid
from rules.formats.events import RolledEvents
from rules.games.catalogue import FORMATS, GAMES, rules_for
from rules.games.necromunda.territory import turf
from tests.rules.games.necromunda import test_orders_at_random as orders
from tests.support.benches.base import RulesBench
from tests.support.benches.resolving import RULES, WAR
from tests.support.paths import ROOT

TEXT = (ROOT / "tests/support/club_rules.toml").read_text(encoding="utf-8")
HEAD = '[pack]\nversion = 1\nruleset = "necromunda-2017"\n'
SEEDS = int(os.environ.get("RANDOM_RULES_SEEDS", 2))


def load(text, book=RULES):
    return edit(book, pack.read(text if isinstance(text, bytes) else text.encode(), book))


OWN = load(TEXT)


@pytest.mark.parametrize("format", ["turf-war", "dominion"])
def test_the_pack_and_the_changes_each_give_back_the_rules(format):
    book = rules_for(FORMATS[format])
    rules = load(TEXT, book)
    assert load(pack.write(book, rules), book) == rules
    for change in changes(book, rules):
        assert amend(book, change.layer) != book
    assert changes(rules, amend(book, *(change.layer for change in changes(book, rules)))) == []


def test_a_pack_from_windows_reads_the_same():
    assert load(TEXT.replace("\n", "\r\n").encode("utf-8-sig")) == OWN


def test_older_rules_come_to_know_new_records_without_offering_them():
    known = extend(RULES, OWN)
    assert known.item["cleaver"].hidden
    assert known.careers.characteristics["dread"].hidden
    assert not known.item["autogun"].hidden
    assert known.scenario_groups == RULES.scenario_groups


def reward(**fields):
    told = "".join(f'{name} = "{value}", ' for name, value in fields.items())
    return f'[[scenarios]]\nslug = "ambush"\nrewards = [{{ {told}why = "loot" }}]'


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("#" * 500_000, "500,000 bytes"),
        ("a = " + "[" * 5000, "nested more than 12"),
        ("a" + ".a" * 200_000 + " = 1", "nested more than 12"),
        ("a = " + "[" * 14 + "]" * 14, "nested more than 12"),
        ("a = [" + "1," * 3001 + "]", "3,000 entries"),
        (f'[[items]]\nslug = "autogun"\ntext = "{"x" * 2001}"', "items.autogun.text” is longer"),
        ('[[items]]\nslug = "autogun"\ntext = "\\u0000"', "cannot be stored"),
        ("[careers]\nsurcharge = 1000001", "beyond 1,000,000"),
        ("[careers]\nsurcharge = 1.5", "neither text nor a whole number"),
        (reward(amount="101D6"), "1 to 100 dice"),
        (reward(when="__import__('os')"), "not allowed in a formula"),
        (reward(per="fate"), "“fate” is not a number"),
        (reward(when="fate > 1"), "sums with text"),
        (reward(counter="meat"), "Ambush: There is no counter called “meat”"),
        ('[[tables]]\nslug = "goods"\ndice = "100D1000"', "1,000 at most"),
        ('[[events]]\nslug = "ash-storm"\nrewards = [{ why = "x", when = "fate" }]', "unknown"),
        ('[[items]]\nname = "Gun"', "each needs its “slug”"),
        ('[[items]]\nslug = "gun"\nname = "Gun"', "Gun, Kind: This is needed"),
        ('[[items]]\nslug = "autogun"\ncolour = "red"', "Autogun, “colour”: There is no such"),
        ('[[items]]\nslug = "autogun"\n[[items]]\nslug = "autogun"', "lists “autogun” twice"),
        ('[options]\nacross_zones = "full"', "cannot change “The rule options"),
        ('[[phases]]\nslug = "war"\nnumbered = false', "cannot change"),
        ('[[careers.stats]]\nslug = "x"\nname = "Luck"\nshort = "L"', "has no Luck"),
        ("[oops", "line 4"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_pack_is_refused_with_its_cause(body, complaint):
    with pytest.raises(Invalid, match=re.escape(complaint)):
        load(HEAD + body + "\n")


def test_only_a_pack_of_this_version_and_game_is_read():
    for text, complaint in [
        ("budget = 5", "not a rules pack"),
        (HEAD.replace("= 1", "= 2"), "version 1, not 2"),
        (HEAD.replace("2017", "1995"), "necromunda-2017"),
        (HEAD.encode("utf-16"), "UTF-8"),
    ]:
        with pytest.raises(Invalid, match=complaint):
            load(text)


def test_no_record_is_ever_dropped_and_something_stays_on_offer():
    assert load("items = []\n" + HEAD) == RULES
    with pytest.raises(Invalid, match="no such field"):
        load('replaces = ["events"]\n' + HEAD)
    with pytest.raises(Invalid, match="At least one gang type"):
        edit(RULES, {"houses": [{"slug": slug, "hidden": True} for slug in RULES.house]})


def damaged(random, text, junk):
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(text) + 1)
        text = text[:at] + random.choice(junk) + text[at + random.choice([0, 1, 1, 5]) :]
    return text


def test_damaged_packs_are_read_or_refused():
    random, refused = Random(5), 0
    values = ["0", "-1", "true", '""', '"x"', "[]", "[1]", "[[]]", "{}", "[{}]", "{ kind = [] }"]
    values += ["[{ slug = 1 }]", "2020-01-01", '["hidden"]', "{ a = { b = 1 } }"]
    spots = list(re.finditer(r'(?<== )("[^"]*"|\d+|true|\[.*\]$|\{.*\}$)', TEXT, re.MULTILINE))
    for n in range(80):
        spot = random.choice(spots)
        text = TEXT[: spot.start()] + random.choice(values) + TEXT[spot.end() :]
        try:
            rules = load(text if n % 3 else damaged(random, TEXT, ["", *'[]{}"=.\n\0é9']))
        except Invalid:
            refused += 1
        else:
            assert changes(RULES, rules)
    assert 30 < refused < 80


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_damaged_dice_and_formulas_are_read_or_refused():
    random, rolled = Random(6), 0
    junk = ["", *"dDx×*+-−0169 .()'²٣\0", "999", "66", "9" * 5000, " if ", "not ", "//"]
    for _ in range(2000):
        with suppress(Invalid):
            read = dice.parse(damaged(random, random.choice(["2D6x10+3", "D66", "5"]), junk))
            assert len(read.throw(random)) == read.count <= 100
            assert dice.parse(str(read)) == read
            rolled += 1
        with suppress(Invalid):
            formula = damaged(random, "a + 2 if foe.b > 1 else c == 'x'", junk)
            formulas.names(formula)
            assert isinstance(formulas.evaluate(formula, lambda name: 0), int | str)
    assert rolled > 50


def bench_with(rules, monkeypatch):
    monkeypatch.setattr("tests.support.benches.base.rules_for", lambda game_format: rules)


def test_a_hidden_result_is_rolled_again(monkeypatch):
    bench_with(OWN, monkeypatch)
    bench, drawn = RulesBench(), []
    bench.do(lambda resolution: drawn.append(RolledEvents().draw(resolution, 1)), [1, 3, 1, 2])
    assert drawn[-1] == ["famine"]
    bench.do(lambda resolution: turf.discover(resolution, "a", ""), [2, 4, 1, 1])
    assert [place.slug for place in bench.world.held("a", "territory")] == ["chem-pit"]


def test_a_table_with_every_row_hidden_gives_nothing(monkeypatch):
    hidden = {
        name: [{"slug": row.slug, "hidden": True} for row in getattr(RULES, name)]
        for name in ("events", "territories")
    }
    bench_with(edit(RULES, hidden), monkeypatch)
    resolution = RulesBench().resolution
    assert (
        RolledEvents().draw(resolution, 1),
        turf.discover(resolution, "a", ""),
        resolution.needed,
    ) == (
        [],
        None,
        [],
    )


def test_the_players_choose_in_place_of_a_hidden_scenario(monkeypatch):
    bench_with(OWN, monkeypatch)
    bench = RulesBench(summary="ab")
    bench.give("a", rating=100)
    resolution = bench.do(lambda b: WAR.prepare(b, Terms(("a", "b")), {"method": "none"}), [2, 3])
    question = resolution.asked[-1].question
    assert question.label.startswith("Stand-off is not played here")
    assert "meat-run" in dict(question.options)
    assert "ambush" not in dict(question.options)


def any_value(random, glossary, shape, old=None):
    """Something that the editor could send."""
    if shape.optional and random.random() < 0.3:
        return None
    if shape.kind == "flag":
        return not old
    if shape.kind == "number":
        return random.choice([0, 0, 1, 2, 7, -3, 100])
    if shape.kind == "choice":
        return random.choice(list(glossary.choices(shape)))
    if shape.kind == "text":
        return random.choice([*glossary.offers(shape, {})] or ["word", "2"])
    if shape.kind == "maybe":
        return (
            None if old and random.random() < 0.3 else any_value(random, glossary, shape.item, old)
        )
    if shape.kind == "pairs":
        key, held = (any_value(random, glossary, part) for part in shape.item.fields.values())
        return random.choice([{}, (old or {}) | {key: held}, (old or {}) | {key: held}])
    if shape.kind == "list":
        rows = list(old or ())
        at = random.randrange(len(rows) + 1)
        rows[at : at + 1] = [any_value(random, glossary, shape.item, (*rows, None)[at])]
        return rows if random.random() < 0.8 else []
    group = shape
    if shape.kind == "either":
        old = old or {"kind": random.choice(list(shape.fields))}
        group = shape.variant(old)
    free = [n for n, field in group.fields.items() if not field.wording.get("fixed")]
    names = [n for n in free if group.fields[n].required and n not in (old or {})]
    names.append(random.choice([name for name in free if name != "slug"]))
    old = old or {}
    return old | {n: any_value(random, glossary, group.fields[n], old.get(n)) for n in names}


def meddled(random, rules, tries):
    glossary, parts = Glossary(rules), list(sections(type(rules)).values())
    weights = [len(section.within(glossary.data)) ** 0.5 for section in parts]
    for section in random.choices(parts, weights, k=tries):
        value = any_value(random, glossary, section.shape, section.within(glossary.data))
        if section.shape.key:
            value = [row for row in value if row not in section.within(glossary.data)]
        with suppress(Invalid):
            rules = edit(rules, section.layer(value))
            glossary = Glossary(rules)
    return rules


@pytest.mark.parametrize("seed", range(SEEDS))
def test_whatever_is_accepted_can_be_played(seed, monkeypatch):
    rules = meddled(Random(seed), OWN, int(os.environ.get("RANDOM_RULES_EDITS", 30)))
    assert load(pack.write(RULES, rules)) == rules
    assert changes(OWN, rules)
    bench_with(rules, monkeypatch)
    monkeypatch.setattr(orders, "RULES", rules)
    monkeypatch.setattr(orders, "HOUSES", list(rules.house)[::-1])
    game = orders.Game(seed)
    for gang in "ab":
        game.bench.give(gang, credits=1000)
    for _ in range(orders.ROUNDS):
        for gang in "ab" * 10:
            game.press(gang)
        game.fight()
        game.arbitrate(game.random.choice("ab"))
        game.next_cycle()
    assert game.taken > 5


@pytest.mark.parametrize("game", GAMES)
def test_only_necromunda_offers_the_scenario_fields_that_only_it_reads(game):
    scenario = shape_of(GAMES[game].schema).fields["scenarios"].item.fields
    question, award = scenario["questions"].item.fields, scenario["experience"].item.fields
    fields = [
        *(question["from_casualties"], question["settled"], award["once"], award["as_takedown"]),
        award["by_freed"],
        scenario["crews"].item.fields["value"].fields["secret"],
        scenario["rewards"].item.fields["instead"],
    ]
    offered = [field for field in fields if not field.wording.get("fixed")]
    assert offered == (fields if game == "necromunda-2017" else [])
