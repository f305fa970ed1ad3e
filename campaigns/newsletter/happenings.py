"""What an issue with no battle leads with: an event, an award, or much changed ground."""

from collections import Counter
from collections.abc import Iterator

from campaigns.models import CycleEvent
from campaigns.newsletter.chronicle import Chronicle
from campaigns.newsletter.pieces import counted
from campaigns.newsletter.stories import Story
from rules.offers import EVENT

UPHEAVAL = 3
"""So many changes of ground are news in themselves."""


def _events(chronicle: Chronicle) -> Iterator[tuple[str, int]]:
    """Each new one's name and batch."""
    batches = chronicle.batches_in_force.filter(pk__gt=chronicle.since)
    for row in CycleEvent.objects.filter(batch__in=batches):
        if event := chronicle.campaign.rules.event.get(row.state.slug):
            yield event.name, row.batch_id
    yield from ((str(each), pk) for each, pk in chronicle.announced if each.offer.kind == EVENT)


def _stories(chronicle: Chronicle, changes: Counter[int]) -> Iterator[Story]:
    others = changes.copy()
    for name, pk in _events(chronicle):
        count, entry = others.pop(pk, 0), chronicle.entry[pk]
        words: dict[str, object] = {"event": name, "changes": counted(count, "change")}
        variant = "ground" if count >= UPHEAVAL else ""
        # The key of the event's own column is "event:" and its entry.
        yield Story("event", f"news-{entry}", 20 + count, [], [entry], words, variant=variant)
    for each, pk in chronicle.announced:
        if each.gang:
            words = {"award": each, "gang": each.gang}
            yield Story("award", each.offer.key, 22, [each.gang], [chronicle.entry[pk]], words)
    if (count := others.total()) >= UPHEAVAL and not chronicle.news:
        facts = sorted({chronicle.entry[pk] for pk in others} & chronicle.titles.keys())
        yield Story("upheaval", "week", 20 + count, [], facts, {"count": count})


def find(chronicle: Chronicle, changes: Counter[int]) -> list[Story]:
    """The best first, and then the latest. `changes` of ground are counted by batch."""
    found = _stories(chronicle, changes)
    return sorted(found, key=lambda story: (story.weight, story.facts), reverse=True)
