"""A game as an Inspect task. A sample is one match, and its score is the model's reward."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, ModelOutput
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

import arena_games
from arena_games import Reply, catalog

_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}


@task
def arena(
    game: str,
    opponent: str = "random",
    matches: int = 10,
    prompt: str = "compact",
    options: dict[str, Any] | None = None,
) -> Task:
    """Return an Inspect task in which the model plays each seed once from every seat.

    `options` are the game's own.
    """
    entry = catalog.find(game).with_options(options or {})
    deals = (divmod(number, entry.seats) for number in range(matches))
    samples = [
        Sample(f"{entry.id}, seed {seed}, seat {seat}", metadata={"seed": seed, "seat": seat})
        for seed, seat in deals
    ]
    against = opponent if entry.seats > 1 else None
    return Task(
        samples,
        solver=play(entry.id, prompt=prompt, opponent=against, **entry.chosen),
        scorer=reward(),
    )


@solver
def play(game: str, **options: Any) -> Solver:
    """Return a solver that plays one match for each sample. `options` are those of `make`."""
    arena_games.make(game, **options)  # A mistake in them should stop the task, not each sample.

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env, seat = arena_games.make(game, **options), state.metadata["seat"]
        env.reset(seed=state.metadata["seed"], seat=seat)
        while not env.done:
            state.messages = [
                _ROLES[each["role"]](content=each["content"]) for each in env.get_messages()
            ]
            state = await generate(state, tool_calls="none")
            env.step(_reply_in(state.output))
        rewards, facts = env.close()
        state.metadata |= {"reward": rewards and rewards[seat], "ending": facts[seat]}
        return state

    return solve


def _reply_in(output: ModelOutput) -> Reply:
    stop, message = output.stop_reason, output.message
    if stop in ("model_length", "content_filter") and output.usage is None:
        return Reply.rejected()  # Inspect gives a provider's error as the model's text.
    if any(getattr(part, "refusal", False) for part in message.content_list):
        return Reply("", refused=True)
    return Reply(
        output.completion,
        cut_off=stop in ("max_tokens", "model_length"),
        refused=stop == "content_filter",
        tool_calls=[(call.function, call.arguments) for call in message.tool_calls or ()],
    )


@scorer(metrics=[mean(), stderr()])
def reward() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if "ending" not in state.metadata:
            return Score(value=-1.0, explanation="A limit of the run stopped the match.")
        return Score(value=state.metadata["reward"], explanation=state.metadata["ending"]["reason"])

    return score
