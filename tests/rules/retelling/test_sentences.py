"""A report's answers read as sentences."""

import pytest

from rules.data.scenarios import ScenarioQuestion
from rules.games import catalogue
from rules.retelling.sentences import Account, retell


def test_a_battle_is_told_in_order_whatever_order_it_was_stored_in():
    lines = [
        "Who of Moles went Out of Action? Vex, Orr",
        "Who took out Vex? Dorian",
        "Who took out Orr? Nobody, or a mishap",
        "Who of Rats went Out of Action? Nobody",
        "Who of Rats took enemies out? Dorian, Pike, the Elder",
        "Dorian: how many? 1",
        "Pike, the Elder: how many? 2",
        "Dorian: how many were Leaders or Champions? 0",
        "Pike, the Elder: how many were Leaders or Champions? 1",
        "Who alone had fighters left on the field? Rats",
        "At stake: Old Ruins",
    ]
    told = Account(
        ["They fought for Old Ruins.", "Rats held the field."],
        [
            "Vex and Orr of Moles went Out of Action.",
            "Dorian took out Vex.",
            "Dorian of Rats took out 1 enemy.",
            "Pike, the Elder of Rats took out 2 enemies.",
            "Among those whom Pike, the Elder took out was 1 Leader or Champion.",
        ],
        [],
    )
    assert retell(lines) == told
    assert retell(sorted(lines)) == told


def test_one_fighter_can_be_counted_under_two_questions():
    lines = ["Which Officers of Reds stole? Al", "Al: how many? 1"]
    lines += ["Which Officers of Reds subdued Targets? Al", "Al: how many? 3"]
    assert retell(lines).course == ["Al of Reds stole once.", "Al of Reds subdued 3 Targets."]


@pytest.mark.parametrize(
    ("lines", "sentence"),
    [
        (["Credits won or lost by Rats: -20"], "Rats lost 20 credits."),
        (["How many caskets did Rats secure? 0"], "Rats secured no caskets."),
        (["Was the gate destroyed? No"], "The gate held."),
        (["Who won the town? [a|b] {n} \\1"], "[a|b] {n} \\1 won the town."),
        (["Did anybody sing? Yes"], "Did anybody sing? Yes"),
        (["What became of the agent? Eaten"], "What became of the agent? Eaten"),
        (
            ["Who of Reds was Knocked Out? Punks", "Punks: how many? 3"],
            "Punks (3) of Reds were Knocked Out.",
        ),
    ],
)
def test_an_answer_is_worded_or_else_left_as_it_was_asked(lines, sentence):
    told = retell(lines)
    assert told.course + told.casualties == [sentence]


def test_whoever_confirms_is_also_shown_what_did_not_happen():
    line = "Did the attacker set off the frag trap? No"
    assert (retell([line]).course, retell([line], in_full=True).course) == ([], [line])


def answers_to(question):
    kinds = {"flag": ["Yes"], "number": ["2"], "gang": ["Rats"], "territory": ["Old Ruins"]}
    is_choice = isinstance(question, ScenarioQuestion) and question.kind == "choice"
    return question.options.values() if is_choice else kinds[question.kind]


def test_every_scenarios_question_has_a_sentence():
    rulesets = [catalogue.rules_for(each) for each in catalogue.FORMATS.values()]
    owners = [owner for rules in rulesets for owner in (rules, *rules.scenarios)]
    lines = {
        f"{question.label.replace('{gang}', 'Rats')} {answer}"
        for owner in owners
        for question in getattr(owner, "questions", ())
        for answer in answers_to(question)
    }
    told = retell(lines)
    assert len(lines) > 60
    assert lines & {*told.course, *told.casualties} == set()
