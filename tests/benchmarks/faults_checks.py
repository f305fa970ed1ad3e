"""The promises that must hold after the faults. Each yields what it finds broken."""

from collections import Counter, defaultdict


def _differences(what, acknowledged, stored):
    acknowledged, stored = Counter(acknowledged), Counter(stored)
    if not acknowledged:
        yield f"No {what} were acknowledged, so nothing is shown."
    if lost := acknowledged - stored:
        yield f"Lost {what}: {list(lost)}"
    if extra := stored - acknowledged:
        yield f"Repeated or unacknowledged {what}: {list(extra)}"


def writes_are_there_once(rig, record):
    """Clients retry until they are answered, so the books must hold no more and no less."""
    stories = "FROM battles_battle b LEFT JOIN battles_side s ON battle_id = b.id AND story <> ''"
    yield from _differences(
        "reports", [*record.reports.items()], rig.sql(f"SELECT b.id, story {stories}")
    )
    bought = "FROM battles_order o WHERE verb = 'buy'"
    orders = rig.sql(f"SELECT id, gang_id {bought}")
    yield from _differences("purchases", [*record.purchases.items()], orders)
    for what, acknowledged in (("Confirmed", record.confirmed), ("Approved", record.approved)):
        steps = rig.sql(f"SELECT battle_id FROM battles_step WHERE action LIKE '{what}%'")
        yield from _differences(f"{what.lower()} steps", acknowledged, [pk for (pk,) in steps])
    batches = "gangs_batch e LEFT JOIN battles_battle b ON batch_id = e.id WHERE kind = 'battle'"
    entered = [pk for (pk,) in rig.sql(f"SELECT b.id FROM {batches}")]
    yield from _differences("battles in the ledger", record.approved, entered)
    waiting = "SELECT 1 FROM battles_battle WHERE id = o.battle_id AND stage = 'pending'"
    if adrift := rig.sql(f"SELECT id {bought} AND batch_id IS NULL AND NOT EXISTS ({waiting})"):
        yield f"Purchases neither in the ledger nor waiting with a report: {adrift}"


def ledgers_agree(rig, record):
    if "Every ledger agrees" not in (said := rig.turfbook("verify")):
        yield said


def each_cycle_has_one_event_roll(rig, record):
    """An event may call for more, so a Cycle's own roll is told by its stored dice."""
    latest = rig.sql("SELECT id, cycle FROM campaigns_campaign")
    due = [(pk, n) for pk, cycle in latest for n in range(1, cycle + 1)]
    yield from _differences(
        "Cycles", due, rig.sql("SELECT campaign_id, number FROM campaigns_cycle")
    )
    rolls = rig.sql("SELECT campaign_id, scope FROM gangs_roll WHERE key = 'all/event/1'")
    own = [(pk, int(scope[1:])) for pk, scope in rolls if scope[1:].isdigit()]
    yield from _differences("event rolls", due, own)
    calling = {(pk, int(scope[1:].split("-")[0])) for pk, scope in rolls if "-" in scope}
    events = rig.sql("SELECT campaign_id, cycle FROM gangs_batch WHERE title LIKE 'Event rolled%'")
    counted = [cycle for cycle in events if cycle not in calling] + [*calling & {*events}]
    yield from _differences("events", due, counted)


def copies(rig, record):
    return {
        (address, subject): [m["Message-ID"] for m in rig.mailbox.to(address, subject)]
        for address, subject in record.mail
    }


def mail_has_arrived(rig, record):
    states = defaultdict(set)
    for address, state in rig.sql("SELECT recipient, state FROM campaigns_message"):
        states[address].add(state)
    for (address, subject), ids in copies(rig, record).items():
        if address.startswith("nobody"):
            if states[address] != {"failed"}:
                yield f"Mail to {address}, who is refused, is {states[address]}."
        elif len(set(ids)) != 1 or states[address] != {"sent"}:
            yield f"“{subject}” to {address} is {states[address]}, and came as {ids}."


def nothing_else_went_wrong(rig, record):
    if unexplained := record.retries.keys() - {"no answer", "answer discarded", 503}:
        yield f"The server answered {unexplained}."
    for words in ("database is locked", "The job of campaign", "deadlock detected"):
        if words in rig.log:
            yield f"The log says “{words}”."


PROMISES = (
    writes_are_there_once,
    ledgers_agree,
    each_cycle_has_one_event_roll,
    mail_has_arrived,
    nothing_else_went_wrong,
)
