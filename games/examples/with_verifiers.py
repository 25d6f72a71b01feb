"""Roll a model out in verifiers: `python with_verifiers.py BASE_URL MODEL [GAME]`.

A trainer that takes verifiers environments needs only SETTINGS. The key is read from MODEL_API_KEY.
"""

import asyncio
import sys

import verifiers.v1 as vf

SETTINGS = {"taskset": {"id": "arena-verifiers", "game": "TicTacToe-v0", "opponent": "random"}}


async def main(base_url: str, model: str, game: str = "TicTacToe-v0") -> None:
    SETTINGS["taskset"]["game"] = game
    env = vf.load_environment(vf.resolve_env_config(SETTINGS))
    client = vf.EvalClientConfig(base_url=base_url, api_key_var="MODEL_API_KEY")
    async with env.serving():
        for task in env.taskset.take(2):
            episode = await env.run_episode(task, vf.ModelContext(model, client))
            for trace in episode.traces:
                print(task.data.name, "reward", trace.reward, trace.metrics, *trace.errors)
            print(*episode.errors, end="")


asyncio.run(main(*sys.argv[1:]))
