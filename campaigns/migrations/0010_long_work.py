import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0009_drop_revision"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="issue",
            name="mailed_to",
            field=models.BigIntegerField(
                help_text="While copies are still to be written: the last member to get one.",
                null=True,
            ),
        ),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(help_text="As its campaign's.", max_length=100, unique=True),
                ),
                (
                    "new_rules",
                    models.JSONField(
                        default=list, help_text="Digests that only this file brought."
                    ),
                ),
                (
                    "is_queued",
                    models.BooleanField(
                        default=False, help_text="Its request has left it to the jobs."
                    ),
                ),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="Whoever is at work on it keeps putting this off."
                    ),
                ),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                (
                    "campaign",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="arrival",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
