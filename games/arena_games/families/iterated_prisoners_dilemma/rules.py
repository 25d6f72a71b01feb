from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, own_choice, round_of
from arena_games.textarena_compat.ta.envs.IteratedPrisonersDilemma.env import (
    IteratedPrisonersDilemmaEnv,
)


class CorrectedDilemmaEnv(IteratedPrisonersDilemmaEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._prompt(player_id, game_state)}\n\n"
            "The higher total wins the match. Round 1 opens with conversation."
        )


class PrisonersDilemma(Rules):
    env_class = CorrectedDilemmaEnv
    moves = {r"co-?operate": "[Cooperate]", r"defect": "[Defect]"}

    def talk(self) -> Talk:
        return Talk.ONLY if self.data["phase"] == "conversation" else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        return None if self.talk() is Talk.ONLY else list(self.moves.values())

    def display(self, seat: int | None) -> d.Display:
        data, env = self.data, self.env
        payoffs = [
            ["You cooperate", env.cooperate_reward, env.sucker_reward],
            ["You defect", env.defect_reward, env.mutual_defect_reward],
        ]
        return d.display(
            d.tracks(round_of(data["round"], data["num_rounds"]) | by_seat(data["scores"])),
            d.note("Talk first." if self.talk() is Talk.ONLY else "Both choose in secret."),
            d.table(["Your points", "They cooperate", "They defect"], payoffs),
            own_choice(data["decisions"], seat),
        )
