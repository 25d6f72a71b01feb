from arena_games import display as d
from arena_games.rules.base import Rules
from arena_games.rules.rounds import by_seat, own_choice, past_rounds, round_of
from arena_games.textarena_compat.ta.envs.IteratedTwoThirdsAverage.env import (
    IteratedTwoThirdsAverageEnv,
)


class Env(IteratedTwoThirdsAverageEnv):
    def __init__(self, num_rounds: int, min_guess: float, max_guess: float) -> None:
        """Create the game with its limits as floats.

        Chosen limits are whole numbers, but the prompt must show that a guess need not be one.
        """
        super().__init__(num_rounds, float(min_guess), float(max_guess))


class TwoThirdsAverage(Rules):
    env_class = Env
    moves = {r"(?:guess:? ?)?(-?\d+(?:\.\d+)?)": "[{}]", r"(?:guess:? ?)?(\.\d+)": "[0{}]"}

    def legal_moves(self) -> list[str]:
        """Return the whole-number guesses. Fractions are legal too, but are not listed."""
        guesses = range(int(self.env.min_guess), int(self.env.max_guess) + 1)
        return [f"[{guess}]" for guess in guesses]

    def display(self, seat: int | None) -> d.Display:
        data, env = self.data, self.env
        history = [{side: f"{guess:g}" for side, guess in each.items()} for each in data["history"]]
        return d.display(
            d.tracks(round_of(data["round"], env.num_rounds) | by_seat(data["points"])),
            past_rounds(history, self.seats),
            own_choice(data["guesses"], seat),
            d.form(
                "Guess",
                "[{}]",
                d.number_field("Your guess", int(env.min_guess), int(env.max_guess), 0.01),
            ),
            picks={".*": []},
        )
