"""Erased text is in no byte of the database or its log."""

import itertools
import random
import re
from contextlib import closing

import pytest

from bot.services import forgetting
from bot.services.models import stored
from bot.services.operations import upkeep
from bot.store import sources
from bot.store.sqlite.connection import connect
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import GENERAL, KEY, OTHER, Listening, export
from tests.store.pages import plain_bytes

MARKER = re.compile(r"zq\d{6}")
MEMBERS = range(100, 120)
THREAD, DOOMED = 11, 30


class Texts:
    """Each is one marker over and over, so that even a small remnant gives it away."""

    def __init__(self):
        self.random = random.Random(3)
        self._serial = itertools.count()

    def marker(self):
        return f"zq{next(self._serial):06}"

    def message(self):
        """From a few bytes up to three pages, which is what 4,000 characters can take."""
        size = self.random.choices([(1, 12), (12, 100), (430, 444)], [96, 3, 1])[0]
        padding = self.random.choice(["", "", "", " 😀😀😀😀😀😀😀😀😀😀"])
        return " ".join([self.marker() + padding] * self.random.randint(*size))[:4000]

    def book(self, words):
        return " ".join(self.marker() for _ in range(words))


def markers(*texts):
    return set(MARKER.findall(" ".join(texts)))


def on_disk(database):
    return markers(plain_bytes(database, KEY).decode("latin-1"))


def assert_holds_only(bot, *files):
    kept = markers(*files, *(heard.content for heard in bot.said.values()))
    found = on_disk(bot.core.settings.database)
    assert not found - kept, f"{len(found - kept)} erased markers are left"
    # A page boundary can cut a file's marker in two. Otherwise all that is kept must be seen.
    assert len(kept - found) <= len(markers(*files)) // 100


async def talk(bot, texts, messages):
    """New messages, mixed with edits and deletes so that slots are reused."""
    choose = texts.random
    for _ in range(messages // 1000):
        for _ in range(1000):
            channel, place = choose.choices(
                [(GENERAL, None), (GENERAL, THREAD), (OTHER, None), (DOOMED, None)], [6, 1, 2, 1]
            )[0]
            bot.say(texts.message(), choose.choice(MEMBERS), channel, place)
        await bot.flush()
        chosen = choose.sample(list(bot.said), 200)
        for message_id in chosen[:100]:
            bot.edit(message_id, texts.message())
        bot.delete(*chosen[100:])
        await bot.flush()


async def store_indexes(bot):
    """Of one channel's messages, and of the server's."""
    await bot.restart()
    await bot.model()
    await bot.voice(OTHER)
    assert len(await bot.stored()) == 2


async def forget(bot, member):
    await forgetting.forget(bot.core, member)
    bot.said = {id: heard for id, heard in bot.said.items() if heard.author_id != member}


@pytest.mark.parametrize(
    ("messages", "first_key"), [(40_000, KEY), (4000, "")], ids=["encrypted", "encrypted later"]
)
async def test_no_erased_marker_survives(tmp_path, monkeypatch, messages, first_key):
    monkeypatch.setattr(stored, "STORED_MESSAGES", messages // 4)
    monkeypatch.setattr(stored, "RECENT_MESSAGES", 100)
    texts = Texts()
    async with Listening(tmp_path, database_key=first_key) as bot:
        books = {f"{words}.txt": texts.book(words) for words in (3, 300, 440, 5000, 150_000)}
        imported = [
            (snowflake(), texts.random.choice(MEMBERS), texts.message()) for _ in range(2000)
        ]
        for name, book in books.items():
            await bot.train(name, book.encode())
        await bot.turn_on(GENERAL, OTHER, DOOMED)
        await talk(bot, texts, messages // 2)
        await bot.restart(database_key=KEY)
        await bot.train("export.json", export(imported), OTHER)
        await bot.train("doomed.txt", texts.book(2000).encode(), DOOMED)
        await talk(bot, texts, messages // 2)
        await bot.share_voice(OTHER)
        await store_indexes(bot)
        bot.delete_place(THREAD)
        bot.delete_place(DOOMED)
        await bot.flush()
        assert on_disk(bot.core.settings.database) - markers(*books.values()) > markers(
            *(heard.content for heard in bot.said.values())
        )
        await upkeep.tidy(bot.core)
        assert_holds_only(bot, *books.values(), *(text for _, _, text in imported))

        for member in MEMBERS[:3]:  # with no upkeep: it is done when it returns
            await store_indexes(bot)
            await forget(bot, member)
        imported = [text for _, author, text in imported if author not in MEMBERS[:3]]
        assert_holds_only(bot, *books.values(), *imported)

        for name in ("3.txt", "150000.txt", "440.txt"):
            await bot.model()  # stores an index of the files that are left
            ids = await bot.source_ids()
            assert "index" in ids
            await forgetting.remove_sources(bot.core, GENERAL, [ids[name]])
            del books[name]
        assert_holds_only(bot, *books.values(), *imported)

        await bot.train("last.txt", (last := texts.book(5)).encode(), replace=True)
        await forgetting.remove_sources(bot.core, OTHER, (await bot.source_ids(OTHER)).values())
        assert on_disk(bot.core.settings.database) == markers(last)


async def test_many_small_files_leave_nothing_when_their_table_is_rebalanced(tmp_path):
    texts, files = Texts(), {}
    async with Listening(tmp_path) as bot:
        async with bot.core.database.write() as sql:
            for _ in range(3000):
                source_id = await sources.begin(sql, GENERAL, "file")
                files[source_id] = texts.message()
                await sources.add_block(sql, source_id, files[source_id].encode())
        for _ in range(6):
            async with bot.core.database.write() as sql:
                gone = texts.random.sample(list(files), len(files) // 4)
                await sources.remove(sql, gone)
                while await sources.purge_some(sql):
                    pass
            await bot.core.database.scrub()
            files = {id: files[id] for id in files.keys() - gone}
            assert_holds_only(bot, *files.values())


def test_the_search_finds_what_a_plain_delete_leaves_behind(tmp_path):
    texts, path = Texts(), tmp_path / "naive.db"
    with closing(connect(path, KEY)) as naive:  # with secure_delete on
        naive.execute("PRAGMA journal_mode = WAL")
        naive.execute("PRAGMA wal_autocheckpoint = 0")
        naive.execute("CREATE TABLE messages (author, text)")
        naive.execute("BEGIN")
        rows = [(texts.random.choice(MEMBERS), texts.message()) for _ in range(40_000)]
        naive.executemany("INSERT INTO messages VALUES (?, ?)", rows)
        naive.execute("COMMIT")
        for member in MEMBERS[:15]:
            naive.execute("DELETE FROM messages WHERE author = ?", (member,))
        erased = markers(*(text for author, text in rows if author in MEMBERS[:15]))
        assert on_disk(path) >= erased, "the log holds it all"
        naive.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        assert 0 < len(on_disk(path) & erased) < len(erased) // 10, "pages hold a few"
