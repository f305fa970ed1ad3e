"""The grid: laying it out, changing it, and giving each gang a home and a rival."""

from collections.abc import Mapping, Sequence
from math import ceil, isqrt
from string import ascii_uppercase

from rules.engine.asking import Asker
from rules.engine.effects import Add, Remove
from rules.engine.questions import NOBODY
from rules.engine.resolution import Problem, Resolution
from rules.engine.state import FIGHTER, MARK, TERRITORY, HoldingState, tally
from rules.games.city_blocks import entries
from rules.games.city_blocks.content import LANDMARKS, LONGEST_SIDE, MOST_PLOTS, STREET, rules_of

PLAN, BUSINESS = "plan", "business"
HOME, RIVAL = "home", "rival"
PLAYED = tally("turns", "played")
SHORTEST_SIDE, LONGEST_TITLE = 3, 40


def blocks(resolution: Resolution) -> list[HoldingState]:
    return sorted(resolution.world.held(None, TERRITORY), key=lambda block: _cell(block.key))


def label(key: str) -> str:
    return key.removeprefix("block-").upper()


def _key(row: int, column: int) -> str:
    return f"block-{ascii_uppercase[column - 1].lower()}{row}"


def _cell(key: str) -> tuple[int, int]:
    return int(label(key)[1:]), ascii_uppercase.index(label(key)[0]) + 1


def distance(resolution: Resolution, one: str, other: str) -> int:
    apart = [abs(a - b) for a, b in zip(_cell(one), _cell(other), strict=True)]
    return max(apart) if rules_of(resolution).city.diagonals else sum(apart)


def adjoins(one: str, other: str) -> bool:
    """Whether the blocks are the same or touch, even at a corner."""
    return all(abs(a - b) <= 1 for a, b in zip(_cell(one), _cell(other), strict=True))


def kind_of(resolution: Resolution, key: str) -> str:
    return resolution.world.holdings[key].slug


def home(resolution: Resolution, gang: str) -> str:
    return next((mark.text("block") for mark in entries.marks(resolution, gang, HOME)), "")


def rival(resolution: Resolution, gang: str) -> str:
    return next((mark.text("whom") for mark in entries.marks(resolution, gang, RIVAL)), "")


def _block(
    resolution: Resolution, key: str, slug: str, plots: int, title: str = ""
) -> HoldingState:
    called = title or ("" if slug == STREET else resolution.rules.territory[slug].name)
    row, column = _cell(key)
    fields = {"row": row, "column": column, "plots": plots} | ({"title": title} if title else {})
    name = f"{label(key)} ({called})" if called else label(key)
    return HoldingState(key, TERRITORY, slug, name, None, fields)


def _usual_size(resolution: Resolution) -> tuple[int, int]:
    city = rules_of(resolution).city
    wanted = len(entries.players(resolution)) * city.blocks_a_gang + len(LANDMARKS)
    wanted = min(max(wanted, city.fewest_blocks), LONGEST_SIDE**2)
    columns = isqrt(wanted)
    return min(ceil(wanted / columns), LONGEST_SIDE), columns


def _generate(resolution: Resolution, rows: int, columns: int) -> None:
    free = [_key(r + 1, c + 1) for r in range(rows) for c in range(columns)]
    slugs = dict.fromkeys(free, STREET)
    for slug in LANDMARKS:
        where = f"Where the {resolution.rules.territory[slug].name.lower()} is"
        free.remove(key := entries.pick(resolution, None, slug, free, where))
        slugs[key] = slug
    dice = rules_of(resolution).city.plots
    plots = {
        key: entries.roll(resolution, None, key, dice, f"Plots in {label(key)}") for key in slugs
    }
    resolution.write(*(Add(_block(resolution, key, slugs[key], plots[key]), "") for key in slugs))
    resolution.note(None, f"The city has {rows} rows of {columns} blocks.")


def lay_out(resolution: Resolution, answers: Mapping[str, object]) -> None:
    ask, (rows, columns) = Asker(resolution, answers), _usual_size(resolution)
    rows = ask.number("rows", "Rows", rows, least=SHORTEST_SIDE, most=LONGEST_SIDE)
    hint = "Every gang gets a new home, and loses the orders that it has given."
    columns = ask.number(
        "columns", "Columns", columns, least=SHORTEST_SIDE, most=LONGEST_SIDE, hint=hint
    )
    if rows * columns < (least := len(entries.players(resolution)) + len(LANDMARKS)):
        resolution.problems.append(Problem(f"These gangs need {least} blocks at least.", "rows"))
    if resolution.problems:
        return
    resolution.write(*(Remove(block, "") for block in blocks(resolution)))
    for gang in sorted(resolution.world.gangs):
        _clear_home(resolution, gang)
    with entries.step():
        _generate(resolution, rows, columns)
        _assign_homes(resolution)


def _clear_home(resolution: Resolution, gang: str) -> None:
    for held in (*entries.marks(resolution, gang, HOME), *resolution.world.held(gang, PLAN)):
        entries.drop(resolution, held, "the city changed" if held.kind == PLAN else "")
    for figure in resolution.world.held(gang, FIGHTER):
        resolution.set(figure.key, "block", None)


