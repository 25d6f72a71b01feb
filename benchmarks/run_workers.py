"""Runs on Celery workers: how they scale, what they cost a ladder, and how they bear kills."""

import argparse
import asyncio
import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

import yaml

from benchmarks import load
from tests.harness.endpoint import Endpoint, completion
from tests.harness.faults.audit import query
from tests.harness.lab import DOLLAR_A_CALL, USAGE, is_trial
from tests.harness.policies import first_listed
from tests.harness.services import eventually
from tests.harness.standalone import enrol, running_site

IN_FLIGHT = 512
SLOW_CALL_SECONDS = 10
LADDER_MATCHES, LADDER_THINK_SECONDS = 500, 5
SAMPLE_SECONDS = 40
CALLS = "SELECT count(*) FROM agents_call WHERE match_id IS NOT NULL"
RESULTS = "SELECT count(*) FROM matches_match WHERE status = 'finished' AND run_id IS NOT NULL"


class Model(Endpoint):  # type: ignore[misc]
    """A mock endpoint that takes a fixed time over each turn, and notes when each began."""

    request_queue_size = 2 * IN_FLIGHT

    def __init__(self, seconds: float, choose: Callable[[str], str]) -> None:
        super().__init__()
        self.turns_at: list[float] = []

        def answer(request: Any) -> Any:
            if not is_trial(request):
                self.turns_at.append(time.perf_counter())
                time.sleep(seconds)
            return completion(choose(request["messages"][-1]["content"]), usage=USAGE)

        self.answer = answer


def start(site: Any, *arguments: str, **profile: Any) -> subprocess.Popen[bytes]:
    """Start `arena rank`, once the workers have made themselves known."""
    known = "SELECT count(*) FROM tournaments_worker WHERE seen_at > now() - interval '3 seconds'"
    eventually(lambda: query(site, known)[0][0] == len(site.workers), 60)
    if profile:
        (site.folder / "run.yaml").write_text(yaml.safe_dump(profile))
    command = [*site.program, "rank", *(arguments or ["run.yaml"]), "--yes"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, cwd=site.folder, env=site.env, **quiet)  # type: ignore[call-overload, no-any-return]


def start_a_slow_run(site: Any, url: str, turns: int) -> subprocess.Popen[bytes]:
    rivals = [{"name": name, "model": name, "base_url": url} for name in "ab"]
    size = {"turns": turns, "rounds": IN_FLIGHT // 2, "concurrency": IN_FLIGHT}
    return start(site, scenarios=["balanced"], profiles=rivals, **size)


def scaling() -> None:
    took = {}
    for workers in (1, 2):
        with (
            closing(Model(SLOW_CALL_SECONDS, lambda _: "[wait]")) as model,
            running_site("production", workers=workers) as site,
        ):
            assert start_a_slow_run(site, model.url, turns=8).wait(900) == 0
            took[workers] = time.perf_counter() - model.turns_at[0]
            print(f"{workers} workers: {len(model.turns_at):,} calls in {took[workers]:.0f} s.")
    print(f"Two workers finish {took[1] / took[2]:.2f} times as fast as one.")


def serve_a_slow_model() -> str:
    os.nice(19)  # A real provider has a machine of its own.
    return str(Model(SLOW_CALL_SECONDS, lambda _: "[wait]").url)


def ladder() -> None:
    """Print the delay of a ladder's moves with and without a run beside them.

    The mock endpoint has its own process, or its threads would hold up the clients that are timed.
    """

    async def measure(site: Any, names: list[str], url: str) -> None:
        crowd = load.Crowd(LADDER_THINK_SECONDS, staggered=True)
        async with load.running(crowd.clients(site.ws_url, names)):
            await crowd.all_playing(len(names))
            await asyncio.sleep(LADDER_THINK_SECONDS)
            alone = await crowd.sample(SAMPLE_SECONDS / 2)
            command = await asyncio.to_thread(start_a_slow_run, site, url, 60)
            await asyncio.to_thread(eventually, lambda: query(site, CALLS)[0][0], 120)
            beside = await crowd.sample(SAMPLE_SECONDS)
            ((calls,),) = await asyncio.to_thread(query, site, CALLS)
            command.terminate()
            await asyncio.sleep(SLOW_CALL_SECONDS + 5)
            alone += await crowd.sample(SAMPLE_SECONDS / 2)
        print(f"Before and after the run: {load.summary(alone)}.")
        print(f"Beside its first {calls:,} calls: {load.summary(beside)}.")
        print(f"The p99 is {load.p99(beside) / load.p99(alone):.2f} times as long.")

    with multiprocessing.Pool(1) as other, running_site("production", workers=2) as site:
        url = other.apply(serve_a_slow_model)
        load.run(measure(site, enrol(site, 2 * LADDER_MATCHES), url))


def kills() -> None:
    """Play 2,000 matches while killing the command, the workers and the web process.

    The first spending cap stops the run part of the way, after every kill. It is then resumed.
    """
    matches, cap = 2000, 4000
    with closing(Model(1, first_listed)) as model, running_site("production", workers=2) as site:
        paid = {"name": "model", "model": "m", "base_url": model.url, **DOLLAR_A_CALL}
        size = {"rounds": matches // 2, "concurrency": 128, "budget_usd": cap + 0.5}
        rivals = [paid, {"name": "bot", "bot": "random"}]
        command = start(site, games=["TicTacToe"], profiles=rivals, **size)

        def wait_for(results: int) -> None:
            eventually(lambda: query(site, RESULTS)[0][0] >= results, 600)

        wait_for(100)
        command.kill()
        for number in range(2):
            wait_for(300 * (number + 1))
            site.workers[number].stop()
            site.workers[number] = site.spawn_worker()
        wait_for(900)
        site.web.stop()
        site.start()
        eventually(lambda: query(site, "SELECT 1 FROM tournaments_run WHERE due_at IS NULL"), 900)
        billed, ((played,),) = len(model.requests), query(site, RESULTS)
        print(
            f"Under a cap of ${cap:,}.50, the endpoint billed ${billed:,} for {played:,} results."
        )
        status = start(site, "--resume", "1", "--budget-usd", str(10 * cap)).wait(900)
        ((stored, results, repeats),) = query(
            site,
            f"""SELECT (SELECT count(*) FROM matches_match), ({RESULTS}), (
                SELECT count(*) - count(DISTINCT (match_id, move_number)) FROM agents_call
                WHERE move_number IS NOT NULL AND cost > 0)""",
        )
        print(f"After resuming: {stored:,} matches for {matches:,} fixtures, {results:,} finished.")
        print(f"{repeats} turns were paid for twice, since their workers were killed.")
        assert (status, stored, results) == (0, matches, matches) and billed <= cap


def main() -> None:
    measures = {each.__name__: each for each in (scaling, ladder, kills)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=list(measures))
    measures[parser.parse_args().measure]()


if __name__ == "__main__":
    main()
