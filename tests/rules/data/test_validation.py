"""Rule data is checked as it is read."""

import pytest
from pydantic import ValidationError

from rules.games.catalogue import built_in, parse

RULES = built_in("necromunda-2017")


def test_the_ruleset_survives_being_stored():
    stored = RULES.model_dump(mode="json")
    assert parse(stored).model_dump(mode="json") == stored


@pytest.mark.parametrize(
    ("table", "field", "value", "complaint"),
    [
        ("items", "fits", ["nonesuch"], "no weapon called “nonesuch”"),
        ("items", "beast", "nonesuch", "no fighter type called “nonesuch”"),
        ("items", "slug", "autogun", "lists “autogun” twice"),
        ("items", "perks", {"nonesuch": 1}, "Input should be"),
        ("trading_post", "item", "nonesuch", "no item called “nonesuch”"),
        ("trading_post", "rarity_for", {"nonesuch": 8}, "no House called “nonesuch”"),
        ("fighter_types", "gear", ["nonesuch"], "no item called “nonesuch”"),
        ("fighter_types", "options", [{"item": "axe", "replaces": "flail"}], "gear called “flail”"),
        ("fighter_types", "skills", ["nonesuch"], "no skill called “nonesuch”"),
        ("fighter_types", "primary", ["nonesuch"], "no skill set called “nonesuch”"),
        ("fighter_types", "powers", ["nonesuch"], "no power called “nonesuch”"),
        ("fighter_types", "discipline", "nonesuch", "no discipline called “nonesuch”"),
        ("fighter_types", "profiles", [{"m": 5}], "has no Weapon Skill"),
        ("gang_lists", "house", "goliath", "exactly one gang list"),
        ("gang_lists", "succession", [["nonesuch"]], "no fighter type called “nonesuch”"),
        ("gang_lists", "equipment", [{"item": "nonesuch"}], "no item called “nonesuch”"),
        ("skill_sets", "borrows", ["nonesuch"], "no skill called “nonesuch”"),
        ("tactics_cards", "house", "nonesuch", "no House called “nonesuch”"),
    ],
)
def test_broken_data_is_refused(table, field, value, complaint):
    data = RULES.model_dump(mode="json")
    data[table][0][field] = value
    with pytest.raises(ValidationError, match=complaint):
        parse(data)
