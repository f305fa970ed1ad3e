"""Finds the stories in a chronicle. Each kind's templates may say only what its finder proves."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from django.db.models import Q

from campaigns.newsletter.chronicle import (
    DRAW,
    LOSS,
    WIN,
    ApprovedBattle,
    Chronicle,
    LoggedEffect,
    entries,
)
from campaigns.newsletter.pieces import counted, listed
from campaigns.queries.standings import are_allied
from gangs.models import Gang
from rules.engine.effects import Adjust, Count, Set
from rules.offers import BOUNTY

MOST_STORIES, MOST_OF_A_KIND = 5, 2
UPSET_PERCENT = 15
STREAK, SPREE, BLOODBATH = 3, 3, 5


@dataclass
class Story:
    kind: str
    subject: str
    weight: int
    """At 0 it has been overtaken, and is printed only if the arbitrator has worked on it."""
    gangs: Sequence[Gang]
    facts: Sequence[int]
    words: dict[str, object] = field(default_factory=dict)
    approved: ApprovedBattle | None = None
    """A battle makes one story at most."""
    variant: str = ""
    """Names the templates that take the place of its kind's usual ones."""
    remarks: Sequence["Story"] = ()
    """What else its battle did, to be told in a sentence each."""

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.subject}"


def _battle_story(
    approved: ApprovedBattle,
    kind: str,
    weight: int,
    gangs: Sequence[Gang],
    facts: Iterable[int],
    variant: str = "",
    /,
    **words: object,
) -> Story:
    subject = f"{approved.battle.key}:{words.pop('about', gangs[0].key)}"
    words["day"] = approved.day
    facts = sorted({*facts, approved.entry})
    return Story(kind, subject, weight, gangs, facts, words, approved, variant)


def results(chronicle: Chronicle) -> Iterator[Story]:
    """Every battle gives a minor story, which is printed if there is none better."""
    for approved in chronicle.news:
        gangs = list(approved.sides)
        if duel := approved.duel:
            winner, loser = duel
            kind, weight = ("rout", 14) if approved.sides[loser].bottled else ("victory", 10)
            yield _battle_story(approved, kind, weight, duel, (), winner=winner, loser=loser)
        elif len(gangs) == 2:
            yield _battle_story(approved, "draw", 12, gangs, (), one=gangs[0], other=gangs[1])
        else:
            yield _battle_story(
                approved, "brawl", 28, gangs, (), count=len(gangs), result=str(approved)
            )


