import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("battles", "0002_initial"),
        ("campaigns", "0001_initial"),
        ("gangs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="cycleevent",
            name="batch",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="event", to="gangs.batch"
            ),
        ),
        migrations.AddField(
            model_name="cycleevent",
            name="cycle",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="events",
                to="campaigns.cycle",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="batch",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="gangs.batch",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="gang",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="imports",
                to="gangs.gang",
            ),
        ),
        migrations.AddField(
            model_name="issue",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="issues",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="landmark",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="landmarks",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="former_gang",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="gangs.gang",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="messages",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="picture",
            name="battle",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pictures",
                to="battles.battle",
            ),
        ),
        migrations.AddField(
            model_name="picture",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pictures",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="picture",
            name="gang",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pictures",
                to="gangs.gang",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="snapshot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaigns.rulessnapshot",
            ),
        ),
        migrations.AddField(
            model_name="zone",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="zones",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddConstraint(
            model_name="apireceipt",
            constraint=models.UniqueConstraint(
                models.F("user"), models.F("key"), name="receipt_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="cycle",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("number"), name="cycle_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="import",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("token"), name="import_token_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="import",
            constraint=models.UniqueConstraint(
                models.F("gang"),
                models.F("stage"),
                condition=models.Q(("stage__in", ("draft", "waiting"))),
                name="one_open_import",
            ),
        ),
        migrations.AddConstraint(
            model_name="issue",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("number"), name="issue_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="landmark",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="landmark_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="landmark",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("q"), models.F("r"), name="landmark_cell_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("user"), name="member_once"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["state", "due_at"], name="campaigns_m_state_939f50_idx"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(
                models.F("key"), models.F("recipient"), name="message_once"
            ),
        ),
    ]
