import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("battles", "0001_initial"),
        ("campaigns", "0001_initial"),
        ("gangs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="battle",
            name="batch",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="battle",
                to="gangs.batch",
            ),
        ),
        migrations.AddField(
            model_name="battle",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="battles",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="battle",
            name="cycle",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="battles",
                to="campaigns.cycle",
            ),
        ),
        migrations.AddField(
            model_name="battle",
            name="reported_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="battle",
            name="snapshot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaigns.rulessnapshot",
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="drafts",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="batch",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="order",
                to="gangs.batch",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="battle",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="orders",
                to="battles.battle",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="orders",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="gang",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="orders", to="gangs.gang"
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="snapshot",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="campaigns.rulessnapshot",
            ),
        ),
        migrations.AddField(
            model_name="preparation",
            name="battle",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="preparation",
                to="battles.battle",
            ),
        ),
        migrations.AddField(
            model_name="preparation",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="preparations",
                to="campaigns.campaign",
            ),
        ),
        migrations.AddField(
            model_name="side",
            name="battle",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sides",
                to="battles.battle",
            ),
        ),
        migrations.AddField(
            model_name="side",
            name="gang",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.RESTRICT, related_name="sides", to="gangs.gang"
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="battle",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="steps",
                to="battles.battle",
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddIndex(
            model_name="battle",
            index=models.Index(fields=["campaign", "stage"], name="battles_bat_campaig_3fad8a_idx"),
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="battle_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("order"), name="battle_order_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="battle",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("token"), name="battle_token_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("user"), models.F("page"), name="draft_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="order_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("token"), name="order_token_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="preparation",
            constraint=models.UniqueConstraint(
                models.F("campaign"), models.F("key"), name="preparation_key_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="preparation",
            constraint=models.UniqueConstraint(
                models.F("campaign"),
                models.F("pairing"),
                models.F("cycle"),
                condition=models.Q(("battle", None)),
                name="preparation_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="side",
            constraint=models.UniqueConstraint(
                models.F("battle"), models.F("gang"), name="side_once"
            ),
        ),
    ]
