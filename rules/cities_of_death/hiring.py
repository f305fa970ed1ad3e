"""Assembling a gang, recruiting into it, promotion, and who leads it."""

from collections import Counter
from string import ascii_uppercase

from rules import gaps
from rules.books import Books
from rules.cities_of_death import business, equipment, improvements, members, merchants
from rules.cities_of_death.business import POOL, RECRUITING, STEP
from rules.cities_of_death.content import FighterType, house_of, rules_of
from rules.cities_of_death.members import DISSOLVED, DUE, HEIRS_XP, LEADER, UNPROVEN, Member
from rules.errands import Errand
from rules.state import FIGHTER, ITEM, MARK, tally
from rules.tables import on_offer

SCHOOLS_AT_PROMOTION = 2


def hireable(books: Books, gang: str) -> list[FighterType]:
    ranks = ("leader", "officer", "enlisted") if members.is_founding(books, gang) else ("enlisted",)
    kinds = on_offer(rules_of(books).types_of(books[gang].house, *ranks))
    return sorted(kinds, key=lambda kind: ranks.index(kind.rank))


def advice(books: Books, gang: str) -> list[tuple[bool, str]]:
    house, officers = house_of(books, gang), len(members.officers(books, gang))
    strength = members.strength(books, gang)
    return [
        (bool(members.leader(books, gang)), "A Leader"),
        (
            officers <= house.most_officers,
            f"At most {house.most_officers} Officers: you have {officers}",
        ),
        (
            strength <= house.most_members,
            f"At most {house.most_members} full members: you have {strength}",
        ),
    ]


def _no_room(books: Books, gang: str, officers: int, heads: int) -> str:
    house = house_of(books, gang)
    if officers and len(members.officers(books, gang)) >= house.most_officers:
        return f"The gang has its {house.most_officers} Officers."
    if heads and members.strength(books, gang) >= house.most_members:
        return f"The gang has its {house.most_members} full members."
    if members.is_founding(books, gang) or books[gang][STEP] == RECRUITING:
        return ""
    return business.obstacle(books, gang, RECRUITING) or "Send your Officers recruiting first."


def objection(books: Books, gang: str, kind: FighterType) -> str:
    alike = [m for m in members.roster(books, gang) if m.kind == kind and not m["promoted"]]
    if kind.rank == "leader" and members.leader(books, gang):
        return "The gang has its Leader."
    if len(alike) >= kind.most:
        return (
            f"The gang can have only {kind.most}"
            + f" group{'s' * (kind.most > 1)} of them" * (kind.rank == "enlisted")
            + "."
        )
    return _no_room(books, gang, kind.rank != "enlisted", 1)


def _enlist(
    books: Books, gang: str, kind: FighterType, name: str, why: str, **fields: int
) -> Member:
    joined = 1 + max((each["joined"] for each in members.everyone(books, gang)), default=0)
    return Member(books, books.add(gang, FIGHTER, kind.slug, name, why, joined=joined, **fields))


def _unused_name(books: Books, gang: str, stem: str, is_lettered: bool) -> str:
    taken = {each.name for each in members.everyone(books, gang)}
    names = [stem] * (not is_lettered) + [f"{stem} {letter}" for letter in ascii_uppercase]
    return next((name for name in names if name not in taken), stem)


def _clothe(officer: Member) -> None:
    livery = house_of(officer.books, officer.gang).livery
    if livery and (item := officer.rules.item[livery]) not in officer.items:
        for held in officer.gear:
            if officer.rules.item[held.slug].category == item.category:
                members.take_off(officer, held, f"makes way for {item.name}")
        equipment.equip(officer, item, 0, f"due to {officer.name}")


def hire(errand: Errand) -> None:
    """An Officer, or the first member of a new group."""
    books, gang = errand.books, errand.gang
    known = [kind for kind in hireable(books, gang) if kind.slug == errand.order.subject]
    kind = errand.need(known, "The gang cannot hire that. After founding, Officers are promoted.")[
        0
    ]
    errand.rule(objection(books, gang, kind))
    name = errand.name(_unused_name(books, gang, kind.name, kind.most > 1), minor=True)
    errand.pay(kind.cost, name)
    fields = {
        "worth": kind.cost,
        "xp": kind.xp,
        "start": kind.xp,
        "members": int(kind.rank == "enlisted"),
    }
    member = _enlist(
        books,
        gang,
        kind,
        name,
        "hired",
        **fields,
        **{tally("skill", LEADER): int(kind.rank == "leader")},
    )
    if member.is_officer:
        _clothe(member)
    if not members.hangarounds(books, gang):
        for followers in rules_of(books).types_of(books[gang].house, "hangaround")[:1]:
            _enlist(books, gang, followers, followers.name, "")


