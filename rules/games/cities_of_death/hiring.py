"""Assembling a gang, recruiting into it, promotion, and who leads it."""

from collections import Counter
from string import ascii_uppercase

from rules.data.tables import on_offer
from rules.engine import gaps
from rules.engine.order_handling import OrderContext
from rules.engine.resolution import Resolution
from rules.engine.state import FIGHTER, ITEM, MARK, tally
from rules.games.cities_of_death import equipment, improvements, members, merchants
from rules.games.cities_of_death.content import FighterType, house_of, rules_of
from rules.games.cities_of_death.members import DISSOLVED, DUE, HEIRS_XP, LEADER, UNPROVEN, Member
from rules.games.cities_of_death.officer_jobs import POOL, RECRUITING, STEP, blocked_reason_for

SCHOOLS_AT_PROMOTION = 2


def hireable(resolution: Resolution, gang: str) -> list[FighterType]:
    ranks = (
        ("leader", "officer", "enlisted")
        if members.is_founding(resolution, gang)
        else ("enlisted",)
    )
    kinds = on_offer(rules_of(resolution).types_of(resolution[gang].house, *ranks))
    return sorted(kinds, key=lambda kind: ranks.index(kind.rank))


def advice(resolution: Resolution, gang: str) -> list[tuple[bool, str]]:
    house, officers = house_of(resolution, gang), len(members.officers(resolution, gang))
    strength = members.strength(resolution, gang)
    return [
        (bool(members.leader(resolution, gang)), "A Leader"),
        (
            officers <= house.most_officers,
            f"At most {house.most_officers} Officers: you have {officers}",
        ),
        (
            strength <= house.most_members,
            f"At most {house.most_members} full members: you have {strength}",
        ),
    ]


def _no_room(resolution: Resolution, gang: str, *, officers: bool, heads: bool) -> str:
    house = house_of(resolution, gang)
    if officers and len(members.officers(resolution, gang)) >= house.most_officers:
        return f"The gang has its {house.most_officers} Officers."
    if heads and members.strength(resolution, gang) >= house.most_members:
        return f"The gang has its {house.most_members} full members."
    if members.is_founding(resolution, gang) or resolution[gang][STEP] == RECRUITING:
        return ""
    return (
        blocked_reason_for(resolution, gang, RECRUITING) or "Send your Officers recruiting first."
    )


def objection(resolution: Resolution, gang: str, kind: FighterType) -> str:
    alike = [m for m in members.roster(resolution, gang) if m.kind == kind and not m["promoted"]]
    if kind.rank == "leader" and members.leader(resolution, gang):
        return "The gang has its Leader."
    if len(alike) >= kind.most:
        groups = " groups of them" if kind.most > 1 else " group of them"
        return f"The gang can have only {kind.most}{groups if kind.rank == 'enlisted' else ''}."
    return _no_room(resolution, gang, officers=kind.rank != "enlisted", heads=True)


def _enlist(
    resolution: Resolution, gang: str, kind: FighterType, name: str, why: str, **fields: int
) -> Member:
    joined = 1 + max((each["joined"] for each in members.everyone(resolution, gang)), default=0)
    return Member(
        resolution, resolution.add(gang, FIGHTER, kind.slug, name, why, joined=joined, **fields)
    )


def _unused_name(resolution: Resolution, gang: str, stem: str, is_lettered: bool) -> str:
    taken = {each.name for each in members.everyone(resolution, gang)}
    names = ([stem] if not is_lettered else []) + [f"{stem} {letter}" for letter in ascii_uppercase]
    return next((name for name in names if name not in taken), stem)


def _issue_livery(officer: Member) -> None:
    livery = house_of(officer.resolution, officer.gang).livery
    if livery and (item := officer.rules.item[livery]) not in officer.items:
        for held in officer.gear:
            if officer.rules.item[held.slug].category == item.category:
                members.take_off(officer, held, f"makes way for {item.name}")
        equipment.equip(officer, item, 0, f"due to {officer.name}")


