"""Reading and entering the injuries that are due."""

from rules.games.cities_of_death import injuries


def due(city):
    return [(mark.name, mark.count("shift")) for mark in injuries.due(city.resolution, "a")]


def enter(city, **answers):
    mark = injuries.due(city.resolution, "a")[0]
    city.do("a", "injury", mark.key, **{f"result.{key}": value for key, value in answers.items()})
