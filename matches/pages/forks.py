"""`/matches/<id>/fork/`: choosing who plays on from a move of a replay."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from agents.house import can_play, house_players, is_level
from agents.models import Kind, Player
from agents.people import admit, visitor
from arena_games import bots, catalog
from arena_games.drawings import Viewer
from arena_games.game import Game
from arena_games.steps import JUDGE, view_for
from arena_lib import double_clicks, limits
from matches.actions import verification
from matches.actions.starting import Prelude
from matches.matchmaking import forking, queue
from matches.matchmaking.forking import ForkRefusedError
from matches.models import Match, Move, Visibility
from matches.pages import level_choices, wording
from matches.pages.forms import active_models
from matches.pages.scenes import Scene

YOU = "you!"
"""The form's value for the visitor's own seat. No player's slug looks like this."""


@dataclass(frozen=True)
class ForkOption:
    after: int
    retakes: bool
    """Whether the visitor makes a move again, in the seat that made it."""


def ways_on(
    match: Match, so_far: Sequence[Move], shown: Move, *, is_blunder: bool
) -> list[ForkOption]:
    """Return the forks that a replay offers at a move, with the likelier one first."""
    if match.visibility != Visibility.PUBLIC or verification.why_skipped(match):
        return []
    if queue.why_closed(match.game):
        return []
    is_over = shown.number == match.move_count and shown.views["public"].get("turn") is None
    onwards = [] if is_over else [ForkOption(shown.number, retakes=False)]
    played = [move.number for move in so_far if move.seat is not None]
    if not played or (shown.seat is None and onwards):
        return onwards
    again = ForkOption(played[-1] - 1, retakes=True)
    return [again, *onwards] if is_blunder else [*onwards, again]


class ForkForm(forms.Form):
    def __init__(self, prelude: Prelude, *args: Any) -> None:
        super().__init__(*args)
        parent, on_turn = prelude.parent, prelude.last.to_move
        self.game = game = catalog.games()[parent.game]
        hosted = (player for player in active_models() if player.kind == Kind.HOSTED)
        by_policy: dict[object, list[Player]] = {}
        for player in (*house_players(), *hosted):
            if can_play(player, game):
                by_policy.setdefault(player.policy or player.pk, []).append(player)
        # A choice stands for several players where the site has copies of a bot.
        self._players = {copies[0].slug: copies for copies in by_policy.values()}
        choices = [
            (YOU, "You"),
            *((slug, _label(each[0], game)) for slug, each in self._players.items()),
        ]
        # The best bot has no copies, so it is suggested only where one seat is left.
        wanted = "reference" if len(parent.turns) == 2 and "reference" in by_policy else "random"
        usual = by_policy[wanted][0].slug if wanted in by_policy else choices[-1][0]
        for seat in parent.seats.select_related("player"):
            notes = filter(None, [seat.role, "moves next" * (seat.number == on_turn)])
            self.fields[f"seat{seat.number}"] = forms.ChoiceField(
                label=", ".join(
                    [f"In place of {seat.player.shown_name} (seat {seat.number})", *notes]
                ),
                choices=choices,
                initial=YOU if seat.number == (0 if on_turn == JUDGE else on_turn) else usual,
                error_messages={"invalid_choice": "That player is not available any more."},
            )

    def clean(self) -> None:
        if self.errors:
            return
        left: dict[str, list[Player | None]] = {YOU: [None]}
        left |= {slug: [*copies] for slug, copies in self._players.items()}
        self.seated: list[Player | None] = []
        """The player of each seat, with None for the visitor."""
        for choice in self.cleaned_data.values():
            if not left[choice]:
                copies = self._players.get(choice, [])
                who = copies[0].name if copies else "You"
                seats = f"{len(copies)} seats" if len(copies) > 1 else "one seat"
                raise forms.ValidationError(f"{who} can take only {seats}.")
            self.seated.append(left[choice].pop(0))


def _label(player: Player, game: Game) -> str:
    return level_choices.label(player.policy, game) if is_level(player) else player.name


@never_cache
def fork(request: HttpRequest, match_id: int) -> HttpResponse:
    parent = get_object_or_404(Match.objects.public().ended(), pk=match_id)
    asked = request.GET.get("after", "")
    context: dict[str, Any] = {"match": parent}
    try:
        if not (asked.isdecimal() and len(asked) < 9):
            raise ForkRefusedError("Choose a move on the replay to play on from.")
        prelude = forking.prelude_of(parent, int(asked))
        form = ForkForm(prelude, request.POST if request.method == "POST" else None)
        context |= {"form": form, "after": len(prelude.moves), "drawing": _drawing(prelude)}
        context["nonce"] = double_clicks.hidden_field()
        if form.is_valid():
            players = _players(request, form.seated, form.game)
            choices = repr([asked, [player.pk for player in players]])
            key = double_clicks.secret_for(request, choices).hex()
            return redirect(forking.start_on_site(prelude, players, request.user, key))
    except ForkRefusedError as error:
        context["refusal"] = str(error)
    failed = "refusal" in context or request.method == "POST"
    return render(request, "matches/fork.html", context, status=400 if failed else 200)


def _drawing(prelude: Prelude) -> str:
    parent = prelude.parent
    viewer = Viewer(
        None, False, wording.names_in(parent, list(parent.seats.select_related("player")))
    )
    return Scene().shown(parent, view_for(None, prelude.last.views), viewer)[0]


def _players(request: HttpRequest, seated: list[Player | None], game: Game) -> list[Player]:
    person = visitor(request.session, request.user)
    if person and person.banned:
        raise PermissionDenied(person.why_idle)
    if None not in seated:
        for player in filter(None, seated):
            _check_may_play_unattended(request, player, game)
    if why := limits.FORKS.refusal(limits.address_of(request)):
        raise ForkRefusedError(why)
    if None in seated and person is None:
        person = admit(request.session, request.user, limits.hashed_address(request))
    return [each for each in (player or person for player in seated) if each]


def _check_may_play_unattended(request: HttpRequest, player: Player, game: Game) -> None:
    """Refuse a searching bot, or a model with no chosen budget, in a fork without a person.

    One click would buy a whole match of it, so somebody must have set a limit on that. Its owner
    and admins are exempt.
    """
    is_own = request.user.is_staff or (player.owner_id and player.owner_id == request.user.pk)
    if is_level(player) and bots.uses_engine(game, player.policy) and not is_own:
        raise ForkRefusedError(
            f"{player.name} searches for each move, so it plays on only if you take a seat too."
        )
    if player.kind == Kind.HOSTED and not player.endpoint.has_chosen_budget and not is_own:
        raise ForkRefusedError(
            f"{player.name} has no daily budget for that. It plays on if you take a seat too."
        )
