import json

from bot.services import privacy
from tests.services.listening import ANN, GENERAL, OTHER, Listening


async def test_an_export_is_made_a_batch_at_a_time_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(privacy, "BATCH_BYTES", 1)
    async with Listening(tmp_path) as bot:
        await bot.turn_on(GENERAL, OTHER)
        bot.say('she said "ёж" {twice}')
        bot.say("second")
        bot.say("elsewhere", channel=OTHER)
        await bot.flush()
        files = dict(await privacy.export(bot.core, ANN, 10_000))
    assert list(files) == ["lorem-bot-export-1.json", "lorem-bot-export-2.json"]
    parts = [json.loads(data) for data in files.values()]
    texts = [[each["text"] for each in part["messages"]] for part in parts]
    assert texts == [['she said "ёж" {twice}', "second"], ["elsewhere"]]
    assert {part["user_id"] for part in parts} == {str(ANN)}
