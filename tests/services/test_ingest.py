"""Limits, and what happens to events when the inbox or a model is busy."""

import asyncio
import threading
import time
from datetime import timedelta

import pytest

from bot.errors import LoremError, StorageError
from bot.services import forgetting
from bot.services.learning import event_queue, history
from bot.services.learning.ingest import Incoming, store_messages
from bot.services.models import building
from bot.services.operations import upkeep
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import ANN, BEN, GENERAL, OTHER, SERVER, Archive, Listening, export


@pytest.fixture
async def bot(tmp_path):
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL, OTHER)
        yield bot


async def say_each(bot, *texts):
    ids = []
    for text in texts:
        ids.append(bot.say(text))
        await bot.flush()
    return ids


async def test_past_a_limit_displacement_is_word_for_word(bot):
    first, *_ = await say_each(bot, "a a a", "b b b b", "c c c c", "d d d d")
    await bot.restart(max_channel_words=2)
    bot.edit(first, "A A A")
    await bot.flush()
    assert await bot.passages() == ["b b b b", "c c c c", "d d d d", "A A A"]
    await say_each(bot, "e", "f", "g")
    assert await bot.passages() == ["b b b b", "c c c c", "d d d d", "e", "f", "g"]


async def test_a_displaced_message_takes_its_imported_copy_along(bot):
    (message,) = await say_each(bot, "heard")
    await bot.train("a.json", export([(message, ANN, "imported")]))
    await say_each(bot, "later")
    await bot.restart(max_channel_words=3)
    assert await bot.passages() == ["heard", "later"]
    await say_each(bot, "last")
    assert await bot.passages() == ["later", "last"]


async def test_a_model_is_reloaded_only_when_another_copy_begins_to_count(bot):
    deleted, edited, expired = await say_each(bot, "deleted", "old", "learned")
    for name in "ab":
        copies = [(id, ANN, f"from {name}") for id in (deleted, edited, expired)]
        await bot.train(f"{name}.json", export(copies))
    assert await bot.passages() == ["deleted", "old", "learned"]
    stamp = (await bot.channel()).stamp
    bot.delete(deleted)
    bot.edit(edited, "new")
    await bot.flush()
    assert await bot.passages() == ["learned", "new"]
    assert (await bot.channel()).stamp == stamp
    await upkeep.expire(bot.core, GENERAL, -1)
    assert await bot.passages() == ["from a", "new"]


async def test_an_old_export_does_not_bring_back_what_an_edit_replaced(bot):
    regretted, corrected = await say_each(bot, "my secret", "a typo")
    bot.edit(regretted, "never mind")
    bot.edit(corrected, "no typo")
    await bot.flush()
    copies = [(regretted, ANN, "my secret"), (corrected, ANN, "no typo")]
    await bot.train("a.json", export(copies), OTHER)
    assert await bot.passages(OTHER) == ["no typo"]
    await bot.train("a.json", export(copies), replace=True)
    assert await bot.passages() == ["never mind", "no typo"]


async def test_an_edit_of_an_imported_message_holds_against_the_same_export(bot):
    data = export([(5, ANN, "my secret")])
    await bot.train("a.json", data)
    bot.inbox.edit(SERVER, Incoming(GENERAL, GENERAL, 5, ANN, "never mind", time.time() + 60))
    await bot.flush()
    await bot.train("a.json", data, replace=True)
    assert await bot.passages() == ["never mind"]


async def test_a_members_words_are_limited_by_the_day_that_they_were_written_or_edited(bot):
    await bot.restart(max_member_day_words=4)
    old, older = (snowflake(timedelta(days=days)) for days in (2, 3))
    bot.said |= {id: Incoming(GENERAL, GENERAL, id, ANN, "an old one") for id in (old, older)}
    bot.say("a a")
    bot.say("b b", channel=OTHER)
    bot.say("c")
    await bot.flush()
    await bot.restart()
    bot.say("d")
    bot.say("from another", BEN)
    await bot.flush()
    await bot.read_history()
    assert await bot.passages() == ["a a", "from another", "an old one", "an old one"]
    bot.edit(old, "e")
    await bot.flush()
    assert await bot.passages() == ["a a", "from another", "an old one"]


