"""A game as a PettingZoo AEC environment. Observations are prompts, and actions are replies."""

from typing import Any

from gymnasium.spaces import Space
from pettingzoo import AECEnv

import arena_games
from arena_games.adapters.text_spaces import AnyText, Prompt


class ArenaEnv(AECEnv[str, str, str]):
    """A PettingZoo environment whose agents are `player_0`, `player_1` and so on.

    The info of the agent on turn has `legal_moves`.
    """

    metadata = {"name": "arena_games", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self,
        game: str,
        num_players: int | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        """Create the environment for a game. `options` are those of `arena_games.make`."""
        super().__init__()
        self.match, self.render_mode = arena_games.make(game, **options), render_mode
        self.match.reset(num_players)
        self.possible_agents = [f"player_{seat}" for seat in self.match.own_seats]
        self.observation_spaces = dict.fromkeys(self.possible_agents, AnyText())
        self.action_spaces = dict.fromkeys(self.possible_agents, AnyText(self.match))

    def observation_space(self, agent: str) -> Space[str]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[str]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.match.reset(self.match.num_players, seed)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._follow_the_match()

    def observe(self, agent: str) -> str:
        return Prompt.of(self.match.get_messages(_seat(agent)))

    def step(self, action: str | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        _, info = self.match.step(action)  # type: ignore[arg-type]
        self.infos[agent] = info
        self._follow_the_match()

    def render(self) -> str:
        return self.observe(self.agent_selection)

    def close(self) -> None:
        """Do nothing, since the environment holds no resources."""

    def _follow_the_match(self) -> None:
        self.agent_selection = f"player_{self.match.seat}"
        self.infos[self.agent_selection]["legal_moves"] = self.match.legal_moves()
        if rewards := self.match.close()[0] if self.match.done else None:
            self.rewards = {agent: rewards[_seat(agent)] for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()


def _seat(agent: str) -> int:
    return int(agent.removeprefix("player_"))


env = ArenaEnv
