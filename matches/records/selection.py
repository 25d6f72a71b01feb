"""Choosing matches by the filters that `/matches/`, the API, exports and `arena verify` share."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from agents.models import Kind, Player
from agents.names import name_key
from arena_games import catalog
from arena_lib import moments
from leaderboard import listing
from leaderboard.listing import Listing
from leaderboard.maths.seats import View
from leaderboard.models import Ladder, Outcome
from matches.models import Match, Seat
from matches.records import seat_filters

RATINGS = ("history", "clean", "live")
RATED = {"true": True, "false": False, "any": None}
_YES_OR_NO = ("true", "false")


class FilterError(ValueError):
    """A filter cannot be read."""


class UnknownNameError(FilterError):
    """A filter names a game, a player or a ladder that does not exist."""


class UnknownPlayerError(UnknownNameError):
    def __init__(self, name: str) -> None:
        super().__init__(f"No player has the slug or name {name!r:.120}.")
        self.name = name


@dataclass(frozen=True)
class Selection:
    game: str | None = None
    player: Player | None = None
    outcome: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    ladder: str | None = None
    opponent: Player | None = None
    placed: str | None = None
    """Where the player finished, compared with the opponent: a key of `PLACINGS`."""
    seat: int | None = None
    role: str | None = None
    board: Listing | None = None
    """Only matches of this board's games."""
    counted: View | None = None
    """Only matches that count in this view of the standings."""
    among: QuerySet[Player] | None = None
    """Only matches in which one of these players sat."""
    rated: bool | None = None

    @classmethod
    def read(
        cls,
        game: str | None = None,
        player: str | None = None,
        outcome: str | None = None,
        since: str | None = None,
        until: str | None = None,
        ladder: str | None = None,
        *,
        opponent: str | None = None,
        placed: str | None = None,
        seat: str | None = None,
        role: str | None = None,
        board: str | None = None,
        counted: str | None = None,
        rating: str | None = None,
        verified: str | None = None,
        rated: str | None = None,
    ) -> "Selection":
        _check_choice("outcome", outcome, Outcome.values)
        _check_choice("placed", placed, seat_filters.PLACINGS)
        _check_choice("rating", rating, RATINGS)
        _check_choice("counted", counted, _YES_OR_NO)
        _check_choice("verified", verified, _YES_OR_NO)
        _check_choice("rated", rated, RATED)
        if outcome and not player:
            raise FilterError("outcome needs player: whose win, draw or loss?")
        if (seat or role) and not player:
            raise FilterError("seat and role need player: whose seat or role?")
        if placed and not (player and opponent):
            raise FilterError("placed needs player and opponent: who finished ahead of whom?")
        if role and not role.isprintable():
            raise FilterError("role cannot hold control characters.")
        if not player:
            player, opponent = opponent, None
        view = View(clean=rating == "clean", verified=verified == "true")
        return cls(
            find_game(game) if game else None,
            _find_player(player) if player else None,
            outcome or None,
            _moment("since", since) if since else None,
            _moment("until", until, is_an_end=True) if until else None,
            _find_ladder(ladder) if ladder else None,
            opponent=_find_player(opponent) if opponent else None,
            placed=placed or None,
            seat=_seat_number(seat) if seat else None,
            role=role or None,
            board=_find_board(board, ladder) if board else None,
            counted=view if counted == "true" or view != View() else None,
            rated=RATED[rated or "any"],
        )

    def among_rows(self, wanted: Q) -> "Selection":
        """Return this selection, narrowed to the players on its board whose rows meet `wanted`."""
        if not wanted:
            return self
        if not (self.board or self.game):
            raise FilterError(
                "kind, name, standard, small, tools and inactive need a game or a board."
            )
        shown, view = self.board or _find_board(self.game, self.ladder), self.counted or View()
        rows = replace(shown, clean=view.clean, verified=view.verified).rows().filter(wanted)
        return replace(self, among=Player.objects.filter(pk__in=rows.values("player")))

    def period_in_words(self) -> str:
        """Say how `since` and `until` were read, or nothing if neither was given."""
        bounds = {"on or after": self.since, "on or before": self.until}
        told = [f"{side} {moments.in_words(at)}" for side, at in bounds.items() if at]
        return f"Only matches that ended {', and '.join(told)}." if told else ""

    def game_and_dates(self) -> Q:
        """Return the condition on game, ladder and dates, which fits matches and results alike."""
        wanted = {"ladder": self.ladder, "ended_at__gte": self.since, "ended_at__lte": self.until}
        return self.games() & Q(**{lookup: value for lookup, value in wanted.items() if value})

    def games(self) -> Q:
        of_board = Q(game__in=self.board.games) if self.board else Q()
        return of_board & Q(game=self.game) if self.game else of_board

    def own_seat(self) -> Q:
        """Return the condition on the seat through which a match is selected. It may be empty."""
        own = seat_filters.taken_by(self.player) if self.player else Q()
        return own & (Q(outcome=self.outcome) if self.outcome else Q()) & self._more_of_the_seat()

    def _more_of_the_seat(self) -> Q:
        conditions = [
            Q(number=self.seat) if self.seat is not None else Q(),
            Q(role=self.role) if self.role else Q(),
            seat_filters.taken_by_any(self.among) if self.among is not None else Q(),
            seat_filters.counted_in(self.counted) if self.counted else Q(),
        ]
        if self.opponent:
            conditions.append(seat_filters.against(self.opponent))
            if self.placed:
                conditions.append(seat_filters.placed(self.placed, self.opponent))
        return Q(*filter(None, conditions))

    def of(self, matches: QuerySet[Match]) -> QuerySet[Match]:
        """Return the selected matches among these, annotated with `position` for paging.

        `position` is the match's id, taken from the table whose index the query should use.
        """
        matches, position = matches.filter(self.game_and_dates()), "id"
        if self.rated is not None:
            matches = matches.filter(rated=self.rated)
        if unmet := self.own_seat():
            # Who plays in a match is a secret until it ends.
            matches = matches.filter(ended_at__isnull=False)
        if self.player and not self.player.is_humanity and self.player.kind != Kind.VARIANT:
            seat = {"seats__outcome": self.outcome} if self.outcome else {}
            matches = matches.filter(seats__player=self.player, **seat)
            position = "seats__match_id"
            unmet = unmet if self._more_of_the_seat() else Q()
        if unmet:
            matches = matches.filter(Exists(Seat.objects.filter(unmet, match=OuterRef("pk"))))
        return matches.annotate(position=F(position))

    def batches(self, matches: QuerySet[Match], size: int) -> Iterator[list[Match]]:
        """Yield the selected matches in batches, oldest first, with no cursor open between them."""
        chosen, last = self.of(matches).order_by(F("position")), 0
        while batch := list(chosen.filter(Q(position__gt=last))[:size]):
            last = batch[-1].pk
            yield batch


