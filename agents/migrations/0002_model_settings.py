from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="model_version",
            field=models.CharField(
                blank=True, db_default="", default="", help_text="As reported.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="notice",
            field=models.TextField(
                blank=True,
                db_default="",
                default="",
                help_text="For its owner, about a call that did not fail.",
            ),
        ),
        migrations.AddField(
            model_name="call",
            name="prompt_length",
            field=models.PositiveIntegerField(help_text="In characters.", null=True),
        ),
        migrations.AddField(
            model_name="call",
            name="truncated",
            field=models.BooleanField(
                db_default=False, default=False, help_text="The server dropped prompt text."
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="api",
            field=models.CharField(
                choices=[
                    ("openai", "Chat completions"),
                    ("responses", "OpenAI Responses"),
                    ("anthropic", "Anthropic Messages"),
                    ("gemini", "Gemini"),
                ],
                db_default="openai",
                default="openai",
                max_length=20,
                verbose_name="API",
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="legal_moves",
            field=models.BooleanField(db_default=True, default=True),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="params",
            field=models.JSONField(
                blank=True,
                db_default={},
                default=dict,
                help_text='JSON to merge into each request, such as {"reasoning_effort": "low"}.',
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="prompt",
            field=models.CharField(
                choices=[("compact", "compact"), ("chat", "chat"), ("log", "log")],
                db_default="log",
                default="compact",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="queues",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="An operator's model looks for matches, even with no budget.",
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="stream",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="template",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddIndex(
            model_name="call",
            index=models.Index(
                condition=models.Q(("notice", ""), _negated=True),
                fields=["player", "id"],
                name="noticed_calls",
            ),
        ),
    ]
