"""Optional work after a battle: digging a mine, rigging the tables, working the Turf."""

from collections.abc import Mapping

from rules.books import Books
from rules.dice import Dice, Faces, parse
from rules.questions import Question
from rules.schema import Job
from rules.state import HoldingState

PAY = 10


def job_key(job: Job, place: HoldingState | None = None) -> str:
    return f"job.{place.key if place else job.slug}"


def open_jobs(books: Books, gang: str) -> list[Job]:
    """The jobs that need no territory. A House's version of a job replaces the common one."""
    jobs = {job.slug: job for job in books.rules.jobs}
    influences = [influence for _, influence in books.influences(gang)]
    for influence in influences:
        jobs |= {job.slug: job for job in influence.jobs}
    for event in books.events:
        if event.gangs and gang not in event.gangs:
            jobs |= {job.slug: job for job in books.rules.event[event.slug].jobs_for_the_rest}
    barred = {slug for influence in influences for slug in influence.barred_jobs}
    return [job for job in jobs.values() if job.slug not in barred]


def earn(books: Books, gang: str, credits: int, reason: str) -> None:
    """Pay income from a territory or from working the Turf."""
    halved, cause = books.modifier(gang, "earnings_halved")
    if halved:
        credits, reason = credits // 2, f"{reason}, halved by {cause}"
    books.adjust(gang, "credits", credits, reason)


def work(
    books: Books,
    gang: str,
    job: Job,
    answers: Mapping[str, object],
    place: HoldingState | None = None,
) -> None:
    key, dice = job_key(job, place), parse(job.dice)
    # Stored dice fix the number of hands: nobody backs out of a bad roll.
    thrown = books.tray.peek(gang, key)
    question = Question(
        key, job.ask, "number", 0, most=job.most, hint=job.hint, gang=gang, can_wait=True
    )
    hands = int(
        books.ask(question, answers, len(thrown.faces) // dice.count if thrown else None) or 0
    )
    if not hands:
        return
    throws: list[Faces] = [()] * hands
    if dice.count:
        roll = books.throw(gang, key, Dice(dice.count * hands, dice.sides), job.name)
        if roll.thrown is None:
            return
        faces = roll.thrown.faces
        throws = [faces[n * dice.count : (n + 1) * dice.count] for n in range(hands)]
    paid = [faces for faces in throws if not _fails(job, faces)]
    credits = PAY * sum(dice.total(faces) for faces in paid)
    if place or job.slug in {common.slug for common in books.rules.jobs}:
        earn(books, gang, credits, job.name)
    else:
        books.adjust(gang, "credits", credits, job.name)
    mishaps = hands - len(paid)
    for _ in range(hands if job.risk else 0):
        mishaps += books.roll(gang, f"{key}.risk", "D6", f"{job.name}, mishap") in job.risk
    if mishaps and job.mishap:
        books.note(gang, f"{job.name}: {job.mishap}" + (f" (×{mishaps})" if mishaps > 1 else ""))
    if place and job.closes_after and mishaps >= job.closes_after:
        books.remove(place, "the patrons caught on")


def _fails(job: Job, faces: Faces) -> bool:
    doubled = job.fails_on_double and len(set(faces)) == 1
    return doubled or any(face in job.fails_on for face in faces)
