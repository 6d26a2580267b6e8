"""Files beside what a channel already holds, and a channel that goes away meanwhile."""

import pytest

from bot.errors import LoremError
from bot.records import Address
from bot.services.models import corpora
from bot.services.operations import upkeep
from bot.services.training import Training, Upload
from tests.fake_discord.snowflakes import snowflake
from tests.services.listening import ANN, GENERAL, SERVER, Listening, export


async def test_a_word_in_both_messages_and_a_file_counts_as_one_distinct_word(tmp_path):
    async with Listening(tmp_path, max_distinct_words=4) as bot:
        await bot.turn_on(GENERAL)
        bot.say("ant bee cat")
        await bot.flush()
        with pytest.raises(LoremError, match="LOREM_MAX_DISTINCT_WORDS"):
            await bot.train("a.txt", b"cat dog eel")
        await bot.train("b.txt", b"ant bee cat dog")
        assert await bot.passages() == ["ant bee cat dog", "ant bee cat"]


async def test_earlier_exports_count_towards_the_limit_on_passages(tmp_path):
    def messages(count):
        return export([(snowflake(), ANN, "some words") for _ in range(count)])

    async with Listening(tmp_path, max_file_passages=5) as bot:
        await bot.train("a.json", messages(3))
        with pytest.raises(LoremError, match="LOREM_MAX_FILE_PASSAGES"):
            await bot.train("b.json", messages(3))
        await bot.train("c.json", messages(2))
        assert len(await bot.passages()) == 5


async def test_a_channel_that_is_deleted_during_the_download_keeps_nothing(tmp_path):
    async with Listening(tmp_path) as bot:

        async def fetch():
            bot.delete_place(GENERAL)
            await bot.flush()
            return b"The soup is ready."

        with pytest.raises(LoremError, match="deleted meanwhile"):
            await Training(bot.core).train(Address(GENERAL, SERVER), [Upload("a.txt", 18, fetch)])
        assert await bot.core.database.reader.run("SELECT * FROM sources") == []


async def test_the_index_of_a_corpus_goes_with_its_file(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    async with Listening(tmp_path / "data", corpora_dir=str(folder)) as bot:
        for name in ("kept", "gone"):
            (folder / f"{name}.txt").write_text("The soup is ready.")
            await bot.core.models.of_corpus(corpora.available(bot.core.settings)[name])
        (folder / "gone.txt").unlink()
        await upkeep.tidy(bot.core)
        assert [path.parent.name for path in tmp_path.rglob("*.index")] == ["kept"]
