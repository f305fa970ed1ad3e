"""Leave each account one address at most, and each address one account.

Changing an address on a site with no mail could blank it, or share it with another account.
"""

from typing import Any

from django.db import migrations


def settle_addresses(apps: Any, schema_editor: Any) -> None:
    User = apps.get_model("auth", "User")
    EmailAddress = apps.get_model("account", "EmailAddress")
    OldAddress = apps.get_model("campaigns", "OldAddress")

    current = dict(User.objects.values_list("pk", "email"))
    rows = EmailAddress.objects.order_by("pk").values_list("user", "email", "verified")
    claims = {(user, email.lower()): verified for user, email, verified in rows}
    for user, email in current.items():
        if email:
            claims.setdefault((user, email.lower()), False)

    def weakness(claim: tuple[int, str]) -> tuple[bool, bool]:
        user, email = claim
        return not claims[claim], email != current[user].lower()

    EmailAddress.objects.all().delete()
    User.objects.update(email="")
    housed, taken = set(), set()
    # A confirmed address wins, then the one that an account shows, then the earliest.
    for user, email in sorted(claims, key=weakness):
        if user in housed or email in taken:
            OldAddress.objects.create(user_id=user, email=email)
            continue
        housed.add(user)
        taken.add(email)
        User.objects.filter(pk=user).update(email=email)
        EmailAddress.objects.create(
            user_id=user, email=email, verified=claims[user, email], primary=True
        )


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("campaigns", "0006_site_owner"),
    ]

    operations = [migrations.RunPython(settle_addresses, migrations.RunPython.noop)]
