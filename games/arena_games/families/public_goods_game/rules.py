import re
from typing import Any

from arena_games import display as d
from arena_games.replies import Talk
from arena_games.rules.group_dilemmas import Corrections, TalkThenChoose
from arena_games.textarena_compat.ta.envs.PublicGoodsGame.env import PublicGoodsGameEnv


class CorrectedPublicGoodsEnv(Corrections, PublicGoodsGameEnv):
    def _prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        """Return a prompt whose example fits the endowment.

        The library's example, in which each gives 10 tokens, holds only if each has 20.
        """
        kept = self.endowment - 10
        total = f"Plus {kept} tokens kept = {kept + 10 * self.multiplication_factor:.1f} total"
        return re.sub("Plus 10 tokens kept.*", total, super()._prompt(player_id, game_state))


class PublicGoods(TalkThenChoose):
    env_class = CorrectedPublicGoodsEnv
    moves = {r"(?:contribute:? ?)?(-?\d+(?:\.\d+)?)(?: tokens?)?": "[{}]"}

    def legal_moves(self) -> list[str] | None:
        if self.talk() is Talk.ONLY:
            return None
        return [f"[{tokens}]" for tokens in range(self.data["endowment"] + 1)]

    def display(self, seat: int | None) -> d.Display:
        tokens, factor = self.data["endowment"], self.data["multiplication_factor"]
        gift = d.form("Contribute", "[{}]", d.number_field("Tokens for the pot", 0, tokens))
        return d.display(
            d.note(
                f"Each has {tokens} tokens a round. The pot is multiplied by {factor}, then shared."
            ),
            *self.standing("contributions", seat),
            None if self.talk() is Talk.ONLY else gift,
            picks={".*": []},
        )
