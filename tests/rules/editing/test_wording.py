import pytest
from pydantic import BaseModel

from rules.editing.shapes import load_wording
from rules.games.catalogue import GAMES


def descendants(model):
    for child in model.__subclasses__():
        yield child
        yield from descendants(child)


@pytest.mark.parametrize("game", GAMES)
def test_all_wording_is_for_a_field_that_exists(game):
    fields = {
        f"{model.__module__.rpartition('.')[2]}.{model.__name__}.{name}"
        for model in descendants(BaseModel)
        for name in model.model_fields
    }
    wording = load_wording(GAMES[game].schema.__module__.rpartition(".")[0])
    worded = {
        f"{title}.{name}"
        for title, table in wording.items()
        if not title.startswith("words.")
        for name in table
    }
    assert worded
    assert worded - fields == set()
