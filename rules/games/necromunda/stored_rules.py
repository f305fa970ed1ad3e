"""Completes stored rule data that was written before some of its fields existed.

Snapshots spell out every field, so one that is absent was not known then. It takes the built-in
value. Nothing that a snapshot does say is changed.
"""

from rules.data.layers import Data

CAREERS = ("succumbs_on", "capture_on", "doc", "chirurgeon", "scenario_table")
AWARDS = ("once", "as_takedown")


def complete(stored: Data, built_in: Data) -> Data:
    """Data of the wrong shape is passed on as it is, for the models to refuse."""
    careers, scenarios = stored.get("careers"), stored.get("scenarios")
    if not (isinstance(careers, dict) and isinstance(scenarios, list)):
        return stored
    return stored | {
        "careers": _filled(careers, built_in["careers"], CAREERS),
        "scenarios": [_scenario(each, built_in["scenarios"]) for each in scenarios],
    }


def _scenario(stored: object, built_in: list[Data]) -> object:
    if not isinstance(stored, dict) or not (current := _same(stored, built_in, "slug")):
        return stored
    scenario = dict(stored)
    if isinstance(crews := stored.get("crews"), dict):
        scenario["crews"] = {
            role: _filled(crew, current["crews"].get(role, {}), ("secret",))
            for role, crew in crews.items()
        }
    # These formulas may read other answers, so they suit only the questions they were written for.
    questions, known = stored.get("questions"), current.get("questions", [])
    of_awards: tuple[str, ...] = AWARDS
    if isinstance(questions, list) and [_same(q, known, "key", "kind") for q in questions] == known:
        scenario["questions"] = [
            _filled(question, twin, ("from_casualties", "settled"))
            for question, twin in zip(questions, known, strict=True)
        ]
        of_awards += ("by_freed",)
    if isinstance(awards := stored.get("experience"), list):
        scenario["experience"] = [
            _filled(award, _same(award, current["experience"], "why", "to"), of_awards)
            for award in awards
        ]
    return scenario


def _same(record: object, among: list[Data], *keys: str) -> Data:
    if not isinstance(record, dict):
        return {}
    return next((each for each in among if all(each[k] == record.get(k) for k in keys)), {})


def _filled(record: object, source: Data, fields: tuple[str, ...]) -> object:
    if not isinstance(record, dict):
        return record
    return {name: source[name] for name in fields if name in source} | record
