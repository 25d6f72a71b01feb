"""The program that a team's page shows, and the name under which it plays."""

from itertools import chain, count
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest

from agents import people, team_keys
from agents.models import Kind, Player
from competitions.models import Entry, Team


def context(request: HttpRequest, team: Team, entries: list[Entry]) -> dict[str, Any] | None:
    """Describe the program for the model that the address names, or else for an entry.

    Returns None if the team has no remote entry and can have none.
    """
    remote = [each for each in entries if each.player.kind == Kind.REMOTE]
    playing = [each for each in remote if not each.why_out]
    playing.sort(key=lambda entry: not entry.appointments.exists())
    takes_entries = team.competition.takes_entries()
    if team.competition.released_at or not (playing or takes_entries):
        return None
    name, error = str(playing[0]) if playing else _free_name(team), ""
    if asked := request.GET.get("model", ""):
        try:
            name = _checked(asked, remote)
        except ValidationError as refusal:
            error = refusal.messages[0]
    server = request.build_absolute_uri("/").rstrip("/")
    literals = {"name": name, "server": server, "competition": team.competition.slug}
    return {
        "name": name,
        "is_entered": name in map(str, playing),
        "takes_entries": takes_entries,
        "error": error,
        "server": server,
        "literals": {key: repr(text) for key, text in literals.items()},
    }


def _checked(name: str, own: list[Entry]) -> str:
    if team_keys.holds_one(name):
        raise ValidationError("That is a team's key, and a model's name is public. Choose a name.")
    known = (str(entry) for entry in own if entry.player.answers_to(name))
    return next(known, "") or people.free_name(name)


def _free_name(team: Team) -> str:
    """Return the team's name, with a number if another player has that."""
    names = chain([team.name], (f"{team.name[:90]} {number}" for number in count(2)))
    return next(name for name in names if not Player.objects.named_like(name).exists())
