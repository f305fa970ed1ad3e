"""The last issue looks back over the whole campaign."""

from collections import Counter
from collections.abc import Iterator

from campaigns.newsletter import stories
from campaigns.newsletter.chronicle import Chronicle, entries
from campaigns.newsletter.columns import awaited, life_of
from campaigns.newsletter.pieces import (
    LOOKING_BACK,
    NEWS,
    Json,
    Piece,
    counted,
    line,
    listed,
    named,
)
from campaigns.newsletter.stories import Story
from campaigns.queries.newsletter import sent_issues


def lead(chronicle: Chronicle) -> Story:
    words: dict[str, object] = {"battles": counted(len(chronicle.approved_battles), "battle")}
    # A lesser honour's holder may be last in the table, and is no champion.
    first = next(iter(chronicle.results.winners), None)
    if first is None or not first.gangs:
        return Story("ending", "all", 100, [], entries(chronicle.approved_battles), words)
    words |= {"honour": first.title, "gang": listed(first.gangs)}
    subject = "-".join(sorted(gang.key for gang in first.gangs))
    return Story("champion", subject, 100, first.gangs, entries(chronicle.approved_battles), words)


def honours(chronicle: Chronicle) -> Iterator[Piece]:
    lines = [
        line(
            each.title, f"{listed(each.gangs) or 'Not awarded'}. {each.detail}".strip(), each.gangs
        )
        for each in chronicle.results.awards
    ]
    if lines:
        text = f"{awaited(chronicle.waiting)} These could yet change." if chronicle.waiting else ""
        yield Piece(
            "honours", NEWS, "Honours", text, lines=lines, facts=entries(chronicle.approved_battles)
        )


def _records(whole: Chronicle) -> Iterator[Json]:
    """Where several share a record, the first to be found stands for them."""
    runs = [
        (len(run), gang)
        for gang, career in whole.careers.items()
        for won, run in stories.runs(career, gang)
        if won
    ]
    if (longest := max((length for length, _ in runs), default=0)) > 1:
        gangs = list(dict.fromkeys(gang for length, gang in runs if length == longest))
        yield line("Longest winning run", f"{listed(gangs)}: {longest} battles.", gangs[:4])
    gaps = {int(str(story.words["gap"])): story for story in reversed([*stories.upsets(whole)])}
    if gaps:
        upset = gaps[max(gaps)]
        yield line(
            "Biggest upset", f"{upset.approved}, who were rated {max(gaps):,} higher.", upset.gangs
        )
    meetings = Counter(approved.battle.pairing for approved in whole.approved_battles)
    for pairing, count in meetings.most_common(1):
        if count > 1:
            gangs = [whole.gang[key] for key in pairing.split()]
            yield line("Longest feud", f"{listed(gangs)} met {count} times.", gangs)
    handed = [[move for move in moves if move.old] for moves in whole.moves.values()]
    if len(most := max(handed, key=len, default=[])) > 1:
        yield line("Most disputed", f"{named(most[0].name)} changed hands {len(most)} times.")


def looking_back(chronicle: Chronicle) -> Iterator[Piece]:
    whole = Chronicle(chronicle.campaign, 0)
    legends = [
        line(card.name, f"{named(gang)}: {counted(card.takedowns, 'takedown')}.", [gang])
        for gang, card, _ in whole.results.legends
    ]
    dead = [line(each.card.name, life_of(each), [each.gang]) for each in reversed(whole.deaths)]
    fronts = [
        line(issue.content["headline"], f"{issue}, {issue.content['date']}.")
        for issue in sent_issues(chronicle.campaign).reverse()
        for front in issue.content["pieces"][:1]
        if front["facts"] and whole.titles.keys() >= set(front["facts"])
    ]
    for key, title, lines in (
        ("records", "For the record", list(_records(whole))),
        ("legends", "Most feared fighters", legends),
        ("fronts", "How we told it", fronts),
        ("fallen", "The roll of the dead", dead),
    ):
        if lines:
            yield Piece(
                key, LOOKING_BACK, title, lines=lines, facts=entries(whole.approved_battles)
            )
