"""A game as the verifiers taskset `arena-verifiers`, which must be a top-level module."""

import itertools
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

import arena_games
from arena_games import catalog
from arena_games.environment import Environment

__all__ = ["ArenaEnv", "ArenaTaskset"]


class ArenaConfig(vf.TasksetConfig):
    game: str = "TicTacToe-v0"
    opponent: str = "random"


class Deal(vf.TaskData):
    game: str
    opponent: str | None
    seed: int
    seat: int


class ArenaTask(vf.Task[Deal, vf.State, vf.TaskConfig]):
    pass


class ArenaTaskset(vf.Taskset[ArenaTask, ArenaConfig]):
    """The model takes each seat in turn on each seed."""

    INFINITE = True

    def load(self) -> Iterator[ArenaTask]:
        game = catalog.find(self.config.game)
        opponent = self.config.opponent if game.seats > 1 else None
        for number in itertools.count():
            seed, seat = divmod(number, game.seats)
            deal: dict[str, Any] = {
                "game": game.id,
                "opponent": opponent,
                "seed": seed,
                "seat": seat,
            }
            system, first = (each["content"] for each in _dealt(**deal).get_messages())
            name = f"{game.id}, seed {seed}, seat {seat}"
            data = Deal(name=name, prompt=first, system_prompt=system, **deal)
            yield ArenaTask(data, self.config.task)


class ArenaEnvConfig(vf.EnvConfig):
    # The model only talks, so it needs no tools and no sandbox.
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime=vf.SubprocessConfig())


class ArenaEnv(vf.Env[ArenaEnvConfig]):
    """One episode is one conversation, so it uses the `chat` prompt."""

    async def run(self, task: ArenaTask, agents: Any) -> None:
        deal = task.data
        env, invalid = _dealt(deal.game, deal.opponent, deal.seed, deal.seat), 0
        async with agents.player.interaction(task) as interaction:
            turn = await interaction.turn()
            while not turn.terminated:
                done, info = env.step(turn.last_reply or "")
                invalid += bool(info["invalid"])
                if done:
                    break
                turn = await interaction.turn(env.get_observation()[1])
        rewards, _ = env.close()
        # As on the site, a match that the model does not finish is a loss. If its provider failed,
        # verifiers marks the trace with the error, by which a trainer can leave it out.
        interaction.trace.record_reward("reward", rewards[deal.seat] if rewards else -1.0, 1.0)
        interaction.trace.record_metric("invalid_moves", invalid)


def _dealt(game: str, opponent: str | None, seed: int, seat: int) -> Environment:
    env = arena_games.make(game, opponent=opponent, seat=seat, prompt="chat")
    env.reset(seed=seed)
    return env