def _brings_gear(group: Member) -> bool:
    """Otherwise a recruit is equipped from the stash."""
    books, gang = group.books, group.gang
    return members.is_founding(books, gang) or house_of(books, gang).supply == "issued"


def price_of_another(group: Member) -> int:
    return merchants.member_cost(group) + sum(i.count("price") for i in group.gear) * _brings_gear(
        group
    )


def _xp_cost(group: Member) -> int:
    return 0 if members.is_founding(group.books, group.gang) else group["xp"]


def bars_another(group: Member) -> str:
    books, gang = group.books, group.gang
    if group.heads >= group.kind.size:
        return f"The group has its {group.kind.size} members."
    if reason := _no_room(books, gang, 0, 1):
        return reason
    followers = members.hangarounds(books, gang)
    pool = books[gang][POOL] + (followers["xp"] if followers else 0)
    if _xp_cost(group) > pool:
        return (
            f"That takes {group['xp']} Experience. With the Hangarounds' own, the pool has {pool}."
        )
    spare = Counter(item.name for item in members.stash(books, gang))
    if not _brings_gear(group) and (lacking := Counter(item.name for item in group.gear) - spare):
        return f"The stash lacks their gear: {', '.join(lacking)}."
    return ""


def reinforce(errand: Errand) -> None:
    books, gang, group = errand.books, errand.gang, members.subject(errand)
    errand.need(group.is_group, "Only an Enlisted group takes more members.")
    errand.rule(bars_another(group))
    errand.pay(price_of_another(group), f"one more for {group.name}")
    pooled = min(_xp_cost(group), books[gang][POOL])
    books.adjust(gang, POOL, -pooled, "")
    if followers := members.hangarounds(books, gang):
        members.earn(followers, pooled - _xp_cost(group), f"one joined {group.name}")
    for item in () if _brings_gear(group) else group.gear:
        for spare in equipment.copies(books, gang, item.slug)[:1]:
            books.remove(spare, f"handed to {group.name}")
    members.resize(group, 1, merchants.member_cost(group), "one more joined")


def may_dismiss(member: Member) -> bool:
    is_new = members.is_founding(member.books, member.gang) and not member["battles"]
    return is_new and member.kind.rank != "hangaround"


def dismiss(errand: Errand) -> None:
    books, member = errand.books, members.subject(errand)
    errand.need(may_dismiss(member), "Only those who have yet to fight can be dismissed.")
    worth = member["worth"] // member.heads
    refund = worth + sum(item.count("price") for item in member.gear)
    books.adjust(errand.gang, "credits", refund, f"{member.name} dismissed")
    if member.heads > 1:
        members.resize(member, -1, worth, "one was dismissed")
        return
    for kind in (ITEM, MARK):
        for held in books.world.held(errand.gang, kind):
            if held.text("bearer") == member.key:
                books.remove(held, "")
    books.remove(member.state, "dismissed")


def bars_promotion(group: Member) -> str:
    needed = group.rules.figures.promotion_xp
    if not (group.is_group and group.kind.promotes):
        return f"{group.name} cannot become Officers."
    if group["xp"] < needed:
        return f"A group needs {needed} Experience."
    return _no_room(group.books, group.gang, 1, 0)


