import random
from collections.abc import Sequence
from typing import Any

from arena_games import display as d
from arena_games.rules import unseen
from arena_games.rules.base import Rules
from arena_games.rules.messages import refuse
from arena_games.rules.places import finish, outlook_by_place, rewards_by_place
from arena_games.rules.tricks import face
from arena_games.textarena_compat.ta.envs.Golf.env import GolfEnv

_FACE_DOWN = 4.5
"""The expected cost of a face-down card. It is under the mean, as the card may yet be replaced."""
_ENDING = (
    "Once a player's cards are all face up, everybody else has one last turn. "
    "Drawing from an empty deck also ends the game.\n"
)


class CorrectedGolfEnv(GolfEnv):
    def scores(self) -> list[int]:
        scores = []
        for player in self.state.game_state["players"].values():
            values = [slot["card"]["value"] for slot in player["cards"]]
            columns = [values[first :: self.num_columns] for first in range(self.num_columns)]
            scores.append(sum(sum(column) for column in columns if len(set(column)) > 1))
        return scores

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        return f"{super()._generate_player_prompt(player_id, game_state)}{_ENDING}"

    def _render_player_hand(self, player_id: int) -> str:
        grid, data = super()._render_player_hand, self.state.game_state
        others = [f"Player {s}'s hand:\n{grid(s)}" for s in data["players"] if s != player_id]
        return "\n".join([grid(player_id), *others, f"Cards in the deck: {len(data['deck'])}"])

    def _handle_draw_phase(self, player_id: int, action_name: str, params: Any) -> Any:
        if action_name in ("draw", "take"):
            return super()._handle_draw_phase(player_id, action_name, params)
        # The library's refusal offers a knock and a peek, neither of which it accepts.
        return refuse(self.state, "Begin your turn with [draw] or [take].")

    def _trigger_final_round(self, triggering_player: int, reason: str) -> Any:
        """Begin the last round, and give every other player a turn in it.

        The library counts the turn that begins the last round as one of its turns.
        """
        if self.state.game_state["current_phase"] != "final_round":
            self.state.game_state["rounds_after_knock"] = -1
        return super()._trigger_final_round(triggering_player, reason)

    def _end_game(self) -> None:
        finish(self.state, self.scores(), lowest_wins=True)


class Golf(Rules):
    env_class = CorrectedGolfEnv
    moves = {
        r"(draw|take|discard)": "[{}]",
        r"swap:? ?\(?(\d+)(?: ?, ?| )(\d+)\)?": "[swap {} {}]",
    }

    def legal_moves(self) -> list[str]:
        if self.data["turn_phase"] == "draw":
            return ["[draw]", "[take]"]
        swaps = [
            f"[swap {row} {column}]"
            for row in range(1, self.env.num_rows + 1)
            for column in range(1, self.env.num_columns + 1)
        ]
        return swaps if self.data.get("took_from_discard") else [*swaps, "[discard]"]

    def rewards_at_cap(self) -> list[float]:
        return rewards_by_place([-score for score in self.env.scores()])

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Reshuffle the unseen cards. Nobody has seen a face-down card, not even its owner."""
        data = self.data
        slots = [slot for player in data["players"].values() for slot in player["cards"]]
        places = [(slot, "card") for slot in slots if not slot["revealed"]]
        if "drawn_card" in data and seat != self.to_move and not data.get("took_from_discard"):
            places.append((data, "drawn_card"))
        unseen.redeal(places + unseen.places(data["deck"]), rng)

    def outlook(self) -> list[float]:
        """Estimate the rewards from the face-up cards, with any drawn card put to its best use."""
        data = self.data
        layouts = [
            [slot["card"]["value"] if slot["revealed"] else None for slot in player["cards"]]
            for player in data["players"].values()
        ]
        costs = list(map(self._expected_cost, layouts))
        if "drawn_card" in data:
            own, value = layouts[self.to_move], data["drawn_card"]["value"]
            options = [[*own[:at], value, *own[at + 1 :]] for at in range(len(own))]
            options += [] if data.get("took_from_discard") else [own]
            costs[self.to_move] = min(map(self._expected_cost, options))
        return outlook_by_place([-cost for cost in costs], 15)

    def _expected_cost(self, layout: Sequence[int | None]) -> float:
        width = self.env.num_columns
        return sum(
            _FACE_DOWN if value is None else value
            for column in (layout[first::width] for first in range(width))
            if None in column or len(set(column)) > 1
            for value in column
        )

    def display(self, seat: int | None) -> d.Display:
        data, width = self.data, self.env.num_columns

        def layout(side: int) -> d.Part:
            held = [
                face(each["card"]) if each["revealed"] or self.state.done else d.item("?", "hidden")
                for each in data["players"][side]["cards"]
            ]
            return d.grid(
                (held[start : start + width] for start in range(0, len(held), width)),
                f"Player {side}'s cards",
                key="swap {row} {col}" if side == seat else "",
                row_labels=range(1, self.env.num_rows + 1),
                col_labels=range(1, width + 1),
            )

        piles = [d.item("", "hidden", key="draw", note="draw", name="The deck")]
        piles += [d.item(face(top), key="take", note="take") for top in data["discard_pile"][-1:]]
        holds = seat == self.to_move and data["turn_phase"] != "draw" and not self.state.done
        return d.display(
            d.cards(piles, f"{len(data['deck'])} cards to draw"),
            d.cards([face(data["drawn_card"])], "To swap for a card below") if holds else None,
            *map(layout, sorted(self.seats, key=lambda side: side != seat)),
        )
