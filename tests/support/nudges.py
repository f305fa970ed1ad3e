"""The days on which nudges are tested, and the mail that they bring."""

from datetime import UTC, date, datetime

from django.core import mail

MONDAY = datetime(2027, 1, 4, 18, tzinfo=UTC)


FRIDAY = date(2027, 1, 8)


def user_of(who):
    return getattr(who, "player", who)


def nudges(who):
    sent = [each for each in mail.outbox if "Auto-Submitted" in each.extra_headers]
    return [each for each in sent if each.to == [user_of(who).email]]


def writes_in(queries):
    return [query["sql"] for query in queries if not query["sql"].startswith("SELECT")]
