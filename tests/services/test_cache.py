import asyncio
from types import SimpleNamespace

import pytest

from bot.errors import LoremError
from bot.services.models.cache import Cache, Entry


class Loader:
    """Loads stand-ins of one size, each as soon as `gate` is open."""

    def __init__(self, nbytes=40):
        self.nbytes, self.loads, self.revision, self.error = nbytes, 0, 0, None
        self.gate = asyncio.Event()
        self.gate.set()

    async def __call__(self):
        self.loads += 1
        revision = self.revision
        await self.gate.wait()
        if self.error:
            raise self.error
        return Entry(SimpleNamespace(nbytes=self.nbytes, revision=revision), "stamp")


def ask(cache, key, load, revision=0):
    async def model():
        return (await cache.entry(key, lambda entry: entry.model.revision >= revision, load)).model

    return asyncio.create_task(model())


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


def held(cache, keys):
    return "".join(key for key in keys if cache.peek(key))


async def test_an_idle_model_makes_way_for_those_in_use():
    cache, load = Cache(100), Loader()
    for key in "b" + "a" * 50 + "cacac":
        await ask(cache, key, load)
    assert (held(cache, "abc"), cache.used, load.loads) == ("ac", 80, 3)


async def test_five_models_asked_in_turn_do_not_all_push_each_other_out():
    cache, load = Cache(160), Loader()
    for key in "abcde" * 40:
        await ask(cache, key, load)
    assert load.loads < 120


async def test_a_model_over_the_budget_stays_alone():
    cache = Cache(100)
    await ask(cache, "a", Loader())
    await ask(cache, "b", Loader(500))
    assert held(cache, "ab") == "b"
    cache.drop("b")
    assert cache.used == 0


async def test_growth_is_noticed_even_if_other_models_were_used_meanwhile():
    cache, load = Cache(100), Loader(20)
    first, *_ = [await ask(cache, key, load) for key in "abc"]
    first.nbytes = 90
    for _ in range(3):
        await ask(cache, "c", load)
    assert cache.used <= 40


async def test_callers_share_a_load_which_outlives_the_first():
    cache, load = Cache(100), Loader()
    load.gate.clear()
    first, second, third = (ask(cache, "a", load) for _ in range(3))
    await settle()
    first.cancel()
    load.gate.set()
    assert await second is await third
    assert load.loads == 1


async def test_a_load_that_began_before_a_change_does_not_answer_for_it():
    cache, load = Cache(100), Loader()
    load.gate.clear()
    before = ask(cache, "a", load)
    await settle()
    load.revision = 1
    after = ask(cache, "a", load, revision=1)
    await settle()
    load.gate.set()
    assert ((await before).revision, (await after).revision, cache.used) == (0, 1, 40)


async def test_a_failure_is_not_remembered():
    cache, load = Cache(100), Loader()
    load.error = LoremError("no")
    with pytest.raises(LoremError):
        await ask(cache, "a", load)
    load.error = None
    assert await ask(cache, "a", load)
