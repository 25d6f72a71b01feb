import itertools
import re
from typing import Any

from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.messages import echo, refuse, show_board
from arena_games.steps import View
from arena_games.textarena_compat.ta.envs.ThreePlayerIPD.env import ThreePlayerIPDEnv

_CHOICES = ("cooperate", "defect")
_DECISION = r"(?:player ?|p)?(\d+)[ :,-]*(cooperate|defect)"


class CorrectedIPDEnv(ThreePlayerIPDEnv):
    def reset(self, num_players: int, seed: int | None = None) -> None:
        self.history: list[list[list[str | None]]] = []
        super().reset(num_players, seed)

    def step(self, action: str) -> Any:
        seat = self.state.current_player_id
        if self.state.game_state["phase"] == "conversation":
            self._chat(action)
            return self.state.step()
        if sorted(int(target) for target, _ in self.token_pat.findall(action)) != _others(seat):
            return refuse(
                self.state, f"Give one decision for each opponent, side by side: {_example(seat)}."
            )
        return super().step(action)

    def choices(self, seat: int) -> list[str | None]:
        """Return this seat's choice towards each seat, in the round in play."""
        return [self.state.game_state["decisions"][seat].get(other) for other in range(3)]

    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        """Return a prompt with an example that fits the seat.

        The library promises a default, and shows two seats an example aimed at themselves.
        """
        example = f"(for example '{_example(player_id)}'; both are required)"
        return re.sub(r"\(i\.e\. [^)]*\)", example, super()._prompt(player_id, game_state))

    def _chat(self, speech: str) -> None:
        """Show speech to everybody.

        The library sends it privately, which hides it from spectators.
        """
        seat, data = self.state.current_player_id, self.state.game_state
        echo(self.state, self._clean_message(speech))
        data["conversation_round"] += seat == 2
        if data["conversation_round"] == self.conversation_rounds:
            data["phase"] = "decision"
            show_board(
                self.state,
                f"The chat of round {data['round']} is over. Decide for each of your two "
                "opponents, with '[<opp-id> cooperate]' or '[<opp-id> defect]'.",
            )

    def _resolve_round(self) -> None:
        self.history.append([self.choices(seat) for seat in range(3)])
        super()._resolve_round()


class ThreePlayerIPD(Rules):
    env_class = CorrectedIPDEnv
    moves = {
        _DECISION: "[{} {}]",
        rf"{_DECISION}(?:[ ,;]|and)+{_DECISION}": "[{} {}] [{} {}]",
        r"(cooperate|defect)(?: with| against| on)?[ :]+(?:player ?|p)?(\d+)": "[{1} {0}]",
    }
    several = True

    def talk(self) -> Talk:
        return Talk.ONLY if self.data["phase"] == "conversation" else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        if self.talk() is Talk.ONLY:
            return None
        first, second = _others(self.to_move)
        return [f"[{first} {a}] [{second} {b}]" for a, b in itertools.product(_CHOICES, repeat=2)]

    def view(self, seat: int | None) -> View:
        """Return what a seat knows. `history[round][a][b]` is what seat a chose towards seat b."""
        env = self.env
        committed = [self.data["acted"][each] and not self.state.done for each in self.seats]
        return {
            "phase": self.data["phase"],
            "round": min(self.data["round"], env.num_rounds),
            "rounds": env.num_rounds,
            "payoffs": {"reward": env.R, "temptation": env.T, "sucker": env.S, "punishment": env.P},
            "scores": [self.data["scores"][each] for each in self.seats],
            "history": [[list(row) for row in played] for played in env.history],
            "committed": committed,
            "pending": env.choices(seat) if seat is not None and committed[seat] else None,
        }

    def rewards_without(self, seat: int) -> list[float]:
        """Return the rewards when a seat forfeits.

        The other two keep their order, so that nobody can erase a lead by walking out.
        """
        scores = self.data["scores"]
        best = max(scores[other] for other in _others(seat))
        return [-1.0 if each == seat else float(scores[each] == best) for each in self.seats]


def _others(seat: int) -> list[int]:
    return [other for other in range(3) if other != seat]


def _example(seat: int) -> str:
    return "[{} defect] [{} cooperate]".format(*_others(seat))
