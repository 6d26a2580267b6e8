import asyncio

import pytest

from bot.services.models import building
from bot.services.voices import Audience, Voices
from tests.markov.making import spelled
from tests.services.listening import GENERAL, Listening


@pytest.fixture
async def rebuilding(tmp_path, monkeypatch):
    """A channel in memory that has just gained a file, and whose rebuild waits for `release`."""
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL)
        bot.secret = bot.say("old secret")
        bot.say("old news")
        await bot.flush()
        await bot.train("a.txt", b"Fresh text.")
        assert (await bot.model()).words == 6
        await bot.train("b.txt", b"Newer text.")

        bot.release = asyncio.Event()
        call = bot.core.workers.thread.call

        async def held(function, *arguments):
            if function is building.build:
                await bot.release.wait()
            return await call(function, *arguments)

        monkeypatch.setattr(bot.core.workers.thread, "call", held)
        yield bot


async def heard(bot, start):
    voice = await Voices(bot.core).of(Audience(await bot.channel(), bool), start=start)
    return {word for passage in spelled(voice.model) for word in passage}


async def test_the_old_model_answers_until_the_new_one_is_ready(rebuilding):
    assert await heard(rebuilding, "old") == {"old", "secret", "news", "Fresh", "text."}
    only_in_the_new = asyncio.create_task(heard(rebuilding, "Newer"))
    assert "Newer" not in await heard(rebuilding, "old")
    rebuilding.release.set()
    assert "Newer" in await only_in_the_new
    assert "Newer" in await heard(rebuilding, "old")


async def test_the_old_model_is_silent_once_something_in_it_is_erased(rebuilding):
    assert "secret" in await heard(rebuilding, "old")
    rebuilding.delete(rebuilding.secret)
    await rebuilding.flush()
    after = asyncio.create_task(heard(rebuilding, "old"))
    await asyncio.wait([after], timeout=0.4)
    rebuilding.release.set()
    assert await after == {"old", "news", "Fresh", "text.", "Newer"}
