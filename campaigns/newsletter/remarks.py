"""A battle makes one story, so what else it did is added to that story, a sentence each."""

from collections.abc import Iterator
from dataclasses import replace

from campaigns.newsletter.chronicle import ApprovedBattle, Chronicle, entries
from campaigns.newsletter.stories import STREAK, Story, runs


def _runs_ended(chronicle: Chronicle, story: Story, approved: ApprovedBattle) -> Iterator[Story]:
    for gang in approved.sides:
        if story.kind == "streak-ended" and story.gangs[0] == gang:
            continue
        career = chronicle.careers[gang]
        *earlier, (won, latest) = runs(career[: career.index(approved) + 1], gang)
        run = earlier[-1][1] if earlier else []
        if not won and latest == [approved] and len(run) >= STREAK:
            words = {"gang": gang, "count": len(run)}
            yield Story("run-ended", gang.key, 0, [gang], entries(run), words)


def _ground_taken(chronicle: Chronicle, story: Story, approved: ApprovedBattle) -> Iterator[Story]:
    for key, moves in chronicle.moves.items():
        if story.subject == f"{approved.battle.key}:{key}":
            continue
        for move in moves:
            if move.old and move.logged.approved is approved:
                words = {"place": move.name, "gang": move.new, "foe": move.old}
                yield Story("ground", key, 0, [move.new, move.old], [move.logged.entry], words)


def added_to(chronicle: Chronicle, story: Story) -> Story:
    if not ((approved := story.approved) and approved.is_new):
        return story
    found = [*_runs_ended(chronicle, story, approved), *_ground_taken(chronicle, story, approved)]
    facts = sorted({*story.facts, *(fact for each in found for fact in each.facts)})
    return replace(story, remarks=found, facts=facts)
