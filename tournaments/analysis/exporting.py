"""A run's matches for the exports. They are unrated, and private until the run is published."""

from dataclasses import replace

from agents.models import Kind, Player
from agents.names import name_key
from matches.models import Match, Matches
from matches.records.selection import FilterError, Selection, UnknownNameError
from tournaments.models import Run
from tournaments.playing.contestants import player_name


def find_run(number: int) -> Run:
    if (run := Run.objects.filter(pk=number).first()) is None:
        newest = Run.objects.order_by("pk").last()
        hint = f"The newest is {newest.pk}." if newest else "It has none at all."
        raise UnknownNameError(f"This data folder has no run {number}. {hint}")
    return run


def matches_of(run: Run) -> Matches:
    return Match.objects.filter(fixture__run=run)


def selection_in(
    run: Run, player: str | None, opponent: str | None, outcome: str | None, **filters: str | None
) -> Selection:
    """Read filters as `Selection.read` does, but find the players among this run's.

    `Selection.read` itself finds only the players that the site lists.
    """
    if outcome and not player:
        raise FilterError("outcome needs player: whose win, draw or loss?")
    own, other = [*(_find_player(run, name) for name in (player, opponent) if name), None, None][:2]
    return replace(Selection.read(**filters), player=own, opponent=other, outcome=outcome)


def _find_player(run: Run, name: str) -> Player:
    """Find a contestant by its name in the profile or its player's, or a bot that filled seats."""
    seated = Player.objects.filter(seats__match__fixture__run=run).distinct()
    keys = (name_key(player_name(run, name)), name_key(name))
    for player in seated.order_by("-id"):
        if player.key in keys or player.slug == name:
            return player
    names = ", ".join(contestant["name"] for contestant in run.variants)
    raise UnknownNameError(
        f"No {name!r:.120} has played in run {run.pk}. Its contestants are {names}."
    )


def slugs_of(player: Player) -> set[str]:
    """Return the slugs of a contestant and of its copies, which take a team's further seats."""
    copies = Player.objects.filter(kind=Kind.VARIANT, first_version=player)
    return {player.slug, *copies.values_list("slug", flat=True)}
