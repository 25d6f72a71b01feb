"""A game as the verifiers taskset `arena-verifiers`, which must be a top-level module."""

import itertools
from collections.abc import Iterator
from typing import Any, Literal

import openai
import verifiers.v1 as vf
from pydantic import Field
from verifiers.v1.dialects.chat import message_to_wire
from verifiers.v1.harnesses.utils.compaction import is_context_overflow

import arena_games
from arena_games import Reply, catalog
from arena_games.environment import Environment

__all__ = ["ArenaEnv", "ArenaHarness", "ArenaTaskset"]


class ArenaConfig(vf.TasksetConfig):
    game: str = "TicTacToe-v0"
    opponent: str = "random"
    split: Literal["train", "eval"] = "train"
    """Which set of seeds to deal. No seed is in both."""
    options: dict[str, Any] = Field(default_factory=dict)
    """The game's own options."""


class ArenaTaskData(vf.TaskData):
    game: str
    opponent: str | None
    seed: int
    seat: int
    options: dict[str, Any]


class ArenaState(vf.State):
    """How the latest model call ended, in the cases that the trace does not record."""

    refused: bool = False
    too_long: bool = False


class ArenaTask(vf.Task[ArenaTaskData, ArenaState, vf.TaskConfig]):
    pass


class ArenaTaskset(vf.Taskset[ArenaTask, ArenaConfig]):
    """An endless set of tasks, in which the model plays each seed once from every seat."""

    INFINITE = True

    def load(self) -> Iterator[ArenaTask]:
        game = catalog.find(self.config.game).with_options(self.config.options)
        opponent = self.config.opponent if game.seats > 1 else None
        for number in itertools.count():
            nth, seat = divmod(number, game.seats)
            seed = arena_games.training_seed(nth) if self.config.split == "train" else nth
            deal: dict[str, Any] = {
                "game": game.id,
                "opponent": opponent,
                "seed": seed,
                "seat": seat,
                "options": dict(game.chosen),
            }
            system, first = (each["content"] for each in _dealt(**deal).get_messages())
            name = f"{game.id}, seed {seed}, seat {seat}"
            data = ArenaTaskData(name=name, prompt=first, system_prompt=system, **deal)
            yield ArenaTask(data, self.config.task)


class ArenaHarness(vf.Harness[vf.HarnessConfig]):
    """Makes one call a turn, with exactly the messages that it is given.

    The stock harnesses send earlier replies back with their reasoning, and answer tool calls.
    """

    APPENDS_SYSTEM_PROMPT = SUPPORTS_RESUME = True
    EXECUTES_CODE = NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: Any,
        trace: Any,
        runtime: Any,
        endpoint: str,
        secret: str,
        urls: Any,
        data: ArenaTaskData,
    ) -> Any:
        first = [vf.SystemMessage(content=data.system_prompt), vf.UserMessage(content=data.prompt)]
        return await self.resume(ctx, trace, runtime, endpoint, secret, urls, data, first)

    async def resume(
        self,
        ctx: Any,
        trace: Any,
        runtime: Any,
        endpoint: str,
        secret: str,
        urls: Any,
        data: ArenaTaskData,
        messages: list[Any],
        tool_interception_url: str | None = None,
    ) -> Any:
        async with openai.AsyncOpenAI(base_url=endpoint, api_key=secret, timeout=None) as client:
            try:
                answer = await client.chat.completions.create(
                    model=ctx.model, messages=list(map(message_to_wire, messages))
                )
            except openai.APIStatusError as error:
                if not is_context_overflow(error):
                    raise
                trace.state.too_long = True
            else:
                choice = answer.choices[0]
                filtered = choice.finish_reason == "content_filter"
                trace.state.refused = filtered or bool(choice.message.refusal)
        return vf.ProgramResult(exit_code=0, stdout="", stderr="")


class ArenaEnvConfig(vf.EnvConfig):
    # The model only talks, so it needs no tools and no sandbox.
    player: vf.AgentConfig = vf.AgentConfig(
        harness={"id": "arena-verifiers"}, runtime=vf.SubprocessConfig()
    )


class ArenaEnv(vf.Env[ArenaEnvConfig]):
    """An environment in which an episode is one conversation, so it uses the `chat` prompt."""

    async def run(self, task: ArenaTask, agents: Any) -> None:
        if not isinstance(agents.player.harness, ArenaHarness):
            raise ValueError("Only the harness arena-verifiers sends the site's prompts.")
        deal = task.data
        env, invalid = _dealt(deal.game, deal.opponent, deal.seed, deal.seat, deal.options), 0
        async with agents.player.interaction(task) as interaction:
            turn = await interaction.turn()
            while not turn.terminated:
                done, info = env.step(_reply_in(turn.messages[-1], interaction.trace))
                invalid += bool(info["invalid"])
                if done:
                    break
                turn = await interaction.turn(env.get_messages())
            # A chat only grows, so every later prompt would be too long as well.
            while interaction.trace.state.too_long and not env.done:
                env.step(Reply.rejected())
                invalid += 1
        rewards, _ = env.close()
        # As on the site, a match that the model does not finish is a loss. If its provider failed,
        # verifiers marks the trace with the error, by which a trainer can leave it out.
        interaction.trace.record_reward("reward", rewards[deal.seat] if rewards else -1.0, 1.0)
        interaction.trace.record_metric("invalid_moves", invalid)


def _reply_in(message: Any, trace: Any) -> Reply:
    return Reply(
        message.content,
        cut_off=trace.calls[-1].finish_reason == "length",
        refused=trace.state.refused,
        tool_calls=[(call.name, call.arguments) for call in message.tool_calls or ()],
    )


def _dealt(
    game: str, opponent: str | None, seed: int, seat: int, options: dict[str, Any]
) -> Environment:
    env = arena_games.make(game, opponent=opponent, seat=seat, prompt="chat", **options)
    env.reset(seed=seed)
    return env
