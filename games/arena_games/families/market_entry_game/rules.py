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
