"""A channel's settings, and the words that a server has blocked."""

import re
from functools import partial

from bot.cleaning.normalising import normalise
from bot.errors import LoremError
from bot.markov.text.blocklist import holds_blocked
from bot.markov.text.words import fold
from bot.records import Address, Channel, Source
from bot.services.core import Core
from bot.store import channels, servers, sources

MOST_BLOCKED = 5000


async def configure(core: Core, address: Address, **settings: object) -> Channel:
    async with core.database.write() as sql:
        await channels.add(sql, address)
        if isinstance(lender_id := settings.get("voice_channel_id"), int):
            await channels.add(sql, Address(lender_id, address.server_id))
        if settings:
            await channels.update(sql, address.channel_id, **settings)
        return await channels.get(sql, address)


def _listed_words(typed: str) -> list[str]:
    """One word, or several with commas between them."""
    words = [word.strip() for word in re.split("[,、，]", normalise(typed)) if word.strip()]
    if not words or any(len(word.split()) > 1 for word in words):
        # Blocking each word of a phrase would silence far more than was meant.
        raise LoremError("I block single words. Give one, or several with commas between them.")
    return sorted({fold(word) for word in words})


async def block(core: Core, server_id: int, typed: str) -> int:
    """Returns how many words were given."""
    words = _listed_words(typed)
    if max(map(len, words)) > core.settings.max_word_length:
        raise LoremError("That is longer than any word I learn. Put commas between words.")
    async with core.database.write() as sql:
        if len({*await servers.blocked_words(sql, server_id), *words}) > MOST_BLOCKED:
            raise LoremError(f"A server can block {MOST_BLOCKED:,} words. Unblock some first.")
        await servers.block(sql, server_id, words)
    return len(words)


async def unblock(core: Core, server_id: int, typed: str) -> int:
    words = set(_listed_words(typed))
    async with core.database.write() as sql:
        # An earlier release may have stored a word in a spelling that folds further today.
        meant = [
            word for word in await servers.blocked_words(sql, server_id) if fold(word) in words
        ]
        return await servers.unblock(sql, server_id, meant)


async def is_blocked(core: Core, channel: Channel, text: str) -> bool:
    """Whether a text has a word in it that the channel's server has blocked."""
    return bool(channel.blocklist_stamp) and await core.scheduler.run(
        partial(core.models.blocked, channel), partial(holds_blocked, text)
    )


async def shown_name(core: Core, channel: Channel, file_name: str) -> str:
    return "(name hidden)" if await is_blocked(core, channel, file_name) else file_name


async def shown_sources(core: Core, channel: Channel) -> list[Source]:
    return [
        source._replace(name=await shown_name(core, channel, source.name))
        for source in await sources.live(core.database.reader, channel.id)
        if source.kind != "index"
    ]


async def chiming_channels(core: Core) -> list[int]:
    return await channels.chiming(core.database.reader)
