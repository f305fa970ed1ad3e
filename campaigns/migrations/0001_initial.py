import datetime

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import gangs.clock
import gangs.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="CycleEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("details", models.JSONField()),
                (
                    "until",
                    models.PositiveSmallIntegerField(
                        help_text="A permanent event has no last.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token", models.CharField(help_text="Absorbs a form sent twice.", max_length=60)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("waiting", "Waiting"),
                            ("entered", "Entered"),
                            ("unchanged", "Unchanged"),
                            ("rejected", "Rejected"),
                            ("withdrawn", "Withdrawn"),
                            ("proposed", "Proposed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "stated",
                    models.JSONField(default=dict, help_text="Kept only until it is decided."),
                ),
                (
                    "prints",
                    models.JSONField(
                        default=dict, help_text="A hash of what it said of each gang, by key."
                    ),
                ),
                (
                    "basis",
                    models.BigIntegerField(
                        default=0, help_text="The gang's latest entry when it was sent."
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="Why it was rejected.")),
                ("at", models.DateTimeField(default=gangs.clock.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Issue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("editorial", models.TextField(blank=True)),
                ("held", models.BooleanField(default=False)),
                (
                    "edits",
                    models.JSONField(
                        default=dict, help_text="New words, with the facts they rested on."
                    ),
                ),
                ("dropped", models.JSONField(default=list)),
                ("running_order", models.JSONField(default=list)),
                ("content", models.JSONField(default=dict)),
                (
                    "last_batch",
                    models.BigIntegerField(default=0, help_text="Where the next issue takes up."),
                ),
                ("sent_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Landmark",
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
                        help_text="A territory's, or a gang's for its turf.", max_length=120
                    ),
                ),
                (
                    "name",
                    models.CharField(blank=True, help_text="The arbitrator's.", max_length=40),
                ),
                ("q", models.IntegerField()),
                ("r", models.IntegerField()),
                ("links", models.JSONField(default=list, help_text="Keys. Both ends list a link.")),
                (
                    "arranged",
                    models.BooleanField(
                        default=False, help_text="An arbitrator moved or linked it."
                    ),
                ),
            ],
            options={
                "ordering": ["r", "q"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("player", "Player"), ("arbitrator", "Arbitrator")],
                        default="player",
                        max_length=10,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[("active", "Active"), ("left", "Left"), ("removed", "Removed")],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("joined_at", models.DateTimeField(default=gangs.clock.now)),
                ("subscribed", models.BooleanField(default=True)),
                (
                    "unsubscribe_code",
                    models.CharField(default=gangs.models.new_code, max_length=32, unique=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("recipient", models.CharField(max_length=254)),
                ("subject", models.TextField()),
                ("text", models.TextField()),
                ("html", models.TextField(blank=True)),
                ("headers", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("sent", "Sent"), ("failed", "Failed")],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("due_at", models.DateTimeField(default=gangs.clock.now)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="What it is about.", max_length=250)),
                (
                    "stamp",
                    models.CharField(
                        help_text="When this changes, it is news again.", max_length=100
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("listed", "Listed"), ("hidden", "Hidden"), ("ended", "Ended")],
                        max_length=6,
                    ),
                ),
                (
                    "cycle",
                    models.PositiveSmallIntegerField(help_text="The last in which it was needed."),
                ),
                ("raised_at", models.DateTimeField()),
                (
                    "quiet_at",
                    models.DateTimeField(help_text="Mail waits until then for more.", null=True),
                ),
                ("latest_at", models.DateTimeField(db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Picture",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("caption", models.CharField(blank=True, max_length=200)),
                ("width", models.PositiveSmallIntegerField()),
                ("height", models.PositiveSmallIntegerField()),
                ("data", models.BinaryField()),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Placeholder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "claim_code",
                    models.CharField(
                        blank=True, help_text="The gang's, on arrival.", max_length=32
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "by_email",
                    models.BooleanField(
                        help_text="Until chosen, as each newsletter comes.", null=True
                    ),
                ),
                (
                    "muted",
                    models.JSONField(
                        default=list, help_text="Kinds of notice that are not mailed."
                    ),
                ),
                (
                    "pace",
                    models.CharField(
                        choices=[
                            ("evening", "Gathered: a club night is one message"),
                            ("prompt", "Within minutes"),
                        ],
                        default="evening",
                        max_length=10,
                    ),
                ),
                (
                    "unsubscribe_code",
                    models.CharField(default=gangs.models.new_code, max_length=32, unique=True),
                ),
                ("calendar_code", models.CharField(blank=True, db_index=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="PressDay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ]
                    ),
                ),
                ("hour", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="RulesSnapshot",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("data", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("count", models.PositiveBigIntegerField(default=0)),
                ("until", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Watch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                (
                    "wake_at",
                    models.DateTimeField(help_text="When time alone changes a need.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "address",
                    models.TextField(
                        blank=True, help_text="A secret. Empty once Discord disowns it."
                    ),
                ),
                (
                    "last_batch",
                    models.BigIntegerField(default=0, help_text="The ledger is posted up to here."),
                ),
                ("last_issue", models.PositiveIntegerField(default=0)),
                (
                    "rests_until",
                    models.DateTimeField(help_text="Discord asked for a pause.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Zone",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=12)),
                ("name", models.CharField(max_length=60)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ApiReceipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("fingerprint", models.CharField(max_length=64)),
                ("status", models.PositiveSmallIntegerField(default=0)),
                ("answer", models.JSONField(default=dict)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("label", models.CharField(max_length=60)),
                ("created_at", models.DateTimeField(default=gangs.clock.now)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("format", models.SlugField(db_index=False)),
                (
                    "proposed_rules",
                    models.JSONField(default=dict, help_text="A layer that is not yet in force."),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("setup", "Gathering gangs"),
                            ("running", "Running"),
                            ("paused", "Paused"),
                            ("finished", "Finished"),
                        ],
                        default="setup",
                        max_length=10,
                    ),
                ),
                (
                    "visibility",
                    models.CharField(
                        choices=[
                            ("private", "Private: members only"),
                            ("public", "Public: anyone can follow it"),
                        ],
                        default="private",
                        max_length=10,
                    ),
                ),
                (
                    "events",
                    models.CharField(
                        choices=[
                            ("roll", "Rolled at the start of each Cycle"),
                            ("choose", "Chosen by the arbitrator"),
                            ("none", "No events"),
                        ],
                        default="roll",
                        max_length=10,
                    ),
                ),
                (
                    "approval",
                    models.CharField(
                        choices=[
                            ("arbitrator", "An arbitrator approves each report"),
                            ("players", "A report stands once all sides confirm"),
                        ],
                        default="arbitrator",
                        max_length=10,
                    ),
                ),
                (
                    "zoning",
                    models.CharField(
                        choices=[
                            ("draw", "A balanced draw at the start, keeping Houses apart"),
                            ("hand", "By hand"),
                        ],
                        default="draw",
                        max_length=10,
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        help_text="Absorbs a form sent twice.", max_length=60, unique=True
                    ),
                ),
                (
                    "invite_code",
                    models.CharField(default=gangs.models.new_code, max_length=32, unique=True),
                ),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("schedule", models.JSONField(default=list, help_text="The phase of each Cycle.")),
                ("cycle_days", models.PositiveSmallIntegerField(default=7)),
                (
                    "cycle",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="The latest Cycle opened."
                    ),
                ),
                (
                    "turns_at",
                    models.DateTimeField(help_text="The start, or this Cycle's close.", null=True),
                ),
                (
                    "turn_time",
                    models.TimeField(
                        default=datetime.time(0, 0),
                        help_text="Kept apart, so an hour skipped in spring shifts one turn only.",
                    ),
                ),
                ("paused_at", models.DateTimeField(null=True)),
                ("newsletter_at", models.DateTimeField(null=True)),
                (
                    "unsettled",
                    models.BooleanField(
                        default=False,
                        help_text="The books changed under the queue, which needs another look.",
                    ),
                ),
                (
                    "revision",
                    models.CharField(
                        default=gangs.models.new_code,
                        help_text="New with every write.",
                        max_length=32,
                    ),
                ),
                (
                    "on_clock",
                    models.BooleanField(
                        default=True, help_text="Off while the simulator keeps time."
                    ),
                ),
                ("job_error", models.TextField(blank=True)),
                ("job_retry_at", models.DateTimeField(null=True)),
                (
                    "previous",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sequel",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cycle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=60)),
                ("opened_at", models.DateTimeField()),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "set_going",
                    models.BooleanField(
                        default=False, help_text="Its opening and draw are entered."
                    ),
                ),
                (
                    "wound_up",
                    models.BooleanField(
                        default=False, help_text="Its prizes and defaults are entered."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cycle_set",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
    ]
