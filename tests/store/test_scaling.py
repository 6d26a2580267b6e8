"""No message and no request makes SQLite scan. Its own steps are counted, triggers included."""

from collections import Counter

from bot.records import Address
from bot.services import forgetting, membership
from bot.services.learning import history
from bot.services.operations import upkeep
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import ANN, BEN, CAT, GENERAL, SERVER, Archive, Listening, export


async def fill(bot, size):
    """More of everything: other servers' channels, messages, imports, tombstones, free slots."""
    async with bot.core.database.write() as sql:
        others = [(1000 + number,) for number in range(size)]
        await sql.many("INSERT INTO channels (id, server_id) VALUES (?1, ?1)", others)
        await sql.many("INSERT INTO members VALUES (?, 1, 0)", others)
    await bot.turn_on(GENERAL)
    await bot.train("a.json", export([(snowflake(), BEN, "a file") for _ in range(size)]))
    said = [bot.say("some words", BEN) for _ in range(2 * size)]
    await bot.flush()
    bot.delete(*said[:size])
    await bot.flush()
    await bot.model()
    await bot.restart(max_channel_words=4 * size + 20)
    await bot.model()


async def steps(folder, size):
    counted = Counter()
    async with Listening(folder) as bot:
        await fill(bot, size)
        database = bot.core.database
        for sql in (database.reader, database.bulk, database._writer):
            await sql._connection.set_progress_handler(lambda: counted.update([doing]), 1)

        doing = "new"
        first, second, _ = [bot.say("some words", who) for who in (ANN, ANN, CAT)]
        bot.say("in a thread", place=11)
        await bot.flush()
        doing = "edit"
        bot.edit(first, "other words")
        await bot.flush()
        doing = "delete"
        bot.delete(second)
        await bot.flush()
        doing = "delete a thread"
        bot.delete_place(11)
        await bot.flush()
        doing = "displace"
        bot.say("long " * 30)
        await bot.flush()
        doing = "forget"
        await forgetting.forget(bot.core, CAT)
        doing = "expire"
        await upkeep.expire(bot.core, GENERAL, 1)
        doing = "request"
        await membership.seen(bot.core, Address(GENERAL, SERVER))
        await bot.model()
        await bot.model(author=ANN)
        doing = "catch up"
        await history.catch_up(bot.core, Archive(bot, GENERAL), await bot.channel(), new=False)
    return counted


async def test_work_does_not_grow_with_the_database(tmp_path):
    small, large = await steps(tmp_path / "small", 600), await steps(tmp_path / "large", 2400)
    assert len(small) == 9
    assert {name: count for name, count in large.items() if count > 1.05 * small[name]} == {}
