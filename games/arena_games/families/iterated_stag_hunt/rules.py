from arena_games import display as d
from arena_games.families.iterated_stag_hunt import PAYOFFS
from arena_games.replies import Talk
from arena_games.rules.own import OwnRules
from arena_games.rules.places import rewards_by_place
from arena_games.rules.rounds import by_seat, own_choice, past_rounds, round_of
from arena_games.steps import View
from arena_games.textarena_compat import random

_OUTCOMES = (("Stag", "Hare"), ("Hare", "Hare"), ("Hare", "Stag"), ("Stag", "Stag"))
"""The pairs of one's own choice and the other's, from the worst outcome to the best."""


class IteratedStagHunt(OwnRules):
    moves = {"stag": "[Stag]", "hare": "[Hare]"}

    def deal(self) -> None:
        self.rounds: int = self.game.options["num_rounds"]
        self.speeches: int = 2 * self.game.options["conversation_rounds"]
        """The number of speeches in each round, by both seats together."""
        self.scores = [0, 0]
        self.history: list[dict[int, str]] = []
        self._begin_round()

    def prompt(self, seat: int) -> str:
        return (
            f"You are Player {seat} in Iterated Stag Hunt, which has {self.rounds} rounds. "
            f"In each, you both speak {self.speeches // 2} times, and then each secretly chooses "
            "[Stag] or [Hare]. Nothing that is said is binding. The higher total wins."
        )

    def talk(self) -> Talk:
        return Talk.ONLY if self.spoken < self.speeches else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        return None if self.talk() is Talk.ONLY else ["[Stag]", "[Hare]"]

    def play(self, seat: int, action: str) -> None:
        self.echo(action, privately=self.talk() is Talk.NONE)
        if self.talk() is Talk.ONLY:
            self.spoken += 1
        else:
            self.pending[seat] = action[1:-1]
        self.pass_to(seat + 1)
        if len(self.pending) == 2:
            self._end_round()

    def board(self, seat: int) -> str:
        payoffs = "; ".join(
            f"{own} against {other} gets {points}"
            for (own, other), points in zip(_OUTCOMES, self.payoffs, strict=True)
        )
        task = "It is time to talk." if self.talk() is Talk.ONLY else "It is time to choose."
        return f"Round {len(self.history) + 1} of {self.rounds}. {payoffs}. {self._score()} {task}"

    def view(self, seat: int | None) -> View:
        history = [[chosen[0], chosen[1]] for chosen in self.history]
        return {
            "history": history,
            "scores": [*self.scores],
            "payoffs": [*self.payoffs],
            "spoken": self.spoken,
            "chosen": len(self.pending),
        }

    def display(self, seat: int | None) -> d.Display:
        points = dict(zip(_OUTCOMES, self.payoffs, strict=True))
        rows = ([own, points[own, "Stag"], points[own, "Hare"]] for own in ("Stag", "Hare"))
        return d.display(
            d.tracks(round_of(len(self.history) + 1, self.rounds) | by_seat(self.scores)),
            d.table(["A hunter of", "with a stag hunter", "with a hare hunter"], rows, "Points"),
            own_choice(self.pending, seat),
            past_rounds(self.history, self.seats),
        )

    def _begin_round(self) -> None:
        self.spoken = 0
        self.pending: dict[int, str] = {}
        options = self.game.options
        varied, fixed = options["randomize_payoff"], [options[name] for name in PAYOFFS]
        self.payoffs = sorted(random.sample(range(1, 16), 4)) if varied else fixed

    def _end_round(self) -> None:
        chosen = self.pending
        for seat in self.seats:
            self.scores[seat] += self.payoffs[_OUTCOMES.index((chosen[seat], chosen[1 - seat]))]
        self.history.append(chosen)
        self.announce(f"Player 0 chose {chosen[0]}, and Player 1 chose {chosen[1]}.")
        self._begin_round()
        if len(self.history) == self.rounds:
            self.finish(rewards_by_place(self.scores), self._score())

    def _score(self) -> str:
        return "Player 0 has {} points and Player 1 has {}.".format(*self.scores)
