"""The grid: laying it out, changing it, and giving each gang a home and a rival."""

from collections.abc import Mapping, Sequence
from math import ceil, isqrt
from string import ascii_uppercase

from rules.asking import Asker
from rules.books import Books, Problem
from rules.city_blocks import clerk
from rules.city_blocks.content import LANDMARKS, LONGEST_SIDE, MOST_PLOTS, STREET, rules_of
from rules.effects import Add, Remove
from rules.questions import NOBODY
from rules.state import FIGHTER, MARK, TERRITORY, HoldingState, tally

PLAN, BUSINESS = "plan", "business"
HOME, RIVAL = "home", "rival"
PLAYED = tally("turns", "played")
SHORTEST_SIDE, LONGEST_TITLE = 3, 40


def blocks(books: Books) -> list[HoldingState]:
    return sorted(books.world.held(None, TERRITORY), key=lambda block: _cell(block.key))


def label(key: str) -> str:
    return key.removeprefix("block-").upper()


def _key(row: int, column: int) -> str:
    return f"block-{ascii_uppercase[column - 1].lower()}{row}"


def _cell(key: str) -> tuple[int, int]:
    return int(label(key)[1:]), ascii_uppercase.index(label(key)[0]) + 1


def distance(books: Books, one: str, other: str) -> int:
    apart = [abs(a - b) for a, b in zip(_cell(one), _cell(other), strict=True)]
    return max(apart) if rules_of(books).city.diagonals else sum(apart)


def adjoins(one: str, other: str) -> bool:
    """One of the nine blocks that a block is the middle of."""
    return all(abs(a - b) <= 1 for a, b in zip(_cell(one), _cell(other), strict=True))


def kind_of(books: Books, key: str) -> str:
    return books.world.holdings[key].slug


def home(books: Books, gang: str) -> str:
    return next((mark.text("block") for mark in clerk.marks(books, gang, HOME)), "")


def rival(books: Books, gang: str) -> str:
    return next((mark.text("whom") for mark in clerk.marks(books, gang, RIVAL)), "")


def _block(books: Books, key: str, slug: str, plots: int, title: str = "") -> HoldingState:
    called = title or ("" if slug == STREET else books.rules.territory[slug].name)
    row, column = _cell(key)
    fields = {"row": row, "column": column, "plots": plots} | ({"title": title} if title else {})
    name = f"{label(key)} ({called})" if called else label(key)
    return HoldingState(key, TERRITORY, slug, name, None, fields)


def _usual_size(books: Books) -> tuple[int, int]:
    city = rules_of(books).city
    wanted = len(clerk.players(books)) * city.blocks_a_gang + len(LANDMARKS)
    wanted = min(max(wanted, city.fewest_blocks), LONGEST_SIDE**2)
    columns = isqrt(wanted)
    return min(ceil(wanted / columns), LONGEST_SIDE), columns


def _generate(books: Books, rows: int, columns: int) -> None:
    free = [_key(r + 1, c + 1) for r in range(rows) for c in range(columns)]
    slugs = dict.fromkeys(free, STREET)
    for slug in LANDMARKS:
        where = f"Where the {books.rules.territory[slug].name.lower()} is"
        free.remove(key := clerk.pick(books, None, slug, free, where))
        slugs[key] = slug
    dice = rules_of(books).city.plots
    plots = {key: clerk.roll(books, None, key, dice, f"Plots in {label(key)}") for key in slugs}
    books.write(*(Add(_block(books, key, slugs[key], plots[key]), "") for key in slugs))
    books.note(None, f"The city has {rows} rows of {columns} blocks.")


def lay_out(books: Books, answers: Mapping[str, object]) -> None:
    ask, (rows, columns) = Asker(books, answers), _usual_size(books)
    rows = ask.number("rows", "Rows", rows, least=SHORTEST_SIDE, most=LONGEST_SIDE)
    hint = "Every gang gets a new home, and loses the orders that it has given."
    columns = ask.number(
        "columns", "Columns", columns, least=SHORTEST_SIDE, most=LONGEST_SIDE, hint=hint
    )
    if rows * columns < (least := len(clerk.players(books)) + len(LANDMARKS)):
        books.problems.append(Problem(f"These gangs need {least} blocks at least.", "rows"))
    if books.problems:
        return
    books.write(*(Remove(block, "") for block in blocks(books)))
    for gang in sorted(books.world.gangs):
        _uproot(books, gang)
    with clerk.step():
        _generate(books, rows, columns)
        _house_the_homeless(books)


def _uproot(books: Books, gang: str) -> None:
    for held in (*clerk.marks(books, gang, HOME), *books.world.held(gang, PLAN)):
        clerk.drop(books, held, "the city changed" * (held.kind == PLAN))
    for figure in books.world.held(gang, FIGHTER):
        books.set(figure.key, "block", None)


