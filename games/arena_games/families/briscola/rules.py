import random
from typing import Any

from arena_games import display as d
from arena_games.rules import unseen
from arena_games.rules.base import Rules
from arena_games.rules.places import finish, outlook_by_place
from arena_games.rules.rounds import by_seat
from arena_games.rules.tricks import PLAY_A_POSITION, Card, face, trick_and_hand
from arena_games.textarena_compat.ta.envs.Briscola.env import BriscolaEnv

_TRUMP, _POWER, _POINT_HELD, _TRUMP_POINT_HELD = 7, 0.3, 0.3, 0.9
"""The weights of what a card in the hand adds to its holder's expected lead."""


class CorrectedBriscolaEnv(BriscolaEnv):
    def _init_game(self) -> None:
        self.state.game_state["cards_in_hand"] = 3
        if self.state.num_players == 3:
            # Forty cards do not make whole tricks of three.
            self.deck.remove(next(c for c in self.deck if self._card_to_string(c) == "2♣"))
        super()._init_game()

    def _generate_player_prompt(self, player_id: int, game_state: dict[str, Any]) -> str:
        prompt: str = super()._generate_player_prompt(player_id, game_state)
        return prompt + ("The 2♣ is out of the deck.\n" if self.state.num_players == 3 else "")

    def _resolve_trick(self) -> Any:
        """Resolve the trick, and have its winner draw first.

        The library deals from the last trick's leader, so the wrong seat may get the trump.
        """
        data = self.state.game_state
        winner, _ = self._determine_trick_winner(data["current_trick"], data["trump_suit"])
        data["trick_leader"] = winner
        return super()._resolve_trick()

    def _end_game(self) -> Any:
        finish(self.state, list(self.state.game_state["points_won"].values()))
        return self.state.step(rotate_player=False)


class Briscola(Rules):
    env_class = CorrectedBriscolaEnv
    moves = PLAY_A_POSITION

    def legal_moves(self) -> list[str]:
        hand = self.data["players"][self.to_move]["hand"]
        return [f"[play {position}]" for position in range(1, len(hand) + 1)]

    def redeal(self, seat: int, rng: random.Random) -> None:
        """Reshuffle the other hands and the deck, except for the trump card.

        That card was shown, so it stays under the deck or with whoever drew it last.
        """
        data = self.data
        hands = [data["players"][other]["hand"] for other in self.seats if other != seat]
        places = [place for cards in (*hands, data["deck"]) for place in unseen.places(cards)]
        unseen.redeal([(at, n) for at, n in places if at[n] != data["trump_card"]], rng)

    def outlook(self) -> list[float] | None:
        """Estimate the rewards between tricks, from the points won and the cards held.

        Once the deck is out there is no estimate, so that the last tricks are played out.
        """
        data = self.data
        if data["current_trick"] or not data["deck"]:
            return None

        def worth(card: Card) -> float:
            is_trump = card["suit"] == data["trump_suit"]
            held = _TRUMP_POINT_HELD if is_trump else _POINT_HELD
            return float(_TRUMP * is_trump + _POWER * card["power"] + held * card["points"])

        scores = [
            data["points_won"][seat] + sum(map(worth, data["players"][seat]["hand"]))
            for seat in self.seats
        ]
        return outlook_by_place(scores, 20 + len(data["deck"]))

    def display(self, seat: int | None) -> d.Display:
        data = self.data
        return d.display(
            d.tracks(by_seat(data["points_won"]), "Points"),
            d.tracks({"Trump": face(data["trump_card"]), "Cards to draw": len(data["deck"])}),
            *trick_and_hand(data, seat),
        )
