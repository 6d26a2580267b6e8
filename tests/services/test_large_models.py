"""A large model is stored, and takes in new messages in batches. Erasure waits for neither."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot.errors import LoremError
from bot.services import forgetting, membership, moderation, training
from bot.services.models import building, cache, loader, stored
from bot.services.operations import backup, upkeep
from bot.services.voices import Audience, Voices
from bot.store import channels, message_indexes, selections, sources
from tests.markov.making import spelled
from tests.services.listening import ANN, BEN, GENERAL, KEY, OTHER, SERVER, Listening
from tests.store.pages import plain_bytes


@pytest.fixture
async def bot(tmp_path, monkeypatch):
    """A server's voice of 40 messages, which counts as large. The last two count as recent."""
    monkeypatch.setattr(cache, "BATCHED_WORDS", 50)
    monkeypatch.setattr(loader, "WORDS_A_SECOND", 1e-9)
    monkeypatch.setattr(stored, "STORED_MESSAGES", 20)
    monkeypatch.setattr(stored, "STORE_AGAIN_SECONDS", 0)
    monkeypatch.setattr(stored, "RECENT_MESSAGES", 2)
    monkeypatch.setattr(selections, "PAGE", 7)
    async with Listening(tmp_path / "data") as bot:
        await bot.turn_on(GENERAL, OTHER)
        await bot.share_voice(GENERAL)
        bot.ids = []
        for number in range(40):
            who, where = (BEN, OTHER) if number % 2 else (ANN, GENERAL)
            bot.ids.append(bot.say(f"say zq{number:02}", who, where))
            await bot.flush()
        bot.builds = 0
        build = building.build

        def counted(base, *arguments):
            bot.builds += base is None
            return build(base, *arguments)

        monkeypatch.setattr(building, "build", counted)
        assert await words(bot) == said(*range(40))
        assert len(await bot.stored()) == 1
        bot.builds = 0
        yield bot


def said(*numbers):
    return [f"zq{number:02}" for number in numbers]


async def words(bot, start="", **audience):
    return [passage[1] for passage in spelled((await bot.voice(start=start, **audience)).model)]


def on_disk(path):
    found = plain_bytes(path, KEY)
    return [word for word in said(*range(40)) if word.encode() in found]


async def test_after_a_restart_the_stored_model_answers_and_later_messages_follow(bot):
    bot.delete(bot.ids[39])  # too recent to be in it
    await bot.flush()
    await bot.restart()
    assert await words(bot) == said(*range(38))
    assert await words(bot, "zq38") == said(*range(39))
    assert bot.builds == 0


async def test_new_messages_wait_until_a_start_needs_one_or_a_batch_is_due(bot, monkeypatch):
    model = (await bot.voice()).model
    waiting = bot.say("say tyop")
    await bot.flush()
    bot.edit(waiting, "say Typo!")
    await bot.flush()
    assert (await bot.voice(start="say unheard")).model is model
    assert (await words(bot, "typo"))[-1] == "Typo!"

    old = (await bot.voice()).model
    assert len(old.sentence_starts)
    bot.say("say later")
    await bot.flush()
    monkeypatch.setattr(loader, "WORDS_A_SECOND", 1e9)
    assert (await bot.voice()).model is old
    await bot.stored()
    assert (await words(bot))[-1] == "later"
    assert (await bot.voice()).model.derivations == old.derivations


async def test_blocking_needs_no_rebuild_and_unblocking_brings_the_word_back(bot):
    await moderation.block(bot.core, SERVER, "zq05")
    assert (await words(bot))[4:7] == ["zq04", None, "zq06"]
    await bot.restart()
    assert (await words(bot))[5] is None and bot.builds == 0
    bot.delete(bot.ids[0])
    await bot.flush()
    await upkeep.tidy(bot.core)  # stores it again, with the gap
    assert len(await bot.stored()) == 1
    await moderation.unblock(bot.core, SERVER, "zq05")
    assert "zq05" in await words(bot)


async def delete(bot):
    bot.delete(bot.ids[1])


async def edit(bot):
    bot.edit(bot.ids[1], "say other")


async def delete_channel(bot):
    bot.delete_place(OTHER)


async def remove_server(bot):
    await membership.removed(bot.core, SERVER)
    async with bot.core.database.write() as sql:
        await sql.run("INSERT OR REPLACE INTO servers (id, removed_at) VALUES (?, 0)", SERVER)
    await upkeep.erase_removed_servers(bot.core)


@pytest.mark.parametrize("erase", [delete, edit, delete_channel, remove_server])
async def test_upkeep_wipes_a_stored_model_that_holds_erased_text(bot, erase):
    await erase(bot)
    await bot.flush()
    assert await bot.stored() == []
    assert "zq01" not in {word for each in spelled((await bot.voice()).model) for word in each}
    await upkeep.tidy(bot.core)
    await bot.stored()
    assert "zq01" not in on_disk(bot.core.settings.database)


async def forget(bot):
    await forgetting.forget(bot.core, BEN)


async def clear(bot):
    await forgetting.remove_sources(bot.core, OTHER, list((await bot.source_ids(OTHER)).values()))


