from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.group_dilemmas import Corrections, TalkThenChoose
from arena_games.textarena_compat.ta.envs.MarketEntryGame.env import MarketEntryGameEnv


class CorrectedMarketEntryEnv(Corrections, MarketEntryGameEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        """Return a prompt whose examples fit the capacity. The library's hold only for two."""
        room, prompt = self.market_capacity, super()._prompt(player_id, game_state)
        prompt = prompt.replace("2 players enter (not", f"{room} players enter (not")
        return prompt.replace("3 players enter (over", f"{room + 1} players enter (over")


class MarketEntry(TalkThenChoose):
    env_class = CorrectedMarketEntryEnv
    moves = {r"e|enter": "[E]", r"s|stay(?: out)?": "[S]"}

    def legal_moves(self) -> list[str] | None:
        return None if self.talk() is Talk.ONLY else list(self.moves.values())

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        terms = (
            f"If at most {data['market_capacity']} enter, each gets {data['entry_profit']}. "
            f"If more do, each gets {data['overcrowding_penalty']}. "
            f"Staying out pays {data['safe_payoff']}."
        )
        return d.display(
            d.note(terms),
            *self.standing("decisions", seat),
            picks={r"\[E\]": ["Enter"], r"\[S\]": ["Stay out"]},
        )
