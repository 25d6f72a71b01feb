import asyncio

import pytest
from django.db import OperationalError

from arena_lib import threads


def test_a_job_that_raises_stop_iteration_fails_instead_of_hanging():
    async def main():
        with pytest.raises(RuntimeError, match="StopIteration"):
            await asyncio.wait_for(threads.Executor(1, "test").run(next, iter([])), 10)

    asyncio.run(main())


def test_a_job_is_retried_through_an_outage_but_not_after_a_bug(monkeypatch):
    monkeypatch.setattr(threads, "RETRY_SECONDS", 0)
    failures = [OperationalError(), OperationalError(), ValueError(), OperationalError()]

    def job():
        raise failures.pop(0)

    with pytest.raises(ValueError):
        asyncio.run(threads.Executor(1, "test").run_with_retry(job))
    assert len(failures) == 1
