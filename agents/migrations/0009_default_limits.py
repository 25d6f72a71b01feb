import logging
from typing import Any

import django.core.validators
from django.db import migrations, models

from agents.providers.settings import ModelSettings

logger = logging.getLogger("arena.upgrade")

DAILY_BUDGET = 2.0
TOKEN_LIMIT = 4096


def give_default_limits(apps: Any, schema_editor: Any) -> None:
    """Give a budget and a token limit to whatever could spend without end, and say so."""
    database = schema_editor.connection.alias
    endpoints = apps.get_model("agents", "Endpoint").objects.using(database)
    seats = apps.get_model("matches", "Seat").objects.using(database)
    lacking = endpoints.filter(daily_budget=None, player__retired=False).order_by("pk")
    for endpoint in filter(_may_cost_money, lacking.select_related("player")):
        endpoint.daily_budget = endpoint.default_budget = DAILY_BUDGET
        if endpoint.player.owner_id:  # It would lose them if today's spending were already over.
            playing = seats.filter(player=endpoint.pk, match__ended_at=None)
            endpoint.matches_before_budget = list(playing.values_list("match", flat=True))
            change = "Its owner can change that on its page."
        else:
            change = "To change that, run `arena add-model` with its name and --daily-budget."
        limit = _give_token_limit(endpoint)
        endpoint.save()
        logger.warning(
            "%s may cost money, so it now has a daily budget of $%.2f%s. "
            "It keeps its version and rating. %s",
            *(endpoint.player.name, DAILY_BUDGET, limit, change),
        )
    panel = apps.get_model("agents", "Panel").objects.using(database).order_by("pk").last()
    if panel is None or panel.daily_budget is not None:
        return
    if paid := list(filter(_may_cost_money, endpoints.filter(player__panels=panel))):
        panel.daily_budget = DAILY_BUDGET
        panel.save()
        logger.warning(
            "The judges may cost money, so they now have a daily budget of $%.2f. "
            "To change that, run `arena judges --daily-budget`.",
            DAILY_BUDGET,
        )
    for endpoint in paid:
        if _give_token_limit(endpoint):  # A retired judge has not been given one above.
            endpoint.save()


def _settings(endpoint: Any) -> ModelSettings:
    names = ("base_url", "model", "api", "params", "input_price", "output_price")
    stored = {name: getattr(endpoint, name) for name in names}
    return ModelSettings.model_construct(**stored, max_tokens=endpoint.token_limit)


def _may_cost_money(endpoint: Any) -> bool:
    prices = _settings(endpoint).prices
    return bool(endpoint.sealed_key or (prices and not prices.free))


def _give_token_limit(endpoint: Any) -> str:
    """Set a limit that would have cut off none of its replies so far, and return words for it."""
    if _settings(endpoint).token_limit is not None:
        return ""
    longest = endpoint.player.calls.aggregate(most=models.Max("completion_tokens"))["most"]
    endpoint.token_limit = min(max(TOKEN_LIMIT, longest or 0), 10**6)
    return f" and a limit of {endpoint.token_limit:,} tokens a reply"


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0008_players_by_address"),
        ("matches", "0014_replaced_processes"),
    ]

    operations = [
        migrations.AddField(
            model_name="call",
            name="assumed_cost",
            field=models.FloatField(
                help_text="What a budget counts for it, if its cost is not known.", null=True
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="default_budget",
            field=models.FloatField(
                editable=False,
                help_text="What the site gave it. While its budget equals this, nobody has chosen one.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="matches_before_budget",
            field=models.JSONField(
                editable=False,
                help_text="Those in progress when an upgrade gave it a budget. They are played out.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="endpoint",
            name="unlimited",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It has no daily budget.",
                verbose_name="unlimited spending",
            ),
        ),
        migrations.AddField(
            model_name="panel",
            name="unlimited",
            field=models.BooleanField(
                db_default=False, default=False, help_text="The operator asked for no budget."
            ),
        ),
        migrations.AlterField(
            model_name="endpoint",
            name="daily_budget",
            field=models.FloatField(
                blank=True,
                help_text="USD a UTC day. Empty gives the default, if it has a key or prices.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(1000000),
                ],
            ),
        ),
        migrations.RunPython(give_default_limits, migrations.RunPython.noop),
    ]