def _set_home(resolution: Resolution, gang: str, key: str) -> None:
    resolution.add(gang, MARK, HOME, f"Home: {label(key)}", "where the gang starts", block=key)
    for figure in resolution.world.held(gang, FIGHTER):
        resolution.set(figure.key, "block", key)


def _assign_homes(resolution: Resolution) -> None:
    """Each home is a random one among the blocks that have room around them."""
    streets = [block.key for block in blocks(resolution) if block.slug == STREET]
    for gang in (
        gang for gang in entries.players(resolution) if streets and not home(resolution, gang)
    ):
        held = resolution.world.holdings.values()
        taken = {h.text("block") for h in held if h.slug == HOME or h.kind in (FIGHTER, BUSINESS)}
        taken.discard("")
        room = {key: min([2, *(distance(resolution, key, t) for t in taken)]) for key in streets}
        best = [key for key in streets if room[key] == max(room.values())]
        _set_home(resolution, gang, entries.pick(resolution, gang, HOME, best, "The gang's home"))


def _assign_rivals(resolution: Resolution) -> None:
    """Rivals form one ring, so each is hated once. A lone latecomer hates anybody."""
    everyone = entries.players(resolution)
    new = [gang for gang in everyone if not rival(resolution, gang)]
    if len(everyone) < 2 or not new:
        return
    if len(new) == 1:
        others = [gang for gang in everyone if gang not in new]
        hated: Sequence[str] = [entries.pick(resolution, new[0], RIVAL, others, "The hated rival")]
    else:
        new.sort(key=lambda gang: entries.dice_off(resolution, gang, RIVAL, "The hated rival"))
        hated = [*new[1:], new[0]]
    for gang, whom in sorted(zip(new, hated, strict=True)):
        _set_rival(resolution, gang, whom)


def _set_rival(resolution: Resolution, gang: str, whom: str) -> None:
    resolution.add(
        gang, MARK, RIVAL, f"Hated rival: {resolution[whom].name}", "a secret", whom=whom
    )


def replace_retired_rivals(resolution: Resolution) -> None:
    """A gang takes over the hatred of a rival that has retired, which keeps the ring whole."""
    playing = entries.players(resolution)
    for gang in playing:
        others, whom = [other for other in playing if other != gang], rival(resolution, gang)
        if not (whom and others) or whom in others:
            continue
        passed = set()
        while whom and whom not in playing and whom not in passed:
            passed.add(whom)
            whom = rival(resolution, whom)
        with entries.step():
            if whom not in others:
                whom = entries.pick(resolution, gang, RIVAL, others, "The hated rival")
            entries.drop(
                resolution, entries.marks(resolution, gang, RIVAL)[0], "they have left the city"
            )
            _set_rival(resolution, gang, whom)


def deal(resolution: Resolution) -> None:
    with entries.step():
        if not blocks(resolution):
            _generate(resolution, *_usual_size(resolution))
        _assign_homes(resolution)
        _assign_rivals(resolution)


def edit(resolution: Resolution, square: str, answers: Mapping[str, object]) -> None:
    block, ask = resolution.world.holdings.get(square), Asker(resolution, answers)
    if block is None or block.kind != TERRITORY:
        resolution.problems.append(Problem("There is no such block."))
        return
    hint = "A dash alone clears it."
    title = ask.text("title", "Name", block.text("title"), hint=hint)
    kinds = {slug: resolution.rules.territory[slug].name for slug in (STREET, *LANDMARKS)}
    slug = ask.choice("landmark", "What is there", kinds, block.slug)
    plots = ask.number("plots", "Plots", block.count("plots"), least=1, most=MOST_PLOTS)
    new = {g: resolution[g].name for g in entries.players(resolution) if not resolution[g][PLAYED]}
    mover = ask.choice("home", "Move a new gang's home here", {NOBODY: "No"} | new) if new else ""
    known = rules_of(resolution).business
    built = [h for h in resolution.world.holdings.values() if h.kind == BUSINESS]
    used = sum(known[h.slug].plots for h in built if h.text("block") == square)
    is_home = mover or any(home(resolution, gang) == square for gang in resolution.world.gangs)
    for is_wrong, question, message in (
        (len(title) > LONGEST_TITLE, "title", f"Keep the name to {LONGEST_TITLE} characters."),
        (plots < used, "plots", f"{used} of its plots are built on."),
        (
            slug != STREET and (is_home or any(h.text("block") == square for h in built)),
            "landmark",
            "A landmark cannot share a block with a home or a business.",
        ),
    ):
        if is_wrong:
            resolution.problems.append(Problem(message, question))
    if resolution.problems:
        return
    changed = _block(resolution, square, slug, plots, "" if title == "-" else title)
    if changed != block:
        resolution.write(Remove(block, ""), Add(changed, f"{plots} plots"))
    if mover and home(resolution, mover) != square:
        _clear_home(resolution, mover)
        _set_home(resolution, mover, square)
