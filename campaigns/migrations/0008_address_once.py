from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0007_settle_addresses")]

    # In SQL, because the model is Django's own.
    operations = [
        migrations.RunSQL(
            "CREATE UNIQUE INDEX address_once ON auth_user (LOWER(email)) WHERE email <> ''",
            "DROP INDEX address_once",
        )
    ]
