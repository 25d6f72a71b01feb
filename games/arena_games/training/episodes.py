"""One match after another from a single seat, for libraries whose environments have one agent."""

import random
from collections.abc import Mapping
from typing import Any

from arena_games import catalog, seeds
from arena_games.environment import Environment, Opponent
from arena_games.training.trajectories import Rewards, TrainingMatch


class Episodes:
    def __init__(
        self,
        game: str,
        *,
        opponent: Opponent = "random",
        seat: int | None = None,
        num_players: int | None = None,
        rewards: Mapping[str, float] | None = None,
        **options: Any,
    ) -> None:
        """Create the episodes of a game.

        With no `seat`, each deal draws one. `options` are those of `arena_games.make`.
        """
        self._seats = catalog.find(game).seats if num_players is None else num_players
        is_solo = self._seats == 1
        if not (is_solo or callable(opponent) or (opponent and isinstance(opponent, str))):
            raise ValueError(
                "opponent must be a bot's name or a function, since the learner has one seat. "
                "For self-play, use make_batch or PettingZoo."
            )
        self.env = Environment(game, opponent=None if is_solo else opponent, **options)
        self._seat, self._rewards = seat, Rewards.of(rewards, [self.env])
        self._match: TrainingMatch | None = None

    def reset(self, seed: int | None = None, seat: int | None = None) -> dict[str, Any]:
        """Deal a match, by default from a training seed, and return what is known at its start."""
        self._match = None
        seed = seeds.for_training() if seed is None else seed
        seat = self._seat if seat is None else seat
        if seat is None:
            seat = random.Random(f"seat:{seed}").randrange(max(1, self._seats))
        self.env.reset(self._seats, seed, seat=seat)
        self._match = TrainingMatch(self.env, self.env.own_seats, self._rewards)
        return self._situation()

    def step(self, reply: str) -> tuple[float, bool, dict[str, Any]]:
        """Play a reply. Return its reward, whether the match is over, and what is known now.

        If the match was over before the learner's first turn, the reply is not played.
        """
        if (match := self._match) is None:
            raise ValueError("No match is under way. Call reset() for one.")
        move = None if self.env.done else match.answer(reply)
        info = self._situation()
        if move:
            info |= {"action": move.action, "invalid": move.invalid, "regret": move.regret}
        if move and not self.env.done:
            return move.reward, False, info
        self._match, ended = None, match.close()
        return (move or ended.trajectories[0]).reward, True, info | {"reason": ended.reason}

    def _situation(self) -> dict[str, Any]:
        env = self.env
        return {"seat": env.seat, "role": env.roles[env.seat], "legal_moves": env.legal_moves()}