async def test_channels_in_one_batch_share_their_servers_room(bot):
    await bot.restart(max_server_words=3)
    bot.say("a a")
    bot.say("b b", channel=OTHER)
    await bot.flush()
    assert await bot.passages() + await bot.passages(OTHER) == ["a a"]
    assert (await bot.channel(OTHER)).paused_by == "max_server_words"


async def test_distinct_words_stop_growth_until_some_are_erased(bot):
    await bot.restart(max_distinct_words=4)
    await say_each(bot, "a b", "c d")
    await upkeep.tidy(bot.core)
    await say_each(bot, "e f")
    assert await bot.passages() == ["c d", "e f"]
    await upkeep.tidy(bot.core)
    bot.delete(*bot.said)
    await say_each(bot, "g h")
    assert (await bot.channel()).paused_by == "max_distinct_words"
    await upkeep.tidy(bot.core)
    await say_each(bot, "i j")
    assert await bot.passages() == ["i j"]


async def test_a_full_database_takes_no_more_than_it_gives_up(bot):
    for _ in range(500):
        bot.say("word " * 500)
    await bot.flush()
    await bot.restart(max_database_mb=1)
    bot.say("late", channel=OTHER)
    await say_each(bot, "new " * 500)
    assert (await bot.model()).words == 500 * 500
    assert (await bot.passages())[-1].startswith("new")
    assert (await bot.channel(OTHER)).paused_by == "max_database_mb"


async def test_an_edit_that_does_not_fit_still_beats_the_old_text(bot):
    await bot.restart(max_channel_words=2)
    (message,) = await say_each(bot, "old")
    stale = bot.said[message]
    bot.edit(message, "far too long")
    await bot.flush()
    async with bot.core.database.write() as sql:
        await store_messages(sql, bot.core.settings, [stale])
    assert await bot.passages() == []
    await bot.restart(max_channel_words=3)
    await bot.read_history()
    assert await bot.passages() == ["far too long"]


async def test_a_full_inbox_leaves_messages_to_catching_up(bot, monkeypatch):
    monkeypatch.setattr(event_queue, "MOST_WAITING", 2)
    bot.inbox.sync.begin_catching_up(SERVER, GENERAL)
    bot.inbox.sync.finish_catching_up(SERVER, GENERAL)
    for text in "abcd":
        bot.say(text)
    await bot.flush()
    await say_each(bot, "e")
    assert await bot.passages() == list("abe")
    await history.catch_up(bot.core, Archive(bot, GENERAL), await bot.channel(), new=True)
    assert sorted(await bot.passages()) == list("abcde")


async def test_a_server_is_silent_until_a_failed_erasure_succeeds(bot, monkeypatch):
    async def fail(*_):
        raise StorageError("The disk is full.")

    bot.delete((await say_each(bot, "kept", "deleted"))[1])
    with monkeypatch.context() as patch:
        patch.setattr(event_queue.erasing, "for_good", fail)
        waiting = asyncio.create_task(bot.inbox.settled(SERVER))
        assert not await bot.inbox.flush()
        with pytest.raises(LoremError, match="stay quiet"):
            await waiting
    await bot.flush()
    await bot.inbox.settled(SERVER)
    assert await bot.passages() == ["kept"]


async def test_a_build_honours_what_was_erased_while_it_ran(bot, monkeypatch):
    begun, go_on, build = threading.Event(), threading.Event(), building.build

    def slow_build(*arguments):
        begun.set()
        go_on.wait(30)
        return build(*arguments)

    monkeypatch.setattr(building, "build", slow_build)
    bot.say("forgotten", ANN + 1)
    deleted, edited = [bot.say(f"{text} {'filler ' * 100_000}") for text in ("deleted", "old")]
    await bot.flush()
    loading = asyncio.create_task(bot.passages())
    await asyncio.to_thread(begun.wait, 30)
    bot.delete(deleted)
    bot.edit(edited, "new")
    await bot.flush()
    await forgetting.forget(bot.core, ANN + 1)
    go_on.set()
    assert await loading == ["new"]


async def test_a_deleted_channel_takes_its_copies_in_exports_along(bot):
    copied = bot.say("secret", place=11)
    await bot.flush()
    await bot.train("a.json", export([(copied, ANN, "secret"), (5, ANN, "kept")]), OTHER)
    bot.delete_place(GENERAL)
    await bot.flush()
    assert await bot.passages(OTHER) + await bot.passages() == ["kept"]
