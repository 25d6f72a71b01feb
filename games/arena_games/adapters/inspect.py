"""A game as an Inspect task. A sample is one match, and its score is the model's reward."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

import arena_games
from arena_games import catalog

_ROLES = {"system": ChatMessageSystem, "user": ChatMessageUser, "assistant": ChatMessageAssistant}


@task
def arena(game: str, opponent: str = "random", matches: int = 10, prompt: str = "compact") -> Task:
    """The model takes each seat in turn on each seed."""
    entry = catalog.find(game)
    deals = (divmod(number, entry.seats) for number in range(matches))
    samples = [
        Sample(f"{entry.id}, seed {seed}, seat {seat}", metadata={"seed": seed, "seat": seat})
        for seed, seat in deals
    ]
    options = {"prompt": prompt, "opponent": opponent if entry.seats > 1 else None}
    return Task(samples, solver=play(entry.id, **options), scorer=reward())


@solver
def play(game: str, **options: Any) -> Solver:
    """`options` are those of `arena_games.make`."""
    arena_games.make(game, **options)  # A mistake in them should stop the task, not each sample.

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        env, seat = arena_games.make(game, **options), state.metadata["seat"]
        env.reset(seed=state.metadata["seed"], seat=seat)
        while not env.done:
            state.messages = [
                _ROLES[each["role"]](content=each["content"]) for each in env.get_messages()
            ]
            state = await generate(state)
            env.step(state.output.completion)
        rewards, facts = env.close()
        state.metadata |= {"reward": rewards and rewards[seat], "ending": facts[seat]}
        return state

    return solve


@scorer(metrics=[mean(), stderr()])
def reward() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        if "ending" not in state.metadata:
            return Score(value=-1.0, explanation="A limit of the run stopped the match.")
        return Score(value=state.metadata["reward"], explanation=state.metadata["ending"]["reason"])

    return score
