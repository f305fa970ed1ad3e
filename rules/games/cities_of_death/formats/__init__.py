from rules.games.cities_of_death.formats.elimination import Elimination
from rules.games.cities_of_death.formats.league import League
from rules.games.cities_of_death.formats.learn_to_play import LearnToPlay
from rules.games.cities_of_death.formats.races import Race, TugOfWar

CITIES_OF_DEATH = (LearnToPlay(), TugOfWar(), Race(), Elimination(), League())
