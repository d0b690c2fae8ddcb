import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models


def give_unstarted_uploads_their_full_time(apps: Apps, schema_editor: object) -> None:
    """They expire from now on, and the upgrade itself must delete nothing."""
    apps.get_model("jobs", "Job").objects.filter(confirmed=False).update(changed=django.utils.timezone.now())


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.RunPython(give_unstarted_uploads_their_full_time, migrations.RunPython.noop),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("client", models.CharField(max_length=64)),
                ("job_number", models.BigIntegerField()),
                ("seconds", models.FloatField()),
                ("ended", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.RenameField("trash", "created", "due"),
        migrations.AlterField("trash", "due", models.DateTimeField()),
        migrations.AddField("chunk", "error_field", models.CharField(blank=True, max_length=40)),
        migrations.AddField("chunk", "waits_for_disk", models.BooleanField(default=False)),
        migrations.AddField("job", "working_bytes", models.BigIntegerField(default=0)),
        migrations.AddField(
            "job",
            "original",
            models.ForeignKey("jobs.job", django.db.models.deletion.SET_NULL, null=True, related_name="reruns"),
        ),
        migrations.AlterField(
            "job",
            "mail_state",
            models.CharField(
                blank=True,
                choices=[
                    ("", "None"),
                    ("pending", "Pending"),
                    ("sending", "Sending"),
                    ("sent", "Sent"),
                    ("undeliverable", "Undeliverable"),
                    ("over-limit", "Over Limit"),
                    ("unavailable", "Unavailable"),
                ],
                max_length=15,
            ),
        ),
    ]
