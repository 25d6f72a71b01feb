from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.group_dilemmas import Corrections, TalkThenChoose
from arena_games.textarena_compat.ta.envs.MarketEntryGame.env import MarketEntryGameEnv


class CorrectedMarketEntryEnv(Corrections, MarketEntryGameEnv):
    pass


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
