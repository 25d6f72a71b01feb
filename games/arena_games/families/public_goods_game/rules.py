from arena_games.replies import Talk
from arena_games.rules.group_dilemmas import Corrections, TalkThenChoose
from arena_games.textarena_compat.ta.envs.PublicGoodsGame.env import PublicGoodsGameEnv


class CorrectedPublicGoodsEnv(Corrections, PublicGoodsGameEnv):
    pass


class PublicGoods(TalkThenChoose):
    env_class = CorrectedPublicGoodsEnv
    moves = {r"(?:contribute:? ?)?(-?\d+(?:\.\d+)?)(?: tokens?)?": "[{}]"}

    def legal_moves(self) -> list[str] | None:
        if self.talk() is Talk.ONLY:
            return None
        return [f"[{tokens}]" for tokens in range(self.data["endowment"] + 1)]
