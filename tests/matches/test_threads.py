import asyncio
import threading

import pytest

from arena_lib.threads import Executor


def test_jobs_that_come_one_at_a_time_share_a_thread_and_a_burst_uses_them_all():
    async def main():
        executor, all_here = Executor(3, "test"), threading.Barrier(3, timeout=10)

        def meet():
            all_here.wait()
            return threading.get_ident()

        assert len(set(await asyncio.gather(*(executor.run(meet) for _ in range(9))))) == 3
        await asyncio.sleep(0.1)
        alone = set()
        for _ in range(6):
            alone.add(await executor.run(threading.get_ident))
        assert len(alone) == 1

    asyncio.run(main())


def test_a_failed_or_cancelled_job_leaves_the_executor_working():
    async def main():
        executor, gate, done = Executor(1, "test"), threading.Event(), []
        running, waiting = executor.run(gate.wait, 10), executor.run(done.append, "unwanted")
        running.cancel(), waiting.cancel()
        gate.set()
        with pytest.raises(ZeroDivisionError):
            await executor.run(divmod, 1, 0)
        with pytest.raises(RuntimeError):  # A future cannot hold StopIteration itself.
            await asyncio.wait_for(executor.run(next, iter([])), 10)
        await executor.run(done.append, "wanted")
        assert done == ["wanted"]

    asyncio.run(main())
