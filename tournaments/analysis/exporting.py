"""A run's matches for the exports. They are unrated, and private until the run is published."""

from collections.abc import Iterator
from dataclasses import replace

from agents.models import Kind, Player
from agents.names import name_key
from agents.queries import costs_in_match
from matches.actions import placings
from matches.models import Match, Matches, Status
from matches.records import exports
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
    """As `Selection.read`, which finds only the players that the site lists."""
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
    """A contestant that plays a whole team has a numbered copy in each further seat."""
    copies = Player.objects.filter(kind=Kind.VARIANT, first_version=player)
    return {player.slug, *copies.values_list("slug", flat=True)}


def results_csv(selection: Selection, matches: Matches) -> Iterator[bytes]:
    """The rows that these matches would have if they had been rated."""
    yield exports.as_csv([exports.COLUMNS])
    finished = matches.filter(status=Status.FINISHED)
    for batch in selection.batches(finished, exports.MATCHES_A_BATCH):
        yield exports.as_csv(row for match in batch for row in _rows(match))


def _rows(match: Match) -> Iterator[list[object]]:
    seats, costs = list(match.seats.select_related("player")), costs_in_match(match.pk)
    results = placings.results(match, seats, [seat.reward or 0.0 for seat in seats])
    placings.add_statistics(match, seats, results)
    for seat, result in zip(seats, results, strict=True):
        stored = {"outcome": seat.outcome, "counted": seat.outcome == result.outcome}
        who = {"player": seat.player.name, "kind": seat.player.kind}
        values = vars(result) | stored | who | {"cost": costs.get(seat.player_id)}
        values["outdated"] = exports.has_old_rules(match)
        yield [values[column] for column in exports.COLUMNS]