def upsets(chronicle: Chronicle) -> Iterator[Story]:
    for approved in chronicle.news:
        if duel := approved.duel:
            low, high = (approved.sides[gang].rating for gang in duel)
            if low > 0 and (percent := (high - low) * 100 // low) >= UPSET_PERCENT:
                words = {"winner": duel[0], "loser": duel[1], "low": low, "high": high}
                weight = 56 + min(percent // 25, 3)
                yield _battle_story(approved, "upset", weight, duel, (), gap=high - low, **words)


def grudges(chronicle: Chronicle) -> Iterator[Story]:
    for approved in chronicle.news:
        if duel := approved.duel:
            winner, loser = duel
            met = [each for each in chronicle.careers[winner] if loser in each.sides]
            met = met[: met.index(approved)]
            words = {"winner": winner, "loser": loser}
            if met and loser in met[-1].who(WIN) and winner in met[-1].who(LOSS):
                last = met[-1]
                variant = "same-day" if last.battle.played_on == approved.battle.played_on else ""
                yield _battle_story(
                    approved, "revenge", 55, duel, [last.entry], variant, then=last.day, **words
                )
            elif len(met) >= 2 and all(each.duel == duel for each in met):
                yield _battle_story(
                    approved, "nemesis", 46, duel, entries(met), count=len(met) + 1, **words
                )


def runs(career: Sequence[ApprovedBattle], gang: Gang) -> list[tuple[bool, list[ApprovedBattle]]]:
    """A gang's battles, split into runs of wins and runs without one."""
    return [
        (won, list(run)) for won, run in groupby(career, lambda approved: gang in approved.who(WIN))
    ]


def streaks(chronicle: Chronicle) -> Iterator[Story]:
    for gang, career in chronicle.careers.items():
        spells = runs(career, gang)
        for index, (won, run) in enumerate(spells):
            after = spells[index + 1][1][0] if index + 1 < len(spells) else None
            facts, count = entries(run), len(run)
            if won and count >= STREAK and run[-1].is_new:
                words = {"gang": gang, "count": count, "first": run[0].day, "day": run[-1].day}
                subject = f"{run[0].battle.key}:{gang.key}"
                weight = 0 if after else 36 + 4 * min(count, 10)
                words["foe"] = listed(run[-1].who(LOSS))
                yield Story("streak", subject, weight, [gang], facts, words, run[-1])
            if not (after and after.is_new):
                continue
            if won and count >= STREAK and gang in after.who(LOSS):
                foes = after.who(WIN) or after.who(DRAW)
                words = {"gang": gang, "foe": listed(foes), "count": count}
                weight = 58 + 3 * min(count, 10)
                yield _battle_story(after, "streak-ended", weight, [gang, *foes], facts, **words)
            elif not won and count >= (2 if index == 0 else STREAK):
                words = {"gang": gang, "foe": listed(after.who(LOSS)), "count": count}
                yield _battle_story(
                    after, "drought-ended", 38 + 2 * min(count, 10), [gang], facts, **words
                )


def territories(chronicle: Chronicle) -> Iterator[Story]:
    for key, moves in chronicle.moves.items():
        for index, move in enumerate(moves):
            approved, facts = move.logged.approved, [move.logged.entry]
            if not (move.logged.is_new and approved):
                continue
            words = {"about": key, "place": move.name, "gang": move.new, "foe": move.old}
            handed = [each.logged.entry for each in moves[: index + 1] if each.old]
            gangs = [move.new, *filter(None, [move.old])]
            variant = "won" if approved.duel == (move.new, move.old) else ""
            if move.old is None and (duel := approved.duel) and duel[0] == move.new:
                words["foe"] = duel[1]
                yield _battle_story(approved, "claimed", 25, duel, facts, "won", **words)
            elif move.old is None:
                yield _battle_story(approved, "claimed", 25, [move.new], facts, **words)
            elif (count := len(handed)) == 1:
                yield _battle_story(approved, "seized", 42, gangs, facts, variant, **words)
            else:
                weight = 56 + 5 * min(count, 6) if move is moves[-1] else 0
                yield _battle_story(
                    approved, "contested", weight, gangs, handed, variant, count=count, **words
                )


def dead_bosses(chronicle: Chronicle) -> Iterator[Story]:
    if not chronicle.deaths:
        return
    campaign = chronicle.campaign
    kinds = campaign.rules.leading_types()
    bosses = set(campaign.holdings.filter(slug__in=kinds).values_list("key", flat=True))
    for death in (each for each in chronicle.deaths if each.card.key in bosses):
        card, gang = death.card, death.gang
        words = {"fighter": card.name, "gang": gang, "battles": counted(card.battles, "battle")}
        facts = [death.logged.entry]
        yield Story("leader-dead", card.key, 95, [gang], facts, words, death.logged.approved)


def captives(chronicle: Chronicle) -> Iterator[Story]:
    for logged in chronicle.logged_effects(Q(effect__field="captor")):
        approved, change = logged.approved, logged.effect
        # A captivity that ends in death or a sale has no reason of its own.
        if not (approved and isinstance(change, Set) and change.reason):
            continue
        gang, foe = chronicle.gang[change.gang], chronicle.gang[str(change.old or change.new)]
        if gang in approved.sides and foe in approved.sides and not (change.old and change.new):
            kind, weight = ("rescue", 64) if change.old else ("capture", 36)
            words = {"about": change.key, "fighter": change.name, "gang": gang, "foe": foe}
            yield _battle_story(approved, kind, weight, [gang, foe], [logged.entry], **words)


def takedowns(chronicle: Chronicle) -> Iterator[Story]:
    tallies: dict[tuple[str, str], list[LoggedEffect]] = defaultdict(list)
    for logged in chronicle.logged_effects(
        Q(effect__counter="takedowns") | Q(effect__field="takedowns")
    ):
        if logged.approved and logged.approved.is_new:
            who = logged.effect.key if isinstance(logged.effect, Count) else str(logged.effect.gang)
            tallies[logged.approved.battle.key, who].append(logged)
    for (_, who), logged_effects in tallies.items():
        approved, first = logged_effects[0].approved, logged_effects[0].effect
        assert approved is not None
        count = sum(d.effect.amount for d in logged_effects if isinstance(d.effect, Adjust | Count))
        gang, facts = chronicle.gang[str(first.gang)], [logged.entry for logged in logged_effects]
        foes = listed(each for each in approved.sides if each != gang)
        words = {"about": who, "gang": gang, "foe": foes, "count": count}
        if isinstance(first, Count) and count >= SPREE:
            yield _battle_story(
                approved, "spree", 34 + 3 * count, [gang], facts, fighter=first.name, **words
            )
        elif isinstance(first, Adjust) and count >= BLOODBATH:
            yield _battle_story(approved, "bloodbath", 24 + min(count, 20), [gang], facts, **words)


def bounties(chronicle: Chronicle) -> Iterator[Story]:
    battles = {approved.battle.key: approved for approved in chronicle.news}
    for each in chronicle.claims:
        approved, gang, foe = battles.get(each.offer.battle), each.claimed_by, each.gang
        if approved and gang and foe and each.offer.kind == BOUNTY:
            # Only the bounty's own name keeps that of a fighter who is on no roster here.
            mark = each.offer.name.removeprefix("Bounty on ") if each.offer.on_fighter else foe
            words = {"about": each.offer.key, "gang": gang, "mark": mark, "reward": each.reward}
            yield _battle_story(approved, "bounty", 60, [gang, foe], (), **words)


def fallings_out(chronicle: Chronicle) -> Iterator[Story]:
    for approved in chronicle.news:
        if (duel := approved.duel) and are_allied(chronicle.campaign, *duel):
            yield _battle_story(approved, "allies", 44, duel, (), winner=duel[0], loser=duel[1])


def top_dogs(chronicle: Chronicle) -> Iterator[Story]:
    """A gang that fought, and now leads alone where it did not in the last issue."""
    for zone, places in chronicle.boards:
        if len(places) < 2 or places[1].rank == 1:
            continue
        gang, next_best = (
            places[0].gang,
            [each.gang for each in places if each.rank == places[1].rank],
        )
        second = listed(next_best) if len(next_best) <= 3 else counted(len(next_best), "gang")
        fought = [approved.entry for approved in chronicle.careers[gang] if approved.is_new]
        former = [each.gang for each in places if chronicle.former_rank(zone, each.gang) == 1]
        if not fought or former == [gang]:
            continue
        table = f"the {zone} table" if zone and len(chronicle.boards) > 1 else "the table"
        words: dict[str, object] = {"gang": gang, "second": second, "table": table}
        weight = 70 if len(chronicle.boards) == 1 else 57
        if len(former) == 1:
            words["foe"] = former[0]
            yield Story("top-dog", gang.key, weight, [gang, *former], fought, words)
        else:
            yield Story("front-runner", gang.key, weight - 25, [gang], fought, words)


FINDERS = (
    *(dead_bosses, top_dogs, streaks, upsets, territories),
    *(captives, bounties, grudges, fallings_out, takedowns, results),
)


def find(chronicle: Chronicle) -> list[Story]:
    return [story for finder in FINDERS for story in finder(chronicle)]


def _theme(key: str) -> tuple[str, str]:
    """A story's kind, and the gang, fighter or place that it is about."""
    return key.partition(":")[0], key.rpartition(":")[2]


def rank(
    stories: Iterable[Story], last_lead: str, kept: Collection[str], told: Collection[str]
) -> list[Story]:
    """The best few and those `kept`, weightiest first.

    The last lead's kind counts for less, and so does a kind already `told` of the same subject.
    """
    themes = {*map(_theme, told)}

    def weight(story: Story) -> float:
        is_stale = _theme(story.key) in themes
        return story.weight * (0.75 if story.kind == last_lead else 1) * (0.6 if is_stale else 1)

    ranked = sorted(stories, key=lambda story: -weight(story))
    best: set[str] = set()
    kinds, covered = Counter[str](), set[int]()
    for story in ranked:
        is_covered = story.approved and story.approved.entry in covered
        has_room = len(best) < MOST_STORIES and kinds[story.kind] < MOST_OF_A_KIND
        if story.weight and has_room and not is_covered:
            best.add(story.key)
            kinds[story.kind] += 1
            if story.approved:
                covered.add(story.approved.entry)
    return list({each.key: each for each in ranked if each.key in {*best, *kept}}.values())
