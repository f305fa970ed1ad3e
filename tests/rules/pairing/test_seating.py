from rules.pairing.seating import seat

RATINGS = {"a": 1000, "b": 1010, "c": 1500, "d": 1510, "e": 1520}


def misfit(*met):
    def cost(one, other):
        return ({one, other} in map(set, met), (RATINGS[one] - RATINGS[other]) ** 2)

    return cost


def tables(*args):
    return {"".join(sorted(table)) for table in seat(*args)}


def test_close_ratings_meet_unless_that_is_a_rematch():
    assert tables("acbd", misfit(), {}, True) == {"ab", "cd"}
    assert tables("acbd", misfit("ab"), {}, True) == {"ac", "bd"}


def test_an_odd_gang_joins_the_pair_that_suits_it_or_sits_out_in_turn():
    assert tables("abcde", misfit(), {}, True) == {"ab", "cde"}
    assert tables("abc", misfit(), {}, False) == {"ab"}
    assert tables("abc", misfit(), {"c": 1}, False) == {"bc"}


def test_a_lone_latecomer_joins_a_table_only_where_three_can_fight():
    pairs = [("a", "b"), ("c", "d")]
    assert tables("e", misfit(), {}, True, pairs) == {"cde"}
    assert tables("e", misfit(), {}, False, pairs) == set()
    assert tables("", misfit(), {}, True, pairs) == set()
