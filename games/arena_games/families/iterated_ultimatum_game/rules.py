from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, round_of
from arena_games.textarena_compat.ta.envs.IteratedUltimatumGame.env import IteratedUltimatumGameEnv


class CorrectedUltimatumEnv(IteratedUltimatumGameEnv):
    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return (
            f"{super()._generate_player_prompt(player_id, game_state)}\n"
            "The higher total wins the match. The other player reads all that you write.\n"
        )


class Ultimatum(Rules):
    env_class = CorrectedUltimatumEnv
    moves = {
        r"accept": "[Accept]",
        r"reject": "[Reject]",
        r"offer ?:? ?\$? ?(\d+)(?:\.0+)?": "[Offer: ${}]",
        r"offer ?:? ?\$? ?(-?\d+(?:\.\d+)?)": "[Offer: ${}]",  # Read only so that it is refused.
    }

    def talk(self) -> Talk:
        return Talk.WITH_MOVE

    def legal_moves(self) -> list[str]:
        if self.data["phase"] == "responding":
            return ["[Accept]", "[Reject]"]
        return [f"[Offer: ${amount}]" for amount in range(self.data["pool"] + 1)]

    def roles(self) -> list[str]:
        return super().roles() if self.env.alternate_roles else ["Proposer", "Responder"]

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        offer, answers = data["current_offer"], data["phase"] == "responding"
        totals = {side: f"${total}" for side, total in data["player_totals"].items()}
        past = [
            [each["round"], f"${each['offer']}", each["decision"]] for each in data["round_history"]
        ]
        proposer = f"Player {data['current_proposer_id']}"
        amount = d.number_field("Dollars for the other player", 0, data["pool"])
        return d.display(
            d.tracks(round_of(data["round_number"], self.env.max_turns // 2) | by_seat(totals)),
            d.note(
                f"{proposer} offers ${offer} of ${data['pool']}."
                if answers
                else f"{proposer} splits ${data['pool']}."
            ),
            d.table(["Round", "Offer", "Answer"], past[::-1]),
            None if answers else d.form("Offer", "[Offer: ${}]", amount),
            picks={r"\[Offer.*": []},
        )