def find_game(name: str) -> str:
    """Return the id of the game with this name, or raise `UnknownNameError`.

    A game that has left the catalog is still found by its id, if it was ever played.
    """
    try:
        return catalog.find(name).id
    except catalog.UnknownGameError as error:
        if name.isprintable() and Match.objects.public().filter(game=name).exists():
            return name
        raise UnknownNameError(str(error)) from None


def _find_ladder(slug: str) -> str:
    if slug.isprintable() and Ladder.objects.of_competitions().filter(pk=slug).exists():
        return slug
    try:
        return listing.find_ladder(slug).slug
    except listing.NotFoundError as error:
        raise UnknownNameError(str(error)) from None


def _find_board(name: str | None, ladder_slug: str | None) -> Listing:
    try:
        ladder = listing.find_ladder(ladder_slug or "")
        return Listing(listing.find_board({"board": name}, ladder), ladder)
    except listing.NotFoundError as error:
        raise UnknownNameError(str(error)) from None


def _check_choice(label: str, value: str | None, choices: Collection[str]) -> None:
    if value and value not in choices:
        *first, last = choices
        raise FilterError(f"{label} must be {', '.join(first)} or {last}, not {value!r:.60}.")


def _seat_number(text: str) -> int:
    if not (text.isdecimal() and len(text) <= 3):
        raise FilterError(f"seat must be a number from 0 to 999, not {text!r:.60}.")
    return int(text)


def _find_player(name: str) -> Player:
    if name.isprintable():
        for lookup in (Q(slug=name), Q(key=name_key(name))):
            if player := Player.objects.listed().filter(lookup).first():
                return player
    raise UnknownPlayerError(name)


def _moment(label: str, text: str, *, is_an_end: bool = False) -> datetime:
    try:
        return moments.read(text, is_an_end=is_an_end)
    except moments.MomentError as error:
        raise FilterError(f"{label} cannot be {text!r:.60}: {error}") from None
