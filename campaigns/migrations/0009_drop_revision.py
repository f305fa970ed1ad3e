from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0008_address_once"),
    ]

    operations = [
        migrations.RemoveField(model_name="campaign", name="revision"),
    ]
