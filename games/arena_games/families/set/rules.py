from itertools import combinations, product
from typing import Any

from arena_games import display as d
from arena_games.rules.messages import announce
from arena_games.rules.puzzle import GAP, Puzzle, numbers
from arena_games.textarena_compat.ta.envs.Set import env as library_set

_COUNTS = ("one", "two", "three")
_FILLS = {"open": "outlined", "striped": "striped", "solid": "solid"}
_SHAPES = {"oval": "●", "diamond": "◆", "squiggle": "S"}


class Env(library_set.SetEnv):
    def __init__(self) -> None:
        """Build only the deck.

        The library also builds a table of every Set, which it never reads.
        """
        self.deck = list(
            product(
                library_set._NUMBERS, library_set._COLORS, library_set._FILLS, library_set._SHAPES
            )
        )

    def step(self, action: str) -> Any:
        result = super().step(action)
        if self.state.done:
            found, turns = self.state.game_state["score"], self.state.max_turns
            self.state.set_outcome(found / turns, f"You found {found} Sets in {turns} turns.")
        return result

    def _observe_state(self) -> None:
        """Deal more cards until the board holds a Set, and then show it.

        The library deals more cards only after the player has had to choose without them.
        """
        board, deck = self.state.game_state["board"], self.state.game_state["deck"]
        while deck and not library_set._has_set(board):
            board += [deck.pop() for _ in range(3)]
            announce(self.state, "The board held no Set, so three more cards were dealt.")
        super()._observe_state()


class Set(Puzzle):
    env_class = Env
    moves = {rf"(\d+){GAP}(\d+){GAP}(\d+)": "[{}, {}, {}]"}
    keeps_progress = True

    def objection(self, action: str) -> str | None:
        return None if len(set(numbers(action))) == 3 else "Choose three different cards."

    def progress(self) -> float:
        return float(self.data["score"] / self.state.max_turns)

    def legal_moves(self) -> list[str]:
        cards = range(1, len(self.data["board"]) + 1)
        return [str(list(three)) for three in combinations(cards, 3)]

    def display(self, seat: int | None) -> d.Display:
        def card(at: int, number: str, colour: str, fill: str, shape: str) -> d.Item:
            return d.item(
                _SHAPES[shape] * (_COUNTS.index(number) + 1),
                f"{colour} {_FILLS[fill]}",
                key=str(at),
                label=at,
                note=f"{fill} {shape}",
                name=f"{number} {colour}",
            )

        return d.display(
            d.tracks({"Sets found": self.data["score"], **self.moves_used()}),
            d.cards(card(at, *each) for at, each in enumerate(self.data["board"], 1)),
            picks={r"\[(\d+), (\d+), (\d+)\]": ["{0}", "{1}", "{2}"]},
            any_order=True,
        )
