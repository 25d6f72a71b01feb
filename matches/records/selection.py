"""Choosing matches by the filters that the API, the exports and `arena verify` share."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from django.db.models import F, Q, QuerySet

from agents.models import Player
from agents.names import name_key
from arena_games import catalog
from leaderboard import listing
from matches.models import Match


class FilterError(ValueError):
    """A filter cannot be read."""


class UnknownNameError(FilterError):
    """A filter names a game, a player or a ladder that does not exist."""


@dataclass(frozen=True)
class Selection:
    game: str | None = None
    player: Player | None = None
    outcome: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    ladder: str | None = None

    @classmethod
    def read(
        cls,
        game: str | None = None,
        player: str | None = None,
        outcome: str | None = None,
        since: str | None = None,
        until: str | None = None,
        ladder: str | None = None,
    ) -> "Selection":
        if outcome and not player:
            raise FilterError("outcome needs player: whose win, draw or loss?")
        return cls(
            find_game(game) if game else None,
            _find_player(player) if player else None,
            outcome,
            _moment("since", since, time.min) if since else None,
            _moment("until", until, time.max) if until else None,
            _find_ladder(ladder) if ladder else None,
        )

    def game_and_dates(self) -> Q:
        """The condition on game and dates, which applies to matches and to results alike."""
        wanted = {
            "ladder": self.ladder,
            "game": self.game,
            "ended_at__gte": self.since,
            "ended_at__lte": self.until,
        }
        return Q(**{lookup: value for lookup, value in wanted.items() if value})

    def of(self, matches: QuerySet[Match]) -> QuerySet[Match]:
        """Annotates `position`: the match's id, taken from the table whose index the query should
        use.
        """
        matches, position = matches.filter(self.game_and_dates()), "id"
        if self.player:
            seat = {"seats__outcome": self.outcome} if self.outcome else {}
            # Who plays in a match is a secret until it ends.
            matches = matches.filter(ended_at__isnull=False, seats__player=self.player, **seat)
            position = "seats__match_id"
        return matches.annotate(position=F(position))

    def batches(self, matches: QuerySet[Match], size: int) -> Iterator[list[Match]]:
        """Oldest first. Each batch is one query, so nothing stays open between them."""
        chosen, last = self.of(matches).order_by(F("position")), 0
        while batch := list(chosen.filter(Q(position__gt=last))[:size]):
            last = batch[-1].pk
            yield batch


def find_game(name: str) -> str:
    """A game that has left the catalog is still found by its id, if it was ever played."""
    try:
        return catalog.find(name).id
    except catalog.UnknownGameError as error:
        if name.isprintable() and Match.objects.public().filter(game=name).exists():
            return name
        raise UnknownNameError(str(error)) from None


def _find_ladder(slug: str) -> str:
    try:
        return listing.find_ladder(slug).slug
    except listing.NotFoundError as error:
        raise UnknownNameError(str(error)) from None


def _find_player(name: str) -> Player:
    if name.isprintable():
        for lookup in (Q(slug=name), Q(key=name_key(name))):
            if player := Player.objects.listed().filter(lookup).first():
                return player
    raise UnknownNameError(f"No player has the slug or name {name!r:.120}.")


def _moment(label: str, text: str, time_of_a_bare_date: time) -> datetime:
    try:
        try:
            moment = datetime.combine(date.fromisoformat(text), time_of_a_bare_date)
        except ValueError:
            moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise FilterError(
            f"{label} must look like 2026-01-31 or 2026-01-31T12:00:00Z, not {text!r:.60}."
        ) from None
