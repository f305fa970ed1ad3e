"""Checking what is remembered against what would be worked out afresh."""

from campaigns.queries import memo

recall = memo.recall


def checked_recall(name, inputs, work_out):
    """A page's part is rendered again with each recall, and must come out the same."""
    kept = memo._kept.get(name)
    found = recall(name, inputs, work_out)
    if kept and kept[1] is found and isinstance(found, str):
        assert found == work_out(), "a remembered part of a page is stale"
    return found
