"""The server's voice, and what a member without Read Message History gets."""

import pytest

from bot.errors import LoremError
from bot.records import Address
from bot.services import analysis, moderation
from bot.services.learning import switches
from bot.services.voices import Voices
from tests.fake_discord.snowflakes import snowflake
from tests.markov.making import spelled
from tests.services.listening import ANN, BEN, GENERAL, OTHER, SERVER, Listening, export

QUIET, THREAD = 30, 40


@pytest.fixture
async def bot(tmp_path):
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL, OTHER)
        await bot.share_voice(GENERAL, OTHER, QUIET)
        bot.say("hot soup", ANN, GENERAL)
        bot.bread = bot.say("warm bread", BEN, OTHER)
        await bot.flush()
        yield bot


def texts(voice):
    return [" ".join(words) for words in spelled(voice.model)]


async def test_channels_with_one_audience_share_one_model(bot):
    voices = [await bot.voice(channel) for channel in (GENERAL, OTHER, QUIET)]
    assert texts(voices[0]) == ["hot soup", "warm bread"]
    assert voices[0].model is voices[1].model is voices[2].model
    assert [each.channel.id for each in voices[:2] if each.server] == [GENERAL, OTHER]


async def test_files_and_exports_speak_only_in_their_own_channel(bot):
    await bot.train("a.txt", b"Cold tea.", OTHER)
    await bot.train("b.json", export([(snowflake(), ANN, "old cake")]), OTHER)
    assert texts(await bot.voice(GENERAL)) == ["hot soup", "warm bread"]
    assert texts(await bot.voice(OTHER)) == ["Cold tea.", "hot soup", "warm bread", "old cake"]


async def test_a_private_thread_hears_the_server_and_is_never_heard(bot):
    await switches.turn_on(bot.core, Address(THREAD, SERVER, GENERAL), snowflake(), None)
    await bot.share_voice(THREAD)
    bot.say("a secret", channel=THREAD)
    await bot.flush()
    assert texts(await bot.voice(GENERAL)) == ["hot soup", "warm bread"]
    assert texts(await bot.voice(THREAD)) == ["hot soup", "warm bread", "a secret"]


async def test_a_channel_that_turns_private_during_the_load_drops_out(bot):
    audience, answers = await bot.audience(GENERAL), iter([True])
    voice = await Voices(bot.core).of(audience._replace(may_hear=lambda _: next(answers, False)))
    assert texts(voice) == ["hot soup"]


async def test_the_message_behind_a_key_is_found_in_another_channel(bot):
    voice = await bot.voice(GENERAL)
    origin = await analysis.origin(bot.core, voice.channel, int(voice.model.keys[1]))
    assert (origin.place_id, origin.message_id) == (OTHER, bot.bread)


async def test_past_the_limit_on_words_it_takes_the_newest(bot):
    await bot.restart(max_channel_words=20)
    for number in range(8):
        bot.say(f"general {number}", channel=GENERAL)
        bot.say(f"other {number}", channel=OTHER)
        await bot.flush()
        model = (await bot.voice()).model
        said = [each.content for each in bot.said.values()]
        assert texts(await bot.voice()) == said[-model.passages :]
        assert min(18, 2 * len(said)) <= model.words <= 20


async def test_past_the_limit_on_distinct_words_it_takes_the_newest(bot):
    for number in range(20):
        bot.say(f"a{number} b{number}", channel=(GENERAL, OTHER)[number % 2])
        await bot.flush()
    await bot.restart(max_distinct_words=30)
    voice = await bot.voice()
    assert 15 <= voice.model.distinct_words <= 30 and texts(voice)[-1] == "a19 b19"


async def test_without_history_the_asker_gets_no_message_of_this_channel(bot):
    await bot.train("b.json", export([(snowflake(), ANN, "old cake")]))
    assert texts(await bot.voice(reads_history=False)) == ["warm bread"]
    await moderation.configure(bot.core, Address(GENERAL, SERVER), voice_server=False)
    assert (await bot.voice(reads_history=False)).corpus
    await bot.train("a.txt", b"Cold tea.")
    assert texts(await bot.voice(reads_history=False)) == ["Cold tea."]
    assert texts(await bot.voice()) == ["Cold tea.", "hot soup", "old cake"]
    with pytest.raises(LoremError, match="Read Message History"):
        await Voices(bot.core).of_member(await bot.audience(reads_history=False), ANN, ANN)


async def test_a_warm_request_takes_as_many_queries_in_500_channels_as_in_two(bot):
    async def queries():
        voices, audience, seen = Voices(bot.core), await bot.audience(), []
        await voices.of(audience)
        connections = [
            sql._connection for sql in (bot.core.database.reader, bot.core.database.bulk)
        ]
        for connection in connections:
            await connection.set_trace_callback(seen.append)
        voice = await voices.of(audience)
        return len(seen), voice.model.passages

    few, _ = await queries()
    await bot.turn_on(*range(1000, 1500))
    for channel in range(1000, 1500):
        bot.say("hello", channel=channel)
    await bot.flush()
    assert await queries() == (few, 502) and few <= 2
