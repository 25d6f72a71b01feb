"""The part of the model form that adds a hosted model straight to a team."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from agents.models import Kind, Player
from agents.pages.forms import NewModelForm
from competitions.actions import entries
from competitions.config.definition import Track
from competitions.models import RefusedError, Team


def open_teams(request: HttpRequest) -> list[Team]:
    """Return the user's teams in competitions that still take entries."""
    return [team for team in _teams_of(request) if team.competition.takes_entries()]


def team_asked_for(request: HttpRequest) -> Team | None:
    """Return the user's team that the address names, or None if it names none."""
    if "team" not in request.GET:
        return None
    for team in _teams_of(request):
        if str(team.pk) == request.GET["team"]:
            return team
    raise Http404("You are in no such team.")


def _teams_of(request: HttpRequest) -> QuerySet[Team]:
    own = Team.objects.filter(members__user=request.user.pk, members__accepted=True)
    return own.select_related("competition")


class HostedEntryForm(NewModelForm):
    """Asks for tracks in place of games. The model is an entry from the moment that it exists."""

    tracks = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    plays_on = forms.BooleanField(
        required=False, label="Let it play on past the ladder's minimum, as far as its budget goes"
    )

    def __init__(self, data: Any, team: Team) -> None:
        self.team = team
        names = [track.name for track in team.competition.definition.tracks]
        super().__init__(data, initial={"tracks": names}, instance=Player(kind=Kind.HOSTED))
        del self.fields["games"], self.fields["kind"]
        choices = self.fields["tracks"]
        assert isinstance(choices, forms.MultipleChoiceField)
        choices.choices = [(name, name) for name in names]

    def clean(self) -> None:
        """Refuse what the team has no room for before the endpoint's check is paid for."""
        super().clean()
        try:
            entries.check_room(self.team)
        except RefusedError as refusal:
            self.add_error(None, str(refusal))
        if tracks := self._chosen_tracks():
            self.instance.games = entries.games_in(tracks)

    def save(self, commit: bool = True) -> Player:
        """Store and enter the model, or raise `RefusedError`. Call it in a transaction."""
        player, plays_on = super().save(), self.cleaned_data["plays_on"]
        entries.enter_hosted(self.team, player, self._chosen_tracks(), plays_on=plays_on)
        return player

    def _chosen_tracks(self) -> list[Track]:
        names = self.cleaned_data.get("tracks", ())
        return [track for track in self.team.competition.definition.tracks if track.name in names]
