from django.db import migrations, models

import gangs.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Battle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Scopes its dice and groups its batches.", max_length=12
                    ),
                ),
                ("order", models.PositiveIntegerField(help_text="Its place in the queue.")),
                (
                    "token",
                    models.CharField(
                        help_text="Absorbs a form that is sent twice.", max_length=100
                    ),
                ),
                (
                    "pairing",
                    models.CharField(
                        help_text="Its gangs' keys, which never change.", max_length=200
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("returned", "Returned"),
                            ("withdrawn", "Withdrawn"),
                            ("approved", "Approved"),
                            ("rejected", "Rejected"),
                            ("void", "Void"),
                        ],
                        default="pending",
                        max_length=10,
                    ),
                ),
                (
                    "rematch",
                    models.BooleanField(default=False, help_text="Declared not to be a duplicate."),
                ),
                (
                    "reworked",
                    models.TextField(blank=True, help_text="Why it was worked out again."),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("scenario", models.SlugField(db_index=False)),
                ("played_on", models.DateField()),
                ("answers", models.JSONField(default=dict)),
                ("stake", models.CharField(blank=True, max_length=120)),
                ("events", models.JSONField(default=list)),
                (
                    "is_drawn",
                    models.BooleanField(default=False, help_text="The format set this battle."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        help_text="Absorbs a form that is sent twice.", max_length=100
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("proposed", "Proposed"),
                            ("accepted", "Accepted"),
                            ("fought", "Fought"),
                            ("declined", "Declined"),
                            ("forfeited", "Forfeited"),
                            ("withdrawn", "Withdrawn"),
                            ("lapsed", "Lapsed"),
                            ("bye", "Bye"),
                        ],
                        default="proposed",
                        max_length=10,
                    ),
                ),
                ("cycle", models.PositiveSmallIntegerField()),
                (
                    "table",
                    models.PositiveSmallIntegerField(help_text="Its place in a draw.", null=True),
                ),
                ("pairing", models.CharField(max_length=200)),
                ("stake", models.CharField(blank=True, max_length=120)),
                ("scenario", models.SlugField(blank=True, db_index=False)),
                ("play_on", models.DateField(null=True)),
                ("message", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("page", models.CharField(max_length=40)),
                ("form", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="Scopes its dice.", max_length=12)),
                (
                    "token",
                    models.CharField(
                        help_text="Absorbs a form that is sent twice.", max_length=100
                    ),
                ),
                ("verb", models.SlugField(db_index=False)),
                ("subject", models.CharField(blank=True, max_length=130)),
                ("answers", models.JSONField(default=dict)),
                ("overrule", models.TextField(blank=True)),
                ("cycle", models.PositiveSmallIntegerField()),
                ("events", models.JSONField(default=list)),
                ("rivals_above", models.PositiveSmallIntegerField(default=0)),
                ("cancelled", models.BooleanField(default=False)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Preparation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="Scopes its dice.", max_length=12)),
                ("pairing", models.CharField(max_length=200)),
                ("cycle", models.PositiveSmallIntegerField()),
                ("answers", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Side",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "result",
                    models.CharField(
                        choices=[("win", "Won"), ("loss", "Lost"), ("draw", "Drew")], max_length=4
                    ),
                ),
                ("bottled", models.BooleanField(default=False)),
                ("attacker", models.BooleanField(default=False)),
                ("rating", models.BigIntegerField(default=0, help_text="Before the battle.")),
                ("zone", models.CharField(blank=True, max_length=60)),
                (
                    "word",
                    models.CharField(
                        choices=[
                            ("none", "Has not confirmed"),
                            ("reported", "Reported it"),
                            ("confirmed", "Confirmed"),
                            ("disputed", "Disputes it"),
                        ],
                        default="none",
                        max_length=10,
                    ),
                ),
                ("dispute", models.TextField(blank=True)),
                ("aftermath", models.JSONField(default=dict)),
                ("aftermath_given", models.BooleanField(default=False)),
                (
                    "left_open",
                    models.JSONField(default=list, help_text="Questions to answer after approval."),
                ),
                ("story", models.TextField(blank=True)),
                ("threat", models.TextField(blank=True)),
                ("obituary", models.TextField(blank=True)),
                (
                    "printed",
                    models.JSONField(
                        default=list, help_text="Writings that a newsletter has carried."
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("action", models.CharField(max_length=200)),
                ("reason", models.TextField(blank=True)),
                ("result", models.JSONField(default=list)),
                ("at", models.DateTimeField(default=gangs.clock.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
    ]
