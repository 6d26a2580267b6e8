import asyncio
import threading
import weakref

import pytest

from bot.errors import BusyError, TooSlowError
from bot.markov.pacing import checkpoint
from bot.services.scheduling import scheduler as scheduling
from bot.services.scheduling.lanes import Asker, Lane, Most, asker
from bot.services.scheduling.scheduler import Scheduler, Size


def start(server, member, work):
    async def as_member():
        asker.set(Asker(server, member))
        return await work()

    return asyncio.create_task(as_member())


async def nothing():
    pass


def endless(_):
    while True:
        checkpoint()


async def test_turns_go_round_the_servers_and_round_their_members():
    lane, served = Lane(Most(1, 1, 1)), []

    async def job():
        async with lane.turn():
            served.append(asker.get().member_id)
            await asyncio.sleep(0)

    queued = [(1, 11)] * 4 + [(1, 12)] * 2 + [(2, 21)] * 2
    await asyncio.gather(*(start(*who, job) for who in queued))
    assert served == [11, 21, 12, 21, 11, 12, 11, 11]
    assert lane.idle


async def test_a_cancelled_wait_gives_up_its_place_and_its_turn():
    lane = Lane(Most(1, 1, 1))
    who = await lane.enter()
    waiting, granted, last = (start(1, member, lane.enter) for member in (1, 2, 3))
    await asyncio.sleep(0)
    waiting.cancel()
    await asyncio.wait([waiting])
    lane.leave(who)
    granted.cancel()  # it has the turn, and has not run since
    lane.leave(await last)
    assert lane.idle


async def test_a_full_queue_refuses_only_the_member_who_filled_it():
    scheduler, gate = Scheduler(), threading.Event()

    def ask(member):
        return start(1, member, lambda: scheduler.run(nothing, lambda _: gate.wait(), Size.LONG))

    first, second, third, others = ask(1), ask(1), ask(1), ask(2)
    try:
        with pytest.raises(BusyError):
            await third
    finally:
        gate.set()
    assert await asyncio.gather(first, second, others) == [True] * 3


async def test_short_work_passes_long_work_in_the_same_server():
    scheduler = Scheduler()
    long = [start(1, member, lambda: scheduler.run(nothing, endless)) for member in range(4)]
    await asyncio.sleep(0)
    assert await start(1, 9, lambda: scheduler.run(nothing, lambda _: 7)) == 7
    assert not any(job.done() for job in long)
    for job in long:
        job.cancel()
    await asyncio.wait(long)


async def test_short_work_that_first_builds_a_table_does_not_wait_behind_long_work():
    scheduler, gate, tables = Scheduler(), threading.Event(), []

    def work(_):
        if not tables:
            tables.append("built")
            endless(None)
        return 7

    long = start(1, 1, lambda: scheduler.run(nothing, lambda _: gate.wait(), Size.LONG))
    try:
        assert await asyncio.wait_for(start(1, 2, lambda: scheduler.run(nothing, work)), 30) == 7
    finally:
        gate.set()
    await long


async def test_a_job_is_stopped_at_its_budget(monkeypatch):
    monkeypatch.setattr(scheduling, "BUDGETS", dict.fromkeys(Size, 0.01))
    with pytest.raises(TooSlowError):
        await Scheduler().run(nothing, endless)


async def test_a_cancelled_job_stops_quietly_and_frees_its_turn(monkeypatch, caplog):
    monkeypatch.setitem(scheduling.BUDGETS, Size.LONG, 3600)
    scheduler, begun = Scheduler(), threading.Event()
    job = asyncio.create_task(scheduler.run(nothing, lambda _: endless(begun.set()), Size.LONG))
    await asyncio.to_thread(begun.wait)
    job.cancel()
    assert await scheduler.run(nothing, lambda _: 7, Size.LONG) == 7
    assert not caplog.records


async def test_a_waiting_job_holds_no_model_and_works_on_a_current_one():
    class Model:
        pass

    scheduler, gate, taken = Scheduler(), threading.Event(), []

    async def take():
        taken.append(weakref.ref(model := Model()))
        model.version = len(taken)
        return model

    running = asyncio.create_task(scheduler.run(nothing, lambda _: gate.wait(), Size.LONG))
    waiting = asyncio.create_task(scheduler.run(take, lambda model: model.version, Size.LONG))
    await asyncio.sleep(0)
    held = [each() for each in taken]
    gate.set()
    assert held == [None]
    assert await asyncio.gather(running, waiting) == [True, 2]


async def test_work_that_expects_to_take_long_leaves_the_short_lane_at_once():
    steps = []

    def work(_):
        steps.append("begun")
        checkpoint(ahead=2 * scheduling.BUDGETS[Size.SHORT])
        steps.append("done")

    await Scheduler().run(nothing, work)
    assert steps == ["begun", "begun", "done"]