def _commission(errand: Errand, group: Member) -> Member:
    books, gang, ask = errand.books, errand.gang, errand.ask
    head = errand.need(members.leader_type(books, gang), "This House has no Leader to learn from.")
    name = errand.name(_unused_name(books, gang, "Officer", True))
    count = min(SCHOOLS_AT_PROMOTION, len(head.schools))
    lists: dict[str, str] = {school: school.capitalize() for school in head.schools}
    schools = ask.choices("schools", "Two skill lists", lists, head.schools[:count], most=count)
    errand.need(len(schools) == count, "Choose two skill lists.")
    weapons: dict[str, str] = {c: c.capitalize() for c in head.wields if c not in group.kind.wields}
    wields = [ask.choice("wields", "One more weapon category", weapons)] if weapons else []
    if (gap := rules_of(books).gap["promotion"]).rows:
        xp = max(0, errand.known(gaps.consult(ask, gap, "xp", gap.name)).amount)
    else:
        xp = ask.number(
            "xp", "Starting Experience", group["xp"], most=200, hint="The rulebook does not say."
        )
    kept = improvements.inheritance(group)
    learned = [*(tally("school", s) for s in schools), *(tally("wields", c) for c in wields)]
    worth = group["worth"] // group.heads
    fields = kept | dict.fromkeys(learned, 1) | {"worth": worth, "xp": xp, "start": xp}
    officer = _enlist(
        books, gang, group.kind, name, f"promoted from {group.name}", promoted=1, **fields
    )
    for item in group.gear:
        own = {**item.fields, "bearer": officer.key, "value": item.count("price")}
        books.add(gang, ITEM, item.slug, item.name, "", **own)
    members.resize(group, -1, worth, "one was promoted")
    if not group.heads:
        members.part(group, "left", "the last of them was promoted")
    _clothe(officer)
    return officer


def promote(errand: Errand) -> None:
    group = members.subject(errand)
    errand.need(group.is_group, "Only the Enlisted are promoted.")
    errand.rule(bars_promotion(group))
    _commission(errand, group)


def heirs(books: Books, gang: str) -> list[Member] | None:
    """Who could follow a Leader who is gone. None while there is no vacancy."""
    if members.leader(books, gang) or not any(
        LEADER in m.skills for m in members.everyone(books, gang)
    ):
        return None
    officers = [each for each in members.officers(books, gang) if each.kind.leads]
    ranks = [each for each in members.groups(books, gang) if each.kind.leads and each.kind.promotes]
    return sorted(officers or ranks, key=lambda each: (bool(each.marks(DUE)), -each["xp"]))


def _crown(heir: Member) -> None:
    heir.books.count(heir.key, tally("skill", UNPROVEN), -heir[tally("skill", UNPROVEN)])
    heir.books.count(heir.key, tally("skill", LEADER), 1, "now leads the gang")
    members.earn(heir, heir.books[heir.gang][HEIRS_XP], "the Leader's, for the win")


def crown(errand: Errand) -> None:
    among = errand.need(heirs(errand.books, errand.gang), "The gang needs no new Leader.")
    heir = errand.known(errand.ask.one("heir", "Who leads?", among))
    _crown(heir if heir.is_officer else _commission(errand, heir))


def succeed(books: Books, gang: str) -> None:
    among = heirs(books, gang)
    if among == []:
        dissolve(books, gang, "nobody is left who can lead")
    elif among and len(among) == 1 and among[0].is_officer:
        _crown(among[0])
    if (head := members.leader(books, gang)) and not head.marks(DUE):
        members.put(books, gang, HEIRS_XP, 0)


def may_deputise(member: Member) -> bool:
    head = members.leader(member.books, member.gang)
    is_free = member.is_officer and not member["misses"] and UNPROVEN not in member.skills
    return bool(head and head["misses"] and is_free)


def deputise(errand: Errand) -> None:
    member, field = members.subject(errand), tally("skill", UNPROVEN)
    errand.need(may_deputise(member), "An Officer stands in only for a Leader who cannot fight.")
    for officer in members.officers(errand.books, errand.gang):
        errand.books.count(officer.key, field, -officer[field], "no longer the Unproven Leader")
    errand.books.count(member.key, field, 1, "is the Unproven Leader")


def dissolve(books: Books, gang: str, why: str) -> None:
    if not books[gang][DISSOLVED]:
        books.adjust(gang, DISSOLVED, 1, "")
        books.note(gang, f"The gang is dissolved: {why}.")


def disband(errand: Errand) -> None:
    is_sure = errand.ask.flag(
        "sure", "Dissolve the gang for good?", hint="It fights no more battles."
    )
    errand.need(is_sure, "Answer yes to dissolve the gang.")
    dissolve(errand.books, errand.gang, "by its player's word")