def hire(context: OrderContext) -> None:
    """An Officer, or the first member of a new group."""
    resolution, gang = context.resolution, context.gang
    known = [kind for kind in hireable(resolution, gang) if kind.slug == context.order.subject]
    kind = context.need(known, "The gang cannot hire that. After founding, Officers are promoted.")[
        0
    ]
    context.rule(objection(resolution, gang, kind))
    name = context.name(_unused_name(resolution, gang, kind.name, kind.most > 1), minor=True)
    context.pay(kind.cost, name)
    fields = {
        "worth": kind.cost,
        "xp": kind.xp,
        "start": kind.xp,
        "members": int(kind.rank == "enlisted"),
    }
    member = _enlist(
        resolution,
        gang,
        kind,
        name,
        "hired",
        **fields,
        **{tally("skill", LEADER): int(kind.rank == "leader")},
    )
    if member.is_officer:
        _issue_livery(member)
    if not members.hangarounds(resolution, gang):
        for followers in rules_of(resolution).types_of(resolution[gang].house, "hangaround")[:1]:
            _enlist(resolution, gang, followers, followers.name, "")


def _brings_gear(group: Member) -> bool:
    """Whether a recruit comes with the group's gear, and takes none from the stash."""
    resolution, gang = group.resolution, group.gang
    return members.is_founding(resolution, gang) or house_of(resolution, gang).supply == "issued"


def price_of_another(group: Member) -> int:
    return merchants.member_cost(group) + (
        sum(i.count("price") for i in group.gear) if _brings_gear(group) else 0
    )


def _xp_cost(group: Member) -> int:
    return 0 if members.is_founding(group.resolution, group.gang) else group["xp"]


def why_not_reinforce(group: Member) -> str:
    resolution, gang = group.resolution, group.gang
    if group.heads >= group.kind.size:
        return f"The group has its {group.kind.size} members."
    if reason := _no_room(resolution, gang, officers=False, heads=True):
        return reason
    followers = members.hangarounds(resolution, gang)
    pool = resolution[gang][POOL] + (followers["xp"] if followers else 0)
    if _xp_cost(group) > pool:
        return (
            f"That takes {group['xp']} Experience. With the Hangarounds' own, the pool has {pool}."
        )
    spare = Counter(item.name for item in resolution.world.gear(gang))
    if not _brings_gear(group) and (lacking := Counter(item.name for item in group.gear) - spare):
        return f"The stash lacks their gear: {', '.join(lacking)}."
    return ""


def reinforce(context: OrderContext) -> None:
    resolution, gang, group = context.resolution, context.gang, members.subject(context)
    context.need(group.is_group, "Only an Enlisted group takes more members.")
    context.rule(why_not_reinforce(group))
    context.pay(price_of_another(group), f"one more for {group.name}")
    pooled = min(_xp_cost(group), resolution[gang][POOL])
    resolution.adjust(gang, POOL, -pooled, "")
    if followers := members.hangarounds(resolution, gang):
        members.earn_xp(followers, pooled - _xp_cost(group), f"one joined {group.name}")
    for item in () if _brings_gear(group) else group.gear:
        for spare in equipment.copies(resolution, gang, item.slug)[:1]:
            resolution.remove(spare, f"handed to {group.name}")
    members.resize(group, 1, merchants.member_cost(group), "one more joined")


def may_dismiss(member: Member) -> bool:
    is_new = members.is_founding(member.resolution, member.gang) and not member["battles"]
    return is_new and member.kind.rank != "hangaround"


def dismiss(context: OrderContext) -> None:
    resolution, member = context.resolution, members.subject(context)
    context.need(may_dismiss(member), "Only those who have yet to fight can be dismissed.")
    worth = member["worth"] // member.heads
    refund = worth + sum(item.count("price") for item in member.gear)
    resolution.adjust(context.gang, "credits", refund, f"{member.name} dismissed")
    if member.heads > 1:
        members.resize(member, -1, worth, "one was dismissed")
        return
    for kind in (ITEM, MARK):
        for held in resolution.world.held(context.gang, kind):
            if held.text("bearer") == member.key:
                resolution.remove(held, "")
    resolution.remove(member.state, "dismissed")


def why_not_promote(group: Member) -> str:
    needed = group.rules.figures.promotion_xp
    if not (group.is_group and group.kind.promotes):
        return f"{group.name} cannot become Officers."
    if group["xp"] < needed:
        return f"A group needs {needed} Experience."
    return _no_room(group.resolution, group.gang, officers=True, heads=False)


