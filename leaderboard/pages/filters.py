"""What the leaderboard's URL asks for."""

from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.http import QueryDict
from django.utils import timezone

from agents.models import Kind
from agents.names import MAX_NAME_LENGTH, name_key
from games import catalog
from leaderboard import boards

INACTIVE_AFTER = timedelta(days=30)

_KINDS = {"model": [Kind.REMOTE, Kind.HOSTED]} | {kind.value: [kind] for kind in Kind}
_ONLY_OR_HIDE = [("", "Shown"), ("only", "Only"), ("hide", "Hidden")]


def board_asked(query: QueryDict) -> str:
    """`board` names any. `game`, `skill` and `subset` read better in a link."""
    if query.get("skill"):
        return boards.skill_board(str(query["skill"]))
    if query.get("subset"):
        return catalog.BALANCED_SUBSET_ID
    return str(query.get("game") or query.get("board") or "")


class Filters(forms.Form):
    rating = forms.ChoiceField(
        required=False, choices=[("", "Usual"), ("history", "Whole history"), ("clean", "Clean")]
    )
    name = forms.CharField(required=False, max_length=MAX_NAME_LENGTH, widget=forms.SearchInput)
    kind = forms.ChoiceField(
        required=False,
        choices=[
            *(("", "Everybody"), ("model", "Models"), ("remote", "Remote models")),
            *(("hosted", "Hosted models"), ("human", "People"), ("bot", "Bots")),
        ],
    )
    standard = forms.ChoiceField(required=False, choices=_ONLY_OR_HIDE, label="Standard models")
    small = forms.ChoiceField(required=False, choices=_ONLY_OR_HIDE, label="Small models")
    inactive = forms.ChoiceField(required=False, choices=_ONLY_OR_HIDE, label="Inactive players")

    def condition(self) -> Q:
        """Of the filters that are valid. The page names the others."""
        self.is_valid()
        chosen: dict[str, Any] = self.cleaned_data
        found = Q()
        if chosen.get("name"):
            found &= Q(player__key__contains=name_key(chosen["name"]))
        if chosen.get("kind"):
            found &= Q(player__kind__in=_KINDS[chosen["kind"]])
        traits = {
            "standard": Q(player__standard=True),
            "small": Q(player__small=True),
            "inactive": Q(played_at__lt=timezone.now() - INACTIVE_AFTER) | Q(player__retired=True),
        }
        for trait, has in traits.items():
            if chosen.get(trait):
                found &= has if chosen[trait] == "only" else ~has
        return found
