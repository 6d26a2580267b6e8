import asyncio
import os
import time
import weakref
from contextlib import aclosing
from itertools import count

import numpy as np
import pytest

from bot.errors import LoremError, TooSlowError
from bot.markov.writing.request import Request
from bot.services.scheduling.workers import Worker


@pytest.fixture
async def worker():
    worker = Worker(seconds=60, lingers=60)
    yield worker
    worker.stop()


async def test_only_a_worker_that_lingers_keeps_its_process(worker):
    assert await worker.call(os.getpid) == await worker.call(os.getpid) != os.getpid()
    leaving = Worker(seconds=60, lingers=0)
    assert await leaving.call(os.getpid) != await leaving.call(os.getpid)


async def test_jobs_take_turns_and_keep_their_own_results(worker):
    async def numbers(first):
        return [number async for number in worker.stream(range, first, first + 50)]

    both = await asyncio.gather(numbers(0), numbers(100))
    assert both == [list(range(50)), list(range(100, 150))]


@pytest.mark.parametrize(
    ("job", "message", "survives"),
    [
        ((Request, "", 0), "words", True),
        ((int, "somebody's text"), "Something went wrong", True),
        ((bytearray, 2**62), "lack of memory", True),
        ((os._exit, 1), "lack of memory", False),
    ],
)
async def test_a_failure_costs_only_that_job(worker, capfd, job, message, survives):
    before = await worker.call(os.getpid)
    with pytest.raises(LoremError, match=message):
        await worker.call(*job)
    assert (await worker.call(os.getpid) == before) == survives
    assert "somebody" not in capfd.readouterr().err


async def test_an_abandoned_job_leaves_no_results_for_the_next(worker):
    async with aclosing(worker.stream(count)) as endless:
        assert await anext(endless) == 0
    assert await worker.call(abs, -7) == 7


async def test_arguments_are_let_go_once_the_process_has_them(worker):
    large = np.arange(10)
    kept, job = weakref.ref(large), worker.stream(iter, large)
    del large
    async with aclosing(job):
        await anext(job)
        assert kept() is None


async def test_a_job_that_outlasts_its_budget_is_killed():
    hasty = Worker(seconds=0.2, lingers=60)
    with pytest.raises(TooSlowError):
        await hasty.call(time.sleep, 3600)
    assert hasty.lane.idle
