"""Tombstones are kept only where they can matter, and only as long as their server."""

import time
from contextlib import closing

from bot.services import forgetting
from bot.store import erasing, servers, sources
from bot.store.sqlite import replacing
from bot.store.sqlite.connection import connect
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import ANN, BEN, GENERAL, OTHER, SERVER, Listening, export


async def tombstones(bot):
    return set(await bot.core.database.reader.column("SELECT message_id FROM tombstones"))


async def test_a_channel_that_never_learned_gets_one_only_for_an_imported_message(tmp_path):
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL)
        imported, never_stored, on_its_way, somewhere = (snowflake() for _ in range(4))
        await bot.train("a.json", export([(imported, ANN, "old words")]))
        async with bot.core.database.write() as sql:
            await erasing.deleted_messages(sql, SERVER, OTHER, [imported, never_stored])
            await erasing.deleted_messages(sql, SERVER, GENERAL, [on_its_way])
            await erasing.deleted_messages(sql, SERVER, None, [somewhere])
            await erasing.deleted_messages(sql, SERVER + 1, None, [snowflake()])
        assert await tombstones(bot) == {imported, on_its_way, somewhere}
        assert await bot.passages() == []


async def test_they_are_erased_with_their_server(tmp_path):
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL, OTHER)
        await bot.train("a.json", export([(snowflake(), BEN, "imported")]))
        deleted = bot.say("deleted")
        bot.say("forgotten", BEN)
        bot.say("in a deleted thread", place=11)
        bot.say("in a deleted channel", channel=OTHER)
        await bot.flush()
        bot.delete(deleted)
        bot.delete_place(11)
        bot.delete_place(OTHER)
        await bot.flush()
        await forgetting.forget(bot.core, BEN)
        async with bot.core.database.write() as sql:
            await erasing.for_good(sql, [5], server_id=SERVER + 1)
            await servers.heard_from(sql, SERVER)
            await servers.mark_removed(sql, SERVER, 0)
        assert len(await tombstones(bot)) == 6
        async with bot.core.database.write() as sql:
            await erasing.removed_servers(sql, time.time())
        assert await tombstones(bot) == {5}


async def test_exports_are_found_in_a_database_without_a_key(tmp_path):
    async with Listening(tmp_path) as bot:
        await bot.train("book.txt", b"Plain prose.")
        await bot.train("chat.json", export([(snowflake(), ANN, "old words")]))
        source_id = (await bot.source_ids())["chat.json"]
        path, key = bot.core.settings.database, bot.core.settings.database_key
    with closing(connect(path, key)) as connection:
        replacing.export(connection, tmp_path / "plain.db", "")
    assert sources.unencrypted_exports(tmp_path / "plain.db") == [(GENERAL, source_id, "chat.json")]
