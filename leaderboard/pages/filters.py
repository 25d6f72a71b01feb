"""The form that reads the leaderboard's board and filters from its URL."""

from django import forms
from django.db.models import Q
from django.http import Http404

from agents.names import MAX_NAME_LENGTH
from arena_games import catalog
from leaderboard import boards, listing
from leaderboard.listing import Listing

_ONLY_OR_HIDE = [("", "Shown"), ("only", "Only"), ("hide", "Hidden")]


class Filters(forms.Form):
    rating = forms.ChoiceField(
        required=False,
        choices=[("history", "Whole history"), ("clean", "Clean"), ("live", "Live TrueSkill")],
    )
    verified = forms.BooleanField(
        required=False,
        label="Opponents",
        widget=forms.Select(choices=[("", "Any"), ("true", "Verified only")]),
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
    tools = forms.ChoiceField(required=False, choices=_ONLY_OR_HIDE, label="Models with tools")
    inactive = forms.ChoiceField(required=False, choices=_ONLY_OR_HIDE, label="Inactive players")

    def condition(self) -> Q:
        """Return the condition on rows from the valid filters. The page reports invalid ones."""
        self.is_valid()
        return listing.wanted(self.cleaned_data)

    def on_rows(self) -> dict[str, str]:
        """Return the valid filters that `condition` uses, for a link that passes them on."""
        self.is_valid()
        names = ("kind", "name", "standard", "small", "tools", "inactive")
        return {name: value for name in names if (value := self.cleaned_data.get(name))}

    def in_words(self) -> list[str]:
        """Describe each valid filter on the rows, such as "Small models: only"."""
        words = []
        for name, value in self.on_rows().items():
            choices = dict(getattr(self.fields[name], "choices", ()))
            label = "Players" if name == "kind" else self[name].label
            words.append(f"{label}: {choices[value].lower() if choices else value}")
        return words

    def listing(self) -> Listing:
        self.is_valid()
        try:
            ladder = listing.find_ladder(self.data.get("ladder", ""))
            board = listing.find_board(self.data, ladder)
        except listing.NotFoundError as error:
            raise Http404(str(error)) from None
        if board not in catalog.games() and board not in boards.combined():
            raise Http404(f"{board} has left the catalog. The API still has its standings.")
        rating, verified = self.cleaned_data.get("rating"), self.cleaned_data["verified"]
        if rating == "live" and (verified or board not in catalog.games()):
            self.add_error("rating", "Live TrueSkill is for one game, against any opponents.")
            rating = ""
        return Listing(board, ladder, rating == "live", rating == "clean", verified)
