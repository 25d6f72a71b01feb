from arena_games import display as d
from arena_games.rules.messages import echo
from arena_games.rules.puzzle import Puzzle, numbers


class ThreeCardMonte(Puzzle):
    moves = {r"(?:cup )?(\d+)": "[{}]"}

    def step(self, action: str) -> None:
        if action and not self.objection(action):
            echo(self.state, action)
        super().step(action)

    def objection(self, action: str) -> str | None:
        last = self.env.num_cups - 1
        return f"The cups are numbered 0 to {last}." if numbers(action)[0] > last else None

    def progress(self) -> float:
        return 0.0

    def legal_moves(self) -> list[str]:
        return [f"[{cup}]" for cup in range(self.env.num_cups)]

    def display(self, seat: int | None) -> d.Display:
        ball = self.env.ball_pos if self.state.done else None
        cups = [
            d.item("●", "good", note=f"cup {cup}", name="the ball")
            if cup == ball
            else d.item(cup, "hidden", key=str(cup))
            for cup in range(self.env.num_cups)
        ]
        return d.display(d.cards(cups, "Follow the swaps in the log. Which cup has the ball?"))
