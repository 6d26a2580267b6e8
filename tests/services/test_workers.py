import asyncio
import os
import threading
import weakref
from contextlib import aclosing
from itertools import count

import numpy as np
import pytest

from bot.errors import LoremError
from bot.markov.writing.request import Request
from bot.services.scheduling.workers import Worker, Workers


@pytest.fixture
async def worker():
    worker = Worker(stays=True)
    yield worker
    worker.stop()


async def test_only_a_worker_that_stays_keeps_its_process(worker):
    assert await worker.call(os.getpid) == await worker.call(os.getpid) != os.getpid()
    leaving = Worker(stays=False)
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


async def test_a_party_with_much_to_do_leaves_threads_for_the_others():
    workers, gate = Workers(processes=False), threading.Event()
    busy = [asyncio.create_task(workers.in_turn("busy", gate.wait)) for _ in range(50)]
    await asyncio.sleep(0)
    try:
        assert await asyncio.wait_for(workers.in_turn("other", lambda: 7), 10) == 7
    finally:
        gate.set()
    assert all(await asyncio.gather(*busy))
