from random import Random
from typing import Any

from arena_games import display as d
from arena_games.families.bandit import beliefs
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import Puzzle, parts
from arena_games.textarena_compat.ta.envs.Bandit.env import BanditEnv


class Env(BanditEnv):
    def step(self, action: str) -> Any:
        if self.state.turn < self.num_turns:
            return super().step(action)
        echo(self.state, action)
        means = self.state.game_state["ground_truth"]
        best = max(means, key=means.get)
        self.state.set_outcome(float(parts(action) == [best]), f"The best button was {best}.")
        return self.state.step()


class Bandit(Puzzle):
    env_class = Env
    moves = {
        r"(?:press )?(red|blue|green|yellow|purple|orange|pink|brown|black)": "[{}]",
        r"(?:press )?gr[ae]y": "[gray]",
    }
    addendum = "Name a button in square brackets, as in [red], both to press it and to answer."

    def objection(self, action: str) -> str | None:
        return None if action in self.legal_moves() else "No button has that colour."

    def progress(self) -> float:
        return 0.0

    def legal_moves(self) -> list[str]:
        return [f"[{button}]" for button in self.env.buttons]

    def redeal(self, seat: int, rng: Random) -> None:
        gap, chances = self.env.p_gap, beliefs.chances_of_being_best(self.env)
        (best,) = rng.choices([*chances], [*chances.values()])
        for button, seen in beliefs.results(self.env).items():
            weights = beliefs.likelihoods(gap, *seen)
            (rate,) = rng.choices([*weights], [*weights.values()])
            self.data["ground_truth"][button] = beliefs.best_rate(gap) if button == best else rate

    def display(self, seat: int | None) -> d.Display:
        buttons = [
            d.item(
                button,
                button if button in d.TONES else "",
                key=button,
                note=f"paid {sum(paid):.0f} of {len(paid)}",
            )
            for button, paid in self.data["history"].items()
        ]
        presses = min(self.state.turn, self.env.num_turns)
        answers = presses == self.env.num_turns
        return d.display(
            d.tracks({"Presses": (presses, self.env.num_turns)}),
            d.cards(buttons, "Name the best button" if answers else "Press a button"),
            d.note("The answer is in.") if self.state.done else None,
        )