async def test_clearing_a_channel_does_not_wait_for_the_wiping_of_another(bot):
    await bot.train("a.txt", b"Some zq99 text.", 30)
    async with bot.core.database.write() as sql:
        await sources.withdraw(sql, 30, await sources.live(sql, 30))
    await clear(bot)
    assert b"zq99" in plain_bytes(bot.core.settings.database, KEY)
    await upkeep.tidy(bot.core)
    assert b"zq99" not in plain_bytes(bot.core.settings.database, KEY)


@pytest.mark.parametrize("erase", [forget, clear])
async def test_a_request_to_erase_wipes_it_before_the_reply(bot, erase, monkeypatch):
    monkeypatch.setattr(sources, "ROWS_AT_ONCE", 3)
    monkeypatch.setattr(sources, "SLOTS_AT_ONCE", 4)
    await erase(bot)
    assert on_disk(bot.core.settings.database) == said(*range(0, 40, 2))
    await upkeep.tidy(bot.core)
    assert await bot.core.database.reader.value("SELECT count(*) FROM messages") == 20


@pytest.mark.parametrize("step", ["first_since", "publish"])
async def test_an_erasure_while_it_is_being_stored_keeps_it_from_the_disk(bot, monkeypatch, step):
    bot.delete(bot.ids[0])
    await bot.flush()
    await upkeep.tidy(bot.core)  # starts storing it again
    original = getattr(message_indexes, step)

    async def erasing_first(sql, *arguments, **named):
        if step == "publish":
            await sql.run("DELETE FROM messages WHERE message_id = ?", bot.ids[1])
            await sql.run("COMMIT")
            await sql.run("BEGIN")
        else:
            await delete(bot)
            await bot.flush()
        return await original(sql, *arguments, **named)

    monkeypatch.setattr(message_indexes, step, erasing_first)
    assert await bot.stored() == []
    await bot.restart()
    await upkeep.tidy(bot.core)
    assert on_disk(bot.core.settings.database) == said(*range(2, 40))


async def test_neither_a_backup_nor_a_restore_keeps_one_with_erased_text(bot, tmp_path):
    settings = bot.core.settings
    await asyncio.to_thread(backup.to_file, settings, tmp_path / "before")
    await delete(bot)
    await bot.flush()
    await asyncio.to_thread(backup.to_file, settings, tmp_path / "after")
    assert "zq01" in on_disk(tmp_path / "before") and "zq01" not in on_disk(tmp_path / "after")
    await bot.__aexit__()
    await asyncio.to_thread(backup.restore, settings, tmp_path / "before")
    assert on_disk(settings.database) == said(0, *range(2, 40))


async def test_the_models_of_past_audiences_do_not_pile_up(bot, monkeypatch):
    monkeypatch.setattr(message_indexes, "MOST_FOR_A_CHANNEL", 2)
    for channel in (31, 32, 33):
        await bot.turn_on(channel)
        await bot.voice()
        assert len(await bot.stored()) == 2


@pytest.mark.parametrize("step", ["begin", "publish"])
async def test_a_file_removed_while_its_index_is_rebuilt_is_off_the_disk(bot, monkeypatch, step):
    database, text = bot.core.database, b"say zqfile\x1e"
    async with database.write() as sql:
        file = await sources.begin(sql, OTHER, "file", "without an index")
        await sources.add_block(sql, file, text, 2)
        await sources.publish(sql, file, "")
    # Rebuilding takes three transactions: to begin, to write its one block, and to publish.
    write, before, left = database.write, iter(["begin", "block", "publish"]), []

    @asynccontextmanager
    async def removing_first(**how):
        if next(before, None) == step:
            monkeypatch.setattr(database, "write", write)
            await forgetting.remove_sources(bot.core, OTHER, [file])
            left.append(plain_bytes(bot.core.settings.database, KEY))
        async with write(**how) as sql:
            yield sql

    monkeypatch.setattr(database, "write", removing_first)
    await bot.core.models.stored.load(OTHER, await sources.live(database.reader, OTHER))
    assert b"zqfile" not in left[0] + plain_bytes(bot.core.settings.database, KEY)


async def test_a_borrowed_voice_that_turns_private_while_it_loads_is_not_used(bot):
    async with bot.core.database.write() as sql:
        await channels.update(sql, GENERAL, voice_channel_id=OTHER)
    answers = iter([True])
    audience = Audience(await bot.channel(GENERAL), lambda _: next(answers, False))
    with pytest.raises(LoremError, match="borrows the voice"):
        await Voices(bot.core).of(audience)


@pytest.mark.parametrize("blocks_before", [0, 1])
async def test_a_file_removed_while_another_is_trained_is_off_the_disk(
    bot, monkeypatch, blocks_before
):
    await bot.train("old.txt", b"Say zqfile now.", OTHER)
    old, left = (await bot.source_ids(OTHER))["old.txt"], []
    store = training._Job._store

    async def removing(job, result):
        if not isinstance(result, bytes) or blocks_before:
            await store(job, result)
        if isinstance(result, bytes):
            await forgetting.remove_sources(bot.core, OTHER, [old])
            if not blocks_before:
                await store(job, result)
            left.append(plain_bytes(bot.core.settings.database, KEY))

    monkeypatch.setattr(training._Job, "_store", removing)
    await bot.train("new.txt", b"Fresh text.", OTHER)
    assert b"zqfile" not in left[0]
    assert "Fresh text." in await bot.passages(OTHER)