def _settle(books: Books, gang: str, key: str) -> None:
    books.add(gang, MARK, HOME, f"Home: {label(key)}", "where the gang starts", block=key)
    for figure in books.world.held(gang, FIGHTER):
        books.set(figure.key, "block", key)


def _house_the_homeless(books: Books) -> None:
    """Each home is a random one among the blocks that have room around them."""
    streets = [block.key for block in blocks(books) if block.slug == STREET]
    for gang in (gang for gang in clerk.players(books) if streets and not home(books, gang)):
        held = books.world.holdings.values()
        taken = {h.text("block") for h in held if h.slug == HOME or h.kind in (FIGHTER, BUSINESS)}
        taken.discard("")
        room = {key: min([2, *(distance(books, key, t) for t in taken)]) for key in streets}
        best = [key for key in streets if room[key] == max(room.values())]
        _settle(books, gang, clerk.pick(books, gang, HOME, best, "The gang's home"))


def _sow_hatred(books: Books) -> None:
    """One ring, so that each is hated once. A lone latecomer hates anybody."""
    everyone = clerk.players(books)
    new = [gang for gang in everyone if not rival(books, gang)]
    if len(everyone) < 2 or not new:
        return
    if len(new) == 1:
        others = [gang for gang in everyone if gang not in new]
        hated: Sequence[str] = [clerk.pick(books, new[0], RIVAL, others, "The hated rival")]
    else:
        new.sort(key=lambda gang: clerk.lot(books, gang, RIVAL, "The hated rival"))
        hated = [*new[1:], new[0]]
    for gang, whom in sorted(zip(new, hated, strict=True)):
        _hate(books, gang, whom)


def _hate(books: Books, gang: str, whom: str) -> None:
    books.add(gang, MARK, RIVAL, f"Hated rival: {books[whom].name}", "a secret", whom=whom)


def replace_retired_rivals(books: Books) -> None:
    """A gang takes over the hatred of a rival that has retired, which keeps the ring whole."""
    playing = clerk.players(books)
    for gang in playing:
        others, whom = [other for other in playing if other != gang], rival(books, gang)
        if not (whom and others) or whom in others:
            continue
        passed = set()
        while whom and whom not in playing and whom not in passed:
            passed.add(whom)
            whom = rival(books, whom)
        with clerk.step():
            if whom not in others:
                whom = clerk.pick(books, gang, RIVAL, others, "The hated rival")
            clerk.drop(books, clerk.marks(books, gang, RIVAL)[0], "they have left the city")
            _hate(books, gang, whom)


def deal(books: Books) -> None:
    with clerk.step():
        if not blocks(books):
            _generate(books, *_usual_size(books))
        _house_the_homeless(books)
        _sow_hatred(books)


def edit(books: Books, key: str, answers: Mapping[str, object]) -> None:
    block, ask = books.world.holdings.get(key), Asker(books, answers)
    if block is None or block.kind != TERRITORY:
        books.problems.append(Problem("There is no such block."))
        return
    hint = "A dash alone clears it."
    title = ask.text("title", "Name", block.text("title"), hint=hint)
    kinds = {slug: books.rules.territory[slug].name for slug in (STREET, *LANDMARKS)}
    slug = ask.choice("landmark", "What is there", kinds, block.slug)
    plots = ask.number("plots", "Plots", block.count("plots"), least=1, most=MOST_PLOTS)
    new = {g: books[g].name for g in clerk.players(books) if not books[g][PLAYED]}
    mover = ask.choice("home", "Move a new gang's home here", {NOBODY: "No"} | new) if new else ""
    known = rules_of(books).business
    built = [h for h in books.world.holdings.values() if h.kind == BUSINESS]
    used = sum(known[h.slug].plots for h in built if h.text("block") == key)
    is_home = mover or any(home(books, gang) == key for gang in books.world.gangs)
    for is_wrong, question, message in (
        (len(title) > LONGEST_TITLE, "title", f"Keep the name to {LONGEST_TITLE} characters."),
        (plots < used, "plots", f"{used} of its plots are built on."),
        (
            slug != STREET and (is_home or any(h.text("block") == key for h in built)),
            "landmark",
            "A landmark cannot share a block with a home or a business.",
        ),
    ):
        if is_wrong:
            books.problems.append(Problem(message, question))
    if books.problems:
        return
    changed = _block(books, key, slug, plots, "" if title == "-" else title)
    if changed != block:
        books.write(Remove(block, ""), Add(changed, f"{plots} plots"))
    if mover and home(books, mover) != key:
        _uproot(books, mover)
        _settle(books, mover, key)
