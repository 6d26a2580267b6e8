"""Steps that the tests of the bot's speech share."""

from tests.discord_app.rendering import plain, render

FOX = "The quick brown fox jumps over the quick black dog."


def chat(member, channel, *topics):
    """Enough messages for `/mimic` to make new ones from. Every one names one of the topics."""
    openings = "I think", "we all know", "they told me", "you can see", "it seems", "people say"
    endings = "here again", "far too late", "on the way", "fine by me", "still asleep", "up early"
    return [
        member.say(channel, f"{opening} that the {topic} {verb} {endings[(row + place) % 6]}")
        for place, topic in enumerate(topics)
        for row, opening in enumerate(openings)
        for verb in (("is", "was"), ("is", "will be"), ("was", "must be"))[(row + place) % 3]
    ]


async def teach(manager, channel, text, name="text.txt"):
    await (await manager.run(channel, "train", file=(name, text))).until("Learned")


async def agree(manager, question, verb, outcome):
    """Press the button that goes ahead, and wait for the outcome."""
    return await (await manager.click(question, verb)).until(outcome)


def words_of(reply):
    """The words of a public text, which has no markup."""
    assert not reply.ephemeral, reply
    return plain(reply.content).split()


def borrowed(reply):
    """The words of a text that came from a bundled corpus instead, and the line that says so."""
    text, _, line = reply.content.rpartition("\n-# ")
    assert text and not reply.ephemeral, reply
    return plain(text).split(), line


def is_unknown(reply):
    """Whether `/lorem` had to do without the channel's voice."""
    return reply.ephemeral or "\n-# " in reply.content


def refusal(reply):
    """What a private reply reads like."""
    assert reply.ephemeral, reply
    return render(reply.content)[0]


def everything_in(reply):
    """All the text that an interaction or an autocomplete shows or holds, in lower case."""
    parts = [str(reply.offered)]
    for message in reply.messages:
        tables = (data for name, data in message.files.items() if not name.endswith(".png"))
        parts += [message.text, *message.edits, *message.buttons, *map(bytes.decode, tables)]
    return "\n".join(parts).lower()
