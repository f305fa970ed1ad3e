import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models

import gangs.clock
import gangs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        help_text="What caused it. A repeat is absorbed.", max_length=200
                    ),
                ),
                (
                    "group",
                    models.CharField(blank=True, help_text="Its battle or event.", max_length=120),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("founding", "Founding"),
                            ("battle", "Battle"),
                            ("aftermath", "Aftermath"),
                            ("order", "Order"),
                            ("adjustment", "Adjustment"),
                            ("import", "Import"),
                            ("event", "Event"),
                            ("opening", "Opening"),
                            ("closing", "Closing"),
                            ("stage", "Stage"),
                            ("walk-over", "Walk Over"),
                            ("notice", "Notice"),
                            ("undo", "Undo"),
                        ],
                        max_length=12,
                    ),
                ),
                ("title", models.TextField()),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=gangs.clock.now)),
                ("cycle", models.PositiveIntegerField()),
                ("rolls", models.JSONField(default=list)),
                ("flags", models.JSONField(default=list)),
                ("schema_version", models.PositiveSmallIntegerField(default=1)),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "undoes",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="undone_by",
                        to="gangs.batch",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gang",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=12)),
                ("name", models.CharField(max_length=60)),
                ("house", models.SlugField(db_index=False)),
                (
                    "tracking",
                    models.CharField(
                        choices=[
                            ("roster", "The whole roster: Turfbook does every sum"),
                            (
                                "summary",
                                "Only its figures: the roster stays on paper or in another tool",
                            ),
                        ],
                        default="summary",
                        max_length=10,
                    ),
                ),
                (
                    "zone_key",
                    models.CharField(
                        blank=True, help_text="So `state` needs no query.", max_length=12
                    ),
                ),
                ("colour", models.CharField(max_length=20)),
                ("emblem", models.CharField(max_length=20)),
                (
                    "badge",
                    models.CharField(
                        blank=True, help_text="A picture in its place.", max_length=32
                    ),
                ),
                ("retired", models.BooleanField(default=False)),
                (
                    "arbitrated",
                    models.BooleanField(default=False, help_text="It is fought, and cannot win."),
                ),
                (
                    "lineage",
                    models.SlugField(
                        blank=True, db_index=False, help_text="How it came from that."
                    ),
                ),
                (
                    "claim_code",
                    models.CharField(default=gangs.models.new_code, max_length=32, unique=True),
                ),
                (
                    "source_id",
                    models.CharField(
                        blank=True, help_text="In the tool it came from.", max_length=120
                    ),
                ),
                ("counters", models.JSONField(default=dict)),
                ("rating", models.BigIntegerField(default=0)),
                ("wealth", models.BigIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gangs",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "forebear",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="heirs",
                        to="gangs.gang",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="gangs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "zone",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="gangs",
                        to="campaigns.zone",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "holding",
                    models.CharField(
                        blank=True, help_text="The key of its subject.", max_length=120
                    ),
                ),
                ("effect", models.JSONField()),
                ("after", models.BigIntegerField(null=True)),
                (
                    "shift",
                    models.BigIntegerField(
                        default=0, help_text="How far it moved a roster's rating."
                    ),
                ),
                (
                    "unrated",
                    models.BigIntegerField(
                        default=0, help_text="And the worth of its other things."
                    ),
                ),
                (
                    "batch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="gangs.batch",
                    ),
                ),
                (
                    "gang",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="gangs.gang",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=120)),
                ("kind", models.CharField(max_length=20)),
                ("slug", models.SlugField(db_index=False, max_length=80)),
                ("name", models.CharField(max_length=120)),
                ("fields", models.JSONField(default=dict)),
                ("in_play", models.BooleanField(default=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "gang",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="gangs.gang",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Roll",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(max_length=120)),
                ("key", models.CharField(max_length=200)),
                ("faces", models.JSONField()),
                ("origin", models.CharField(max_length=6)),
                ("at", models.DateTimeField(default=gangs.clock.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rolls",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["campaign", "group"], name="gangs_batch_campaig_2d57cb_idx"),
        ),
        migrations.AddConstraint(
            model_name="batch",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("source"), name="batch_source_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="gang",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="gang_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="gang",
            constraint=models.UniqueConstraint(
                models.F("campaign"),
                django.db.models.functions.text.Lower("name"),
                condition=models.Q(("retired", False)),
                name="gang_name_once",
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["gang", "holding"], name="gangs_entry_gang_id_539164_idx"),
        ),
        migrations.AddConstraint(
            model_name="holding",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="holding_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="roll",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("scope"), models.F("key"), name="roll_once"
            ),
        ),
    ]
