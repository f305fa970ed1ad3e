from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0010_long_work"), ("gangs", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Sync",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "mine",
                    models.BooleanField(
                        default=False, help_text="The new gang is the member's own."
                    ),
                ),
                (
                    "address",
                    models.CharField(help_text="What the next request is for.", max_length=200),
                ),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("tried_at", models.DateTimeField(null=True)),
                ("read_at", models.DateTimeField(null=True)),
                (
                    "closing",
                    models.PositiveIntegerField(
                        default=0, help_text="The last close it was asked for."
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("warnings", models.JSONField(default=list)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="syncs", to="campaigns.campaign"
                    ),
                ),
                (
                    "gang",
                    models.OneToOneField(
                        null=True, on_delete=models.CASCADE, related_name="+", to="gangs.gang"
                    ),
                ),
                (
                    "member",
                    models.OneToOneField(
                        null=True, on_delete=models.CASCADE, related_name="+", to="campaigns.member"
                    ),
                ),
            ],
        ),
    ]
