"""Archives, documents and logs, attached to /train."""

import json

from tests.e2e.learning import forget
from tests.e2e.mishaps import assert_intact, leftovers, says, train
from tests.fake_discord import File
from tests.readers.making import docx, pdf, pdf_page, word_paragraph, zipped


async def test_documents_and_logs_are_learned_and_reported(bot, channel, alice):
    folder = zipped(
        {
            "a.docx": docx(word_paragraph("Aardvark woke early.")),
            "b.pdf": pdf([pdf_page(["Badger left the mill."])]),
            "c.log": "10:00 -!- coyote has joined\n10:01 <coyote> Dingo wants soup\n",
            "d.jpg": b"\xff\xd8\xff",
        }
    )
    report = await train(alice, channel, File("texts.zip", folder))
    assert "Learned 10 words from texts.zip (archive of PDF, Word document, chat log" in report
    assert "files that are not text: 1" in report
    assert "system messages: 1" in report
    for word in ("Aardvark", "Badger", "Dingo"):
        assert await says(alice, channel, word)
    assert not await says(alice, channel, "coyote")


async def test_a_refused_file_costs_only_its_own_job(stopped_bot, channel, alice):
    bot = await stopped_bot.start(LOREM_MAX_FILE_MB=1)
    for file, cause in [
        (File("bomb.zip", zipped({"a.txt": "soup " * 300_000})), "LOREM_MAX_FILE_MB"),
        (File("scan.pdf", pdf([pdf_page([])])), "such as a scan"),
        (File("late.zip", zipped({"a.txt": "Aardvark. " * 20_000, "b.json": "[oops"})), "b.json"),
        (File("a.txt", "Un café très noir ".encode() + b"\x92"), "encoding option"),
    ]:
        assert cause in await train(alice, channel, file)
    assert leftovers(bot) == []
    assert "Learned 2 words" in await train(alice, channel, File("a.html", b"<p>Badger woke."))
    assert not await says(alice, channel, "Aardvark")


async def test_an_export_beside_plain_text_can_still_be_forgotten(bot, channel, alice):
    author = {"id": str(alice.id)}
    message = {"id": "11", "isPinned": False, "author": author, "content": "Badger wants soup"}
    files = {"a.txt": "Aardvark woke early. " * 12_000, "b.json": json.dumps([message])}
    assert "Learned 36,003 words" in await train(alice, channel, File("a.zip", zipped(files)))
    assert await says(alice, channel, "Badger")

    await forget(alice, channel)
    await bot.restart()
    assert not await says(alice, channel, "Badger")
    assert await says(alice, channel, "Aardvark")
    assert_intact(bot)
