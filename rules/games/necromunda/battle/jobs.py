"""Optional work after a battle: digging a mine, rigging the tables, working the Turf."""

from collections.abc import Mapping

from rules.data.schema import Job
from rules.dice import Dice, Faces, parse
from rules.engine.asking import Asker
from rules.engine.effects import Count
from rules.engine.resolution import Resolution
from rules.engine.state import HoldingState
from rules.games.necromunda.battle import allowances
from rules.games.necromunda.roster import fighters

PAY = 10


def job_key(job: Job, place: HoldingState | None = None) -> str:
    return f"job.{place.key if place else job.slug}"


def takes_an_action(job: Job) -> bool:
    return bool(job.by) and set(job.by) <= set(fighters.OFFICERS)


def allowance_used(job: Job, place: HoldingState | None) -> str:
    """The allowance that each worker spends on the job."""
    return "action" if takes_an_action(job) else "shift" if place else "odd-job"


def offer(resolution: Resolution, gang: str, job: Job, place: HoldingState | None = None) -> None:
    """Let a roster gang do the job later, with the hands that are fit now: one job for each."""
    allowances.grant(resolution, gang, job_key(job, place))
    name = allowance_used(job, place)
    granted = {
        e.key for e in resolution.effects if isinstance(e, Count) and e.field.startswith(name)
    }
    for hand in fighters.available(resolution, gang, *job.by) if job.by else []:
        if hand.key not in granted:
            allowances.grant(resolution, hand.key, name)


def open_jobs(resolution: Resolution, gang: str) -> list[Job]:
    """The jobs that need no territory. A House's version of a job replaces the common one."""
    if gang in resolution.unrewarded:
        return []
    jobs = {job.slug: job for job in resolution.rules.jobs}
    influences = [influence for _, influence in resolution.influences(gang)]
    for influence in influences:
        jobs |= {job.slug: job for job in influence.jobs}
    for event in resolution.events:
        if event.gangs and gang not in event.gangs:
            jobs |= {job.slug: job for job in resolution.rules.event[event.slug].jobs_for_the_rest}
    barred = {slug for influence in influences for slug in influence.barred_jobs}
    return [job for job in jobs.values() if not (job.hidden or job.slug in barred)]


def after_halving(resolution: Resolution, gang: str, credits: int) -> int:
    return credits // 2 if resolution.modifier(gang, "earnings_halved")[0] else credits


def earn(
    resolution: Resolution, gang: str, credits: int, reason: str, counter: str = "credits"
) -> None:
    """Pay income from a territory or from working the Turf."""
    if resolution.rules.counter[counter].hidden:
        return
    if cause := resolution.modifier(gang, "earnings_halved")[1]:
        reason += f", halved by {cause}"
    resolution.adjust(gang, counter, after_halving(resolution, gang, credits), reason)


def roll_for_work(
    resolution: Resolution, gang: str, job: Job, hands: int, place: HoldingState | None
) -> list[bool] | None:
    """Pay for the work, and say which hands met with the mishap. None while a roll is missing."""
    key, dice = job_key(job, place), parse(job.dice)
    throws: list[Faces] = [()] * hands
    if dice.count and hands:
        roll = resolution.throw(gang, key, Dice(dice.count * hands, dice.sides), job.name)
        if roll.thrown is None:
            return None
        faces = roll.thrown.faces
        throws = [faces[n * dice.count : (n + 1) * dice.count] for n in range(hands)]
    failed = [_fails(job, faces) for faces in throws]
    credits = PAY * sum(dice.total(faces) for faces in throws if not _fails(job, faces))
    if place or job.slug in {common.slug for common in resolution.rules.jobs}:
        earn(resolution, gang, credits, job.name)
    else:
        resolution.adjust(gang, "credits", credits, job.name)
    if place and job.closes_after and sum(failed) >= job.closes_after:
        resolution.remove(place, "the patrons caught on")
    if job.risk:
        return [
            resolution.roll(gang, f"{key}.risk", "D6", f"{job.name}, mishap") in job.risk
            for _ in failed
        ]
    return failed


def _fails(job: Job, faces: Faces) -> bool:
    doubled = job.fails_on_double and len(set(faces)) == 1
    return doubled or any(face in job.fails_on for face in faces)


def work(
    resolution: Resolution,
    gang: str,
    job: Job,
    answers: Mapping[str, object],
    place: HoldingState | None = None,
) -> None:
    """A summary gang says how many did it, and is told what to write on its roster."""
    key, dice = job_key(job, place), parse(job.dice)
    # Stored dice fix the number of workers, so a bad roll cannot be dodged.
    thrown = resolution.dice_source.peek(gang, key)
    fixed = len(thrown.faces) // dice.count if thrown and dice.count else None
    hands = Asker(resolution, answers, gang).number(
        key, job.ask, fixed=fixed, most=job.most, hint=job.hint, can_wait=True
    )
    mishaps = sum(roll_for_work(resolution, gang, job, hands, place) or [])
    if mishaps and job.mishap:
        resolution.note(
            gang, f"{job.name}: {job.mishap}" + (f" (×{mishaps})" if mishaps > 1 else "")
        )
