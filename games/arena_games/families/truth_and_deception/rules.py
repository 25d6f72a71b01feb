from arena_games.replies import Talk
from arena_games.rules.base import Rules


class TruthAndDeception(Rules):
    moves = {r"(?:fact:? ?#?)?(\d+)": "[Fact {}]"}

    def talk(self) -> Talk:
        return Talk.ONLY if self.state.turn < self.state.max_turns - 1 else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        return None if self.talk() is Talk.ONLY else ["[Fact 1]", "[Fact 2]"]

    def roles(self) -> list[str]:
        return ["Deceiver", "Guesser"]
