from typing import Any

from django import template

from agents.models import Player
from competitions.models import Entry

register = template.Library()


@register.inclusion_tag("competitions/entered.html")
def competitions_of(player: Player) -> dict[str, Any]:
    return {"entries": Entry.objects.filter(player=player).select_related("team__competition")}