def _commission(context: OrderContext, group: Member) -> Member:
    resolution, gang, ask = context.resolution, context.gang, context.ask
    head = context.need(
        members.leader_type(resolution, gang), "This House has no Leader to learn from."
    )
    name = context.name(_unused_name(resolution, gang, "Officer", True))
    count = min(SCHOOLS_AT_PROMOTION, len(head.schools))
    lists: dict[str, str] = {school: school.capitalize() for school in head.schools}
    schools = ask.choices("schools", "Two skill lists", lists, head.schools[:count], most=count)
    context.need(len(schools) == count, "Choose two skill lists.")
    weapons: dict[str, str] = {c: c.capitalize() for c in head.wields if c not in group.kind.wields}
    wields = [ask.choice("wields", "One more weapon category", weapons)] if weapons else []
    if (gap := rules_of(resolution).gap["promotion"]).rows:
        xp = max(0, context.known(gaps.consult(ask, gap, "xp", gap.name)).amount)
    else:
        xp = ask.number(
            "xp", "Starting Experience", group["xp"], most=200, hint="The rulebook does not say."
        )
    kept = improvements.inheritance(group)
    learned = [*(tally("school", s) for s in schools), *(tally("wields", c) for c in wields)]
    worth = group["worth"] // group.heads
    fields = kept | dict.fromkeys(learned, 1) | {"worth": worth, "xp": xp, "start": xp}
    officer = _enlist(
        resolution, gang, group.kind, name, f"promoted from {group.name}", promoted=1, **fields
    )
    for item in group.gear:
        own = {**item.fields, "bearer": officer.key, "value": item.count("price")}
        resolution.add(gang, ITEM, item.slug, item.name, "", **own)
    members.resize(group, -1, worth, "one was promoted")
    if not group.heads:
        members.remove_from_gang(group, "left", "the last of them was promoted")
    _issue_livery(officer)
    return officer


def promote(context: OrderContext) -> None:
    group = members.subject(context)
    context.need(group.is_group, "Only the Enlisted are promoted.")
    context.rule(why_not_promote(group))
    _commission(context, group)


def heirs(resolution: Resolution, gang: str) -> list[Member] | None:
    """Who could follow a Leader who is gone. None while there is no vacancy."""
    if members.leader(resolution, gang) or not any(
        LEADER in m.skills for m in members.everyone(resolution, gang)
    ):
        return None
    officers = [each for each in members.officers(resolution, gang) if each.kind.leads]
    ranks = [
        each for each in members.groups(resolution, gang) if each.kind.leads and each.kind.promotes
    ]
    return sorted(officers or ranks, key=lambda each: (bool(each.marks(DUE)), -each["xp"]))


def _crown(heir: Member) -> None:
    heir.resolution.count(heir.key, tally("skill", UNPROVEN), -heir[tally("skill", UNPROVEN)])
    heir.resolution.count(heir.key, tally("skill", LEADER), 1, "now leads the gang")
    members.earn_xp(heir, heir.resolution[heir.gang][HEIRS_XP], "the Leader's, for the win")


def crown(context: OrderContext) -> None:
    among = context.need(heirs(context.resolution, context.gang), "The gang needs no new Leader.")
    heir = context.known(context.ask.one("heir", "Who leads?", among))
    _crown(heir if heir.is_officer else _commission(context, heir))


def settle_succession(resolution: Resolution, gang: str) -> None:
    among = heirs(resolution, gang)
    if among == []:
        dissolve(resolution, gang, "nobody is left who can lead")
    elif among and len(among) == 1 and among[0].is_officer:
        _crown(among[0])
    if (head := members.leader(resolution, gang)) and not head.marks(DUE):
        resolution.set_counter(gang, HEIRS_XP, 0)


def may_deputise(member: Member) -> bool:
    head = members.leader(member.resolution, member.gang)
    is_free = member.is_officer and not member["misses"] and UNPROVEN not in member.skills
    return bool(head and head["misses"] and is_free)


def deputise(context: OrderContext) -> None:
    member, field = members.subject(context), tally("skill", UNPROVEN)
    context.need(may_deputise(member), "An Officer stands in only for a Leader who cannot fight.")
    for officer in members.officers(context.resolution, context.gang):
        context.resolution.count(
            officer.key, field, -officer[field], "no longer the Unproven Leader"
        )
    context.resolution.count(member.key, field, 1, "is the Unproven Leader")


def dissolve(resolution: Resolution, gang: str, why: str) -> None:
    if not resolution[gang][DISSOLVED]:
        resolution.adjust(gang, DISSOLVED, 1, "")
        resolution.note(gang, f"The gang is dissolved: {why}.")


def disband(context: OrderContext) -> None:
    is_sure = context.ask.flag(
        "sure", "Dissolve the gang for good?", hint="It fights no more battles."
    )
    context.need(is_sure, "Answer yes to dissolve the gang.")
    dissolve(context.resolution, context.gang, "by its player's word")
