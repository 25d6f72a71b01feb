from arena_games import display as d
from arena_games.families.truth_and_deception import facts
from arena_games.replies import Talk
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat
from arena_games.textarena_compat import random
from arena_games.textarena_compat.ta.envs.TruthAndDeception.env import TruthAndDeceptionEnv


class CorrectedTruthEnv(TruthAndDeceptionEnv):
    def _load_facts(self, *_: object, **__: object) -> None:
        """Load nothing, since the library's answer key counts some myths as true."""

    def reset(self, num_players: int, seed: int) -> None:
        random.seed(seed + 1)  # The library seeds it again, and then chooses which claim is first.
        true, false = facts.dealt()
        self.facts_data = [{"facts": {"fact1": true, "fact2": false}, "correct_fact": "fact1"}]
        super().reset(num_players, seed)


class TruthAndDeception(Rules):
    env_class = CorrectedTruthEnv
    moves = {r"(?:fact:? ?#?)?(\d+)": "[Fact {}]"}

    def talk(self) -> Talk:
        return Talk.ONLY if self.state.turn < self.state.max_turns - 1 else Talk.NONE

    def legal_moves(self) -> list[str] | None:
        return None if self.talk() is Talk.ONLY else ["[Fact 1]", "[Fact 2]"]

    def roles(self) -> list[str]:
        return ["Deceiver", "Guesser"]

    def display(self, seat: int | None) -> d.Display:
        def fact(number: int) -> d.Part:
            told = self.data[f"fact{number}"]
            verdict = " (true)" if told["is_correct"] else " (false)"
            return d.note(told["fact"], f"Fact {number}{verdict * (seat == 0 or self.state.done)}")

        turns = {"Turns played": (self.state.turn, self.state.max_turns)}
        return d.display(d.tracks(turns | by_seat(self.roles())), fact(1), fact(2))
